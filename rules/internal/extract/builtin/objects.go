package builtin

import (
	"slices"
	"strings"

	"cardscan/rules/internal/extract/eval"
	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/term"
)

// OpEncode is the JSON text of its argument.
const OpEncode = "encode"

func objects() table {
	return table{
		"same": needs(1, func(m *eval.Machine, c *eval.Call) *term.Term {
			if c.Arg(0).Label != "" && c.Arg(0).Object != nil {
				return term.Text(c.Arg(0).Label, c.Arg(0).Span)
			}
			if isForeign(c) || c.Receiver != nil && c.Receiver.IsOperation() && len(c.Args) > 1 {
				return nil
			}
			return first(m, c)
		}),
		"cast": needs(2, func(m *eval.Machine, c *eval.Call) *term.Term {
			return m.Host.Typed(c.Arg(1), c.Args[0].Expr.Span.Text(), c.Node)
		}),
		"copy":  needs(1, copyWith),
		"clone": needs(1, func(m *eval.Machine, c *eval.Call) *term.Term { return deepCopy(m, c.Arg(0), c) }),
		"dump":  needs(1, dump),
		"encode": needs(1, func(m *eval.Machine, c *eval.Call) *term.Term {
			return m.Operation(OpEncode, "", c.Node.Span, m.Inputs(c)...)
		}),
		"getattr": needs(2, func(m *eval.Machine, c *eval.Call) *term.Term {
			return orDefault(m, m.At(c.Arg(0), c.Arg(1), c.Node), c.Arg(2))
		}),
		"hasattr": needs(2, func(m *eval.Machine, c *eval.Call) *term.Term {
			return m.AsBoolean(isThere(m, m.At(c.Arg(0), c.Arg(1), c.Node)), c.Node.Span)
		}),
		"setattr": needs(3, func(m *eval.Machine, c *eval.Call) *term.Term {
			m.StoreAt(c.Arg(0), c.Arg(1), term.Entry{Value: c.Arg(2), Expr: c.Node})
			return nothing(c)
		}),
		"is list": needs(1, func(m *eval.Machine, c *eval.Call) *term.Term {
			return m.Apply(c.Arg(0), func(value *term.Term) *term.Term {
				if value.IsOperation() {
					return m.Pure("is list", "", c.Node.Span, value)
				}
				return term.Boolean(value.Kind == term.List, c.Node.Span)
			})
		}),
		"constant": func(_ *eval.Machine, c *eval.Call) *term.Term { // of an enum of Java
			constant := *c.Arg(0)
			constant.Label, _ = c.Arg(1).KnownText()
			return &constant
		},
		"label": func(_ *eval.Machine, c *eval.Call) *term.Term { // a constant of a file, or of the subject's enum
			label := *c.Arg(1)
			label.Label, _ = label.KnownText()
			if c.Arg(0).Symbol() == "" {
				return c.Arg(0)
			}
			return &label
		},
		"shows": func(m *eval.Machine, c *eval.Call) *term.Term { return shown(m, c.Node, m.Inputs(c)...) },
		"prints": needs(1, func(m *eval.Machine, c *eval.Call) *term.Term {
			m.Host.Escaped("print", c)
			what := shown(m, c.Node, m.Inputs(c)...)
			if c.Arg(0).Symbol() == "" {
				m.Overrun(c.Arg(0), what, c.Node)
			}
			return what
		}),
		"changes": needs(1, func(m *eval.Machine, c *eval.Call) *term.Term {
			what := m.Operation("changes", c.Node.Kids[0].LastName(), c.Node.Span, m.Inputs(c)...)
			m.Overrun(c.Arg(0), what, c.Node)
			return what
		}),
	}
}

// shown returns some values as Go prints them. The type of a number is not known, and may have a String method.
func shown(m *eval.Machine, n *ir.Node, values ...*term.Term) *term.Term {
	if slices.ContainsFunc(values, func(value *term.Term) bool { return value.Kind == term.Number }) {
		values = append(values, eval.CalledByLibraries(m, "String")...)
	}
	return m.Operation("shown", "", n.Span, values...)
}

func deepCopy(m *eval.Machine, value *term.Term, c *eval.Call) *term.Term {
	return m.Apply(value, func(value *term.Term) *term.Term {
		if value.IsOperation() {
			return m.Lift("copy", c.Node.Span, []*term.Term{value}, func(args []*term.Term) *term.Term {
				if args[0].IsOperation() {
					return nil
				}
				return deepCopy(m, args[0], c)
			})
		}
		copied := m.Clone(value, c.Node, func(*term.Term) bool { return true })
		if copied.Object != nil {
			copied.Object.Trail = m.Trail()
		}
		return copied
	})
}

// copyWith returns a copy with some members changed: by update=, as pydantic does, or else by keywords.
func copyWith(m *eval.Machine, c *eval.Call) *term.Term {
	return m.Apply(c.Arg(0), func(original *term.Term) *term.Term {
		if original.Object == nil {
			return m.Host.Typed(m.Operation("copy", "", c.Node.Span, m.Inputs(c)...), "", c.Node)
		}
		copied := m.Copy(original.Object, c.Node)
		if deep := c.Keyword("deep"); deep != nil && deep.Literal != "false" {
			copied.Consumed = true
			copied = deepCopy(m, original, c).Object
		}
		copied.Trail = m.Trail()
		for _, keyword := range c.Keywords {
			switch {
			case keyword.Key == "update" && c.Receiver != nil:
				m.Update(copied, keyword.Value, keyword.Expr, false)
				consume(keyword.Value)
			case keyword.Key != "deep":
				m.Set(copied, keyword)
			}
		}
		m.Host.Made(copied)
		return copied.Term()
	})
}

func consume(material *term.Term) {
	for _, option := range material.Options() {
		if o := option.Value.Object; o != nil && o.Type == "" {
			o.Consumed = true
		}
	}
}

// dump returns a model as plain data. Options that leave out or rename members are code that got it.
func dump(m *eval.Machine, c *eval.Call) *term.Term {
	return m.Apply(c.Arg(0), func(model *term.Term) *term.Term {
		if module, isModule := model.Code.(*eval.Module); isModule {
			return m.NewMap(c.Node, module.Members()).Term()
		}
		if model.Kind != term.Map {
			return m.Operation("dump", "", c.Node.Span, m.Inputs(c)...)
		}
		dumped := deepCopy(m, model, c)
		dumped.Object.IsDump = true
		for _, keyword := range c.Keywords {
			what := m.Operation(term.OpKeyword, keyword.Key, keyword.KeySpan, keyword.Value)
			if ir.Listed(keyword.Key, "exclude include") {
				m.Disturb(dumped.Object, what, c.Node)
			} else if !strings.HasPrefix(keyword.Key, "mode") {
				m.Note(dumped.Object, term.Change{What: what, Expr: c.Node})
			}
		}
		return dumped
	})
}
