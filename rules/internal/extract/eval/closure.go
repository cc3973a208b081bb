package eval

import (
	"slices"
	"strconv"
	"strings"

	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/logic"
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

	machine   *Machine
	frame     *frame
	overloads []*Closure
	members   *term.Object // that have been assigned to it
	handed    []*term.Term // how it was given to code that is not followed
	isMissed  bool         // a call of it was not followed
	isContext bool         // a generator that a with statement enters
	isCached  bool
	cached    *term.Term
	class     *term.Term // see asClass
}

// Decorator is a decorator of another library.
type Decorator struct {
	Name  string // the full name of a function, or the name of a method
	Call  *Call  // its arguments
	Value *term.Term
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

func (f *Closure) bind(receiver *term.Term) *term.Term {
	return &term.Term{Span: f.Node.Span, Code: &Closure{f.function, receiver}}
}

func (f *Closure) attr(name string, n *ir.Node) *term.Term {
	m := f.machine
	switch {
	case f.members != nil && f.members.Get(name) != nil:
		return m.Resolve(f.members.Get(name))
	case name == "__doc__":
		return docOf(m, f.Node.Doc, n)
	case name == "__name__" || name == "name" && !f.frame.file.Language.CallsTypes:
		return term.FromPieces(ir.Locate(f.Node.Name, f.Node.Span), f.Node.Span)
	case f.frame.file.Language.CallsTypes:
	case name == "bind" || name == "call":
		self := f.bind(f.receiver)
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
			f.class.Code.(*Class).set(term.Entry{Key: "constructor", Value: f.bind(nil), Expr: f.Node})
		})
	}
	return f.class
}

// Bound returns the function with a receiver.
func (f *Closure) Bound(receiver *term.Term) *term.Term { return f.bind(receiver) }

func (f *Closure) set(member term.Entry) {
	if f.members == nil {
		f.machine.Within(f.frame.Scope, func() { f.members = f.machine.NewMap(f.Node, nil) })
		f.members.Consumed = true
	}
	f.machine.Set(f.members, member)
}

// handedTo records how a function was given away, since that decides whether it runs.
func (f *Closure) handedTo(m *Machine, callee string, c *Call) {
	const most = 8
	if len(f.handed) < most {
		plain := slices.DeleteFunc(term.Values(c.Args), func(arg *term.Term) bool { return arg.Kind != term.String })
		given := m.Operation("given to", callee, c.Node.Span, plain...)
		f.handed = append(f.handed, m.Choose(m.Path, given, term.Absent(c.Node.Span)))
	}
}

func decorate(m *Machine, n *ir.Node) *term.Term {
	written := n.Kids[0]
	applied := Decorator{Call: &Call{Node: written}}
	if written.Op == ir.Call {
		applied.Call = evalArgs(m, written)
		if written = written.Kids[0]; written.Op == ir.Attr {
			applied.Call.Receiver = m.Eval(written.Kids[0])
		}
	}
	var named *term.Term
	if applied.Call.Receiver == nil {
		named = m.Eval(written)
	} else if named = methodOf(m, applied.Call.Receiver, written.Name, written); named == nil {
		named = m.Operation("decorator", written.Name, written.Span)
	}
	value := m.Eval(n.Kids[1])
	if !named.IsOperation() {
		if n.Kids[0].Op == ir.Call {
			named = m.CallValue(named, applied.Call)
		}
		return m.CallValue(named, (&Call{Node: n}).With(value))
	}
	applied.Name = named.Literal
	applied.Value = m.Operation(term.OpCall, "", n.Kids[0].Span, append([]*term.Term{named}, m.Inputs(applied.Call)...)...)
	primitive := m.frame.file.Language.Library().Function(named.Symbol())
	switch code := value.Code.(type) {
	case *Class:
		if primitive != "keeps" {
			code.Decorators = append(code.Decorators, applied)
		}
	case *Closure:
		code.isCached = code.isCached || primitive == "caches"
		code.isContext = code.isContext || strings.HasSuffix(applied.Name, "contextmanager")
		if strings.HasSuffix(applied.Name, "functools.wraps") && applied.Call.Arg(0) != nil {
			for _, name := range []string{"__name__", "__doc__"} {
				code.set(term.Entry{Key: name, Value: m.Attr(applied.Call.Arg(0), name, n), Expr: n})
			}
		}
		if primitive != "keeps" && primitive != "caches" {
			code.Decorators = append(code.Decorators, applied)
			registration := *applied.Call
			registration.Args = append(slices.Clip(registration.Args), term.Entry{Value: value, Expr: n})
			m.Host.Escaped(ir.LastSegment(applied.Name), &registration)
			if holder := applied.Call.Receiver; holder != nil { // such as @registry.add
				noteRegistered(m, holder, m.Operation("registers", "", n.Kids[0].Span, applied.Value, value), n)
			}
		}
	}
	return value
}

