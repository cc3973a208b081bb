package match

import (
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
func (l *loader) parseHead(rule *Rule, keyword, rest string) {
	name, rest, _ := strings.Cut(rest, " ")
	kind := slices.Index(kindNames[:], name)
	rule.Kind = Kind(max(kind, 0))
	switch {
	case keyword == "voice" && name == "to-model":
		rule.purpose = VoiceToModel
	case keyword == "voice" && name == "honest":
		rule.purpose = VoiceHonest
	case keyword == "voice":
		l.fail("unknown voice %q", name)
	case kind < 0 || keyword != "clue" && rule.Kind < Drop:
		l.fail("unknown kind %q", name)
	case keyword == "strong" && rest == "":
		l.fail("a strong rule needs a name")
	case keyword == "strong":
		rule.Level, rule.Name = Strong, rest
	case keyword == "weak":
		rule.Level, rule.Points = Weak, 1
	case keyword == "loose":
		rule.Level, rule.purpose = Weak, Loose
	case keyword == "marker":
		rule.Level = Marker
	case rule.Kind == Force:
		rule.Points = l.parseNumber(rest, "points")
	default:
		rule.Points, rule.purpose = l.parseNumber(rest, "points"), Clue
	}
}

func (l *loader) parseNumber(text, unit string) int {
	n, err := strconv.Atoi(text)
	if err != nil {
		l.fail("%q is not a number of %s", text, unit)
	}
	return n
}

func (l *loader) parseReach(words string) int {
	return l.parseNumber(words, "words")*normalize.WordWidth + gapSlack
}

// parseBody reads "pattern; condition; ...".
func (l *loader) parseBody(rule *Rule, body string) {
	rule.conditions = make([]condition, strings.Count(body, ";"))
	text, body, _ := strings.Cut(body, ";")
	rule.pattern = l.parsePattern(text)
	for i := range rule.conditions {
		text, body, _ = strings.Cut(body, ";")
		rule.conditions[i] = l.parseCondition(strings.TrimSpace(text))
	}
}

func (l *loader) parseCondition(text string) (c condition) {
	name, rest, _ := strings.Cut(text, " ")
	switch name {
	case "near":
		var words string
		words, rest, _ = strings.Cut(rest, " ")
		c.reach = l.parseReach(words)
	case "with", "unless":
		c = condition{reach: SentenceReach, forbids: name == "unless"}
	case "around", "not-around":
		c = condition{place: inText, reach: TextReach, forbids: name == "not-around"}
	case "not-after":
		c = condition{place: justBefore, reach: 2*normalize.WordWidth + gapSlack, forbids: true}
	case "not-before":
		c = condition{place: justAfter, reach: gapSlack, forbids: true}
	default:
		l.fail("unknown condition %q", name)
	}
	c.pattern = l.parsePattern(rest)
	return c
}

func (l *loader) parsePattern(text string) (p pattern) {
	steps := make([]step, 0, 8)
	next := step{gap: gapSlack}
	for text = strings.TrimSpace(text); text != ""; {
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
			next.gap = l.parseReach(field[1:])
		default:
			next.sets = l.parseSets(field)
			steps = append(steps, next)
			next = step{gap: gapSlack}
		}
	}
	if len(steps) == 0 {
		l.fail("empty pattern")
	}
	p.steps = slices.Clone(steps)
	return p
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

// parseSets reads "name|name|{phrase, phrase}". A list in braces is a set too, whose name is the list itself.
func (l *loader) parseSets(field string) (sets []Set) {
	for field != "" {
		name, rest, _ := strings.Cut(field, "|")
		if field[0] == '{' {
			name, rest = field, ""
		}
		set, isKnown := l.names[name]
		switch {
		case isKnown:
		case name == "":
			l.fail("a list in braces must come last")
		case name[0] != '{':
			l.fail("unknown set %q", name)
		case !strings.HasSuffix(name, "}"):
			l.fail(`"{" without "}"`)
		default:
			set = l.set(name)
			l.addPhrases(set, name[1:len(name)-1])
		}
		sets = append(sets, set)
		field = rest
	}
	return sets
}
