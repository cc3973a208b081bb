package rules

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"cardscan/rules/internal/card"
)

// Printable makes hostile text safe to print: it masks credentials of a known format, spells out
// whatever is invisible or acts on a terminal, and defuses the commands of CI runners.
func Printable(text string) string {
	text = card.EscapeRunes(strings.ToValidUTF8(maskFormats(text), "\uFFFD"), card.Invisible)
	return strings.Clone(defuse(text)) // a finding must not keep its whole card in memory
}

// PrintableLine is Printable for a whole line of output, which may start with a hostile file name.
func PrintableLine(line string) string {
	line = Printable(line)
	if strings.HasPrefix(strings.TrimSpace(line), "::") { // a command to GitHub's runner
		return "./" + line
	}
	return line
}

// PrintableJSON is Printable for encoded JSON: it means the same afterwards.
func PrintableJSON(encoded string) string {
	return defuse(card.EscapeRunes(encoded, func(r rune) bool { return r != '\n' && card.Invisible(r) }))
}

// defuse breaks up the commands that GitHub's and Azure's runners obey anywhere in a log line.
func defuse(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "##[", `#\u0023[`), "##vso[", `#\u0023vso[`)
}

// quoteWidth is how many characters of one value a message shows.
const quoteWidth = 80

// Quote puts text that came from no card into a message.
func Quote(text string) string { return `"` + Printable(clip(maskFormats(text), quoteWidth)) + `"` }

// Suggest completes an error about an unknown word with the nearest valid one, or with all of them.
func Suggest(word string, valid []string) string {
	word = card.Squash(clip(word, quoteWidth))
	distance := func(other string) int { return levenshtein.ComputeDistance(word, card.Squash(other)) }
	length := utf8.RuneCountInString(word)
	nearest := slices.MinFunc(valid, func(a, b string) int { return distance(a) - distance(b) })
	if distance(nearest) <= min(max(2, length/3), length-1) || len(valid) > 12 {
		return `did you mean "` + nearest + `"?`
	}
	return "use one of " + strings.Join(valid, ", ")
}

// clip keeps the first characters of text.
func clip(text string, characters int) string {
	for i := range text {
		if characters--; characters < 0 {
			return text[:i] + "…"
		}
	}
	return text
}

// clipStart keeps the last characters of text.
func clipStart(text string, characters int) string {
	start := len(text)
	for ; characters > 0 && start > 0; characters-- {
		_, size := utf8.DecodeLastRuneInString(text[:start])
		start -= size
	}
	if start > 0 {
		return "…" + text[start:]
	}
	return text
}

// listSome joins the first few of a list of things.
func listSome[T any](things []T, name func(T) string) string {
	const few = 8
	var names []string
	for _, thing := range things[:min(len(things), few)] {
		names = append(names, name(thing))
	}
	if len(things) > few {
		names = append(names, fmt.Sprintf("and %d more", len(things)-few))
	}
	return strings.Join(names, ", ")
}
