package eval

import (
	"slices"
	"strconv"
	"strings"

	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/logic"
	"cardscan/rules/internal/extract/term"
)

// How the arguments of a call become the parameters of a function.

// pass gives the parameters their values.
func (f *Closure) pass(c *Call) {
	m := f.machine
	params := f.Node.AllButLast()
	if f.Node.Role != ir.Function && f.frame.file.Language.ReceiverIsParam && len(params) > 0 {
		if f.receiver == nil && len(c.Args) > 0 { // Base.method(self, ...)
			shifted := *c
			m.frame.this, shifted.Args = c.Arg(0), c.Args[1:]
			c = &shifted
		}
		if this := m.frame.this; this != nil {
			m.assign(params[0].Kids[0], receiverAs(m, this, params[0]), params[0])
		}
		params = params[1:]
	}
	m.Steps += len(params) * (len(params) + len(c.Keywords)) / 16
	for i := 0; i < len(params) && !m.Exhausted(); i++ {
		value := argumentFor(m, params, i, c)
		if params[i].TypeName != "" {
			value = m.Host.Typed(value, params[i].TypeName, params[i])
		}
		m.assign(params[i].Kids[0], value, params[i])
	}
}

func receiverAs(m *Machine, this *term.Term, param *ir.Node) *term.Term {
	if this.Object == nil || !this.Object.IsStruct {
		return this
	}
	value := *this
	value.IsPointer = strings.HasPrefix(param.TypeName, "*")
	return m.byValue(&value, param)
}

func argumentFor(m *Machine, params []*ir.Node, i int, c *Call) *term.Term {
	param := params[i]
	switch param.Name {
	case "*":
		return m.NewList(param, slices.Concat(c.Args[min(i, len(c.Args)):], spreadOnly(m, c))).Term()
	case "**":
		rest := m.NewMap(param, slices.DeleteFunc(slices.Clone(c.Keywords), func(keyword term.Entry) bool {
			return slices.ContainsFunc(params, func(p *ir.Node) bool { return p.Kids[0].Name == keyword.Key })
		}))
		rest.Consumed = true
		for _, more := range c.Rest {
			m.Widen(rest, more.Value, param)
		}
		return rest.Term()
	}
	position := i
	if slices.ContainsFunc(params[:i], func(p *ir.Node) bool { return p.Name == "*" }) {
		position = -1
	}
	given, isGiven := c.Named(position, param.Kids[0].Name).Value, logic.False
	switch {
	case given != nil:
		isGiven = m.Present(given)
	case len(c.Rest) > 0:
		given, isGiven = unknownArgument(m, param, i, c), logic.True
		if given.IsOperation() && len(param.Kids) > 1 {
			isGiven = m.Exists(given)
		}
	default:
		given = term.Absent(param.Span)
	}
	if isGiven == logic.True || len(param.Kids) == 1 {
		return m.Resolve(given)
	}
	fallback := m.frame.parent.defaultOf(m, param)
	if c.Node.Op == ir.Func && param.Kids[1].Op == ir.Setting { // what calls it gives it that setting
		return fallback
	}
	return m.Fallback(isGiven, given, fallback)
}

// defaultOf returns the default of a parameter of a function that is written in the frame's code.
// In Python, all calls share a list or a map.
func (f *frame) defaultOf(m *Machine, param *ir.Node) *term.Term {
	written := param.Kids[1]
	if !f.file.Language.CallsTypes || written.Op != ir.List && written.Op != ir.Object {
		return m.Eval(written)
	}
	if m.defaults[written] == nil {
		m.Within(f.Scope, func() { m.defaults[written] = m.Eval(written) })
	}
	return m.defaults[written]
}

func spreadOnly(m *Machine, c *Call) []term.Entry {
	var items []term.Entry
	for _, more := range c.Rest {
		if more.IsSpread {
			items = append(items, m.Items(more.Value)...)
		} else {
			items = append(items, more)
		}
	}
	return items
}

// unknownArgument returns what a parameter gets from arguments that are not known one by one.
// One that a framework injects is an instance of its class.
func unknownArgument(m *Machine, param *ir.Node, position int, c *Call) *term.Term {
	if c.Node.Op != ir.Func {
		return m.Operation("argument", param.Kids[0].Name, param.Span, term.Values(c.Rest)...)
	}
	if instance := injected(m, param); instance != nil && len(param.Kids) == 1 {
		return instance
	}
	return m.Operation(term.OpParameter, strconv.Itoa(position), param.Span)
}
