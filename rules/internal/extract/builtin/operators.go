package builtin

import (
	"slices"
	"strings"
	"unicode/utf8"

	"cardscan/rules/internal/extract/logic"
	"cardscan/rules/internal/extract/term"
)

func operators() table {
	all := table{
		"!":        test(func(c call) logic.Cond { return c.m.Not(c.m.IsTrue(c.Arg(0))) }),
		"truth":    needs(1, test(func(c call) logic.Cond { return c.m.IsTrue(c.Arg(0)) })),
		"exists":   test(func(c call) logic.Cond { return isThere(c, c.Arg(0)) }),
		"==":       test(equal),
		"equal":    needs(2, test(equal)),
		"!=":       test(func(c call) logic.Cond { return c.m.Not(equal(c)) }),
		"in":       test(func(c call) logic.Cond { return contains(c, c.Arg(1), c.Arg(0)) }),
		"has":      needs(2, test(func(c call) logic.Cond { return contains(c, c.Arg(0), c.Arg(1)) })),
		"is empty": needs(1, test(func(c call) logic.Cond { return c.m.Not(c.m.Truth(c.Arg(0), true)) })),
		"parse truth": needs(1, test(func(c call) logic.Cond {
			return c.m.Equal(c.m.CallPrimitive("lower", c.Call), c.text("true"), c.Node.Span)
		})),
		"+": add, "+=": addInPlace, "|": union, "|=": unionInPlace, "%": remainder, "/": divide,
		"length": needs(1, length),
		"integer": needs(1, func(c call) *term.Term {
			number := c.lift("integer", term.Values(c.Args[:1]), func(args []*term.Term) *term.Term {
				if text, isKnown := args[0].KnownKey(); isKnown && !strings.Contains(text, ".") {
					return term.ParseNumber(strings.TrimSpace(text), args[0].Span)
				}
				if args[0].Kind == term.Null && !c.language().CallsTypes { // NaN is as false as 0
					return term.Integer(0, c.Node.Span)
				}
				return nil
			})
			if !c.language().HasPrototypes { // JavaScript gives NaN, and does not fail
				c.m.Hazard(number)
			}
			return number
		}),
	}
	for _, name := range []string{"-", "*", "<", "<=", ">", ">="} {
		all[name] = func(c call) *term.Term { return arithmetic(c, name) }
	}
	return all
}

func test(condition func(call) logic.Cond) primitive {
	return func(c call) *term.Term { return c.m.AsBoolean(condition(c), c.Node.Span) }
}

func equal(c call) logic.Cond {
	a, b := c.Arg(0), c.Arg(1)
	if c.language().StructsAreValues && b.IsScalar() && b.Kind != term.Null && c.m.IsTrue(b) == logic.False {
		return c.m.Not(c.m.IsTrue(a)) // what a map does not hold is a zero value too
	}
	return c.m.Equal(a, b, c.Node.Span)
}

func contains(c call, holder, wanted *term.Term) logic.Cond {
	const mostCompared = 64
	return c.m.Where(holder, func(holder *term.Term) logic.Cond {
		if holder.Kind == term.Map && (holder.Object.Type == "" || holder.Object.IsDump) {
			return isThere(c, c.at(holder, wanted))
		}
		items := c.m.Items(c.m.Iterable(holder, c.Node))
		if len(items) <= mostCompared && !hasSpread(items) {
			found := logic.False
			for _, item := range items {
				found = c.m.Or(found, c.m.And(item.When, c.m.Equal(wanted, item.Value, c.Node.Span)))
			}
			return found
		}
		return c.m.IsTrue(c.lift("contains", []*term.Term{holder, wanted}, func(args []*term.Term) *term.Term {
			text, isText := args[0].KnownText()
			part, isKnown := args[1].KnownKey()
			if isText && isKnown {
				return term.Boolean(strings.Contains(text, part), c.Node.Span)
			}
			items, isCertain := c.m.Exactly(args[0])
			if !isCertain || !isKnown ||
				slices.ContainsFunc(items, func(item term.Entry) bool { return !item.Value.IsScalar() }) {
				return nil
			}
			return term.Boolean(slices.ContainsFunc(items, func(item term.Entry) bool {
				key, _ := item.Value.KnownKey()
				return key == part
			}), c.Node.Span)
		}))
	})
}

