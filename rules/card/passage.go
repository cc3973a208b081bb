package card

import (
	"strings"

	"cardscan/rules/internal/jsontree"
)

// Passage is a string value or a key. In code it may also be a string that flows into a value.
type Passage struct {
	Node  *jsontree.Node
	Key   bool
	flows bool   // node is not in the tree, but has the place of the value that it flows into
	hole  string // what stands for each part of it that is not known

	blanked string // the text, if some of it is left out
}

const (
	textHole       = " "    // the words on both sides may make one sentence
	credentialHole = "${X}" // no credential has this in it
)

// Text returns the passage's words.
func (p Passage) Text() string {
	if p.Key {
		return p.Node.Key
	}
	if p.blanked != "" {
		return p.blanked
	}
	return p.Node.TextWith(p.hole, jsontree.Unknown)
}

// AuthorsText returns a passage with spaces in the place of what a framework puts into a skill: its own words, and the
// instructions that it copies. Those are orders for the agent itself, which CARD-039 reports.
func (c *Card) AuthorsText(p Passage) Passage {
	server := &c.tree.Server
	if p.Key || server.Framework == "" || !strings.HasPrefix(p.Node.Pointer(), "/skills") {
		return p
	}
	var text strings.Builder
	for _, piece := range p.Node.Pieces() {
		switch {
		case piece.Certainty == jsontree.Unknown:
			text.WriteString(p.hole)
		case piece.Span == server.Defaults, len(server.Prompts) > 0 && server.IsPrompt(piece.Span):
			text.WriteString(strings.Repeat(" ", len(piece.Text)))
		default:
			text.WriteString(piece.Text)
		}
	}
	p.blanked = text.String()
	return p
}

// Locator maps ranges of the passage's text to the file.
func (c *Card) Locator(p Passage) jsontree.Locator {
	if p.Key {
		return c.tree.KeyLocator(p.Node)
	}
	return c.tree.Locator(p.Node, len(p.hole))
}

// Passages yields every string, and every key but the spec's own, so that no shape hides text from a rule.
func (c *Card) Passages(yield func(Passage) bool) {
	if c.tree.Root == nil {
		return
	}
	for n := range c.tree.Root.All() {
		if n.Key != "" && !n.SchemaKey && !yield(Passage{Node: n, Key: true}) {
			return
		}
		if n.Kind == jsontree.String && !yield(Passage{Node: n, hole: textHole}) {
			return
		}
		for text := range n.Flows() {
			if !yield(Passage{Node: text, flows: true, hole: textHole}) {
				return
			}
		}
	}
}
