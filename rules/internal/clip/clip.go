// Package clip shortens text for a message, and marks the cut with an ellipsis.
package clip

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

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

// List joins the names of the first few things.
func List[T any](things []T, name func(T) string) string {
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
