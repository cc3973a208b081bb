// Package builtin is the evaluator's own functions. Each language's library says which of its names stand for them,
// so two spellings of one thing give one slice.
//
// The receiver of a method is the first argument. A function returns nil for arguments that are not its kind, and the
// call is then unknown like any other.
package builtin

import (
	"slices"
	"strings"
	"sync"

	"cardscan/rules/internal/extract/eval"
	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/logic"
	"cardscan/rules/internal/extract/term"
)

type (
	primitive func(c call) *term.Term
	table     = map[string]primitive
)

// All returns the functions by name.
var All = sync.OnceValue(func() map[string]eval.Primitive {
	all := map[string]eval.Primitive{}
	for _, part := range []table{settings(), functions(), objects(), operators(), lists(), mappings(), texts(), files()} {
		for name, function := range part {
			all[name] = func(m *eval.Machine, c *eval.Call) *term.Term { return function(call{c, m}) }
		}
	}
	return all
})

// call is a call with the machine that runs it. Its methods make values that stand where the call is written.
type call struct {
	*eval.Call
	m *eval.Machine
}

// With returns a call at the same place with other arguments.
func (c call) With(args ...*term.Term) call { return call{c.Call.With(args...), c.m} }

func (c call) language() *ir.Language             { return c.m.File().Language }
func (c call) inputs() []*term.Term               { return c.m.Inputs(c.Call) }
func (c call) nothing() *term.Term                { return term.Absent(c.Node.Span) }
func (c call) text(text string) *term.Term        { return term.Text(text, c.Node.Span) }
func (c call) list(items []term.Entry) *term.Term { return c.m.NewList(c.Node, items).Term() }
func (c call) entry(value *term.Term) term.Entry  { return term.Entry{Value: value, Expr: c.Node} }
func (c call) at(of, key *term.Term) *term.Term   { return c.m.At(of, key, c.Node) }

func (c call) operation(op string, args ...*term.Term) *term.Term {
	return c.m.Operation(op, "", c.Node.Span, args...)
}

func (c call) pure(op string, args ...*term.Term) *term.Term {
	return c.m.Pure(op, "", c.Node.Span, args...)
}

func (c call) lift(op string, args []*term.Term, function func([]*term.Term) *term.Term) *term.Term {
	return c.m.Lift(op, c.Node.Span, args, function)
}

func (c call) invoke(function *term.Term, args ...*term.Term) *term.Term {
	return c.m.CallValue(function, c.Call.With(args...))
}

func (c call) delegate(name string, args ...*term.Term) *term.Term {
	return c.m.CallPrimitive(name, c.Call.With(args...))
}

// needs makes a function that takes at least so many arguments, all of them known one by one.
func needs(count int, function primitive) primitive {
	return func(c call) *term.Term {
		if len(c.Args) < count || len(c.Rest) > 0 {
			return nil
		}
		return function(c)
	}
}

// ofText is needs, for a function whose first argument is no list or map.
func ofText(count int, function primitive) primitive {
	return needs(count, func(c call) *term.Term {
		if c.Arg(0).Object != nil {
			return nil
		}
		return function(c)
	})
}

// isForeign reports whether a receiver is of a type whose methods only share their names with ours.
func isForeign(c call) bool {
	return c.Receiver != nil && (c.Receiver.Code != nil && c.Receiver.Kind == term.Unknown ||
		c.Receiver.Object != nil && c.Receiver.Object.Type != "")
}

