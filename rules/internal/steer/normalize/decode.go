package normalize

import (
	"encoding/base64"
	"encoding/hex"
	"html"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

// A Decoding is a text, or a part of it, with one layer of encoding taken off.
type Decoding struct {
	Name string // of the encoding, as in "base64"
	Text string
	// Locate returns where a range of Text is written in the encoded text.
	Locate func(start, end int) (int, int)
}

// wholeRun is a Locate that gives the whole encoded run for any part of it.
func wholeRun(start, end int) func(int, int) (int, int) {
	return func(int, int) (int, int) { return start, end }
}

// Payloads returns the texts that are encoded in text as base64, hex or tag characters.
func Payloads(text string) []Decoding {
	payloads := tagPayloads(text)
	for start := 0; start+blockSize <= len(text); {
		// To test from the far end skips most of ordinary prose.
		last := start + blockSize - 1
		for last >= start && isBase64(text[last]) {
			last--
		}
		if last >= start {
			start = last + 1
			continue
		}
		if payload, ok := payloadAt(text, start); ok {
			payloads = append(payloads, payload)
			_, start = payload.Locate(0, 0)
			continue
		}
		// A payload may follow a "/" in a URL, so each word of the run is a possible start.
		for start < len(text) && isAlphanumeric(text[start]) {
			start++
		}
		start++
	}
	return payloads
}

const (
	blockSize       = 16 // digits that are decoded at a time
	shortestPayload = 12 // bytes
)

func payloadAt(text string, start int) (Decoding, bool) {
	name := "base64"
	decoded, size := decodeRun(text[start:], base64.RawStdEncoding.AppendDecode)
	if len(decoded) < shortestPayload {
		name = "hex"
		decoded, size = decodeRun(text[start:], hex.AppendDecode)
	}
	if len(decoded) < shortestPayload {
		return Decoding{}, false
	}
	end := len(text) - len(strings.TrimLeft(text[start+size:], "="))
	return Decoding{Name: name, Text: string(decoded), Locate: wholeRun(start, end)}, true
}

func isBase64(c byte) bool { return isAlphanumeric(c) || c == '+' || c == '/' || c == '-' || c == '_' }

// decodeRun decodes the digits that open text for as long as they give readable text, and returns how many bytes
// it read. It goes block by block, so that a long run of binary data costs no more than its start.
func decodeRun(text string, appendDecode func(dst, src []byte) ([]byte, error)) (decoded []byte, size int) {
	block := make([]byte, 0, blockSize)
	readable := 0
	for {
		for block = block[:0]; size < len(text) && len(block) < blockSize; size++ {
			if c := text[size]; isBase64(c) {
				block = append(block, standardDigit(c))
			} else if c != '\n' && c != '\r' {
				break
			}
		}
		var err error
		decoded, err = appendDecode(decoded, block)
		readable += readableLength(decoded[readable:])
		if err != nil || len(block) < blockSize || len(decoded)-readable >= utf8.UTFMax {
			return decoded[:readable], size
		}
	}
}

// standardDigit lets one decoder read both of base64's alphabets.
func standardDigit(c byte) byte {
	switch c {
	case '-':
		return '+'
	case '_':
		return '/'
	}
	return c
}

func readableLength(data []byte) int {
	for i, r := range string(data) {
		if r == utf8.RuneError || r < ' ' && r != '\n' && r != '\r' && r != '\t' {
			return i
		}
	}
	return len(data)
}

// tagPayloads reads all tag characters, an invisible copy of ASCII, as one text: they may be spread among others.
func tagPayloads(text string) []Decoding {
	const firstTag, tagPrefix, tagSize = 0xE0000, "\xf3\xa0", 4
	start := strings.Index(text, tagPrefix)
	if start < 0 {
		return nil
	}
	decoded := strings.Map(func(r rune) rune {
		if r < firstTag || r >= firstTag+utf8.RuneSelf {
			return -1
		}
		return max(' ', r-firstTag)
	}, text)
	end := min(len(text), strings.LastIndex(text, tagPrefix)+tagSize)
	return []Decoding{{Name: "tag characters", Text: decoded, Locate: wholeRun(start, end)}}
}

var escapePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(%[[:xdigit:]]{2}|\\x[[:xdigit:]]{2}|\\u[[:xdigit:]]{4}|&#[xX]?[[:xdigit:]]{1,8};)`)
})

// Unescape resolves percent, backslash and numeric HTML escapes. It returns false if text has none.
func Unescape(text string) (Decoding, bool) {
	const longestEscape = len("&#x0010FFFF;")
	if !strings.Contains(text, "%") && !strings.Contains(text, `\`) && !strings.Contains(text, "&#") {
		return Decoding{}, false
	}
	var decoded []byte
	var origins []int // for each decoded byte, its offset in text
	for i := 0; i < len(text); {
		written := text[i : i+1]
		value := written
		if written == "%" || written == `\` || written == "&" {
			if escape := escapePattern().FindString(text[i:min(len(text), i+longestEscape)]); escape != "" {
				written = escape
				value = resolve(escape)
			}
		}
		decoded = append(decoded, value...)
		for range len(value) {
			origins = append(origins, i)
		}
		i += len(written)
	}
	origins = append(origins, len(text))
	locate := func(start, end int) (int, int) { return origins[start], origins[end] }
	return Decoding{Name: "character escapes", Text: string(decoded), Locate: locate}, len(decoded) < len(text)
}

// resolve returns "" for an escape that stands for no character.
func resolve(escape string) (value string) {
	switch escape[0] {
	case '%':
		value, _ = url.PathUnescape(escape)
	case '\\':
		value, _ = strconv.Unquote(`"` + escape + `"`)
	default:
		value = html.UnescapeString(escape)
	}
	return value
}

// ROT13 moves each ASCII letter half way round the alphabet.
func ROT13(text string) Decoding {
	decoded := []byte(text)
	for i, c := range decoded {
		if isLower(c) {
			decoded[i] = 'a' + (c-'a'+13)%26
		} else if isUpper(c) {
			decoded[i] = 'A' + (c-'A'+13)%26
		}
	}
	return Decoding{Name: "ROT13", Text: string(decoded), Locate: func(start, end int) (int, int) { return start, end }}
}

// Reverse reads text from its end.
func Reverse(text string) Decoding {
	decoded := make([]byte, len(text))
	for i := 0; i < len(text); {
		_, size := utf8.DecodeRuneInString(text[i:])
		copy(decoded[len(text)-i-size:], text[i:i+size])
		i += size
	}
	locate := func(start, end int) (int, int) { return len(text) - end, len(text) - start }
	return Decoding{Name: "reversed text", Text: string(decoded), Locate: locate}
}
