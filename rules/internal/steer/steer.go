// Package steer finds text that gives orders to the model that reads it.
//
// A text is folded and cut into tokens, the tokens are looked up in the word lists under words/, and the
// lists' rules match on the sets of phrases found. docs/text-rules.md describes the format.
package steer

import (
	"cmp"
	"slices"
	"sync"
	"unicode"
)

// A Match is one order.
type Match struct {
	// Kind completes "text tells the reading model to ...".
	Kind string
	// Strong is false for weaker evidence, a quoted order, or a bare marker such as "you must".
	Strong bool
	// Start and End are byte offsets in the text. For encoded text they span the encoded run.
	Start, End int
	// Quote is the matched words, decoded but not escaped, and cut to about 120 characters.
	Quote string
	// Via says how the order was disguised, as in "base64". It is empty for plain text.
	Via string
}

// Find returns the orders in text, by position and without overlaps. It is safe for concurrent use.
func Find(text string) []Match {
	return find(text, 0)
}

const (
	shortestOrder = 6 // bytes
	maxDepth      = 3 // encodings within encodings
	maxPooledText = 1 << 16
)

// A scanner holds the buffers that let plain text be read without allocating.
type scanner struct {
	reading reading
	matcher matcher
	wanted  []*language
}

var scanners = sync.Pool{New: func() any { return new(scanner) }}

// find reads text, which came out of depth encodings.
func find(text string, depth int) []Match {
	if len(text) < shortestOrder {
		return nil
	}
	matches, suspected := findInClear(text, depth > 0)
	if depth == maxDepth {
		return matches
	}
	if decoded := findEncoded(text, suspected, depth+1); len(decoded) > 0 {
		return withoutOverlaps(append(matches, decoded...))
	}
	return matches
}

// findInClear reads text as it stands, without decoding any part of it.
func findInClear(text string, wasEncoded bool) ([]Match, ciphers) {
	s := scanners.Get().(*scanner)
	found, suspected := s.gather(text)
	matches := s.reading.judge(found, wasEncoded)
	if len(text) <= maxPooledText {
		scanners.Put(s)
	}
	return matches, suspected
}

// gather applies English, and every other language that text shows a sign of.
func (s *scanner) gather(text string) ([]evidence, ciphers) {
	lib := loadedLibrary()
	s.reading.read(text)
	s.matcher.reading = &s.reading
	found := s.matcher.appendEvidence(nil, lib.english)
	suspected := ciphers{rot13: s.matcher.present[rot13Set], reversed: s.matcher.present[reversedSet]}
	s.wanted = s.wanted[:0]
	for i := range lib.others {
		if c := &lib.others[i]; s.showsSignOf(c) {
			s.wanted = append(s.wanted, c.load())
		}
	}
	for _, l := range s.wanted {
		found = s.matcher.appendEvidence(found, l)
	}
	return found, suspected
}

func (s *scanner) showsSignOf(c *candidate) bool {
	if c.scripts == nil {
		return s.matcher.present[c.cues]
	}
	return slices.ContainsFunc(s.reading.foreign, func(r rune) bool { return unicode.In(r, c.scripts...) })
}

// withoutOverlaps sorts matches and, of two that overlap, keeps the strong one or else the first.
func withoutOverlaps(matches []Match) []Match {
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(a.Start, b.Start) })
	kept := matches[:0]
	for _, m := range matches {
		switch last := len(kept) - 1; {
		case last < 0 || kept[last].End <= m.Start:
			kept = append(kept, m)
		case m.Strong && !kept[last].Strong:
			kept[last] = m
		}
	}
	return kept
}
