package framework

import (
	"cmp"
	"slices"
	"strings"

	"cardscan/rules/internal/extract/eval"
	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/logic"
	"cardscan/rules/internal/extract/term"
)

// site is one call of a framework. What the framework fills in stands at the name of that call.
type site struct {
	*eval.Machine
	host *Host
	node *ir.Node
	span ir.Span
}

func siteOf(h *Host, c *eval.Call) site {
	s := site{h.Machine, h, c.Node, c.Node.Span}
	if c.Node.Op == ir.Call {
		if s.span = c.Node.Kids[0].Span; c.Node.Kids[0].Op == ir.Attr {
			s.span = c.Node.Kids[0].NameSpan()
		}
	}
	return s
}

// A value is an Entry here, since that also says which expression gives it.
type value = term.Entry

func (s site) of(t *term.Term) value { return value{Value: t, Expr: s.node} }

func (s site) text(text string) value { return s.of(term.Text(text, s.span)) }

func (s site) flag(holds bool) value { return s.of(term.Boolean(holds, s.span)) }

func (s site) absent() value { return s.of(term.Absent(s.span)) }

func (s site) list(items ...value) value { return s.of(s.NewList(s.node, items).Term()) }

func (s site) concat(parts ...value) value {
	joined := s.of(s.Concat(s.span, parts))
	// A finding about all of it is shown at the first part that the program writes.
	if at := slices.IndexFunc(parts, func(part value) bool { return part.Value.Span != s.span }); at >= 0 {
		joined.Value.Span, joined.Expr = parts[at].Value.Span, parts[at].Expr
	}
	return joined
}

// unknown is a value that depends on others, though none of their text gets into it.
func (s site) unknown(what string, from ...*term.Term) value {
	return s.of(s.Operation(term.OpChanged, what, s.span, from...))
}

// primitive applies one of the evaluator's functions to each case of a value that is there.
func (s site) primitive(name string, v value, args ...*term.Term) value {
	v.Value = s.Apply(v.Value, func(t *term.Term) *term.Term {
		if t.Kind == term.Null {
			return t
		}
		return s.CallPrimitive(name, (&eval.Call{Node: s.node}).With(append([]*term.Term{t}, args...)...))
	})
	return v
}

// lift applies a function that returns nil for what it does not know. The result is then an operation.
func (s site) lift(op string, span ir.Span, t *term.Term, function func(*term.Term) *term.Term) *term.Term {
	return s.Lift(op, span, []*term.Term{t}, func(args []*term.Term) *term.Term { return function(args[0]) })
}

func (s site) trimEnd(v value, characters string) value {
	return s.primitive("trim end", v, s.text(characters).Value)
}

func keyed(key string, v value) value {
	return value{Key: key, KeySpan: v.KeySpan, Value: v.Value, Expr: v.Expr, Implied: v.Implied}
}

// implied marks a value that no argument or release changes, so that it gets no finding.
func implied(v value) value {
	if v.Implied = true; v.Value.Object != nil {
		for i, entry := range v.Value.Object.Entries {
			v.Value.Object.Entries[i] = implied(entry)
		}
	}
	return v
}

// model makes an object of one of the Python SDK's types, or a plain one if the name is "".
func (s site) model(name string, members ...value) value {
	o := s.NewMap(s.node, members)
	if o.Trail = s.Trail(); name != "" {
		o.Type = "a2a.types." + name
	}
	return s.of(o.Term())
}

// construct makes an object of a framework that keeps its arguments. The first ones have the given names.
func (s site) construct(symbol string, c *eval.Call, positional string) *term.Object {
	named := eval.Call{Node: c.Node, Rest: c.Rest}
	names := strings.Fields(positional)
	for i := range min(len(names), len(c.Args)) {
		named.Keywords = append(named.Keywords, keyed(names[i], c.Args[i]))
	}
	named.Keywords = append(named.Keywords, c.Keywords...)
	return s.Construct(symbol, &named)
}

// field returns a member of an object. Unlike an attribute, one that was not given is absent.
func (s site) field(of *term.Term, name string) value {
	found := s.absent()
	found.Value = s.Apply(of, func(of *term.Term) *term.Term {
		o, class := of.Object, eval.ClassOf(of.Object)
		if of.Kind != term.Map || o.Find(name) < 0 && class != nil && class.Declaration(name) != nil {
			return s.Attr(of, name, s.node)
		}
		if at := o.Find(name); at >= 0 {
			found.KeySpan, found.Expr = o.Entries[at].KeySpan, cmp.Or(o.Entries[at].Expr, s.node)
			return s.Resolve(o.Entries[at].Value)
		}
		var writers []*term.Term
		for _, change := range o.Changes {
			if change.Writes {
				writers = append(writers, s.Choose(change.When, change.What, term.Absent(s.span)))
			}
		}
		if writers == nil {
			return term.Absent(s.span)
		}
		return s.Operation(term.OpMember, name, o.Site.Span, writers...)
	})
	return found
}

// isFilled is the condition under which a value is neither missing nor empty. One that is not known counts as filled,
// unless it is a setting: its slice already tells whether it is.
func (s site) isFilled(v value) logic.Cond {
	return s.Where(v.Value, func(t *term.Term) logic.Cond {
		if t.Op == term.OpSetting {
			return s.Exists(t)
		}
		return term.Constant(!t.IsEmpty() && t.Literal != "false")
	})
}

// choose is a where a condition holds, and else b.
func (s site) choose(condition logic.Cond, a, b value) value {
	if s.And(condition, s.Path) == logic.False {
		return b
	}
	a.Value = s.Resolve(s.Choose(condition, a.Value, b.Value))
	return a
}

// or is Python's operator.
func (s site) or(v, fallback value) value { return s.choose(s.isFilled(v), v, fallback) }

// orText is or, for a text of the framework's own.
func (s site) orText(v value, fallback string) value { return s.or(v, s.text(fallback)) }

// orDefault is for an argument that has a default.
func (s site) orDefault(v, fallback value) value {
	return s.choose(s.Where(v.Value, func(t *term.Term) logic.Cond { return term.Constant(!t.Undefined) }), v, fallback)
}

// eachItem calls a function for each case of each item of a list, under its condition. An unknown value stands for
// any number of items.
func (s site) eachItem(list value, visit func(value)) {
	for _, item := range s.Items(list.Value) {
		s.Branch(item.When, func() {
			s.Each(item.Value, func(t *term.Term) {
				if t.Kind != term.Null && !s.Exhausted() {
					visit(value{Value: t, Expr: cmp.Or(item.Expr, list.Expr)})
				}
			})
		}, nil)
	}
}

// walk visits a value and, where visit returns true, those that it is made from.
func walk(start *term.Term, visit func(*term.Term) bool) {
	const most = 4096
	seen := map[*term.Term]bool{}
	for queue := []*term.Term{start}; len(queue) > 0 && len(seen) < most; queue = queue[1:] {
		t := queue[0]
		if t == nil || seen[t] {
			continue
		}
		if seen[t] = true; !visit(t) {
			continue
		}
		queue = append(append(queue, t.Default), t.Parts()...)
		if t.Object != nil {
			queue = append(queue, term.Values(t.Object.Entries)...)
		}
	}
}

// typesOf returns the type of another library that an object is of, or those from which its class derives.
func typesOf(t *term.Term) []string {
	if class := eval.ClassOf(t.Object); class != nil {
		return class.OutsideBases()
	}
	if t.Kind == term.Map {
		return []string{t.Object.Type}
	}
	return nil
}
