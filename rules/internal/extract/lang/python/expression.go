package python

import (
	"slices"
	"strings"

	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/syntax"
)

func (l lowering) expr(s *syntax.Node) *ir.Node {
	if s == nil {
		return syntax.Other(s, nil)
	}
	switch s.Kind {
	case "string", "concatenated_string":
		return l.stringLiteral(s)
	case "integer", "float":
		return ir.Named(ir.Number, s.Text(), s.Span)
	case "none":
		return ir.Make(ir.Null, s.Span)
	case "attribute":
		return ir.Named(ir.Attr, s.Child("attribute").Text(), s.Span, l.expr(s.Child("object")))
	case "dotted_name":
		value := l.expr(s.FirstNamed())
		for _, part := range s.Kids[min(1, len(s.Kids)):] {
			value = ir.Named(ir.Attr, part.Text(), s.Span, value)
		}
		return value
	case "call":
		return l.call(s)
	case "keyword_argument":
		return ir.Keyed(s.Child("name").Text(), s.Child("name").Place(), l.expr(s.Child("value")))
	case "pair":
		return ir.Make(ir.Field, s.Span, l.expr(s.Child("key")), l.expr(s.Child("value")))
	case "list_splat", "dictionary_splat", "list_splat_pattern":
		return ir.Make(ir.Spread, s.Span, l.expr(s.FirstNamed()))
	case "list", "tuple", "set", "expression_list", "pattern_list", "tuple_pattern", "list_pattern":
		return ir.Make(ir.List, s.Span, syntax.Each(s.Named(), l.expr)...)
	case "dictionary":
		return ir.Collect(s.Span, syntax.Each(s.Named(), l.expr))
	case "list_comprehension", "generator_expression", "set_comprehension", "dictionary_comprehension":
		return l.comprehension(s)
	case "lambda":
		return ir.Lambda(s.Span, l.params(s), l.expr(s.Child("body")))
	case "yield":
		value := l.expr(s.FirstNamed())
		if s.Find("from") != nil {
			value = ir.Make(ir.Spread, s.Span, value)
		}
		return ir.Make(ir.Yield, s.Span, value)
	case "block":
		return l.block(s)
	case "assignment", "augmented_assignment", "named_expression", "as_pattern":
		return l.assignment(s)
	}
	return l.operation(s, s.Named())
}

func (l lowering) assignment(s *syntax.Node) *ir.Node {
	switch s.Kind {
	case "named_expression":
		return ir.Declare(s.Span, l.expr(s.Child("name")), l.expr(s.Child("value")))
	case "as_pattern": // with value as alias
		return ir.Declare(s.Span, l.expr(s.Child("alias").FirstNamed()), l.expr(s.FirstNamed()))
	case "augmented_assignment":
		operator := s.Child("operator").Text()
		if operator != "+=" && operator != "|=" { // these two change a list or a dict in place
			operator = strings.TrimSuffix(operator, "=")
		}
		return ir.Update(operator, s.Span, l.expr(s.Child("left")), l.expr(s.Child("right")))
	}
	value := l.expr(s.Child("right"))
	if s.Child("right") == nil {
		value = ir.Make(ir.Unset, s.Span)
	}
	return ir.Declare(s.Span, l.expr(s.Child("left")), ir.Typed(s.Child("type").Text(), value))
}

func (l lowering) operation(s *syntax.Node, kids []*syntax.Node) *ir.Node {
	operator := s.Child("operator").Text()
	switch {
	case len(kids) == 1 && (s.Kind == "parenthesized_expression" || s.Kind == "await"):
		return l.expr(kids[0])
	case len(kids) == 1 && s.Kind == "not_operator":
		return ir.Named(ir.Operator, "!", s.Span, l.expr(kids[0]))
	case len(kids) == 3 && s.Kind == "conditional_expression":
		return ir.Make(ir.Cond, s.Span, l.expr(kids[1]), l.expr(kids[0]), l.expr(kids[2]))
	case len(kids) != 2:
	case s.Kind == "subscript" && kids[1].Kind == "slice":
		return l.slice(s.Span, l.expr(kids[0]), kids[1])
	case s.Kind == "comparison_operator":
		return comparison(strings.Join(strings.Fields(s.Child("operators").Text()), " "), s.Span,
			l.expr(kids[0]), l.expr(kids[1]))
	case operator == "or":
		return ir.Make(ir.Or, s.Span, syntax.Each(kids, l.expr)...)
	case operator == "and":
		return ir.Make(ir.And, s.Span, syntax.Each(kids, l.expr)...)
	}
	return syntax.Expression(s, kids, l.expr)
}

