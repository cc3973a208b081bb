package eval

import (
	"slices"

	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/logic"
	"cardscan/rules/internal/extract/term"
)

func (m *Machine) execAssign(n *ir.Node) *term.Term {
	target, written := n.Kids[0], n.Kids[1]
	v := target.Variable
	switch {
	case n.Role == ir.PerInstance || n.Role == ir.Embedded:
	case v != nil && v.Import == written:
		execImport(m, v)
	case v != nil && v.Hoisted == n && !m.frame.start(n) && (written.Op != ir.Func || m.frame.home(v).values[v] != nil):
		// It ran when its name was first used.
	case written.Uncast().Op == ir.Unset:
	case target.Op == ir.Results:
		for i, result := range evalResults(m, written, len(target.Kids)) {
			m.assign(target.Kids[i], result, n)
		}
	default:
		value := m.value(written)
		m.assign(target, value, n)
		return value
	}
	return term.Absent(n.Span)
}

func (m *Machine) assign(target *ir.Node, value *term.Term, statement *ir.Node) {
	member := term.Entry{Key: target.Name, KeySpan: target.NameSpan(), Value: value, Expr: statement}
	switch target.Op {
	case ir.Name:
		assignName(m, target, member)
	case ir.Attr:
		m.Store(m.Eval(target.Kids[0]), member)
	case ir.Index:
		member.KeySpan = target.Kids[1].Span
		m.StoreAt(m.Eval(target.Kids[0]), m.Eval(target.Kids[1]), member)
	case ir.Deref:
		m.Each(m.Eval(target.Kids[0]), func(pointer *term.Term) { m.StoreThrough(pointer, value, statement) })
	case ir.Cast:
		m.assign(target.Kids[0], value, statement)
	case ir.Else:
		isGiven := m.Present(value)
		if value.IsOperation() {
			isGiven = m.Exists(value)
		}
		fallback := value
		m.Branch(m.Not(isGiven), func() { fallback = m.Eval(target.Kids[1]) }, nil)
		m.assign(target.Kids[0], m.Fallback(isGiven, value, fallback), statement)
	case ir.List:
		assignItems(m, target, value, statement)
	case ir.Object:
		assignMembers(m, target, value, statement)
	case ir.Call: // a slice, as in items[1:] = more
		what := m.Operation("assigns", "", statement.Span, append(term.Values(evalParts(m, target.Kids)), value)...)
		if len(target.Kids) > 1 {
			m.Overrun(m.Eval(target.Kids[1]), what, statement)
		}
	case ir.Other:
		what := m.Operation("assigns", "", statement.Span, m.Eval(target), value)
		m.Overrun(what.Args[0], what, statement)
	}
}

func assignName(m *Machine, target *ir.Node, member term.Entry) {
	f := m.frame
	switch {
	case isMember(target, f) && (target.Variable == nil || target.Variable.Hoisted.Role == ir.PerInstance):
		m.Store(f.this, member)
	case target.Variable != nil:
		keepStarred(m, target)
		m.write(target.Variable, f, member.Value)
	case target.Name != "_":
		f.module.set(member)
	}
}

// keepStarred gives a variable of a file what `import *` gave its name, for the paths that do not assign it.
func keepStarred(m *Machine, name *ir.Node) {
	v := name.Variable
	home := m.frame.home(v)
	if home.parent != nil || home.values[v] != nil || !home.file.Language.ImportsCopy || m.Path == logic.True {
		return
	}
	if value := home.module.starred(name.Name, home, name); value != nil && value.Symbol() == "" {
		m.write(v, home, value)
	}
}

func assignItems(m *Machine, target *ir.Node, value *term.Term, statement *ir.Node) {
	offset := 0
	for i, part := range target.Kids {
		if part.Op != ir.Spread {
			m.assign(part, m.byValue(m.At(value, term.Integer(i+offset, part.Span), part), part), statement)
			continue
		}
		bounds := []term.Entry{{Value: value}, {Value: term.Integer(i, part.Span)}}
		if offset = -len(target.Kids); i+1 < len(target.Kids) {
			bounds = append(bounds, term.Entry{Value: term.Integer(i+1+offset, part.Span)})
		}
		m.assign(part.Kids[0], m.CallPrimitive("slice", &Call{Node: part, Args: bounds}), statement)
	}
}

