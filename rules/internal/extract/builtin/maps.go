package builtin

import (
	"slices"
	"strings"

	"cardscan/rules/internal/extract/eval"
	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/term"
)

func mappings() table {
	return table{
		"map of": mapOf,
		"map of pairs": needs(0, func(c call) *term.Term {
			made := c.m.NewMap(c.Node, nil)
			for i := 1; i < len(c.Args); i += 2 {
				c.m.StoreAt(made.Term(), c.Arg(i-1), term.Entry{Value: c.Arg(i), Expr: c.Args[i].Expr})
			}
			return announce(c, made)
		}),
		"map of items": needs(0, func(c call) *term.Term { return mapOf(c.With(c.list(c.Args))) }),
		"get":          needs(2, get), "pop": needs(1, pop), "remove": needs(2, remove), "update": needs(1, update),
		"put": onMap(3, func(c call) *term.Term {
			c.m.StoreAt(c.Arg(0), c.Arg(1), term.Entry{Value: c.Arg(2), Expr: c.Args[2].Expr})
			return c.Arg(0)
		}),
		"set default": onMap(3, func(c call) *term.Term {
			value := orDefault(c, c.at(c.Arg(0), c.Arg(1)), c.Arg(2))
			c.m.StoreAt(c.Arg(0), c.Arg(1), c.entry(value))
			return value
		}),
		"become": needs(2, func(c call) *term.Term {
			if c.Arg(0).Kind != term.Map {
				return nil
			}
			c.m.Become(c.Arg(0).Object, deepCopy(c, c.Arg(1)), c.Node)
			return c.nothing()
		}),
		"keys":        view("keys", func(_ call, key, _ *term.Term) *term.Term { return key }),
		"values":      view("values", func(_ call, _, value *term.Term) *term.Term { return value }),
		"items":       view("items", func(c call, key, value *term.Term) *term.Term { return pair(c, key, value).Value }),
		"entry key":   onList(1, func(c call) *term.Term { return c.at(c.Arg(0), term.Integer(0, c.Node.Span)) }),
		"entry value": onList(1, func(c call) *term.Term { return c.at(c.Arg(0), term.Integer(1, c.Node.Span)) }),
	}
}

// isMap reports whether the first argument is a plain map, or a model as plain data.
func isMap(c call) bool {
	return c.Arg(0).Kind == term.Map && (!isForeign(c) || c.Arg(0).Object.IsDump || c.Arg(0).Object.Watched)
}

func onMap(count int, function primitive) primitive {
	return needs(count, func(c call) *term.Term {
		if !isMap(c) {
			return nil
		}
		return function(c)
	})
}

func announce(c call, made *term.Object) *term.Term {
	made.Trail = c.m.Trail()
	c.m.Host.Made(made)
	return made.Term()
}

// mapOf returns a new map with the members of the arguments, and then the keywords.
func mapOf(c call) *term.Term {
	made := c.m.NewMap(c.Node, nil)
	if base := c.Arg(0); base != nil && base.Kind == term.Map && base.Object != eval.Environment(c.m) {
		made.Inherit(base.Object)
	}
	for i, arg := range slices.Concat(c.Args, c.Rest) {
		c.m.Update(made, arg.Value, arg.Expr, i == 0)
	}
	for _, keyword := range c.Keywords {
		c.m.Set(made, keyword)
	}
	return announce(c, made)
}

func get(c call) *term.Term {
	of, fallback := c.Arg(0), c.Named(2, "default").Value
	isCollection := isMap(c) || of.Kind == term.List || of.IsOperation() && c.m.Usual(of) != nil
	if !isCollection && (!isPlainDefault(c, fallback) || c.Arg(1).Code != nil) {
		return nil
	}
	return orDefault(c, c.at(of, c.Arg(1)), fallback)
}

