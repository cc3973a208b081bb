package extract

import (
	"go/ast"
	"reflect"
	"strings"
)

// In Go, the type of a literal decides what it is, and the tags of a struct how it is served.

func (f goFile) noteStruct(name string, declared ast.Expr) {
	structure, ok := declared.(*ast.StructType)
	if !ok {
		return
	}
	tags := map[string]structTag{}
	for _, field := range structure.Fields.List {
		if field.Tag == nil || len(field.Names) != 1 {
			continue
		}
		key, options, _ := strings.Cut(reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Get("json"), ",")
		if key != "" {
			tags[field.Names[0].Name] = structTag{key, strings.Contains(options, "omit")}
		}
	}
	f.structs[name] = tags
}

func (f goFile) zero(of ast.Expr, span Span) *node {
	switch t := of.(type) {
	case *ast.ArrayType:
		return newNode(opList, span)
	case *ast.MapType:
		return newNode(opObject, span)
	case *ast.Ident, *ast.SelectorExpr:
		name := lastSegment(f.source(t))
		if name == "string" {
			return newNode(opString, span)
		}
		if modelOf(name) != "" || f.structs[name] != nil || name == "Builder" || name == "Buffer" {
			return newNode(opNew, span, f.expr(t))
		}
	}
	return namedNode(opOther, "zero", span)
}

// composite lowers a literal of a type, which may have been left out.
func (f goFile) composite(x *ast.CompositeLit, of ast.Expr) *node {
	span := f.span(x)
	lowered := newNode(opList, span)
	var element ast.Expr
	isKeyed := false
	if len(x.Elts) > 0 {
		_, isKeyed = x.Elts[0].(*ast.KeyValueExpr)
	}
	switch t := f.underlying(of).(type) {
	case *ast.ArrayType:
		element = t.Elt
	case *ast.MapType:
		lowered.op = opObject
		element = t.Value
	case *ast.StructType:
		name := lastSegment(f.source(of))
		if of == ast.Expr(t) {
			name = "struct"
			f.noteStruct(name, t)
		}
		lowered = newNode(opNew, span, namedNode(opName, strings.TrimPrefix(name, "*"), span))
	case *ast.Ident, *ast.SelectorExpr:
		switch name := lastSegment(f.source(t)); {
		case name == "SecurityRequirements" || name == "NamedSecuritySchemes" || name == "H" || name == "Map":
			lowered.op = opObject
		case isKeyed || len(x.Elts) == 0 && !containsAny(name, "Scopes", "Options"):
			lowered = newNode(opNew, span, f.expr(t))
		}
	default:
		if isKeyed {
			lowered.op = opObject
		}
	}
	for _, item := range x.Elts {
		lowered.kids = append(lowered.kids, f.element(item, element, lowered.op == opNew))
	}
	if lowered.op == opObject {
		return objectNode(span, lowered.kids)
	}
	return lowered
}

func (f goFile) underlying(of ast.Expr) ast.Expr {
	if pointer, ok := of.(*ast.StarExpr); ok {
		of = pointer.X
	}
	if name, ok := of.(*ast.Ident); ok && f.types[name.Name] != nil {
		return f.types[name.Name]
	}
	return of
}

func (f goFile) element(item, of ast.Expr, inStruct bool) *node {
	switch x := item.(type) {
	case *ast.KeyValueExpr:
		if name, ok := x.Key.(*ast.Ident); ok && inStruct {
			return fieldNode(name.Name, f.span(name), f.expr(x.Value))
		}
		return newNode(opField, f.span(x), f.expr(x.Key), f.element(x.Value, of, false))
	case *ast.CompositeLit:
		if x.Type == nil {
			return f.composite(x, of)
		}
	}
	return f.expr(item)
}
