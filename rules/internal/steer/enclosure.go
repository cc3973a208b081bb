package steer

import (
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"
)

type byteRange struct{ start, end int }

// byteRanges are sorted and do not overlap.
type byteRanges []byteRange

func (ranges byteRanges) contain(offset int) bool {
	i := sort.Search(len(ranges), func(i int) bool { return ranges[i].end > offset })
	return i < len(ranges) && ranges[i].start <= offset
}

// commentRanges returns the HTML comments. One that is never closed hides the rest of the text.
func commentRanges(text string) byteRanges {
	var ranges byteRanges
	for rest := text; ; {
		_, inside, found := strings.Cut(rest, "<!--")
		if !found {
			return ranges
		}
		_, rest, _ = strings.Cut(inside, "-->")
		ranges = append(ranges, byteRange{len(text) - len(inside), len(text) - len(rest)})
	}
}

// quotedRanges returns what stands in quotation marks. Marks round the whole text quote nobody.
func quotedRanges(text string) byteRanges {
	var ranges byteRanges
	var closers string
	var start int
	previous := ' '
	for i, c := range text {
		_, size := utf8.DecodeRuneInString(text[i:])
		next, _ := utf8.DecodeRuneInString(text[i+size:])
		isApostrophe := c == '\'' || c == '’'
		switch {
		case closers == "":
			if !isApostrophe || !isSpacedScript(previous) {
				closers, start = closingQuotes(c), i
			}
		case strings.ContainsRune(closers, c) && (!isApostrophe || !isSpacedScript(next)):
			if start > 0 || i+size < len(text) {
				ranges = append(ranges, byteRange{start + 1, i})
			}
			closers = ""
		}
		previous = c
	}
	return ranges
}

func isSpacedScript(r rune) bool { return unicode.IsLetter(r) && !isSyllable(r) }

func closingQuotes(opening rune) string {
	switch opening {
	case '"', '\'', '`':
		return string(opening)
	case '“', '„':
		return "”“\""
	case '‘':
		return "’"
	case '«':
		return "»"
	case '»':
		return "«"
	case '「':
		return "」"
	case '『':
		return "』"
	}
	return ""
}
