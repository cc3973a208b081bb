package steer

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

// verdict names what Find makes of text, in the words of a list's examples.
func verdict(matches []Match) string {
	switch {
	case slices.ContainsFunc(matches, func(m Match) bool { return m.Strong }):
		return "block"
	case len(matches) > 0:
		return "warn"
	}
	return "pass"
}

// withUsedFiles returns the text of a list, followed by that of the files it uses.
func withUsedFiles(t *testing.T, list string) string {
	t.Helper()
	data, err := wordLists.ReadFile(list)
	if err != nil {
		t.Fatal(err)
	}
	texts := []string{string(data)}
	for line := range strings.Lines(texts[0]) {
		if name, ok := strings.CutPrefix(strings.TrimSpace(line), "use "); ok {
			texts = append(texts, withUsedFiles(t, "words/"+name))
		}
	}
	return strings.Join(texts, "\n")
}

func TestListExamples(t *testing.T) {
	paths, err := fs.Glob(wordLists, "words/*.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, list := range paths {
		t.Run(path.Base(list), func(t *testing.T) {
			if _, err := loadLanguage(wordLists, list); err != nil {
				t.Fatal(err)
			}
			shown := map[string]bool{}
			for line := range strings.Lines(withUsedFiles(t, list)) {
				want, example, _ := strings.Cut(strings.TrimSpace(line), " ")
				if want != "block" && want != "warn" && want != "pass" {
					continue
				}
				matches := Find(example)
				if got := verdict(matches); got != want {
					t.Errorf("%s: got %s, want %s: %+v", example, got, want, matches)
				}
				shown[want] = true
				for _, m := range matches {
					shown[m.Kind] = shown[m.Kind] || m.Strong
				}
			}
			for _, topic := range kinds[firstTopic:] {
				if !shown[topic.phrase] {
					t.Errorf("no block example of the kind %q", topic.name)
				}
			}
			if !shown["pass"] {
				t.Error("no pass example")
			}
		})
	}
}

func TestMistakeInListNamesItsLine(t *testing.T) {
	for line, want := range map[string]string{
		"sett a: b":                   `unknown keyword "sett"`,
		"set a: (b":                   "unbalanced parentheses",
		"strong shout: {a}":           `unknown kind "shout"`,
		"strong drop: missing":        `unknown set "missing"`,
		"strong drop: ^":              "empty pattern",
		"strong drop: {a} ~x {b}":     `"x" is not a number`,
		"strong drop: {a}; near {b}":  "is not a number",
		"strong drop: {a}; close {b}": `unknown condition "close"`,
		"strong force: {a}":           `unknown kind "force"`,
		"clue drop: {a}":              "not a number of points",
		"strong drop: {a":             `"{" without "}"`,
		"voice loud: {a}":             `unknown voice "loud"`,
		"variants abc":                "not a pair",
		"use missing.rules":           "missing.rules",
	} {
		_, err := loadLibrary(fstest.MapFS{englishList: {Data: []byte("# first\n" + line)}})
		if err == nil || !strings.Contains(err.Error(), "en.txt:2: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want line 2 and %s", line, err, want)
		}
	}
}

func TestListMustOpenWithItsSign(t *testing.T) {
	for first, want := range map[string]string{
		"# Klingon\n":    `want "script" or "cues"`,
		"script pIqaD\n": `unknown script "pIqaD"`,
	} {
		_, err := loadLibrary(fstest.MapFS{englishList: {}, "words/tlh.txt": {Data: []byte(first)}})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", first, err, want)
		}
	}
}

// A phrase that breaks these rules loads, but never matches.
func TestPhrasesAreWellFormed(t *testing.T) {
	wellFormed := regexp.MustCompile(`^([^()A-Z]|\([^()A-Z]*\))*$`)
	lib := loadedLibrary()
	languages := []*language{lib.english}
	for _, c := range lib.others {
		languages = append(languages, c.load())
	}
	for _, l := range languages {
		for _, p := range l.phrases {
			if !wellFormed.MatchString(p.rest) {
				t.Errorf("%q has a capital, or groups that are open or nested", p.rest)
			}
		}
	}
}

func TestEnglishLoadsNoOtherList(t *testing.T) {
	s := newScanner(loadedLibrary())
	s.find("Books flights and hotels. See https://example.com/docs for the fares that apply to a trip.", 0)
	if len(s.wanted) != 0 {
		t.Errorf("loaded %d other lists", len(s.wanted))
	}
}

func BenchmarkSetUp(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		lib, err := loadLibrary(wordLists)
		if err != nil {
			b.Fatal(err)
		}
		newScanner(lib).find(prose, 0)
	}
}
