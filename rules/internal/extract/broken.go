package extract

import (
	"slices"
	"strings"
	"unicode/utf8"

	"cardscan/rules/internal/extract/ir"
)

// What a syntax error may do to a card.

func doesNotParse(span ir.Span) Unchecked {
	if !utf8.ValidString(span.File.Text) {
		return Unchecked{span.Start, "the file is not UTF-8, so a card in it cannot be read", "Save the file as UTF-8."}
	}
	return Unchecked{
		span.Start, "a syntax error here may affect a card", "Fix the syntax error, or add this file to exclude.",
	}
}

// mayAffect reports whether a line that did not parse is in a card, or mentions a name that the card's code uses.
func (r *reader) mayAffect(line ir.Span, v *version) bool {
	if len(r.own.Broken) > ir.MaxBroken || line.Touches(v.declared) {
		return true
	}
	used := map[string]bool{holderOf(v.site): true}
	definitions := map[string][]*ir.Node{}
	r.own.Body.Walk(func(n *ir.Node) bool {
		if n.Op == ir.Assign {
			definitions[targetName(n.Kids[0])] = append(definitions[targetName(n.Kids[0])], n)
		}
		return true
	})
	isTouched := false
	for queue := []*ir.Node{v.site}; len(queue) > 0; queue = queue[1:] {
		isTouched = isTouched || line.Touches(queue[0].Span)
		queue[0].Walk(func(n *ir.Node) bool {
			if name := n.LastName(); n.Op == ir.Name && n.Imported() == nil && !used[name] && !strings.HasPrefix(name, "Agent") {
				used[name] = true
				queue = append(queue, definitions[name]...)
			}
			return true
		})
	}
	return isTouched || slices.ContainsFunc(ir.Words(line.Text()), func(word string) bool { return used[word] })
}

// hiddenByError names a card in the text that was not read. An error may hide one that is far from it.
func (r *reader) hiddenByError(cards []*version) []Unchecked {
	broken := r.own.Broken
	if len(broken) == 0 || len(r.file.Unchecked) > 0 {
		return nil
	}
	for _, found := range cardsInText(r.focus, r.focus.Text, r.focus.Text) {
		touches := found.Lines().Touches
		wasRead := slices.ContainsFunc(cards, func(v *version) bool { return touches(v.declared) })
		if near := slices.IndexFunc(broken, touches); !wasRead && (len(cards) == 0 || near >= 0) {
			return []Unchecked{doesNotParse(broken[max(near, 0)])}
		}
	}
	return nil
}
