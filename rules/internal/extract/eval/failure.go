package eval

import (
	"slices"
	"strconv"

	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/logic"
	"cardscan/rules/internal/extract/term"
)

// risks are the things that may fail in some code.
type risks struct {
	start  logic.Cond
	causes []*term.Term
	usual  term.Answer
	writes []int // for each cause, the length of the journal when it was met

	hazard       *term.Term // the last one
	hazardWrites int
}

// Risk notes something that may fail, and whether it does if nothing is set from outside.
func (m *Machine) Risk(cause *term.Term, fails term.Answer) {
	r := m.risks
	if r == nil {
		return
	}
	reached := m.Given(m.Path, r.start)
	isReached := m.UsuallyAtAll(reached)
	r.causes = append(r.causes, m.Choose(reached, cause, term.Absent(cause.Span)))
	r.writes = append(r.writes, len(m.Journal))
	switch {
	case r.usual == term.Yes || fails == term.No || isReached == term.No:
	case fails == term.Yes && isReached == term.Yes:
		r.usual = term.Yes
	default:
		r.usual = term.Unsettled
	}
}

// Hazard notes a conversion or a lookup that fails for some values. It counts in a try that has no other Risk.
func (m *Machine) Hazard(value *term.Term) {
	if r := m.risks; r != nil && value.MayBe(isConversion) {
		r.hazard, r.hazardWrites = value, len(m.Journal)
	}
}

func isConversion(t *term.Term) bool { return t.Op == "integer" || t.Op == term.OpIndex }

// attempt runs code, and makes failure stand for all that may go wrong in it.
func attempt(m *Machine, failure *term.Term, code func()) *risks {
	outer, inner := m.risks, &risks{start: m.Path, usual: term.No}
	m.risks = inner
	code()
	failure.Args, m.risks = inner.causes, outer
	return inner
}

// execTry takes the body to run whole where nothing fails. Elsewhere it usually has not run at all.
func execTry(m *Machine, n *ir.Node) {
	if len(n.Kids) == 1 {
		m.exec(n.Kids[0])
		return
	}
	if m.Journal == nil {
		m.Journal = []func(){}
		defer func() { m.Journal = nil }()
	}
	failure := m.Operation("fails", "", ir.Span{})
	fails := m.Fact(failure, term.Unsettled)
	earlier := len(m.Journal)
	var met *risks
	m.Branch(m.Not(fails), func() {
		if met = attempt(m, failure, func() { m.exec(n.Kids[0]) }); met.usual != term.Unsettled {
			m.Expect(fails, met.usual == term.Yes)
		}
	}, func() {
		switch {
		case met == nil:
		case len(met.causes) > 0:
			repeatWrites(m, failure, earlier, met.writes)
		case met.hazard != nil:
			failure.Args = []*term.Term{met.hazard}
			repeatWrites(m, failure, earlier, []int{met.hazardWrites})
		default:
			m.Fail()
			return
		}
		if !slices.ContainsFunc(n.Kids[1:], func(handler *ir.Node) bool { return handler.Name == "" }) {
			for _, handler := range n.Kids[1:] { // a try further out may get the failure
				m.Risk(m.Operation("passes", handler.Name, ir.Span{}, failure), term.No)
			}
		}
		handle(m, failure, n.Kids[1:])
	})
}

// repeatWrites lets the writes of a body that fails stand, where it has come as far as the next thing that may fail.
func repeatWrites(m *Machine, failure *term.Term, from int, ends []int) {
	journal := m.Journal
	m.Journal = nil // it has these writes already, and would double with each try further out
	defer func() { m.Journal = journal }()
	for i, end := range ends {
		if writes := journal[from:end]; len(writes) > 0 && !m.isInHaste() { // repeats slow all later branches
			m.Branch(m.Fact(m.Operation("reaches", strconv.Itoa(i), ir.Span{}, failure), term.No), func() {
				for j := 0; j < len(writes) && !m.Exhausted(); j++ {
					writes[j]()
				}
			}, nil)
		}
		from = end
	}
}

// execFinally also runs the last block where the body returns or jumps. If that block does so too, it wins.
func execFinally(m *Machine, n *ir.Node) {
	start, f := m.Path, m.frame
	m.exec(n.Kids[0])
	ends, returned := m.Path, len(f.results)
	jumps := make([]target, len(f.targets))
	for i, t := range f.targets {
		jumps[i], t.broke, t.continued = *t, logic.False, logic.False
	}
	m.Resume(start)
	m.exec(n.Kids[1])
	stands := m.Or(m.Path, m.Not(start))
	for i := range returned {
		f.results[i].When = m.And(f.results[i].When, stands)
	}
	for i, t := range f.targets {
		t.broke = m.Or(t.broke, m.And(jumps[i].broke, stands))
		t.continued = m.Or(t.continued, m.And(jumps[i].continued, stands))
	}
	m.Path = m.And(m.Path, ends)
}

func handle(m *Machine, failure *term.Term, handlers []*ir.Node) {
	if len(handlers) == 1 {
		m.exec(handlers[0])
		return
	}
	caught := m.Operation("caught", handlers[0].Name, ir.Span{}, failure, term.Integer(len(handlers), ir.Span{}))
	m.Branch(m.Fact(caught, term.Unsettled), func() { m.exec(handlers[0]) }, func() { handle(m, failure, handlers[1:]) })
}

// Throw ends the present path. A function that can only throw stands for one that another overrides.
func (m *Machine) Throw(n *ir.Node) {
	thrown := m.Operation("throws", "", n.Span)
	m.Risk(thrown, term.Yes)
	path := m.Path
	if m.Resume(m.frame.Start()); m.Path != path {
		m.Path = path
		m.Fail()
	} else if m.frame.owner != nil && m.frame.owner.Op == ir.Func {
		m.leave(thrown)
	}
}

// evalResults evaluates a call of which several values are taken. The last is an error, unless the function is seen.
func evalResults(m *Machine, call *ir.Node, count int) []*term.Term {
	failure := m.Operation("fails", "", call.Span)
	var value *term.Term
	met := attempt(m, failure, func() { value = m.Eval(call) })
	none := &term.Term{Kind: term.Null, Span: call.Span}
	results := make([]*term.Term, count)
	for i := range results {
		results[i] = m.Apply(value, func(value *term.Term) *term.Term {
			switch {
			case value.Object != nil && value.Object.IsResults && i < len(value.Object.Entries):
				return value.Object.Entries[i].Value
			case i == 0:
				return value
			case value.IsOperation():
				return m.Pure("result", "", call.Span, value, term.Integer(i, ir.Span{}))
			}
			return none
		})
	}
	if last := &results[count-1]; len(met.causes) > 0 {
		failed := m.Fact(failure, met.usual)
		*last = m.Apply(*last, func(err *term.Term) *term.Term {
			if err.Kind == term.Null {
				return m.Choose(failed, m.Symbol("error", call), err)
			}
			return err
		})
	}
	return results
}
