package a2a

import (
	"slices"

	"cardscan/rules/internal/jsontree"
)

// Server is what source code shows of the server of a card, beyond the card itself.
type Server struct {
	Framework     string        // that derives the card, or ""
	Defaults      jsontree.Span // the place of every text that the framework fills in
	AddressRemedy string        // names the arguments that set the address

	Prompts      []Prompt
	PromptRemedy string
	PromptTexts  []jsontree.Span // where the text of the prompts is written; in order, and apart
	OtherTexts   []jsontree.Span // the same for the text that the card would have without them

	Contradictions []Contradiction
}

// Prompt is an agent's instruction that a framework copies into a card.
type Prompt struct {
	In       *jsontree.Node
	Argument jsontree.Span
	Message  string
}

// Contradiction is a claim of a card that the code of its server does not keep.
type Contradiction struct{ Pointer, Message, Remedy, Cause string }

// IsPrompt reports whether the text at a place is in the card only as a part of a prompt.
func (s *Server) IsPrompt(text jsontree.Span) bool {
	isIn := func(places []jsontree.Span) bool {
		at, _ := slices.BinarySearchFunc(places, text.End, func(place jsontree.Span, end int) int { return place.End - end })
		return at < len(places) && places[at].Start <= text.Start
	}
	return isIn(s.PromptTexts) && !isIn(s.OtherTexts)
}

// KeepShared drops the contradictions that another server of the card does not have, since that one may keep the claim.
func (s *Server) KeepShared(other *Server) {
	s.Contradictions = slices.DeleteFunc(slices.Clone(s.Contradictions), func(c Contradiction) bool {
		return !slices.Contains(other.Contradictions, c)
	})
}
