package eval

import (
	"slices"

	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/logic"
	"cardscan/rules/internal/extract/term"
)

const maxUnrolled = 1024 // rounds of a loop that run one by one

// target is a loop or a switch, with the paths that have left it.
type target struct {
	statement        *ir.Node
	broke, continued logic.Cond
}

func (m *Machine) exec(n *ir.Node) {
	if m.Path == logic.False || m.Exhausted() {
		return
	}
	switch n.Op {
	case ir.Block:
		for _, statement := range n.Kids {
			m.exec(statement)
		}
	case ir.If:
		m.Branch(m.IsTrue(m.Eval(n.Kids[0])), func() { m.exec(n.Kids[1]) }, func() { m.exec(n.Kids[2]) })
	case ir.Loop, ir.While, ir.Switch:
		t := &target{n, logic.False, logic.False}
		m.frame.targets = append(m.frame.targets, t)
		switch n.Op {
		case ir.Loop:
			execLoop(m, t)
		case ir.While:
			execWhile(m, t)
		default:
			execSwitch(m, t)
		}
		m.frame.targets = m.frame.targets[:len(m.frame.targets)-1]
		m.Path = m.Or(m.Path, t.broke)
	case ir.Break, ir.Continue:
		jump(m, n)
	case ir.Try:
		execTry(m, n)
	case ir.Finally:
		execFinally(m, n)
	case ir.Return:
		value := m.value(n.Kids[0])
		if owner := m.frame.owner; owner != nil && owner.TypeName != "" {
			value = m.Host.Typed(value, owner.TypeName, n)
		}
		m.leave(value)
	case ir.Throw:
		m.Throw(n)
	case ir.Global:
	default:
		m.Eval(n)
	}
}

func (m *Machine) leave(result *term.Term) {
	m.frame.results = append(m.frame.results, term.Case{When: m.Path, Value: result})
	m.Path = logic.False
}

func jump(m *Machine, n *ir.Node) {
	for _, t := range slices.Backward(m.frame.targets) {
		switch {
		case n.Name != "" && n.Name != t.statement.Name:
			continue
		case n.Op == ir.Break:
			t.broke = m.Or(t.broke, m.Path)
		case t.statement.Op == ir.Switch:
			continue
		default:
			t.continued = m.Or(t.continued, m.Path)
		}
		m.Path = logic.False
		return
	}
	if n.Name != "" { // it leaves a labelled block, so what follows may be skipped
		m.Branch(m.Fact(m.Operation("jumps", "", n.Span), term.Unsettled), func() { m.leave(term.Absent(n.Span)) }, nil)
	}
}

func execSwitch(m *Machine, t *target) {
	cases := t.statement.Kids
	entries := make([]logic.Cond, len(cases))
	for i, c := range cases {
		if c.Kids[0].Op != ir.Undefined {
			matches := m.IsTrue(m.Eval(c.Kids[0]))
			entries[i], m.Path = m.And(m.Path, matches), m.And(m.Path, m.Not(matches))
		}
	}
	unmatched := m.Path
	m.Path = logic.False
	for i, c := range cases {
		if c.Kids[0].Op == ir.Undefined {
			entries[i], unmatched = unmatched, logic.False
		}
		m.Path = m.Or(m.Path, entries[i])
		m.exec(c.Kids[1])
	}
	m.Path = m.Or(m.Path, unmatched)
}

func (t *target) round(m *Machine) {
	m.exec(t.statement.Last())
	m.Path, t.continued = m.Or(m.Path, t.continued), logic.False
}

func execLoop(m *Machine, t *target) {
	loop := t.statement
	m.ForEach(m.Eval(loop.Kids[1]), loop, func(item, _ *term.Term) {
		m.assign(loop.Kids[0], item, loop)
		t.round(m)
	})
}

