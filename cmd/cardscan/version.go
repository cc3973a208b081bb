package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/spf13/cobra"
)

const unstamped = "(devel)"

// version is what the go command stamped into the binary: a tag, or a pseudo-version that ends in the commit.
// It stamps nothing under -buildvcs=false, in "go run" or in a linked worktree.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return unstamped
}

// commitOfClone asks the clone that the binary was built in which commit it had checked out when the binary was
// written. It returns "" if that clone is gone, or does not remember.
func commitOfClone(ctx context.Context) string {
	_, thisFile, _, _ := runtime.Caller(0)
	binary, err := os.Executable()
	if err != nil || !filepath.IsAbs(thisFile) { // -trimpath leaves no folder
		return ""
	}
	info, err := os.Stat(binary)
	if err != nil {
		return ""
	}
	gitDir := filepath.Join(filepath.Dir(thisFile), "..", "..", ".git")
	revision := "HEAD@{" + info.ModTime().Format(time.RFC3339) + "}"
	out, _ := exec.CommandContext(ctx, "git", "--git-dir", gitDir, "rev-parse", revision).CombinedOutput()
	// With a warning before it, the commit is only the oldest that git remembers.
	return string(regexp.MustCompile(`^[0-9a-f]{12}`).Find(out))
}

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			text := version()
			if text == unstamped {
				if commit := commitOfClone(cmd.Context()); commit != "" {
					text += ", built in a clone at commit " + commit
				}
			}
			_, err := fmt.Fprintln(cmd.OutOrStdout(), "cardscan version", text)
			return err
		},
	}
}
