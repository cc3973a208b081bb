package match

import (
	"errors"
	"fmt"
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

// Lists returns the text of a word list by its file name.
type Lists func(file string) (text string, ok bool)

// A Language is a loaded word list. It is safe for concurrent use.
type Language struct {
	trie         node
	needsFolding bool // English is written in its folded form, which saves time in every run
	hasEndings   bool // some phrase has a "*"
	names        map[string]Set
	sets         []setUse
}

// setUse is what a phrase of a set sets off.
type setUse struct {
	rules       []*Rule // those whose pattern starts with it
	purposes    uint8   // a bit for each purpose of those rules
	isNegatable bool
}

func loadLanguage(lists Lists, file string) (*Language, error) {
	const bytesPerSet = 40 // a guess, which spares the tables their growing
	text, _ := lists(file)
	sets := len(text) / bytesPerSet
	l := &Language{
		needsFolding: file != englishFile,
		names:        make(map[string]Set, sets),
		sets:         make([]setUse, 0, sets),
	}
	for _, name := range engineSets {
		l.set(name)
	}
	return l, l.parseFile(lists, file)
}

func (l *Language) parseFile(lists Lists, file string) error {
	text, ok := lists(file)
	if !ok {
		return fmt.Errorf("unknown file %q", file)
	}
	number := 0
	for line := range strings.Lines(text) {
		number++
		if err := l.parseLine(lists, file, number, strings.TrimSpace(line)); err != nil {
			return fmt.Errorf("%s:%d: %w", file, number, err)
		}
	}
	return nil
}

func (l *Language) parseLine(lists Lists, file string, number int, line string) error {
	keyword, rest, _ := strings.Cut(line, " ")
	name, body, _ := strings.Cut(rest, ":")
	switch keyword {
	case "", "#", "blocks", "spares": // the last two give the examples of a rule, which only the tests read
		return nil
	case "use":
		return l.parseFile(lists, rest)
	case "set":
		return l.addPhrases(l.set(name), body)
	case "negatable":
		sets, err := l.parseSets(rest)
		for _, set := range sets {
			l.sets[set].isNegatable = true
		}
		return err
	case "strong", "weak", "marker", "clue", "loose", "voice":
		rule, err := parseHead(keyword, name)
		if err != nil {
			return err
		}
		rule.File = file
		rule.Line = number
		return l.addRule(rule, body)
	}
	return fmt.Errorf("unknown keyword %q", keyword)
}

func (l *Language) addRule(rule *Rule, body string) error {
	if err := l.parseBody(rule, body); err != nil {
		return err
	}
	for _, set := range rule.pattern.steps[0].sets {
		l.sets[set].rules = append(l.sets[set].rules, rule)
		l.sets[set].purposes |= 1 << rule.purpose
	}
	return nil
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

func (l *Language) addPhrases(set Set, list string) error {
	if strings.Count(list, "(") != strings.Count(list, ")") {
		return errors.New("unbalanced parentheses")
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
	return nil
}
