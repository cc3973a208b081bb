package redact

import (
	"strings"
	"unicode"

	"cardscan/rules/internal/secret"
)

// Source masks whatever could be a credential in source code. The length in bytes stays.
func Source(code string) string {
	const shortestGenerated = 20
	matches := append(secret.Find(code), findAssigned(code)...)
	for start, word := range secret.Words(code, "_+/=-", shortestGenerated) {
		if looksGenerated(word) {
			matches = append(matches, secret.Match{Start: start, End: start + len(word)})
		}
	}
	return Star(code, matches)
}

// looksGenerated reports whether letters and digits alternate more often than they do in a name.
func looksGenerated(word string) bool {
	const enough = 5
	word = strings.ReplaceAll(strings.ToLower(word), "a2a", "a")
	switches := 0
	for i := 1; i < len(word); i++ {
		before := rune(word[i-1])
		after := rune(word[i])
		if unicode.IsDigit(before) && unicode.IsLetter(after) || unicode.IsLetter(before) && unicode.IsDigit(after) {
			switches++
		}
	}
	return switches >= enough
}

// BrokenJSON masks, generously, whatever could be a credential in a file that is not JSON.
func BrokenJSON(text string) string {
	return Star(text, append(secret.Find(text), secret.Suspects(text)...))
}
