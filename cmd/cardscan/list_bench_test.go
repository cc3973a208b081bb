package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"cardscan/testdata/cardtest"
)

// BenchmarkFleet runs list and diff --base on 10,000 pinned cards, each in turn with a scan of the same files.
// The metric "scans" is the command's CPU time, git's included, divided by the scan's.
func BenchmarkFleet(b *testing.B) {
	const cards = 10_000
	dir := b.TempDir()
	writeCards := func(from, to int, domain, verb string) {
		for i := from; i < to; i++ {
			card := cardtest.Card(
				fmt.Sprint("/name=Agent ", i),
				fmt.Sprintf("URL=https://route%d.%s/a2a", i, domain),
				fmt.Sprintf("/description=%s the crossings of route %d, with fares.", verb, i))
			writeFile(b, filepath.Join(dir, "agents", fmt.Sprint("route", i), "agent-card.json"), card)
		}
	}
	pinAndCommit := func() {
		mustRun(b, dir, binary, "pin", "--reason", "reviewed")
		mustRun(b, dir, "git", "add", ".")
		mustRun(b, dir, "git", "-c", "gc.auto=0", "commit", "-qm", "step")
		mustRun(b, dir, "git", "repack", "-adq")
	}
	measure := func(name string, status int, args ...string) {
		b.Run(name, func(b *testing.B) {
			var command, scan time.Duration
			for b.Loop() {
				command += cpuTime(b, dir, status, args...)
				scan += cpuTime(b, dir, 0, "./...")
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(command.Seconds()/float64(b.N), "cpu-s/op")
			b.ReportMetric(command.Seconds()/scan.Seconds(), "scans")
		})
	}

	mustRun(b, dir, "git", "init", "-q")
	writeCards(0, cards, "ferry.example", "Lists")
	pinAndCommit()
	measure("list", 0, "list")
	measure("list-at", 0, "list", "--at", "HEAD")

	writeCards(0, 10, "ferry.example", "Books")
	pinAndCommit()
	measure("diff-few", 1, "diff", "--base", "HEAD~1")

	writeCards(cards, cards+1, "foreign.example", "Books")
	pinAndCommit()
	measure("diff-new-domain", 1, "diff", "--base", "HEAD~1")

	writeCards(0, cards, "ferry.example", "Sells")
	pinAndCommit()
	measure("diff-all", 1, "diff", "--base", "HEAD~1")
}

func cpuTime(b *testing.B, dir string, status int, args ...string) time.Duration {
	b.Helper()
	cmd := exec.Command(binary, args...)
	cmd.Dir = dir
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != status {
		b.Fatalf("%v: %v, want exit status %d", args, err, status)
	}
	return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
}
