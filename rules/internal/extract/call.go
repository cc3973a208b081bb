package extract

import (
	"slices"
	"strings"
)

const (
	maxCallDepth     = 24
	maxFunctionSteps = 100_000 // over all calls of one function
	maxInstances     = 8
)

// closure is a function with the variables around it.
type closure struct {
	function *node
	frame    *frame
	class    *class
	called   bool
	missed   bool // a call of it was not followed
	ranAlone bool
}

// class is a class of this file.
type class struct {
	node      *node
	frame     *frame
	variables map[string]*variable
	fields    []string // in the order declared
	base      *class
	baseName  string // of a base in another file
	instances []*term
}

// call is a call with its arguments evaluated.
type call struct {
	node     *node
	receiver *term
	args     []entry
	keywords contents // it is open if there are arguments that are not known one by one
}

func (c *call) arg(i int) *term {
	if i < len(c.args) {
		return c.args[i].value
	}
	return nil
}

func (c *call) keyword(name string) *term {
	for _, member := range c.keywords.entries {
		if member.key == name {
			return member.value
		}
	}
	return nil
}

// inputs returns all that goes into a call.
func (c *call) inputs() []*term {
	if c.receiver != nil {
		return append(c.arguments(), c.receiver)
	}
	return c.arguments()
}

func (c *call) arguments() []*term {
	inputs := slices.Clone(c.keywords.flows)
	for _, arg := range slices.Concat(c.args, c.keywords.entries) {
		if !isPrivateKey(arg.key) {
			inputs = append(inputs, arg.value)
		}
	}
	return inputs
}

func (c *call) unknown() *term { return unknown(c.node.span, c.inputs()...) }

func (e *evaluator) evalArgs(n *node) *call {
	c := &call{node: n}
	for _, arg := range n.kids[1:] {
		switch arg.op {
		case opField:
			e.addField(&c.keywords, arg)
		case opSpread:
			from := e.eval(arg.kids[0])
			if from.isList() && !from.object.open && len(from.object.entries) <= maxUnrolled {
				c.args = append(c.args, from.object.entries...)
				continue
			}
			if from.isObject() && from.object.typeName == "" && strings.Contains(fold(n.kids[0].lastName()), "card") {
				from.object.consumed = true
			}
			e.spread(&c.keywords, Object, from, arg)
		default:
			value := e.eval(arg)
			if c.keywords.open {
				c.keywords.reopen(arg, value)
			} else {
				c.args = append(c.args, entry{keySpan: arg.span, value: value, exprs: []*node{arg}})
			}
		}
	}
	return c
}

func (e *evaluator) evalCall(n *node) *term {
	callee := n.kids[0]
	if callee.op != opAttr {
		target := e.eval(callee)
		return e.callValue(target, e.evalArgs(n))
	}
	if of := callee.kids[0]; of.op == opCall && of.kids[0].op == opName && of.kids[0].name == "super" {
		return e.callSuper(callee.name, e.evalArgs(n))
	}
	var receiver *term
	if changesReceiver(callee.name) {
		receiver = e.place(callee.kids[0])
	} else {
		receiver = e.eval(callee.kids[0])
	}
	c := e.evalArgs(n)
	if receiver.symbol != "" {
		return e.callValue(symbol(receiver.symbol+"."+callee.name, callee.span), c)
	}
	c.receiver = receiver
	if method := e.methodOf(receiver, callee.name); method != nil {
		return e.callValue(method, c)
	}
	if receiver.class != nil {
		c.receiver = nil
		return e.callSymbol(receiver.class.node.name+"."+callee.name, c)
	}
	return e.callMethod(callee.name, c)
}

// methodOf returns the function or class of this file that receiver.name is, or nil.
func (e *evaluator) methodOf(receiver *term, name string) *term {
	var found *term
	switch o := receiver.object; {
	case receiver.class != nil:
		found = e.classAttr(receiver.class, name)
	case o == nil:
	case o.get(name) != nil:
		found = o.get(name)
	case o.class != nil:
		found = e.classAttr(o.class, name)
	case e.globals[o.typeName+"."+name] != nil:
		found = e.read(e.globals[o.typeName+"."+name], e.file)
	}
	if found == nil || found.closure == nil && found.class == nil {
		return nil
	}
	return found
}

func (e *evaluator) callValue(target *term, c *call) *term {
	switch {
	case target.closure != nil:
		return e.callClosure(target.closure, c)
	case target.class != nil:
		return e.instantiate(target.class, c)
	case target.symbol != "":
		return e.callSymbol(target.symbol, c)
	}
	for _, option := range target.options {
		// try: from a2a.types import AgentCard; except ImportError: AgentCard = None
		if option.symbol != "" {
			return e.callSymbol(option.symbol, c)
		}
	}
	e.escape(c)
	return unknown(c.node.span, append(c.inputs(), target)...)
}

func (e *evaluator) evalFunc(n *node) *term {
	c := &closure{function: n, frame: e.frame}
	if e.frame.owner != nil && e.frame.owner.op == opClass {
		c.class = e.frame.result.class
	}
	e.wait(c)
	return &term{span: n.span, closure: c}
}

func (e *evaluator) follows(function *node, c *call) bool {
	depth := 0
	for f := e.frame; f != nil; f = f.caller {
		depth++
		if f.owner == function {
			return false
		}
	}
	getsCard := slices.ContainsFunc(c.inputs(), func(t *term) bool { return t.object != nil && t.object.held })
	return (e.frame.followsCalls || getsCard || e.changers[function]) &&
		depth < maxCallDepth && e.steps < maxCallSteps && e.spent[function] < maxFunctionSteps
}

