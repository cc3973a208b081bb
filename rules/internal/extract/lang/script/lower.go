package script

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/syntax"
)

type lowering struct{ file *ir.File }

func lower(source *ir.Source, needed func(string) bool) (*ir.File, error) {
	// Only one grammar reads JSX, and only the other reads <Type>value.
	grammar := syntax.TSX
	if strings.HasSuffix(strings.ToLower(source.Path), "ts") {
		grammar = syntax.TypeScript
	}
	root, broken, err := syntax.Parse(grammar, source, needed)
	if err != nil {
		return nil, err
	}
	l := lowering{&ir.File{Source: source, Broken: broken}}
	l.file.Body = l.block(root)
	return l.file, nil
}

func (l lowering) block(s *syntax.Node) *ir.Node { return syntax.Body(s, l.statements) }

// statements lowers a statement, which may declare any number of names.
func (l lowering) statements(s *syntax.Node) []*ir.Node {
	declare := func(value *ir.Node) []*ir.Node {
		return []*ir.Node{ir.Declare(s.Span, s.Child("name").AsName(), value)}
	}
	switch s.Kind {
	case "interface_declaration", "type_alias_declaration", "ambient_declaration", "function_signature",
		"empty_statement", "hash_bang_line":
		return nil
	case "import_statement":
		return l.imports(s)
	case "export_statement":
		l.file.HasExports = true
		return l.exports(s)
	case "lexical_declaration", "variable_declaration":
		declarations := syntax.Each(s.Named(), l.declarator)
		for _, declaration := range declarations {
			declaration.LeavesBlock = s.Kind == "variable_declaration"
		}
		return declarations
	case "function_declaration", "generator_function_declaration":
		if strings.Contains(s.Text(), "this.") {
			return declare(l.function(s, ir.Method))
		}
		return declare(l.function(s, ir.Function))
	case "class_declaration", "abstract_class_declaration":
		return append(declare(l.class(s)), l.decorators(s)...)
	case "enum_declaration":
		return declare(ir.Collect(s.Span, l.enumMembers(s.Child("body").Named())))
	case "internal_module": // a namespace
		return declare(ir.Named(ir.Class, s.Child("name").Text(), s.Span, l.block(s.Child("body"))))
	case "expression_statement":
		if s.FirstNamed().Is("internal_module") {
			return l.statements(s.FirstNamed())
		}
	}
	return []*ir.Node{l.statement(s)}
}

func (l lowering) enumMembers(members []*syntax.Node) (fields []*ir.Node) {
	before := ir.Named(ir.Number, "-1", ir.Span{})
	for _, s := range members {
		field := l.expr(s)
		if s.Kind != "enum_assignment" {
			next := ir.Named(ir.Other, strconv.Itoa(len(fields)), s.Span)
			if number, err := strconv.Atoi(before.Name); err == nil && before.Op == ir.Number {
				next = ir.Named(ir.Number, strconv.Itoa(number+1), s.Span)
			}
			field = ir.Keyed(s.Text(), s.Span, next)
		}
		fields, before = append(fields, field), field.Last()
	}
	return fields
}

func (l lowering) module(source *syntax.Node) string {
	return strings.TrimPrefix(l.expr(source).Text(), "node:")
}

func (l lowering) imports(s *syntax.Node) []*ir.Node {
	if c := s.Find("import_require_clause"); c != nil { // import name = require(…)
		return []*ir.Node{ir.Declare(c.Span, c.FirstNamed().AsName(), ir.Imported(l.module(c.Child("source")), "", c.Span))}
	}
	module := l.module(s.Child("source"))
	clauses := s.Find("import_clause").Named()
	if len(clauses) == 0 {
		return []*ir.Node{ir.Imported(module, "", s.Span)}
	}
	var imports []*ir.Node
	add := func(local *syntax.Node, member string, item *syntax.Node) {
		value := ir.Imported(module, member, item.Span)
		if s.Find("type") != nil || item.Find("type") != nil {
			value.Role = ir.TypeOnly
		}
		imports = append(imports, ir.Declare(item.Span, local.AsName(), value))
	}
	for _, clause := range clauses {
		switch clause.Kind {
		case "identifier":
			add(clause, "default", clause)
		case "namespace_import":
			add(clause.FirstNamed(), "", clause)
		default:
			for _, item := range clause.Named() {
				add(aliasOf(item), item.Child("name").Text(), item)
			}
		}
	}
	return imports
}

