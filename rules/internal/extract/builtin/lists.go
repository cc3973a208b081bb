package builtin

import (
	"slices"
	"strings"

	"cardscan/rules/internal/extract/eval"
	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/logic"
	"cardscan/rules/internal/extract/term"
)

func lists() table {
	return table{
		"list of": func(m *eval.Machine, c *eval.Call) *term.Term {
			if len(c.Args) == 1 && c.Arg(0).IsList() && c.Args[0].Expr.Op != ir.Call { // an array of Java
				return concat(m, c)
			}
			return m.NewList(c.Node, slices.Concat(c.Args, c.Rest)).Term()
		},
		"list": list, "concat": needs(1, concat), "unique": unique, "append": appendTo, "slice": needs(2, slice),
		"collect": needs(2, collect), "range": needs(1, numbers), "blanks": blanks,
		"enumerate": needs(1, enumerate), "zip": needs(2, zip), "sorted": needs(1, sorted), "reversed": needs(1, reversed),
		"item": needs(2, func(m *eval.Machine, c *eval.Call) *term.Term { return m.At(c.Arg(0), c.Arg(1), c.Node) }),

		"push": onList(1, push), "extend": onList(2, extend), "insert": onList(3, insert), "clear": needs(1, clearAll),
		"unshift": onList(2, func(m *eval.Machine, c *eval.Call) *term.Term {
			m.Replace(c.Arg(0).Object, slices.Concat(c.Args[1:], c.Arg(0).Object.Entries))
			return nothing(c)
		}),
		"reverse": onList(1, func(m *eval.Machine, c *eval.Call) *term.Term {
			m.Replace(c.Arg(0).Object, m.Items(reversed(m, c)))
			return c.Arg(0)
		}),
		"sort": onList(1, func(m *eval.Machine, c *eval.Call) *term.Term {
			m.Replace(c.Arg(0).Object, m.Items(sorted(m, c)))
			return c.Arg(0)
		}),

		"map": withCallback(mapItems), "filter": withCallback(filter), "find": withCallback(find),
		"map with": swapped("map"), "filter with": swapped("filter"), "each": withCallback(each),
		"flat map": withCallback(func(m *eval.Machine, c *eval.Call) *term.Term { return flat(m, c.With(mapItems(m, c))) }),
		"flat":     onList(1, flat), "reduce": needs(3, withCallback(reduce)), "next": needs(1, advance),
		"any": needs(1, test(func(m *eval.Machine, c *eval.Call) logic.Cond { return some(m, c, true) })),
		"all": needs(1, test(func(m *eval.Machine, c *eval.Call) logic.Cond { return m.Not(some(m, c, false)) })),
	}
}

func onList(count int, function eval.Primitive) eval.Primitive {
	return func(m *eval.Machine, c *eval.Call) *term.Term {
		if len(c.Args) < count || c.Arg(0).Kind != term.List {
			return nil
		}
		return function(m, c)
	}
}

func list(m *eval.Machine, c *eval.Call) *term.Term {
	switch {
	case len(c.Args) == 0 || c.Arg(0).Kind == term.Number: // a capacity
		return m.NewList(c.Node, nil).Term()
	case len(c.Args) == 2 && c.Arg(1).Code != nil:
		return mapItems(m, c)
	case len(c.Args) > 1 || isForeign(c):
		return nil
	}
	return concat(m, c)
}

func concat(m *eval.Machine, c *eval.Call) *term.Term {
	if c.Receiver != nil && !c.Receiver.IsList() {
		return nil
	}
	made := m.NewList(c.Node, nil)
	for i, arg := range c.Args {
		if c.Receiver != nil && i > 0 && arg.Value.Kind != term.List && arg.Value.Kind != term.Unknown {
			m.Append(made, arg)
		} else {
			m.Append(made, itemsOf(m, arg)...)
		}
	}
	return made.Term()
}

func itemsOf(m *eval.Machine, collection term.Entry) []term.Entry {
	items := m.Items(m.Iterable(collection.Value, collection.Expr))
	for i := range items {
		if items[i].IsSpread && items[i].Expr == nil {
			items[i].Expr = collection.Expr
		}
	}
	return items
}

