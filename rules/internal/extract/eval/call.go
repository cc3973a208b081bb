package eval

import (
	"slices"
	"strings"

	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/term"
)

// opPrimitive is one of the evaluator's own functions, as a value.
const opPrimitive = "primitive"

// Call is a call with its arguments evaluated.
type Call struct {
	Node     *ir.Node
	Receiver *term.Term
	Args     []term.Entry
	Keywords []term.Entry
	Rest     []term.Entry // what holds the arguments that are not known one by one
	Spread   *term.Object // the first map that gave keywords
}

// Arg returns an argument, or nil.
func (c *Call) Arg(i int) *term.Term {
	if i < len(c.Args) {
		return c.Args[i].Value
	}
	return nil
}

// Keyword returns a named argument, or nil.
func (c *Call) Keyword(name string) *term.Term { return c.Named(-1, name).Value }

// Named returns the argument with a name or else at a position. Its Value is nil if there is none.
func (c *Call) Named(position int, name string) term.Entry {
	for _, keyword := range slices.Backward(c.Keywords) {
		if keyword.Key == name {
			return keyword
		}
	}
	if position >= 0 && position < len(c.Args) {
		return c.Args[position]
	}
	return term.Entry{}
}

// With returns a call at the same place with other arguments.
func (c *Call) With(args ...*term.Term) *Call {
	other := &Call{Node: c.Node}
	for _, arg := range args {
		other.Args = append(other.Args, term.Entry{Value: arg, Expr: c.Node})
	}
	return other
}

func evalArgs(m *Machine, n *ir.Node) *Call {
	c := &Call{Node: n}
	add := func(arg term.Entry) {
		if len(c.Rest) > 0 {
			c.Rest = append(c.Rest, arg)
		} else {
			c.Args = append(c.Args, arg)
		}
	}
	for _, arg := range n.Kids[1:] {
		switch arg.Op {
		case ir.Field:
			key := arg.Kids[0]
			c.Keywords = append(c.Keywords, term.Entry{
				Key: key.Text(), KeySpan: key.Span, Value: m.value(arg.Kids[1]), Expr: arg.Kids[1],
			})
		case ir.Spread:
			from := m.Eval(arg.Kids[0])
			if items, isCertain := m.Exactly(from); isCertain && from.IsList() || from.Kind == term.Null {
				for _, item := range items {
					add(item)
				}
			} else {
				spreadKeywords(m, c, from, arg)
			}
		default:
			add(term.Entry{KeySpan: arg.Span, Value: m.value(arg), Expr: arg})
		}
	}
	return c
}

func spreadKeywords(m *Machine, c *Call, from *term.Term, arg *ir.Node) {
	if !from.MayHaveKind(term.Map) {
		c.Rest = append(c.Rest, term.Entry{Value: from, Expr: arg, IsSpread: true})
		return
	}
	if c.Spread == nil {
		c.Spread = from.Object
	}
	keywords := m.NewMap(arg, nil)
	keywords.Consumed = true
	m.Update(keywords, from, arg, true)
	c.Keywords = append(c.Keywords, keywords.Entries...)
	for _, change := range keywords.Changes {
		c.Rest = append(c.Rest, term.Entry{
			Value: m.Choose(change.When, change.What, term.Absent(arg.Span)), Expr: arg, IsSpread: true,
		})
	}
}

func evalCall(m *Machine, n *ir.Node) *term.Term {
	m.reached[n] = true
	if n.Role == ir.Parsed && !m.frame.isBrief {
		m.unparsed = m.And(m.unparsed, m.Not(m.Path))
	}
	callee := n.Kids[0]
	if n.Op == ir.New && m.frame.file.Language.StructsAreValues {
		return evalComposite(m, n)
	}
	if callee.Op != ir.Attr {
		target, c := m.Eval(callee), evalArgs(m, n)
		if name := target.Symbol(); name+"()" == callee.Name && isMember(callee, m.frame) { // name() for this.name()
			own := *c
			own.Receiver = m.frame.this
			if value := accessor(m, name, &own); value != nil {
				return value
			}
		}
		return m.CallValue(target, c)
	}
	if callee.Kids[0].Op == ir.Super {
		return callSuper(m, callee.Name, evalArgs(m, n))
	}
	receiver := m.Eval(callee.Kids[0])
	return m.CallMethod(receiver, callee.Name, evalArgs(m, n))
}

