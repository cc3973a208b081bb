package rules

import (
	"fmt"
	"strings"

	"cardscan/rules/internal/clip"
)

// How many characters a message shows of one value, and of the place of one.
const (
	quoteWidth = clip.QuoteWidth
	labelWidth = 2 * quoteWidth
)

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
