package script

import (
	"slices"

	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/syntax"
)

func (l lowering) function(s *syntax.Node, role ir.Role) *ir.Node {
	function := ir.Named(ir.Func, s.Child("name").Text(), s.Span)
	function.TypeName = annotation(s.Child("return_type"))
	function.Role = role
	if s.Find("get") != nil {
		function.Role = ir.Property
	}
	if only := s.Child("parameter"); only != nil {
		function.Kids = append(function.Kids, ir.Make(ir.Param, only.Span, l.expr(only)))
	}
	var properties []*ir.Node
	for _, written := range s.Child("parameters").Named() {
		param := ir.Make(ir.Param, written.Span, l.expr(written.Child("pattern")))
		param.TypeName = annotation(written.Child("type"))
		if rest := param.Kids[0]; rest.Op == ir.Spread {
			param.Name = "*"
			param.Kids = rest.Kids
		}
		param.Kids = append(param.Kids, syntax.Each(written.Children("value"), l.expr)...)
		function.Kids = append(function.Kids, param)
		if written.Find("accessibility_modifier") != nil || written.Find("readonly") != nil {
			properties = append(properties, syntax.StoreParameter(param))
		}
	}
	body := s.Child("body")
	block := ir.Make(ir.Block, body.Place())
	if body == nil || body.Kind == "statement_block" {
		block.Kids = slices.Concat(properties, l.block(body).Kids)
	} else {
		block.Kids = []*ir.Node{ir.Make(ir.Return, body.Span, l.expr(body))}
	}
	function.Kids = append(function.Kids, block)
	return function
}

func (l lowering) class(s *syntax.Node) *ir.Node {
	body := ir.Make(ir.Block, s.Span)
	var decorators []*ir.Node
	for _, member := range s.Child("body").Named() {
		// A member is no variable, so it must not hide one.
		name := ir.Named(ir.Name, "."+member.Child("name").Text(), member.Child("name").Place())
		switch {
		case member.Kind == "decorator":
			decorators = append(decorators, ir.Make(ir.Annotation, member.Span))
		case member.Kind == "class_static_block":
			body.Kids = append(body.Kids, l.block(member.Child("body")))
		case member.Kind == "method_definition":
			if member.Find("set") != nil {
				name.Name += ".setter"
			}
			method := l.function(member, roleOf(member))
			method.Annotations, decorators = decorators, nil
			body.Kids = append(body.Kids, ir.Declare(member.Span, name, method))
		case member.Kind == "public_field_definition" && member.Child("value") != nil:
			field := l.declarator(member)
			field.Kids[0] = name
			if member.Find("static") == nil {
				field.Role = ir.PerInstance
			}
			body.Kids = append(body.Kids, field)
		}
	}
	class := ir.Named(ir.Class, s.Child("name").Text(), s.Span, body)
	if base := s.Find("class_heritage").Find("extends_clause").Child("value"); base != nil {
		class.Kids = []*ir.Node{l.expr(base), body}
	}
	return class
}

// decorators returns the calls of the decorators of a class's members, and then of its own.
func (l lowering) decorators(class *syntax.Node) (calls []*ir.Node) {
	name := class.Child("name")
	apply := func(decorators []*syntax.Node, args func() []*ir.Node) {
		for _, decorator := range slices.Backward(decorators) {
			call := ir.Invoke(decorator.Span, l.expr(decorator.FirstNamed()), name.AsName())
			call.Kids = append(call.Kids, args()...)
			calls = append(calls, call)
		}
	}
	var waiting []*syntax.Node
	for _, member := range class.Child("body").Named() {
		if member.Kind == "decorator" {
			waiting = append(waiting, member)
			continue
		}
		key := member.Child("name")
		apply(append(waiting, member.All("decorator")...), func() []*ir.Node {
			value := ir.Named(ir.Attr, key.Text(), key.Place(), name.AsName())
			descriptor := ir.Make(ir.Object, key.Place(), ir.Keyed("value", key.Place(), value))
			return []*ir.Node{ir.Literal(key.Text(), key.Place()), descriptor}
		})
		waiting = nil
	}
	apply(class.All("decorator"), func() []*ir.Node { return nil })
	return calls
}

func roleOf(method *syntax.Node) ir.Role {
	switch {
	case method.Child("name").Text() == "constructor":
		return ir.Constructor
	case method.Find("static") != nil:
		return ir.ClassMethod
	}
	return ir.Method
}
