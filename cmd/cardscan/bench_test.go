package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"testing"

	"cardscan/testdata/cardtest"
)

// BenchmarkMonorepo times the binary beside the git command that does the least that it must,
// on 50,000 files with 500 cards.
func BenchmarkMonorepo(b *testing.B) {
	const cards, filesPerCard = 500, 100
	dir := b.TempDir()
	card := func(i int, version string) {
		card := cardtest.Card(fmt.Sprint("/name=Agent ", i), "/version="+version)
		writeFile(b, filepath.Join(dir, fmt.Sprint("svc", i), "agent-card.json"), card)
	}
	for i := range cards {
		card(i, "1.0.0")
		for j := range filesPerCard - 1 {
			writeFile(b, filepath.Join(dir, fmt.Sprintf("svc%d/pkg%d/%d.go", i, j%10, j)), []byte("package x\n"))
		}
	}
	writeFile(b, filepath.Join(dir, ".cardlint.yaml"), []byte("version: 1\ncode: false\n"))
	mustRun(b, dir, "git", "init", "-q")
	mustRun(b, dir, "git", "add", ".")
	mustRun(b, dir, "git", "-c", "gc.auto=0", "commit", "-qm", "first")
	for i := range 3 {
		card(i, "1.0.1")
	}
	mustRun(b, dir, "git", "add", ".")

	for _, c := range []struct {
		name string
		argv []string
	}{
		{"git-diff", []string{"git", "diff", "--cached", "--raw", "-z"}}, {"hook", []string{binary, "--staged"}},
		{"git-ls-files", []string{"git", "ls-files", "-z", "-co", "--exclude-standard"}}, {"scan", []string{binary, "./..."}},
		{"git-grep", []string{"git", "grep", "--untracked", "-lF", "supportedInterfaces"}},
		{"scan-with-code", []string{binary, "--code"}},
		{"git-rev-parse", []string{"git", "rev-parse", "--show-toplevel"}},
		{"one-card", []string{binary, "svc9/agent-card.json"}},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				cmd := exec.Command(c.argv[0], c.argv[1:]...)
				if c.argv[0] == "git" { // as cardscan runs its own
					cmd.Env = append(cmd.Environ(), "GLIBC_TUNABLES=glibc.malloc.hugetlb=1")
				}
				if cmd.Dir = dir; cmd.Run() != nil {
					b.Fatal(c.argv, "failed")
				}
			}
		})
	}
}