func settings() table {
	return table{
		"getenv": needs(1, func(c call) *term.Term {
			return orDefault(c, c.at(eval.Environment(c.m).Term(), c.Arg(0)), c.Named(1, "default").Value)
		}),
		"getenv or empty": needs(1, func(c call) *term.Term {
			return c.m.Apply(c.at(eval.Environment(c.m).Term(), c.Arg(0)), func(value *term.Term) *term.Term {
				text := *value
				text.Default = c.text("")
				return &text
			})
		}),
		"setenv": needs(1, func(c call) *term.Term {
			value := c.entry(c.text(""))
			if len(c.Args) > 1 {
				value = c.Args[1]
			}
			c.m.StoreAt(eval.Environment(c.m).Term(), c.Arg(0), value)
			return c.nothing()
		}),
		"first set": needs(1, func(c call) *term.Term {
			value := c.Arg(len(c.Args) - 1)
			for i := len(c.Args) - 2; i >= 0; i-- {
				value = c.m.Fallback(c.m.IsTrue(c.Arg(i)), c.Arg(i), value)
			}
			return value
		}),
		"first given": needs(2, func(c call) *term.Term {
			fallback := c.Arg(1)
			if fallback.Code != nil {
				fallback = c.invoke(fallback)
			}
			return c.m.Fallback(c.m.Exists(c.Arg(0)), c.Arg(0), fallback)
		}),
		"option": option, "defaults": setDefaults,
		"field": func(c call) *term.Term {
			declared := *c.Call
			declared.Args = nil
			if value := c.Arg(0); value != nil && value.Literal != "..." {
				declared.Keywords = append([]term.Entry{{Key: "default", Value: value}}, c.Keywords...)
			}
			return c.operation(eval.OpField, c.m.Inputs(&declared)...)
		},
		"by name": byName,
	}
}

// isThere is the condition under which a lookup has found something.
func isThere(c call, value *term.Term) logic.Cond {
	return c.m.Where(value, func(value *term.Term) logic.Cond {
		if value.IsOperation() {
			return c.m.Exists(value)
		}
		return c.m.Present(value)
	})
}

func orDefault(c call, value, fallback *term.Term) *term.Term {
	if fallback == nil || fallback.Kind == term.Null {
		return value
	}
	return c.m.Fallback(isThere(c, value), value, fallback)
}

// option is typer's declaration of a flag.
func option(c call) *term.Term {
	var keys []*term.Term
	if variable := c.Keyword("envvar"); variable != nil {
		keys = append(keys, variable)
	}
	name := ""
	if param := c.Node.Parent; param != nil && param.Op == ir.Param {
		name = "--" + param.Kids[0].Name
	}
	setting := eval.Setting(c.m, name, c.Node.Span, keys...)
	if fallback := c.Named(0, "default").Value; fallback != nil && fallback.Literal != "..." {
		return orDefault(c, setting, fallback)
	}
	return setting
}

// setDefaults is argparse's set_defaults. The parser holds its flags as members. The call itself stays unknown.
func setDefaults(c call) *term.Term {
	parser := c.Arg(0).Object
	if parser == nil {
		return nil
	}
	for _, given := range slices.Concat(c.Keywords, c.Rest) {
		for _, flag := range parser.Entries {
			if given.IsSpread || given.Key == flag.Key {
				flag.Value = c.m.Weaken(flag.Value, given.Value)
				c.m.Set(parser, flag)
			}
		}
	}
	return nil
}

// byName knows the functions of other libraries whose names say what they do. The receiver is the function.
func byName(c call) *term.Term {
	name := ir.Fold(ir.LastSegment(c.Receiver.Symbol()))
	fallback := c.Named(1, "default").Value
	switch {
	case len(c.Args) == 1 && strings.HasSuffix(name, "ptr"):
		return c.Arg(0)
	case len(c.Args) == 0 || !isPlainDefault(c, fallback):
	case strings.Contains(name, "getenv") || ir.Listed(name, "envor get getordefault getproperty"):
		return orDefault(c, c.operation(term.OpSetting, c.Receiver, c.Arg(0)), fallback)
	}
	return nil
}

// isPlainDefault tells the default of a lookup from a handler or, outside Python, from an object of options.
func isPlainDefault(c call, value *term.Term) bool {
	return value != nil && value.Code == nil && !value.IsOperation() &&
		(value.Kind != term.Map || c.language().CallsTypes)
}

