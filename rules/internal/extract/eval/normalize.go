package eval

import (
	"strconv"
	"strings"

	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/term"
)

// What a slice holds of a function that is not run.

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
	if f.added.object != nil {
		n.uses = append(n.uses, f.added.object.Term())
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
		w.uses = append(w.uses, evalIn(w.machine, w.frame, n))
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
