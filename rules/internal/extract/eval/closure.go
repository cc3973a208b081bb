package eval

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/term"
)

// Closure is a function with the variables around it and, if it was taken from one, its receiver.
type Closure struct {
	*function
	receiver *term.Term
}

type function struct {
	Node *ir.Node // a Func
	// Decorators holds those of other libraries, which are taken to leave the function as it is.
	Decorators []Decorator
	IsCalled   bool
	IsCached   bool // it gives the same result each time that it is called with no arguments

	machine   *Machine
	frame     *frame
	overloads []*Closure
	added     extras
	handed    []*term.Term // how it was given to code that is not followed
	isMissed  bool         // a call of it was not followed
	isContext bool         // a generator that a with statement enters
	cached    *term.Term
	class     *term.Term // see asClass
}

func evalFunc(m *Machine, n *ir.Node) *term.Term {
	if n.Op == ir.Overloads {
		var all []*Closure
		for _, overload := range n.Kids {
			all = append(all, evalFunc(m, overload).Code.(*Closure))
		}
		all[0].overloads = all
		return &term.Term{Span: n.Span, Code: all[0]}
	}
	closure := &Closure{function: &function{Node: n, machine: m, frame: m.frame}}
	m.note(closure)
	return &term.Term{Span: n.Span, Code: closure}
}

// Bind returns the function with a receiver.
func (f *Closure) Bind(receiver *term.Term) *term.Term {
	return &term.Term{Span: f.Node.Span, Code: &Closure{f.function, receiver}}
}

func (f *Closure) attr(name string, n *ir.Node) *term.Term {
	m := f.machine
	switch added := f.added.get(m, name); {
	case added != nil:
		return added
	case name == "__doc__":
		return docOf(m, f.Node.Doc, n)
	case name == "__name__" || name == "name" && !f.frame.file.Language.CallsTypes:
		return term.Located(f.Node.Name, f.Node.Span)
	case f.frame.file.Language.CallsTypes:
	case name == "bind" || name == "call":
		self := f.Bind(f.receiver)
		given := (&Call{Node: n}).With(self)
		return &term.Term{Code: &Partial{m.Pure(opPrimitive, name, n.Span), given, []*term.Term{self}}}
	case name == "prototype":
		return f.asClass()
	}
	return nil
}

// asClass returns the class whose constructor a function of JavaScript is.
func (f *Closure) asClass() *term.Term {
	if f.class == nil {
		m := f.machine
		node := ir.Named(ir.Class, f.Node.Name, f.Node.Span, ir.Make(ir.Block, f.Node.Span))
		m.Within(f.frame.Scope, func() {
			m.in(f.frame, func() { f.class = evalClass(m, node) })
			f.class.Code.(*Class).set(term.Entry{Key: "constructor", Value: f.Bind(nil), Expr: f.Node})
		})
	}
	return f.class
}

func (f *Closure) set(member term.Entry) { f.added.set(f.machine, f.frame.Scope, f.Node, member) }

// handedTo records how a function was given away, since that decides whether it runs.
func (f *Closure) handedTo(m *Machine, callee string, c *Call) {
	const most = 8
	if len(f.handed) < most {
		plain := slices.DeleteFunc(term.Values(c.Args), func(arg *term.Term) bool { return arg.Kind != term.String })
		given := m.Operation("given to", callee, c.Node.Span, plain...)
		f.handed = append(f.handed, m.Choose(m.Path, given, term.Absent(c.Node.Span)))
	}
}

