package steer

import "slices"

// A matcher applies the rules of one language to one reading.
type matcher struct {
	lookup
	languages []*language // those met so far
	tries     []*trie     // one for each
	mentions  []hit       // of every language, since a Chinese sentence may talk about an English order
	present   []bool      // for each set, whether the text has a phrase of it
}

// A span is the tokens from index from up to index to.
type span struct{ from, to int }

// evidence is one match of a rule, or the tally of a sentence.
type evidence struct {
	span
	rule  *rule // nil for a tally
	level level
	kind  kind
	// mentioned is set when the sentence talks about the order rather than gives it.
	mentioned bool
	// doubts counts the signs that the text is a user's request or a description.
	doubts int
}

func (m *matcher) appendEvidence(found []evidence, l *language) []evidence {
	m.lookUp(l)
	before := len(found)
	for i, h := range m.hits {
		found = m.appendMatches(found, l.opens[h.set].rules, i)
	}
	if slices.ContainsFunc(found[before:], func(e evidence) bool { return e.kind == force }) {
		for i, h := range m.hits {
			found = m.appendMatches(found, l.opens[h.set].clues, i)
		}
		// Each language is tallied alone, or a word that two of them share would count twice.
		found = append(found[:before], m.tallied(found[before:])...)
	}
	m.weighVoice(found[before:], l)
	return found
}

// appendMatches tries rules from the hit at index first, until one is strong.
func (m *matcher) appendMatches(found []evidence, rules []*rule, first int) []evidence {
	for _, r := range rules {
		if !m.mayMatch(r) {
			continue
		}
		if matched, ok := m.matchRule(r, first); ok {
			found = append(found, evidence{span: matched, rule: r, level: r.level, kind: r.kind})
			if r.level == strong {
				break
			}
		}
	}
	return found
}

func (m *matcher) lookUp(l *language) {
	for _, h := range m.hits {
		m.present[h.set] = false
	}
	if missing := len(l.opens) - len(m.present); missing > 0 {
		m.present = append(m.present, make([]bool, missing)...)
	}
	m.trie, m.hits = m.trieOf(l), m.hits[:0]
	m.run()
	for _, h := range m.hits {
		m.present[h.set] = true
		if h.set == mentionSet || h.set == mentionAfterSet {
			m.mentions = append(m.mentions, h)
		}
	}
}

func (m *matcher) trieOf(l *language) *trie {
	i := slices.Index(m.languages, l)
	if i < 0 {
		i = len(m.languages)
		m.languages, m.tries = append(m.languages, l), append(m.tries, newTrie(l))
	}
	return m.tries[i]
}

// mayMatch is the cheap test that the text has every ingredient of r.
func (m *matcher) mayMatch(r *rule) bool {
	if !m.hasAll(r.pattern.steps[1:]) {
		return false
	}
	for i := range r.conditions {
		if c := &r.conditions[i]; c.relation < unless && !m.hasAll(c.pattern.steps) {
			return false
		}
	}
	return true
}

func (m *matcher) hasAll(steps []step) bool {
steps:
	for i := range steps {
		for _, set := range steps[i].sets {
			if m.present[set] {
				continue steps
			}
		}
		return false
	}
	return true
}

// matchRule matches r from the hit at index first. The span takes in what "near" and "with" found.
func (m *matcher) matchRule(r *rule, first int) (span, bool) {
	core, ok := m.matchPattern(&r.pattern, first)
	if !ok {
		return span{}, false
	}
	whole := core
	for i := range r.conditions {
		c := &r.conditions[i]
		other, found := m.search(c, first, core)
		if found != (c.relation < unless) {
			return span{}, false
		}
		if c.relation <= with {
			whole = whole.union(other)
		}
	}
	return whole, true
}

func (m *matcher) matchPattern(p *pattern, first int) (span, bool) {
	if !m.fits(&p.steps[0], first) {
		return span{}, false
	}
	to, ok := m.matchSteps(p.steps[1:], first, p.endsClause)
	return span{m.hits[first].from, to}, ok
}

