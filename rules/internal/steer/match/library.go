package match

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"

	"cardscan/rules/internal/steer/normalize"
)

// A Library holds English, which every text is read in, and loads the other languages when a text calls for them.
type Library struct {
	English *Language
	others  []candidate
}

// A candidate is a language, with the signs that a text may be in it: a script, or else a letter or a word.
type candidate struct {
	scripts []*unicode.RangeTable
	letters string
	words   Set // in the English list, so that one pass finds the words of every language
	load    func() (*Language, error)
}

const (
	englishFile = "en.txt"
	indexFile   = "languages.txt"
)

// Load reads the English list and the index of the others.
func Load(lists Lists) (*Library, error) {
	english, err := loadLanguage(lists, englishFile)
	if err != nil {
		return nil, err
	}
	index, _ := lists(indexFile)
	library := &Library{English: english}
	for i, line := range strings.Split(index, "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		if err := library.addCandidate(lists, line); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", indexFile, i+1, err)
		}
	}
	return library, nil
}

// addCandidate reads "FILE script NAME..." or "FILE cues LETTERS: WORD, ...".
func (lib *Library) addCandidate(lists Lists, line string) error {
	file, rest, _ := strings.Cut(line, " ")
	c := candidate{
		words: lib.English.set(file),
		load:  sync.OnceValues(func() (*Language, error) { return loadLanguage(lists, file) }),
	}
	switch keyword, signs, _ := strings.Cut(rest, " "); keyword {
	case "cues":
		letters, words, _ := strings.Cut(signs, ":")
		c.letters = letters
		if err := lib.English.addPhrases(c.words, normalize.Fold(words)); err != nil {
			return err
		}
	case "script":
		for name := range strings.FieldsSeq(signs) {
			script, ok := unicode.Scripts[name]
			if !ok {
				return fmt.Errorf("unknown script %q", name)
			}
			c.scripts = append(c.scripts, script)
		}
	default:
		return fmt.Errorf(`want "script" or "cues", not %q`, keyword)
	}
	lib.others = append(lib.others, c)
	return nil
}

// fewestCues is how many of its words show a language. One, as in "Los Angeles", is not worth the loading.
const fewestCues = 2

// AppendOthers appends the languages that a text shows a sign of. english has looked it up in English.
func (lib *Library) AppendOthers(languages []*Language, english *Matcher) ([]*Language, error) {
	for i := range lib.others {
		c := &lib.others[i]
		isSign := func(r rune) bool { return unicode.In(r, c.scripts...) || strings.ContainsRune(c.letters, r) }
		if english.count(c.words) < fewestCues && !slices.ContainsFunc(english.text.Foreign, isSign) {
			continue
		}
		language, err := c.load()
		if err != nil {
			return nil, err
		}
		languages = append(languages, language)
	}
	return languages, nil
}
