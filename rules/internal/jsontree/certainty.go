package jsontree

import (
	"iter"
	"slices"
	"strings"
)

// Certainty says how much of a value its source proves. Every value of a JSON file is Known.
// Less certain ones compare greater.
type Certainty uint8

// The levels of certainty. That of a list or an object is only about which items it has.
const (
	Known   Certainty = iota
	Default           // the value unless a flag, an argument or the environment gives another
	Partial           // a string with holes, or a list or an object that may have more items
	Unknown           // the kind is Opaque
)

// Known reports whether the value and all that it holds are exactly as the tree has them. An absent value is known.
func (n *Node) Known() bool { return n.LeastCertain() == Known }

// LeastCertain returns the lowest certainty of the value and all that it holds.
func (n *Node) LeastCertain() Certainty { return n.origin().LeastCertain }

// origin is the value's Origin, to be read. An absent value, and one of a JSON file, get an empty one.
func (n *Node) origin() *Origin {
	if n == nil || n.Origin == nil {
		return &noOrigin
	}
	return n.Origin
}

var noOrigin Origin

// Open reports whether the value may hold items that the tree does not have.
func (n *Node) Open() bool {
	return n != nil && (n.Kind == Opaque || n.Certainty == Partial && n.Kind != String)
}

// Lacks reports whether the value is proven to have no such field.
func (n *Node) Lacks(name string) bool { return !n.Open() && n.Field(name) == nil }

// Implied reports whether a library fills the value in, so that nobody wrote it.
func (n *Node) Implied() bool { return n.origin().Implied }

// Omitted reports whether a library leaves the value out, so that no client sees it.
func (n *Node) Omitted() bool { return n.origin().Omitted }

// Unset reports whether the value is only the empty one that a library writes for a field that nothing sets.
func (n *Node) Unset() bool { return n.origin().Unset }

// Repeats reports whether the value is a library's copy of another value of the document.
func (n *Node) Repeats() bool { return n.origin().Repeats }

// Origin says how source code gives a value. The values of a JSON file have none.
type Origin struct {
	LeastCertain            Certainty // of the value and all that it holds
	Implied                 bool
	Omitted, Unset, Repeats bool
	Keyword                 bool    // its key is a Python keyword argument
	Pieces                  []Piece // of a string
	Expression              string  // to show, for a value that is not Known; it holds no credential

	Texts []*Node // other strings that may flow into the value

	IsSecret bool // one of Texts that its place in the source marks as a credential

	// With nothing set from outside, a Partial list has just its items, and an Unknown member is not there.
	IsSettled bool

	Slice string   // a digest of all that a value depends on, if it is not Known
	Code  []string // the lines that give it, each after its path; they hold no credential

	// Handling is an Unknown value that stands for what the program does with the root: how a server gets it,
	// and what else does. It is nil if there is nothing of the kind.
	Handling *Node
}

// Text joins the pieces of a string, with each hole as ${expression}.
func (o *Origin) Text() string {
	var text strings.Builder
	for _, piece := range o.Pieces {
		if piece.Certainty == Unknown {
			text.WriteString("${" + piece.Text + "}")
		} else {
			text.WriteString(piece.Text)
		}
	}
	return text.String()
}

// Uncertain reports whether the value itself is not known, and not only because it is a part of a default.
func (n *Node) Uncertain() bool {
	inDefault := n.Parent != nil && n.Parent.Certainty == Default && n.Certainty == Default
	return n.Certainty != Known && !inDefault
}

// Slice is a digest of all that the value depends on. A value that is Known has none.
func (n *Node) Slice() string { return n.origin().Slice }

// Handling is that of the value's Origin, or nil.
func (n *Node) Handling() *Node { return n.origin().Handling }

// Written returns the items that are neither implied nor omitted.
func (n *Node) Written() []*Node {
	isSkipped := func(item *Node) bool { return item.Implied() || item.Omitted() }
	if !slices.ContainsFunc(n.Items, isSkipped) {
		return n.Items
	}
	return slices.DeleteFunc(slices.Clone(n.Items), isSkipped)
}

// Flows yields the other strings that may flow into the value, each with the value's own place in the tree.
func (n *Node) Flows() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for _, text := range n.origin().Texts {
			text.Key = n.Key
			text.Parent = n.Parent
			text.Index = n.Index
			if !yield(text) {
				return
			}
		}
	}
}

// Adopt completes a value that is built from source code, once it has its items.
func (n *Node) Adopt() {
	n.Origin.LeastCertain = n.Certainty
	for i, item := range n.Items {
		item.Parent = n
		item.Index = i
		n.Origin.LeastCertain = max(n.Origin.LeastCertain, item.LeastCertain())
	}
	n.indexMembers()
}

// Piece is a part of a string in source code: text that is Known, text that is a Default, or an Unknown hole.
type Piece struct {
	Text      string // for a hole, its expression
	Span      Span
	Certainty Certainty
}

// Pieces returns the parts of a string in source code, and nothing for any other value.
func (n *Node) Pieces() []Piece { return n.origin().Pieces }

// TextWith returns a string's value with hole in the place of each piece whose certainty is least or lower.
func (n *Node) TextWith(hole string, least Certainty) string {
	if n.Known() {
		return n.Text
	}
	var text strings.Builder
	for _, piece := range n.Pieces() {
		if piece.Certainty >= least {
			text.WriteString(hole)
		} else {
			text.WriteString(piece.Text)
		}
	}
	return text.String()
}
