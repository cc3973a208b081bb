package python

import (
	"cmp"
	"slices"
	"strings"

	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/syntax"
)

// definition lowers a function or a class, with its decorators.
func (l lowering) definition(s *syntax.Node, inClass bool) *ir.Node {
	var decorators []*ir.Node
	if inner := s.Child("definition"); inner != nil {
		decorators = syntax.Each(s.All("decorator"), func(d *syntax.Node) *ir.Node { return l.expr(d.FirstNamed()) })
		s = inner
	}
	name := s.Child("name").AsName()
	body := s.Child("body")
	var value *ir.Node
	if s.Kind == "class_definition" {
		bases := syntax.Each(s.Child("superclasses").Named(), l.expr)
		value = ir.Named(ir.Class, name.Name, s.Span, append(bases, l.members(body, true))...)
	} else {
		value = ir.Named(ir.Func, name.Name, s.Span, append(l.params(s), l.block(body))...)
		value.TypeName = s.Child("return_type").Text()
		switch {
		case inClass && name.Name == "__init__":
			value.Role = ir.Constructor
		case inClass && len(value.Kids) > 1:
			value.Role = ir.Method
		}
		decorators = slices.DeleteFunc(decorators, func(d *ir.Node) bool { return absorb(d, name, value) })
	}
	value.Doc = l.docstring(body)
	for _, decorator := range slices.Backward(decorators) {
		value = ir.Make(ir.Decorate, s.Span, decorator, value)
	}
	return ir.Declare(s.Span, name, value)
}

// absorb applies a decorator that only says how a function is called, and reports whether it was one.
func absorb(decorator, name, function *ir.Node) bool {
	switch decorator.LastName() {
	case "staticmethod":
		function.Role = ir.Function
	case "classmethod":
		function.Role = ir.ClassMethod
	case "property":
		function.Role = ir.Property
	case "cached_property":
		function.Role = ir.Cached
	case "setter", "deleter":
		name.Name += "." + decorator.LastName()
	default:
		return applyOption(decorator, function)
	}
	return true
}

func (l lowering) params(function *syntax.Node) []*ir.Node {
	var params []*ir.Node
	for _, s := range function.Child("parameters").Named() {
		name := s
		if s.Kind != "identifier" && !strings.HasSuffix(s.Kind, "splat_pattern") {
			name = s.FirstNamed()
		}
		if name == nil {
			continue
		}
		bare := strings.TrimLeft(name.Text(), "*")
		param := ir.Named(ir.Param, strings.TrimSuffix(name.Text(), bare), s.Span, ir.Named(ir.Name, bare, name.Span))
		param.TypeName = s.Child("type").Text()
		param.Kids = append(param.Kids, syntax.Each(s.Children("value"), l.expr)...)
		params = append(params, param)
	}
	return params
}

// applyOption makes a click option the default of its parameter, and reports whether it did.
func applyOption(decorator, function *ir.Node) bool {
	if decorator.Op != ir.Call || !ir.Listed(decorator.Kids[0].LastName(), "option argument") {
		return false
	}
	name, setting := optionOf(decorator)
	for _, param := range function.AllButLast() {
		if param.Kids[0].Name == name {
			param.Kids = []*ir.Node{param.Kids[0], setting}
			return true
		}
	}
	return false
}

// optionOf reads the call that declares an option of click or argparse.
func optionOf(call *ir.Node) (name string, setting *ir.Node) {
	setting = ir.Make(ir.Setting, call.Span)
	for _, arg := range call.Kids[1:] {
		written := arg.Text()
		switch {
		case strings.HasPrefix(written, "-") && !strings.HasPrefix(setting.Name, "--"):
			setting.Name, _, _ = strings.Cut(written, "/") // --stream/--no-stream
		case written != "" && written[0] != '-':
			name = written
		case arg.Op == ir.Field && !ir.Listed(arg.Kids[0].Text(), "default dest help metavar show_default"):
			setting.Member += arg.Kids[0].Text() + "=" + strings.Join(ir.Words(arg.Kids[1].Span.Text()), " ") + ";"
		}
	}
	if dest := call.Keyword("dest"); dest != nil {
		name = dest.Text()
	}
	name = cmp.Or(name, strings.TrimLeft(setting.Name, "-"))
	setting.Name = cmp.Or(setting.Name, name)
	if fallback := call.Keyword("default"); fallback != nil {
		setting.Kids = []*ir.Node{fallback}
	} else if ir.ContainsAny(setting.Member, "store_true", "is_flag=True") {
		setting.Kids = []*ir.Node{ir.Named(ir.Bool, "false", call.Span)}
	}
	return strings.ReplaceAll(name, "-", "_"), setting
}
