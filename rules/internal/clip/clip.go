// Package clip shortens text for a message, and marks the cut with an ellipsis.
package clip

import "unicode/utf8"

// QuoteWidth is how many characters of one value a message shows.
const QuoteWidth = 80

// Head keeps the first characters of text.
func Head(text string, characters int) string {
	for i := range text {
		if characters <= 0 {
			return text[:i] + "…"
		}
		characters--
	}
	return text
}

// Tail keeps the last characters of text.
func Tail(text string, characters int) string {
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
