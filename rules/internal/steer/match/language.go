package match

import (
	"cmp"
	"fmt"
	"io/fs"
	"strings"

	"cardscan/rules/internal/steer/normalize"
)

// A Set is the number of a set of phrases in its language.
type Set uint16

// The sets that the engine itself reads. A language may leave any of them empty.
const (
	neutralSet      Set = iota // harmless phrases that contain a suspect word
	leadSet                    // what follows is a command: "please", "you must"
	fillerSet                  // may stand between the lead and the verb: "always"
	negationSet                // turns the verbs that follow round: "do not"
	contrastSet                // ends a negation: "but", "instead"
	MentionSet                 // what follows is talked about, not ordered: "detects", "such as"
	MentionAfterSet            // the same of what precedes, where the verb comes last
	ROT13Set                   // common words in ROT13
	ReversedSet                // common words written backwards
)

var engineSets = [...]string{
	"neutral", "lead", "filler", "negation", "contrast", "mention", "mention-after", "rot13", "reversed",
}

// A Language is a loaded word list. It is safe for concurrent use.
type Language struct {
	trie         node
	needsFolding bool // English is written in its folded form, which saves time in every run
	hasEndings   bool // some phrase has a "*"
	names        map[string]Set
	sets         []setUse
	others       []candidate // of English, in which every text is read
}

// setUse is what a phrase of a set sets off.
type setUse struct {
	rules       []*Rule // those whose pattern starts with it
	purposes    uint8   // a bit for each purpose of those rules
	isNegatable bool
}

// A loader reads word lists into a language. It stops after the first line that has a mistake.
type loader struct {
	*Language
	lists fs.FS
	err   error
}

// A statement is a line of a list: its first word, and the rest.
type statement struct {
	file       string
	line       int
	word, rest string
}

func (l *loader) fail(format string, args ...any) { l.err = cmp.Or(l.err, fmt.Errorf(format, args...)) }

func loadLanguage(lists fs.FS, file string) *loader {
	const sets = 1024 // a guess, which spares the tables their growing
	l := &loader{lists: lists, Language: &Language{
		needsFolding: file != englishFile,
		names:        make(map[string]Set, sets),
		sets:         make([]setUse, 0, sets),
	}}
	for _, name := range engineSets {
		l.set(name)
	}
	l.readFile(file, l.parseStatement)
	return l
}

func (l *loader) readFile(file string, parse func(statement)) {
	text, err := fs.ReadFile(l.lists, file)
	l.err = err
	s := statement{file: file}
	for line := range strings.Lines(string(text)) {
		s.line++
		if s.word, s.rest, _ = strings.Cut(strings.TrimSpace(line), " "); s.word != "" && s.word != "#" {
			parse(s)
		}
		if l.err != nil {
			l.err = fmt.Errorf("%s:%d: %w", file, s.line, l.err)
			return
		}
	}
}

func (l *loader) parseStatement(s statement) {
	name, body, _ := strings.Cut(s.rest, ":")
	switch s.word {
	case "blocks", "spares": // the examples of a rule, which only the tests read
	case "use":
		l.readFile(s.rest, l.parseStatement)
	case "set":
		l.addPhrases(l.set(name), body)
	case "negatable":
		for _, set := range l.parseSets(s.rest) {
			l.sets[set].isNegatable = true
		}
	case "strong", "weak", "marker", "clue", "loose", "voice":
		rule := &Rule{File: s.file, Line: s.line}
		l.parseHead(rule, s.word, name)
		if l.parseBody(rule, body); l.err != nil {
			return
		}
		for _, set := range rule.pattern.steps[0].sets {
			l.sets[set].rules = append(l.sets[set].rules, rule)
			l.sets[set].purposes |= 1 << rule.purpose
		}
	default:
		l.fail("unknown keyword %q", s.word)
	}
}

// set returns the set called name, which it makes if need be.
func (l *Language) set(name string) Set {
	set, ok := l.names[name]
	if !ok {
		set = Set(len(l.sets))
		l.names[name] = set
		l.sets = append(l.sets, setUse{})
	}
	return set
}

func (l *loader) addPhrases(set Set, list string) {
	if strings.Count(list, "(") != strings.Count(list, ")") {
		l.fail("unbalanced parentheses")
	}
	if l.needsFolding {
		list = normalize.Fold(list)
	}
	l.hasEndings = l.hasEndings || strings.Contains(list, "*")
	phrases := make([]phrase, strings.Count(list, ",")+1)
	for i := range phrases {
		phrases[i].set = set
		phrases[i].rest, list, _ = strings.Cut(list, ",")
		l.trie.phrases.push(&phrases[i])
	}
}
