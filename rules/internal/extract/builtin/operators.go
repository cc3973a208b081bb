package builtin

import (
	"slices"
	"strings"
	"unicode/utf8"

	"cardscan/rules/internal/extract/eval"
	"cardscan/rules/internal/extract/logic"
	"cardscan/rules/internal/extract/term"
)

func operators() table {
	all := table{
		"!":      test(func(m *eval.Machine, c *eval.Call) logic.Cond { return m.Not(m.IsTrue(c.Arg(0))) }),
		"truth":  needs(1, test(func(m *eval.Machine, c *eval.Call) logic.Cond { return m.IsTrue(c.Arg(0)) })),
		"exists": test(func(m *eval.Machine, c *eval.Call) logic.Cond { return isThere(m, c.Arg(0)) }),
		"==":     test(equal),
		"equal":  needs(2, test(equal)),
		"!=":     test(func(m *eval.Machine, c *eval.Call) logic.Cond { return m.Not(equal(m, c)) }),
		"in":     test(func(m *eval.Machine, c *eval.Call) logic.Cond { return contains(m, c.Arg(1), c.Arg(0), c) }),
		"has": needs(2, test(func(m *eval.Machine, c *eval.Call) logic.Cond {
			return contains(m, c.Arg(0), c.Arg(1), c)
		})),
		"is empty": needs(1, test(func(m *eval.Machine, c *eval.Call) logic.Cond {
			return m.Not(m.Truth(c.Arg(0), true))
		})),
		"parse truth": needs(1, test(func(m *eval.Machine, c *eval.Call) logic.Cond {
			return m.Equal(m.CallPrimitive("lower", c), term.Text("true", c.Node.Span), c.Node.Span)
		})),
		"+": add, "+=": addInPlace, "|": union, "|=": unionInPlace, "%": remainder, "/": divide,
		"length": needs(1, length),
		"integer": needs(1, func(m *eval.Machine, c *eval.Call) *term.Term {
			return m.Lift("integer", c.Node.Span, term.Values(c.Args[:1]), func(args []*term.Term) *term.Term {
				if text, isKnown := args[0].KnownKey(); isKnown && !strings.Contains(text, ".") {
					return term.ParseNumber(strings.TrimSpace(text), args[0].Span)
				}
				if args[0].Kind == term.Null && !m.File().Language.CallsTypes { // NaN is as false as 0
					return term.Integer(0, c.Node.Span)
				}
				return nil
			})
		}),
	}
	for _, name := range []string{"-", "*", "<", "<=", ">", ">="} {
		all[name] = func(m *eval.Machine, c *eval.Call) *term.Term { return arithmetic(m, name, c) }
	}
	return all
}

func test(condition func(*eval.Machine, *eval.Call) logic.Cond) eval.Primitive {
	return func(m *eval.Machine, c *eval.Call) *term.Term { return m.AsBoolean(condition(m, c), c.Node.Span) }
}

func equal(m *eval.Machine, c *eval.Call) logic.Cond {
	a, b := c.Arg(0), c.Arg(1)
	if m.File().Language.StructsAreValues && b.IsScalar() && b.Kind != term.Null && m.IsTrue(b) == logic.False {
		return m.Not(m.IsTrue(a)) // what a map does not hold is a zero value too
	}
	return m.Equal(a, b, c.Node.Span)
}