func comparison(operator string, span ir.Span, a, b *ir.Node) *ir.Node {
	switch operator {
	case "is":
		operator = "=="
	case "is not":
		operator = "!="
	case "not in":
		return ir.Named(ir.Operator, "!", span, ir.Named(ir.Operator, "in", span, a, b))
	}
	return ir.Named(ir.Operator, operator, span, a, b)
}

func (l lowering) slice(span ir.Span, of *ir.Node, bounds *syntax.Node) *ir.Node {
	args := []*ir.Node{of, ir.Make(ir.Null, span)}
	for _, part := range bounds.Kids {
		if part.Kind == ":" {
			args = append(args, ir.Make(ir.Null, span))
		} else {
			args[len(args)-1] = l.expr(part)
		}
	}
	return ir.InvokePrimitive("slice", span, args...)
}

func (l lowering) call(s *syntax.Node) *ir.Node {
	callee := l.expr(s.Child("function"))
	args := []*syntax.Node{s.Child("arguments")} // a generator may stand alone
	if args[0].Is("argument_list") {
		args = args[0].Named()
	}
	call := ir.Invoke(s.Span, callee, syntax.Each(args, l.expr)...)
	switch {
	case callee.Op == ir.Name && callee.Name == "super":
		return ir.Make(ir.Super, s.Span)
	case callee.Op != ir.Attr:
	case callee.Name == "add_argument": // the parser of argparse stands for the namespace that it returns
		name, setting := optionOf(call)
		return ir.Make(ir.Assign, s.Span, ir.Named(ir.Attr, name, s.Span, callee.Kids[0]), setting)
	case callee.Name == "parse_args" && len(args) == 0:
		return callee.Kids[0]
	case callee.Name == "parse_known_args" && len(args) == 0:
		return ir.Make(ir.List, s.Span, callee.Kids[0])
	}
	return call
}

// comprehension lowers to the generator that it stands for.
func (l lowering) comprehension(s *syntax.Node) *ir.Node {
	item := l.expr(s.Child("body"))
	if item.Op == ir.Field {
		item.Op = ir.List
	}
	statement := ir.Make(ir.Yield, item.Span, item)
	for _, clause := range slices.Backward(s.Named()) {
		switch clause.Kind {
		case "if_clause":
			statement = ir.When(l.expr(clause.FirstNamed()), statement)
		case "for_in_clause":
			statement = ir.Make(ir.Loop, clause.Span, l.expr(clause.Child("left")), l.expr(clause.Child("right")),
				ir.Make(ir.Block, s.Span, statement))
			statement.Declares = true
		}
	}
	items := ir.Immediately(s.Span, statement)
	switch s.Kind {
	case "dictionary_comprehension":
		return ir.InvokePrimitive("map of", s.Span, items)
	case "set_comprehension":
		return ir.InvokePrimitive("unique", s.Span, items)
	}
	return items
}

func (l lowering) stringLiteral(s *syntax.Node) *ir.Node {
	literals := []*syntax.Node{s}
	if s.Kind == "concatenated_string" {
		literals = s.Named()
	}
	var parts []*ir.Node
	for _, literal := range literals {
		prefix := strings.ToLower(literal.Find("string_start").Text())
		decode := syntax.LenientEscape
		if strings.Contains(prefix, "r") {
			decode = nil
		}
		for _, part := range literal.Named() {
			switch {
			case part.Kind == "string_content":
				pieces := syntax.Unescape(part.Span, decode)
				for i := 0; i < len(pieces) && strings.Contains(prefix, "f"); i++ {
					pieces[i].Text = strings.ReplaceAll(strings.ReplaceAll(pieces[i].Text, "{{", "{"), "}}", "}")
				}
				parts = append(parts, &ir.Node{Op: ir.String, Span: part.Span, Pieces: pieces})
			case part.Kind != "interpolation":
			case len(part.Kids) == 1:
				parts = append(parts, l.expr(part.Kids[0]))
			default: // the text of a format is no node of its own
				format := part.Span.Part(part.FirstNamed().Place().End, part.Span.End)
				parts = append(parts, ir.Named(ir.Other, format.Text(), part.Span, syntax.Each(part.Kids, l.expr)...))
			}
		}
	}
	return ir.Template(s.Span, parts)
}
