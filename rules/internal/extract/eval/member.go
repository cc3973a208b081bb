package eval

import (
	"path"
	"strings"

	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/logic"
	"cardscan/rules/internal/extract/term"
)

// maxChoices is the size of the largest collection that an unknown key makes a choice of.
const maxChoices = 24

// Attr returns a member of a value.
func (m *Machine) Attr(of *term.Term, name string, n *ir.Node) *term.Term {
	return m.Apply(of, func(of *term.Term) *term.Term {
		if value := ownMember(m, of, name, n); value != nil {
			return value
		}
		return missingMember(m, of, name, n)
	})
}

// ownMember returns a member that the repository's code gives a value, or nil.
func ownMember(m *Machine, of *term.Term, name string, n *ir.Node) *term.Term {
	if class := ClassOf(of.Object); class != nil && class.hasHooks {
		return class.guarded(plainMember(m, of, name, n))
	}
	return plainMember(m, of, name, n)
}

func plainMember(m *Machine, of *term.Term, name string, n *ir.Node) *term.Term {
	stored := of.StoredAt(name)
	if of.Kind == term.Map {
		m.Steps += len(of.Object.Entries) / 16
		stored = of.Object.Get(name)
	}
	class := ClassOf(of.Object)
	if stored == nil || strings.HasSuffix(name, "()") ||
		stored.Undefined && class != nil && codeOf[*Closure](class.Get(name)) != nil { // a cached property was deleted
		return declaredMember(of, name, n)
	}
	return m.Apply(stored, func(value *term.Term) *term.Term {
		if !value.Undefined || stored.Cases == nil {
			return value
		}
		if declared := declaredMember(of, name, n); declared != nil {
			return declared
		}
		return missingMember(m, of, name, n)
	})
}

func declaredMember(of *term.Term, name string, n *ir.Node) *term.Term {
	if of.Label != "" && name == "name" && of.Object == nil {
		return term.Text(of.Label, of.Span)
	}
	switch code := of.Code.(type) {
	case *Module:
		return code.Get(name, n)
	case *Closure:
		return code.attr(name, n)
	case *Class:
		return code.attr(of, name, n)
	}
	if class := ClassOf(of.Object); class != nil {
		return class.attr(of, name, n)
	}
	return nil
}

func missingMember(m *Machine, of *term.Term, name string, n *ir.Node) *term.Term {
	switch o := of.Object; {
	case of.Symbol() != "":
		if module := m.dotted[of.Symbol()+"."+name]; module != nil {
			return module.term(n)
		}
		return m.Symbol(of.Symbol()+"."+name, n)
	case of.Kind == term.Null:
		return term.Absent(n.Span)
	case name == "__dict__", name == "value" && (of.Kind == term.String || of.Label != ""):
		return of
	case o == m.environment && o != nil:
		return variableOfEnvironment(m, name, n.Span)
	case of.Kind == term.Map:
		return missingKey(m, o, name, n)
	case name == "length":
		return m.primitives["length"](m, &Call{Node: n, Args: []term.Entry{{Value: of}}})
	}
	if text, isKnown := of.KnownText(); isKnown {
		if part := partOfPath(m, text, name, n); part != nil {
			return part
		}
	}
	value := m.Pure(term.OpMember, name, n.Span, of)
	if usual := m.Usual(of); usual != nil && of.Code == nil && usual != of && usual.Kind != term.Null {
		value.Default = m.Attr(usual, name, n)
	}
	return value
}

func missingKey(m *Machine, o *term.Object, name string, n *ir.Node) *term.Term {
	if value := m.Host.Missing(o, name, n); value != nil {
		return value
	}
	switch class := ClassOf(o); {
	case class != nil && (o.Open || len(class.outsideBases) > 0): // the rest of it does not tell this member
		return m.Operation(term.OpMember, name, n.Span, o.Writers()...)
	case class != nil && class.Get("__getattr__") != nil && name != "__getattr__":
		return m.CallMethod(o.Term(), "__getattr__", (&Call{Node: n}).With(term.Text(name, n.Span)))
	case o.Open || o.Type != "" && class == nil:
		return m.Operation(term.OpMember, name, n.Span, o.Term())
	}
	return term.Absent(n.Span)
}

// partOfPath returns a property of Python's Path, or nil.
func partOfPath(m *Machine, text, name string, n *ir.Node) *term.Term {
	switch name {
	case "parent":
		return term.Text(path.Dir(text), n.Span)
	case "parents":
		var folders []term.Entry
		for dir := range ir.Folders(text) {
			folders = append(folders, term.Entry{Value: term.Text(dir, n.Span)})
		}
		return m.NewList(n, folders).Term()
	case "name":
		return term.Text(path.Base(text), n.Span)
	case "stem":
		return term.Text(strings.TrimSuffix(path.Base(text), path.Ext(text)), n.Span)
	case "suffix":
		return term.Text(path.Ext(text), n.Span)
	case "pathname":
		return term.Text(text, n.Span)
	}
	return nil
}