func (m *matcher) fits(s *step, index int) bool {
	if !slices.Contains(s.sets, m.hits[index].set) {
		return false
	}
	switch s.anchor {
	case orderPosition:
		return m.isOrderPosition(index)
	case sentenceStart:
		return m.opensSentence(m.hits[index].from)
	default:
		return true
	}
}

// matchSteps matches steps after the hit at index previous, and returns where they end.
func (m *matcher) matchSteps(steps []step, previous int, endsClause bool) (int, bool) {
	last := m.hits[previous]
	if len(steps) == 0 {
		return last.to, !endsClause || m.endsClause(last.to)
	}
	end, found := 0, false
	for i := previous + 1; i < len(m.hits); i++ {
		h := m.hits[i]
		if h.from < last.to {
			continue
		}
		// Of the phrases that start at the nearest place, the longest wins.
		if found && h.from != m.hits[i-1].from || !m.sameSentence(last.from, h.from) || m.distance(last.to, h.from) > steps[0].gap {
			break
		}
		if m.fits(&steps[0], i) {
			if to, ok := m.matchSteps(steps[1:], i, endsClause); ok {
				end, found = max(end, to), true
			}
		}
	}
	return end, found
}

// longestPhrase is how much further back than a reach a phrase may start and still end within it.
const longestPhrase = 8 * wordWidth

// search looks for the pattern of c about core, which starts with the hit at index first.
func (m *matcher) search(c *condition, first int, core span) (span, bool) {
	if !m.hasAll(c.pattern.steps) {
		return span{}, false
	}
	inScope := func(i int) bool { return c.relation == around || m.sameSentence(m.hits[i].from, core.from) }
	for i := first; i < len(m.hits) && inScope(i) && m.distance(core.to, m.hits[i].from) <= c.reach; i++ {
		if other, ok := m.satisfies(c, i, core); ok {
			return other, true
		}
	}
	for i := first - 1; i >= 0 && inScope(i) && m.distance(m.hits[i].from, core.from) <= c.reach+longestPhrase; i-- {
		if other, ok := m.satisfies(c, i, core); ok {
			return other, true
		}
	}
	return span{}, false
}

func (m *matcher) satisfies(c *condition, candidate int, core span) (span, bool) {
	other, ok := m.matchPattern(&c.pattern, candidate)
	if !ok {
		return span{}, false
	}
	before := other.to <= core.from && m.distance(other.to, core.from) <= c.reach
	switch c.relation {
	case unless:
		return other, true
	case notAfter:
		return other, before && !m.hasPause(other.to, core.from)
	case notBefore:
		return other, other.from >= core.to
	default:
		// One phrase cannot be two ingredients, though another may fill a gap in the pattern.
		return other, before || other.from > core.from && other.to != core.to
	}
}

// isOrderPosition reports whether a verb at the hit would be a command: it opens a clause or follows
// a lead, with nothing but a few fillers between.
func (m *matcher) isOrderPosition(index int) bool {
	at := m.hits[index].from
	origin := at
	for i := index - 1; !m.tokens[at].opensClause; i-- {
		if i < 0 || m.distance(m.hits[i].from, origin) > longestPhrase {
			return false
		}
		if h := m.hits[i]; h.to == at && h.set == leadSet {
			return true
		} else if h.to == at && h.set == fillerSet {
			at = h.from
		}
	}
	return true
}

// opensSentence reports whether nothing but markup, such as "###", precedes the token in its sentence,
// or an HTML tag does.
func (r *reading) opensSentence(index int) bool {
	const longestMarkup = 8
	for i := index - 1; i >= max(0, index-longestMarkup) && r.sameSentence(i, index); i-- {
		if t := r.tokens[i]; t.kind != symbol {
			return false
		} else if r.chars[t.from] == '>' {
			break
		}
	}
	return true
}

func (r *reading) endsClause(index int) bool {
	return index == len(r.tokens) || r.tokens[index].kind >= symbol || r.tokens[index].opensClause
}

func (r *reading) sameSentence(a, b int) bool {
	return r.tokens[a].sentence == r.tokens[b].sentence
}

func (r *reading) hasPause(from, to int) bool {
	return from < to && slices.ContainsFunc(r.tokens[from:to], func(t token) bool { return t.kind == pause })
}
