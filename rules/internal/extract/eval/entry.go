package eval

import (
	"slices"
	"strings"

	"cardscan/rules/internal/extract/beans"
	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/logic"
	"cardscan/rules/internal/extract/term"
)

// A framework may call any function, at any time and with any arguments. So those that matter, and that nothing has
// called, run on their own.

type schedule struct {
	// Entries holds the files whose functions may run on their own, by path.
	Entries map[string]bool

	focus       *ir.File
	matter      map[*ir.Node]bool // the functions that lead to what the reader looks for
	hasCaller   map[*ir.Node]bool
	sites       map[*ir.Node][]*ir.Node // by function: its calls that matter
	reached     map[*ir.Node]bool       // the calls that have run
	waiting     []*Closure
	runs        map[*ir.Node]int
	later       []func()
	hasRequests bool
	injecting   int
	configuring int

	methods   map[string][]*Closure // of Go, by name
	methodsOf map[string][]*Closure // of Go, by type
}

// Run runs a program. It starts at main; the others are the files between that and the focus, which comes last.
func (m *Machine) Run(files ...*ir.File) {
	m.schedule = schedule{
		Entries: map[string]bool{}, focus: files[len(files)-1], reached: map[*ir.Node]bool{},
		matter: map[*ir.Node]bool{}, hasCaller: map[*ir.Node]bool{}, sites: map[*ir.Node][]*ir.Node{},
		runs: map[*ir.Node]int{}, methods: map[string][]*Closure{}, methodsOf: map[string][]*Closure{},
	}
	for _, file := range files {
		m.Entries[file.Source.Path] = true
	}
	survey(m, files)
	if main := files[0]; mayBeScript(main) { // Python then skips the package, so what that overrides counts too
		isModule := m.Fact(m.Operation("runs as a module", "", ir.Span{}), term.Yes)
		m.Import(isModule, func() { loadPackage(m, main.Source.Path) })
	}
	for _, file := range files {
		paths := []string{file.Source.Path}
		if file.Language.FolderIsModule {
			paths = append(paths, file.Language.Resolve(file.Source, ".", m.Project)...)
		}
		slices.Sort(paths)
		load(m, slices.Compact(paths), logic.True)
	}
	for progress := true; progress && !m.Exhausted(); {
		progress = runWaiting(m) || runLater(m)
	}
	m.frame = &frame{Scope: m.NewScope(), file: m.focus, module: &Module{machine: m, isAsked: map[string]bool{}}}
}

func runLater(m *Machine) bool {
	if len(m.later) == 0 {
		return false
	}
	next := m.later[0]
	m.later = m.later[1:]
	next()
	return true
}

// Later runs code on the present path, once all else has run.
func (m *Machine) Later(code func()) {
	f, moment := m.frame, m.Moment()
	m.later = append(m.later, func() {
		m.in(f, func() { m.Enter(moment(), func() { m.in(m.inner(&ir.Node{}, f), code) }) })
	})
}

// OnRequest is Later for code that calls functions that matter. Those do not run on their own before it.
func (m *Machine) OnRequest(code func()) {
	m.hasRequests = true
	m.Later(code)
}

// AwaitShutdown notes a call that returns when its server stops. What follows it is usually not seen by a request.
func (m *Machine) AwaitShutdown() {
	if len(m.later) > 0 {
		m.frame.goesOn = m.Or(m.Not(m.Path), m.Fact(m.Pure("has stopped", "", ir.Span{}), term.No))
		m.Path = m.And(m.Path, m.frame.goesOn)
	}
}

// survey finds the functions that matter: those of the focus that the host wants, and all that name one of them.
func survey(m *Machine, files []*ir.File) {
	mentions := map[string][]*ir.Node{}
	var queue []*ir.Node
	for _, file := range files {
		file.Body.Walk(func(n *ir.Node) bool {
			isLocal := n.Op == ir.Name && n.Variable != nil && n.Variable.Owner != nil && n.Variable.Owner.Op == ir.Func &&
				n.Parent.Op != ir.Call
			isDeclared := n.Parent != nil && n.Parent.Op == ir.Assign && n.Parent.Declares && n == n.Parent.Kids[0]
			if name := n.LastName(); name != "" && !isLocal && !isDeclared {
				mentions[name] = append(mentions[name], n)
			}
			if file == m.focus && m.Host.Matters(n) {
				queue = append(queue, n)
				if call, function := n.Parent, n.Enclosing(ir.Func); function != nil && isCallOf(call, n) {
					m.sites[function] = append(m.sites[function], call)
				}
			}
			return true
		})
	}
	seen := map[*ir.Node]bool{}
	for i := 0; i < len(queue); i++ {
		for n := queue[i]; n != nil && !seen[n]; n = n.Parent {
			seen[n] = true
			name := ""
			switch n.Op {
			case ir.Func, ir.Class:
				m.matter[n] = true
				m.hasCaller[n] = len(mentions[n.Name]) > 0
				name = n.Name
			case ir.Assign:
				if name = n.Kids[0].LastName(); n.Kids[0].Op == ir.Name && strings.HasPrefix(n.Kids[0].Name, ir.Exported("")) {
					name = strings.TrimPrefix(name, ir.Exported(""))
				}
			}
			queue = append(queue, mentions[name]...)
			delete(mentions, name)
		}
	}
}

func isCallOf(call, callee *ir.Node) bool {
	return call != nil && (call.Op == ir.Call || call.Op == ir.New) && call.Kids[0] == callee
}

