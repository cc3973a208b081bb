package main

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"cardscan/rules/safetext"
	"cardscan/scanner"
)

// instructions is an error whose line breaks are its own. In any other, a line break may come from a file's name.
type instructions struct{ error }

// failures is the errors of several cards, each of which gets a line.
type failures []error

func (f failures) Error() string { return errors.Join(f...).Error() }

func printError(out io.Writer, err error) {
	var several failures
	var lines []string
	switch {
	case errors.As(err, &several):
		for _, one := range several {
			lines = append(lines, "cardscan: "+withAdvice(one))
		}
	case errors.As(err, new(instructions)):
		lines = strings.Split("cardscan: "+err.Error(), "\n")
	default:
		lines = []string{"cardscan: " + withAdvice(err)}
	}
	for _, line := range lines {
		fmt.Fprintln(out, safetext.Line(line))
	}
}

// withAdvice adds the commands and flags that help with an error of the library, which names none.
func withAdvice(err error) string {
	message := err.Error()
	var policy *scanner.PolicyError
	isPolicy := errors.As(err, &policy)
	switch {
	case isPolicy && policy.Revision != "" && errors.Is(err, scanner.ErrNoCards):
		return message + " by the config of " + policy.Revision + ", and the tree has another; " +
			"review that config, and judge the change that brings it with --policy-from HEAD"
	case isPolicy && policy.Revision != "":
		return message + " (this is the copy at " + policy.Revision +
			"; judge a change that fixes it with --policy-from HEAD)"
	case isPolicy && policy.Unstaged:
		return message + ` (this is the index; the copy on disk differs, so "git add" it)`
	case errors.Is(err, scanner.ErrBaselineConflict):
		return message + `; "cardscan baseline --merge" keeps the entries of both sides`
	case errors.Is(err, scanner.ErrNoCards):
		return message + `; to check a card in a folder that scans skip, name its file`
	case errors.Is(err, scanner.ErrNeedsGit):
		return "--staged, --changed, --base and --policy-from need git and a git repository"
	}
	return message
}