func isText(t *term.Term) bool {
	return t.MayBe(func(t *term.Term) bool {
		return t.Kind == term.String || t.Default != nil && t.Default.Kind == term.String
	})
}

func add(c call) *term.Term {
	switch a, b := c.Arg(0), c.Arg(1); {
	case b == nil:
	case isText(a) || isText(b):
		return c.m.Concat(c.Node.Span, c.Args)
	case a.IsList() || b.IsList():
		return concat(c)
	}
	return arithmetic(c, "+")
}

func addInPlace(c call) *term.Term {
	if !c.Arg(0).IsList() {
		sum := add(c)
		if c.Arg(0).IsOperation() && !isText(sum) && c.Arg(1).Kind != term.Number { // it may be a list that others hold
			c.m.Overrun(c.Arg(0), sum, c.Node)
		}
		return sum
	}
	c.m.Each(c.Arg(0), func(list *term.Term) { extend(c.With(list, c.Arg(1))) })
	return c.Arg(0)
}

func union(c call) *term.Term {
	switch a, b := c.Arg(0), c.Arg(1); {
	case a.Kind == term.Map || b.Kind == term.Map:
		return mapOf(c)
	case a.IsList() && b.IsList():
		return unique(c.With(concat(c)))
	}
	return c.pure("|", term.Values(c.Args)...)
}

func unionInPlace(c call) *term.Term {
	return c.m.Apply(c.Arg(0), func(into *term.Term) *term.Term {
		if into.Kind == term.Map {
			c.m.Update(into.Object, c.Arg(1), c.Node, false)
			return into
		}
		both := union(c.With(into, c.Arg(1)))
		c.m.Overrun(into, both, c.Node)
		return both
	})
}

func remainder(c call) *term.Term {
	if !isText(c.Arg(0)) {
		return arithmetic(c, "%")
	}
	format := *c.Call
	if items, isCertain := c.m.Exactly(c.Arg(1)); isCertain && c.Arg(1).Kind == term.List {
		format.Args = slices.Concat(c.Args[:1], items)
	} else if c.Arg(1).Kind == term.Map {
		format.Keywords = c.Arg(1).Object.Entries
	}
	return fill(call{&format, c.m}, "%", percentSlot)
}

func divide(c call) *term.Term {
	if isText(c.Arg(0)) || isText(c.Arg(1)) {
		return joinPath(c)
	}
	return c.pure("/", term.Values(c.Args)...)
}

func arithmetic(c call, operator string) *term.Term {
	span := c.Node.Span
	return c.m.Lift(operator, span, term.Values(c.Args), func(args []*term.Term) *term.Term {
		if len(args) == 1 {
			args = []*term.Term{term.Integer(0, span), args[0]}
		}
		a, isA := args[0].KnownInteger()
		b, isB := args[1].KnownInteger()
		const large = 1 << 31
		switch {
		case operator == "+" && args[0].Kind == term.String && args[1].Kind == term.String:
			return c.m.Concat(span, []term.Entry{{Value: args[0]}, {Value: args[1]}})
		case !isA || !isB || max(a, -a, b, -b) > large || operator == "%" && (b <= 0 || a < 0):
			return nil
		case operator == "%":
			return term.Integer(a%b, span)
		}
		if number, isNumber := map[string]int{"+": a + b, "-": a - b, "*": a * b}[operator]; isNumber {
			return term.Integer(number, span)
		}
		return term.Boolean(map[string]bool{"<": a < b, "<=": a <= b, ">": a > b, ">=": a >= b}[operator], span)
	})
}

func length(c call) *term.Term {
	return c.lift("length", term.Values(c.Args[:1]), func(args []*term.Term) *term.Term {
		if text, isKnown := args[0].KnownText(); isKnown {
			return term.Integer(utf8.RuneCountInString(text), c.Node.Span)
		}
		if items, isCertain := c.m.Exactly(args[0]); isCertain {
			return term.Integer(len(items), c.Node.Span)
		}
		return nil
	})
}
