package builtin

import (
	"slices"

	"cardscan/rules/internal/extract/eval"
	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/term"
)

func mappings() table {
	return table{
		"map of": mapOf,
		"map of pairs": needs(0, func(m *eval.Machine, c *eval.Call) *term.Term {
			made := m.NewMap(c.Node, nil)
			for i := 1; i < len(c.Args); i += 2 {
				m.StoreAt(made.Term(), c.Arg(i-1), term.Entry{Value: c.Arg(i), Expr: c.Args[i].Expr})
			}
			return announce(m, made)
		}),
		"map of items": needs(0, func(m *eval.Machine, c *eval.Call) *term.Term {
			return mapOf(m, c.With(m.NewList(c.Node, c.Args).Term()))
		}),
		"get": needs(2, get), "pop": needs(1, pop), "remove": needs(2, remove), "update": needs(1, update),
		"put": onMap(3, func(m *eval.Machine, c *eval.Call) *term.Term {
			m.StoreAt(c.Arg(0), c.Arg(1), term.Entry{Value: c.Arg(2), Expr: c.Args[2].Expr})
			return c.Arg(0)
		}),
		"set default": onMap(3, func(m *eval.Machine, c *eval.Call) *term.Term {
			value := orDefault(m, m.At(c.Arg(0), c.Arg(1), c.Node), c.Arg(2))
			m.StoreAt(c.Arg(0), c.Arg(1), term.Entry{Value: value, Expr: c.Node})
			return value
		}),
		"become": needs(2, func(m *eval.Machine, c *eval.Call) *term.Term {
			if c.Arg(0).Kind != term.Map {
				return nil
			}
			m.Become(c.Arg(0).Object, deepCopy(m, c.Arg(1), c), c.Node)
			return nothing(c)
		}),
		"keys":   view("keys", func(_ *eval.Machine, _ *eval.Call, key, _ *term.Term) *term.Term { return key }),
		"values": view("values", func(_ *eval.Machine, _ *eval.Call, _, value *term.Term) *term.Term { return value }),
		"items": view("items", func(m *eval.Machine, c *eval.Call, key, value *term.Term) *term.Term {
			return pair(m, c, key, value).Value
		}),
		"entry key":   onList(1, func(m *eval.Machine, c *eval.Call) *term.Term { return part(m, c, 0) }),
		"entry value": onList(1, func(m *eval.Machine, c *eval.Call) *term.Term { return part(m, c, 1) }),
	}
}

func part(m *eval.Machine, c *eval.Call, position int) *term.Term {
	return m.At(c.Arg(0), term.Integer(position, c.Node.Span), c.Node)
}

// isMap reports whether the first argument is a plain map, or a model as plain data.
func isMap(c *eval.Call) bool {
	return c.Arg(0).Kind == term.Map && (!isForeign(c) || c.Arg(0).Object.IsDump || c.Arg(0).Object.Watched)
}

func onMap(count int, function eval.Primitive) eval.Primitive {
	return needs(count, func(m *eval.Machine, c *eval.Call) *term.Term {
		if !isMap(c) {
			return nil
		}
		return function(m, c)
	})
}

func announce(m *eval.Machine, made *term.Object) *term.Term {
	made.Trail = m.Trail()
	m.Host.Made(made)
	return made.Term()
}

// mapOf returns a new map with the members of the arguments, and then the keywords.
func mapOf(m *eval.Machine, c *eval.Call) *term.Term {
	made := m.NewMap(c.Node, nil)
	if base := c.Arg(0); base != nil && base.Kind == term.Map && base.Object != eval.Environment(m) {
		made.Inherit(base.Object)
	}
	for i, arg := range slices.Concat(c.Args, c.Rest) {
		m.Update(made, arg.Value, arg.Expr, i == 0)
	}
	for _, keyword := range c.Keywords {
		m.Set(made, keyword)
	}
	return announce(m, made)
}

func get(m *eval.Machine, c *eval.Call) *term.Term {
	of, fallback := c.Arg(0), c.Named(2, "default").Value
	isCollection := isMap(c) || of.Kind == term.List || of.IsOperation() && m.Usual(of) != nil
	if !isCollection && (!isPlainDefault(m, fallback) || c.Arg(1).Code != nil) {
		return nil
	}
	return orDefault(m, m.At(of, c.Arg(1), c.Node), fallback)
}

