// Package builtin is the evaluator's own functions. Each language's library says which of its names stand for them,
// so two spellings of one thing give one slice.
//
// The receiver of a method is the first argument. A function returns nil for arguments that are not its kind, and the
// call is then unknown like any other.
package builtin

import (
	"maps"
	"strings"
	"sync"

	"cardscan/rules/internal/extract/eval"
	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/logic"
	"cardscan/rules/internal/extract/term"
)

type table = map[string]eval.Primitive

// All returns the functions by name.
var All = sync.OnceValue(func() map[string]eval.Primitive {
	all := table{}
	for _, part := range []table{settings(), functions(), objects(), operators(), lists(), mappings(), texts(), files()} {
		maps.Copy(all, part)
	}
	return all
})

// needs makes a function that takes at least so many arguments, all of them known one by one.
func needs(count int, function eval.Primitive) eval.Primitive {
	return func(m *eval.Machine, c *eval.Call) *term.Term {
		if len(c.Args) < count || len(c.Rest) > 0 {
			return nil
		}
		return function(m, c)
	}
}

func first(_ *eval.Machine, c *eval.Call) *term.Term { return c.Arg(0) }

func nothing(c *eval.Call) *term.Term { return term.Absent(c.Node.Span) }

// isForeign reports whether a receiver is of a type whose methods only share their names with ours.
func isForeign(c *eval.Call) bool {
	return c.Receiver != nil && (c.Receiver.Code != nil && c.Receiver.Kind == term.Unknown ||
		c.Receiver.Object != nil && c.Receiver.Object.Type != "")
}

func settings() table {
	return table{
		"getenv": needs(1, func(m *eval.Machine, c *eval.Call) *term.Term {
			return orDefault(m, m.At(eval.Environment(m).Term(), c.Arg(0), c.Node), c.Named(1, "default").Value)
		}),
		"getenv or empty": needs(1, func(m *eval.Machine, c *eval.Call) *term.Term {
			return m.Apply(m.At(eval.Environment(m).Term(), c.Arg(0), c.Node), func(value *term.Term) *term.Term {
				text := *value
				text.Default = term.Text("", c.Node.Span)
				return &text
			})
		}),
		"setenv": needs(1, func(m *eval.Machine, c *eval.Call) *term.Term {
			value := term.Entry{Value: term.Text("", c.Node.Span), Expr: c.Node}
			if len(c.Args) > 1 {
				value = c.Args[1]
			}
			m.StoreAt(eval.Environment(m).Term(), c.Arg(0), value)
			return nothing(c)
		}),
		"first set": needs(1, func(m *eval.Machine, c *eval.Call) *term.Term {
			value := c.Arg(len(c.Args) - 1)
			for i := len(c.Args) - 2; i >= 0; i-- {
				value = m.Fallback(m.IsTrue(c.Arg(i)), c.Arg(i), value)
			}
			return value
		}),
		"first given": needs(2, func(m *eval.Machine, c *eval.Call) *term.Term {
			fallback := c.Arg(1)
			if fallback.Code != nil {
				fallback = m.CallValue(fallback, c.With())
			}
			return m.Fallback(m.Exists(c.Arg(0)), c.Arg(0), fallback)
		}),
		"option": option,
		"field": func(m *eval.Machine, c *eval.Call) *term.Term {
			declared := *c
			declared.Args = nil
			if value := c.Arg(0); value != nil && value.Literal != "..." {
				declared.Keywords = append([]term.Entry{{Key: "default", Value: value}}, c.Keywords...)
			}
			return m.Operation(eval.OpField, "", c.Node.Span, m.Inputs(&declared)...)
		},
		"by name": byName,
	}
}

// isThere is the condition under which a lookup has found something.
func isThere(m *eval.Machine, value *term.Term) logic.Cond {
	return m.Where(value, func(value *term.Term) logic.Cond {
		if value.IsOperation() {
			return m.Exists(value)
		}
		return m.Present(value)
	})
}

func orDefault(m *eval.Machine, value, fallback *term.Term) *term.Term {
	if fallback == nil || fallback.Kind == term.Null {
		return value
	}
	return m.Fallback(isThere(m, value), value, fallback)
}

// option is typer's declaration of a flag.
func option(m *eval.Machine, c *eval.Call) *term.Term {
	var keys []*term.Term
	if variable := c.Keyword("envvar"); variable != nil {
		keys = append(keys, variable)
	}
	name := ""
	if param := c.Node.Parent; param != nil && param.Op == ir.Param {
		name = "--" + param.Kids[0].Name
	}
	setting := eval.Setting(m, name, c.Node.Span, keys...)
	if fallback := c.Named(0, "default").Value; fallback != nil && fallback.Literal != "..." {
		return orDefault(m, setting, fallback)
	}
	return setting
}

// byName knows the functions of other libraries whose names say what they do. The receiver is the function.
func byName(m *eval.Machine, c *eval.Call) *term.Term {
	name := ir.Fold(ir.LastSegment(c.Receiver.Symbol()))
	fallback := c.Named(1, "default").Value
	switch {
	case len(c.Args) == 1 && strings.HasSuffix(name, "ptr"):
		return c.Arg(0)
	case len(c.Args) == 0 || !isPlainDefault(m, fallback):
	case strings.Contains(name, "getenv") || ir.Listed(name, "envor get getordefault getproperty"):
		return orDefault(m, m.Operation(term.OpSetting, "", c.Node.Span, c.Receiver, c.Arg(0)), fallback)
	}
	return nil
}

