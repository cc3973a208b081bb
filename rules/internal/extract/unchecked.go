package extract

import (
	"slices"
	"strings"

	"cardscan/rules/internal/extract/ir"
)

// A card that cannot be read is named, so that a scan which passes does not seem to cover it.

// onlyServed returns the note for a card that only its server can show.
func onlyServed(offset int, why string) Unchecked {
	return Unchecked{offset, why, `Check the running server with "cardscan URL", or add this file to exclude.`}
}

func dependsOnUnread(card ir.Span, name string) Unchecked {
	return Unchecked{
		card.Start, "this card may depend on " + name + ", which cannot be read, so a change there goes unseen",
		"Keep what the card needs in a regular file of the repository, within the size limits.",
	}
}

// unreadCards returns the places that make a card which the evaluator does not see. The program may be nil.
func (r *reader) unreadCards(p *program, cards []*version) []Unchecked {
	unread := r.hiddenByError(cards)
	r.own.Body.Walk(func(n *ir.Node) bool {
		if isCardInString(n) && (len(cards) == 0 || n.Parent.Op != ir.Call) { // a call may have parsed it
			unread = append(unread, onlyServed(n.Span.Start, "this card is JSON inside a string"))
		} else if r.isMaker(n, cards) {
			unread = append(unread, madeAtRunTime(importedName(n), n.Parent.Span.Start))
		}
		return true
	})
	for i := 0; p != nil && len(cards)+len(unread)+len(r.file.Elsewhere) == 0 && i < len(p.host.Unread); i++ {
		if span := p.host.Unread[i].Span; r.isFocus(span.File) {
			unread = append(unread, onlyServed(span.Start, "the card that is served here is only known at run time"))
		}
	}
	slices.SortFunc(unread, func(a, b Unchecked) int { return a.Offset - b.Offset })
	return unread[:min(len(unread), maxCards)]
}

func isCardInString(n *ir.Node) bool {
	const shortest = 40
	if n.Op != ir.String || n.Span.End-n.Span.Start <= shortest {
		return false
	}
	text := strings.TrimSpace(n.Text())
	return strings.HasPrefix(text, "{") && hasCardKeys(text, `"`) && !isForAnyAgent(text)
}
