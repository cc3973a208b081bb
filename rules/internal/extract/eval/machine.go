// Package eval runs a program in the abstract: every branch, no input, and no call that leaves the repository.
// It knows nothing of A2A. What it does not understand becomes an operation on all that went into it.
package eval

import (
	"strings"

	"cardscan/rules/internal/extract/beans"
	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/logic"
	"cardscan/rules/internal/extract/term"
)

// Host is what the reader knows about other libraries. Its functions return nil for what they do not know.
type Host interface {
	// Call calls a function or a type, by its full name.
	Call(symbol string, c *Call) *term.Term
	// Method calls a method that the repository does not declare.
	Method(name string, c *Call) *term.Term
	// Constant returns the value of a full name.
	Constant(symbol string, span ir.Span) *term.Term
	// Missing returns a member that a map was not given.
	Missing(o *term.Object, key string, n *ir.Node) *term.Term
	// Typed returns a value that is declared to be of a type.
	Typed(value *term.Term, typeName string, n *ir.Node) *term.Term
	// Made is told of each map that a literal or a class makes.
	Made(o *term.Object)
	// Escaped is told of each call that is not followed.
	Escaped(name string, c *Call)
	// Entered is told what a function returns when nothing that was read calls it.
	Entered(function *Closure, run func() *term.Term)

	// Owns reports whether a module is another library's, whatever files the repository has.
	Owns(module string) bool
	// Exports reports whether a module of another library has a name.
	Exports(module, name string) bool
	// IsMap reports whether a type of Go is a map.
	IsMap(symbol string) bool
	// Matters reports whether a node may make what the reader looks for.
	Matters(n *ir.Node) bool
}

// Primitive is one of the evaluator's own functions. It returns nil to leave the call unknown.
type Primitive func(m *Machine, c *Call) *term.Term

// Machine runs one program.
type Machine struct {
	*term.State
	Host    Host
	Project ir.Project
	// Doubts holds what may change any value of the program, such as code that it makes from a text.
	Doubts []*term.Term

	primitives map[string]Primitive
	frame      *frame
	depth      int
	loops      int              // over unknown collections, around the running code
	spent      map[*ir.Node]int // steps, by function
	defaults   map[*ir.Node]*term.Term
	symbols    map[string]*term.Term
	risks      *risks
	finder     *beans.Finder
	beans      map[*ir.Node]*term.Term // by provider, and by the field that gets one

	flags    map[string]bool // the keys of the settings that wait for the flags to be parsed
	unparsed logic.Cond      // where that has not happened yet

	loader
	schedule
}

// frame holds the variables of one run of a file, a class or a function.
type frame struct {
	term.Scope
	owner  *ir.Node
	parent *frame // that of the code around the owner
	file   *ir.File
	module *Module
	values map[*ir.Variable]*term.Term
	done   map[*ir.Node]bool // the hoisted declarations that have run

	this  *term.Term
	class *Class // whose code this is

	caller  *frame
	trail   *term.Trail
	results []term.Case
	yields  *term.Object
	targets []*target
	goesOn  logic.Cond // the condition that no call of a server keeps the code waiting
	isBrief bool       // it runs only for what it may change, so most calls are not followed

	hasteAfter int // the number of facts at which its share of the effort is spent; 0 if it has no share of its own
}

// New returns a machine that has run nothing. Its Host must be set.
func New(project ir.Project, primitives map[string]Primitive) *Machine {
	m := &Machine{
		State: term.NewState(), Project: project, primitives: primitives, flags: map[string]bool{},
		spent: map[*ir.Node]int{}, symbols: map[string]*term.Term{}, defaults: map[*ir.Node]*term.Term{},
		loader: loader{modules: map[string]*Module{}, resolved: map[importKey]*Module{}, dotted: map[string]*Module{}},
		beans:  map[*ir.Node]*term.Term{},
	}
	m.finder = beans.NewFinder(project, func(name string) { noteUnread(m, name) })
	return m
}

// File returns the file whose code is running.
func (m *Machine) File() *ir.File { return m.frame.file }

