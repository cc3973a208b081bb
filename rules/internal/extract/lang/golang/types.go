package golang

import (
	"go/ast"
	"strings"

	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/syntax"
)

// In Go, the type of a literal decides what it is, and the tags of a struct how it is served.

// typeValue returns what the name of a type stands for: a class for a struct, and else a conversion.
func (l lowering) typeValue(name string, declared ast.Expr) *ir.Node {
	span := l.span(declared)
	switch t := declared.(type) {
	case *ast.StructType:
		return ir.Named(ir.Class, name, span, syntax.Block(span, t.Fields.List, l.fields))
	case *ast.SelectorExpr:
		return l.expr(t)
	}
	return ir.Named(ir.Primitive, "same", span)
}

func (l lowering) fields(field *ast.Field) []*ir.Node {
	span := l.span(field)
	typeName := l.span(field.Type).Text()
	names, role := field.Names, ir.PerInstance
	if len(names) == 0 {
		names, role = []*ast.Ident{{Name: ir.LastSegment(strings.TrimPrefix(typeName, "*"))}}, ir.Embedded
	}
	var declarations []*ir.Node
	for _, name := range names {
		declaration := ir.DeclareName("."+name.Name, span, l.zero(field.Type, span))
		declaration.Role, declaration.TypeName = role, typeName
		if field.Tag != nil {
			declaration.Member = strings.Trim(field.Tag.Value, "`")
		}
		declarations = append(declarations, declaration)
	}
	return declarations
}

func (l lowering) zero(of ast.Expr, span ir.Span) *ir.Node {
	if _, isPointer := of.(*ast.StarExpr); isPointer {
		return ir.Make(ir.Null, span)
	}
	switch t := l.underlying(of).(type) {
	case *ast.StructType:
		return ir.Make(ir.New, span, l.typeOf(of))
	case *ast.SelectorExpr:
		return ir.Make(ir.New, span, l.expr(t))
	case *ast.Ident:
		switch {
		case t.Name == "string":
			return ir.Make(ir.String, span)
		case t.Name == "bool":
			return ir.Named(ir.Bool, "false", span)
		case ir.Listed(strings.TrimRight(t.Name, "123468"), "int uint float byte rune"):
			return ir.Named(ir.Number, "0", span)
		case t.Name != "error" && t.Name != "any":
			return ir.Make(ir.New, span, l.expr(t))
		}
	}
	return ir.Make(ir.Null, span)
}

func (l lowering) typeOf(of ast.Expr) *ir.Node {
	switch t := of.(type) {
	case *ast.StarExpr:
		return l.typeOf(t.X)
	case *ast.IndexExpr:
		return l.typeOf(t.X)
	case *ast.StructType:
		return l.typeValue("struct", t)
	}
	return l.expr(of)
}

// composite lowers a literal of a type, which may have been left out.
func (l lowering) composite(x *ast.CompositeLit, of ast.Expr) *ir.Node {
	span := l.span(x)
	lowered := ir.Make(ir.List, span)
	var element ast.Expr
	var key ast.Expr
	if len(x.Elts) > 0 {
		if pair, isPair := x.Elts[0].(*ast.KeyValueExpr); isPair {
			key = pair.Key
		}
	}
	_, isField := key.(*ast.Ident)
	switch t := l.underlying(of).(type) {
	case *ast.ArrayType:
		element = t.Elt
	case *ast.MapType:
		lowered.Op = ir.Object
		element = t.Value
	case *ast.StructType:
		lowered = ir.Make(ir.New, span, l.typeOf(of))
	case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr: // of another file, so the evaluator must tell what it is
		if key != nil && !isField {
			lowered.Op = ir.Object
		} else {
			lowered = ir.Make(ir.New, span, l.typeOf(t))
		}
	default:
		if key != nil {
			lowered.Op = ir.Object
		}
	}
	for _, item := range x.Elts {
		lowered.Kids = append(lowered.Kids, l.element(item, element, lowered.Op == ir.New))
	}
	if lowered.Op == ir.Object {
		return ir.Collect(span, lowered.Kids)
	}
	if _, isPointer := of.(*ast.StarExpr); isPointer {
		return ir.Make(ir.Address, span, lowered)
	}
	return lowered
}

func (l lowering) underlying(of ast.Expr) ast.Expr {
	if pointer, ok := of.(*ast.StarExpr); ok {
		of = pointer.X
	}
	if name, ok := of.(*ast.Ident); ok && l.types[name.Name] != nil {
		return l.types[name.Name]
	}
	return of
}

func (l lowering) element(item, of ast.Expr, inStruct bool) *ir.Node {
	switch x := item.(type) {
	case *ast.KeyValueExpr:
		if name, ok := x.Key.(*ast.Ident); ok && inStruct {
			field := ir.Keyed(name.Name, l.span(name), l.element(x.Value, nil, false))
			field.Kids = append(field.Kids, l.expr(name)) // what the key is, should the type be a map
			return field
		}
		return ir.Make(ir.Field, l.span(x), l.expr(x.Key), l.element(x.Value, of, false))
	case *ast.CompositeLit:
		if x.Type == nil {
			return l.composite(x, of)
		}
	}
	return l.expr(item)
}