func unique(m *eval.Machine, c *eval.Call) *term.Term {
	set := m.NewList(c.Node, nil)
	set.IsSet = true
	if len(c.Args) > 0 && c.Arg(0).Kind != term.Number {
		addAll(m, set, itemsOf(m, c.Args[0]))
	}
	return set.Term()
}

// addAll appends to a list, or to a set what it does not hold yet.
func addAll(m *eval.Machine, list *term.Object, items []term.Entry) {
	for _, item := range items {
		for i := 0; list.IsSet && !item.IsSpread && i < len(list.Entries) && !m.Exhausted(); i++ {
			if old := list.Entries[i]; !old.IsSpread {
				m.Steps++
				item.When = m.And(item.When, m.Not(m.And(old.When, m.Equal(item.Value, old.Value, item.Value.Span))))
			}
		}
		if item.IsSpread && list.IsSet {
			spread := item.Value
			item.Value = m.Pure("unique", "", spread.Span, spread)
			item.Value.Default = spread
		}
		m.Append(list, item)
	}
}

// appendTo is Go's append, which makes a new list.
func appendTo(m *eval.Machine, c *eval.Call) *term.Term {
	if len(c.Args) == 0 {
		return nil
	}
	made := m.NewList(c.Node, itemsOf(m, c.Args[0]))
	m.Append(made, added(m, c)...)
	return made.Term()
}

// added returns the arguments after the first, as items.
func added(m *eval.Machine, c *eval.Call) []term.Entry {
	items := slices.Clone(c.Args[1:])
	for _, more := range c.Rest {
		if more.IsSpread {
			items = append(items, itemsOf(m, more)...)
		} else {
			items = append(items, more)
		}
	}
	return items
}

func push(m *eval.Machine, c *eval.Call) *term.Term {
	if len(c.Args) == 3 && m.File().Language.FieldsAreVariables {
		return insert(m, c)
	}
	addAll(m, c.Arg(0).Object, added(m, c))
	return c.Arg(0)
}

func extend(m *eval.Machine, c *eval.Call) *term.Term {
	if len(c.Args) != 2 || c.Arg(0).Kind != term.List {
		return nil
	}
	addAll(m, c.Arg(0).Object, itemsOf(m, c.Args[1]))
	return nothing(c)
}

func insert(m *eval.Machine, c *eval.Call) *term.Term {
	position, isKnown := c.Arg(1).KnownInteger()
	items, isCertain := m.Exactly(c.Arg(0))
	if position == 0 {
		items, isCertain = m.Items(c.Arg(0)), true
	}
	if !isKnown || !isCertain {
		return nil
	}
	m.Replace(c.Arg(0).Object, slices.Insert(items, bound(position, len(items)), c.Args[2]))
	return nothing(c)
}

// bound returns a position that may count from the end, within a length.
func bound(position, length int) int {
	if position < 0 {
		position += length
	}
	return min(max(position, 0), length)
}

func clearAll(m *eval.Machine, c *eval.Call) *term.Term {
	switch o := c.Arg(0).Object; {
	case o == nil || o.Open || isForeign(c):
		return nil
	case o.Kind == term.List:
		m.Replace(o, nil)
	default:
		m.Become(o, nothing(c), c.Node)
	}
	return nothing(c)
}

func slice(m *eval.Machine, c *eval.Call) *term.Term {
	if isForeign(c) {
		return nil
	}
	return m.Lift("slice", c.Node.Span, term.Values(c.Args), func(args []*term.Term) *term.Term {
		text, isText := args[0].KnownText()
		letters := []rune(text)
		items, isCertain := m.Exactly(args[0])
		size := max(len(letters), len(items))
		bounds := []int{0, size}
		for i, arg := range args[1:] {
			if position, isKnown := arg.KnownInteger(); isKnown && i < len(bounds) {
				bounds[i] = bound(position, size)
			} else if arg.Kind != term.Null {
				return nil
			}
		}
		from, to := bounds[0], max(bounds[0], bounds[1])
		switch {
		case isText:
			return args[0].Part(len(string(letters[:from])), len(string(letters[:to])))
		case isCertain && args[0].IsList():
			return m.NewList(c.Node, items[from:to]).Term()
		}
		return nil
	})
}

