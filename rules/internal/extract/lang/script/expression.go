package script

import (
	"strings"

	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/syntax"
)

func (l lowering) expr(s *syntax.Node) *ir.Node {
	if s == nil {
		return syntax.Other(s, nil)
	}
	switch s.Kind {
	case "meta_property":
		return s.AsName()
	case "string", "template_string":
		return l.stringLiteral(s)
	case "number":
		return ir.Named(ir.Number, s.Text(), s.Span)
	case "null":
		return ir.Make(ir.Null, s.Span)
	case "undefined":
		return ir.Make(ir.Undefined, s.Span)
	case "regex":
		return ir.InvokePrimitive("pattern", s.Span, ir.Literal(s.Text(), s.Span))
	case "member_expression":
		return ir.Named(ir.Attr, s.Child("property").Text(), s.Span, l.expr(s.Child("object")))
	case "subscript_expression":
		return ir.Make(ir.Index, s.Span, l.expr(s.Child("object")), l.expr(s.Child("index")))
	case "call_expression", "new_expression":
		return l.call(s)
	case "arrow_function":
		return l.function(s, ir.Function)
	case "function_expression", "generator_function":
		return l.function(s, ir.Method)
	case "class":
		return l.class(s)
	case "statement_block":
		return l.block(s)
	case "yield_expression":
		value := l.expr(s.FirstNamed())
		if s.Find("*") != nil {
			value = ir.Make(ir.Spread, s.Span, value)
		}
		return ir.Make(ir.Yield, s.Span, value)
	}
	return l.literal(s)
}

// literal lowers lists and objects, and the patterns that take them apart.
func (l lowering) literal(s *syntax.Node) *ir.Node {
	switch s.Kind {
	case "array", "array_pattern":
		return l.array(s)
	case "object", "object_pattern":
		return ir.Collect(s.Span, syntax.Each(s.Named(), l.expr))
	case "pair", "pair_pattern", "enum_assignment":
		return ir.Make(ir.Field, s.Span, l.key(s.FirstNamed()), l.expr(s.Child("value")))
	case "shorthand_property_identifier", "shorthand_property_identifier_pattern":
		return ir.Keyed(s.Text(), s.Span, s.AsName())
	case "method_definition":
		return ir.Make(ir.Field, s.Span, l.key(s.Child("name")), l.function(s, ir.Method))
	case "object_assignment_pattern", "assignment_pattern":
		target := l.expr(s.Child("left"))
		if target.Op == ir.Field {
			target.Kids[1] = ir.Make(ir.Else, s.Span, target.Kids[1], l.expr(s.Child("right")))
			return target
		}
		return ir.Make(ir.Else, s.Span, target, l.expr(s.Child("right")))
	case "spread_element", "rest_pattern":
		return ir.Make(ir.Spread, s.Span, l.expr(s.FirstNamed()))
	}
	return l.operation(s, s.Named())
}

// array keeps the places that a pattern skips, as in [, second].
func (l lowering) array(s *syntax.Node) *ir.Node {
	list := ir.Make(ir.List, s.Span)
	end := s.Span.Start
	for _, item := range s.Named() {
		between := s.Span.Part(end, max(end, item.Span.Start)).Text()
		if s.Kind == "array_pattern" && !strings.Contains(between, "/") {
			for range strings.Count(between, ",") - min(1, len(list.Kids)) {
				list.Kids = append(list.Kids, ir.Make(ir.Undefined, item.Span))
			}
		}
		list.Kids = append(list.Kids, l.expr(item))
		end = item.Span.End
	}
	return list
}

func (l lowering) key(s *syntax.Node) *ir.Node {
	if s.Is("property_identifier") {
		return ir.Literal(s.Text(), s.Span)
	}
	return l.expr(s)
}

func (l lowering) operation(s *syntax.Node, kids []*syntax.Node) *ir.Node {
	const transparent = "parenthesized_expression await_expression non_null_expression as_expression " +
		"computed_property_name template_substitution expression_statement"
	switch {
	case len(kids) == 1 && s.Child("operator").Is("delete"):
		return ir.Make(ir.Assign, s.Span, l.expr(kids[0]), ir.Make(ir.Undefined, s.Span))
	case len(kids) == 1 && ir.Listed(s.Kind, transparent):
		return l.expr(kids[0])
	case len(kids) != 2:
	case s.Kind == "as_expression" || s.Kind == "satisfies_expression":
		return ir.Typed(kids[1].Text(), l.expr(kids[0]))
	case s.Kind == "type_assertion":
		return ir.Typed(kids[0].Text(), l.expr(kids[1]))
	}
	return syntax.Expression(s, kids, l.expr)
}

func (l lowering) call(s *syntax.Node) *ir.Node {
	callee := s.FirstNamed()
	call := ir.Invoke(s.Span, l.expr(callee))
	if s.Kind == "new_expression" {
		call.Op = ir.New
	}
	args := s.Child("arguments")
	given := args.Named()
	if args.Is("template_string") {
		call.Kids = append(call.Kids, ir.Named(ir.Other, "tagged", args.Span, l.expr(args)))
		given = args.All("template_substitution")
	}
	call.Kids = append(call.Kids, syntax.Each(given, l.expr)...)
	switch {
	case callee.Is("super"):
		call.Kids[0] = ir.Named(ir.Attr, "constructor", callee.Span, call.Kids[0])
	case callee.Text() != "require" && !callee.Is("import"):
	case len(call.Kids) > 1 && call.Kids[1].Op == ir.String:
		return ir.Imported(l.module(args.FirstNamed()), "", s.Span)
	default:
		call.Kids[0] = ir.Named(ir.Primitive, "import", callee.Span)
	}
	return call
}

func (l lowering) stringLiteral(s *syntax.Node) *ir.Node {
	var parts []*ir.Node
	start := s.Span.Start + 1
	literal := func(end int) {
		if span := s.Span.Part(start, end); start < end {
			parts = append(parts, &ir.Node{Op: ir.String, Span: span, Pieces: syntax.Unescape(span, escape)})
		}
	}
	for _, kid := range s.All("template_substitution") {
		literal(kid.Span.Start)
		parts = append(parts, l.expr(kid))
		start = kid.Span.End
	}
	literal(s.Span.End - 1)
	return ir.Template(s.Span, parts)
}

func escape(text string) (string, int) {
	if digits, _, closed := strings.Cut(text[:min(len(text), 12)], "}"); closed && strings.HasPrefix(text, `\u{`) {
		return syntax.CodePoint(digits[3:], 16), len(digits) + 1
	}
	if decoded, size := syntax.CommonEscape(text); size > 0 && text[1] != 'a' && text[1] != 'U' {
		return decoded, size
	}
	return "", 1
}