// call calls those of a name that take so many arguments. Their types are not known, so any may be meant.
func (f *Closure) call(c *Call) *term.Term {
	m := f.machine
	if len(f.overloads) <= 1 {
		return f.callThis(m, c)
	}
	var result *term.Term
	for i, overload := range f.overloads {
		params := overload.Node.AllButLast()
		isOpen := len(params) > 0 && params[len(params)-1].Name == "*" && len(c.Args) >= len(params)-1
		if len(params) != len(c.Args) && !isOpen && len(c.Rest) == 0 || !mayTake(params, c) {
			continue
		}
		bound := &Closure{overload.function, f.receiver}
		if result == nil {
			result = bound.callThis(m, c)
			continue
		}
		isMeant := m.Fact(m.Operation("overload", strconv.Itoa(i), c.Node.Span), term.Unsettled)
		m.Branch(isMeant, func() { result = m.Choose(isMeant, bound.callThis(m, c), result) }, nil)
	}
	if result == nil {
		return m.Unknown(f.Bind(f.receiver), "", c)
	}
	return result
}

func mayTake(params []*ir.Node, c *Call) bool {
	for i, param := range params {
		if arg := c.Arg(i); arg != nil && param.TypeName == "String" && arg.Kind > term.Null && arg.Kind != term.String ||
			arg != nil && arg.Kind == term.String &&
				(ir.Listed(param.TypeName, "int long boolean") || strings.Contains(param.TypeName, "<")) {
			return false
		}
	}
	return true
}

func (f *Closure) callThis(m *Machine, c *Call) *term.Term {
	isPlainCall := f.IsCached && len(c.Args)+len(c.Keywords) == 0
	if isPlainCall && f.cached != nil {
		return m.Resolve(f.cached)
	}
	if !f.isFollowed(c) {
		f.isMissed = true
		return m.Unknown(f.Bind(f.receiver), "", c)
	}
	f.IsCalled = true
	if isPlainCall {
		m.Within(f.frame.Scope, func() { f.cached = f.run(c) })
		return m.Resolve(f.cached)
	}
	result := f.run(c)
	for _, decorator := range f.Decorators {
		result = m.Apply(result, func(result *term.Term) *term.Term {
			if result.Object != nil {
				m.Note(result.Object, term.Change{What: decorator.Value, Expr: decorator.Call.Node})
				return result
			}
			return m.Weaken(result, decorator.Value)
		})
	}
	return result
}

func (f *Closure) isFollowed(c *Call) bool {
	const maxRecursion = 3
	m := f.machine
	depth, own := 0, 0
	for caller := m.frame; caller != nil; caller = caller.caller {
		depth++
		if caller.owner == f.Node {
			own++
		}
	}
	isWanted := func(arg term.Entry) bool { return isWatched(arg.Value) }
	matters := m.matter[f.Node] || slices.ContainsFunc(c.Args, isWanted) || slices.ContainsFunc(c.Keywords, isWanted)
	isRecursive := own >= maxRecursion || own > 0 && !slices.ContainsFunc(c.Args, func(arg term.Entry) bool {
		return arg.Value.Object != nil || arg.Value.IsScalar()
	})
	return !isRecursive && depth < maxCallDepth && m.canAfford(f, matters)
}

func (f *Closure) run(c *Call) *term.Term {
	m := f.machine
	before, path := m.Steps, m.Path
	m.Steps += 4
	inner := m.inner(f.Node, f.frame)
	m.allot(inner)
	inner.trail = &term.Trail{Call: c.Node, Outer: inner.trail}
	if f.Node.Role != ir.Function {
		inner.this = cmp.Or(f.receiver, c.Receiver)
	}
	if f.Node.Yields {
		inner.yields = m.NewList(c.Node, nil)
	}
	m.in(inner, func() {
		f.pass(c)
		m.exec(f.Node.Last())
		m.leave(&term.Term{Kind: term.Null, Span: c.Node.Span, Undefined: !inner.file.Language.CallsTypes})
	})
	m.Resume(path)
	m.spent[f.Node] += m.Steps - before
	if inner.yields != nil && f.isContext { // its last part has run too early, so what it gives is not worked out
		return m.Operation("entered", "", c.Node.Span, inner.yields.Term())
	}
	if inner.yields != nil {
		return inner.yields.Term()
	}
	for i, result := range inner.results {
		inner.results[i].When = m.Given(result.When, m.Path)
	}
	return m.Resolve(m.Choice(inner.results, c.Node.Span))
}
