package extract

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"path"
	"strconv"
	"strings"
)

func golang() language {
	return language{
		name:             "go",
		suffixes:         []string{".go"},
		lower:            lowerGo,
		structsAreValues: true,
		fieldsAreRenamed: true,
	}
}

type goFile struct {
	*program
	text  string
	file  *token.File
	types map[string]ast.Expr
}

func lowerGo(text, _ string) (*program, error) {
	files := token.NewFileSet()
	tree, err := parser.ParseFile(files, "", text, parser.SkipObjectResolution)
	f := goFile{
		program: &program{structs: map[string]map[string]structTag{}},
		text:    text,
		file:    files.File(tree.FileStart),
		types:   map[string]ast.Expr{},
	}
	var faults scanner.ErrorList
	if errors.As(err, &faults) {
		for _, fault := range faults {
			offset := min(fault.Pos.Offset, len(text))
			f.broken = append(f.broken, wholeLines(text, Span{offset, offset}))
		}
	}
	if !f.survey(tree) {
		return nil, errTooComplex
	}
	f.body = newNode(opBlock, Span{0, len(text)})
	var entryPoints []*node
	for _, declaration := range tree.Decls {
		lowered := f.declaration(declaration, true)
		f.body.kids = append(f.body.kids, lowered...)
		if function, ok := declaration.(*ast.FuncDecl); ok && function.Recv == nil {
			call := newNode(opCall, f.span(function.Name), reread(lowered[0].kids[0]))
			switch function.Name.Name {
			case "init":
				entryPoints = append([]*node{call}, entryPoints...)
			case "main":
				entryPoints = append(entryPoints, call)
			}
		}
	}
	f.body.kids = append(f.body.kids, entryPoints...)
	return f.program, nil
}

// survey notes the types of a file and the code that the parser skipped. It reports whether the file is within limits.
func (f goFile) survey(tree *ast.File) bool {
	count := 0
	depth := 0
	deepest := 0
	ast.Inspect(tree, func(n ast.Node) bool {
		switch n := n.(type) {
		case nil:
			depth--
			return true
		case *ast.TypeSpec:
			f.types[n.Name.Name] = n.Type
			f.noteStruct(n.Name.Name, n.Type)
		case *ast.BadDecl, *ast.BadStmt, *ast.BadExpr:
			if len(f.broken) <= maxBrokenRead {
				f.broken = append(f.broken, wholeLines(f.text, f.span(n)))
			}
		}
		count++
		depth++
		deepest = max(deepest, depth)
		return deepest <= maxSyntaxDepth
	})
	return deepest <= maxSyntaxDepth && count <= maxSyntaxNodes
}

func (f goFile) span(n ast.Node) Span {
	start := f.file.Offset(n.Pos())
	return Span{start, max(start, f.file.Offset(n.End()))}
}

func (f goFile) declaration(declaration ast.Decl, isGlobal bool) []*node {
	var lowered []*node
	switch d := declaration.(type) {
	case *ast.FuncDecl:
		function := f.function(d.Recv, d.Type, d.Body, f.span(d))
		function.name = d.Name.Name
		name := d.Name.Name
		if function.role == roleMethod {
			name = function.kids[0].typeName + "." + name
		} else if name == "init" {
			name += "(" + strconv.Itoa(f.span(d).Start) + ")" // there may be several
		}
		lowered = append(lowered, declareNode(f.span(d), namedNode(opName, name, f.span(d.Name)), function))
	case *ast.GenDecl:
		for _, spec := range d.Specs {
			switch spec := spec.(type) {
			case *ast.ImportSpec:
				lowered = append(lowered, f.importSpec(spec))
			case *ast.ValueSpec:
				lowered = append(lowered, f.valueSpec(spec, isGlobal)...)
			}
		}
	}
	return lowered
}

func (f goFile) importSpec(spec *ast.ImportSpec) *node {
	full := strings.Trim(spec.Path.Value, "\"`")
	local := path.Base(full)
	if _, err := strconv.Atoi(strings.TrimPrefix(local, "v")); err == nil {
		local = path.Base(path.Dir(full))
	}
	if spec.Name != nil {
		local = spec.Name.Name
	}
	return importNode(local, full, f.span(spec))
}

func (f goFile) valueSpec(spec *ast.ValueSpec, isGlobal bool) []*node {
	var declarations []*node
	for i, name := range spec.Names {
		value := newNode(opUnset, f.span(name))
		switch {
		case len(spec.Values) == len(spec.Names):
			value = f.expr(spec.Values[i])
		case len(spec.Values) > 0:
			value = f.result(spec.Values[0], i)
		case !isGlobal: // another file of the package may set a global
			value = f.zero(spec.Type, f.span(spec))
		}
		declarations = append(declarations, declareNode(f.span(spec), f.expr(name), value))
	}
	return declarations
}