func pop(c call) *term.Term {
	of := c.Arg(0)
	if c.Receiver == nil && of.Cases != nil { // del items[0]
		return c.m.Apply(of, func(of *term.Term) *term.Term {
			return pop(c.With(append([]*term.Term{of}, term.Values(c.Args[1:])...)...))
		})
	}
	if len(c.Args) > 1 && (isMap(c) || of.Kind == term.Map && strings.Contains(c.Node.Span.Text(), ".__dict__.pop(")) {
		value := orDefault(c, c.at(of, c.Arg(1)), c.Arg(2))
		c.m.StoreAt(of, c.Arg(1), c.entry(c.nothing()))
		return value
	}
	position, isKnown := -1, true
	if len(c.Args) > 1 {
		position, isKnown = c.Arg(1).KnownInteger()
	}
	items, isCertain := c.m.Exactly(of)
	if of.Kind == term.List && isKnown && isCertain && position < len(items) && position >= -len(items) {
		position = bound(position, len(items))
		value := items[position].Value
		c.m.Replace(of.Object, slices.Delete(items, position, position+1))
		return value
	}
	if c.Receiver != nil {
		return nil
	}
	what := c.operation("removes", term.Values(c.Args)...)
	c.m.Overrun(of, what, c.Node)
	return what
}

func remove(c call) *term.Term {
	if isMap(c) {
		return pop(c)
	}
	if c.Arg(0).Kind != term.List || c.Arg(1).Kind == term.Number {
		return nil
	}
	items := c.m.Items(c.Arg(0))
	isLeft := c.m.Path
	for i, item := range items {
		if item.IsSpread {
			return nil
		}
		isRemoved := c.m.And(isLeft, c.m.And(item.When, c.m.Equal(item.Value, c.Arg(1), c.Node.Span)))
		items[i].When, isLeft = c.m.And(item.When, c.m.Not(isRemoved)), c.m.And(isLeft, c.m.Not(isRemoved))
	}
	c.m.Replace(c.Arg(0).Object, items)
	return c.nothing()
}

func update(c call) *term.Term {
	if c.Receiver != nil && c.Receiver.Kind == term.List {
		return extend(c)
	}
	if c.Receiver != nil && !isMap(c) {
		return nil
	}
	c.m.Each(c.Arg(0), func(into *term.Term) {
		if into.Kind != term.Map {
			c.m.Overrun(into, c.operation("update", c.inputs()...), c.Node)
			return
		}
		for _, arg := range c.Args[1:] {
			isCopy := len(into.Object.Entries) == 0 && into.Object.Base == nil && arg.Value.Kind == term.Map
			if isCopy { // Object.assign({}, card)
				into.Object.Inherit(arg.Value.Object)
			} else if arg.Expr != nil && arg.Expr.Op == ir.Object {
				consume(arg.Value)
			}
			c.m.Update(into.Object, arg.Value, arg.Expr, isCopy)
		}
		for _, keyword := range c.Keywords {
			c.m.Set(into.Object, keyword)
		}
	})
	return c.Arg(0)
}

// view makes a function that gives something for each member of a map, or each item of a list.
func view(name string, pick func(c call, key, value *term.Term) *term.Term) primitive {
	return needs(1, func(c call) *term.Term {
		if isForeign(c) && !isMap(c) {
			return nil
		}
		made := c.m.NewList(c.Node, nil)
		add := func(key, value *term.Term) { c.m.Append(made, c.entry(pick(c, key, value))) }
		of := c.Arg(0)
		if module, isModule := of.Code.(*eval.Module); isModule {
			of = c.m.NewMap(c.Node, module.Members()).Term()
		}
		if of.IsList() {
			c.m.ForEach(of, c.Node, func(item, position *term.Term) { add(position, item) })
			return made.Term()
		}
		c.m.Each(of, func(of *term.Term) {
			switch of.Kind {
			case term.Number:
				c.m.ForEach(numbers(c.With(of)), c.Node, add)
			case term.List:
				c.m.ForEach(of, c.Node, func(item, position *term.Term) { add(position, item) })
			case term.Map:
				for _, member := range of.Object.Entries {
					c.m.Branch(c.m.Present(member.Value), func() {
						add(term.Text(member.Key, member.KeySpan), c.m.Resolve(member.Value))
					}, nil)
				}
			}
			if of.Kind == term.Unknown || of.Kind == term.String || of.Kind == term.Map && of.Object.Open {
				rest := c.operation(name, of)
				if usual := c.m.Usual(of); of.IsOperation() && usual != nil && usual.Object != nil {
					rest.Default = c.delegate(name, usual)
				}
				c.m.Append(made, term.Entry{Value: rest, Expr: c.Node, IsSpread: true})
			}
		})
		return made.Term()
	})
}
