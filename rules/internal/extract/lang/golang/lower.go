package golang

import (
	"cmp"
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"path"
	"strconv"
	"strings"

	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/syntax"
)

type lowering struct {
	file    *ir.File
	tokens  *token.File
	types   map[string]ast.Expr
	results []*ast.Ident // the named ones of the function that is being lowered
	iota    int
}

func lower(source *ir.Source, _ func(string) bool) (*ir.File, error) {
	files := token.NewFileSet()
	mode := parser.SkipObjectResolution
	if strings.Contains(source.Text, "//go:embed") {
		mode |= parser.ParseComments
	}
	tree, err := parser.ParseFile(files, "", source.Text, mode)
	l := lowering{file: &ir.File{Source: source}, tokens: files.File(tree.FileStart), types: map[string]ast.Expr{}}
	faults, _ := errors.AsType[scanner.ErrorList](err)
	for _, fault := range faults {
		offset := min(fault.Pos.Offset, len(source.Text))
		l.file.Broken = append(l.file.Broken, source.Whole().Part(offset, offset).Lines())
	}
	if !l.survey(tree) {
		return nil, ir.ErrTooComplex
	}
	l.file.Body = syntax.Block(source.Whole(), tree.Decls, func(d ast.Decl) []*ir.Node { return l.declaration(d, true) })
	return l.file, nil
}

// survey notes the types of a file and the code that the parser skipped. It reports whether the file is within limits.
func (l lowering) survey(tree *ast.File) bool {
	var count, depth, deepest int
	ast.Inspect(tree, func(n ast.Node) bool {
		switch n := n.(type) {
		case nil:
			depth--
			return true
		case *ast.TypeSpec:
			l.types[n.Name.Name] = n.Type
		case *ast.BadDecl, *ast.BadStmt, *ast.BadExpr:
			if len(l.file.Broken) <= ir.MaxBroken {
				l.file.Broken = append(l.file.Broken, l.span(n).Lines())
			}
		}
		count++
		depth++
		deepest = max(deepest, depth)
		return deepest <= ir.MaxDepth
	})
	return deepest <= ir.MaxDepth && count <= ir.MaxNodes
}

func (l lowering) span(n ast.Node) ir.Span {
	start := l.tokens.Offset(n.Pos())
	return ir.Span{File: l.file.Source, Start: start, End: max(start, l.tokens.Offset(n.End()))}
}

func (l lowering) declaration(declaration ast.Decl, isGlobal bool) []*ir.Node {
	var lowered []*ir.Node
	switch d := declaration.(type) {
	case *ast.FuncDecl:
		function := l.function(d.Recv, d.Type, d.Body, l.span(d))
		function.Name = d.Name.Name
		name := d.Name.Name
		if function.Role == ir.Method {
			receiver, _, _ := strings.Cut(strings.TrimPrefix(function.Kids[0].TypeName, "*"), "[")
			name = receiver + "." + name
		} else if name == "init" { // there may be several, and nothing can name them
			call := ir.Invoke(l.span(d), ir.Typed("func()", function))
			if _, rest, isConstrained := strings.Cut(l.file.Source.Text, "//go:build "); isConstrained {
				builds, _, _ := strings.Cut(rest, "\n")
				isBuilt := ir.Named(ir.Other, strings.TrimSpace(builds), call.Span)
				call = ir.Make(ir.If, call.Span, isBuilt, ir.Make(ir.Block, call.Span, call), ir.Make(ir.Block, call.Span))
			}
			return []*ir.Node{call}
		}
		lowered = append(lowered, ir.Declare(l.span(d), ir.Named(ir.Name, name, l.span(d.Name)), function))
	case *ast.GenDecl:
		var repeated []ast.Expr
		for i, spec := range d.Specs {
			switch spec := spec.(type) {
			case *ast.ImportSpec:
				lowered = append(lowered, l.importSpec(spec))
			case *ast.TypeSpec:
				lowered = append(lowered, ir.Declare(l.span(spec), l.expr(spec.Name), l.typeValue(spec.Name.Name, spec.Type)))
			case *ast.ValueSpec:
				if l.iota = i; d.Tok != token.CONST || len(spec.Values) > 0 {
					repeated = spec.Values
				}
				lowered = append(lowered, l.valueSpec(spec, repeated, embedded(d.Doc, spec.Doc), isGlobal)...)
			}
		}
	}
	return lowered
}