func assignMembers(m *Machine, target *ir.Node, value *term.Term, statement *ir.Node) {
	var taken []string
	for _, part := range target.Kids {
		if part.Op == ir.Field {
			taken = append(taken, part.Kids[0].Text())
			m.assign(part.Kids[1], m.At(value, m.Eval(part.Kids[0]), part), statement)
			continue
		}
		m.assign(part.Last(), m.Apply(value, func(value *term.Term) *term.Term {
			if value.Kind != term.Map {
				return m.Operation("without", ir.Short(target), part.Span, value)
			}
			rest := m.Copy(value.Object, part)
			rest.Entries = slices.DeleteFunc(rest.Entries, func(member term.Entry) bool {
				return slices.Contains(taken, member.Key)
			})
			return rest.Term()
		}), statement)
	}
}

// Store sets a member of a value.
func (m *Machine) Store(into *term.Term, member term.Entry) {
	m.Each(into, func(into *term.Term) {
		if code, hasMembers := into.Code.(interface{ set(term.Entry) }); hasMembers { // a module, a class or a function
			code.set(member)
			return
		}
		if class := ClassOf(into.Object); class != nil && class.Declaration(member.Key+".setter") != nil {
			m.CallMethod(into, member.Key+".setter", (&Call{Node: member.Expr}).With(member.Value))
			return
		}
		if member.Key == "toJSON" { // it takes the place of the value when that is sent
			m.Overrun(into, member.Value, member.Expr)
		}
		isForeign := into.IsOperation() || into.Kind == term.Map && !isPlain(into.Object)
		if isForeign && isWatched(member.Value) && !isWatched(into) {
			m.Doubt(m.Operation("sets", member.Key, member.Expr.Span, member.Value)) // other code now has it
		}
		if into.Kind == term.Map {
			m.Set(into.Object, member)
			return
		}
		what := m.Operation("sets", member.Key, member.Expr.Span, into, member.Value)
		if into.IsOperation() {
			m.Set(m.Stored(into), member)
			reach(m, into, what, member.Expr)
		} else {
			m.Overrun(into, what, member.Expr)
		}
	})
}

// extras holds the members that only an assignment gives a module, a class or a function.
type extras struct{ object *term.Object }

func (e *extras) get(m *Machine, name string) *term.Term {
	if e.object == nil {
		return nil
	}
	return m.Resolve(e.object.Get(name))
}

func (e *extras) set(m *Machine, scope term.Scope, site *ir.Node, member term.Entry) {
	if e.object == nil {
		m.Within(scope, func() { e.object = m.NewMap(site, nil) })
		e.object.Consumed = true
	}
	m.Set(e.object, member)
}

// StoreAt sets an item of a list, or a member by a key that is computed.
func (m *Machine) StoreAt(into, key *term.Term, member term.Entry) {
	m.Each(into, func(into *term.Term) {
		m.Each(key, func(key *term.Term) {
			position, isPosition := key.KnownInteger()
			if name, isName := key.KnownKey(); isName && into.Kind != term.List {
				member.Key = name
				if member.KeySpan.File == nil {
					member.KeySpan = key.Span
				}
				m.Store(into, member)
				return
			}
			if items, isCertain := m.Exactly(into); isCertain && isPosition && into.Kind == term.List &&
				position < len(items) && position >= -len(items) {
				items[(position+len(items))%len(items)] = term.Entry{Value: member.Value, Expr: member.Expr}
				m.Replace(into.Object, items)
				return
			}
			what := m.Operation("sets", "", member.Expr.Span, key, member.Value)
			if into.Kind != term.Map {
				what = m.Operation("sets", "", member.Expr.Span, into, key, member.Value)
			}
			m.Overrun(into, what, member.Expr)
		})
	})
}

// StoreThrough sets what a pointer points to.
func (m *Machine) StoreThrough(pointer, value *term.Term, statement *ir.Node) {
	switch {
	case pointer.Store != nil:
		pointer.Store(value)
	case pointer.Kind == term.Map:
		m.Become(pointer.Object, value, statement)
	default:
		m.Overrun(pointer, m.Operation("sets", "", statement.Span, pointer, value), statement)
	}
}

// Become gives a map the members of another value, in the place of its own.
func (m *Machine) Become(o *term.Object, value *term.Term, expr *ir.Node) {
	for _, member := range o.Entries {
		m.Set(o, term.Entry{Key: member.Key, KeySpan: member.KeySpan, Value: term.Absent(expr.Span), Expr: expr})
	}
	m.Update(o, value, expr, false)
	if value.Kind == term.Map && o.Class == nil && value.Object.Type != "" {
		o.Type, value.Object.Consumed = value.Object.Type, true
	}
}
