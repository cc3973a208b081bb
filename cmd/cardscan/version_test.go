package main

import (
	"strings"
	"testing"
)

// The commit comes from the go command's stamp or, where that is switched off, from the clone.
func TestVersionNamesTheCommit(t *testing.T) {
	history, status := run(t, repoRoot, "git", "--git-dir=.git", "reflog", "--format=%H")
	if status != 0 || history == "" {
		t.Skip("this copy of the source is no clone")
	}
	out := mustRun(t, t.TempDir(), binary, "version")
	names := strings.Fields(history + mustRun(t, repoRoot, "git", "tag", "--points-at", "HEAD"))
	for _, name := range names {
		if strings.Contains(out, name[:min(len(name), 12)]) {
			return
		}
	}
	t.Errorf("it names no commit or tag of this clone: %s", out)
}
