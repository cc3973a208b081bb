// Command cardscan lints A2A Agent Cards, as a git hook and across a repository.
package main

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"

	"cardscan/rules"
)

// errFound ends a command that has said what it found with exit status 1. Any other error is status 2: no verdict.
var errFound = errors.New("found")

func main() {
	// A scan makes much garbage and keeps little. This block is never touched, so it takes
	// no memory, but the collector counts it and runs seldom while the heap is small.
	ballast := make([]byte, 32<<20)
	status := execute()
	runtime.KeepAlive(ballast)
	os.Exit(status)
}

func execute() (status int) {
	root := scanCommand()
	root.AddCommand(
		installCommand(), uninstallCommand(), initCommand(), pinCommand(), diffCommand(), baselineCommand(), fixCommand(),
		signCommand(), newCommand(), serveCommand(), rulesCommand(), explainCommand(), versionCommand(), completionCommand(),
	)
	switch err := root.Execute(); {
	case errors.Is(err, errFound):
		return 1
	case err != nil:
		prefix := "cardscan: "
		for line := range strings.SplitSeq(err.Error(), "\n") {
			fmt.Fprintln(os.Stderr, rules.PrintableLine(prefix+line))
			prefix = ""
		}
		return 2
	}
	return 0
}
