package scanner_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"cardscan/scanner"
	"cardscan/testdata/cardtest"
)

// newRoot writes a card at each of the first paths, and another JSON file at each of the second.
func newRoot(t *testing.T, cards, others []string) *scanner.Session {
	t.Helper()
	dir := t.TempDir()
	for data, paths := range map[string][]string{string(cardtest.Card()): cards, "{}": others} {
		for _, path := range paths {
			path = filepath.Join(dir, path)
			if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(path, []byte(data), 0o666); err != nil {
				t.Fatal(err)
			}
		}
	}
	session, err := scanner.Open(t.Context(), scanner.Options{Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(session.Close)
	return session
}

// narrowed gives the root a config whose include covers none of its cards.
func narrowed(t *testing.T, session *scanner.Session) *scanner.Session {
	t.Helper()
	put(t, session.Root(), ".cardlint.yaml", []byte(narrowConfig))
	return session
}

const narrowConfig = "include: [none.json]\n"

// manyCards is more than a short config can list.
const manyCards = 60

func numbered(format string) []string {
	paths := make([]string, manyCards)
	for i := range paths {
		paths[i] = fmt.Sprintf(format, i)
	}
	return paths
}

// initAndScan expects a short config, with which a scan passes and finds exactly the cards.
func initAndScan(t *testing.T, session *scanner.Session, cards int) *scanner.Result {
	t.Helper()
	if _, err := session.UpdateConfig(t.Context()); err != nil {
		t.Fatal(err)
	}
	config, err := os.ReadFile(filepath.Join(session.Root(), ".cardlint.yaml"))
	if err != nil || strings.Count(string(config), "\n") > 35 {
		t.Errorf("%v\n%.2000s", err, config)
	}
	result, err := session.Scan(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if len(result.Cards) != cards {
		t.Errorf("found %d cards of %d with\n%.2000s", len(result.Cards), cards, config)
	}
	return result
}

func TestInitKeepsTheConfigShort(t *testing.T) {
	for name, layout := range map[string]struct{ cards, others []string }{
		"one name":          {numbered("agents/a%d/card.json"), []string{"ui/card.json"}},
		"one ending":        {numbered("a/%[1]d/%[1]d.a2a.json"), numbered("a/%d/package.json")},
		"one tree":          {numbered("registry/%[1]d/%[1]d.json"), []string{"package.json"}},
		"one odd file":      {numbered("registry/%d.json"), []string{"registry/index.json"}},
		"in the root":       {numbered("bot-%d.json"), []string{"package.json"}},
		"pins that collide": {append(numbered("agents/eu/%d/agent-card.json"), "agents/1/agent-card.json"), nil},
	} {
		t.Run(name, func(t *testing.T) {
			for _, session := range []*scanner.Session{
				newRoot(t, layout.cards, layout.others), narrowed(t, newRoot(t, layout.cards, layout.others)),
			} {
				if result := initAndScan(t, session, len(layout.cards)); result.Verdict != scanner.Pass {
					t.Error(result.Findings[0].Text())
				}
			}
		})
	}
}

func TestInitKeepsManyPinsWithAShortConfig(t *testing.T) {
	session := newRoot(t, numbered("agents/%d/agent-card.json"), nil)
	if _, err := session.Pin(t.Context(), ""); err != nil {
		t.Fatal(err)
	}
	late := filepath.Join(session.Root(), "agents", "eu", "7")
	if err := os.CopyFS(late, os.DirFS(filepath.Join(session.Root(), "agents", "7"))); err != nil {
		t.Fatal(err)
	}
	findings := initAndScan(t, session, manyCards+1).Findings
	if len(findings) != 1 || findings[0].Rule != "CARD-030" || findings[0].Path != "agents/eu/7/agent-card.json" {
		t.Errorf("got %+v", findings)
	}
}

func TestInitWithOddFileNames(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("other systems refuse some of these names")
	}
	cards := []string{
		"caf\xe9\xe8/a.json", "{a}{b}{c}{d}{e}/b.json", " space/c.json", "!d.json", `back\slash/e.json`,
		"new\nline/f.json", `"[*]?#/g.json`, "İ/H.JSON", strings.Repeat(strings.Repeat("d", 200)+"/", 6) + "i.json",
	}
	initAndScan(t, narrowed(t, newRoot(t, cards, []string{"package.json"})), len(cards))
}

func TestInitWritesNoConfigPastTheLimit(t *testing.T) {
	var paths [2][]string
	for i := range 700 {
		deep := strings.Repeat(strings.Repeat("d", 250)+"/", 3)
		paths[i%2] = append(paths[i%2], fmt.Sprintf("%s%x.json", deep, sha256.Sum256(fmt.Append(nil, i))))
	}
	session := narrowed(t, newRoot(t, paths[0], paths[1]))
	if _, err := session.UpdateConfig(t.Context()); err == nil || !strings.Contains(err.Error(), "past the limit") {
		t.Errorf("got %v", err)
	}
	if config, err := os.ReadFile(filepath.Join(session.Root(), ".cardlint.yaml")); string(config) != narrowConfig {
		t.Error("the config was changed:", err)
	}
}

func TestConcurrentUpdatesAddEachThingOnce(t *testing.T) {
	session := narrowed(t, newRoot(t, []string{"ferry.json"}, nil))
	var runs sync.WaitGroup
	for range 8 {
		runs.Go(func() {
			if _, err := session.UpdateConfig(t.Context()); err != nil {
				t.Error(err)
			}
		})
	}
	runs.Wait()
	config, err := os.ReadFile(filepath.Join(session.Root(), ".cardlint.yaml"))
	if err != nil || strings.Count(string(config), "ferry.json") != 1 {
		t.Errorf("%v\n%s", err, config)
	}
}
