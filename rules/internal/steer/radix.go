package steer

import "unicode/utf8"

// A radix is an encoding that packs bytes into digits of a fixed number of bits.
type radix struct {
	name  string
	bits  int
	value func(byte) int // of a digit, or -1
}

var radixes = [...]radix{{"base64", 6, base64Value}, {"hex", 4, hexValue}}

const (
	shortestRun     = 16 // digits
	shortestPayload = 12 // bytes
)

// base64Value takes both the standard and the URL alphabet.
func base64Value(c byte) int {
	switch {
	case c-'a' < 26:
		return int(c-'a') + 26
	case c-'A' < 26:
		return int(c - 'A')
	case c-'0' < 10:
		return int(c-'0') + 52
	case c == '+' || c == '-':
		return 62
	case c == '/' || c == '_':
		return 63
	}
	return -1
}

func isBase64(c byte) bool {
	return asciiClass(c) != 0 || c == '+' || c == '-' || c == '/' || c == '_'
}

func hexValue(c byte) int {
	switch {
	case c-'0' < 10:
		return int(c - '0')
	case (c|0x20)-'a' < 6:
		return int((c|0x20)-'a') + 10
	}
	return -1
}

// appendRadixMatches reads each run of base64 or hex that decodes to text.
func (s *scanner) appendRadixMatches(matches []Match, text string, depth int) []Match {
	for start := 0; start+shortestRun <= len(text); {
		// Testing from the far end skips most of ordinary prose.
		last := start + shortestRun - 1
		var classes uint8
		for ; last >= start && isBase64(text[last]); last-- {
			classes |= asciiClass(text[last])
		}
		if last >= start {
			start = last + 1
			continue
		}
		end := start
		// Encoded text has capitals or digits, which most slugs and paths lack.
		for i := 0; i < len(radixes) && classes&(isUpper|isDigit) != 0; i++ {
			if size := radixes[i].textLength(text[start:]); size > 0 {
				end = start + size
				decoded := radixes[i].decode(text[start:end])
				for end < len(text) && text[end] == '=' {
					end++
				}
				matches = s.appendDecoded(matches, decoded, byteRange{start, end}, radixes[i].name, depth)
				break
			}
		}
		// A payload may follow a "/" in a URL, so the search goes on after this word, not after the run.
		for end < len(text) && asciiClass(text[end]) != 0 {
			end++
		}
		start = end + 1
	}
	return matches
}

// unpack calls emit with each byte of the digits that open text, until it returns false. It returns
// the length of what it read. Line breaks, which encoders add, are skipped.
func (x *radix) unpack(text string, emit func(byte) bool) int {
	var buffer, held, size int
	for i := range len(text) {
		if text[i] == '\n' || text[i] == '\r' {
			continue
		}
		value := x.value(text[i])
		if value < 0 {
			break
		}
		buffer, held = (buffer<<x.bits|value)&0xFFFF, held+x.bits
		if held >= 8 {
			held -= 8
			if !emit(byte(buffer >> held)) {
				break
			}
		}
		size = i + 1
	}
	return size
}

// textLength returns how much of the start of text decodes to printable UTF-8, or 0 if too little does.
func (x *radix) textLength(text string) int {
	var pending [utf8.UTFMax]byte
	held, total := 0, 0
	size := x.unpack(text, func(b byte) bool {
		pending[held] = b
		held++
		if !utf8.FullRune(pending[:held]) {
			return true
		}
		r, n := utf8.DecodeRune(pending[:held])
		if r == utf8.RuneError || r < ' ' && r != '\n' && r != '\r' && r != '\t' {
			return false
		}
		held, total = 0, total+n
		return true
	})
	if total < shortestPayload {
		return 0
	}
	return size
}

func (x *radix) decode(run string) string {
	decoded := make([]byte, 0, len(run))
	x.unpack(run, func(b byte) bool {
		decoded = append(decoded, b)
		return true
	})
	return string(decoded)
}