// evalComposite evaluates a literal of Go, which is a struct, a list or a map by its type.
func evalComposite(m *Machine, n *ir.Node) *term.Term {
	of := m.Eval(n.Kids[0])
	parts := n.Kids[1:]
	isKeyed := len(parts) > 0 && parts[0].Op == ir.Field
	isMap := m.Host.IsMap(of.Symbol())
	switch {
	case of.Code != nil || !isMap && of.Op != opPrimitive && (isKeyed || len(parts) == 0):
		return m.CallValue(of, evalArgs(m, n))
	case isKeyed || isMap && len(parts) == 0:
		return evalObject(m, n, parts)
	case len(parts) == 0:
		return &term.Term{Kind: term.Null, Span: n.Span}
	}
	return evalList(m, n, parts)
}

// CallValue calls a function or a type.
func (m *Machine) CallValue(target *term.Term, c *Call) *term.Term {
	return m.Apply(target, func(target *term.Term) *term.Term {
		switch code := target.Code.(type) {
		case *Closure:
			if c.Node.Op == ir.New && code.receiver == nil && code.Node.Role == ir.Method &&
				!m.frame.file.Language.FieldsAreVariables {
				return m.CallValue(code.asClass(), c)
			}
			return code.call(c)
		case *Class:
			return code.instantiate(c)
		case *Partial:
			given := *c
			given.Args, given.Keywords = slices.Concat(code.Given.Args, c.Args), slices.Concat(code.Given.Keywords, c.Keywords)
			given.Rest = slices.Concat(code.Given.Rest, c.Rest)
			return m.CallValue(code.Function, &given)
		}
		switch class := ClassOf(target.Object); {
		case class != nil && class.Get("__call__") != nil:
			return m.CallMethod(target, "__call__", c)
		case target.Op == opPrimitive:
			return m.CallPrimitive(target.Literal, c)
		case target.Symbol() != "":
			return callSymbol(m, target, c)
		case target.Kind == term.Null:
			return term.Absent(c.Node.Span)
		}
		return m.Unknown(target, "", c)
	})
}

// Partial is a function with some of its arguments.
type Partial struct {
	Function *term.Term
	Given    *Call
	Inputs   []*term.Term
}

// Parts is the function and the arguments.
func (p *Partial) Parts() (shape string, span ir.Span, uses []*term.Term) {
	return "partial", p.Given.Node.Span, p.Inputs
}

// CallPrimitive calls one of the evaluator's own functions.
func (m *Machine) CallPrimitive(name string, c *Call) *term.Term {
	if value := m.primitives[name](m, c); value != nil {
		return value
	}
	return m.Unknown(m.Pure(opPrimitive, name, ir.Span{}), "", c)
}

func callSymbol(m *Machine, target *term.Term, c *Call) *term.Term {
	name := target.Symbol()
	if value := m.Host.Call(name, c); value != nil {
		return value
	}
	noteEnvFile(m, name, c)
	language := m.frame.file.Language
	switch primitive := language.Library().Function(name); {
	case name == "type" && len(c.Args) == 1 && ClassOf(c.Arg(0).Object) != nil:
		return m.Attr(c.Arg(0), "__class__", c.Node)
	case primitive == "reads":
		return m.reading(target, "", c)
	case m.primitives[primitive] != nil:
		return m.CallPrimitive(primitive, c)
	case c.Node.Op == ir.New || language.CallsTypes && ir.IsCapitalized(ir.LastSegment(name)):
		made := m.Construct(name, c)
		m.Host.Escaped(ir.LastSegment(name), c)
		if !language.StructsAreValues {
			escape(m, m.Operation(term.OpCall, "", c.Node.Span, append([]*term.Term{target}, m.Inputs(c)...)...), c)
		}
		return made.Term()
	}
	onTarget := &Call{Node: c.Node, Receiver: target, Args: c.Args, Keywords: c.Keywords}
	if value := m.primitives["by name"](m, onTarget); value != nil {
		return value
	}
	return m.Unknown(target, "", c)
}

