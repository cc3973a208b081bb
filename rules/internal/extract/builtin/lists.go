package builtin

import (
	"slices"
	"strings"

	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/logic"
	"cardscan/rules/internal/extract/term"
)

func lists() table {
	return table{
		"list of": func(c call) *term.Term {
			if len(c.Args) == 1 && c.Arg(0).IsList() && c.Args[0].Expr.Op != ir.Call { // an array of Java
				return concat(c)
			}
			return c.list(slices.Concat(c.Args, c.Rest))
		},
		"list": list, "concat": needs(1, concat), "unique": unique, "append": appendTo, "slice": needs(2, slice),
		"collect": needs(2, collect), "range": needs(1, numbers), "blanks": blanks,
		"enumerate": needs(1, enumerate), "zip": needs(2, zip), "sorted": needs(1, sorted), "reversed": needs(1, reversed),
		"item": needs(2, func(c call) *term.Term { return c.at(c.Arg(0), c.Arg(1)) }),

		"push": onList(1, push), "extend": onList(2, extend), "insert": onList(3, insert), "clear": needs(1, clearAll),
		"unshift": onList(2, func(c call) *term.Term {
			c.m.Replace(c.Arg(0).Object, slices.Concat(c.Args[1:], c.Arg(0).Object.Entries))
			return c.nothing()
		}),
		"reverse": inPlace(reversed), "sort": inPlace(sorted),

		"map": withCallback(mapItems), "filter": withCallback(filter), "find": withCallback(find),
		"map with": swapped("map"), "filter with": swapped("filter"), "each": withCallback(each),
		"flat map": withCallback(func(c call) *term.Term { return flat(c.With(mapItems(c))) }),
		"flat":     onList(1, flat), "reduce": needs(3, withCallback(reduce)), "next": needs(1, advance),
		"any": needs(1, test(func(c call) logic.Cond { return some(c, true) })),
		"all": needs(1, test(func(c call) logic.Cond { return c.m.Not(some(c, false)) })),
	}
}

func onList(count int, function primitive) primitive {
	return func(c call) *term.Term {
		if len(c.Args) < count || c.Arg(0).Kind != term.List {
			return nil
		}
		return function(c)
	}
}

// inPlace makes a function that gives a list the order of what another returns.
func inPlace(ordered primitive) primitive {
	return onList(1, func(c call) *term.Term {
		c.m.Replace(c.Arg(0).Object, c.m.Items(ordered(c)))
		return c.Arg(0)
	})
}

func list(c call) *term.Term {
	switch {
	case len(c.Args) == 0 || c.Arg(0).Kind == term.Number: // a capacity
		return c.list(nil)
	case len(c.Args) == 2 && c.Arg(1).Code != nil:
		return mapItems(c)
	case len(c.Args) > 1 || isForeign(c):
		return nil
	}
	return concat(c)
}

func concat(c call) *term.Term {
	if c.Receiver != nil && !c.Receiver.IsList() {
		return nil
	}
	made := c.m.NewList(c.Node, nil)
	for i, arg := range c.Args {
		if c.Receiver != nil && i > 0 && arg.Value.Kind != term.List && arg.Value.Kind != term.Unknown {
			c.m.Append(made, arg)
		} else {
			c.m.Append(made, itemsOf(c, arg)...)
		}
	}
	return made.Term()
}

func itemsOf(c call, collection term.Entry) []term.Entry {
	items := c.m.Items(c.m.Iterable(collection.Value, collection.Expr))
	for i := range items {
		if items[i].IsSpread && items[i].Expr == nil {
			items[i].Expr = collection.Expr
		}
	}
	return items
}

func unique(c call) *term.Term {
	set := c.m.NewList(c.Node, nil)
	set.IsSet = true
	if len(c.Args) > 0 && c.Arg(0).Kind != term.Number {
		addAll(c, set, itemsOf(c, c.Args[0]))
	}
	return set.Term()
}

// addAll appends to a list, or to a set what it does not hold yet.
func addAll(c call, list *term.Object, items []term.Entry) {
	for _, item := range items {
		for i := 0; list.IsSet && !item.IsSpread && i < len(list.Entries) && !c.m.Exhausted(); i++ {
			if old := list.Entries[i]; !old.IsSpread {
				c.m.Steps++
				item.When = c.m.And(item.When, c.m.Not(c.m.And(old.When, c.m.Equal(item.Value, old.Value, item.Value.Span))))
			}
		}
		if item.IsSpread && list.IsSet {
			spread := item.Value
			item.Value = c.m.Pure("unique", "", spread.Span, spread)
			item.Value.Default = spread
		}
		c.m.Append(list, item)
	}
}

// appendTo is Go's append, which makes a new list.
func appendTo(c call) *term.Term {
	if len(c.Args) == 0 {
		return nil
	}
	made := c.m.NewList(c.Node, itemsOf(c, c.Args[0]))
	c.m.Append(made, added(c)...)
	return made.Term()
}

