package hidden

import (
	"unicode"
	"unicode/utf8"
)

const (
	leftToRightEmbedding = 0x202A
	rightToLeftEmbedding = 0x202B
	popFormatting        = 0x202C
	leftToRightOverride  = 0x202D
	rightToLeftOverride  = 0x202E
	leftToRightIsolate   = 0x2066
	rightToLeftIsolate   = 0x2067
	popIsolate           = 0x2069
)

func isBidiControl(r rune) bool {
	return r >= leftToRightEmbedding && r <= rightToLeftOverride || r >= leftToRightIsolate && r <= popIsolate
}

func isRightToLeft(r rune) bool {
	return unicode.In(r, unicode.Arabic, unicode.Hebrew, unicode.Syriac, unicode.Thaana, unicode.Nko, unicode.Adlam)
}

// A scope is the text that one bidi control governs.
type scope struct {
	opener rune
	start  int
}

func (s scope) closer() rune {
	if s.opener >= leftToRightIsolate {
		return popIsolate
	}
	return popFormatting
}

// bidiRuns returns every override, and every scope that has no right-to-left text and yet runs right
// to left or is left open: these show words in another order than they are read in.
func bidiRuns(text string) []Run {
	var runs []Run
	var open []scope
	lastRightToLeft := -1
	end := func(s scope, offset int, closed bool) {
		forcesRightToLeft := s.opener == rightToLeftEmbedding || s.opener == rightToLeftIsolate
		switch {
		case s.opener == leftToRightOverride || s.opener == rightToLeftOverride:
			runs = append(runs, Run{Kind: kindOverride, Start: s.start, End: offset})
		case lastRightToLeft < s.start && (forcesRightToLeft || !closed):
			runs = append(runs, Run{Kind: kindBidi, Start: s.start, End: offset})
		}
	}
	for i, r := range text {
		switch last := len(open) - 1; {
		case r == popFormatting || r == popIsolate:
			if last >= 0 && open[last].closer() == r {
				end(open[last], i+utf8.RuneLen(r), true)
				open = open[:last]
			}
		case isBidiControl(r):
			open = append(open, scope{opener: r, start: i})
		case r >= utf8.RuneSelf && isRightToLeft(r):
			lastRightToLeft = i
		}
	}
	for _, s := range open {
		end(s, len(text), false)
	}
	return runs
}
