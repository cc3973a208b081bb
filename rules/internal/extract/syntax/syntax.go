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
func (s *Node) Named() []*Node {
	var kids []*Node
	s.first(func(kid *Node) bool {
		if kid.IsNamed {
			kids = append(kids, kid)
		}
		return false
	})
	return kids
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

// Each lowers a list of nodes.
func Each(nodes []*Node, lower func(*Node) *ir.Node) []*ir.Node {
	lowered := make([]*ir.Node, len(nodes))
	for i, s := range nodes {
		lowered[i] = lower(s)
	}
	return lowered
}

// Block lowers a list of statements, each of which may become any number of them.
func Block(span ir.Span, statements []*Node, lower func(*Node) []*ir.Node) *ir.Node {
	block := ir.Make(ir.Block, span)
	for _, statement := range statements {
		block.Kids = append(block.Kids, lower(statement)...)
	}
	return block
}

// Other lowers syntax that has no form of its own. All of it is kept, so that a pin sees a change in it.
func Other(s *Node, lower func(*Node) *ir.Node) *ir.Node {
	switch {
	case s == nil:
		return ir.Make(ir.Undefined, ir.Span{})
	case s.Kind == "ERROR":
		return ir.Named(ir.Other, "error", s.Span)
	case len(s.Kids) == 0:
		return ir.Named(ir.Other, s.Text(), s.Span)
	}
	return ir.Named(ir.Other, s.Kind, s.Span, Each(s.Kids, lower)...)
}