func contains(m *eval.Machine, holder, wanted *term.Term, c *eval.Call) logic.Cond {
	const mostCompared = 64
	return m.Where(holder, func(holder *term.Term) logic.Cond {
		if holder.Kind == term.Map && (holder.Object.Type == "" || holder.Object.IsDump) {
			return isThere(m, m.At(holder, wanted, c.Node))
		}
		items := m.Items(m.Iterable(holder, c.Node))
		if len(items) <= mostCompared && !slices.ContainsFunc(items, func(item term.Entry) bool { return item.IsSpread }) {
			found := logic.False
			for _, item := range items {
				found = m.Or(found, m.And(item.When, m.Equal(wanted, item.Value, c.Node.Span)))
			}
			return found
		}
		return m.IsTrue(m.Lift("contains", c.Node.Span, []*term.Term{holder, wanted}, func(args []*term.Term) *term.Term {
			text, isText := args[0].KnownText()
			part, isKnown := args[1].KnownKey()
			if isText && isKnown {
				return term.Boolean(strings.Contains(text, part), c.Node.Span)
			}
			items, isCertain := m.Exactly(args[0])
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
	return slices.ContainsFunc(t.Options(), func(c term.Case) bool {
		return c.Value.Kind == term.String || c.Value.Default != nil && c.Value.Default.Kind == term.String
	})
}

func add(m *eval.Machine, c *eval.Call) *term.Term {
	switch a, b := c.Arg(0), c.Arg(1); {
	case b == nil:
	case isText(a) || isText(b):
		return m.Concat(c.Node.Span, c.Args)
	case a.IsList() || b.IsList():
		return concat(m, c)
	}
	return arithmetic(m, "+", c)
}

func addInPlace(m *eval.Machine, c *eval.Call) *term.Term {
	if !c.Arg(0).IsList() {
		sum := add(m, c)
		if c.Arg(0).IsOperation() && !isText(sum) && c.Arg(1).Kind != term.Number { // it may be a list that others hold
			m.Overrun(c.Arg(0), sum, c.Node)
		}
		return sum
	}
	m.Each(c.Arg(0), func(list *term.Term) { extend(m, c.With(list, c.Arg(1))) })
	return c.Arg(0)
}

func union(m *eval.Machine, c *eval.Call) *term.Term {
	switch a, b := c.Arg(0), c.Arg(1); {
	case a.Kind == term.Map || b.Kind == term.Map:
		return mapOf(m, c)
	case a.IsList() && b.IsList():
		return unique(m, c.With(concat(m, c)))
	}
	return m.Pure("|", "", c.Node.Span, term.Values(c.Args)...)
}

func unionInPlace(m *eval.Machine, c *eval.Call) *term.Term {
	return m.Apply(c.Arg(0), func(into *term.Term) *term.Term {
		if into.Kind == term.Map {
			m.Update(into.Object, c.Arg(1), c.Node, false)
			return into
		}
		both := union(m, c.With(into, c.Arg(1)))
		m.Overrun(into, both, c.Node)
		return both
	})
}

func remainder(m *eval.Machine, c *eval.Call) *term.Term {
	if !isText(c.Arg(0)) {
		return arithmetic(m, "%", c)
	}
	format := *c
	if items, isCertain := m.Exactly(c.Arg(1)); isCertain && c.Arg(1).Kind == term.List {
		format.Args = slices.Concat(c.Args[:1], items)
	} else if c.Arg(1).Kind == term.Map {
		format.Keywords = c.Arg(1).Object.Entries
	}
	return fill(m, &format, "%", percentSlot)
}

func divide(m *eval.Machine, c *eval.Call) *term.Term {
	if isText(c.Arg(0)) || isText(c.Arg(1)) {
		return joinPath(m, c)
	}
	return m.Pure("/", "", c.Node.Span, term.Values(c.Args)...)
}

func arithmetic(m *eval.Machine, operator string, c *eval.Call) *term.Term {
	span := c.Node.Span
	return m.Lift(operator, span, term.Values(c.Args), func(args []*term.Term) *term.Term {
		if len(args) == 1 {
			args = []*term.Term{term.Integer(0, span), args[0]}
		}
		a, isA := args[0].KnownInteger()
		b, isB := args[1].KnownInteger()
		const large = 1 << 31
		switch {
		case operator == "+" && args[0].Kind == term.String && args[1].Kind == term.String:
			return m.Concat(span, []term.Entry{{Value: args[0]}, {Value: args[1]}})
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

func length(m *eval.Machine, c *eval.Call) *term.Term {
	return m.Lift("length", c.Node.Span, term.Values(c.Args[:1]), func(args []*term.Term) *term.Term {
		if text, isKnown := args[0].KnownText(); isKnown {
			return term.Integer(utf8.RuneCountInString(text), c.Node.Span)
		}
		if items, isCertain := m.Exactly(args[0]); isCertain {
			return term.Integer(len(items), c.Node.Span)
		}
		return nil
	})
}
