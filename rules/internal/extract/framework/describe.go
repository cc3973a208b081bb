package framework

import (
	"slices"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/sdk"
	"cardscan/rules/internal/extract/term"
	"cardscan/rules/internal/jsontree"
)

// Written is a card of a program that has run, with its tree.
type Written struct {
	Object   *term.Object
	Servings []sdk.Serving
	Root     *jsontree.Node
	Place    func(ir.Span) jsontree.Span
}

// Describe returns what the program shows of the server of a card.
func (h *Host) Describe(card Written) a2a.Server {
	if card.Root == nil {
		return a2a.Server{}
	}
	server := a2a.Server{Contradictions: contradictions(h, card)}
	var d *derivation
	for o := card.Object; o != nil && d == nil; o = o.Base {
		d = h.derived[o]
	}
	if d == nil {
		return server
	}
	server.Framework, server.Defaults, server.AddressRemedy = d.framework, card.Place(d.span), d.addressRemedy
	if len(d.promptTexts)+len(d.prompts) == 0 {
		return server
	}
	server.PromptTexts, server.OtherTexts = card.places(d.promptTexts), card.places(d.otherTexts)
	server.PromptRemedy = adkPromptRemedy
	for _, p := range d.prompts {
		argument := card.Place(p.argument)
		if in := holderOfPrompt(card.Root.Get("skills"), argument, &server); in != nil {
			server.Prompts = append(server.Prompts, a2a.Prompt{In: in, Argument: argument, Message: p.message})
		}
	}
	return server
}

// places returns spans in order, with those that meet as one.
func (w Written) places(spans []ir.Span) []jsontree.Span {
	var all, joined []jsontree.Span
	for _, span := range spans {
		if span.File != nil {
			all = append(all, w.Place(span))
		}
	}
	slices.SortFunc(all, func(a, b jsontree.Span) int { return a.Start - b.Start })
	for _, place := range all {
		if last := len(joined) - 1; last >= 0 && place.Start <= joined[last].End {
			joined[last].End = max(joined[last].End, place.End)
		} else {
			joined = append(joined, place)
		}
	}
	return joined
}

// holderOfPrompt returns the description that has a prompt, or the list if that skill is not always there. It returns
// nil if the program has replaced it.
func holderOfPrompt(skills *jsontree.Node, argument jsontree.Span, server *a2a.Server) *jsontree.Node {
	for _, skill := range skills.Elements() {
		if description := skill.Get("description"); description != nil && description.KeySpan == argument {
			return description
		}
	}
	isPrompt := func(piece jsontree.Piece) bool { return server.IsPrompt(piece.Span) }
	if skills != nil && slices.ContainsFunc(skills.Origin.Texts, func(text *jsontree.Node) bool {
		return slices.ContainsFunc(text.Pieces(), isPrompt)
	}) {
		return skills
	}
	return nil
}
