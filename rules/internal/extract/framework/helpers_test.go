package framework_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"cardscan/rules/analysis"
	"cardscan/rules/card"
	"cardscan/rules/checks"
	"cardscan/rules/internal/jsontree"
	"cardscan/testdata/cardtest"
)

// read returns the one card of a project, which is an archive, and the file that has it. Text before the first name
// is main.py.
func read(t *testing.T, project string) (string, *card.Card) {
	t.Helper()
	archive := txtar.Parse([]byte(project))
	files := &cardtest.Repository{Texts: map[string]string{"main.py": string(archive.Comment)}}
	for _, file := range archive.Files {
		files.Texts[file.Name] = string(file.Data)
	}
	files.Imports = func(name string) []string { return card.Imports(name, []byte(files.Texts[name]), files) }
	var paths []string
	var cards []*card.Card
	for _, name := range slices.Sorted(maps.Keys(files.Texts)) {
		if !card.IsSource(name) {
			continue
		}
		file := card.Read(name, []byte(files.Texts[name]), files)
		if errors.Is(file.Err, card.ErrLanguageNotBuilt) {
			t.Skip(file.Err)
		} else if file.Err != nil {
			t.Fatal(file.Err)
		}
		for _, found := range file.Cards {
			paths, cards = append(paths, name), append(cards, found)
		}
	}
	if len(cards) != 1 {
		t.Fatalf("got cards in %v, want one", paths)
	}
	return paths[0], cards[0]
}

// outline writes the address of a card, and each of its skills on a line. A question mark is what is not known.
func outline(c *card.Card) string {
	text := func(n *jsontree.Node) string {
		if !n.Is(jsontree.String) {
			return "?"
		}
		return n.TextWith("?", jsontree.Unknown)
	}
	root := c.Tree().Root
	url := root.Get("url")
	if url == nil {
		url = root.Get("supportedInterfaces").Items[0].Get("url")
	}
	lines := []string{text(root.Get("name")) + " at " + text(url)}
	for _, skill := range root.Get("skills").Items {
		lines = append(lines, text(skill.Get("id"))+" | "+text(skill.Get("name"))+" | "+text(skill.Get("description")))
	}
	if root.Get("skills").Open() {
		lines = append(lines, "?")
	}
	return strings.Join(lines, "\n")
}

type outlineCase struct{ name, project, want string }

func checkOutlines(t *testing.T, header string, cases []outlineCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			if _, found := read(t, header+c.project+"\n"); outline(found) != c.want {
				t.Errorf("got\n%s\nwant\n%s", outline(found), c.want)
			}
		})
	}
}

func findingsOf(t *testing.T, project string) (found []analysis.Finding) {
	t.Helper()
	path, c := read(t, project)
	checks.Builtin().Check(analysis.Input{Path: path, Card: c, Floor: analysis.Med}, func(f analysis.Finding) {
		if f.Rule != "CARD-006" {
			found = append(found, f)
		}
	})
	return found
}

// findingCase has, for each finding at MED or above, its level, its rule's number, its file and its line.
type findingCase struct{ name, project, want string }

func checkFindings(t *testing.T, cases []findingCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			var got, messages []string
			for _, f := range findingsOf(t, c.project+"\n") {
				got = append(got, fmt.Sprintf("%s %s %s:%d", f.Severity, strings.TrimPrefix(f.Rule, "CARD-"), f.Path, f.Line))
				messages = append(messages, f.Message)
			}
			if strings.Join(got, ", ") != c.want {
				t.Errorf("got %q, want %q: %q", got, c.want, messages)
			}
		})
	}
}

// edit replaces a text of a project, and says whether the served card then differs.
type edit struct {
	old, with string
	changes   bool
}

func checkEdits(t *testing.T, project string, edits []edit) {
	t.Helper()
	_, before := read(t, project)
	for _, e := range edits {
		t.Run(e.with, func(t *testing.T) {
			if !strings.Contains(project, e.old) {
				t.Fatalf("the project has no %q", e.old)
			}
			_, after := read(t, strings.ReplaceAll(project, e.old, e.with))
			if changes := before.Digest() != after.Digest(); changes != e.changes {
				t.Errorf("the digest changes: %v, want %v", changes, e.changes)
			}
		})
	}
}