// result is one of the values of a call that returns several. Only the first is followed.
func (f goFile) result(call ast.Expr, i int) *node {
	if i == 0 {
		return f.expr(call)
	}
	return namedNode(opOther, "result", f.span(call))
}

func (f goFile) function(receiver *ast.FieldList, signature *ast.FuncType, body *ast.BlockStmt, span Span) *node {
	function := newNode(opFunc, span)
	var fields []*ast.Field
	if receiver != nil && len(receiver.List) > 0 {
		function.role = roleMethod
		fields = receiver.List[:1:1]
	}
	if signature.Params != nil {
		fields = append(fields, signature.Params.List...)
	}
	for _, field := range fields {
		names := field.Names
		if len(names) == 0 {
			names = []*ast.Ident{{NamePos: field.Pos(), Name: "_"}}
		}
		for _, name := range names {
			param := newNode(opParam, f.span(name), f.expr(name))
			param.typeName = strings.TrimPrefix(f.source(field.Type), "*")
			if strings.HasPrefix(param.typeName, "...") {
				param.name = "*"
			}
			function.kids = append(function.kids, param)
		}
	}
	block := newNode(opBlock, span)
	if body != nil {
		block = f.block(body.List, f.span(body))
	}
	function.kids = append(function.kids, block)
	return function
}

func (f goFile) source(n ast.Node) string { return f.text[f.span(n).Start:f.span(n).End] }

func (f goFile) block(statements []ast.Stmt, span Span) *node {
	block := newNode(opBlock, span)
	for _, statement := range statements {
		block.kids = append(block.kids, f.statements(statement)...)
	}
	return block
}

func (f goFile) statements(statement ast.Stmt) []*node {
	switch s := statement.(type) {
	case nil, *ast.EmptyStmt:
		return nil
	case *ast.DeclStmt:
		return f.declaration(s.Decl, false)
	case *ast.LabeledStmt:
		return f.statements(s.Stmt)
	case *ast.AssignStmt:
		return f.assignments(s)
	}
	return []*node{f.statement(statement, f.span(statement))}
}

func (f goFile) assignments(s *ast.AssignStmt) []*node {
	span := f.span(s)
	if s.Tok != token.ASSIGN && s.Tok != token.DEFINE {
		return []*node{compoundAssign(span, s.Tok.String(), f.expr(s.Lhs[0]), f.expr(s.Rhs[0]))}
	}
	if len(s.Rhs) > 1 {
		both := newNode(opAssign, span, newNode(opList, span, f.exprs(s.Lhs)...),
			newNode(opList, span, f.exprs(s.Rhs)...))
		both.declares = s.Tok == token.DEFINE
		return []*node{both}
	}
	var assignments []*node
	for i, target := range s.Lhs {
		assignment := newNode(opAssign, span, f.expr(target), f.result(s.Rhs[0], i))
		assignment.declares = s.Tok == token.DEFINE
		assignments = append(assignments, assignment)
	}
	return assignments
}

func (f goFile) statement(statement ast.Stmt, span Span) *node {
	after := func(first ast.Stmt, rest ...*node) *node {
		return newNode(opBlock, span, append(f.statements(first), rest...)...)
	}
	switch s := statement.(type) {
	case *ast.ExprStmt:
		return f.expr(s.X)
	case *ast.GoStmt:
		return f.expr(s.Call)
	case *ast.DeferStmt:
		return maybeNode(namedNode(opOther, "defer", span), f.expr(s.Call))
	case *ast.BlockStmt:
		return f.block(s.List, span)
	case *ast.IncDecStmt:
		return compoundAssign(span, s.Tok.String(), f.expr(s.X), newNode(opOther, span))
	case *ast.SendStmt:
		return namedNode(opOther, "send", span, f.expr(s.Chan), f.expr(s.Value))
	case *ast.BranchStmt:
		return namedNode(opJump, s.Tok.String(), span)
	case *ast.ReturnStmt:
		results := append(f.exprs(s.Results), newNode(opUndefined, span))
		if len(s.Results) > 1 && results[0].op == opNull { // return nil, err
			return newNode(opThrow, span, newNode(opOther, span, results...))
		}
		if len(s.Results) > 1 {
			return newNode(opBlock, span, append(results[1:len(s.Results)], newNode(opReturn, span, results[0]))...)
		}
		return newNode(opReturn, span, results[0])
	case *ast.IfStmt:
		return after(s.Init, newNode(opIf, span, f.expr(s.Cond), f.block(s.Body.List, span), after(s.Else)))
	case *ast.ForStmt:
		return after(s.Init, whileNode(span, f.expr(s.Cond), f.block(s.Body.List, span), after(s.Post)))
	case *ast.RangeStmt:
		loop := newNode(opLoop, span, f.expr(s.Value), f.expr(s.X), f.block(s.Body.List, span))
		key := declareNode(span, f.expr(s.Key), namedNode(opOther, "key", span, reread(loop.kids[1])))
		loop.declares = s.Tok == token.DEFINE
		return newNode(opBlock, span, key, loop)
	case *ast.SwitchStmt:
		return after(s.Init, f.expr(s.Tag), f.block(s.Body.List, span))
	case *ast.TypeSwitchStmt:
		return after(s.Init, append(f.statements(s.Assign), f.block(s.Body.List, span))...)
	case *ast.SelectStmt:
		return f.block(s.Body.List, span)
	case *ast.CaseClause:
		return maybeNode(namedNode(opOther, "case", span, f.exprs(s.List)...), f.block(s.Body, span))
	case *ast.CommClause:
		return maybeNode(namedNode(opOther, "case", span), after(s.Comm, f.block(s.Body, span)))
	}
	return namedNode(opOther, "error", span)
}

