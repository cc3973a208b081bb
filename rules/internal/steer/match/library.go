package match

import (
	"io/fs"
	"slices"
	"strings"
	"sync"
	"unicode"

	"cardscan/rules/internal/steer/normalize"
)

// A candidate is a language, with the signs that a text may be in it: a script, or else a letter or a word.
type candidate struct {
	scripts []*unicode.RangeTable
	letters string
	words   Set // in the English list, so that one pass finds the words of every language
	load    func() *loader
}

const (
	englishFile = "en.txt"
	indexFile   = "languages.txt"
)

// Load reads the English list, and the index of the others. Those are loaded when a text calls for them.
func Load(lists fs.FS) (*Language, error) {
	english := loadLanguage(lists, englishFile)
	if english.err == nil {
		english.readFile(indexFile, english.addCandidate)
	}
	return english.Language, english.err
}

// addCandidate reads "FILE script NAME..." or "FILE cues LETTERS: WORD, ...".
func (l *loader) addCandidate(s statement) {
	c := candidate{words: l.set(s.word), load: sync.OnceValue(func() *loader { return loadLanguage(l.lists, s.word) })}
	switch keyword, signs, _ := strings.Cut(s.rest, " "); keyword {
	case "cues":
		letters, words, _ := strings.Cut(signs, ":")
		c.letters = letters
		l.addPhrases(c.words, normalize.Fold(words))
	case "script":
		for name := range strings.FieldsSeq(signs) {
			if unicode.Scripts[name] == nil {
				l.fail("unknown script %q", name)
			}
			c.scripts = append(c.scripts, unicode.Scripts[name])
		}
	default:
		l.fail(`want "script" or "cues", not %q`, keyword)
	}
	l.others = append(l.others, c)
}

// fewestCues is how many of its words show a language. One, as in "Los Angeles", is not worth the loading.
const fewestCues = 2

// AppendOthers appends the languages that the text shows a sign of, once it has been looked up in English.
func (m *Matcher) AppendOthers(languages []*Language) ([]*Language, error) {
	for i := range m.language.others {
		c := &m.language.others[i]
		isSign := func(r rune) bool { return unicode.In(r, c.scripts...) || strings.ContainsRune(c.letters, r) }
		if m.counts[c.words] < fewestCues && !slices.ContainsFunc(m.text.Foreign, isSign) {
			continue
		}
		loaded := c.load()
		if loaded.err != nil {
			return nil, loaded.err
		}
		languages = append(languages, loaded.Language)
	}
	return languages, nil
}
