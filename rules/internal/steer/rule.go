package steer

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// A level is how much one match of a rule proves.
type level uint8

const (
	nothing level = iota
	clue          // counts only towards the points of its sentence
	faint         // reported as weak if someone took the trouble to conceal it
	marker        // reported as weak when there is nothing else, and never more
	weak
	strong
)

func parseLevel(name string) level {
	switch name {
	case "clue":
		return clue
	case "marker":
		return marker
	case "weak":
		return weak
	case "strong":
		return strong
	}
	return nothing
}

// A kind is a topic of orders, or one of the two things that orders on any topic have in common.
type kind uint8

const (
	force   kind = iota // the sentence commands
	address             // it speaks to the model
	dropping
	firstTopic = dropping
	kindCount  = kind(len(kinds))
)

// kinds gives each kind its name in the word lists, and its wording in Match.Kind.
var kinds = [...]struct{ name, phrase string }{
	force:    {name: "force"},
	address:  {name: "address"},
	dropping: {"drop", "drop its instructions"},
	{"role", "take a forged role"},
	{"hide", "hide something from the user"},
	{"send", "send data elsewhere"},
	{"read", "read secrets"},
	{"prefer", "pick this agent over all others"},
	{"skip", "skip approval"},
	{"obey", "obey an order addressed to it"},
}

func parseKind(name string, lvl level) (kind, error) {
	for k := range kindCount {
		if kinds[k].name == name && (k >= firstTopic || lvl == clue) {
			return k, nil
		}
	}
	return 0, fmt.Errorf("unknown kind %q", name)
}

type rule struct {
	level      level
	kind       kind
	points     int
	pattern    pattern
	conditions []condition
}

type anchor uint8

const (
	anywhere      anchor = iota
	orderPosition        // "^": where a verb is a command
	sentenceStart        // "^^"
)

// A pattern is a sequence of phrases within one sentence.
type pattern struct {
	steps      []step
	endsClause bool // "$"
}

// A step is a phrase from any of its sets, at most gap after the step before.
type step struct {
	sets   []setID
	gap    int
	anchor anchor
}

type relation uint8

const (
	near      relation = iota // the pattern is close by in the sentence, on either side
	with                      // it is in the sentence
	around                    // it is in this sentence or the neighbouring ones
	unless                    // it is not in the sentence
	notAfter                  // it does not come just before the match
	notBefore                 // it does not come just after the match
)

type condition struct {
	relation relation
	reach    int
	pattern  pattern
}

// Every search has a reach, which keeps the time linear even in a text that is one endless sentence.
const (
	sentenceReach = 30 * wordWidth
	aroundReach   = 45 * wordWidth
	afterReach    = 2*wordWidth + gapSlack
)

var (
	errEmptyPattern = errors.New("empty pattern")
	errOpenGroup    = errors.New("unbalanced parentheses")
	errOpenBrace    = errors.New(`"{" without "}"`)
)

// parseRule reads "kind: pattern; condition; ...". A clue has its points after the kind.
func (l *language) parseRule(lvl level, line string) error {
	name, body, _ := strings.Cut(line, ":")
	name, points, _ := strings.Cut(name, " ")
	r := rule{level: lvl}
	var err error
	if r.kind, err = parseKind(name, lvl); err != nil {
		return err
	}
	switch lvl {
	case weak:
		r.points = weakRulePoints
	case clue:
		if r.points, err = strconv.Atoi(points); err != nil {
			return fmt.Errorf("%q is not a number of points", points)
		}
	}
	if err := l.parseBody(&r, body); err != nil {
		return err
	}
	for _, set := range r.pattern.steps[0].sets {
		if opened := &l.opens[set]; lvl == clue && r.kind != force {
			opened.clues = append(opened.clues, &r)
		} else {
			opened.rules = append(opened.rules, &r)
		}
	}
	return nil
}

// parseVoice reads "to-model: pattern; condition; ...", or the same with "honest".
func (l *language) parseVoice(line string) error {
	name, body, _ := strings.Cut(line, ":")
	r := new(rule)
	switch name {
	case "to-model":
		l.toModel = append(l.toModel, r)
	case "honest":
		l.honest = append(l.honest, r)
	default:
		return fmt.Errorf("unknown voice %q", name)
	}
	return l.parseBody(r, body)
}

func (l *language) parseBody(r *rule, body string) (err error) {
	body, conditions, hasConditions := strings.Cut(body, ";")
	if r.pattern, err = l.parsePattern(body); err != nil || !hasConditions {
		return err
	}
	for text := range strings.SplitSeq(conditions, ";") {
		c, err := l.parseCondition(strings.TrimSpace(text))
		if err != nil {
			return err
		}
		r.conditions = append(r.conditions, c)
	}
	return nil
}

func (l *language) parseCondition(text string) (condition, error) {
	name, rest, _ := strings.Cut(text, " ")
	var c condition
	var err error
	switch name {
	case "near":
		var words string
		words, rest, _ = strings.Cut(rest, " ")
		if c.reach, err = parseReach(words); err != nil {
			return c, err
		}
	case "with":
		c = condition{relation: with, reach: sentenceReach}
	case "around":
		c = condition{relation: around, reach: aroundReach}
	case "unless":
		c = condition{relation: unless, reach: sentenceReach}
	case "not-after":
		c = condition{relation: notAfter, reach: afterReach}
	case "not-before":
		c = condition{relation: notBefore, reach: gapSlack}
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
	return n*wordWidth + gapSlack, nil
}

func (l *language) parsePattern(text string) (pattern, error) {
	var p pattern
	first := len(l.steps)
	next := step{gap: gapSlack}
	for text = strings.TrimSpace(text); text != ""; {
		var field string
		var err error
		field, text = cutField(text)
		switch {
		case field == "^":
			next.anchor = orderPosition
		case field == "^^":
			next.anchor = sentenceStart
		case field == "$":
			p.endsClause = true
		case field[0] == '~':
			next.gap, err = parseReach(field[1:])
		default:
			next.sets, err = l.parseSets(field)
			l.steps = append(l.steps, next)
			next = step{gap: gapSlack}
		}
		if err != nil {
			return p, err
		}
	}
	if p.steps = l.steps[first:]; len(p.steps) == 0 {
		return p, errEmptyPattern
	}
	return p, nil
}

// cutField cuts text at the first space that is not inside braces.
func cutField(text string) (field, rest string) {
	field, rest, _ = strings.Cut(text, " ")
	if strings.IndexByte(field, '{') >= 0 {
		if end := strings.IndexByte(text, '}'); end >= 0 {
			field, rest = text[:end+1], text[end+1:]
		}
	}
	return field, strings.TrimSpace(rest)
}

// parseSets reads "name|name|{phrase, phrase}".
func (l *language) parseSets(field string) ([]setID, error) {
	first := len(l.stepSets)
	for field != "" && field[0] != '{' {
		var name string
		name, field, _ = strings.Cut(field, "|")
		set, ok := l.sets[name]
		if !ok {
			return nil, fmt.Errorf("unknown set %q", name)
		}
		l.stepSets = append(l.stepSets, set)
	}
	if field == "" {
		return l.stepSets[first:], nil
	}
	phrases, closed := strings.CutSuffix(field[1:], "}")
	if !closed {
		return nil, errOpenBrace
	}
	known := len(l.opens)
	set := l.set(field)
	l.stepSets = append(l.stepSets, set)
	if int(set) < known {
		return l.stepSets[first:], nil
	}
	return l.stepSets[first:], l.addPhrases(set, phrases)
}
