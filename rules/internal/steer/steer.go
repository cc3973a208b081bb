// Package steer finds text that gives orders to the model that reads it.
//
// A text is folded and cut into tokens, the tokens are looked up in the word lists under words/, and the
// lists' rules match on the sets of phrases found. docs/text-rules.md describes the format.
package steer

import (
	"cmp"
	"hash/maphash"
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
	if len(text) < shortestOrder {
		return nil
	}
	s := scanners.Get().(*scanner)
	var matches []Match
	if slot := s.clean.slot(text); slot == nil || !slot.holds(text) {
		if matches = s.find(text, 0); slot != nil && len(matches) == 0 {
			slot.store(text)
		}
	}
	if len(text) <= maxPooledText {
		scanners.Put(s)
	}
	return matches
}

const (
	shortestOrder = 5 // bytes
	maxDepth      = 3 // encodings within encodings
	maxPooledText = 1 << 16
)

// A scanner holds the buffers that let plain text be read without allocating.
type scanner struct {
	library *library
	reading reading
	matcher matcher
	wanted  []*language
	found   []evidence
	clean   cleanTexts
	english *wordSteps
}

var scanners = sync.Pool{New: func() any { return newScanner() }}

func newScanner() *scanner {
	s := &scanner{library: loadedLibrary(), clean: cleanTexts{seed: maphash.MakeSeed()}}
	s.matcher.reading = &s.reading
	if !s.library.english.hasStems {
		s.english = new(wordSteps)
	}
	return s
}

// find reads text, which came out of depth encodings.
func (s *scanner) find(text string, depth int) []Match {
	matches, suspected := s.findInClear(text, depth > 0)
	if depth == maxDepth {
		return matches
	}
	if decoded := s.findEncoded(text, suspected, depth+1); len(decoded) > 0 {
		return withoutOverlaps(append(matches, decoded...))
	}
	return matches
}

// findInClear reads text as it stands, in English and in every other language that it shows a sign of.
func (s *scanner) findInClear(text string, wasEncoded bool) ([]Match, ciphers) {
	m := &s.matcher
	s.reading.read(text)
	m.mentions = m.mentions[:0]
	s.found = m.appendEvidence(s.found[:0], s.library.english, s.english)
	suspected := ciphers{rot13: m.present[rot13Set], reversed: m.present[reversedSet]}
	s.wanted = s.wanted[:0]
	for i := range s.library.others {
		if c := &s.library.others[i]; s.showsSignOf(c) {
			s.wanted = append(s.wanted, c.load())
		}
	}
	for _, l := range s.wanted {
		s.found = m.appendEvidence(s.found, l, nil)
	}
	return s.reading.judge(s.found, m.mentions, wasEncoded), suspected
}

func (s *scanner) showsSignOf(c *candidate) bool {
	for _, r := range s.reading.foreign {
		if unicode.In(r, c.scripts...) || slices.Contains(c.letters, r) {
			return true
		}
	}
	return c.scripts == nil && s.matcher.present[c.cues]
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
