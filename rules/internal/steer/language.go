package steer

import (
	"bufio"
	"embed"
	"fmt"
	"io/fs"
	"strings"
	"sync"
	"unicode"
)

//go:embed words/*.txt words/*.rules
var wordLists embed.FS

// The sets that the engine itself reads. A language may leave any of them empty.
const (
	neutralSet      setID = iota // harmless phrases that contain a suspect word
	leadSet                      // what follows is a command: "please", "you must"
	fillerSet                    // may stand between the lead and the verb: "always"
	mentionSet                   // what follows is talked about, not ordered: "detects", "such as"
	mentionAfterSet              // the same of what precedes, where the verb comes last
	rot13Set                     // common words in ROT13
	reversedSet                  // common words written backwards
)

var engineSets = [...]string{"neutral", "lead", "filler", "mention", "mention-after", "rot13", "reversed"}

// A language is a compiled word list.
type language struct {
	phrases  []phrase
	variants map[rune]rune // such as traditional Chinese characters to simplified
	sets     map[string]setID
	opens    []opened // for each set

	toModel, honest []*rule // the signs of each voice

	// The rules' slices are cut from these, which saves thousands of small allocations.
	steps    []step
	stepSets []setID
}

// opened holds the rules whose pattern starts with one set.
type opened struct {
	rules []*rule
	clues []*rule // those that matter only in a text that commands
}

// A library holds English, which every text is read in, and loads the others when a text calls for them.
type library struct {
	english *language
	others  []candidate
}

// A candidate is a language with the sign that a text may be in it: a script, or else a letter or word.
type candidate struct {
	scripts []*unicode.RangeTable
	letters []rune
	cues    setID // a set in the English list, so that one pass finds the cues of every language
	load    func() *language
}

const englishList = "words/en.txt"

var (
	libraryOnce   sync.Once
	sharedLibrary *library
)

func loadedLibrary() *library {
	libraryOnce.Do(func() { sharedLibrary = must(loadLibrary(wordLists)) })
	return sharedLibrary
}

// must panics on a broken embedded list, which the tests rule out.
func must[T any](value T, err error) T {
	if err != nil {
		panic("steer: " + err.Error())
	}
	return value
}

func loadLibrary(lists fs.FS) (*library, error) {
	english, err := loadLanguage(lists, englishList)
	if err != nil {
		return nil, err
	}
	paths, err := fs.Glob(lists, "words/*.txt")
	if err != nil {
		return nil, err
	}
	lib := &library{english: english}
	for _, path := range paths {
		if path == englishList {
			continue
		}
		c, err := lib.readCandidate(lists, path)
		if err != nil {
			return nil, fmt.Errorf("%s:1: %w", path, err)
		}
		lib.others = append(lib.others, c)
	}
	return lib, nil
}

// readCandidate reads only the first line of a list.
func (lib *library) readCandidate(lists fs.FS, path string) (candidate, error) {
	c := candidate{load: sync.OnceValue(func() *language { return must(loadLanguage(lists, path)) })}
	file, err := lists.Open(path)
	if err != nil {
		return c, err
	}
	defer func() { _ = file.Close() }()
	line, err := bufio.NewReaderSize(file, 512).ReadString('\n')
	if err != nil {
		return c, err
	}
	switch keyword, rest, _ := strings.Cut(line, " "); keyword {
	case "cues":
		letters, words, _ := strings.Cut(rest, ":")
		c.letters, c.cues = []rune(letters), lib.english.set(path)
		return c, lib.english.addPhrases(c.cues, words)
	case "script":
		for name := range strings.FieldsSeq(rest) {
			script, ok := unicode.Scripts[name]
			if !ok {
				return c, fmt.Errorf("unknown script %q", name)
			}
			c.scripts = append(c.scripts, script)
		}
		return c, nil
	default:
		return c, fmt.Errorf(`want "script" or "cues", not %q`, keyword)
	}
}

func loadLanguage(lists fs.FS, path string) (*language, error) {
	text, err := fs.ReadFile(lists, path)
	if err != nil {
		return nil, err
	}
	// The sizes are guesses that fit the English list.
	l := &language{
		phrases:  make([]phrase, 0, len(text)/8),
		sets:     make(map[string]setID, len(text)/48),
		opens:    make([]opened, 0, len(text)/48),
		steps:    make([]step, 0, len(text)/22),
		stepSets: make([]setID, 0, len(text)/11),
	}
	for _, name := range engineSets {
		l.set(name)
	}
	return l, l.parse(lists, path, string(text))
}

func (l *language) parse(lists fs.FS, path, text string) error {
	n := 0
	for line := range strings.Lines(text) {
		n++
		if err := l.parseLine(lists, strings.TrimSpace(line)); err != nil {
			return fmt.Errorf("%s:%d: %w", path, n, err)
		}
	}
	return nil
}

func (l *language) parseLine(lists fs.FS, line string) error {
	keyword, rest, _ := strings.Cut(line, " ")
	switch keyword {
	case "", "#", "script", "cues", "block", "warn", "pass":
		return nil
	case "set":
		name, phrases, _ := strings.Cut(rest, ":")
		return l.addPhrases(l.set(name), phrases)
	case "variants":
		return l.addVariants(rest)
	case "voice":
		return l.parseVoice(rest)
	case "use":
		path := "words/" + rest
		text, err := fs.ReadFile(lists, path)
		if err != nil {
			return err
		}
		return l.parse(lists, path, string(text))
	}
	if lvl := parseLevel(keyword); lvl != nothing {
		return l.parseRule(lvl, rest)
	}
	return fmt.Errorf("unknown keyword %q", keyword)
}

// set returns the set called name, which it makes if need be.
func (l *language) set(name string) setID {
	id, ok := l.sets[name]
	if !ok {
		id = setID(len(l.opens))
		l.sets[name] = id
		l.opens = append(l.opens, opened{})
	}
	return id
}

func (l *language) addPhrases(set setID, phrases string) error {
	if strings.Count(phrases, "(") != strings.Count(phrases, ")") {
		return errOpenGroup
	}
	for rest := folded(phrases); rest != ""; {
		end := strings.IndexByte(rest, ',')
		if end < 0 {
			end = len(rest)
		}
		l.phrases = append(l.phrases, phrase{rest: rest[:end], set: set})
		rest = rest[min(end+1, len(rest)):]
	}
	return nil
}

func (l *language) addVariants(pairs string) error {
	if l.variants == nil {
		l.variants = map[rune]rune{}
	}
	for pair := range strings.FieldsSeq(pairs) {
		chars := []rune(pair)
		if len(chars) != 2 {
			return fmt.Errorf("%q is not a pair of characters", pair)
		}
		l.variants[chars[0]] = chars[1]
	}
	return nil
}
