package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"cardscan/hooks"
	"cardscan/rules/safetext"
	"cardscan/scanner"
)

func installCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "install",
		Short: "Add the git hooks that check each commit",
		Long: `Adds pre-commit and pre-merge-commit hooks that run "cardscan --staged", and says what they will
check. A hook that is already there keeps its name, runs first and still blocks. Where that
cannot be done safely, or another tool manages the hooks (husky, lefthook, the pre-commit
framework), it changes nothing and prints the lines to add.`,
		Args: cobra.NoArgs,
		RunE: runInstall,
	}
}

func runInstall(cmd *cobra.Command, _ []string) error {
	binary, err := os.Executable()
	if err != nil {
		return err
	}
	if strings.Contains(filepath.ToSlash(binary), "/go-build") {
		return errors.New(`"go run" deletes its binary, which the hook needs; ` +
			`run "go install ./cmd/cardscan", then "cardscan install"`)
	}
	result, err := changeHooks(cmd, func(ctx context.Context, dir string) (*hooks.Result, error) {
		return hooks.Add(ctx, dir, binary)
	})
	if err != nil {
		return err
	}
	lines := describeCoverage(result.Root)
	if result.OtherWorktrees {
		lines = append(lines, `core.hooksPath is relative, so each worktree has its own hooks; install in the others too`)
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), strings.Join(lines, "\n"))
	return err
}

// describeCoverage says what the new hook will check. The hook is in place whatever the scan says.
func describeCoverage(root string) []string {
	result, err := scanner.Scan(scanner.Options{Dir: root, AllowEmpty: true})
	switch {
	case err != nil:
		return []string{"warning: the hook will block every commit until this is fixed: " + safetext.Printable(err.Error())}
	case len(result.Cards) == 0:
		return []string{`found 0 cards; "cardscan init" looks for cards under other names`}
	}
	found := fmt.Sprintf("found %d cards", len(result.Cards))
	if len(result.Cards) == 1 {
		found = "found 1 card"
	}
	if result.Verdict == scanner.Fail {
		found += `; "cardscan" lists findings that would block a commit, and "cardscan baseline" accepts them`
	}
	return []string{found}
}

func uninstallCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "uninstall",
		Short: "Remove the git hooks, and restore what was there",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := changeHooks(cmd, hooks.Remove)
			return err
		},
	}
}

// changeHooks makes a change and prints it. A signal only ends the context, so no change is left half done.
func changeHooks(
	cmd *cobra.Command, apply func(ctx context.Context, dir string) (*hooks.Result, error),
) (*hooks.Result, error) {
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	result, err := apply(ctx, ".")
	if ctx.Err() != nil && err != nil {
		return nil, errors.New("interrupted; nothing was changed")
	}
	if err != nil {
		return nil, instructions{err}
	}
	for _, change := range result.Changes {
		if _, err := fmt.Fprintln(cmd.OutOrStdout(), change); err != nil {
			return nil, err
		}
	}
	return result, nil
}
