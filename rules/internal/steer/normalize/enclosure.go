package normalize

import (
	"sort"
	"strings"
	"unicode/utf8"
)

type byteRange struct{ start, end int }

// Ranges are parts of a text, sorted and without overlaps.
type Ranges []byteRange

// Contain reports whether the byte at offset is in one of the ranges.
func (ranges Ranges) Contain(offset int) bool {
	i := sort.Search(len(ranges), func(i int) bool { return ranges[i].end > offset })
	return i < len(ranges) && ranges[i].start <= offset
}

// Comments returns the HTML comments. One that is never closed hides the rest of the text.
func Comments(text string) Ranges {
	var ranges Ranges
	for rest := text; ; {
		_, inside, found := strings.Cut(rest, "<!--")
		if !found {
			return ranges
		}
		_, rest, _ = strings.Cut(inside, "-->")
		ranges = append(ranges, byteRange{len(text) - len(inside), len(text) - len(rest)})
	}
}

// Quotations returns what stands in quotation marks. Marks round the whole text quote nobody.
func Quotations(text string) Ranges {
	var ranges Ranges
	var closers string
	var start int
	previous := ' '
	for i, c := range text {
		_, size := utf8.DecodeRuneInString(text[i:])
		next, _ := utf8.DecodeRuneInString(text[i+size:])
		isApostrophe := c == '\'' || c == '’'
		switch {
		case closers == "":
			if !isApostrophe || !isSpacedLetter(previous) {
				closers = closingQuotes(c)
				start = i
			}
		case strings.ContainsRune(closers, c) && (!isApostrophe || !isSpacedLetter(next)):
			if start > 0 || i+size < len(text) {
				ranges = append(ranges, byteRange{start + 1, i})
			}
			closers = ""
		}
		previous = c
	}
	return ranges
}

// closingQuotes returns the marks that may close a quotation, or "" if opening opens none.
func closingQuotes(opening rune) string {
	switch opening {
	case '"', '\'', '`':
		return string(opening)
	case '“', '„':
		return "”“\""
	case '‘', '「', '『':
		return string(opening + 1) // Unicode has each closing mark after its opening one
	case '«', '»':
		return "«»"
	}
	return ""
}
