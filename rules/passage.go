package rules

import "cardscan/rules/internal/jsontree"

// passage is a string value or a key. In code it may also be a string that flows into a value.
type passage struct {
	node  *jsontree.Node
	key   bool
	flows bool   // node is not in the tree, but has the place of the value that it flows into
	hole  string // what stands for each part of it that is not known
}

const (
	textHole       = " "    // the words on both sides may make one sentence
	credentialHole = "${X}" // no credential has this in it
)

func (p passage) text() string {
	if p.key {
		return p.node.Key
	}
	if p.node.Origin == nil {
		return p.node.Text
	}
	return p.node.TextWith(p.hole, jsontree.Unknown)
}

// locator maps ranges of the passage's text to the file.
func (c *Card) locator(p passage) jsontree.Locator {
	if p.key {
		return c.tree.KeyLocator(p.node)
	}
	return c.tree.Locator(p.node, len(p.hole))
}

// passages yields every string, and every key but the spec's own, so that no shape hides text from a rule.
func (c *Card) passages(yield func(passage) bool) {
	if c.tree.Root == nil {
		return
	}
	for n := range c.tree.Root.All() {
		if n.Key != "" && !n.SchemaKey && !yield(passage{node: n, key: true}) {
			return
		}
		if n.Kind == jsontree.String && !yield(passage{node: n, hole: textHole}) {
			return
		}
		for text := range n.Flows() {
			if !yield(passage{node: text, flows: true, hole: textHole}) {
				return
			}
		}
	}
}

// passageNote is a note about a part of a passage's text.
func (p *pass) passageNote(text passage, start, end int, message string) note {
	locator := p.Card.locator(text)
	return note{at: text.node, span: locator.Span(start, end), cause: text.text(), message: message}
}
