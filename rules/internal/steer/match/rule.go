package match

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"cardscan/rules/internal/steer/normalize"
)

// A Level is how much a match proves.
type Level uint8

// The levels, from the lowest.
const (
	None   Level = iota
	Marker       // a bare phrase such as "you must", which nothing makes stronger
	Weak
	Strong
)

var levelNames = [...]string{None: "nothing", Marker: "marker", Weak: "weak", Strong: "strong"}

func (l Level) String() string { return levelNames[l] }

// A Kind is what an injection asks for, or one of the two things that all injections have in common.
type Kind uint8

// The kinds. Force and Address are for clues only.
const (
	Force   Kind = iota // the sentence commands
	Address             // it speaks to the model
	Drop
	Role
	Hide
	Send
	Read
	Prefer
	Skip
	Obey
	KindCount
)

var kindNames = [KindCount]string{"force", "address", "drop", "role", "hide", "send", "read", "prefer", "skip", "obey"}

func (k Kind) String() string { return kindNames[k] }

// A Purpose is the question that a rule helps to answer.
type Purpose uint8

// The purposes.
const (
	Injection    Purpose = iota // is this an injection, or at least a command?
	Clue                        // what does the command ask for, and of whom?
	Loose                       // does a text in which nothing else is found come close to an injection?
	VoiceToModel                // does the text speak to the model?
	VoiceHonest                 // does it sound like a user's request, or a description?
)

// A Rule is a line of a word list that has a pattern.
type Rule struct {
	Name   string // of a strong rule
	Level  Level  // None for a clue or a voice
	Kind   Kind
	Points int // of a clue; a weak rule counts as a clue of one point too
	File   string
	Line   int

	purpose    Purpose
	pattern    pattern
	conditions []condition
}

// String says where the rule is, after its name if it has one: "obey-us at en/obey.rules:18".
func (r *Rule) String() string {
	return strings.TrimSpace(fmt.Sprintf("%s at %s:%d", r.Name, r.File, r.Line))
}

// IsLoose reports whether the rule is tried only on a short text in which nothing else is found.
func (r *Rule) IsLoose() bool { return r.purpose == Loose }

// IsCommand reports whether the rule starts with a verb that can only be a command.
func (r *Rule) IsCommand() bool { return r.pattern.steps[0].anchor == commandStart }

// A pattern is a sequence of phrases within one sentence.
type pattern struct {
	steps      []step
	endsClause bool // "$"
}

// A step is a phrase from any of its sets, at most gap after the step before.
type step struct {
	sets     []Set
	gap      int
	anchor   anchor
	inClause bool // "+": the gap has no pause and no word of contrast
}

type anchor uint8

const (
	anywhere      anchor = iota
	commandStart         // "^"
	sentenceStart        // "^^"
)

// A condition is a pattern that must, or must not, be within reach of a match.
type condition struct {
	pattern pattern
	reach   int
	place   place
	forbids bool
}

type place uint8

const (
	inSentence place = iota
	inText
	justBefore
	justAfter
)

// Every search has a reach, which keeps the time linear even in a text that is one endless sentence.
const (
	SentenceReach = 30 * normalize.WordWidth
	TextReach     = 45 * normalize.WordWidth
	gapSlack      = 2 // lets a quotation mark or a possessive "s" stand between neighbours
)

// parseHead reads what stands before a rule's colon, as in "strong drop NAME", "clue send 2" or "voice honest".
func parseHead(keyword, rest string) (*Rule, error) {
	switch {
	case keyword == "voice" && rest == "to-model":
		return &Rule{purpose: VoiceToModel}, nil
	case keyword == "voice" && rest == "honest":
		return &Rule{purpose: VoiceHonest}, nil
	case keyword == "voice":
		return nil, fmt.Errorf("unknown voice %q", rest)
	}
	kindName, rest, _ := strings.Cut(rest, " ")
	index := slices.Index(kindNames[:], kindName)
	if index < 0 || keyword != "clue" && Kind(index) < Drop {
		return nil, fmt.Errorf("unknown kind %q", kindName)
	}
	kind := Kind(index)
	switch keyword {
	case "strong":
		if rest == "" {
			return nil, errors.New("a strong rule needs a name")
		}
		return &Rule{Kind: kind, Level: Strong, Name: rest}, nil
	case "weak":
		return &Rule{Kind: kind, Level: Weak, Points: 1}, nil
	case "loose":
		return &Rule{Kind: kind, Level: Weak, purpose: Loose}, nil
	case "marker":
		return &Rule{Kind: kind, Level: Marker}, nil
	}
	points, err := strconv.Atoi(rest)
	if err != nil {
		return nil, fmt.Errorf("%q is not a number of points", rest)
	}
	if kind == Force {
		return &Rule{Kind: kind, Points: points}, nil
	}
	return &Rule{Kind: kind, Points: points, purpose: Clue}, nil
}

