package builtin

import (
	"cmp"

	"cardscan/rules/internal/extract/logic"
	"cardscan/rules/internal/extract/term"
)

// The functions that call another for each item. The collection is their first argument, and that function the second.

func withCallback(function primitive) primitive {
	return needs(2, func(c call) *term.Term {
		if isForeign(c) || c.Arg(1).Code == nil && c.Arg(1).Symbol() == "" {
			return nil
		}
		if of := c.Arg(0); c.language().FieldsAreVariables && of.Kind != term.Map && !of.IsList() && !of.IsOperation() {
			return optional(c)
		}
		return function(c)
	})
}

// optional is a method of Java's Optional, which stands for its value.
func optional(c call) *term.Term {
	return c.m.Apply(c.Arg(0), func(value *term.Term) *term.Term {
		if value.Kind == term.Null {
			return value
		}
		result := c.invoke(c.Arg(1), value)
		if c.Node.Kids[0].Name == "filter" {
			return c.m.Choose(c.m.IsTrue(result), value, c.nothing())
		}
		return result
	})
}

func swapped(name string) primitive {
	return needs(2, func(c call) *term.Term {
		if len(c.Args) > 2 {
			return nil
		}
		if c.Arg(0).Kind == term.Null {
			return keep(c.With(c.Arg(1)))
		}
		return c.delegate(name, c.Arg(1), c.Arg(0))
	})
}

// callback calls the function with an item. With no function, the item is the result.
func callback(c call, item, position *term.Term) *term.Term {
	if len(c.Args) < 2 {
		return item
	}
	if language := c.language(); c.Arg(1).Code == nil || language.CallsTypes || language.FieldsAreVariables {
		return c.invoke(c.Arg(1), item)
	}
	return c.invoke(c.Arg(1), item, position, c.Arg(0))
}

func each(c call) *term.Term {
	if of := c.Arg(0); of.Kind == term.Map {
		c.m.ForEach(c.delegate("keys", of), c.Node, func(key, _ *term.Term) {
			args := []*term.Term{c.at(of, key), key}
			if c.language().FieldsAreVariables {
				args[0], args[1] = args[1], args[0]
			}
			c.invoke(c.Arg(1), args...)
		})
	} else {
		c.m.ForEach(of, c.Node, func(item, position *term.Term) { callback(c, item, position) })
	}
	return c.nothing()
}

// gather returns the list to which a function appends for each item of a collection.
func gather(c call, collection *term.Term, add func(made *term.Object, item, position *term.Term)) *term.Term {
	made := c.m.NewList(c.Node, nil)
	c.m.ForEach(collection, c.Node, func(item, position *term.Term) { add(made, item, position) })
	return made.Term()
}

func mapItems(c call) *term.Term {
	return likeReceiver(c, gather(c, c.Arg(0), func(made *term.Object, item, position *term.Term) {
		c.m.Append(made, c.entry(callback(c, item, position)))
	}))
}

// likeReceiver returns a list that was made from a value, unless that value may be no list at all.
func likeReceiver(c call, made *term.Term) *term.Term {
	if c.Arg(0).IsOperation() && c.language().FieldsAreVariables {
		return c.operation("like", made)
	}
	return made
}

func filter(c call) *term.Term { return likeReceiver(c, keep(c)) }

func keep(c call) *term.Term {
	return gather(c, c.Arg(0), func(made *term.Object, item, position *term.Term) {
		c.m.Branch(c.m.IsTrue(callback(c, item, position)), func() { c.m.Append(made, c.entry(c.m.Resolve(item))) }, nil)
	})
}

func find(c call) *term.Term {
	made := c.m.NewList(c.Node, nil)
	search(c, true, func(item *term.Term) { c.m.Append(made, c.entry(c.m.Resolve(item))) })
	return next(c.With(made.Term()))
}

// advance is next for an iterator, which loses that item.
func advance(c call) *term.Term {
	item := next(c)
	if items, isCertain := c.m.Exactly(c.Arg(0)); isCertain && c.Arg(0).Kind == term.List {
		c.m.Replace(c.Arg(0).Object, items[min(1, len(items)):])
	} else {
		c.m.Overrun(c.Arg(0), c.operation("advances", c.Arg(0)), c.Node)
	}
	return item
}

// next returns the first item, or else the second argument.
func next(c call) *term.Term {
	var cases []term.Case
	left := logic.True
	for _, item := range c.m.Items(c.Arg(0)) {
		if item.IsSpread {
			return c.operation("next", term.Values(c.Args)...)
		}
		cases = append(cases, term.Case{When: c.m.And(left, item.When), Value: item.Value})
		left = c.m.And(left, c.m.Not(item.When))
	}
	otherwise := cmp.Or(c.Arg(1), c.nothing())
	return c.m.Resolve(c.m.Choice(append(cases, term.Case{When: left, Value: otherwise}), c.Node.Span))
}

// search passes to take the first item for which the function gives wanted. It returns the condition that one does.
func search(c call, wanted bool, take func(item *term.Term)) logic.Cond {
	m := c.m
	found, start := logic.False, m.Path
	m.ForEach(c.Arg(0), c.Node, func(item, position *term.Term) {
		m.Branch(m.Not(found), func() {
			holds := m.IsTrue(callback(c, item, position))
			if !wanted {
				holds = m.Not(holds)
			}
			m.Branch(holds, func() {
				found = m.Or(found, m.Path)
				take(item)
			}, nil)
		}, nil)
	})
	return m.Given(found, start)
}

func some(c call, wanted bool) logic.Cond { return search(c, wanted, func(*term.Term) {}) }

func flat(c call) *term.Term {
	return gather(c, c.Arg(0), func(made *term.Object, item, _ *term.Term) {
		c.m.Each(item, func(item *term.Term) {
			if item.Kind == term.List || item.IsOperation() {
				c.m.Append(made, c.m.Items(item)...)
			} else {
				c.m.Append(made, c.entry(item))
			}
		})
	})
}

func reduce(c call) *term.Term {
	scope, sum := c.m.NewScope(), c.Arg(2)
	c.m.ForEach(c.Arg(0), c.Node, func(item, position *term.Term) {
		sum = c.m.Overwrite(scope, sum, c.invoke(c.Arg(1), c.m.Resolve(sum), item, position))
	})
	return c.m.Resolve(sum)
}
