package java

import (
	"slices"
	"strings"

	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/syntax"
)

type lowering struct{ file *ir.File }

func lower(source *ir.Source, _ func(string) bool) (*ir.File, error) {
	root, broken, err := syntax.Parse(syntax.Java, source, nil)
	if err != nil {
		return nil, err
	}
	l := lowering{&ir.File{Source: source, Broken: broken, Stars: []*ir.Node{ir.Imported(".", "", ir.Span{File: source})}}}
	l.file.Body = l.block(root)
	return l.file, nil
}

func (l lowering) block(s *syntax.Node) *ir.Node { return syntax.Body(s, l.statements) }

func (l lowering) statements(s *syntax.Node) []*ir.Node {
	switch s.Kind {
	case "package_declaration", "annotation_type_declaration":
		return nil
	case "import_declaration":
		return l.imported(s)
	case "class_declaration", "interface_declaration", "record_declaration", "enum_declaration":
		return []*ir.Node{ir.Declare(s.Span, s.Child("name").AsName(), l.class(s, s.Child("body")))}
	case "local_variable_declaration":
		return l.variables(s, nil)
	}
	return []*ir.Node{l.statement(s)}
}

func (l lowering) imported(s *syntax.Node) []*ir.Node {
	from, class, members := splitImport(s.FirstNamed().Text())
	value := ir.Imported(from, class, s.Span)
	for _, member := range members {
		value = ir.Named(ir.Attr, member, s.Span, value)
	}
	if s.Find("asterisk") != nil {
		l.file.Stars = append(l.file.Stars, value)
		return nil
	}
	name := value.LastName()
	if !ir.IsCapitalized(name) {
		name += "()"
	}
	return []*ir.Node{ir.DeclareName(name, s.Span, value)}
}

func (l lowering) statement(s *syntax.Node) *ir.Node {
	switch s.Kind {
	case "switch_expression":
		return l.switchOn(s, false)
	case "enhanced_for_statement":
		loop := ir.Make(ir.Loop, s.Span, l.expr(s.Child("name")), l.expr(s.Child("value")), l.block(s.Child("body")))
		loop.Declares = true
		return loop
	case "try_statement", "try_with_resources_statement":
		return l.try(s)
	case "explicit_constructor_invocation":
		callee := ir.Named(ir.Attr, "constructor", s.Span, l.expr(s.Child("constructor")))
		return ir.Invoke(s.Span, callee, l.arguments(s)...)
	}
	return syntax.Statement(s, l.expr, l.block)
}

func (l lowering) try(s *syntax.Node) *ir.Node {
	body := ir.Make(ir.Block, s.Span)
	for _, resource := range s.Child("resources").Named() {
		body.Kids = append(body.Kids,
			ir.Declare(resource.Span, l.expr(resource.Child("name")), l.expr(resource.Child("value"))))
	}
	body.Kids = append(body.Kids, l.block(s.Child("body")))
	try := ir.Make(ir.Try, s.Span, body)
	for _, clause := range s.All("catch_clause") {
		types := clause.Find("catch_formal_parameter").Find("catch_type")
		try.Kids = append(try.Kids, ir.Handler(l.block(clause.Child("body")), l.expr(types)))
	}
	return ir.Make(ir.Finally, s.Span, try, l.block(s.Find("finally_clause").FirstNamed()))
}

// switchOn lowers a switch. One that has a value returns it.
func (l lowering) switchOn(s *syntax.Node, hasValue bool) *ir.Node {
	var cases []*ir.Node
	for _, group := range s.Child("body").Named() {
		var labels []*ir.Node
		for _, label := range group.All("switch_label") {
			labels = append(labels, syntax.Each(label.Named(), l.label)...)
		}
		statements := slices.DeleteFunc(group.Named(), func(part *syntax.Node) bool { return part.Kind == "switch_label" })
		body := syntax.Block(group.Span, statements, l.statements)
		switch {
		case group.Kind != "switch_rule":
		case hasValue && len(statements) == 1 && statements[0].Kind == "expression_statement":
			body.Kids[0] = ir.Make(ir.Return, group.Span, body.Kids[0])
		default:
			body.Kids = append(body.Kids, ir.Make(ir.Break, group.Span))
		}
		cases = append(cases, ir.Make(ir.Case, group.Span, ir.MatchesAny(group.Span, labels), body))
	}
	return ir.SwitchOn(s.Span, l.expr(s.Child("condition")), cases)
}

// label lowers the label of a case, where the constant of an enum stands by its bare name.
func (l lowering) label(s *syntax.Node) *ir.Node {
	if s.Kind == "identifier" && s.Text() == strings.ToUpper(s.Text()) {
		return ir.InvokePrimitive("label", s.Span, s.AsName(), ir.Literal(s.Text(), s.Span))
	}
	return l.expr(s)
}