func noteRegistered(m *Machine, holder, what *term.Term, n *ir.Node) {
	m.Each(holder, func(holder *term.Term) {
		if o := holder.Object; o != nil {
			m.Note(o, term.Change{What: what, Expr: n})
		} else if holder.IsOperation() && holder.Symbol() == "" {
			m.Note(m.Stored(holder), term.Change{What: what, Expr: n})
		}
	})
}

// Cache makes a function give the same result each time that it is called with no arguments.
func (f *Closure) Cache() { f.isCached = true }

func (f *Closure) call(c *Call) *term.Term {
	m := f.machine
	if len(f.overloads) > 1 {
		return f.callOverload(c)
	}
	return f.callThis(m, c)
}

// callOverload calls those of a name that take so many arguments. Their types are not known, so any may be meant.
func (f *Closure) callOverload(c *Call) *term.Term {
	m := f.machine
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
		return m.Unknown(f.bind(f.receiver), "", c)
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
	isPlainCall := f.isCached && len(c.Args)+len(c.Keywords) == 0
	if isPlainCall && f.cached != nil {
		return m.Resolve(f.cached)
	}
	if !f.isFollowed(c) {
		f.isMissed = true
		return m.Unknown(f.bind(f.receiver), "", c)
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
	isWatched := func(arg term.Entry) bool { return arg.Value.Object != nil && arg.Value.Object.Watched }
	matters := m.matter[f.Node] || slices.ContainsFunc(c.Args, isWatched) || slices.ContainsFunc(c.Keywords, isWatched)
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
		if inner.this = f.receiver; inner.this == nil {
			inner.this = c.Receiver
		}
	}
	if isGenerator(m, f.Node) {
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

func isGenerator(m *Machine, function *ir.Node) bool {
	yields, isKnown := m.generators[function]
	if !isKnown {
		function.Last().Walk(func(n *ir.Node) bool {
			yields = yields || n.Op == ir.Yield
			return n.Op != ir.Func && !yields
		})
		m.generators[function] = yields
	}
	return yields
}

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
		given = unknownArgument(m, param, i, c)
		if given.IsOperation() && len(param.Kids) > 1 {
			isGiven = m.Exists(given)
		} else {
			isGiven = logic.True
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
	if instance := injected(m, param.TypeName, param); instance != nil && len(param.Kids) == 1 {
		return instance
	}
	return m.Operation(term.OpParameter, strconv.Itoa(position), param.Span)
}

// Parts is the syntax of the function, in which each of its own variables is a number.
func (f *Closure) Parts() (shape string, span ir.Span, uses []*term.Term) {
	n := normalizer{frame: f.frame, machine: f.machine, within: f.Node, numbers: map[*ir.Variable]int{}}
	n.write(f.Node)
	for _, overload := range f.overloads[min(1, len(f.overloads)):] {
		n.uses = append(n.uses, &term.Term{Code: overload})
	}
	for _, decorator := range f.Decorators {
		n.uses = append(n.uses, decorator.Value)
	}
	for _, used := range []*term.Term{f.receiver, f.frame.this} {
		if used != nil {
			n.uses = append(n.uses, used)
		}
	}
	if f.members != nil {
		n.uses = append(n.uses, f.members.Term())
	}
	if f.Node.Doc != nil { // a library may publish these two
		n.shape.WriteString(f.Node.Name + strconv.Quote(f.Node.Doc.Text()))
	}
	return n.shape.String(), f.Node.Span, n.uses
}

// normalizer writes syntax with no names of its own.
type normalizer struct {
	machine *Machine
	frame   *frame
	within  *ir.Node
	numbers map[*ir.Variable]int
	shape   strings.Builder
	uses    []*term.Term
}

func (w *normalizer) write(n *ir.Node) {
	w.shape.WriteString("(" + strconv.Itoa(int(n.Op)))
	defer w.shape.WriteString(")")
	switch {
	case n.Op == ir.Cast:
	case n.Op == ir.Name && w.isOwn(n.Variable):
		if w.numbers[n.Variable] == 0 {
			w.numbers[n.Variable] = len(w.numbers) + 1
		}
		w.shape.WriteString("$" + strconv.Itoa(w.numbers[n.Variable]))
	case n.Op == ir.Name || n.Op == ir.Import || n.Op == ir.Attr && w.isModule(n.Kids[0]):
		w.machine.in(w.frame, func() { w.uses = append(w.uses, w.machine.Eval(n)) })
		return
	case n.Op != ir.Func:
		w.shape.WriteString(strconv.Quote(n.Name + n.Member + n.Text()))
	}
	for _, kid := range n.Kids {
		if kid.Op != ir.Call || !kid.IsStatement() || !isLogging(kid.Kids[0].LastName()) {
			w.write(kid)
		}
	}
}

func (w *normalizer) isModule(n *ir.Node) bool {
	imported := n.Imported()
	return imported != nil && !w.isOwn(n.Variable) && imported.Member == ""
}

func (w *normalizer) isOwn(v *ir.Variable) bool {
	if v == nil {
		return false
	}
	for owner := v.Owner; owner != nil; owner = owner.Parent {
		if owner == w.within {
			return true
		}
	}
	return false
}