// isPlainDefault tells the default of a lookup from a handler or, outside Python, from an object of options.
func isPlainDefault(m *eval.Machine, value *term.Term) bool {
	return value != nil && value.Code == nil && !value.IsOperation() &&
		(value.Kind != term.Map || m.File().Language.CallsTypes)
}

// bind gives a function of JavaScript its receiver, and its first arguments.
func bind(m *eval.Machine, c *eval.Call) *term.Term {
	bound := c.Arg(0).Code.(*eval.Closure).Bind(c.Arg(1))
	if len(c.Args) == 2 {
		return bound
	}
	given := &eval.Call{Node: c.Node, Args: c.Args[2:]}
	return &term.Term{Span: c.Node.Span, Code: &eval.Partial{Function: bound, Given: given, Inputs: m.Inputs(c)}}
}

func functions() table {
	return table{
		"exit": func(m *eval.Machine, c *eval.Call) *term.Term {
			m.Throw(c.Node)
			return nothing(c)
		},
		"import": needs(1, func(m *eval.Machine, c *eval.Call) *term.Term {
			return m.Apply(c.Arg(0), func(name *term.Term) *term.Term {
				if module, isKnown := name.KnownText(); isKnown {
					return eval.Import(m, module, "", c.Node)
				}
				module := eval.ImportAny(m, name, c.Node)
				if usual, isKnown := m.Usual(name).KnownText(); isKnown {
					module.Default = eval.Import(m, usual, "", c.Node)
				}
				return module
			})
		}),
		"overrides": func(m *eval.Machine, c *eval.Call) *term.Term { // a setting, wherever that is read
			m.Doubt(m.Operation("overrides", "", c.Node.Span, m.Inputs(c)...))
			return nothing(c)
		},
		"reflects": func(m *eval.Machine, c *eval.Call) *term.Term {
			what := m.Operation("reflects", "", c.Node.Span, append(m.Inputs(c), eval.Whole(m.File(), c.Node.Span))...)
			m.Doubt(what)
			return what
		},
		"partial": needs(1, func(m *eval.Machine, c *eval.Call) *term.Term {
			given := &eval.Call{Node: c.Node, Args: c.Args[1:], Keywords: c.Keywords}
			return &term.Term{Span: c.Node.Span, Code: &eval.Partial{Function: c.Arg(0), Given: given, Inputs: m.Inputs(c)}}
		}),
		"bind": needs(2, bind),
		"call": needs(2, func(m *eval.Machine, c *eval.Call) *term.Term { return m.CallValue(bind(m, c), c.With()) }),
		"once": needs(1, func(_ *eval.Machine, c *eval.Call) *term.Term {
			if closure, isClosure := c.Arg(0).Code.(*eval.Closure); isClosure {
				closure.Cache()
			}
			return c.Arg(0)
		}),
		"run": needs(2, func(m *eval.Machine, c *eval.Call) *term.Term {
			if c.Arg(1).Code == nil {
				return nil
			}
			done := logic.False
			if once := c.Arg(0).Object; once != nil {
				if mark := once.Get("done"); mark != nil {
					done = m.IsTrue(mark)
				}
				m.Set(once, term.Entry{Key: "done", Value: term.Boolean(true, c.Node.Span), Expr: c.Node})
			}
			m.Branch(m.Not(done), func() { m.CallValue(c.Arg(1), c.With()) }, nil)
			return nothing(c)
		}),
		"then": needs(2, func(m *eval.Machine, c *eval.Call) *term.Term { return m.CallValue(c.Arg(1), c.With(c.Arg(0))) }),
		"refer": func(m *eval.Machine, c *eval.Call) *term.Term { // Type::method
			name, _ := c.Arg(1).KnownText()
			class, isClass := c.Arg(0).Code.(*eval.Class)
			if isClass && class.Declaration(name+"()") != nil &&
				class.Declaration(name + "()").Kids[1].Kids[0].Role == ir.Function ||
				!isClass && ir.Listed(name, "valueOf of parseInt nonNull isNull") {
				return m.CallMethod(c.Arg(0), name, c.With(c.Arg(2)))
			}
			return m.CallMethod(c.Arg(2), name, c.With())
		},
		"result": func(m *eval.Machine, c *eval.Call) *term.Term {
			if results := c.Arg(0).Object; results == nil || !results.IsResults {
				if c.Arg(1).Literal == "0" {
					return c.Arg(0)
				}
				return m.Pure("result", "", c.Node.Span, c.Arg(0), c.Arg(1))
			}
			return m.At(c.Arg(0), c.Arg(1), c.Node)
		},
		"doc": needs(1, func(m *eval.Machine, c *eval.Call) *term.Term {
			return m.Apply(m.Attr(c.Arg(0), "__doc__", c.Node), func(doc *term.Term) *term.Term {
				if doc.Kind == term.Null {
					return doc
				}
				return m.CallPrimitive("clean doc", c.With(doc))
			})
		}),
	}
}