func (l lowering) importSpec(spec *ast.ImportSpec) *ir.Node {
	full := strings.Trim(spec.Path.Value, "\"`")
	local := path.Base(full)
	if _, err := strconv.Atoi(strings.TrimPrefix(local, "v")); err == nil {
		local = path.Base(path.Dir(full))
	}
	if name, version, found := strings.Cut(local, ".v"); found { // yaml.v3
		local, full = name, strings.TrimSuffix(full, ".v"+version)
	}
	if spec.Name != nil {
		local = spec.Name.Name
	}
	imported := ir.Imported(full, "", l.span(spec))
	switch local {
	case ".":
		l.file.Stars = append(l.file.Stars, imported)
		return imported
	case "_":
		return imported
	}
	return ir.DeclareName(local, l.span(spec), imported)
}

// embedded returns the file that a go:embed comment names, or "".
func embedded(groups ...*ast.CommentGroup) string {
	for _, group := range groups {
		for i := 0; group != nil && i < len(group.List); i++ {
			if name, found := strings.CutPrefix(group.List[i].Text, "//go:embed "); found {
				return strings.Trim(name, "\"` \t\r")
			}
		}
	}
	return ""
}

func (l lowering) valueSpec(spec *ast.ValueSpec, values []ast.Expr, embeds string, isGlobal bool) []*ir.Node {
	span := l.span(spec)
	var declarations []*ir.Node
	for i, name := range spec.Names {
		var value *ir.Node
		switch {
		case len(values) == len(spec.Names):
			value = l.expr(values[i])
		case len(values) > 0 && isGlobal: // each needs a declaration of its own, to be hoisted
			value = ir.InvokePrimitive("result", span, l.expr(values[0]), ir.Named(ir.Number, strconv.Itoa(i), span))
		case len(values) > 0:
			targets := syntax.Each(spec.Names, func(name *ast.Ident) *ir.Node { return l.expr(name) })
			return []*ir.Node{ir.Declare(span, ir.Make(ir.Results, span, targets...), l.expr(values[0]))}
		case embeds != "" && strings.HasSuffix(span.Text(), "FS"):
			value = ir.Literal(".", span)
		case embeds != "":
			value = ir.InvokePrimitive("read", span, ir.Literal(embeds, span))
		default:
			if value = l.zero(spec.Type, span); isGlobal && value.Op == ir.String { // the linker may set it
				value = ir.Make(ir.Setting, span)
			}
		}
		declarations = append(declarations, ir.Declare(span, l.expr(name), value))
	}
	return declarations
}

func (l lowering) function(receiver *ast.FieldList, signature *ast.FuncType, body *ast.BlockStmt, at ir.Span) *ir.Node {
	function := ir.Make(ir.Func, at)
	var fields []*ast.Field
	if receiver != nil && len(receiver.List) > 0 {
		function.Role = ir.Method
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
			param := ir.Make(ir.Param, l.span(name), l.expr(name))
			if param.TypeName = l.span(field.Type).Text(); strings.HasPrefix(param.TypeName, "...") {
				param.Name = "*"
			}
			function.Kids = append(function.Kids, param)
		}
	}
	block := ir.Make(ir.Block, at)
	l.results = nil
	for _, result := range cmp.Or(signature.Results, &ast.FieldList{}).List {
		l.results = append(l.results, result.Names...)
		for _, name := range result.Names {
			block.Kids = append(block.Kids, ir.Declare(l.span(name), l.expr(name), l.zero(result.Type, at)))
		}
	}
	if body != nil {
		block.Kids = append(block.Kids, l.block(body.List, at).Kids...)
	}
	function.Kids = append(function.Kids, block)
	return function
}
