// Package custom runs a user's own check on a card: a JSONPath picks values, and each must meet a JSON Schema.
//
// Neither library can be interrupted, so the most that a call can cost is worked out and paid before it is made.
package custom

import (
	"errors"
	"fmt"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"

	"cardscan/rules/internal/jsontree"
	"cardscan/rules/safetext"
)

// The limits of one check. A step is about the work of looking at one byte.
const (
	maxSteps        = 100_000_000 // on one card
	stepsPerValue   = 32
	maxInstructions = 10_000 // in the regular expressions of a path, or of a schema
)

// Document is a card in the form that the libraries take. All checks of the card share it.
type Document struct {
	root   *jsontree.Node
	values map[*jsontree.Node]value
}

type value struct {
	plain  any     // as encoding/json would decode it
	size   float64 // the steps that it takes to read all of it
	height float64 // 1 for a value with nothing in it
}

// NewDocument prepares a card's tree.
func NewDocument(root *jsontree.Node) *Document {
	d := &Document{root: root, values: map[*jsontree.Node]value{}}
	d.add(root)
	return d
}

// itemsOf leaves out the members that an SDK does not serve, and the empty ones that only it writes.
func itemsOf(n *jsontree.Node) []*jsontree.Node {
	return slices.DeleteFunc(slices.Clone(n.Items), func(item *jsontree.Node) bool {
		return item.Omitted() || item.Unset()
	})
}

func (d *Document) add(n *jsontree.Node) {
	v := value{size: float64(stepsPerValue + len(n.Key) + len(n.Text)), height: 1}
	for _, item := range itemsOf(n) {
		d.add(item)
		inner := d.values[item]
		v.size += inner.size
		v.height = max(v.height, inner.height+1)
	}
	v.plain = d.plain(n)
	d.values[n] = v
}

func (d *Document) plain(n *jsontree.Node) any {
	switch n.Kind {
	case jsontree.Bool:
		return n.True()
	case jsontree.Number:
		number, _ := strconv.ParseFloat(n.Text, 64) // infinite if it is out of range
		return number
	case jsontree.String:
		return n.Text
	case jsontree.Array:
		elements := make([]any, len(n.Items))
		for i, item := range n.Items {
			elements[i] = d.values[item].plain
		}
		return elements
	case jsontree.Object:
		members := make(map[string]any, len(n.Items))
		for _, item := range itemsOf(n) {
			members[item.Key] = d.values[item].plain
		}
		return members
	}
	return nil
}

// Outcome is what a check found on one card. Its values are in the order of the document.
type Outcome struct {
	Failed    []*jsontree.Node // picked values that do not meet the schema
	Unknown   []*jsontree.Node // values of a card in code that the check needs, and that are not known
	TooCostly bool             // the check stopped at its limit
}

// Check tries the schema on each value that the path picks.
func (d *Document) Check(path *Path, schema *Schema) Outcome {
	r := &run{Document: d, steps: maxSteps, needed: map[*jsontree.Node]bool{}}
	failed := map[*jsontree.Node]bool{}
	for _, n := range r.pick(path) {
		doubts := r.doubts
		r.rehearse(schema.root, n, 1)
		if r.exhausted() {
			break
		}
		if r.doubts == doubts && schema.resolved.Validate(d.values[n].plain) != nil {
			failed[n] = true
		}
	}
	return Outcome{Failed: d.inOrder(failed), Unknown: d.inOrder(r.needed), TooCostly: r.exhausted()}
}

func (d *Document) inOrder(set map[*jsontree.Node]bool) []*jsontree.Node {
	if len(set) == 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Collect(d.root.All()), func(n *jsontree.Node) bool { return !set[n] })
}

// run is one check of one card.
type run struct {
	*Document
	steps  float64                 // that are left
	needed map[*jsontree.Node]bool // values that the check needs, and that are not known
	doubts int                     // how often it has needed one
}

// pay reports whether the steps were left.
func (r *run) pay(steps float64) bool {
	r.steps -= steps
	return !r.exhausted()
}

func (r *run) exhausted() bool { return r.steps < 0 }

func (r *run) doubt(n *jsontree.Node) {
	r.needed[n] = true
	r.doubts++
}

// regexpSizes adds up the instructions of regular expressions. A match takes at most that many steps for each byte.
type regexpSizes struct{ total int }

func (s *regexpSizes) add(pattern string) (instructions int, err error) {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if bad, found := errors.AsType[*syntax.Error](err); found {
		advice := ""
		if strings.HasPrefix(bad.Expr, "(?") || bad.Code == syntax.ErrInvalidEscape {
			advice = "; patterns use RE2's syntax, which has no lookaround and no backreferences"
		}
		return 0, fmt.Errorf("the pattern %s is not valid (%s)%s", safetext.Quote(pattern), bad.Code, advice)
	}
	program, err := syntax.Compile(parsed.Simplify())
	if err != nil {
		return 0, err
	}
	s.total += len(program.Inst)
	if s.total > maxInstructions {
		return 0, fmt.Errorf("the pattern %s is too large, with its repeats written out", safetext.Quote(pattern))
	}
	return len(program.Inst), nil
}