func aliasOf(item *syntax.Node) *syntax.Node { return cmp.Or(item.Child("alias"), item.Child("name")) }

func (l lowering) exports(s *syntax.Node) []*ir.Node {
	export := func(name string, value *ir.Node) *ir.Node { return ir.DeclareName(ir.Exported(name), s.Span, value) }
	if declaration := s.Child("declaration"); declaration != nil {
		declaration.Kids = append(declaration.Kids, s.All("decorator")...)
		declared := l.statements(declaration)
		if s.Find("default") != nil && len(declared) > 0 {
			declared = append(declared, export("default", declaration.Child("name").AsName()))
		}
		return declared
	}
	if s.Find("=") != nil { // export = value
		exports := ir.Named(ir.Attr, "exports", s.Span, ir.Named(ir.Name, "module", s.Span))
		return []*ir.Node{ir.Make(ir.Assign, s.Span, exports, l.expr(s.FirstNamed()))}
	}
	if value := s.Child("value"); value != nil {
		return []*ir.Node{ir.DeclareName("default", s.Span, l.expr(value))}
	}
	module := l.module(s.Child("source"))
	var exports []*ir.Node
	switch namespace := s.Find("namespace_export"); {
	case s.Find("type") != nil:
		return nil
	case namespace != nil:
		exports = append(exports, export(namespace.FirstNamed().Text(), ir.Imported(module, "", s.Span)))
	case s.Find("*") != nil:
		l.file.Stars = append(l.file.Stars, ir.Imported(module, "", s.Span))
		exports = append(exports, ir.Imported(module, "", s.Span))
	}
	for _, item := range s.Find("export_clause").Named() {
		value := item.Child("name").AsName()
		if module != "" {
			value = ir.Imported(module, value.Name, item.Span)
		}
		exports = append(exports, export(aliasOf(item).Text(), value))
	}
	return exports
}

func annotation(s *syntax.Node) string { return strings.TrimLeft(s.Text(), ": \t") }

func (l lowering) declarator(s *syntax.Node) *ir.Node {
	value := l.expr(s.Child("value"))
	if s.Child("value") == nil {
		value.Span = s.Span
	}
	if value.Op == ir.Func && value.Name == "" {
		value.Name = s.Child("name").Text()
	}
	return ir.Declare(s.Span, l.expr(s.Child("name")), ir.Typed(annotation(s.Child("type")), value))
}

func (l lowering) statement(s *syntax.Node) *ir.Node {
	switch s.Kind {
	case "switch_statement":
		return ir.SwitchOn(s.Span, l.expr(s.Child("value")), syntax.Each(s.Child("body").Named(), l.switchCase))
	case "for_in_statement":
		collection := l.expr(s.Child("right"))
		if s.Child("operator").Text() == "in" {
			collection = ir.InvokePrimitive("keys", collection.Span, collection)
		}
		loop := ir.Make(ir.Loop, s.Span, l.expr(s.Child("left")), collection, l.block(s.Child("body")))
		loop.Declares = s.Child("kind") != nil
		return loop
	case "try_statement":
		try := ir.Make(ir.Try, s.Span, l.block(s.Child("body")))
		if handler := s.Child("handler"); handler != nil {
			caught := ir.Declare(handler.Span, l.expr(handler.Child("parameter")), ir.Named(ir.Other, "caught", s.Span))
			try.Kids = append(try.Kids, ir.Make(ir.Block, handler.Span, caught, l.block(handler.Child("body"))))
		}
		return ir.Make(ir.Finally, s.Span, try, l.block(s.Child("finalizer").Child("body")))
	}
	return syntax.Statement(s, l.expr, l.block)
}

func (l lowering) switchCase(s *syntax.Node) *ir.Node {
	labels := syntax.Each(s.Children("value"), l.expr)
	body := slices.DeleteFunc(s.Named(), func(kid *syntax.Node) bool { return kid.Field == "value" })
	return ir.Make(ir.Case, s.Span, ir.MatchesAny(s.Span, labels), syntax.Block(s.Span, body, l.statements))
}