func pop(m *eval.Machine, c *eval.Call) *term.Term {
	of := c.Arg(0)
	if c.Receiver == nil && of.Cases != nil { // del items[0]
		return m.Apply(of, func(of *term.Term) *term.Term {
			return pop(m, c.With(append([]*term.Term{of}, term.Values(c.Args[1:])...)...))
		})
	}
	if isMap(c) && len(c.Args) > 1 {
		value := orDefault(m, m.At(of, c.Arg(1), c.Node), c.Arg(2))
		m.StoreAt(of, c.Arg(1), term.Entry{Value: nothing(c), Expr: c.Node})
		return value
	}
	position, isKnown := -1, true
	if len(c.Args) > 1 {
		position, isKnown = c.Arg(1).KnownInteger()
	}
	items, isCertain := m.Exactly(of)
	if of.Kind == term.List && isKnown && isCertain && position < len(items) && position >= -len(items) {
		position = bound(position, len(items))
		value := items[position].Value
		m.Replace(of.Object, slices.Delete(items, position, position+1))
		return value
	}
	if c.Receiver != nil {
		return nil
	}
	what := m.Operation("removes", "", c.Node.Span, term.Values(c.Args)...)
	m.Overrun(of, what, c.Node)
	return what
}

func remove(m *eval.Machine, c *eval.Call) *term.Term {
	if isMap(c) {
		return pop(m, c)
	}
	if c.Arg(0).Kind != term.List || c.Arg(1).Kind == term.Number {
		return nil
	}
	items := m.Items(c.Arg(0))
	isLeft := m.Path
	for i, item := range items {
		if item.IsSpread {
			return nil
		}
		isRemoved := m.And(isLeft, m.And(item.When, m.Equal(item.Value, c.Arg(1), c.Node.Span)))
		items[i].When, isLeft = m.And(item.When, m.Not(isRemoved)), m.And(isLeft, m.Not(isRemoved))
	}
	m.Replace(c.Arg(0).Object, items)
	return nothing(c)
}

func update(m *eval.Machine, c *eval.Call) *term.Term {
	if c.Receiver != nil && c.Receiver.Kind == term.List {
		return extend(m, c)
	}
	if c.Receiver != nil && !isMap(c) {
		return nil
	}
	m.Each(c.Arg(0), func(into *term.Term) {
		if into.Kind != term.Map {
			m.Overrun(into, m.Operation("update", "", c.Node.Span, m.Inputs(c)...), c.Node)
			return
		}
		for _, arg := range c.Args[1:] {
			isCopy := len(into.Object.Entries) == 0 && into.Object.Base == nil && arg.Value.Kind == term.Map
			if isCopy { // Object.assign({}, card)
				into.Object.Inherit(arg.Value.Object)
			} else if arg.Expr != nil && arg.Expr.Op == ir.Object {
				consume(arg.Value)
			}
			m.Update(into.Object, arg.Value, arg.Expr, isCopy)
		}
		for _, keyword := range c.Keywords {
			m.Set(into.Object, keyword)
		}
	})
	return c.Arg(0)
}

// view makes a function that gives something for each member of a map, or each item of a list.
func view(name string, pick func(m *eval.Machine, c *eval.Call, key, value *term.Term) *term.Term) eval.Primitive {
	return needs(1, func(m *eval.Machine, c *eval.Call) *term.Term {
		if isForeign(c) && !isMap(c) {
			return nil
		}
		made := m.NewList(c.Node, nil)
		add := func(key, value *term.Term) { m.Append(made, term.Entry{Value: pick(m, c, key, value), Expr: c.Node}) }
		of := c.Arg(0)
		if module, isModule := of.Code.(*eval.Module); isModule {
			of = m.NewMap(c.Node, module.Members()).Term()
		}
		if of.IsList() {
			m.ForEach(of, c.Node, func(item, position *term.Term) { add(position, item) })
			return made.Term()
		}
		m.Each(of, func(of *term.Term) {
			switch of.Kind {
			case term.Number:
				m.ForEach(numbers(m, c.With(of)), c.Node, add)
			case term.List:
				m.ForEach(of, c.Node, func(item, position *term.Term) { add(position, item) })
			case term.Map:
				for _, member := range of.Object.Entries {
					m.Branch(m.Present(member.Value), func() {
						add(term.Text(member.Key, member.KeySpan), m.Resolve(member.Value))
					}, nil)
				}
			}
			if of.Kind == term.Unknown || of.Kind == term.String || of.Kind == term.Map && of.Object.Open {
				rest := m.Operation(name, "", c.Node.Span, of)
				if usual := m.Usual(of); of.IsOperation() && usual != nil && usual.Object != nil {
					rest.Default = m.CallPrimitive(name, c.With(usual))
				}
				m.Append(made, term.Entry{Value: rest, Expr: c.Node, IsSpread: true})
			}
		})
		return made.Term()
	})
}