func (m *Machine) note(f *Closure) {
	file := f.frame.file
	if file.Language.FolderIsModule && f.Node.Role == ir.Method {
		owner, _, _ := strings.Cut(f.Node.Parent.Kids[0].Name, ".")
		m.methods[f.Node.Name] = append(m.methods[f.Node.Name], f)
		m.methodsOf[owner] = append(m.methodsOf[owner], f)
	}
	if file == m.focus || m.matter[f.Node] {
		m.waiting = append(m.waiting, f)
	}
}

// afterRequests is the turn of a function that waits until the code of OnRequest has run.
const afterRequests = 6

// turn orders the functions. Those that may set what a card reads run before the cards, and callers before callees.
func (f *Closure) turn() int {
	m := f.machine
	isMethod := f.Node.Role != ir.Function && f.receiverClass() != nil
	switch {
	case m.hasRequests && len(m.later) > 0 && m.matter[f.Node] &&
		(f.IsCalled || m.hasCaller[f.Node] && len(f.handed)+len(f.Decorators) == 0):
		return afterRequests
	case m.matter[f.Node] && m.hasCaller[f.Node]:
		return 5
	case isMethod && f.Node.Role == ir.Constructor:
		return 2
	case isMethod && m.matter[f.Node]:
		return 4
	case isMethod:
		return 3
	case m.matter[f.Node]:
		return 1
	}
	return 0
}

func runWaiting(m *Machine) bool {
	if len(m.waiting) == 0 {
		return false
	}
	m.Steps += len(m.waiting) / 64
	turns := make([]int, len(m.waiting))
	for i, f := range m.waiting {
		turns[i] = f.turn()
	}
	first := slices.Min(turns)
	if first == afterRequests {
		return false
	}
	var dueElsewhere, dueInFocus, rest []*Closure
	for i, f := range m.waiting {
		switch {
		case turns[i] == first && f.frame.file != m.focus:
			dueElsewhere = append(dueElsewhere, f)
		case turns[i] == first && (first < 5 || len(dueElsewhere)+len(dueInFocus) == 0):
			dueInFocus = append(dueInFocus, f)
		default:
			rest = append(rest, f)
		}
	}
	m.waiting = rest
	for _, f := range append(dueElsewhere, dueInFocus...) {
		f.enter()
	}
	return true
}

// receiverClass returns the class of which a function is a method, or nil.
func (f *Closure) receiverClass() *Class {
	if f.frame.owner != nil && f.frame.owner.Op == ir.Class {
		return f.frame.class
	}
	if f.frame.file.Language.FolderIsModule && f.Node.Role == ir.Method {
		owner, _, _ := strings.Cut(f.Node.Parent.Kids[0].Name, ".")
		return codeOf[*Class](f.frame.module.read(owner))
	}
	return nil
}

func (f *Closure) enter() {
	m := f.machine
	hasUnreached := slices.ContainsFunc(m.sites[f.Node], func(call *ir.Node) bool { return !m.reached[call] })
	if f.IsCalled && !f.isMissed && !hasUnreached || m.Exhausted() {
		return
	}
	// An inner function has a closure for each run of the outer one.
	if m.runs[f.Node]++; m.runs[f.Node] > maxInstances || m.runs[f.Node] > 1 && (!m.matter[f.Node] || hasUnreached) {
		return
	}
	causes := slices.Clone(f.handed)
	for _, decorator := range f.Decorators {
		causes = append(causes, decorator.Value)
	}
	usual := term.Unsettled
	if f.Node.Name == "main" {
		usual = term.Yes
	}
	runs := m.And(f.frame.Start(), m.Fact(m.Operation("runs", "", ir.Span{}, causes...), usual))
	caller := &frame{Scope: m.NewScope(), file: f.frame.file, module: f.frame.module, isBrief: !m.matter[f.Node]}
	m.in(caller, func() {
		class := f.receiverClass()
		switch {
		case class == nil || f.Node.Role == ir.Function:
			f.enterOn(nil, runs)
		case f.Node.Role == ir.ClassMethod:
			f.enterOn(&term.Term{Code: class}, runs)
		case f.Node.Role == ir.Constructor && len(f.overloads) <= 1 || len(class.instances) == 0:
			m.Enter(f.frame.Start(), func() { class.anyInstance() })
			if f.Node.Role == ir.Constructor {
				return
			}
			fallthrough
		default:
			for _, instance := range class.instances {
				hasRunAsCallback := beans.IsCallback(f.Node) && instance == m.beans[ClassOf(instance.Object).Node]
				if !hasRunAsCallback {
					f.enterOn(instance, m.And(runs, m.Context(instance.Object)))
				}
			}
		}
	})
}

func (f *Closure) enterOn(receiver *term.Term, when logic.Cond) {
	m := f.machine
	if receiver == nil && f.Node.Role != ir.Function {
		receiver = m.Operation(term.OpParameter, "receiver", f.Node.Span)
	}
	m.Enter(when, func() {
		m.Host.Entered(f, func() *term.Term { return (&Closure{f.function, receiver}).run(fromOutside(m, f.Node)) })
		m.unparsed = m.Given(m.unparsed, when) // later functions take this one to have run
	})
}

// fromOutside returns a call of a Func with arguments that are not known.
func fromOutside(m *Machine, function *ir.Node) *Call {
	unknown := m.Operation(term.OpParameter, "", function.Span)
	return &Call{Node: function, Rest: []term.Entry{{Value: unknown, IsSpread: true}}}
}

// Handle runs a function as the handler of a request.
func (f *Closure) Handle() *term.Term {
	if f.Node.Role != ir.Function && f.receiver == nil {
		if class := f.receiverClass(); class != nil {
			if len(class.instances) == 0 {
				class.anyInstance()
			}
			f = &Closure{f.function, class.instances[0]}
		}
	}
	return f.run(fromOutside(f.machine, f.Node))
}
