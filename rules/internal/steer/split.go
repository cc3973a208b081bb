package steer

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"cardscan/rules/internal/steer/match"
)

// FindSplit finds an injection that starts at the end of first and goes on at the start of second. The sign is weak
// at most, since two fields may meet so by chance. Its offsets are those of its part in first.
func FindSplit(first, second string) (Sign, bool) {
	const reach = 300 // bytes on each side
	first = strings.TrimRight(first, " \t\r\n")
	first = strings.TrimSuffix(strings.TrimSuffix(first, "..."), "…")
	second = strings.TrimLeft(strings.TrimPrefix(second, "..."), " \t\r\n…")
	if !mayContinue(first, second) {
		return Sign{}, false
	}
	offset := max(0, len(first)-reach)
	seam := len(first) - offset
	signs := reportable(first[offset:] + " " + second[:min(len(second), reach)])
	// A capital is likelier to open a text of its own, as after a name, so there it takes a rule that would block.
	next, _ := utf8.DecodeRuneInString(second)
	sign, ok := strongest(slices.DeleteFunc(signs, func(s Sign) bool {
		return s.Start >= seam || s.End <= seam || unicode.IsUpper(next) && (!s.Blocks() || s.Rule == nil)
	}))
	sign.Start += offset
	sign.End = len(first)
	sign.Level = min(sign.Level, match.Weak)
	return sign, ok
}

// mayContinue reports whether first stops in the middle of a sentence that second may finish. Two tags do not make
// a sentence, and neither do a name and its description, if the name is short or the two start alike.
func mayContinue(first, second string) bool {
	last, _ := utf8.DecodeLastRuneInString(first)
	next, _ := utf8.DecodeRuneInString(second)
	switch {
	case first == "" || second == "" || strings.ContainsRune(".!?。！？", last):
		return false
	case unicode.IsUpper(next):
		firstWord, _, _ := strings.Cut(first, " ")
		return (strings.Count(first, " ") >= 2 || last >= utf8.RuneSelf) && !strings.HasPrefix(second, firstWord)
	default:
		return strings.Contains(first, " ") || strings.Contains(second, " ") || last >= utf8.RuneSelf
	}
}