// Trail returns the calls that led to the running code.
func (m *Machine) Trail() *term.Trail { return m.frame.trail }

// IsTrue returns the condition under which a value counts as true.
func (m *Machine) IsTrue(t *term.Term) logic.Cond {
	language := m.frame.file.Language
	return m.Where(t, func(t *term.Term) logic.Cond {
		if text, isKnown := t.KnownText(); isKnown && language.FieldsAreVariables { // a framework has converted it
			return term.Constant(ir.Listed(strings.ToLower(strings.TrimSpace(text)), "true yes on 1"))
		}
		return m.Truth(t, language.EmptyIsFalse)
	})
}

// inner returns the frame of code that is written in that of another.
func (m *Machine) inner(owner *ir.Node, parent *frame) *frame {
	f := &frame{
		Scope: m.NewScope(), owner: owner, parent: parent, file: parent.file, module: parent.module,
		this: parent.this, class: parent.class, caller: m.frame,
	}
	if m.frame != nil {
		f.trail, f.isBrief, f.hasteAfter = m.frame.trail, m.frame.isBrief, m.frame.hasteAfter
	}
	return f
}

func (m *Machine) in(f *frame, code func()) {
	outer := m.frame
	m.frame = f
	code()
	m.frame = outer
}

func evalIn(m *Machine, f *frame, n *ir.Node) (value *term.Term) {
	m.in(f, func() { value = m.Eval(n) })
	return value
}

// home returns the frame that holds a variable.
func (f *frame) home(v *ir.Variable) *frame {
	for f.owner != v.Owner && f.parent != nil {
		f = f.parent
	}
	return f
}

// read returns the value of a variable, or nil if it has none.
func (m *Machine) read(v *ir.Variable, from *frame) *term.Term {
	home := from.home(v)
	switch {
	case home.values[v] != nil:
	case v.Import != nil && home.start(v.Import): // it is looked up each time, since a module may still be running
		defer delete(home.done, v.Import)
		return evalIn(m, home, v.Import)
	case v.Hoisted != nil && !home.done[v.Hoisted] && v.Hoisted.Role != ir.PerInstance:
		m.Within(home.Scope, func() { m.in(home, func() { m.execAssign(v.Hoisted) }) })
	}
	return m.Resolve(home.values[v])
}

// start marks a declaration as run, and reports whether it had not been.
func (f *frame) start(declaration *ir.Node) bool {
	if f.done == nil {
		f.done = map[*ir.Node]bool{}
	}
	isFirst := !f.done[declaration]
	f.done[declaration] = true
	return isFirst
}

func (m *Machine) write(v *ir.Variable, from *frame, value *term.Term) {
	home := from.home(v)
	if home.values == nil {
		home.values = map[*ir.Variable]*term.Term{}
	}
	if home.values[v] != nil && m.IsJournaled(home.Scope) {
		m.Journal = append(m.Journal, func() { m.write(v, home, value) })
	}
	home.values[v] = m.Overwrite(home.Scope, home.values[v], value)
}

// Symbol returns something of another library, by its full name.
func (m *Machine) Symbol(name string, n *ir.Node) *term.Term {
	const maxSymbol = 300
	if value := m.Host.Constant(name, n.Span); value != nil {
		return value
	}
	if len(name) > maxSymbol {
		return m.Operation("long name", name, n.Span)
	}
	switch primitive := m.frame.file.Language.Library().Function(name); primitive {
	case "environment", "this file", "this folder", "module name", "module doc", "module", "exports":
		return surroundings(m, primitive, n)
	}
	if m.symbols[name] == nil {
		m.Within(term.Scope{}, func() { m.symbols[name] = m.Pure(term.OpSymbol, name, n.Span) })
	}
	return m.symbols[name]
}

// codeOf returns the class, function or module that a value is. It is nil for any other value, and for nil.
func codeOf[T term.Code](t *term.Term) (code T) {
	if t != nil {
		code, _ = t.Code.(T)
	}
	return code
}
