package redact

import (
	"iter"
	"strings"
	"unicode"

	"cardscan/rules/internal/secret"
)

// Source masks whatever could be a credential in source code. The length in bytes stays.
func Source(code string) string { return Star(code, findInSource(code)) }

func findInSource(code string) []secret.Match {
	const shortestGenerated = 20
	matches := append(secret.Find(code), findAssigned(code)...)
	for start, word := range words(code, "_+/=-") {
		if len(word) >= shortestGenerated && looksGenerated(word) {
			matches = append(matches, secret.Match{Start: start, End: start + len(word)})
		}
	}
	return matches
}

// words yields each run of ASCII letters, digits and these marks, with its offset.
func words(code, marks string) iter.Seq2[int, string] {
	isInWord := func(c byte) bool {
		return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' || strings.IndexByte(marks, c) >= 0
	}
	return func(yield func(int, string) bool) {
		start := 0
		for end := 0; end <= len(code); end++ {
			if end < len(code) && isInWord(code[end]) {
				continue
			}
			if end > start && !yield(start, code[start:end]) {
				return
			}
			start = end + 1
		}
	}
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
