package eval

import (
	"slices"
	"strings"

	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/term"
)

// What code that is not followed may do with the values that it gets.

// Overrun records code that changes a value in a way that is not known.
func (m *Machine) Overrun(target, what *term.Term, expr *ir.Node) {
	m.Each(target, func(target *term.Term) {
		switch {
		case target.Object != nil:
			m.Disturb(target.Object, what, expr)
		case target.IsOperation():
			m.Note(m.Stored(target), term.Change{What: what, Expr: expr, Writes: true})
			reach(m, target, what, expr)
		}
	})
}

// reach records a change to an unknown value on the values from which it was taken, and of which it may be a part.
func reach(m *Machine, alias, what *term.Term, expr *ir.Node) {
	const most = 64
	type step struct {
		value    *term.Term
		isDirect bool // it was reached through no call
	}
	change := term.Change{What: what, Expr: expr, Writes: true}
	queue := []step{{alias, true}}
	for i := 0; i < min(len(queue), most); i++ {
		t, isDirect := queue[i].value, queue[i].isDirect
		m.Steps++
		switch {
		case t.Object != nil && (t.Object.Watched || isDirect):
			m.Note(t.Object, change)
			if !t.Object.Watched { // any of its entries may be the one
				for _, entry := range t.Object.Entries[:min(len(t.Object.Entries), most)] {
					m.Each(entry.Value, func(inner *term.Term) {
						if isWatched(inner) {
							m.Note(inner.Object, change)
						} else if inner.Object != nil {
							m.Disturb(inner.Object, what, expr)
						}
					})
				}
			}
		case t.Object != nil:
			for _, entry := range t.Object.Entries[:min(len(t.Object.Entries), most)] {
				queue = append(queue, step{entry.Value, false})
			}
		case i > 0 && isDirect && t.IsOperation() && t.Symbol() == "":
			m.Note(m.Stored(t), change)
		}
		for _, c := range t.Cases {
			queue = append(queue, step{c.Value, isDirect})
		}
		for at, arg := range t.Args {
			isCall := t.Op == term.OpCall || t.Op == term.OpMethod && at > 0
			queue = append(queue, step{arg, isDirect && !isCall})
		}
	}
}

// Unknown returns the result of a call that is not followed, and records what it may do with its arguments.
// The callee is a value or, with the call's receiver, the name of a method.
func (m *Machine) Unknown(callee *term.Term, method string, c *Call) *term.Term {
	result := m.reading(callee, method, c)
	if !isLogging(nameOf(callee, method)) {
		m.Risk(result, term.Unsettled)
		escape(m, result, c)
	}
	return result
}

// reading is Unknown for a call that changes nothing.
func (m *Machine) reading(callee *term.Term, method string, c *Call) *term.Term {
	op := term.OpCall
	if callee == nil {
		op, callee = term.OpMethod, c.Receiver
	}
	result := m.Operation(op, method, c.Node.Span, append([]*term.Term{callee}, withNamedFiles(m, m.Inputs(c))...)...)
	if name := nameOf(callee, method); !isLogging(name) {
		m.Host.Escaped(name, c)
	}
	return result
}

func nameOf(callee *term.Term, method string) string {
	if method == "" && callee != nil {
		return ir.LastSegment(callee.Symbol())
	}
	return method
}

// Inputs returns the arguments of a call, with its keywords in one order.
func (m *Machine) Inputs(c *Call) []*term.Term {
	inputs := term.Values(c.Args)
	for _, keyword := range slices.SortedStableFunc(slices.Values(c.Keywords), func(a, b term.Entry) int {
		return strings.Compare(a.Key, b.Key)
	}) {
		inputs = append(inputs, m.Operation(term.OpKeyword, keyword.Key, keyword.KeySpan, keyword.Value))
	}
	return append(inputs, term.Values(c.Rest)...)
}

func isLogging(name string) bool {
	name = strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(name), "context"), "ln")
	const levels = "log trace debug info warn warning error exception critical print"
	return name != "" && (ir.Listed(name, levels) ||
		ir.Listed(name[:len(name)-1], levels) && ir.ContainsAny(name[len(name)-1:], "f", "w"))
}

// escape records that some code got the arguments of a call. It is taken to change what is passed for no other reason:
// a pointer, an empty collection, or any data where the result is not used. What is watched only notes the code.
func escape(m *Machine, what *term.Term, c *Call) {
	name := ""
	if len(c.Node.Kids) > 0 {
		name = strings.ToLower(c.Node.Kids[0].LastName())
	}
	fills := ir.ContainsAny(name, "unmarshal", "decode", "populate", "merge", "fill")
	isUnused := c.Node.IsStatement()
	for _, arg := range slices.Concat(c.Args, c.Keywords) {
		byPointer := arg.Expr != nil && arg.Expr.Op == ir.Address && arg.Expr.Kids[0].Op != ir.New
		m.Each(arg.Value, func(value *term.Term) {
			o := value.Object
			isData := o != nil && !o.Watched && isPlain(o) && !m.frame.isBrief
			switch {
			case value.Code != nil:
				if closure, isClosure := value.Code.(*Closure); isClosure {
					closure.handedTo(m, name, c)
				}
			case value.Store != nil && o == nil:
				value.Store(m.Weaken(value, what))
			case o == nil && byPointer:
				m.Overrun(value, what, c.Node)
			case o == nil || o == m.environment || o.IsStruct && !value.IsPointer:
			case o.Site == arg.Expr: // nothing else has it, but it may hold something
				noteInside(m, o, term.Change{What: what, Expr: c.Node})
			case fills || !o.Watched && byPointer || isData && isUnused && o.Kind != term.List:
				m.Disturb(o, what, c.Node)
			case isData && (isUnused || o.Type == "" && len(o.Entries) == 0):
				m.Widen(o, what, c.Node)
			default:
				m.Note(o, term.Change{What: what, Expr: c.Node})
			}
		})
	}
}

// isPlain reports whether an object is data: a list, a map, or an instance of one of the repository's classes.
func isPlain(o *term.Object) bool { return o.Type == "" || o.Class != nil }

func isWatched(t *term.Term) bool { return t.Object != nil && t.Object.Watched }

func noteInside(m *Machine, o *term.Object, change term.Change) {
	for _, entry := range o.Entries {
		m.Each(entry.Value, func(inner *term.Term) {
			if inner.Object != nil && inner.Object.Site != entry.Expr {
				m.Note(inner.Object, change)
			}
		})
	}
}
