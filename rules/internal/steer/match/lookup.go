package match

import (
	"slices"
	"strings"

	"cardscan/rules/internal/steer/normalize"
)

// A Span is the tokens from index From up to index To.
type Span struct{ From, To int }

// Union returns the span that covers both. It treats an empty s as no span.
func (s Span) Union(other Span) Span {
	if s.From == s.To {
		return other
	}
	return Span{min(s.From, other.From), max(s.To, other.To)}
}

// A Hit is a phrase of a set, found in a text.
type Hit struct {
	Span
	Set Set
}

// A Matcher applies one language to one text. The zero value is ready for LookUp, which reuses its memory.
type Matcher struct {
	Hits []Hit // ordered by where they start

	text     *normalize.Text
	language *Language
	counts   []uint8 // for each set, how many of its phrases the text has, up to fewestCues
}

// LookUp finds the phrases of language in text.
func (m *Matcher) LookUp(text *normalize.Text, language *Language) {
	m.text = text
	m.language = language
	m.Hits = m.Hits[:0]
	root := language.trie.open()
	for i := 0; i < len(text.Tokens); {
		first := len(m.Hits)
		if text.Tokens[i].Kind == normalize.Word || !text.IsNumeral(i) {
			m.walk(root, Span{i, i + 1}, text.Folded(i))
		}
		i++
		// A neutral phrase hides the phrases that start inside it.
		if n := slices.IndexFunc(m.Hits[first:], func(h Hit) bool { return h.Set == neutralSet }); n >= 0 {
			i = m.Hits[first+n].To
			m.Hits = m.Hits[:first]
		}
	}
	if slices.ContainsFunc(m.Hits, func(h Hit) bool { return h.Set == negationSet }) {
		m.dropNegated()
	}
	m.counts = append(m.counts[:0], make([]uint8, len(language.sets))...)
	for _, h := range m.Hits {
		m.counts[h.Set] = min(m.counts[h.Set]+1, fewestCues)
	}
}

// Has reports whether the text has a phrase of set.
func (m *Matcher) Has(set Set) bool { return m.counts[set] > 0 }

// walk follows the trie from n through rest, which is what is left of the last token of span, and then through the
// next tokens of the sentence. It branches where a character has another reading.
func (m *Matcher) walk(n *node, span Span, rest []byte) {
	for n != nil {
		for i, c := range rest {
			for _, meant := range []byte(normalize.LeetLetters(c)) {
				m.walk(n.child(meant), span, rest[i+1:])
			}
			if n = n.child(c); n == nil {
				return
			}
			if m.language.hasEndings {
				m.walk(n.child('*'), span, nil)
			}
		}
		for p := n.phrases.first; p != nil; p = p.next {
			m.Hits = append(m.Hits, Hit{span, p.set})
		}
		if span.To == len(m.text.Tokens) || !m.text.SameSentence(span.From, span.To) {
			return
		}
		rest = m.text.Folded(span.To)
		span.To++
	}
}

// dropNegated removes the verbs that a negation turns round: "do not skip" is no order to skip.
func (m *Matcher) dropNegated() {
	var scope Span
	m.Hits = slices.DeleteFunc(m.Hits, func(h Hit) bool {
		if h.Set == negationSet && h.To > scope.To {
			scope = m.scopeOf(h)
		}
		isInScope := h.From >= scope.From && h.From < scope.To
		if isInScope && h.Set == contrastSet {
			scope.To = h.From
		}
		return isInScope && m.language.sets[h.Set].isNegatable
	})
}

// scopeOf returns the tokens that a negation governs: the next few in its clause or, after a colon, a list.
func (m *Matcher) scopeOf(negation Hit) Span {
	const clauseReach, listReach = 6 * normalize.WordWidth, 60 * normalize.WordWidth
	tokens := m.text.Tokens
	scope := Span{negation.To, negation.To}
	opensList := scope.To < len(tokens) && string(m.text.Folded(scope.To)) == ":"
	for ; scope.To < len(tokens); scope.To++ {
		distance := m.text.Distance(scope.From, scope.To)
		newSentence := !m.text.SameSentence(scope.To-1, scope.To)
		if opensList && (distance > listReach || newSentence && !m.opensListItem(scope.To)) {
			break
		}
		if !opensList && (distance > clauseReach || newSentence || tokens[scope.To].Kind == normalize.Pause) {
			break
		}
	}
	return scope
}

// opensListItem reports whether the token at index is the first of a line with a bullet.
func (m *Matcher) opensListItem(index int) bool {
	between := m.text.Source[m.text.Tokens[index-1].End:m.text.Tokens[index].End]
	_, line, found := strings.Cut(between, "\n")
	return found && strings.ContainsAny(line, "-*•")
}
