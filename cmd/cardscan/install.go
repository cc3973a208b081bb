package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"cardscan/hooks"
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
	binary, err := ownPath()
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
	options := scanner.Options{Dir: result.Root, AllowEmpty: true}
	return withSession(cmd, options, func(session *scanner.Session, p *printer) error {
		p.sayCoverage(cmd.Context(), session)
		if result.Copy != "" {
			p.say("this cardscan lies in a cache, so the hooks run a copy of it in git's folder; install again to upgrade that")
		}
		if result.OtherWorktrees {
			p.say("core.hooksPath is relative, so each worktree has its own hooks; install in the others too")
		}
		return nil
	})
}

// ownPath prefers the link on PATH that the user ran, since an upgrade may move the file that it leads to.
func ownPath() (string, error) {
	binary, err := os.Executable()
	link, linkErr := exec.LookPath(filepath.Base(os.Args[0]))
	if err != nil || linkErr != nil {
		return binary, err
	}
	if target, _ := filepath.EvalSymlinks(link); target == binary {
		return link, nil
	}
	return binary, nil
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
	switch {
	case errors.As(err, new(*hooks.RefusedError)):
		return nil, instructions{err}
	case err != nil && ctx.Err() != nil:
		return nil, errors.New("interrupted")
	case err != nil:
		return nil, err
	}
	for _, change := range result.Changes {
		if _, err := fmt.Fprintln(cmd.OutOrStdout(), change); err != nil {
			return nil, err
		}
	}
	return result, nil
}