// execWhile runs a loop for as long as it is certain that it goes on, and then twice more.
func execWhile(m *Machine, t *target) {
	loop := t.statement
	for rounds, unsure := 0, 0; unsure < 2 && m.Path != logic.False && !m.Exhausted(); rounds++ {
		if unsure == 1 {
			forgetRounds(m, loop)
		}
		before := m.Path
		goesOn := m.IsTrue(m.Eval(loop.Kids[0]))
		t.broke = m.Or(t.broke, m.And(m.Path, m.Not(goesOn)))
		m.Path = m.And(m.Path, goesOn)
		t.round(m)
		m.exec(loop.Kids[1])
		isEndless := loop.Kids[0].Op == ir.Bool && rounds > 16
		if unsure > 0 || m.Path != before || isEndless || rounds > maxUnrolled/4 || m.isInHaste() {
			unsure++
		}
	}
}

// forgetRounds makes the variables that a loop assigns stand for their values in any later round.
func forgetRounds(m *Machine, loop *ir.Node) {
	loop.Walk(func(n *ir.Node) bool {
		m.Steps++
		if n.Op != ir.Assign || n.Kids[0].Op != ir.Name || n.Kids[0].Variable == nil {
			return n.Op != ir.Func
		}
		v := n.Kids[0].Variable
		if old := m.frame.home(v).values[v]; old != nil {
			m.write(v, m.frame, m.Apply(old, func(old *term.Term) *term.Term {
				if old.Object != nil || old.Code != nil || old.Op == "later" {
					return old
				}
				return m.Operation("later", "", n.Span, old)
			}))
		}
		return true
	})
}

// Iterable returns what a loop goes through when it is given a value: for an enum, its members.
func (m *Machine) Iterable(t *term.Term, n *ir.Node) *term.Term {
	if class, isClass := t.Code.(*Class); isClass && t.Kind == term.Unknown {
		return m.NewList(n, class.constants()).Term()
	}
	isMap := func(t *term.Term) bool { return t.Kind == term.Map && t.Object.Type == "" }
	if m.frame.file.Language.HasPrototypes && t.MayBe(isMap) {
		return m.CallPrimitive("items", (&Call{Node: n}).With(t))
	}
	return t
}

// ForEach calls a function for each item of a collection, with its position, under the condition that it is there.
func (m *Machine) ForEach(collection *term.Term, n *ir.Node, body func(item, position *term.Term)) {
	items := m.Items(m.Iterable(collection, n))
	isCounted, start := true, m.Facts()
	for i, item := range items {
		isCostly := m.Facts()-start > maxFactsOfLoop && m.isInHaste() || m.Steps > maxCallSteps
		if len(items) > maxUnrolled || len(items)-i > 2 && isCostly { // the rest are taken as unknown
			forUnknown(m, m.Operation("items", "", n.Span, collection), n, body)
			return
		}
		position := term.Integer(i, n.Span)
		if !isCounted {
			position = m.Operation("position", position.Literal, n.Span, collection)
		}
		isCounted = isCounted && !item.IsSpread && m.Implies(m.Path, item.When)
		m.Branch(item.When, func() {
			if item.IsSpread {
				forUnknown(m, item.Value, n, body)
			} else if !m.Exhausted() {
				body(m.Resolve(item.Value), position)
			}
		}, nil)
	}
}

// forUnknown runs two rounds for the items of an unknown collection; the second sees what the first changed.
// If the files settle its usual items, the loop also runs for those.
func forUnknown(m *Machine, collection *term.Term, n *ir.Node, body func(item, position *term.Term)) {
	const maxNested = 3
	rounds := func() {
		m.loops++
		for i := 0; i == 0 || i == 1 && m.loops < maxNested && !m.frame.isBrief && !m.isInHaste(); i++ {
			round := term.Integer(i, ir.Span{})
			m.Branch(m.Fact(m.Pure("has item", "", n.Span, collection, round), term.Unsettled), func() {
				if i == 1 && n.Op == ir.Loop {
					forgetRounds(m, n)
				}
				body(m.Pure("item", "", n.Span, collection, round), m.Pure("position", "", n.Span, collection, round))
			}, nil)
		}
		m.loops--
	}
	usual := m.Usual(collection)
	if usual == nil || usual.Kind != term.List {
		rounds()
		return
	}
	isUsual := m.Fact(m.Pure("is usual", "", collection.Span, collection), term.Yes)
	m.Branch(isUsual, func() { m.ForEach(usual, n, body) }, rounds)
}
