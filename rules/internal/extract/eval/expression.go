package eval

import (
	"strings"

	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/logic"
	"cardscan/rules/internal/extract/term"
)

// Eval returns the value of an expression.
func (m *Machine) Eval(n *ir.Node) *term.Term {
	m.Steps++
	if m.depth > maxDepth {
		m.Steps += term.MaxSteps
	}
	if m.Exhausted() {
		return term.Absent(n.Span)
	}
	m.depth++
	value := m.evalForm(n)
	m.depth--
	return value
}

// value is Eval where a struct that already has a place is copied.
func (m *Machine) value(n *ir.Node) *term.Term {
	value := m.Eval(n)
	if n.Op == ir.Name || n.Op == ir.Attr || n.Op == ir.Index || n.Op == ir.Deref {
		return m.byValue(value, n)
	}
	return value
}

func (m *Machine) byValue(value *term.Term, n *ir.Node) *term.Term {
	if !m.frame.file.Language.StructsAreValues {
		return value
	}
	return m.Clone(value, n, func(t *term.Term) bool { return t.Object.IsStruct && !t.IsPointer })
}

func (m *Machine) evalForm(n *ir.Node) *term.Term {
	switch n.Op {
	case ir.String:
		m.Steps += len(n.Pieces) / 8
		return term.FromPieces(n.Pieces, n.Span)
	case ir.Number:
		if number := term.ParseNumber(n.Name, n.Span); number != nil {
			return number
		}
		return m.Operation("syntax", n.Name, n.Span)
	case ir.Bool:
		return term.Boolean(n.Name == "true", n.Span)
	case ir.Null:
		return &term.Term{Kind: term.Null, Span: n.Span}
	case ir.Undefined, ir.Unset:
		return term.Absent(n.Span)
	case ir.Name:
		return whenRead(m, evalName(m, n))
	case ir.This, ir.Super:
		if m.frame.this != nil {
			return m.Resolve(m.frame.this)
		}
		if isExports(m.frame.file, n) {
			return surroundings(m, "exports", n)
		}
		return m.Operation("syntax", n.Name, n.Span)
	case ir.Import:
		return Import(m, n.Name, n.Member, n)
	case ir.Primitive:
		return m.Pure(opPrimitive, n.Name, n.Span)
	case ir.Attr:
		return whenRead(m, m.Attr(m.Eval(n.Kids[0]), n.Name, n))
	case ir.Index:
		return evalIndex(m, n)
	case ir.Call, ir.New:
		return evalCall(m, n)
	case ir.List, ir.Results:
		return evalList(m, n, n.Kids)
	case ir.Object:
		return evalObject(m, n, n.Kids)
	case ir.Concat:
		return m.Concat(n.Span, evalParts(m, n.Kids))
	case ir.Setting:
		return evalSetting(m, n)
	case ir.Annotation:
		return evalAnnotation(m, n)
	case ir.Cast:
		return m.Host.Typed(m.Eval(n.Kids[0]), n.TypeName, n)
	case ir.Operator:
		c := &Call{Node: n, Args: evalParts(m, n.Kids)}
		if operator := m.primitives[n.Name]; operator != nil {
			return operator(m, c)
		}
		return m.Pure(n.Name, "", n.Span, term.Values(c.Args)...)
	case ir.Or, ir.Else, ir.And, ir.Cond:
		return evalChoice(m, n)
	case ir.Address:
		return address(m, n)
	case ir.Deref:
		return m.Apply(m.Eval(n.Kids[0]), func(pointer *term.Term) *term.Term {
			value := *pointer
			value.IsPointer, value.Store = false, nil
			return &value
		})
	case ir.Func, ir.Overloads:
		return evalFunc(m, n)
	case ir.Class:
		return evalClass(m, n)
	case ir.Decorate:
		return decorate(m, n)
	case ir.Assign:
		return m.execAssign(n)
	case ir.Yield:
		if m.frame.yields != nil {
			m.Append(m.frame.yields, evalItems(m, n.Kids)...)
		}
		return m.Operation("sent", "", n.Span)
	case ir.Other, ir.Field, ir.Spread, ir.Param, ir.Case:
		// Not modelled, so it depends on all its parts, and may do anything with them.
		c := &Call{Node: n, Args: evalParts(m, n.Kids)}
		value := m.Operation("syntax", n.Name, n.Span, term.Values(c.Args)...)
		if n.IsStatement() {
			escape(m, value, c)
		}
		return value
	}
	path := m.Path
	if m.exec(n); m.Path == logic.False { // a statement inside syntax that is not modelled may be skipped
		m.Resume(path)
	}
	return term.Absent(n.Span)
}

func evalParts(m *Machine, nodes []*ir.Node) []term.Entry {
	parts := make([]term.Entry, len(nodes))
	for i, n := range nodes {
		parts[i] = term.Entry{Value: m.Eval(n), Expr: n}
	}
	return parts
}

func evalChoice(m *Machine, n *ir.Node) *term.Term {
	first := m.Eval(n.Kids[0])
	a, b := first, first
	second := func() { b = m.Eval(n.Last()) }
	var takesA logic.Cond
	switch n.Op {
	case ir.Cond:
		takesA = m.IsTrue(first)
		m.Branch(takesA, func() { a = m.Eval(n.Kids[1]) }, second)
	case ir.And:
		takesA = m.Not(m.IsTrue(first))
		m.Branch(m.Not(takesA), second, nil)
	default:
		if takesA = m.Exists(first); n.Op == ir.Or {
			takesA = m.IsTrue(first)
		}
		m.Branch(m.Not(takesA), second, nil)
		if b.MayBe(isDefault) {
			return m.Fallback(takesA, a, b)
		}
	}
	return m.Resolve(m.Choose(takesA, a, b))
}

