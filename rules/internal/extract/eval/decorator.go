package eval

import (
	"slices"
	"strings"

	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/term"
)

// What a decorator does to a function or a class.

// Decorator is a decorator of another library.
type Decorator struct {
	Name  string // the full name of a function, or the name of a method
	Call  *Call  // its arguments
	Value *term.Term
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
		code.IsCached = code.IsCached || primitive == "caches"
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
