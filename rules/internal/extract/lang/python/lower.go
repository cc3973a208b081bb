package python

import (
	"slices"
	"strconv"
	"strings"

	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/syntax"
)

type lowering struct{ file *ir.File }

func lower(source *ir.Source, needed func(string) bool) (*ir.File, error) {
	root, broken, err := syntax.Parse(syntax.Python, source, needed)
	if err != nil {
		return nil, err
	}
	l := lowering{&ir.File{Source: source, Broken: broken}}
	l.file.Body = l.block(root)
	l.file.Doc = l.docstring(root)
	return l.file, nil
}

func (l lowering) docstring(body *syntax.Node) *ir.Node {
	first := body.FirstNamed()
	if text := first.FirstNamed(); first.Is("expression_statement") &&
		(text.Is("string") || text.Is("concatenated_string")) {
		return l.stringLiteral(text)
	}
	return nil
}

func (l lowering) block(s *syntax.Node) *ir.Node { return l.members(s, false) }

func (l lowering) members(s *syntax.Node, inClass bool) *ir.Node {
	block := ir.Make(ir.Block, s.Place())
	for _, statement := range s.Named() {
		switch statement.Kind {
		case "import_statement", "import_from_statement":
			block.Kids = append(block.Kids, l.imports(statement)...)
		case "function_definition", "class_definition", "decorated_definition":
			block.Kids = append(block.Kids, l.definition(statement, inClass))
		case "global_statement", "nonlocal_statement":
			for _, name := range statement.Named() {
				block.Kids = append(block.Kids, ir.Named(ir.Global, name.Text(), name.Span))
			}
		case "pass_statement", "future_import_statement", "type_alias_statement":
		default:
			if lowered := l.statement(statement); lowered.Op != ir.String { // not a docstring
				block.Kids = append(block.Kids, lowered)
			}
		}
	}
	return block
}

func (l lowering) imports(s *syntax.Node) []*ir.Node {
	module := s.Child("module_name").Text()
	if s.Find("wildcard_import") != nil {
		l.file.Stars = append(l.file.Stars, ir.Imported(module, "", s.Span))
		return []*ir.Node{ir.Imported(module, "", s.Span)}
	}
	var imports []*ir.Node
	for _, item := range s.Children("name") {
		name, local := item.Text(), item.Text()
		if item.Kind == "aliased_import" {
			name, local = item.Child("name").Text(), item.Child("alias").Text()
		}
		value := ir.Imported(module, name, item.Span)
		if module == "" {
			value = ir.Imported(name, "", item.Span)
		}
		if top, _, isDotted := strings.Cut(local, "."); isDotted { // import a.b runs a.b, and names a
			imports = append(imports, value)
			local, value = top, ir.Imported(top, "", item.Span)
		}
		imports = append(imports, ir.DeclareName(local, item.Span, value))
	}
	return imports
}

func (l lowering) statement(s *syntax.Node) *ir.Node {
	switch s.Kind {
	case "expression_statement":
		if len(s.Kids) == 1 {
			return l.expr(s.Kids[0])
		}
	case "return_statement":
		if s.FirstNamed() == nil {
			return ir.Make(ir.Return, s.Span, ir.Make(ir.Null, s.Span))
		}
		return ir.Make(ir.Return, s.Span, l.expr(s.FirstNamed()))
	case "raise_statement":
		return ir.Make(ir.Throw, s.Span, l.expr(s.FirstNamed()))
	case "assert_statement":
		return ir.Make(ir.If, s.Span, l.expr(s.FirstNamed()), ir.Make(ir.Block, s.Span),
			ir.Make(ir.Throw, s.Span, ir.Make(ir.Null, s.Span)))
	case "break_statement":
		return ir.Make(ir.Break, s.Span)
	case "continue_statement":
		return ir.Make(ir.Continue, s.Span)
	case "delete_statement":
		return l.delete(l.expr(s.FirstNamed()))
	case "if_statement":
		return l.conditional(append([]*syntax.Node{s}, s.Named()...))
	case "for_statement":
		loop := ir.Make(ir.Loop, s.Span, l.expr(s.Child("left")), l.expr(s.Child("right")), l.block(s.Child("body")))
		loop.Declares = true
		return l.withElse(loop, s)
	case "while_statement":
		step := ir.Make(ir.Block, s.Span)
		return l.withElse(ir.Make(ir.While, s.Span, l.expr(s.Child("condition")), step, l.block(s.Child("body"))), s)
	case "try_statement":
		return l.try(s)
	case "with_statement":
		items := syntax.Each(s.Find("with_clause").Named(), func(item *syntax.Node) *ir.Node {
			return l.expr(item.FirstNamed())
		})
		body := l.block(s.Child("body"))
		ir.Make(ir.List, s.Span, items...).Walk(func(n *ir.Node) bool {
			if n.Op == ir.Call && strings.HasSuffix(n.Kids[0].LastName(), "suppress") {
				body = ir.Make(ir.Try, s.Span, body, ir.Handler(ir.Make(ir.Block, s.Span), n.Kids[1:]...))
			}
			return true
		})
		return ir.Make(ir.Block, s.Span, append(items, body)...)
	case "match_statement":
		return l.match(s)
	}
	return l.expr(s)
}

func (l lowering) delete(target *ir.Node) *ir.Node {
	switch target.Op {
	case ir.List:
		return ir.Make(ir.Block, target.Span, syntax.Each(target.Kids, l.delete)...)
	case ir.Index:
		return ir.InvokePrimitive("pop", target.Span, target.Kids...)
	}
	return ir.Make(ir.Assign, target.Span, target, ir.Make(ir.Undefined, target.Span))
}