// Construct makes a value of a type of another library, which is taken to keep its keywords as members.
func (m *Machine) Construct(typeName string, c *Call) *term.Object {
	o := m.NewMap(c.Node, c.Keywords)
	o.Type, o.Trail, o.IsStruct = typeName, m.Trail(), m.frame.file.Language.StructsAreValues
	for i, arg := range slices.Concat(c.Args, c.Rest) {
		if options := arg.Value.Object; i == 0 && len(c.Args) == 1 && arg.Value.Kind == term.Map && options.Type == "" {
			m.Update(o, arg.Value, arg.Expr, false) // new Agent({name: ...})
		} else {
			m.Widen(o, arg.Value, arg.Expr)
		}
	}
	given := term.Values(slices.Concat(c.Args, c.Keywords))
	for _, file := range withNamedFiles(m, given)[len(given):] {
		m.Note(o, term.Change{What: file, Expr: c.Node})
	}
	return o
}

// CallMethod calls a member of a value.
func (m *Machine) CallMethod(receiver *term.Term, name string, c *Call) *term.Term {
	primitive := m.frame.file.Language.Library().Methods[name]
	if receiver = m.Resolve(receiver); receiver.Cases != nil && m.primitives[primitive] != nil &&
		receiver.IsList() && ir.Listed(primitive, "map filter concat join each find any all list") { // not case by case
		if value := m.primitives[primitive](m, asFunction(receiver, c)); value != nil {
			return value
		}
	}
	return m.Apply(receiver, func(receiver *term.Term) *term.Term {
		bound := *c
		bound.Receiver = receiver
		if method := methodOf(m, receiver, name, c.Node); method != nil {
			return m.CallValue(method, &bound)
		}
		if value := m.Host.Method(name, &bound); value != nil {
			return value
		}
		return callOutsideMethod(m, name, primitive, &bound)
	})
}

func asFunction(receiver *term.Term, c *Call) *Call {
	var expr *ir.Node
	if len(c.Node.Kids) > 0 && c.Node.Kids[0].Op == ir.Attr {
		expr = c.Node.Kids[0].Kids[0]
	}
	call := *c
	call.Receiver, call.Args = receiver, append([]term.Entry{{Value: receiver, Expr: expr}}, c.Args...)
	return &call
}

// methodOf returns the function or class that receiver.name is in the repository, or nil.
func methodOf(m *Machine, receiver *term.Term, name string, n *ir.Node) *term.Term {
	language := m.frame.file.Language
	if receiver.Symbol() != "" && receiver.StoredAt(name) == nil {
		return missingMember(m, receiver, name, n)
	}
	if closure := codeOf[*Closure](receiver); closure != nil && language.FieldsAreVariables && closure.Node.Name == "" {
		return receiver // a lambda has one method
	}
	if language.FieldsAreVariables && name != "constructor" && n.Op != ir.New {
		name += "()"
	}
	if receiver.Kind == term.Map && receiver.Object.Type == "" && language.EmptyIsFalse {
		return nil // the key of a dict is no method
	}
	method := ownMember(m, receiver, name, n)
	if method == nil && language.FolderIsModule && receiver.Symbol() == "" && ClassOf(receiver.Object) == nil {
		method = onlyMethod(m, receiver, name)
	}
	if method == nil || method.Kind != term.Unknown && method.Object == nil {
		return nil
	}
	return method
}

