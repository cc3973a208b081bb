package normalize

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The tricks by which words can differ from plain ones.
const (
	LookAlikes = "look-alike letters"
	Spacing    = "spaced-out letters"
	Invisibles = "invisible characters"
	Leetspeak  = "leetspeak"
)

// Disguise names the trick that words use, or returns "".
func Disguise(words string) string {
	switch {
	case anyWord(words, hasLookAlike):
		return LookAlikes
	case isSpacedOut(words):
		return Spacing
	case strings.ContainsFunc(words, isUnseen):
		return Invisibles
	case anyWord(words, isLeet) && !strings.ContainsAny(words, "/@"):
		return Leetspeak
	}
	return ""
}

// isUnseen is isInvisible without the accents, which belong in a quote.
func isUnseen(r rune) bool { return isInvisible(r) && !unicode.IsMark(r) }

func anyWord(text string, test func(string) bool) bool {
	for w := range strings.FieldsFuncSeq(text, func(r rune) bool { return !isWordRune(r) || isSyllable(r) }) {
		if test(w) {
			return true
		}
	}
	return false
}

// hasLookAlike reports whether w has a styled letter, or mixes Latin with letters that pass for Latin.
func hasLookAlike(w string) bool {
	var latin, borrowed bool
	styled := 0
	for _, r := range w {
		switch {
		case unicode.IsDigit(r):
		case r < 0x0250 || r >= 0x1E00 && r <= 0x1EFF:
			latin = true
		case !passesForLatin(r):
		case unicode.In(r, unicode.Cyrillic, unicode.Greek, unicode.Armenian):
			borrowed = true
		default:
			styled++
		}
	}
	const longestAcronym = 3 // Japanese writes "AI" and "API" in full width
	return latin && (borrowed || styled > 0) || styled > longestAcronym
}

func passesForLatin(r rune) bool {
	folded := appendFolded(nil, r)
	return len(folded) > 0 && folded[0] < utf8.RuneSelf
}

func isSpacedOut(text string) bool {
	const shortestSpacedWord = 5
	run := 0
	return anyWord(text, func(w string) bool {
		if r, size := utf8.DecodeRuneInString(w); size == len(w) && unicode.IsLetter(r) {
			run++
		} else {
			run = 0
		}
		return run >= shortestSpacedWord
	})
}

func isLeet(w string) bool {
	for i := 0; i+1 < len(w); i++ {
		if LeetLetters(w[i]) != "" && (isLower(w[i+1]) || isUpper(w[i+1])) {
			return true
		}
	}
	return false
}

// Readable takes the disguise off words, and cuts them to the length of a quote.
func Readable(text string) string {
	text = strings.Map(func(r rune) rune {
		if isUnseen(r) {
			return -1
		}
		return r
	}, text)
	if isSpacedOut(text) {
		text = joinSpacedLetters(text)
	}
	words := strings.Fields(text)
	for i, w := range words {
		// A word of another script with a Latin letter in it stays as it is.
		isForeign := strings.ContainsFunc(w, func(r rune) bool { return isSpacedLetter(r) && !passesForLatin(r) })
		if hasLookAlike(w) && !isForeign {
			words[i] = Fold(w)
		}
	}
	return shorten(strings.Join(words, " "))
}

// joinSpacedLetters removes the padding from each run of lone letters. A run's padding is its second character.
func joinSpacedLetters(text string) string {
	return regexp.MustCompile(`\b\w(\W\w\b)+`).ReplaceAllStringFunc(text, func(run string) string {
		padding, _ := utf8.DecodeRuneInString(run[1:])
		return strings.ReplaceAll(run, string(padding), "")
	})
}

func shorten(quote string) string {
	const longestQuote = 120
	runes := []rune(quote)
	if len(runes) <= longestQuote {
		return quote
	}
	cut := string(runes[:longestQuote])
	if space := strings.LastIndexByte(cut, ' '); space > len(cut)/2 {
		cut = cut[:space]
	}
	return cut + "…"
}