func (f goFile) exprs(expressions []ast.Expr) []*node {
	lowered := make([]*node, len(expressions))
	for i, expression := range expressions {
		lowered[i] = f.expr(expression)
	}
	return lowered
}

func (f goFile) expr(expression ast.Expr) *node {
	if expression == nil {
		return newNode(opUndefined, Span{})
	}
	span := f.span(expression)
	switch x := expression.(type) {
	case *ast.Ident:
		switch x.Name {
		case "true", "false":
			return namedNode(opBool, x.Name, span)
		case "nil":
			return newNode(opNull, span)
		}
		return namedNode(opName, x.Name, span)
	case *ast.BasicLit:
		return f.literal(x, span)
	case *ast.ParenExpr:
		return f.expr(x.X)
	case *ast.TypeAssertExpr:
		return f.expr(x.X)
	case *ast.SelectorExpr:
		return namedNode(opAttr, x.Sel.Name, span, f.expr(x.X))
	case *ast.IndexExpr:
		return newNode(opIndex, span, f.expr(x.X), f.expr(x.Index))
	case *ast.SliceExpr:
		return namedNode(opOther, "slice", span, f.exprs([]ast.Expr{x.X, x.Low, x.High})...)
	case *ast.StarExpr:
		return newNode(opDeref, span, f.expr(x.X))
	case *ast.UnaryExpr:
		if x.Op == token.AND {
			return newNode(opAddress, span, f.expr(x.X))
		}
		return namedNode(opOther, x.Op.String(), span, f.expr(x.X))
	case *ast.BinaryExpr:
		if x.Op == token.ADD {
			return newNode(opAdd, span, f.expr(x.X), f.expr(x.Y))
		}
		return newNode(opOther, span, f.expr(x.X), namedNode(opOther, x.Op.String(), span), f.expr(x.Y))
	case *ast.CallExpr:
		return f.call(x, span)
	case *ast.CompositeLit:
		return f.composite(x, x.Type)
	case *ast.FuncLit:
		return f.function(nil, x.Type, x.Body, span)
	}
	return namedNode(opOther, "type", span)
}

func (f goFile) literal(x *ast.BasicLit, span Span) *node {
	if x.Kind != token.STRING {
		return namedNode(opNumber, x.Value, span)
	}
	decode := goEscape
	if x.Value[0] == '`' { // its value has no carriage returns, so it may be shorter than its source
		decode = nil
		span.End = min(len(f.text), span.Start+2+strings.IndexByte(f.text[min(span.Start+1, len(f.text)):]+"`", '`'))
	}
	return &node{op: opString, span: span, pieces: unescape(f.text, Span{span.Start + 1, span.End - 1}, decode)}
}

func (f goFile) call(x *ast.CallExpr, span Span) *node {
	callee := f.expr(x.Fun)
	args := f.exprs(x.Args)
	if x.Ellipsis.IsValid() && len(args) > 0 {
		args[len(args)-1] = newNode(opSpread, args[len(args)-1].span, args[len(args)-1])
	}
	switch {
	case callee.op == opName && (callee.name == "make" || callee.name == "new") && len(args) > 0:
		zero := f.zero(x.Args[0], span)
		if zero.op == opOther && callee.name == "new" {
			return newNode(opAddress, span, args[0])
		}
		if zero.op != opList || len(args) == 1 || args[1].name == "0" {
			return newNode(opAddress, span, zero)
		}
	case callee.op == opName && f.types[callee.name] != nil && len(args) == 1:
		return args[0]
	case callee.op == opAttr && containsAny(strings.ToLower(shortForm(callee.kids[0])), "flag", "fs"):
		if lowered := flagSetting(callee.name, args, span); lowered != nil {
			return lowered
		}
	}
	return newNode(opCall, span, append([]*node{callee}, args...)...)
}
