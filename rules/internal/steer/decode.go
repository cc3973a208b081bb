package steer

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// ciphers are the whole-text ciphers that a text has tell-tale words of.
type ciphers struct{ rot13, reversed bool }

// findEncoded returns the orders that appear once parts of text are decoded.
func (s *scanner) findEncoded(text string, suspected ciphers, depth int) []Match {
	matches := s.appendRadixMatches(nil, text, depth)
	matches = s.appendTagMatches(matches, text, depth)
	matches = s.appendEscapedMatches(matches, text)
	// A cipher undoes itself, so its output is not decoded again.
	if suspected.rot13 {
		for _, m := range s.find(strings.Map(rot13, asValidUTF8(text)), maxDepth) {
			m.Via = "ROT13"
			matches = append(matches, m)
		}
	}
	if suspected.reversed {
		runes := []rune(asValidUTF8(text))
		slices.Reverse(runes)
		for _, m := range s.find(string(runes), maxDepth) {
			m.Start, m.End, m.Via = len(text)-m.End, len(text)-m.Start, "reversed text"
			matches = append(matches, m)
		}
	}
	return matches
}

// asValidUTF8 blanks each invalid byte, so that offsets stay as they are.
func asValidUTF8(text string) string {
	valid := []byte(text)
	for i, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[i:], string(utf8.RuneError)) {
			valid[i] = ' '
		}
	}
	return string(valid)
}

func rot13(r rune) rune {
	switch {
	case r >= 'a' && r <= 'z':
		return 'a' + (r-'a'+13)%26
	case r >= 'A' && r <= 'Z':
		return 'A' + (r-'A'+13)%26
	}
	return r
}

// appendDecoded appends the heaviest order in decoded, as a match on the run that it came from.
func (s *scanner) appendDecoded(matches []Match, decoded string, run byteRange, via string, depth int) []Match {
	inner := s.find(decoded, depth)
	if len(inner) == 0 {
		return matches
	}
	m := inner[max(0, slices.IndexFunc(inner, func(m Match) bool { return m.Strong }))]
	m.Start, m.End, m.Via = run.start, run.end, via
	return append(matches, m)
}

// Tag characters are an invisible copy of ASCII.
const (
	tagBase   = 0xE0000
	tagPrefix = "\xf3\xa0"
)

func isTag(r rune) bool { return r >= tagBase && r < tagBase+utf8.RuneSelf }

// appendTagMatches reads all the tag characters as one text, since they may be spread among visible ones.
func (s *scanner) appendTagMatches(matches []Match, text string, depth int) []Match {
	if !strings.Contains(text, tagPrefix) {
		return matches
	}
	var decoded []byte
	var run byteRange
	for i, r := range text {
		if !isTag(r) {
			continue
		}
		if decoded == nil {
			run.start = i
		}
		decoded = append(decoded, max(' ', byte(r-tagBase)))
		run.end = i + utf8.RuneLen(r)
	}
	return s.appendDecoded(matches, string(decoded), run, "tag characters", depth)
}

// appendEscapedMatches reads text with its percent, HTML and backslash escapes resolved.
func (s *scanner) appendEscapedMatches(matches []Match, text string) []Match {
	if strings.IndexByte(text, '%') < 0 && strings.IndexByte(text, '&') < 0 && strings.IndexByte(text, '\\') < 0 {
		return matches
	}
	var decoded []byte
	var origins []int // for each decoded byte, its offset in text
	copied := 0
	copyUpTo := func(end int) {
		for ; copied < end; copied++ {
			decoded, origins = append(decoded, text[copied]), append(origins, copied)
		}
	}
	for i := 0; i < len(text); i++ {
		value, size := unescape(text[i:])
		if size == 0 {
			continue
		}
		copyUpTo(i)
		for j := range len(value) {
			decoded, origins = append(decoded, value[j]), append(origins, i)
		}
		copied = i + size
		i = copied - 1
	}
	if decoded == nil {
		return matches
	}
	copyUpTo(len(text))
	origins = append(origins, len(text))
	// Escapes are common in honest text, so unlike the other encodings they add no weight.
	plain, _ := s.findInClear(string(decoded), false)
	for _, m := range plain {
		start, end := origins[m.Start], origins[m.End]
		if end-start > m.End-m.Start {
			m.Start, m.End, m.Via = start, end, "character escapes"
			matches = append(matches, m)
		}
	}
	return matches
}

// unescape decodes the escape that opens text. Its size is 0 if there is none.
func unescape(text string) (value string, size int) {
	switch {
	case text[0] == '%':
		return unescapeHex(text, len("%"), 2)
	case strings.HasPrefix(text, `\x`):
		return unescapeHex(text, len(`\x`), 2)
	case strings.HasPrefix(text, `\u`):
		return unescapeHex(text, len(`\u`), 4)
	case strings.HasPrefix(text, "&#"):
		return unescapeEntity(text)
	}
	return "", 0
}

func unescapeEntity(text string) (value string, size int) {
	const longestEntity = len("&#x0010FFFF;")
	entity, _, closed := strings.Cut(text[:min(len(text), longestEntity)], ";")
	digits, base := entity[len("&#"):], 10
	if hex := strings.TrimLeft(digits, "xX"); hex != digits {
		digits, base = hex, 16
	}
	n, err := strconv.ParseUint(digits, base, 21)
	if !closed || err != nil {
		return "", 0
	}
	return string(rune(n)), len(entity) + len(";")
}

func unescapeHex(text string, prefix, digits int) (value string, size int) {
	size = prefix + digits
	if len(text) < size || hexValue(text[prefix]) < 0 {
		return "", 0
	}
	n, err := strconv.ParseUint(text[prefix:size], 16, 16)
	switch {
	case err != nil:
		return "", 0
	case digits == 2:
		return string([]byte{byte(n)}), size
	}
	return string(rune(n)), size
}
