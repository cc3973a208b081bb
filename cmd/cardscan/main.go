// Command cardscan checks A2A Agent Cards, as a git hook and across a repository.
package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"
)

// errFound ends a command that has said what it found with exit status 1. Any other error is status 2: no verdict.
var errFound = errors.New("found")

func main() {
	collectSeldom()
	os.Exit(execute())
}

func execute() (status int) {
	switch err := rootCommand().Execute(); {
	case errors.Is(err, errFound):
		return 1
	case err != nil:
		printError(os.Stderr, err)
		return 2
	}
	return 0
}

func rootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := scanCommand()
	addGroup := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, command := range commands {
			command.GroupID = title
			root.AddCommand(command)
		}
	}
	addGroup("Set up",
		initCommand(),
		baselineCommand(),
		pinCommand(),
		installCommand(),
		uninstallCommand(),
		lspCommand(),
	)
	addGroup("Look at cards",
		listCommand(),
		showCommand(),
		clientsCommand(),
		diffCommand(),
	)
	addGroup("Change and publish cards",
		fixCommand(),
		newCommand(),
		signCommand(),
		serveCommand(),
		fetchCommand(),
	)
	addGroup("Help",
		rulesCommand(),
		explainCommand(),
		versionCommand(),
		completionCommand(),
	)
	root.SetHelpCommandGroupID("Help")
	return root
}