// onlyMethod returns the method of a type that is no struct, if only one of that name has been read.
func onlyMethod(m *Machine, receiver *term.Term, name string) *term.Term {
	var found []*Closure
	for _, closure := range m.methods[name] {
		if closure.receiverClass() == nil {
			found = append(found, closure)
		}
	}
	if len(found) != 1 || receiver.Kind == term.Map && receiver.Object.Type != "" {
		return nil
	}
	return found[0].Bind(receiver)
}

func callOutsideMethod(m *Machine, name, primitive string, c *Call) *term.Term {
	receiver := c.Receiver
	switch class, isClass := receiver.Code.(*Class); {
	case receiver.Kind == term.Null && !m.frame.file.Language.FieldsAreVariables:
		return term.Absent(c.Node.Span)
	case isClass && receiver.Kind == term.Unknown:
		return class.callMissing(name, c)
	case primitive == "reads":
		return m.reading(nil, name, c)
	case m.primitives[primitive] != nil:
		if value := m.primitives[primitive](m, asFunction(receiver, c)); value != nil {
			return value
		}
	}
	if value := accessor(m, name, c); value != nil {
		return value
	}
	result := m.Unknown(nil, name, c)
	changes := ir.HasAnyPrefix(strings.ToLower(name), "add", "set", "remove", "clear", "delete", "put", "merge", "write",
		"append", "extend", "insert", "push", "pop", "shift", "unshift", "splice", "sort", "reverse", "update", "parsefrom")
	switch o := receiver.Object; {
	case isLogging(name):
	case changes && o == nil && receiver.IsOperation():
		m.Overrun(receiver, result, c.Node)
	case o == nil:
		if receiver.IsOperation() && c.Node.IsStatement() {
			m.Note(m.Stored(receiver), term.Change{What: result, Expr: c.Node})
		}
	case !isPlain(o) && !o.Watched:
		if changes || c.Node.IsStatement() {
			m.Note(o, term.Change{What: result, Expr: c.Node, Writes: changes})
		}
	case changes && o.Kind == term.Map && ir.HasAnyPrefix(strings.ToLower(name), "add"):
		m.Widen(o, result, c.Node)
	case changes || c.Node.IsStatement() && o.Type == "":
		m.Disturb(o, result, c.Node)
	default:
		m.Note(o, term.Change{What: result, Expr: c.Node})
	}
	return result
}

// accessor calls a getter or a setter that a compiler or another library makes. It returns nil for other methods.
func accessor(m *Machine, name string, c *Call) *term.Term {
	o := c.Receiver.Object
	if c.Receiver.Kind != term.Map || o.Type == "" || len(c.Rest) > 0 {
		return nil
	}
	if field, isSetter := strings.CutPrefix(ir.LowerFirst(name), "set"); isSetter && field != "" && len(c.Args) == 1 {
		key := ir.LowerFirst(strings.TrimPrefix(field, "_"))
		m.Set(o, term.Entry{Key: key, KeySpan: c.Node.Kids[0].NameSpan(), Value: c.Arg(0), Expr: c.Args[0].Expr})
		return c.Receiver
	}
	if len(c.Args) > 0 || !m.frame.file.Language.FieldsAreVariables {
		return nil
	}
	if name == "name" && c.Receiver.Label != "" {
		return term.Text(c.Receiver.Label, c.Receiver.Span)
	}
	for _, prefix := range []string{"", "get", "is"} {
		if field, found := strings.CutPrefix(name, prefix); found {
			if value := ownMember(m, c.Receiver, ir.LowerFirst(field), c.Node); value != nil {
				return value
			}
			if value := m.Host.Missing(o, ir.LowerFirst(field), c.Node); value != nil {
				return value
			}
		}
	}
	return nil
}