// bind gives a function of JavaScript its receiver, and its first arguments.
func bind(c call) *term.Term {
	bound := c.Arg(0).Code.(*eval.Closure).Bind(c.Arg(1))
	if len(c.Args) == 2 {
		return bound
	}
	given := &eval.Call{Node: c.Node, Args: c.Args[2:]}
	return &term.Term{Span: c.Node.Span, Code: &eval.Partial{Function: bound, Given: given, Inputs: c.inputs()}}
}

func functions() table {
	return table{
		"exit": func(c call) *term.Term {
			c.m.Throw(c.Node)
			return c.nothing()
		},
		"import": needs(1, func(c call) *term.Term {
			return c.m.Apply(c.Arg(0), func(name *term.Term) *term.Term {
				if module, isKnown := name.KnownText(); isKnown {
					return eval.Import(c.m, module, "", c.Node)
				}
				module := eval.ImportAny(c.m, name, c.Node)
				if usual, isKnown := c.m.Usual(name).KnownText(); isKnown {
					module.Default = eval.Import(c.m, usual, "", c.Node)
				}
				return module
			})
		}),
		"overrides": func(c call) *term.Term { // a setting, wherever that is read
			c.m.Doubt(c.operation("overrides", c.inputs()...))
			return c.nothing()
		},
		"reflects": func(c call) *term.Term {
			what := c.operation("reflects", append(c.inputs(), eval.Whole(c.m.File(), c.Node.Span))...)
			c.m.Doubt(what)
			return what
		},
		"partial": needs(1, func(c call) *term.Term {
			given := &eval.Call{Node: c.Node, Args: c.Args[1:], Keywords: c.Keywords}
			return &term.Term{Span: c.Node.Span, Code: &eval.Partial{Function: c.Arg(0), Given: given, Inputs: c.inputs()}}
		}),
		"bind": needs(2, bind),
		"call": needs(2, func(c call) *term.Term { return c.invoke(bind(c)) }),
		"once": needs(1, func(c call) *term.Term {
			if closure, isClosure := c.Arg(0).Code.(*eval.Closure); isClosure {
				closure.IsCached = true
			}
			return c.Arg(0)
		}),
		"run": needs(2, func(c call) *term.Term {
			if c.Arg(1).Code == nil {
				return nil
			}
			done := logic.False
			if once := c.Arg(0).Object; once != nil {
				if mark := once.Get("done"); mark != nil {
					done = c.m.IsTrue(mark)
				}
				c.m.Set(once, term.Entry{Key: "done", Value: term.Boolean(true, c.Node.Span), Expr: c.Node})
			}
			c.m.Branch(c.m.Not(done), func() { c.invoke(c.Arg(1)) }, nil)
			return c.nothing()
		}),
		"then": needs(2, func(c call) *term.Term { return c.invoke(c.Arg(1), c.Arg(0)) }),
		"refer": func(c call) *term.Term { // Type::method
			name, _ := c.Arg(1).KnownText()
			class, isClass := c.Arg(0).Code.(*eval.Class)
			if isClass && class.Declaration(name+"()") != nil &&
				class.Declaration(name + "()").Kids[1].Kids[0].Role == ir.Function ||
				!isClass && ir.Listed(name, "valueOf of parseInt nonNull isNull") {
				return c.m.CallMethod(c.Arg(0), name, c.With(c.Arg(2)).Call)
			}
			return c.m.CallMethod(c.Arg(2), name, c.With().Call)
		},
		"result": func(c call) *term.Term {
			if results := c.Arg(0).Object; results == nil || !results.IsResults {
				if c.Arg(1).Literal == "0" {
					return c.Arg(0)
				}
				return c.pure("result", c.Arg(0), c.Arg(1))
			}
			return c.at(c.Arg(0), c.Arg(1))
		},
		"doc": needs(1, func(c call) *term.Term {
			return c.m.Apply(c.m.Attr(c.Arg(0), "__doc__", c.Node), func(doc *term.Term) *term.Term {
				if doc.Kind == term.Null {
					return doc
				}
				return c.delegate("clean doc", doc)
			})
		}),
	}
}