func (e *evaluator) callClosure(f *closure, c *call) *term {
	if e.follows(f.function, c) {
		f.called = true
		return e.run(f, c, true)
	}
	if !f.missed {
		f.missed = true
		e.wait(f)
	}
	e.escape(c)
	return unknown(c.node.span, append(c.inputs(), &term{closure: f})...)
}

// runAlone runs a function as code in another file may: at any time, and with any arguments.
func (e *evaluator) runAlone(f *closure) {
	if f.ranAlone || f.called && !f.missed {
		return
	}
	f.ranAlone = true
	function := f.function
	e.alone[function]++ // an inner function has a closure for each run of the outer one
	if e.alone[function] > maxInstances || e.alone[function] > 1 && !e.relevant[function] {
		return
	}
	receivers := []*term{nil}
	switch {
	case function.role == roleFunction:
	case f.class == nil:
		receiver := e.newObject(Object, function.kids[0])
		receiver.typeName = function.kids[0].typeName
		receiver.consumed = true
		receiver.open = true
		receivers[0] = receiver.term()
	case function.role == roleConstructor:
		e.anyInstance(f.class)
		return
	default:
		if len(f.class.instances) == 0 {
			e.anyInstance(f.class)
		}
		receivers = f.class.instances
	}
	for _, receiver := range receivers {
		c := &call{node: function, receiver: receiver, keywords: contents{open: true}}
		e.maybe(func() { e.run(f, c, e.relevant[function]) })
	}
}

func (e *evaluator) run(f *closure, c *call, followsCalls bool) *term {
	function := f.function
	before := e.steps
	e.steps += 4
	inner := &frame{owner: function, parent: f.frame, caller: e.frame, born: e.tick(), followsCalls: followsCalls}
	e.frame = inner
	params := function.allButLast()
	if function.role != roleFunction && c.receiver != nil && len(params) > 0 {
		e.assign(params[0].kids[0], c.receiver, params[0])
		params = params[1:]
	}
	e.steps += len(params) * (len(params) + len(c.keywords.entries)) / 16
	for i := 0; i < len(params) && !e.exhausted(); i++ {
		param := params[i]
		e.assign(param.kids[0], e.cast(e.argumentFor(params, i, c), param.typeName), param)
	}
	e.exec(function.last())
	e.frame = inner.caller
	e.spent[function] += e.steps - before
	if inner.result == nil {
		return unknown(c.node.span)
	}
	return inner.result
}

func (e *evaluator) argumentFor(params []*node, i int, c *call) *term {
	param := params[i]
	switch param.name {
	case "*":
		rest := e.newList(param, c.args[min(i, len(c.args)):])
		if c.keywords.open {
			rest.object.reopen(param, c.keywords.flows...)
		}
		return rest
	case "**":
		rest := e.newObject(Object, param)
		rest.consumed = true
		rest.entries = slices.DeleteFunc(slices.Clone(c.keywords.entries), func(member entry) bool {
			return slices.ContainsFunc(params, func(p *node) bool { return p.kids[0].name == member.key })
		})
		if c.keywords.open {
			rest.reopen(param, c.keywords.flows...)
		}
		return rest.term()
	}
	value := c.keyword(param.kids[0].name)
	if value == nil && !slices.ContainsFunc(params[:i], func(p *node) bool { return p.name == "*" }) {
		value = c.arg(i)
	}
	switch {
	case value != nil && !value.undefined:
		return value
	case len(param.kids) > 1:
		return e.eval(param.kids[1]).asDefault(c.keywords.flows...)
	case value != nil:
		return value
	}
	return unknown(param.span, c.keywords.flows...)
}

// escape notes that code which is not followed got the arguments of a call, and may change them.
// A call whose result is used is taken to leave alone what already has entries.
func (e *evaluator) escape(c *call) {
	name := ""
	if c.node.op == opCall {
		name = strings.ToLower(c.node.kids[0].lastName())
	}
	if onlyReads(name) {
		return
	}
	isStatement := c.node.parent != nil && c.node.parent.op == opBlock
	fills := containsAny(name, "unmarshal", "decode", "populate", "merge", "fill")
	for _, arg := range slices.Concat(c.args, c.keywords.entries) {
		byPointer := arg.exprs[0].op == opAddress
		switch o := arg.value.object; {
		case o == nil && byPointer:
			e.assign(arg.exprs[0].kids[0], arg.value.asDefault(), c.node)
		case o == nil || o.site == arg.exprs[0] || arg.value.byValue:
		case fills || byPointer && !o.held:
			e.forget(o, c.node)
		case o.builder || !o.held && o.typeName == "" && (isStatement || len(o.entries) == 0):
			inputs := slices.DeleteFunc(c.inputs(), func(t *term) bool { return t == arg.value })
			e.change(o, func(state *contents) { state.reopen(c.node, inputs...) })
		}
	}
}

func onlyReads(function string) bool {
	switch function {
	case "len", "isinstance", "log", "debug", "info", "warn", "warning", "error", "exception", "echo", "dump",
		"dumps", "stringify", "json", "send", "encode", "join":
		return true
	}
	return containsAny(function, "print", "logf", "infof", "debugf")
}