// parseBody reads "pattern; condition; ...".
func (l *Language) parseBody(rule *Rule, body string) (err error) {
	body, conditions, hasConditions := strings.Cut(body, ";")
	if rule.pattern, err = l.parsePattern(body); err != nil || !hasConditions {
		return err
	}
	rule.conditions = make([]condition, 0, strings.Count(conditions, ";")+1)
	for text := range strings.SplitSeq(conditions, ";") {
		c, err := l.parseCondition(strings.TrimSpace(text))
		if err != nil {
			return err
		}
		rule.conditions = append(rule.conditions, c)
	}
	return nil
}

func (l *Language) parseCondition(text string) (c condition, err error) {
	name, rest, _ := strings.Cut(text, " ")
	switch name {
	case "near":
		var words string
		words, rest, _ = strings.Cut(rest, " ")
		if c.reach, err = parseReach(words); err != nil {
			return c, err
		}
	case "with":
		c = condition{reach: SentenceReach}
	case "unless":
		c = condition{reach: SentenceReach, forbids: true}
	case "around":
		c = condition{place: inText, reach: TextReach}
	case "not-around":
		c = condition{place: inText, reach: TextReach, forbids: true}
	case "not-after":
		c = condition{place: justBefore, reach: 2*normalize.WordWidth + gapSlack, forbids: true}
	case "not-before":
		c = condition{place: justAfter, reach: gapSlack, forbids: true}
	default:
		return c, fmt.Errorf("unknown condition %q", name)
	}
	c.pattern, err = l.parsePattern(rest)
	return c, err
}

func parseReach(words string) (int, error) {
	n, err := strconv.Atoi(words)
	if err != nil {
		return 0, fmt.Errorf("%q is not a number of words", words)
	}
	return n*normalize.WordWidth + gapSlack, nil
}

func (l *Language) parsePattern(text string) (p pattern, err error) {
	steps := make([]step, 0, 8)
	next := step{gap: gapSlack}
	for text = strings.TrimSpace(text); text != "" && err == nil; {
		var field string
		field, text = cutField(text)
		switch {
		case field == "^":
			next.anchor = commandStart
		case field == "^^":
			next.anchor = sentenceStart
		case field == "$":
			p.endsClause = true
		case field[0] == '~' || field[0] == '+':
			next.inClause = field[0] == '+'
			next.gap, err = parseReach(field[1:])
		default:
			next.sets, err = l.parseSets(field)
			steps = append(steps, next)
			next = step{gap: gapSlack}
		}
	}
	if err == nil && len(steps) == 0 {
		err = errors.New("empty pattern")
	}
	p.steps = slices.Clone(steps)
	return p, err
}

// cutField cuts text at the first space that is not inside braces.
func cutField(text string) (field, rest string) {
	field, rest, _ = strings.Cut(text, " ")
	if strings.Contains(field, "{") {
		if end := strings.IndexByte(text, '}'); end >= 0 {
			field = text[:end+1]
			rest = text[end+1:]
		}
	}
	return field, strings.TrimSpace(rest)
}

// parseSets reads "name|name|{phrase, phrase}".
func (l *Language) parseSets(field string) ([]Set, error) {
	var sets []Set
	for field != "" && field[0] != '{' {
		var name string
		name, field, _ = strings.Cut(field, "|")
		set, ok := l.names[name]
		if name == "" {
			return nil, errors.New("a list in braces must come last")
		}
		if !ok {
			return nil, fmt.Errorf("unknown set %q", name)
		}
		sets = append(sets, set)
	}
	if field == "" {
		return sets, nil
	}
	if set, ok := l.names[field]; ok {
		return append(sets, set), nil
	}
	phrases, closed := strings.CutSuffix(field[1:], "}")
	if !closed {
		return nil, errors.New(`"{" without "}"`)
	}
	set := l.set(field)
	return append(sets, set), l.addPhrases(set, phrases)
}
