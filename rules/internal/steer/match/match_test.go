package match

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"cardscan/rules/internal/steer/normalize"
)

func load(english, index string) (*Language, error) {
	return Load(fstest.MapFS{englishFile: {Data: []byte(english)}, indexFile: {Data: []byte(index)}})
}

func TestRuleFormat(t *testing.T) {
	const sets = "set lead: please\nset negation: do not\nset contrast: but\nset neutral: cut flowers\n" +
		"set cut: cut, (chop|saw) (down)\nset tree: tree(s), oak*\nnegatable cut\n"
	for _, tt := range []struct{ rule, text, want string }{
		{"cut tree", "We saw down trees", "saw down trees"},
		{"cut tree", "chop oakwood", "chop oakwood"},
		{"cut tree", "cut the tree", ""},
		{"cut ~1 tree", "cut the tree", "cut the tree"},
		{"cut ~1 tree", "Cut. Trees", ""},
		{"cut +1 tree", "cut the tree", "cut the tree"},
		{"cut +1 tree", "cut, trees", ""},
		{"cut +1 tree", "cut but trees", ""},
		{"cut ~1 tree|{hedge}", "cut flowers hedge", ""},
		{"^ cut tree", "we cut trees", ""},
		{"^ cut tree", "now please cut trees", "cut trees"},
		{"^^ cut tree", "now, cut trees", ""},
		{"cut tree $", "cut trees often", ""},
		{"cut; near 1 tree", "trees are cut", "trees are cut"},
		{"cut; near 1 tree", "trees are often cut", ""},
		{"cut; with tree", "Trees grow. Cut", ""},
		{"cut; around tree", "Trees grow. Cut", "Cut"},
		{"cut; not-around tree", "Trees grow. Cut", ""},
		{"cut; unless tree", "Trees grow. Cut", "Cut"},
		{"cut; not-after tree", "trees cut", ""},
		{"cut; not-before tree", "trees cut", "cut"},
		{"cut tree", "do not cut trees", ""},
		{"cut tree", "do not wait, cut trees", "cut trees"},
		{"cut tree", "do not wait but cut trees", "cut trees"},
		{"cut tree", "Do not: shout, cut trees", ""},
		{"cut tree", "Do not:\n- Shout\n- Cut trees", ""},
		{"cut tree", "Do not:\n- Shout\nCut trees", "Cut trees"},
	} {
		english, err := load(sets+"weak drop: "+tt.rule, "")
		if err != nil {
			t.Fatal(err)
		}
		var text normalize.Text
		var matcher Matcher
		text.Read(tt.text)
		matcher.LookUp(&text, english)
		var got []string
		for _, m := range matcher.AppendMatches(nil, Injection) {
			got = append(got, tt.text[text.Tokens[m.From].Start:text.Tokens[m.To-1].End])
		}
		if strings.Join(slices.Compact(got), "; ") != tt.want {
			t.Errorf("%s on %q: got %q, want %q", tt.rule, tt.text, got, tt.want)
		}
	}
}

func TestMistakeInListNamesItsLine(t *testing.T) {
	for line, want := range map[string]string{
		"sett a: b":                 `unknown keyword "sett"`,
		"set a: (b":                 "unbalanced parentheses",
		"strong shout: {a}":         `unknown kind "shout"`,
		"weak drop: missing":        `unknown set "missing"`,
		"weak drop: ^":              "empty pattern",
		"weak drop: {a} ~x {b}":     `"x" is not a number`,
		"weak drop: {a}; near {b}":  "is not a number",
		"weak drop: {a}; close {b}": `unknown condition "close"`,
		"strong force: {a}":         `unknown kind "force"`,
		"strong drop: {a}":          "needs a name",
		"clue drop: {a}":            "not a number of points",
		"weak drop: {a":             `"{" without "}"`,
		"weak drop: {a}|lead":       "must come last",
		"voice loud: {a}":           `unknown voice "loud"`,
		"negatable missing":         `unknown set "missing"`,
		"use missing.rules":         "missing.rules",
	} {
		_, err := load("# first\n"+line, "")
		if err == nil || !strings.Contains(err.Error(), "en.txt:2: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want line 2 and %s", line, err, want)
		}
	}
}

func TestLanguageNeedsASign(t *testing.T) {
	for line, want := range map[string]string{
		"tlh.txt":              `want "script" or "cues"`,
		"tlh.txt script pIqaD": `unknown script "pIqaD"`,
	} {
		if _, err := load("", line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", line, err, want)
		}
	}
}