// added returns the arguments after the first, as items.
func added(c call) []term.Entry {
	items := slices.Clone(c.Args[1:])
	for _, more := range c.Rest {
		if more.IsSpread {
			items = append(items, itemsOf(c, more)...)
		} else {
			items = append(items, more)
		}
	}
	return items
}

func push(c call) *term.Term {
	if len(c.Args) == 3 && c.language().FieldsAreVariables {
		return insert(c)
	}
	addAll(c, c.Arg(0).Object, added(c))
	return c.Arg(0)
}

func extend(c call) *term.Term {
	if len(c.Args) != 2 || c.Arg(0).Kind != term.List {
		return nil
	}
	addAll(c, c.Arg(0).Object, itemsOf(c, c.Args[1]))
	return c.nothing()
}

func insert(c call) *term.Term {
	position, isKnown := c.Arg(1).KnownInteger()
	items, isCertain := c.m.Exactly(c.Arg(0))
	if position == 0 {
		items, isCertain = c.m.Items(c.Arg(0)), true
	}
	if !isKnown || !isCertain {
		return nil
	}
	c.m.Replace(c.Arg(0).Object, slices.Insert(items, bound(position, len(items)), c.Args[2]))
	return c.nothing()
}

// bound returns a position that may count from the end, within a length.
func bound(position, length int) int {
	if position < 0 {
		position += length
	}
	return min(max(position, 0), length)
}

func clearAll(c call) *term.Term {
	switch o := c.Arg(0).Object; {
	case o == nil || o.Open || isForeign(c):
		return nil
	case o.Kind == term.List:
		c.m.Replace(o, nil)
	default:
		c.m.Become(o, c.nothing(), c.Node)
	}
	return c.nothing()
}

func slice(c call) *term.Term {
	if isForeign(c) {
		return nil
	}
	return c.lift("slice", term.Values(c.Args), func(args []*term.Term) *term.Term {
		text, isText := args[0].KnownText()
		letters := []rune(text)
		items, isCertain := c.m.Exactly(args[0])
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
			return c.list(items[from:to])
		}
		return nil
	})
}

// collect is that of Java's streams.
func collect(c call) *term.Term {
	collector := c.Arg(1)
	if collector.Op != term.OpCall {
		return nil
	}
	switch name := ir.LastSegment(collector.Args[0].Symbol()); {
	case strings.HasSuffix(name, "List"):
		return list(c.With(c.Arg(0)))
	case strings.HasSuffix(name, "Set"):
		return unique(c.With(c.Arg(0)))
	case name == "joining" && len(collector.Args) == 2:
		return join(c.With(c.Arg(0), collector.Args[1]))
	}
	return nil
}

func numbers(c call) *term.Term {
	const most = 1024
	return c.lift("range", term.Values(c.Args), func(args []*term.Term) *term.Term {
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
		return c.list(items)
	})
}

// blanks is Go's make with a length.
func blanks(c call) *term.Term {
	return gather(c, numbers(c), func(made *term.Object, _, _ *term.Term) {
		c.m.Append(made, c.entry(c.operation("zero")))
	})
}

func pair(c call, values ...*term.Term) term.Entry {
	return c.entry(c.list(c.With(values...).Args))
}

func enumerate(c call) *term.Term {
	return gather(c, c.Arg(0), func(made *term.Object, item, position *term.Term) {
		if start := c.Named(1, "start").Value; start != nil {
			position = arithmetic(c.With(position, start), "+")
		}
		c.m.Append(made, pair(c, position, item))
	})
}

func zip(c call) *term.Term {
	a, isA := c.m.Exactly(c.Arg(0))
	b, isB := c.m.Exactly(c.Arg(1))
	if !isA || !isB || len(c.Args) > 2 {
		return c.operation("zip", term.Values(c.Args)...)
	}
	made := c.m.NewList(c.Node, nil)
	for i := range min(len(a), len(b)) {
		c.m.Append(made, pair(c, a[i].Value, b[i].Value))
	}
	return made.Term()
}

func hasSpread(items []term.Entry) bool {
	return slices.ContainsFunc(items, func(item term.Entry) bool { return item.IsSpread })
}

func reversed(c call) *term.Term {
	items := c.m.Items(c.Arg(0))
	if hasSpread(items) {
		return c.operation("reversed", c.Arg(0))
	}
	slices.Reverse(items)
	return c.list(items)
}

// sorted puts items in the order of their keys, if those are known texts.
func sorted(c call) *term.Term {
	return c.lift("sorted", c.inputs(), func(args []*term.Term) *term.Term {
		items := c.m.Items(args[0])
		keys := map[*term.Term]string{}
		for _, item := range items {
			key := item.Value
			if function := c.Keyword("key"); function != nil && !item.IsSpread {
				key = c.invoke(function, key)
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
		return c.list(items)
	})
}