// isDefault tells `given or "text"` from a condition with two parts.
func isDefault(t *term.Term) bool { return t.Kind != term.Bool && t.Kind != term.Unknown }

func evalName(m *Machine, n *ir.Node) *term.Term {
	f := m.frame
	if isMember(n, f) {
		if value := ownMember(m, f.this, n.Name, n); value != nil {
			return value
		}
	}
	if n.Variable != nil {
		if value := m.read(n.Variable, f); value != nil {
			return value
		}
	}
	if value := lookUp(m, n.Name, f, n); value != nil {
		return value
	}
	return m.Symbol(strings.TrimSuffix(n.Name, "()"), n)
}

// isMember reports whether a bare name may be a member of the receiver.
func isMember(n *ir.Node, f *frame) bool {
	v := n.Variable
	return f.file.Language.FieldsAreVariables && f.this != nil && (v == nil || v.Owner != nil && v.Owner.Op == ir.Class)
}

// lookUp returns the value of a name that its file does not declare, or nil.
func lookUp(m *Machine, name string, f *frame, n *ir.Node) *term.Term {
	if f.class != nil && f.file.Language.FieldsAreVariables {
		if value := f.class.Get(name); value != nil {
			return value
		}
	}
	module := f.module
	if v, home := module.find(name); v != nil && home.file != f.file {
		return m.read(v, home)
	}
	if value := module.added.get(m, name); value != nil {
		return value
	}
	for f.parent != nil {
		f = f.parent
	}
	return module.starred(name, f, n)
}

func evalItems(m *Machine, nodes []*ir.Node) []term.Entry {
	var items []term.Entry
	for _, n := range nodes {
		if n.Op != ir.Spread {
			items = append(items, term.Entry{Value: m.value(n), Expr: n})
			continue
		}
		for _, item := range m.Items(m.Iterable(m.Eval(n.Kids[0]), n)) {
			if item.IsSpread {
				item.Expr = n
			}
			items = append(items, item)
		}
	}
	return items
}

func evalList(m *Machine, site *ir.Node, nodes []*ir.Node) *term.Term {
	items := evalItems(m, nodes)
	if len(items) > max(term.MaxEntries, len(nodes)) {
		return m.Operation("long list", "", site.Span, m.NewList(site, items).Term())
	}
	list := m.NewList(site, items)
	list.IsResults = site.Op == ir.Results
	return list.Term()
}

func evalObject(m *Machine, site *ir.Node, parts []*ir.Node) *term.Term {
	// Most literals have only plain keys, and are made in one step.
	var members []term.Entry
	for len(parts) > 0 && parts[0].Op == ir.Field && len(parts[0].Kids) == 2 && parts[0].Kids[0].Op == ir.String {
		key, value := parts[0].Kids[0], parts[0].Kids[1]
		members = append(members, term.Entry{Key: key.Text(), KeySpan: key.Span, Value: m.value(value), Expr: value})
		parts = parts[1:]
	}
	o := m.NewMap(site, members)
	o.Trail = m.Trail()
	for _, part := range parts {
		if part.Op == ir.Field {
			key := part.Kids[(len(part.Kids)-2)*2] // in Go, a third kid is the key as an expression
			m.StoreAt(o.Term(), m.Eval(key), term.Entry{KeySpan: key.Span, Value: m.value(part.Kids[1]), Expr: part.Kids[1]})
			continue
		}
		from := m.Eval(part.Last())
		if from.Kind == term.Map && o.Base == nil && from.Object != m.environment {
			o.Inherit(from.Object)
		}
		m.Update(o, from, part, from.Object != nil && from.Object == o.Base)
	}
	m.Host.Made(o)
	return o.Term()
}

// Update sets the members of a map to those of another value.
func (m *Machine) Update(o *term.Object, from *term.Term, expr *ir.Node, inherited bool) {
	m.Each(from, func(from *term.Term) {
		source := from.Object
		switch {
		case from.IsScalar() || from.IsOperation() && m.And(m.Path, m.IsTrue(from)) == logic.False:
			return
		case from.Kind == term.List: // pairs
			m.ForEach(from, expr, func(pair, _ *term.Term) {
				value := m.At(pair, term.Integer(1, expr.Span), expr)
				m.StoreAt(o.Term(), m.At(pair, term.Integer(0, expr.Span), expr), term.Entry{Value: value, Expr: expr})
			})
			return
		case source == nil || len(o.Entries)+len(source.Entries) > term.MaxEntries:
			m.Disturb(o, m.Operation("spread", "", expr.Span, from), expr)
			return
		}
		for _, change := range source.Changes {
			if change.Writes && source.Open {
				m.Branch(change.When, func() { m.Disturb(o, change.What, expr) }, nil)
			}
		}
		for _, member := range source.Entries {
			member.Inherited = inherited
			m.Branch(m.Present(member.Value), func() { m.Set(o, member) }, nil)
		}
	})
}

// address returns a pointer. It is the value itself, which remembers its place.
func address(m *Machine, n *ir.Node) *term.Term {
	place, f := n.Kids[0], m.frame
	return m.Apply(m.Eval(place), func(value *term.Term) *term.Term {
		pointer := *value
		pointer.IsPointer = true
		if value.Kind != term.Map && (place.Op == ir.Name || place.Op == ir.Attr || place.Op == ir.Index) {
			pointer.Store = func(value *term.Term) { m.in(f, func() { m.assign(place, value, n) }) }
		}
		return &pointer
	})
}
