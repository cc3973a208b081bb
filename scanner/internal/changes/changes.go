// Package changes says what became of each card between two versions of a repository. It does no I/O.
package changes

import (
	"cmp"
	"path"
	"slices"
)

// Card is what tells one agent from another.
type Card struct {
	ID        string
	Digest    string   // empty if the card cannot be read
	Name      string   // may be empty
	Endpoints []string // only those that a public client can call, since many agents share a private one

	// Stray marks a card that is there but that no scan checks. It counts only as the place to which another has moved.
	Stray bool

	// Unknown marks an earlier card that cannot be recognized, and must not be lost. Any new card may be that one.
	Unknown bool
}

// Kind is what happened to a card.
type Kind string

// The kinds of change. A moved card may have changed too.
const (
	Added   Kind = "added"
	Removed Kind = "removed"
	Changed Kind = "changed"
	Moved   Kind = "moved"
)

// Change is one card's fate. Before is the zero Card if it was added, and After if it was removed.
type Change struct {
	Kind          Kind
	Before, After Card
}

// Compare lists the cards that differ between two versions, in order of id.
//
// A card whose id is gone has moved if another id gains its digest, or else its name, or else one of its endpoints.
// git's own rename detection would miss a card that was also reformatted.
func Compare(before, after []Card) []Change {
	earlier, later := byID(before), byID(after)
	lost := slices.DeleteFunc(sorted(before), func(card Card) bool { return later[card.ID].ID != "" })
	origins := findOrigins(lost, sorted(after), earlier)

	var changes []Change
	moved := map[string]bool{}
	for _, card := range after {
		was, existed := earlier[card.ID]
		origin, hasOrigin := origins[card.ID]
		switch {
		case hasOrigin:
			moved[origin.ID] = true
			changes = append(changes, Change{Moved, origin, card})
		case !existed && !card.Stray:
			changes = append(changes, Change{Kind: Added, After: card})
		case existed && (was.Digest != card.Digest || card.Digest == "" || card.Stray):
			changes = append(changes, Change{Changed, was, card})
		}
	}
	for _, card := range lost {
		if !moved[card.ID] {
			changes = append(changes, Change{Kind: Removed, Before: card})
		}
	}
	slices.SortFunc(changes, func(a, b Change) int { return cmp.Compare(a.ID(), b.ID()) })
	return changes
}

// ID is the card's latest id.
func (c Change) ID() string { return cmp.Or(c.After.ID, c.Before.ID) }

func byID(cards []Card) map[string]Card {
	index := make(map[string]Card, len(cards))
	for _, card := range cards {
		index[card.ID] = card
	}
	return index
}

// sorted puts stray cards last, so that a move to where scans look wins over a copy that they do not see.
func sorted(cards []Card) []Card {
	return slices.SortedFunc(slices.Values(cards), func(a, b Card) int {
		switch {
		case a.Stray == b.Stray:
			return cmp.Compare(a.ID, b.ID)
		case a.Stray:
			return 1
		}
		return -1
	})
}

// traits are the ways to recognize a card, the surest first.
var traits = [...]func(Card) []string{
	func(c Card) []string { return []string{c.Digest} },
	func(c Card) []string { return []string{c.Name} },
	func(c Card) []string { return c.Endpoints },
}

// Resembles reports whether one card would be recognized as the other after a move.
func (c Card) Resembles(other Card) bool {
	for _, traitsOf := range traits {
		for _, trait := range traitsOf(c) {
			if trait != "" && slices.Contains(traitsOf(other), trait) {
				return true
			}
		}
	}
	return other.Unknown
}

// findOrigins maps the id of each card that has moved to what it was.
func findOrigins(lost, arrivals []Card, earlier map[string]Card) map[string]Card {
	if len(lost) == 0 {
		return nil
	}
	origins, taken := map[string]Card{}, map[string]bool{}
	match := func(lost []Card, traitsOf func(Card) []string) {
		// Among cards that are alike, one in a folder of the same name is the likeliest origin.
		for _, sameFolder := range [...]bool{true, false} {
			waiting := queueByTrait(lost, traitsOf, sameFolder)
			for _, card := range arrivals {
				was, existed := earlier[card.ID]
				for _, trait := range traitsOf(card) {
					if _, found := origins[card.ID]; found || existed && slices.Contains(traitsOf(was), trait) {
						continue
					}
					if origin, ok := waiting.take(keyOf(card, trait, sameFolder), taken); ok {
						origins[card.ID] = origin
					}
				}
			}
		}
	}
	for _, traitsOf := range traits {
		match(lost, traitsOf)
	}
	// The lost cards that cannot be recognized go to the new cards that are left.
	unknown := slices.DeleteFunc(slices.Clone(lost), func(card Card) bool { return !card.Unknown })
	match(unknown, func(Card) []string { return []string{"any card"} })
	return origins
}

type key struct{ trait, folder string }

func keyOf(card Card, trait string, withFolder bool) key {
	if !withFolder {
		return key{trait: trait}
	}
	folder := path.Dir(card.ID)
	if path.Base(folder) == ".well-known" {
		folder = path.Dir(folder)
	}
	return key{trait, path.Base(folder)}
}

// queues hand out each card once, so that moving many alike cards takes linear time.
type queues map[key][]Card

func queueByTrait(cards []Card, traitsOf func(Card) []string, withFolder bool) queues {
	waiting := queues{}
	for _, card := range cards {
		for _, trait := range traitsOf(card) {
			if trait != "" {
				k := keyOf(card, trait, withFolder)
				waiting[k] = append(waiting[k], card)
			}
		}
	}
	return waiting
}

func (q queues) take(k key, taken map[string]bool) (Card, bool) {
	for len(q[k]) > 0 {
		card := q[k][0]
		q[k] = q[k][1:]
		if !taken[card.ID] {
			taken[card.ID] = true
			return card, true
		}
	}
	return Card{}, false
}
