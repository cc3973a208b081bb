package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"cardscan/hooks"
	"cardscan/scanner"
)

func installCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "install",
		Short: "Add the git hooks that check each commit",
		Long: `Adds pre-commit and pre-merge-commit hooks that run "cardscan --staged". A hook that is already
there keeps running, and still blocks. With husky, lefthook, the pre-commit framework or a
global core.hooksPath, it changes nothing and prints the lines to add.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			binary, err := os.Executable()
			if err != nil {
				return err
			}
			if strings.Contains(filepath.ToSlash(binary), "/go-build") {
				return errors.New(`"go run" deletes its binary, which the hook needs; run "go install ./cmd/cardscan", then "cardscan install"`)
			}
			root, err := hooks.Install(".", binary, cmd.OutOrStdout())
			if err != nil {
				return err
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), census(root))
			return err
		},
	}
}

// census says what the new hook has to guard. The hook is in place whatever the scan says.
func census(root string) string {
	result, err := scanner.Scan(scanner.Options{Dir: root, AllowEmpty: true})
	switch {
	case err != nil:
		return "warning: the hook will block every commit until this is mended: " + err.Error()
	case len(result.Cards) == 0:
		return `found 0 cards; "cardscan init" looks for cards under other names`
	}
	found := fmt.Sprintf("found %d cards", len(result.Cards))
	if len(result.Cards) == 1 {
		found = "found 1 card"
	}
	if result.Verdict == scanner.Fail {
		found += `; "cardscan" lists findings that would block a commit, and "cardscan baseline" accepts them`
	}
	return found
}

func uninstallCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "uninstall",
		Short: "Remove the git hooks, and restore what was there",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return hooks.Uninstall(".", cmd.OutOrStdout()) },
	}
}
