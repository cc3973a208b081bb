package golang

import (
	"go/ast"
	"go/token"
	"strconv"
	"strings"

	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/syntax"
)

func (l lowering) exprs(list []ast.Expr) []*ir.Node { return syntax.Each(list, l.expr) }

func (l lowering) expr(expression ast.Expr) *ir.Node {
	if expression == nil {
		return ir.Make(ir.Undefined, ir.Span{})
	}
	span := l.span(expression)
	switch x := expression.(type) {
	case *ast.Ident:
		switch x.Name {
		case "true", "false":
			return ir.Named(ir.Bool, x.Name, span)
		case "nil":
			return ir.Make(ir.Null, span)
		case "iota":
			return ir.Named(ir.Number, strconv.Itoa(l.iota), span)
		}
		return ir.Named(ir.Name, x.Name, span)
	case *ast.BasicLit:
		return literal(x, span)
	case *ast.ParenExpr:
		return l.expr(x.X)
	case *ast.TypeAssertExpr:
		return l.expr(x.X)
	case *ast.SelectorExpr:
		return ir.Named(ir.Attr, x.Sel.Name, span, l.expr(x.X))
	case *ast.IndexExpr:
		return ir.Make(ir.Index, span, l.expr(x.X), l.expr(x.Index))
	case *ast.IndexListExpr:
		return l.expr(x.X)
	case *ast.SliceExpr:
		return ir.InvokePrimitive("slice", span, l.exprs([]ast.Expr{x.X, x.Low, x.High})...)
	case *ast.StarExpr:
		return ir.Make(ir.Deref, span, l.expr(x.X))
	case *ast.UnaryExpr:
		if x.Op == token.AND {
			return ir.Make(ir.Address, span, l.expr(x.X))
		}
		return ir.Named(ir.Operator, x.Op.String(), span, l.expr(x.X))
	case *ast.BinaryExpr:
		return ir.Binary(x.Op.String(), span, l.expr(x.X), l.expr(x.Y))
	case *ast.CallExpr:
		return l.call(x, span)
	case *ast.CompositeLit:
		return l.composite(x, x.Type)
	case *ast.FuncLit:
		return l.function(nil, x.Type, x.Body, span)
	case *ast.ArrayType, *ast.MapType: // a conversion
		return ir.Named(ir.Primitive, "same", span)
	}
	return ir.Named(ir.Other, "type", span)
}

func literal(x *ast.BasicLit, span ir.Span) *ir.Node {
	if x.Kind != token.STRING {
		return ir.Named(ir.Number, x.Value, span)
	}
	decode := escape
	if text := span.File.Text; x.Value[0] == '`' { // its value has no carriage returns, so it may be shorter
		decode = nil
		span.End = min(len(text), span.Start+2+strings.IndexByte(text[min(span.Start+1, len(text)):]+"`", '`'))
	}
	return &ir.Node{Op: ir.String, Span: span, Pieces: syntax.Unescape(span.Part(span.Start+1, span.End-1), decode)}
}

func escape(text string) (string, int) {
	r, isRune, tail, err := strconv.UnquoteChar(text, '"')
	switch {
	case err != nil:
		return `\`, 1
	case isRune:
		return string(r), len(text) - len(tail)
	}
	return string([]byte{byte(r)}), len(text) - len(tail)
}

func (l lowering) call(x *ast.CallExpr, span ir.Span) *ir.Node {
	callee := l.expr(x.Fun)
	args := l.exprs(x.Args)
	if x.Ellipsis.IsValid() && len(args) > 0 {
		args[len(args)-1] = ir.Make(ir.Spread, args[len(args)-1].Span, args[len(args)-1])
	}
	switch {
	case callee.Op == ir.Name && callee.Name == "make" && len(args) > 0:
		_, isSlice := l.underlying(x.Args[0]).(*ast.ArrayType)
		// The type of another package shows only by its name that it is a slice.
		isNamedSlice := args[0].Op == ir.Attr && ir.ContainsAny(args[0].Name, "Options", "Scopes", "List", "Slice")
		if !isSlice && len(args) < 3 && (!isNamedSlice || len(args) == 1) {
			return ir.Make(ir.Object, span)
		}
		if len(args) == 1 || args[1].Name == "0" {
			return ir.Make(ir.List, span)
		}
		return ir.InvokePrimitive("blanks", span, args[1])
	case callee.Op == ir.Name && callee.Name == "new" && len(args) == 1:
		if name := args[0].LastName(); l.types[name] != nil || args[0].Op == ir.Attr && ir.IsCapitalized(name) {
			return ir.Make(ir.Address, span, l.zero(x.Args[0], span))
		}
		return ir.Make(ir.Address, span, args[0])
	case callee.Op == ir.Attr && ir.ContainsAny(strings.ToLower(ir.Short(callee.Kids[0])), "flag", "fs"):
		if lowered := flagCall(callee, args, span); lowered != nil {
			return lowered
		}
	}
	return ir.Invoke(span, callee, args...)
}

// flagCall lowers flag.String("host", "0.0.0.0", usage), flag.StringVar(&host, ...), flag.Parse(), and those of pflag.
func flagCall(callee *ir.Node, args []*ir.Node, span ir.Span) *ir.Node {
	if callee.Name == "Parse" {
		call := ir.Invoke(span, callee, args...)
		call.Role = ir.Parsed
		return call
	}
	kind := strings.TrimSuffix(strings.TrimSuffix(callee.Name, "P"), "Var")
	if len(args) < 3 || kind != "String" && kind != "Bool" && !ir.HasAnyPrefix(kind, "Int", "Uint") {
		return nil
	}
	setting := ir.Named(ir.Setting, "--"+args[0].Text(), span, args[len(args)-2])
	if ir.Listed(ir.Short(callee.Kids[0]), "flag pflag flag.CommandLine fs") { // cobra parses its flags itself
		setting.Role = ir.Parsed
	}
	if !strings.Contains(callee.Name, "Var") {
		return setting
	}
	setting.Name = "--" + args[1].Text()
	return ir.Make(ir.Assign, span, args[0].Uncast(), setting)
}
