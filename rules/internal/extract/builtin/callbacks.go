package builtin

import (
	"cardscan/rules/internal/extract/eval"
	"cardscan/rules/internal/extract/logic"
	"cardscan/rules/internal/extract/term"
)

// The functions that call another for each item. The collection is their first argument, and that function the second.

func withCallback(function eval.Primitive) eval.Primitive {
	return needs(2, func(m *eval.Machine, c *eval.Call) *term.Term {
		if isForeign(c) || c.Arg(1).Code == nil && c.Arg(1).Symbol() == "" {
			return nil
		}
		if of := c.Arg(0); m.File().Language.FieldsAreVariables && of.Kind != term.Map && !of.IsList() && !of.IsOperation() {
			return optional(m, c)
		}
		return function(m, c)
	})
}

// optional is a method of Java's Optional, which stands for its value.
func optional(m *eval.Machine, c *eval.Call) *term.Term {
	return m.Apply(c.Arg(0), func(value *term.Term) *term.Term {
		if value.Kind == term.Null {
			return value
		}
		result := m.CallValue(c.Arg(1), c.With(value))
		if c.Node.Kids[0].Name == "filter" {
			return m.Choose(m.IsTrue(result), value, nothing(c))
		}
		return result
	})
}

func swapped(name string) eval.Primitive {
	return needs(2, func(m *eval.Machine, c *eval.Call) *term.Term {
		if len(c.Args) > 2 {
			return nil
		}
		if c.Arg(0).Kind == term.Null {
			return keep(m, c.With(c.Arg(1)))
		}
		return m.CallPrimitive(name, c.With(c.Arg(1), c.Arg(0)))
	})
}

// callback calls the function with an item. With no function, the item is the result.
func callback(m *eval.Machine, c *eval.Call, item, position *term.Term) *term.Term {
	if len(c.Args) < 2 {
		return item
	}
	if language := m.File().Language; c.Arg(1).Code == nil || language.CallsTypes || language.FieldsAreVariables {
		return m.CallValue(c.Arg(1), c.With(item))
	}
	return m.CallValue(c.Arg(1), c.With(item, position, c.Arg(0)))
}

func each(m *eval.Machine, c *eval.Call) *term.Term {
	if of := c.Arg(0); of.Kind == term.Map {
		m.ForEach(m.CallPrimitive("keys", c.With(of)), c.Node, func(key, _ *term.Term) {
			args := []*term.Term{m.At(of, key, c.Node), key}
			if m.File().Language.FieldsAreVariables {
				args[0], args[1] = args[1], args[0]
			}
			m.CallValue(c.Arg(1), c.With(args...))
		})
	} else {
		m.ForEach(of, c.Node, func(item, position *term.Term) { callback(m, c, item, position) })
	}
	return nothing(c)
}

func mapItems(m *eval.Machine, c *eval.Call) *term.Term {
	made := m.NewList(c.Node, nil)
	m.ForEach(c.Arg(0), c.Node, func(item, position *term.Term) {
		m.Append(made, term.Entry{Value: callback(m, c, item, position), Expr: c.Node})
	})
	return likeReceiver(m, c, made)
}

// likeReceiver returns a list that was made from a value, unless that value may be no list at all.
func likeReceiver(m *eval.Machine, c *eval.Call, made *term.Object) *term.Term {
	if c.Arg(0).IsOperation() && m.File().Language.FieldsAreVariables {
		return m.Operation("like", "", c.Node.Span, made.Term())
	}
	return made.Term()
}

func filter(m *eval.Machine, c *eval.Call) *term.Term { return likeReceiver(m, c, keep(m, c).Object) }

func keep(m *eval.Machine, c *eval.Call) *term.Term {
	made := m.NewList(c.Node, nil)
	m.ForEach(c.Arg(0), c.Node, func(item, position *term.Term) {
		isKept := m.IsTrue(callback(m, c, item, position))
		m.Branch(isKept, func() { m.Append(made, term.Entry{Value: m.Resolve(item), Expr: c.Node}) }, nil)
	})
	return made.Term()
}

func find(m *eval.Machine, c *eval.Call) *term.Term { return next(m, c.With(keep(m, c))) }

// advance is next for an iterator, which loses that item.
func advance(m *eval.Machine, c *eval.Call) *term.Term {
	item := next(m, c)
	if items, isCertain := m.Exactly(c.Arg(0)); isCertain && c.Arg(0).Kind == term.List {
		m.Replace(c.Arg(0).Object, items[min(1, len(items)):])
	} else {
		m.Overrun(c.Arg(0), m.Operation("advances", "", c.Node.Span, c.Arg(0)), c.Node)
	}
	return item
}

// next returns the first item, or else the second argument.
func next(m *eval.Machine, c *eval.Call) *term.Term {
	var cases []term.Case
	left := logic.True
	for _, item := range m.Items(c.Arg(0)) {
		if item.IsSpread {
			return m.Operation("next", "", c.Node.Span, term.Values(c.Args)...)
		}
		cases = append(cases, term.Case{When: m.And(left, item.When), Value: item.Value})
		left = m.And(left, m.Not(item.When))
	}
	otherwise := nothing(c)
	if len(c.Args) > 1 {
		otherwise = c.Arg(1)
	}
	return m.Resolve(m.Choice(append(cases, term.Case{When: left, Value: otherwise}), c.Node.Span))
}

// some is the condition that the function is true, or false, of some item.
func some(m *eval.Machine, c *eval.Call, wanted bool) logic.Cond {
	found, start := logic.False, m.Path
	m.ForEach(c.Arg(0), c.Node, func(item, position *term.Term) {
		holds := m.IsTrue(callback(m, c, item, position))
		if !wanted {
			holds = m.Not(holds)
		}
		found = m.Or(found, m.And(m.Path, holds))
	})
	return m.Given(found, start)
}

func flat(m *eval.Machine, c *eval.Call) *term.Term {
	made := m.NewList(c.Node, nil)
	m.ForEach(c.Arg(0), c.Node, func(item, _ *term.Term) {
		m.Each(item, func(item *term.Term) {
			if item.Kind == term.List || item.IsOperation() {
				m.Append(made, m.Items(item)...)
			} else {
				m.Append(made, term.Entry{Value: item, Expr: c.Node})
			}
		})
	})
	return made.Term()
}

func reduce(m *eval.Machine, c *eval.Call) *term.Term {
	scope, sum := m.NewScope(), c.Arg(2)
	m.ForEach(c.Arg(0), c.Node, func(item, position *term.Term) {
		sum = m.Overwrite(scope, sum, m.CallValue(c.Arg(1), c.With(m.Resolve(sum), item, position)))
	})
	return m.Resolve(sum)
}
