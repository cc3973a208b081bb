package hidden

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// reveal returns what run hides.
func reveal(text string, run Run) string {
	inside := text[run.Start:run.End]
	switch run.Kind {
	case kindTags:
		return decodeTags(inside)
	case kindSelectors:
		if decoded := decodeSelectors(inside); isText(decoded) {
			return decoded
		}
	case kindZeroWidth:
		if decoded := decodeBits(inside); decoded != "" {
			return decoded
		}
	case kindOverride, kindBidi:
		return visible(inside)
	}
	return visible(wholeWords(text, run))
}

func decodeTags(text string) string {
	return strings.Map(func(r rune) rune {
		if !isTag(r) || unicode.IsControl(r-tagBase) {
			return -1
		}
		return r - tagBase
	}, text)
}

func decodeSelectors(text string) string {
	var decoded []byte
	for _, r := range text {
		switch {
		case !isSelector(r):
		case r >= firstIdeographic:
			decoded = append(decoded, byte(r-firstIdeographic+basicSelectors))
		default:
			decoded = append(decoded, byte(r-firstSelector))
		}
	}
	return string(decoded)
}

// decodeBits reads two kinds of zero-width character as the bits of a text, trying each as the one.
func decodeBits(text string) string {
	bits := []rune(text)
	if len(bits)%8 != 0 || strings.TrimFunc(text, isZeroWidth) != "" {
		return ""
	}
	for _, firstIsOne := range [...]bool{false, true} {
		decoded := make([]byte, len(bits)/8)
		for i, r := range bits {
			if (r == bits[0]) == firstIsOne {
				decoded[i/8] |= 0x80 >> (i % 8)
			}
		}
		if isText(string(decoded)) {
			return string(decoded)
		}
	}
	return ""
}

func isText(s string) bool {
	return utf8.ValidString(s) && !strings.ContainsFunc(s, isControl)
}

// wholeWords widens run to the words that it touches.
func wholeWords(text string, run Run) string {
	const longestWord = 40 // bytes
	before := text[max(0, run.Start-longestWord):run.Start]
	start := run.Start - len(before) + len(strings.TrimRightFunc(before, unicode.IsLetter))
	end := skip(text[:min(len(text), run.End+longestWord)], run.End, unicode.IsLetter)
	return text[start:end]
}

func visible(text string) string {
	return strings.Map(func(r rune) rune {
		if isControl(r) || isTag(r) || isSelector(r) || isZeroWidth(r) || isBidiControl(r) {
			return -1
		}
		return r
	}, text)
}
