package java

import (
	"strings"

	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/syntax"
)

func (l lowering) arguments(s *syntax.Node) []*ir.Node {
	return syntax.Each(s.Child("arguments").Named(), l.expr)
}

func (l lowering) expr(s *syntax.Node) *ir.Node {
	if s == nil {
		return syntax.Other(s, nil)
	}
	switch s.Kind {
	case "type_identifier":
		return s.AsName()
	case "string_literal", "character_literal":
		return stringLiteral(s)
	case "decimal_integer_literal", "decimal_floating_point_literal":
		return ir.Named(ir.Number, strings.TrimRight(s.Text(), "lLfFdD"), s.Span)
	case "null_literal":
		return ir.Make(ir.Null, s.Span)
	case "field_access":
		if text := s.Text(); text == "Boolean.TRUE" || text == "Boolean.FALSE" {
			return ir.Named(ir.Bool, strings.ToLower(ir.LastSegment(text)), s.Span)
		}
		return ir.Named(ir.Attr, s.Child("field").Text(), s.Span, l.expr(s.Child("object")))
	case "method_invocation":
		name := s.Child("name")
		callee := ir.Named(ir.Name, name.Text()+"()", name.Place())
		if object := s.Child("object"); object != nil {
			callee = ir.Named(ir.Attr, name.Text(), s.Span.Part(s.Span.Start, name.Place().End), l.expr(object))
		}
		return ir.Invoke(s.Span, callee, l.arguments(s)...)
	case "object_creation_expression":
		return l.creation(s, l.expr(s.Child("type")))
	case "array_initializer":
		return ir.Make(ir.List, s.Span, syntax.Each(s.Named(), l.expr)...)
	case "element_value_pair":
		return ir.Keyed(s.Child("key").Text(), s.Child("key").Place(), l.expr(s.Child("value")))
	case "lambda_expression":
		return l.function(s, s.Child("parameters"))
	case "method_reference":
		return l.methodReference(s)
	case "switch_expression":
		return ir.Immediately(s.Span, l.switchOn(s, true))
	case "block":
		return l.block(s)
	}
	return l.operation(s, s.Named())
}

// creation lowers a new expression or a constant of an enum. One with a body makes a subclass.
func (l lowering) creation(s *syntax.Node, class *ir.Node) *ir.Node {
	if body := s.Find("class_body"); body != nil {
		subclass := l.class(s, body)
		subclass.Kids = []*ir.Node{class, subclass.Last()}
		class = subclass
	}
	return ir.Make(ir.New, s.Span, append([]*ir.Node{class}, l.arguments(s)...)...)
}

// methodReference lowers skills::add to it -> skills.add(it).
func (l lowering) methodReference(s *syntax.Node) *ir.Node {
	kids := s.Named()
	argument := func() *ir.Node { return ir.Named(ir.Name, "$it", s.Span) }
	var result *ir.Node
	switch {
	case len(kids) == 1 && s.Find("new") != nil:
		result = ir.Make(ir.New, s.Span, l.expr(kids[0]), argument())
	case len(kids) != 2:
		return syntax.Other(s, l.expr)
	case kids[0].Kind == "identifier" && isNamedLikeType(kids[0].Text()):
		result = ir.InvokePrimitive("refer", s.Span, l.expr(kids[0]), ir.Literal(kids[1].Text(), kids[1].Span), argument())
	default:
		result = ir.Invoke(s.Span, ir.Named(ir.Attr, kids[1].Text(), s.Span, l.expr(kids[0])), argument())
	}
	return ir.Lambda(s.Span, []*ir.Node{ir.Make(ir.Param, s.Span, argument())}, result)
}

// isNamedLikeType tells Skill from the variable skills and the constant SKILLS.
func isNamedLikeType(name string) bool {
	return ir.IsCapitalized(name) && name != strings.ToUpper(name)
}

func (l lowering) operation(s *syntax.Node, kids []*syntax.Node) *ir.Node {
	switch {
	case s.Kind == "cast_expression" || s.Kind == "array_creation_expression" && s.Child("value") != nil:
		return l.expr(s.Child("value"))
	case s.Kind == "generic_type" || s.Kind == "parenthesized_expression":
		return l.expr(s.FirstNamed())
	case len(kids) == 2 && s.Kind == "scoped_type_identifier":
		return ir.Named(ir.Attr, kids[1].Text(), s.Span, l.expr(kids[0]))
	}
	return syntax.Expression(s, kids, l.expr)
}

func stringLiteral(s *syntax.Node) *ir.Node {
	const blockQuote = `"""`
	literal := ir.Make(ir.String, s.Span)
	if !strings.HasPrefix(s.Text(), blockQuote) || len(s.Text()) < 2*len(blockQuote) {
		literal.Pieces = syntax.Unescape(s.Span.Part(s.Span.Start+1, s.Span.End-1), escape)
		return literal
	}
	// The closing quotes count as a line when the indentation of a text block is removed.
	_, body, _ := strings.Cut(strings.ReplaceAll(s.Text(), "\r\n", "\n"), "\n")
	lines := strings.Split(strings.TrimSuffix(ir.Dedent(body, 0), blockQuote), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " \t")
	}
	dedented := &ir.Source{Text: strings.Join(lines, "\n")}
	literal.Pieces = syntax.Unescape(dedented.Whole(), escape)
	literal.Pieces = ir.Locate(literal.Text(), s.Span)
	return literal
}

func escape(text string) (string, int) {
	if text[1] == 's' {
		return " ", 2
	}
	return syntax.LenientEscape(text)
}
