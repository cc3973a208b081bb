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
		"same": needs(1, func(c call) *term.Term {
			if c.Arg(0).Label != "" && c.Arg(0).Object != nil {
				return term.Text(c.Arg(0).Label, c.Arg(0).Span)
			}
			if isForeign(c) || c.Receiver != nil && c.Receiver.IsOperation() && len(c.Args) > 1 {
				return nil
			}
			return c.Arg(0)
		}),
		"cast": needs(2, func(c call) *term.Term {
			return c.m.Host.Typed(c.Arg(1), c.Args[0].Expr.Span.Text(), c.Node)
		}),
		"copy": needs(1, copyWith),
		"rebuild": func(c call) *term.Term { // a copy that is made by its constructor
			copied := c.m.CallPrimitive("copy", c.Call)
			c.m.Each(copied, func(copied *term.Term) {
				if class := eval.ClassOf(copied.Object); class != nil {
					class.Validate(copied.Object, c.Call)
				}
			})
			return copied
		},
		"clone":   needs(1, func(c call) *term.Term { return deepCopy(c, c.Arg(0)) }),
		"dump":    needs(1, dump),
		"encode":  needs(1, func(c call) *term.Term { return c.operation(OpEncode, c.inputs()...) }),
		"getattr": needs(2, func(c call) *term.Term { return orDefault(c, c.at(c.Arg(0), c.Arg(1)), c.Arg(2)) }),
		"hasattr": needs(2, func(c call) *term.Term {
			return c.m.AsBoolean(isThere(c, c.at(c.Arg(0), c.Arg(1))), c.Node.Span)
		}),
		"setattr": needs(3, func(c call) *term.Term {
			c.m.StoreAt(c.Arg(0), c.Arg(1), c.entry(c.Arg(2)))
			return c.nothing()
		}),
		"is list": needs(1, func(c call) *term.Term {
			return c.m.Apply(c.Arg(0), func(value *term.Term) *term.Term {
				if value.IsOperation() {
					return c.pure("is list", value)
				}
				return term.Boolean(value.Kind == term.List, c.Node.Span)
			})
		}),
		"constant": func(c call) *term.Term { // of an enum of Java
			constant := *c.Arg(0)
			constant.Label, _ = c.Arg(1).KnownText()
			return &constant
		},
		"label": func(c call) *term.Term { // a constant of a file, or of the subject's enum
			label := *c.Arg(1)
			label.Label, _ = label.KnownText()
			if c.Arg(0).Symbol() == "" {
				return c.Arg(0)
			}
			return &label
		},
		"shows": func(c call) *term.Term { return shown(c, c.inputs()...) },
		"prints": needs(1, func(c call) *term.Term {
			c.m.Host.Escaped("print", c.Call)
			what := shown(c, c.inputs()...)
			if c.Arg(0).Symbol() == "" {
				c.m.Overrun(c.Arg(0), what, c.Node)
			}
			return what
		}),
		"changes": needs(1, func(c call) *term.Term {
			what := c.m.Operation("changes", c.Node.Kids[0].LastName(), c.Node.Span, c.inputs()...)
			c.m.Overrun(c.Arg(0), what, c.Node)
			return what
		}),
	}
}

// shown returns some values as Go prints them. The type of a number is not known, and may have a String method.
func shown(c call, values ...*term.Term) *term.Term {
	if slices.ContainsFunc(values, func(value *term.Term) bool { return value.Kind == term.Number }) {
		values = append(values, eval.CalledByLibraries(c.m, "String")...)
	}
	return c.operation("shown", values...)
}

func deepCopy(c call, value *term.Term) *term.Term {
	return c.m.Apply(value, func(value *term.Term) *term.Term {
		if value.IsOperation() {
			return c.lift("copy", []*term.Term{value}, func(args []*term.Term) *term.Term {
				if args[0].IsOperation() {
					return nil
				}
				return deepCopy(c, args[0])
			})
		}
		copied := c.m.Clone(value, c.Node, func(*term.Term) bool { return true })
		if copied.Object != nil {
			copied.Object.Trail = c.m.Trail()
		}
		return copied
	})
}

// copyWith returns a copy with some members changed: by update=, as pydantic does, or else by keywords.
func copyWith(c call) *term.Term {
	return c.m.Apply(c.Arg(0), func(original *term.Term) *term.Term {
		if original.Object == nil {
			return c.m.Host.Typed(c.operation("copy", c.inputs()...), "", c.Node)
		}
		copied := c.m.Copy(original.Object, c.Node)
		if deep := c.Keyword("deep"); deep != nil && deep.Literal != "false" {
			copied.Consumed = true
			copied = deepCopy(c, original).Object
		}
		copied.Trail = c.m.Trail()
		for _, keyword := range c.Keywords {
			switch {
			case keyword.Key == "update" && c.Receiver != nil:
				c.m.Update(copied, keyword.Value, keyword.Expr, false)
				consume(keyword.Value)
			case keyword.Key != "deep":
				c.m.Set(copied, keyword)
			}
		}
		c.m.Host.Made(copied)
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
func dump(c call) *term.Term {
	return c.m.Apply(c.Arg(0), func(model *term.Term) *term.Term {
		if module, isModule := model.Code.(*eval.Module); isModule {
			return c.m.NewMap(c.Node, module.Members()).Term()
		}
		if model.Kind != term.Map {
			return c.operation("dump", c.inputs()...)
		}
		dumped := deepCopy(c, model)
		dumped.Object.IsDump = true
		for _, keyword := range c.Keywords {
			what := c.m.Operation(term.OpKeyword, keyword.Key, keyword.KeySpan, keyword.Value)
			if ir.Listed(keyword.Key, "exclude include") {
				c.m.Disturb(dumped.Object, what, c.Node)
			} else if !strings.HasPrefix(keyword.Key, "mode") {
				c.m.Note(dumped.Object, term.Change{What: what, Expr: c.Node})
			}
		}
		return dumped
	})
}
