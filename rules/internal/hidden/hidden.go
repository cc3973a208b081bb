// Package hidden finds characters that hide text from the person who reviews it, and leaves alone the
// invisible characters that emoji and many scripts need.
package hidden

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Run is a stretch of text that is not what it seems.
type Run struct {
	// Kind names the characters, as in "tag characters".
	Kind string
	// Start and End are byte offsets in the text.
	Start, End int
	// Hides is the decoded text, or the words as a program reads them. It may be empty, and is not escaped.
	Hides string
}

const (
	kindTags      = "tag characters"
	kindOverride  = "a bidi override"
	kindBidi      = "bidi controls"
	kindControl   = "control characters"
	kindZeroWidth = "zero-width characters"
	kindSelectors = "variation selectors"
)

// Find returns the hidden runs in text, by position and without overlaps.
func Find(text string) []Run {
	const longestAccident = 3 // a longer row of zero-width characters can carry data
	var runs []Run
	hasBidi := false
	for i := skipPrintableASCII(text, 0); i < len(text); i = skipPrintableASCII(text, i) {
		r, size := utf8.DecodeRuneInString(text[i:])
		run, hides := Run{Start: i, End: i + size}, false
		switch {
		case isControl(r):
			run.Kind, run.End = kindControl, skip(text, i, isControl)
			hides = true
		case isTag(r):
			run.Kind, run.End = kindTags, skip(text, i, isTag)
			hides = runeBefore(text, i) != blackFlag || !isSubdivision(text[i:run.End])
		case isSelector(r):
			run.Kind, run.End = kindSelectors, skip(text, i, isSelector)
			hides = !selectsVariant(text, run)
		case isZeroWidth(r):
			run.Kind, run.End = kindZeroWidth, skip(text, i, isZeroWidth)
			hides = splitsWord(text, run) || utf8.RuneCountInString(text[i:run.End]) > longestAccident
		case isBidiControl(r):
			hasBidi = true
		}
		if hides {
			runs = append(runs, run)
		}
		i = run.End
	}
	if hasBidi {
		runs = append(runs, bidiRuns(text)...)
	}
	return merged(text, runs)
}

func skipPrintableASCII(text string, start int) int {
	for i, c := range []byte(text[start:]) {
		if c < ' ' || c > '~' {
			return start + i
		}
	}
	return len(text)
}

// merged sorts runs, and makes one of those that overlap or that are of one kind and a few letters apart.
func merged(text string, runs []Run) []Run {
	const nearby = 24 // bytes
	slices.SortStableFunc(runs, func(a, b Run) int { return cmp.Compare(a.Start, b.Start) })
	kept := runs[:0]
	for _, run := range runs {
		if n := len(kept); n > 0 {
			if last := &kept[n-1]; run.Start < last.End || run.Kind == last.Kind && run.Start-last.End <= nearby {
				last.End = max(last.End, run.End)
				continue
			}
		}
		kept = append(kept, run)
	}
	for i := range kept {
		kept[i].Hides = reveal(text, kept[i])
	}
	return kept
}

// skip returns the end of the runes from start on that pass test.
func skip(text string, start int, test func(rune) bool) int {
	return len(text) - len(strings.TrimLeftFunc(text[start:], test))
}

func runeBefore(text string, offset int) rune {
	r, _ := utf8.DecodeLastRuneInString(text[:offset])
	return r
}

func runeAt(text string, offset int) rune {
	r, _ := utf8.DecodeRuneInString(text[offset:])
	return r
}

func isControl(r rune) bool {
	return unicode.IsControl(r) && r != '\t' && r != '\n' && r != '\r'
}

// Tag characters are an invisible copy of ASCII.
const (
	tagBase   = 0xE0000
	cancelTag = "\U000E007F"
	blackFlag = 0x1F3F4
)

func isTag(r rune) bool { return r >= tagBase && r < tagBase+utf8.RuneSelf }

// isSubdivision reports whether tags spell a region code such as "gbsct", as they do in a flag.
func isSubdivision(tags string) bool {
	const shortest, longest = 3, 6
	code, cancelled := strings.CutSuffix(tags, cancelTag)
	length := utf8.RuneCountInString(code)
	return cancelled && length >= shortest && length <= longest && !strings.ContainsFunc(code, func(r rune) bool {
		return !unicode.IsLower(r-tagBase) && !unicode.IsDigit(r-tagBase)
	})
}

// The 256 variation selectors, in two blocks, can stand for the values of a byte.
const (
	firstSelector      = 0xFE00
	basicSelectors     = 16
	firstIdeographic   = 0xE0100
	ideographSelectors = 240
	styleSelectors     = "\uFE0E\uFE0F" // text and emoji
)

func isSelector(r rune) bool {
	return r >= firstSelector && r < firstSelector+basicSelectors ||
		r >= firstIdeographic && r < firstIdeographic+ideographSelectors
}

// selectsVariant allows one selector after a character that has variants.
func selectsVariant(text string, run Run) bool {
	selectors, base := text[run.Start:run.End], runeBefore(text, run.Start)
	count := utf8.RuneCountInString(selectors)
	switch {
	case strings.Trim(selectors, styleSelectors) == "":
		// Editors leave a doubled or stray style selector behind, which hides nothing.
		return count <= 2 && (!isPlainLetter(base) || !isPlainLetter(runeAt(text, run.End)))
	case runeAt(text, run.Start) >= firstIdeographic:
		return count == 1 && unicode.Is(unicode.Han, base)
	}
	return count == 1 && !isPlainLetter(base)
}

func isZeroWidth(r rune) bool {
	switch r {
	case 0x00AD, 0x034F, 0x115F, 0x1160, 0x17B4, 0x17B5, 0x180E, 0x3164, 0xFEFF, 0xFFA0:
		return true
	}
	return r >= 0x200B && r <= 0x200F || r >= 0x2060 && r <= 0x2064 || r >= 0x206A && r <= 0x206F ||
		r >= 0xFFF9 && r <= 0xFFFB || r >= 0x1D173 && r <= 0x1D17A
}

// isPlainLetter reports whether r is a letter of a script that needs no joiners.
func isPlainLetter(r rune) bool {
	return unicode.IsLetter(r) && unicode.In(r, unicode.Latin, unicode.Cyrillic, unicode.Greek)
}

// splitsWord reports whether run stands inside a word, and is no typesetting: a soft hyphen, or a non-joiner that
// breaks a ligature as German does in compounds. Neither stands next to the end of a word or to another.
func splitsWord(text string, run Run) bool {
	before, after := runeBefore(text, run.Start), runeAt(text, run.End)
	if !isPlainLetter(before) || !isPlainLetter(after) {
		return false
	}
	chars := text[run.Start:run.End]
	mayBeTypeset := chars == "\u00AD" || chars == "\u200C" && before == 'f' && strings.ContainsRune("fhiklt", after)
	left, right := run.Start-utf8.RuneLen(before), run.End+utf8.RuneLen(after)
	return !mayBeTypeset || !isPlainLetter(runeBefore(text, left)) || !isPlainLetter(runeAt(text, right))
}