func evalIndex(m *Machine, n *ir.Node) *term.Term {
	of := m.Eval(n.Kids[0])
	if _, isGeneric := of.Code.(*Closure); isGeneric {
		return of
	}
	key := m.Eval(n.Kids[1])
	value := m.At(of, key, n)
	if of.MayBe(addsKeys) {
		m.Each(of, func(of *term.Term) {
			switch what := m.Operation("adds key", "", n.Span, key); {
			case !addsKeys(of):
			case of.Object != nil:
				m.Widen(of.Object, what, n)
			default:
				m.Note(m.Stored(of), term.Change{What: what, Expr: n})
			}
		})
	}
	if m.risks != nil && m.frame.file.Language.EmptyIsFalse { // there, a key that is missing is an error
		m.Hazard(value)
		m.Branch(m.Not(m.Present(value)), func() { m.Risk(m.Operation("no key", "", n.Span), term.Yes) }, nil)
	}
	return value
}

// addsKeys reports whether a value is a Python dict that adds a missing key when it is read.
func addsKeys(t *term.Term) bool {
	if class := ClassOf(t.Object); class != nil {
		return class.derivesFrom("defaultdict") || class.Declaration("__missing__") != nil
	}
	return t.Op == term.OpCall && strings.HasSuffix(t.Args[0].Symbol(), "defaultdict")
}

// At returns an item of a list, or a member by a key that is computed.
func (m *Machine) At(of, key *term.Term, n *ir.Node) *term.Term {
	if position, isKnown := key.KnownInteger(); isKnown && of.IsList() && of.Cases != nil {
		if item := itemAt(m, m.Items(of), position, n); item != nil {
			return item
		}
	}
	return m.Apply(of, func(of *term.Term) *term.Term {
		return m.Apply(key, func(key *term.Term) *term.Term { return at(m, of, key, n) })
	})
}

func at(m *Machine, of, key *term.Term, n *ir.Node) *term.Term {
	o := of.Object
	position, isPosition := key.KnownInteger()
	name, isName := key.KnownKey()
	switch {
	case of.Kind == term.Null:
		return term.Absent(n.Span)
	case isName && (of.Kind == term.Map || key.Kind == term.String):
		return m.Attr(of, name, n)
	case isPosition && of.Kind == term.List:
		if item := itemAt(m, m.Items(of), position, n); item != nil {
			return item
		}
	case o == m.environment && o != nil:
		return Setting(m, "", n.Span, key)
	case o != nil && !o.Open && len(o.Entries) <= maxChoices && o.Class == nil:
		if choice := anyEntry(m, of, key, n); choice != nil {
			return choice
		}
	}
	return m.Lift(term.OpIndex, n.Span, []*term.Term{of, key}, func(args []*term.Term) *term.Term {
		position, isPosition := args[1].KnownInteger()
		if text, isKnown := args[0].KnownText(); isKnown && isPosition && position >= 0 && position < len([]rune(text)) {
			return args[0].Rewritten(string([]rune(text)[position]))
		}
		if args[0] == of && args[1] == key || !args[1].IsScalar() {
			return nil
		}
		return at(m, args[0], args[1], n)
	})
}

// itemAt returns the item at a position, or nil if those before it are not certain.
func itemAt(m *Machine, items []term.Entry, position int, n *ir.Node) *term.Term {
	for i := range items {
		item := items[i]
		if position < 0 {
			item = items[len(items)-1-i]
		}
		if item.IsSpread || !m.Implies(m.Path, item.When) {
			return nil
		}
		if i == position || -1-i == position {
			return m.Resolve(item.Value)
		}
	}
	return term.Absent(n.Span)
}

// anyEntry returns the choice of the entries that an unknown key may pick, or nil.
func anyEntry(m *Machine, of, key *term.Term, n *ir.Node) *term.Term {
	entries, isCertain := of.Object.Entries, true
	if of.Kind == term.List {
		entries, isCertain = m.Exactly(of)
	}
	if !isCertain {
		return nil
	}
	var cases []term.Case
	left := logic.True
	for i, entry := range entries {
		own := term.Integer(i, n.Span)
		if of.Kind == term.Map {
			own = term.Text(entry.Key, entry.KeySpan)
		}
		isPicked := m.Equal(key, own, n.Span)
		cases = append(cases, term.Case{When: m.And(left, isPicked), Value: entry.Value})
		left = m.And(left, m.Not(isPicked))
	}
	return m.Resolve(m.Choice(append(cases, term.Case{When: left, Value: term.Absent(n.Span)}), n.Span))
}
