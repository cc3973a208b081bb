package scanner_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"cardscan/scanner"
	"cardscan/testdata/cardtest"
)

func put(t testing.TB, dir, name string, data []byte) {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, data, 0o666)); err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, options scanner.Options) *scanner.Session {
	t.Helper()
	session, err := scanner.Open(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(session.Close)
	return session
}

// fired lists the rules of a result's findings, or gives the error.
func fired(result *scanner.Result, err error) string {
	if err != nil {
		return err.Error()
	}
	var ids []string
	for _, f := range result.Findings {
		ids = append(ids, f.Rule)
	}
	return strings.Join(ids, " ")
}

func TestSessionSeesEachChangeOfTheFiles(t *testing.T) {
	dir, ctx := t.TempDir(), t.Context()
	local := cardtest.Card("URL=https://localhost/a2a")
	put(t, dir, "a/agent-card.json", local)
	session := open(t, scanner.Options{Dir: dir})
	check := func(step, want string) {
		t.Helper()
		if got := fired(session.Scan(ctx)); got != want {
			t.Errorf("Scan %s: got %q, want %q", step, got, want)
		}
	}
	check("at first", "CARD-004")
	put(t, dir, ".cardlint.yaml", []byte("allow-hosts: localhost"))
	check("with a config", "")
	if _, err := session.Pin(ctx, ""); err != nil {
		t.Fatal(err)
	}
	edited := cardtest.Change(local, "/description=Other.")
	if got := fired(session.Lint(ctx, "a/agent-card.json", edited)); got != "CARD-009" {
		t.Errorf("Lint of other bytes gives %q", got)
	}
	check("after Lint", "")
	put(t, dir, "a/agent-card.json", edited)
	put(t, dir, ".cardlint.yaml", nil)
	check("after two edits", "CARD-004 CARD-009")
}

func TestLintBufferReportsWhatAScanWould(t *testing.T) {
	dir, ctx := t.TempDir(), t.Context()
	put(t, dir, ".cardlint.yaml", []byte("exclude: old"))
	session := open(t, scanner.Options{Dir: dir})
	faulty := cardtest.Card("URL=https://localhost/a2a")
	for path, want := range map[string]string{
		"new/agent-card.json": "CARD-004", "old/agent-card.json": "", "card.prod.json": "CARD-004", "notes.txt": "",
		"tests/card.json": "",
	} {
		if got := fired(session.LintBuffer(ctx, path, map[string][]byte{path: faulty})); got != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
	misspelt := map[string][]byte{".cardlint.yaml": []byte("version: 1\nexlude: x")}
	_, err := session.LintBuffer(ctx, ".cardlint.yaml", misspelt)
	if fault := new(scanner.PolicyError); !errors.As(err, &fault) || fault.Line != 2 {
		t.Errorf("a mistake in the config gives %#v", err)
	}
}

func TestSessionServesSeveralGoroutines(t *testing.T) {
	dir := t.TempDir()
	put(t, dir, "agent-card.json", cardtest.Card("@bare"))
	session := open(t, scanner.Options{Dir: dir})
	var callers sync.WaitGroup
	for range 8 {
		callers.Go(func() {
			scanned := fired(session.Scan(t.Context()))
			linted := fired(session.Lint(t.Context(), "agent-card.json", cardtest.Card()))
			if scanned != "CARD-006" || linted != "" {
				t.Errorf("Scan gives %q, and Lint %q", scanned, linted)
			}
		})
	}
	callers.Wait()
}

func TestCancelledScanGivesNoVerdict(t *testing.T) {
	dir := t.TempDir()
	for i := range 50 {
		put(t, dir, fmt.Sprint(i, "/agent-card.json"), cardtest.Card())
	}
	ctx, cancel := context.WithCancel(t.Context())
	session := open(t, scanner.Options{Dir: dir, Progress: func(int) { cancel() }})
	if result, err := session.Scan(ctx); result != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, %v", result, err)
	}
	if result, err := session.Scan(t.Context()); err != nil || len(result.Cards) != 50 {
		t.Errorf("the next scan gives %v", err)
	}
}

func TestPruningAfterAPartialScanKeepsTheRest(t *testing.T) {
	dir := t.TempDir()
	put(t, dir, "a/agent-card.json", cardtest.Card("@bare"))
	put(t, dir, "b/agent-card.json", cardtest.Card("@bare"))
	if _, err := open(t, scanner.Options{Dir: dir}).Baseline(t.Context()); err != nil {
		t.Fatal(err)
	}
	identity := []string{"-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgSign=false"}
	for _, args := range [][]string{{"init", "-q"}, {"add", "."}, {"commit", "-qnm", "first"}} {
		git := exec.Command("git", slices.Concat([]string{"-C", dir}, identity, args)...)
		if out, err := git.CombinedOutput(); err != nil {
			t.Fatal(err, string(out))
		}
	}
	session := open(t, scanner.Options{Dir: dir, Changed: true})
	for _, wantDropped := range []int{0, 1} {
		result, err := session.PruneBaseline(t.Context())
		if err != nil || result.Dropped != wantDropped || result.Accepted != 2-wantDropped {
			t.Fatalf("got %+v, %v; want %d dropped", result, err, wantDropped)
		}
		put(t, dir, "a/agent-card.json", cardtest.Card())
	}
}

func TestStandardInputThatIsNotThereIsAnError(t *testing.T) {
	dir := t.TempDir()
	put(t, dir, "agent-card.json", cardtest.Card())
	stdin := scanner.Options{Dir: dir, Paths: []string{"-"}}
	_, scanErr := scanner.Scan(stdin)
	_, diffErr := scanner.Diff(stdin, "-", "agent-card.json")
	_, digestErr := scanner.Digest(stdin, "-")
	_, pinErr := open(t, stdin).Pin(t.Context(), "")
	for i, err := range []error{scanErr, diffErr, digestErr, pinErr} {
		if err == nil {
			t.Errorf("call %d has nothing to read, and gives no error", i)
		}
	}
}

func TestSignReadsItsKeyBeforeItSelectsCards(t *testing.T) {
	session := open(t, scanner.Options{Dir: t.TempDir()})
	_, err := session.Sign(t.Context(), scanner.SignOptions{Key: "missing.pem", KeyID: "a"}, "nowhere")
	if err == nil || !strings.HasPrefix(err.Error(), "the key missing.pem") {
		t.Errorf("got %v", err)
	}
}
