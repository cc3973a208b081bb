// Package safetext makes untrusted text, such as a card's or a file name, safe to print in a terminal or a CI log.
package safetext

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"cardscan/rules/internal/clip"
	"cardscan/rules/internal/jsontree"
	"cardscan/rules/internal/redact"
	"cardscan/rules/internal/spelling"
)

// Printable makes hostile text safe to print: it masks credentials of a known format, spells out
// whatever is invisible or acts on a terminal, and defuses the commands of CI runners.
func Printable(text string) string {
	text = jsontree.EscapeRunes(strings.ToValidUTF8(redact.Formats(text), "\uFFFD"), jsontree.Invisible)
	return strings.Clone(defuse(text)) // a finding must not keep its whole card in memory
}

// Line is Printable for a whole line of output, which may start with a hostile file name.
func Line(line string) string {
	line = Printable(line)
	if strings.HasPrefix(strings.TrimSpace(line), "::") { // a command to GitHub's runner
		return "./" + line
	}
	return line
}

// JSON is Printable for encoded JSON: it means the same afterwards.
func JSON(encoded string) string {
	return defuse(jsontree.EscapeRunes(encoded, func(r rune) bool { return r != '\n' && jsontree.Invisible(r) }))
}

// defuse breaks up the commands that GitHub's and Azure's runners obey anywhere in a log line.
func defuse(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "##[", `#\u0023[`), "##vso[", `#\u0023vso[`)
}

// Quote puts text that came from no card into a message.
func Quote(text string) string {
	return `"` + Printable(clip.Head(redact.Formats(text), clip.QuoteWidth)) + `"`
}

// Suggest completes an error about an unknown word with the nearest valid one, or with all of them.
func Suggest(word string, valid []string) string {
	if len(valid) == 0 {
		return "there is nothing to choose from"
	}
	word = spelling.Squash(clip.Head(word, clip.QuoteWidth))
	distance := func(other string) int { return levenshtein.ComputeDistance(word, spelling.Squash(other)) }
	length := utf8.RuneCountInString(word)
	nearest := slices.MinFunc(valid, func(a, b string) int { return distance(a) - distance(b) })
	if distance(nearest) <= min(max(2, length/3), length-1) || len(valid) > 12 {
		return `did you mean "` + nearest + `"?`
	}
	return "use one of " + strings.Join(valid, ", ")
}
