// Package syntax parses with tree-sitter, and has what the languages share in lowering its trees and their literals.
package syntax

import "cardscan/rules/internal/extract/ir"

// Grammar names a parser of tree-sitter.
type Grammar uint8

// The grammars.
const (
	Python Grammar = iota
	TypeScript
	TSX
	Java
	grammars
)

// Node is a node of a tree-sitter tree, copied into Go. Comments and brackets are left out.
// Its methods may be called on nil.
type Node struct {
	Kind    string // for a keyword or an operator, its text
	Field   string
	Span    ir.Span
	IsNamed bool
	Kids    []*Node
}

func (s *Node) first(wanted func(*Node) bool) *Node {
	if s != nil {
		for _, kid := range s.Kids {
			if wanted(kid) {
				return kid
			}
		}
	}
	return nil
}

func (s *Node) all(wanted func(*Node) bool) (kids []*Node) {
	for i := 0; s != nil && i < len(s.Kids); i++ {
		if wanted(s.Kids[i]) {
			kids = append(kids, s.Kids[i])
		}
	}
	return kids
}

// Child returns the child in a field, or nil.
func (s *Node) Child(field string) *Node {
	return s.first(func(kid *Node) bool { return kid.Field == field })
}

// Find returns the first child of a kind, or nil.
func (s *Node) Find(kind string) *Node {
	return s.first(func(kid *Node) bool { return kid.Kind == kind })
}

// FirstNamed returns the first of Named, or nil.
func (s *Node) FirstNamed() *Node { return s.first(func(kid *Node) bool { return kid.IsNamed }) }

// Named returns the children that are neither keywords nor operators.
func (s *Node) Named() []*Node { return s.all(func(kid *Node) bool { return kid.IsNamed }) }

// All returns the children of a kind.
func (s *Node) All(kind string) []*Node {
	return s.all(func(kid *Node) bool { return kid.Kind == kind })
}

// Children returns those in a field.
func (s *Node) Children(field string) []*Node {
	return s.all(func(kid *Node) bool { return kid.Field == field })
}

// Is reports whether the node is there and of a kind.
func (s *Node) Is(kind string) bool { return s != nil && s.Kind == kind }

// Text returns the source of the node.
func (s *Node) Text() string { return s.Place().Text() }

// Place returns where the node is.
func (s *Node) Place() ir.Span {
	if s == nil {
		return ir.Span{}
	}
	return s.Span
}

// AsName lowers an identifier.
func (s *Node) AsName() *ir.Node { return ir.Named(ir.Name, s.Text(), s.Place()) }
