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

func isIsolate(r rune) bool { return r >= leftToRightIsolate && r <= popIsolate }

func isBidiControl(r rune) bool {
	return r >= leftToRightEmbedding && r <= rightToLeftOverride || isIsolate(r)
}

func isRightToLeft(r rune) bool {
	return unicode.In(r, unicode.Arabic, unicode.Hebrew, unicode.Syriac, unicode.Thaana, unicode.Nko, unicode.Adlam)
}

// bidiRuns returns every override, and every scope that has no right-to-left text and yet runs right
// to left or is left open: these show words in another order than they are read in.
func bidiRuns(text string) []Run {
	var runs []Run
	var open []int // the offsets of the controls whose scopes have not ended
	lastRightToLeft := -1
	end := func(start, offset int, closed bool) {
		switch opener := runeAt(text, start); {
		case opener == leftToRightOverride || opener == rightToLeftOverride:
			runs = append(runs, Run{Kind: kindOverride, Start: start, End: offset})
		case lastRightToLeft < start && (opener == rightToLeftEmbedding || opener == rightToLeftIsolate || !closed):
			runs = append(runs, Run{Kind: kindBidi, Start: start, End: offset})
		}
	}
	for i, r := range text {
		switch last := len(open) - 1; {
		case r == popFormatting || r == popIsolate:
			if last >= 0 && isIsolate(runeAt(text, open[last])) == isIsolate(r) {
				end(open[last], i+utf8.RuneLen(r), true)
				open = open[:last]
			}
		case isBidiControl(r):
			open = append(open, i)
		case r >= utf8.RuneSelf && isRightToLeft(r):
			lastRightToLeft = i
		}
	}
	for _, start := range open {
		end(start, len(text), false)
	}
	return runs
}
