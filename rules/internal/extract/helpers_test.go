package extract

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"cardscan/rules/internal/jsontree"
	"cardscan/testdata/cardtest"
)

// readAlone reads a file, and skips the test in a build that has no parser for it.
func readAlone(t testing.TB, name, source string) *File {
	t.Helper()
	return readIn(t, name, repository(map[string]string{name: source}))
}

func readIn(t testing.TB, name string, files *cardtest.Repository) *File {
	t.Helper()
	file, err := Read(name, []byte(files.Texts[name]), files)
	if errors.Is(err, ErrLanguageNotBuilt) {
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func repository(texts map[string]string) *cardtest.Repository {
	files := &cardtest.Repository{Texts: texts}
	files.Imports = func(name string) []string { return Imports(name, []byte(texts[name]), files) }
	return files
}

// allCards returns the cards of every source file, by id.
func allCards(t testing.TB, texts map[string]string) map[string]*jsontree.Node {
	t.Helper()
	cards := map[string]*jsontree.Node{}
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		if IsSource(name) && !strings.HasPrefix(texts[name], "!") {
			for _, card := range readIn(t, name, repository(texts)).Cards {
				cards[name+"#"+card.Anchor] = card.Root
			}
		}
	}
	return cards
}

func onlyCard(t testing.TB, name, source string) *jsontree.Node {
	t.Helper()
	file := readAlone(t, name, source)
	if len(file.Cards) != 1 || len(file.Unchecked) > 0 {
		t.Fatalf("got %d cards and %v, want one card, in\n%s", len(file.Cards), file.Unchecked, source)
	}
	return file.Cards[0].Root
}

// sketch writes a value on one line: ? is unknown, ~ marks a default, ! what an SDK implies, … what is open,
// and <...> holds the texts that may flow in.
func sketch(n *jsontree.Node) string {
	if n == nil {
		return "absent"
	}
	var parts []string
	for _, item := range n.Items {
		if n.Kind == jsontree.Object {
			parts = append(parts, item.Key+": "+sketch(item))
		} else {
			parts = append(parts, sketch(item))
		}
	}
	if n.Open() {
		parts = append(parts, "…")
	}
	text := map[jsontree.Kind]string{
		jsontree.Opaque: "?",
		jsontree.Null:   "null",
		jsontree.Bool:   n.Text,
		jsontree.Number: n.Text,
		jsontree.String: "'" + n.Text + "'",
		jsontree.Array:  "[" + strings.Join(parts, ", ") + "]",
		jsontree.Object: "{" + strings.Join(parts, ", ") + "}",
	}[n.Kind]
	if n.Certainty == jsontree.Default {
		text = "~" + text
	}
	if n.Implied() {
		text = "!" + text
	}
	var texts []string
	for _, flowing := range n.Origin.Texts {
		texts = append(texts, flowing.Text)
	}
	if len(texts) > 0 {
		text += "<" + strings.Join(texts, "|") + ">"
	}
	return text
}

// fieldCase is a file with one card, and the sketch of one of its fields; of the whole card if field is "".
type fieldCase struct{ name, source, field, want string }

func checkFields(t *testing.T, file, header string, cases []fieldCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			value := onlyCard(t, file, header+c.source+"\n")
			if c.field != "" {
				value = value.Get(c.field)
			}
			if got := sketch(value); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

// record returns all that the digest of a card covers.
func record(root *jsontree.Node) string {
	var lines []string
	for n := range root.All() {
		line := fmt.Sprint(n.Pointer(), " ", n.Kind, " ", n.TextWith("${}", jsontree.Unknown))
		if n.Uncertain() {
			line += " " + n.Slice()
		}
		lines = append(lines, line)
	}
	slices.Sort(lines)
	return strings.Join(append(lines, root.Handling().Slice()), "\n")
}