// withElse adds the block that runs unless the loop breaks.
func (l lowering) withElse(loop *ir.Node, s *syntax.Node) *ir.Node {
	otherwise := s.Child("alternative")
	if otherwise == nil {
		return loop
	}
	const label = "$else"
	loop.Last().Walk(func(n *ir.Node) bool {
		if n.Op == ir.Break && n.Name == "" {
			n.Name = label
		}
		return n.Op != ir.Loop && n.Op != ir.While && n.Op != ir.Switch
	})
	both := ir.Make(ir.Block, s.Span, loop, l.block(otherwise.Child("body")))
	return ir.Named(ir.Switch, label, s.Span, ir.Make(ir.Case, s.Span, ir.Make(ir.Undefined, s.Span), both))
}

// conditional lowers an if statement, followed by its clauses.
func (l lowering) conditional(clauses []*syntax.Node) *ir.Node {
	otherwise := ir.Make(ir.Block, clauses[0].Span)
	for i, clause := range slices.Backward(clauses) {
		switch {
		case clause.Kind == "else_clause":
			otherwise = l.block(clause.Child("body"))
		case clause.Kind == "elif_clause" || i == 0:
			condition := l.expr(clause.Child("condition"))
			otherwise = ir.Make(ir.If, clause.Span, condition, l.block(clause.Child("consequence")), otherwise)
		}
	}
	return otherwise
}

func (l lowering) try(s *syntax.Node) *ir.Node {
	try := ir.Make(ir.Try, s.Span, l.block(s.Child("body")))
	for _, clause := range s.Named() {
		body := clause.Find("block")
		switch {
		case strings.HasPrefix(clause.Kind, "except"):
			handler, types := l.block(body), clause.Children("value")
			if alias := clause.Child("value").Child("alias"); alias != nil {
				caught := ir.Declare(alias.Span, alias.AsName(), ir.Named(ir.Other, "caught", clause.Span))
				handler.Kids, types[0] = slices.Insert(handler.Kids, 0, caught), types[0].FirstNamed()
			}
			try.Kids = append(try.Kids, ir.Handler(handler, syntax.Each(types, l.expr)...))
		case clause.Kind == "else_clause":
			try.Kids[0].Kids = append(try.Kids[0].Kids, l.block(body))
		case clause.Kind == "finally_clause":
			return ir.Make(ir.Finally, s.Span, try, l.block(body))
		}
	}
	return try
}

// match lowers to ifs, since a break in it leaves the loop around it.
func (l lowering) match(s *syntax.Node) *ir.Node {
	otherwise := ir.Make(ir.Block, s.Span)
	for _, clause := range slices.Backward(s.Child("body").Named()) {
		condition := l.pattern(sequence(clause, "list_pattern", clause.All("case_pattern")), ir.Subject(clause.Span))
		if guard := clause.Child("guard"); guard != nil {
			condition = ir.Make(ir.And, guard.Span, condition, l.expr(guard.FirstNamed()))
		}
		otherwise = ir.Make(ir.If, clause.Span, condition, l.block(clause.Child("consequence")), otherwise)
	}
	subject := l.expr(sequence(s, "list", s.Children("subject")))
	return ir.Make(ir.Block, s.Span, ir.Declare(subject.Span, ir.Subject(subject.Span), subject), otherwise)
}

// sequence returns the only subject of a match or pattern of a case, or else all of them as a node of a kind.
func sequence(s *syntax.Node, kind string, parts []*syntax.Node) *syntax.Node {
	if len(parts) == 1 {
		return parts[0]
	}
	return &syntax.Node{Kind: kind, Span: s.Span, Kids: parts}
}

// pattern returns the condition under which a subject matches.
func (l lowering) pattern(s *syntax.Node, subject *ir.Node) *ir.Node {
	always := ir.Named(ir.Bool, "true", s.Span)
	inner := func(part *syntax.Node) *ir.Node {
		return l.pattern(part, ir.Named(ir.Other, "part "+strconv.Itoa(slices.Index(s.Kids, part)), part.Span,
			ir.Again(subject)))
	}
	switch {
	case s.Kind == "case_pattern" && len(s.Kids) == 1:
		return l.pattern(s.Kids[0], subject)
	case s.Kind == "_":
		return always
	case s.Kind == "union_pattern":
		either := ir.Named(ir.Bool, "false", s.Span)
		for _, option := range s.Named() {
			either = ir.Make(ir.Or, s.Span, either, l.pattern(option, ir.Again(subject)))
		}
		return either
	case s.Kind == "dotted_name" && len(s.Kids) == 1:
		return ir.Make(ir.Cond, s.Span, ir.Declare(s.Span, s.AsName(), subject), always, ir.Named(ir.Bool, "true", s.Span))
	case s.Kind == "class_pattern" && len(s.Kids) > 0:
		fits := ir.Named(ir.Other, s.Kind, s.Span, subject, l.expr(s.Kids[0]))
		return ir.Make(ir.And, s.Span, fits, ir.Named(ir.Other, "parts", s.Span, syntax.Each(s.Kids[1:], inner)...))
	case strings.HasSuffix(s.Kind, "_pattern"):
		fits := ir.Named(ir.Other, s.Kind, s.Span, subject)
		return ir.Make(ir.And, s.Span, fits, ir.Named(ir.Other, "parts", s.Span, syntax.Each(s.Kids, inner)...))
	}
	return ir.Binary("==", s.Span, subject, l.expr(s))
}
