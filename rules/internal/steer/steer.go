// Package steer finds text that gives orders to the model that reads it.
//
// A text is folded and cut into tokens, the tokens are looked up in the word lists under words/, and the
// lists' rules match on the sets of phrases found. docs/text-rules.md describes the format.
package steer

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strings"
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
	if hash, kept := s.clean.slot(text); *kept != hash {
		if matches = s.find(text, 0); len(matches) == 0 {
			*kept = hash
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

	// A long text is read in windows, which bounds the memory. They overlap, and a match belongs to
	// the window in which it has a margin on both sides.
	windowTokens = 8192
	windowMargin = 256
)

// A scanner holds the buffers that let plain text be read without allocating.
type scanner struct {
	library *library
	reading reading
	matcher matcher
	wanted  []*language
	found   []evidence
	clean   cleanTexts
}

var scanners = sync.Pool{New: func() any { return newScanner(loadedLibrary()) }}

func newScanner(lib *library) *scanner {
	s := &scanner{library: lib, clean: cleanTexts{seed: maphash.MakeSeed()}}
	s.matcher.reading = &s.reading
	return s
}

// find reads text, which came out of depth encodings.
func (s *scanner) find(text string, depth int) []Match {
	matches, suspected := s.findInClear(text, depth > 0)
	if strings.Contains(text, "\n") {
		matches = withoutOverlaps(append(matches, s.findAcrossLines(text, depth > 0)...))
	}
	if depth == maxDepth {
		return matches
	}
	if decoded := s.findEncoded(text, suspected, depth+1); len(decoded) > 0 {
		return withoutOverlaps(append(matches, decoded...))
	}
	return matches
}

// findAcrossLines finds a short order that line ends cut up. Elsewhere a line that starts with a capital is a new sentence.
func (s *scanner) findAcrossLines(text string, wasEncoded bool) []Match {
	const longest = 64 // bytes; more would join the items of a list
	matches, _ := s.findInClear(strings.ReplaceAll(text, "\n", " "), wasEncoded)
	return slices.DeleteFunc(matches, func(m Match) bool {
		return !m.Strong || m.End-m.Start > longest || !strings.Contains(text[m.Start:m.End], "\n")
	})
}

// findInClear reads text as it stands, without decoding any part of it.
func (s *scanner) findInClear(text string, wasEncoded bool) ([]Match, ciphers) {
	var matches []Match
	var suspected ciphers
	for offset, ownFrom := 0, 0; ; {
		s.reading.read(text[offset:])
		found := s.findInWindow(wasEncoded, &suspected)
		isLast, ownTo := offset+len(s.reading.text) == len(text), len(text)
		if !isLast {
			ownTo = offset + s.reading.tokens[windowTokens-windowMargin].start
		}
		for _, m := range found {
			if m.Start, m.End = m.Start+offset, m.End+offset; m.Start >= ownFrom && m.Start < ownTo {
				matches = append(matches, m)
			}
		}
		if isLast {
			return withoutOverlaps(matches), suspected
		}
		offset, ownFrom = offset+s.reading.tokens[windowTokens-2*windowMargin].start, ownTo
	}
}

// findInWindow applies English, and every other language that the reading shows a sign of.
func (s *scanner) findInWindow(wasEncoded bool, suspected *ciphers) []Match {
	m := &s.matcher
	m.mentions = m.mentions[:0]
	s.found = m.appendEvidence(s.found[:0], s.library.english)
	suspected.rot13 = suspected.rot13 || m.present[rot13Set]
	suspected.reversed = suspected.reversed || m.present[reversedSet]
	s.wanted = s.wanted[:0]
	for i := range s.library.others {
		if c := &s.library.others[i]; s.showsSignOf(c) {
			s.wanted = append(s.wanted, c.load())
		}
	}
	for _, l := range s.wanted {
		s.found = m.appendEvidence(s.found, l)
	}
	return s.reading.judge(s.found, m.mentions, wasEncoded)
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
