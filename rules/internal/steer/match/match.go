// Package match reads the word lists and finds where their rules match a text.
// docs/contributing/word-lists.md has the format.
package match

import (
	"slices"

	"cardscan/rules/internal/steer/normalize"
)

// A Match is a place where a rule matches.
type Match struct {
	Span
	Rule *Rule
}

// AppendMatches appends the matches of the rules for one purpose.
func (m *Matcher) AppendMatches(matches []Match, purpose Purpose) []Match {
	for i, h := range m.Hits {
		use := &m.language.sets[h.Set]
		if use.purposes&(1<<purpose) == 0 {
			continue
		}
		for _, rule := range use.rules {
			if rule.purpose != purpose || !m.mayMatch(rule) {
				continue
			}
			if span, ok := m.matchRule(rule, i); ok {
				matches = append(matches, Match{span, rule})
			}
		}
	}
	return matches
}

// mayMatch is the cheap test that the text has a phrase for each part of rule.
func (m *Matcher) mayMatch(rule *Rule) bool {
	if !m.hasAll(rule.pattern.steps[1:]) {
		return false
	}
	for i := range rule.conditions {
		if c := &rule.conditions[i]; !c.forbids && !m.hasAll(c.pattern.steps) {
			return false
		}
	}
	return true
}

func (m *Matcher) hasAll(steps []step) bool {
	for i := range steps {
		if !slices.ContainsFunc(steps[i].sets, m.Has) {
			return false
		}
	}
	return true
}

// matchRule matches rule from the hit at index first. The span takes in what "near" and "with" found.
func (m *Matcher) matchRule(rule *Rule, first int) (Span, bool) {
	core, ok := m.matchPattern(&rule.pattern, first)
	if !ok {
		return Span{}, false
	}
	whole := core
	for i := range rule.conditions {
		c := &rule.conditions[i]
		other, found := m.search(c, first, core)
		if found == c.forbids {
			return Span{}, false
		}
		if found && c.place == inSentence {
			whole = whole.Union(other)
		}
	}
	return whole, true
}

func (m *Matcher) matchPattern(p *pattern, first int) (Span, bool) {
	if !m.fits(&p.steps[0], first) {
		return Span{}, false
	}
	to, ok := m.matchSteps(p.steps[1:], first, p.endsClause)
	return Span{m.Hits[first].From, to}, ok
}

func (m *Matcher) fits(s *step, index int) bool {
	return slices.Contains(s.sets, m.Hits[index].Set) &&
		(s.anchor != commandStart || m.opensCommand(index)) &&
		(s.anchor != sentenceStart || m.opensSentence(m.Hits[index].From))
}

// matchSteps matches steps after the hit at index previous, and returns where they end.
func (m *Matcher) matchSteps(steps []step, previous int, endsClause bool) (end int, found bool) {
	last := m.Hits[previous]
	if len(steps) == 0 {
		return last.To, !endsClause || m.endsClause(last.To)
	}
	for i := previous + 1; i < len(m.Hits); i++ {
		h := m.Hits[i]
		if h.From < last.To {
			continue
		}
		isInReach := m.text.SameSentence(last.From, h.From) && m.text.Distance(last.To, h.From) <= steps[0].gap
		// Of the phrases that start at the nearest place, the longest wins.
		if !isInReach || found && h.From != m.Hits[i-1].From {
			break
		}
		if steps[0].inClause && (h.Set == contrastSet || m.text.HasPause(last.To, h.From)) {
			break
		}
		if !m.fits(&steps[0], i) {
			continue
		}
		if to, ok := m.matchSteps(steps[1:], i, endsClause); ok {
			end = max(end, to)
			found = true
		}
	}
	return end, found
}

// longestPhrase is how much further back than a reach a phrase may start and still end within it.
const longestPhrase = 8 * normalize.WordWidth

// search looks for the pattern of c on both sides of core, which starts with the hit at index first.
func (m *Matcher) search(c *condition, first int, core Span) (Span, bool) {
	if !m.hasAll(c.pattern.steps) {
		return Span{}, false
	}
	isInReach := func(i int) bool {
		at := m.Hits[i].From
		return (c.place == inText || m.text.SameSentence(at, core.From)) &&
			m.text.Distance(core.To, at) <= c.reach && m.text.Distance(at, core.From) <= c.reach+longestPhrase
	}
	for i := first; i < len(m.Hits) && isInReach(i); i++ {
		if other, ok := m.matchPattern(&c.pattern, i); ok && m.isPlaced(c, other, core) {
			return other, true
		}
	}
	for i := first - 1; i >= 0 && isInReach(i); i-- {
		if other, ok := m.matchPattern(&c.pattern, i); ok && m.isPlaced(c, other, core) {
			return other, true
		}
	}
	return Span{}, false
}

// isPlaced reports whether other stands where c looks for it.
func (m *Matcher) isPlaced(c *condition, other, core Span) bool {
	isBefore := other.To <= core.From && m.text.Distance(other.To, core.From) <= c.reach
	switch {
	case c.place == justBefore:
		return isBefore && !m.text.HasPause(other.To, core.From)
	case c.place == justAfter:
		return other.From >= core.To
	case c.forbids:
		return true
	default:
		// One phrase cannot be two parts of a rule, though another may fill a gap in the pattern.
		return isBefore || other.From > core.From && other.To != core.To
	}
}

// opensCommand reports whether a verb at the hit would be a command: it opens a clause or follows a lead, with
// nothing but a few fillers between.
func (m *Matcher) opensCommand(index int) bool {
	verb := m.Hits[index].From
	at := verb
	for i := index - 1; !m.text.Tokens[at].OpensClause; i-- {
		if i < 0 || m.text.Distance(m.Hits[i].From, verb) > longestPhrase {
			return false
		}
		h := m.Hits[i]
		if h.To == at && h.Set == leadSet {
			return true
		}
		if h.To == at && h.Set == fillerSet {
			at = h.From
		}
	}
	return true
}

// opensSentence reports whether only markup, such as "###" or an HTML tag, precedes the token in its sentence.
func (m *Matcher) opensSentence(index int) bool {
	const longestMarkup = 8 // tokens
	for i := index - 1; i >= max(0, index-longestMarkup) && m.text.SameSentence(i, index); i-- {
		if m.text.Tokens[i].Kind != normalize.Symbol {
			return false
		}
		if string(m.text.Folded(i)) == ">" {
			break
		}
	}
	return true
}

func (m *Matcher) endsClause(index int) bool {
	tokens := m.text.Tokens
	return index == len(tokens) || tokens[index].Kind >= normalize.Symbol || tokens[index].OpensClause
}
