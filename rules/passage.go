package rules

import "cardscan/rules/internal/jsontree"

// passage is a string value or a key.
type passage struct {
	node *jsontree.Node
	key  bool
}

func (p passage) text() string {
	if p.key {
		return p.node.Key
	}
	return p.node.Text
}

func (p passage) literal() jsontree.Span {
	if p.key {
		return p.node.KeySpan
	}
	return p.node.Span
}

// passages yields every string and key, so that no shape hides text from a rule.
func (c *Card) passages(yield func(passage) bool) {
	if c.tree.Root == nil {
		return
	}
	for n := range c.tree.Root.All() {
		if n.Key != "" && !yield(passage{n, true}) || n.Kind == jsontree.String && !yield(passage{n, false}) {
			return
		}
	}
}

// passageNote is a note about a part of a passage's text.
func (p *pass) passageNote(text passage, start, end int, message string) note {
	locator := p.tree.Locator(text.literal())
	return note{at: text.node, span: locator.Span(start, end), cause: text.text(), message: message}
}
