package syntax

import (
	"strings"

	"cardscan/rules/internal/extract/ir"
)

// The syntax that the grammars spell alike. A language lowers what is its own, and hands the rest to these.

// Each lowers a list of nodes.
func Each[Syntax any](nodes []Syntax, lower func(Syntax) *ir.Node) []*ir.Node {
	lowered := make([]*ir.Node, len(nodes))
	for i, s := range nodes {
		lowered[i] = lower(s)
	}
	return lowered
}

// Block lowers a list of statements, each of which may become any number of them.
func Block[Syntax any](span ir.Span, statements []Syntax, lower func(Syntax) []*ir.Node) *ir.Node {
	block := ir.Make(ir.Block, span)
	for _, statement := range statements {
		block.Kids = append(block.Kids, lower(statement)...)
	}
	return block
}

// Body lowers a block in braces, or the one statement that stands in its place.
func Body(s *Node, lower func(*Node) []*ir.Node) *ir.Node {
	if s != nil && !ir.Listed(s.Kind, "statement_block block program constructor_body") {
		return Block(s.Span, []*Node{s}, lower)
	}
	return Block(s.Place(), s.Named(), lower)
}

// Statement lowers a statement of the C family.
func Statement(s *Node, expr, block func(*Node) *ir.Node) *ir.Node {
	switch s.Kind {
	case "expression_statement", "static_initializer":
		return expr(s.FirstNamed())
	case "return_statement", "yield_statement":
		return ir.Make(ir.Return, s.Span, expr(s.FirstNamed()))
	case "throw_statement":
		return ir.Make(ir.Throw, s.Span, expr(s.FirstNamed()))
	case "break_statement":
		return ir.Named(ir.Break, s.FirstNamed().Text(), s.Span)
	case "continue_statement":
		return ir.Named(ir.Continue, s.FirstNamed().Text(), s.Span)
	case "labeled_statement":
		return ir.Label(s.FirstNamed().Text(), block(s.Kids[len(s.Kids)-1]))
	case "if_statement":
		otherwise := s.Child("alternative")
		if otherwise.Is("else_clause") {
			otherwise = otherwise.FirstNamed()
		}
		return ir.Make(ir.If, s.Span, expr(s.Child("condition")), block(s.Child("consequence")), block(otherwise))
	case "for_statement", "while_statement", "do_statement":
		return while(s, expr, block)
	}
	return expr(s)
}

func while(s *Node, expr, block func(*Node) *ir.Node) *ir.Node {
	condition := ir.Named(ir.Bool, "true", s.Span)
	if written := s.Child("condition"); written != nil && written.Kind != "empty_statement" {
		condition = expr(written)
	}
	step := expr(s.Child("increment"))
	if updates := s.Children("update"); len(updates) > 0 {
		step = ir.Make(ir.Block, s.Span, Each(updates, expr)...)
	}
	if s.Kind == "do_statement" {
		step = ir.Make(ir.If, s.Span, condition, ir.Make(ir.Block, s.Span), ir.Make(ir.Break, s.Span))
		condition = ir.Named(ir.Bool, "true", s.Span)
	}
	loop := ir.Make(ir.While, s.Span, condition, step, block(s.Child("body")))
	start := Block(s.Span, append(s.Children("initializer"), s.Children("init")...), func(s *Node) []*ir.Node {
		return block(s).Kids // what it declares stays visible in the loop
	})
	start.Kids = append(start.Kids, loop)
	return start
}

// Expression lowers a name, a constant or an operator. The operands are the node's named children.
func Expression(s *Node, operands []*Node, expr func(*Node) *ir.Node) *ir.Node {
	switch operator := s.Child("operator").Text(); {
	case s.Kind == "identifier":
		return s.AsName()
	case s.Kind == "this":
		return ir.Make(ir.This, s.Span)
	case s.Kind == "super":
		return ir.Make(ir.Super, s.Span)
	case s.Kind == "true" || s.Kind == "false":
		return ir.Named(ir.Bool, s.Kind, s.Span)
	case len(operands) == 1 && s.Kind == "update_expression":
		if s.Find("--") != nil {
			return ir.Count("-", s.Span, expr(operands[0]))
		}
		return ir.Count("+", s.Span, expr(operands[0]))
	case len(operands) == 1 && (s.Kind == "unary_expression" || s.Kind == "unary_operator"):
		return ir.Named(ir.Operator, operator, s.Span, expr(operands[0]))
	case len(operands) == 3 && s.Kind == "ternary_expression":
		return ir.Make(ir.Cond, s.Span, Each(operands, expr)...)
	case len(operands) != 2:
	case s.Kind == "subscript" || s.Kind == "array_access":
		return ir.Make(ir.Index, s.Span, Each(operands, expr)...)
	case s.Kind == "assignment_expression" && (operator == "" || operator == "="):
		return ir.Make(ir.Assign, s.Span, Each(operands, expr)...)
	case s.Kind == "assignment_expression" || s.Kind == "augmented_assignment_expression":
		return ir.Update(strings.TrimSuffix(operator, "="), s.Span, expr(operands[0]), expr(operands[1]))
	case s.Kind == "binary_expression" || s.Kind == "binary_operator":
		if operator == "===" || operator == "!==" {
			operator = operator[:2]
		}
		return ir.Binary(operator, s.Span, expr(operands[0]), expr(operands[1]))
	}
	return Other(s, expr)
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

// StoreParameter returns this.x = x, for a parameter that is a field too.
func StoreParameter(param *ir.Node) *ir.Node {
	field := ir.Named(ir.Attr, param.Kids[0].Name, param.Span, ir.Make(ir.This, param.Span))
	return ir.Make(ir.Assign, param.Span, field, ir.Again(param.Kids[0]))
}
