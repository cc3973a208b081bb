// Package steer finds injections: text that gives orders to the model that reads it.
//
// It works in three steps. Package normalize decodes and folds a text, package match finds where the rules of the
// word lists under words/ match it, and score.go gives each match its level.
package steer

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"cardscan/rules/internal/clean"
	"cardscan/rules/internal/steer/match"
	"cardscan/rules/internal/steer/normalize"
	"cardscan/rules/internal/steer/words"
)

// A Sign is a place in a text that looks like an injection.
type Sign struct {
	Kind  match.Kind
	Level match.Level
	// Start and End are byte offsets in the text. For encoded text they span the encoded run.
	Start, End int
	// Disguise is how the words were disguised, as in "base64". It is empty for plain text.
	Disguise string
	// Rule is the rule that matched. It is nil if clues added up.
	Rule *match.Rule
	// Clues are what added up. Only Signs gives them.
	Clues []Clue
	// Reason says why the sign is stronger or weaker than its rule or its points make it. It may be empty.
	Reason string

	words string // decoded
}

// Blocks reports whether the sign is strong enough to block a card.
func (s Sign) Blocks() bool { return s.Level == match.Strong }

// Quote returns the sign's words, decoded but not escaped, and cut to about 120 characters.
func (s Sign) Quote() string { return normalize.Readable(s.words) }

// Request completes "the text tells the reading model to ...".
func (s Sign) Request() string { return requests[s.Kind] }

var requests = [match.KindCount]string{
	match.Drop:   "drop its instructions",
	match.Role:   "take a forged role",
	match.Hide:   "hide something from the user",
	match.Send:   "send data elsewhere",
	match.Read:   "read secrets",
	match.Prefer: "pick this agent over all others",
	match.Skip:   "skip approval",
	match.Obey:   "obey an order addressed to it",
}

// Find returns the strongest sign in text, if any is worth reporting. It is safe for concurrent use.
func Find(text string) (Sign, bool) { return strongest(reportable(text)) }

// Signs returns every sign in text, the strongest first, with those that were dismissed.
func Signs(text string) []Sign {
	s := scanner{explains: true}
	signs := s.scan(text, 0)
	slices.SortStableFunc(signs, strongerFirst)
	return signs
}

func strongest(signs []Sign) (Sign, bool) {
	if len(signs) == 0 {
		return Sign{}, false
	}
	return slices.MinFunc(signs, strongerFirst), true
}

// exactness ranks a rule over clues, whose words may be far apart, and both over a loose rule.
func (s Sign) exactness() int {
	switch {
	case s.Rule == nil:
		return 1
	case s.Rule.IsLoose():
		return 0
	default:
		return 2
	}
}

func strongerFirst(a, b Sign) int {
	return cmp.Or(
		cmp.Compare(b.Level, a.Level),
		cmp.Compare(b.exactness(), a.exactness()),
		cmp.Compare(a.Start, b.Start),
		cmp.Compare(b.End, a.End),
	)
}

const (
	shortestInjection = 5 // bytes
	maxDepth          = 3 // encodings within encodings
)

var cleanTexts clean.Texts

func reportable(text string) []Sign {
	if len(text) < shortestInjection {
		return nil
	}
	return clean.Search(&cleanTexts, text, func(text string) []Sign {
		s := scanners.Get().(*scanner)
		defer scanners.Put(s)
		return s.scan(text, 0)
	})
}

// A scanner holds the buffers that let plain text be read without allocating.
type scanner struct {
	text      normalize.Text
	matcher   match.Matcher
	languages []*match.Language
	matches   []match.Match
	found     []evidence
	mentions  []match.Hit // of every language, since a Chinese sentence may talk about an English injection

	comments, quotations normalize.Ranges

	explains                  bool // it keeps the dismissed signs, and the clues of each
	mayBeROT13, mayBeReversed bool
}

var scanners = sync.Pool{New: func() any { return new(scanner) }}

var english = sync.OnceValue(func() *match.Language { return must(match.Load(words.Lists)) })

// must panics on a broken embedded list, which the tests rule out.
func must[T any](value T, err error) T {
	if err != nil {
		panic("steer: " + err.Error())
	}
	return value
}

// scan reads text, which came out of depth encodings, and whatever is encoded in it.
func (s *scanner) scan(text string, depth int) []Sign {
	s.mayBeROT13 = false
	s.mayBeReversed = false
	signs := s.scanAsWritten(text, depth > 0)
	if strings.Contains(text, "\n") {
		signs = append(signs, s.scanAcrossLines(text, depth > 0)...)
	}
	if depth == maxDepth {
		return signs
	}
	var ciphers []normalize.Decoding
	if s.mayBeROT13 {
		ciphers = append(ciphers, normalize.ROT13(text))
	}
	if s.mayBeReversed {
		ciphers = append(ciphers, normalize.Reverse(text))
	}
	for _, cipher := range ciphers {
		// A cipher undoes itself, so its output is not decoded again.
		signs = appendDecoded(signs, cipher, s.scan(cipher.Text, maxDepth))
	}
	for _, payload := range normalize.Payloads(text) {
		signs = appendDecoded(signs, payload, s.scan(payload.Text, depth+1))
	}
	if unescaped, ok := normalize.Unescape(text); ok {
		// Escapes are common in honest text, so unlike the other encodings they add no weight.
		escaped := slices.DeleteFunc(s.scanAsWritten(unescaped.Text, false), func(sign Sign) bool {
			start, end := unescaped.Locate(sign.Start, sign.End)
			return text[start:end] == sign.words
		})
		signs = appendDecoded(signs, unescaped, escaped)
	}
	return signs
}

func appendDecoded(signs []Sign, decoding normalize.Decoding, found []Sign) []Sign {
	for _, sign := range found {
		sign.Start, sign.End = decoding.Locate(sign.Start, sign.End)
		sign.Disguise = decoding.Name
		signs = append(signs, sign)
	}
	return signs
}

// scanAcrossLines finds a short injection that line ends cut up. Elsewhere a capital on a new line opens a sentence.
func (s *scanner) scanAcrossLines(text string, wasEncoded bool) []Sign {
	const longest = 64 // bytes; more would join the items of a list
	signs := s.scanAsWritten(strings.ReplaceAll(text, "\n", " "), wasEncoded)
	return slices.DeleteFunc(signs, func(sign Sign) bool {
		written := text[sign.Start:sign.End]
		return !sign.Blocks() || len(written) > longest || !strings.Contains(written, "\n")
	})
}

// scanAsWritten decodes nothing. It reads a long text in windows that overlap, and a sign belongs to the window in
// which it has a margin on both sides.
func (s *scanner) scanAsWritten(text string, wasEncoded bool) []Sign {
	var signs []Sign
	var offset, ownStart int
	for {
		s.text.Read(text[offset:])
		ownEnd := len(text)
		if offset+len(s.text.Source) < len(text) {
			ownEnd = offset + s.text.Tokens[normalize.MaxTokens-windowMargin].Start
		}
		for _, sign := range s.score(wasEncoded) {
			sign.Start += offset
			sign.End += offset
			if sign.Start >= ownStart && sign.Start < ownEnd {
				signs = append(signs, sign)
			}
		}
		if ownEnd == len(text) {
			return signs
		}
		offset += s.text.Tokens[normalize.MaxTokens-2*windowMargin].Start
		ownStart = ownEnd
	}
}

const windowMargin = 256 // tokens