// collect is that of Java's streams.
func collect(m *eval.Machine, c *eval.Call) *term.Term {
	collector := c.Arg(1)
	if collector.Op != term.OpCall {
		return nil
	}
	switch name := ir.LastSegment(collector.Args[0].Symbol()); {
	case strings.HasSuffix(name, "List"):
		return list(m, c.With(c.Arg(0)))
	case strings.HasSuffix(name, "Set"):
		return unique(m, c.With(c.Arg(0)))
	case name == "joining" && len(collector.Args) == 2:
		return join(m, c.With(c.Arg(0), collector.Args[1]))
	}
	return nil
}

func numbers(m *eval.Machine, c *eval.Call) *term.Term {
	const most = 1024
	return m.Lift("range", c.Node.Span, term.Values(c.Args), func(args []*term.Term) *term.Term {
		from, isFrom := args[0].KnownInteger()
		to, isTo := args[len(args)-1].KnownInteger()
		if len(args) == 1 {
			from = 0
		}
		if !isFrom || !isTo || len(args) > 2 || max(from, -from, to, -to) > most {
			return nil
		}
		var items []term.Entry
		for i := from; i < to; i++ {
			items = append(items, term.Entry{Value: term.Integer(i, c.Node.Span)})
		}
		return m.NewList(c.Node, items).Term()
	})
}

// blanks is Go's make with a length.
func blanks(m *eval.Machine, c *eval.Call) *term.Term {
	made := m.NewList(c.Node, nil)
	m.ForEach(numbers(m, c), c.Node, func(_, _ *term.Term) {
		m.Append(made, term.Entry{Value: m.Operation("zero", "", c.Node.Span), Expr: c.Node})
	})
	return made.Term()
}

func pair(m *eval.Machine, c *eval.Call, values ...*term.Term) term.Entry {
	return term.Entry{Value: m.NewList(c.Node, c.With(values...).Args).Term(), Expr: c.Node}
}

func enumerate(m *eval.Machine, c *eval.Call) *term.Term {
	made := m.NewList(c.Node, nil)
	start := c.Named(1, "start").Value
	m.ForEach(c.Arg(0), c.Node, func(item, position *term.Term) {
		if start != nil {
			position = arithmetic(m, "+", c.With(position, start))
		}
		m.Append(made, pair(m, c, position, item))
	})
	return made.Term()
}

func zip(m *eval.Machine, c *eval.Call) *term.Term {
	a, isA := m.Exactly(c.Arg(0))
	b, isB := m.Exactly(c.Arg(1))
	if !isA || !isB || len(c.Args) > 2 {
		return m.Operation("zip", "", c.Node.Span, term.Values(c.Args)...)
	}
	made := m.NewList(c.Node, nil)
	for i := range min(len(a), len(b)) {
		m.Append(made, pair(m, c, a[i].Value, b[i].Value))
	}
	return made.Term()
}

func reversed(m *eval.Machine, c *eval.Call) *term.Term {
	items := m.Items(c.Arg(0))
	if slices.ContainsFunc(items, func(item term.Entry) bool { return item.IsSpread }) {
		return m.Operation("reversed", "", c.Node.Span, c.Arg(0))
	}
	slices.Reverse(items)
	return m.NewList(c.Node, items).Term()
}

// sorted puts items in the order of their keys, if those are known texts.
func sorted(m *eval.Machine, c *eval.Call) *term.Term {
	return m.Lift("sorted", c.Node.Span, m.Inputs(c), func(args []*term.Term) *term.Term {
		items := m.Items(args[0])
		keys := map[*term.Term]string{}
		for _, item := range items {
			key := item.Value
			if function := c.Keyword("key"); function != nil && !item.IsSpread {
				key = m.CallValue(function, c.With(key))
			}
			if key.Kind == term.List && len(key.Object.Entries) > 0 {
				key = key.Object.Entries[0].Value
			}
			text, isKnown := key.KnownText()
			if !isKnown || len(c.Args) > 1 || c.Keyword("reverse") != nil {
				return nil
			}
			keys[item.Value] = text
		}
		slices.SortStableFunc(items, func(a, b term.Entry) int { return strings.Compare(keys[a.Value], keys[b.Value]) })
		return m.NewList(c.Node, items).Term()
	})
}
