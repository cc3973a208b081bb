package extract

import "slices"

const (
	maxEntries = 4096 // of a list or an object that is put together from others
	maxOptions = 16
)

// term is what the evaluator knows about a value. It does not change; an object that it points to may.
// A term with no kind, object, closure or class is unknown.
type term struct {
	kind    Kind // of a scalar
	span    Span
	literal string
	pieces  []Piece
	object  *object
	closure *closure
	class   *class
	symbol  string // the full name of something that is declared in another file

	pointsTo *fieldOf

	defaulted   bool // something from outside may replace it
	fromOutside bool // unknown because it is read from the environment, a flag or an argument
	undefined   bool // a Null that JSON leaves out
	byValue     bool // a struct, which an assignment copies

	field   string  // an unknown value is this field of its flows
	options []*term // an unknown value is one of these
	flows   []*term // what else may be in it
}

type fieldOf struct {
	holder *term
	name   string
}

// object is a list, a map or an instance.
type object struct {
	cell
	kind Kind
	site *node // where it is made

	typeName  string
	class     *class
	sdk       bool // its type is the official SDK's, so its defaults are known
	foreign   bool // its type is declared in another file
	builder   bool
	versioned bool    // an interface whose constructor fills in protocolVersion
	keywords  bool    // a model takes its keys in snake_case too
	base      *object // what it is a copy of
	consumed  bool    // it is only material for another object
	held      bool    // it is part of a card
}

// contents is the state of an object. It does not change: an object gets new contents.
type contents struct {
	entries []entry
	open    bool
	flows   []*term
	causes  []*node // the spreads and statements that made it open
}

type entry struct {
	key       string
	keySpan   Span
	value     *term
	exprs     []*node // what gave it the value
	inherited bool    // it was copied from the object's base
}

// cell is a place that a branch can change: a variable, or the state of an object.
type cell struct {
	value *term
	*contents
	born int
}

func unknown(span Span, flows ...*term) *term { return &term{span: span, flows: flows} }

// bundle returns flows that stand for all the given ones. It nests them, so that repeated use cannot double them.
func bundle(groups ...[]*term) []*term {
	var flows []*term
	for _, group := range groups {
		if len(group) > 0 {
			flows = append(flows, &term{flows: group})
		}
	}
	return flows
}

func (t *term) isUnknown() bool {
	return t.kind == Opaque && t.object == nil && t.closure == nil && t.class == nil
}

func (t *term) isList() bool { return t.object != nil && t.object.kind == List }

func (t *term) isObject() bool { return t.object != nil && t.object.kind == Object }

// knownText returns a string that has no holes and no defaults.
func (t *term) knownText() (string, bool) {
	if t.kind != String || certaintyOf(t.pieces) != Known {
		return "", false
	}
	return joinPieces(t.pieces), true
}

// isEmpty reports whether the value is null, "", [] or {}.
func (t *term) isEmpty() bool {
	if o := t.object; o != nil {
		return len(o.entries) == 0 && !o.open && o.typeName == ""
	}
	return t.kind == Null || t.kind == String && !slices.ContainsFunc(t.pieces, func(p Piece) bool {
		return p.Text != ""
	})
}

// asDefault returns the value as one that others may replace. An empty default only says that there is none.
func (t *term) asDefault(others ...*term) *term {
	if t.isEmpty() {
		return &term{span: t.span, fromOutside: true, flows: append(bundle(others), t)}
	}
	return t.weakened(others...)
}

func (t *term) weakened(others ...*term) *term {
	weak := *t
	weak.defaulted = true
	weak.flows = bundle(t.flows, others)
	weak.pieces = slices.Clone(t.pieces)
	for i := range weak.pieces {
		weak.pieces[i].Certainty = max(weak.pieces[i].Certainty, Default)
	}
	return &weak
}

// part returns a value that was read from inside t.
func (t *term) part(value *term) *term {
	if t.defaulted {
		return value.weakened()
	}
	return value
}

func samePiece(a, b Piece) bool { return a.Text == b.Text && a.Certainty == b.Certainty }

func sameTerm(a, b *term) bool {
	switch {
	case a == b:
		return true
	case a.defaulted != b.defaulted || len(a.flows)+len(b.flows) > 0:
		return false
	case a.object != nil:
		return a.object == b.object
	}
	return a.kind != Opaque && a.kind == b.kind && a.literal == b.literal &&
		slices.EqualFunc(a.pieces, b.pieces, samePiece)
}

// join returns a value that is a or b. A variable that has no value is nil.
func join(a, b *term) *term {
	switch {
	case a == nil:
		return b
	case b == nil || sameTerm(a, b):
		return a
	case a.fromOutside && !b.isUnknown():
		return b.asDefault(a)
	case b.fromOutside && !a.isUnknown():
		return a.asDefault(b)
	case a.kind == String && b.kind == String:
		return joinStrings(a, b)
	}
	var options []*term
	for _, t := range []*term{a, b} {
		if len(t.options) > 0 && len(t.options) < maxOptions && len(t.flows) == 0 {
			options = append(options, t.options...)
		} else {
			options = append(options, t)
		}
	}
	return &term{span: b.span, options: options}
}

// joinStrings keeps the pieces with which both strings start.
func joinStrings(a, b *term) *term {
	shared := 0
	for shared < min(len(a.pieces), len(b.pieces)) && samePiece(a.pieces[shared], b.pieces[shared]) {
		shared++
	}
	if shared == len(a.pieces) && shared == len(b.pieces) {
		return &term{kind: String, span: a.span, pieces: a.pieces, flows: bundle(a.flows, b.flows)}
	}
	if shared == 0 {
		return unknown(b.span, a, b)
	}
	rest := Piece{Text: "…", Span: b.span, Certainty: Unknown}
	return &term{kind: String, span: a.span, pieces: append(a.pieces[:shared:shared], rest), flows: []*term{a, b}}
}

func union[T comparable](a, b []T) []T {
	if len(b) == 0 || slices.Equal(a, b) {
		return a
	}
	inA := make(map[T]bool, len(a))
	for _, item := range a {
		inA[item] = true
	}
	return slices.Concat(a, slices.DeleteFunc(slices.Clone(b), func(item T) bool { return inA[item] }))
}

func joinEntries(a, b entry) entry {
	if a.value != b.value {
		a.value = join(a.value, b.value)
		a.exprs = union(a.exprs, b.exprs)
		a.inherited = a.inherited && b.inherited
	}
	return a
}

// joinContents returns contents that are a or b.
func joinContents(a, b *contents) *contents {
	if a == b {
		return a
	}
	joined := &contents{open: a.open || b.open, flows: union(a.flows, b.flows), causes: union(a.causes, b.causes)}
	isList := func(c *contents) bool { return len(c.entries) > 0 && c.entries[0].key == "" }
	if isList(a) || isList(b) {
		joined.joinItems(a.entries, b.entries)
	} else {
		joined.joinMembers(a.entries, b.entries)
	}
	return joined
}

func (c *contents) joinItems(a, b []entry) {
	shared := 0
	for shared < min(len(a), len(b)) && (len(a) == len(b) || sameTerm(a[shared].value, b[shared].value)) {
		c.entries = append(c.entries, joinEntries(a[shared], b[shared]))
		shared++
	}
	var flows []*term
	var causes []*node
	for _, item := range slices.Concat(a[shared:], b[shared:]) {
		c.open = true
		flows = append(flows, item.value)
		causes = append(causes, item.exprs...)
	}
	c.flows = union(c.flows, flows)
	c.causes = union(c.causes, causes)
}

func (c *contents) joinMembers(a, b []entry) {
	inB := make(map[string]entry, len(b))
	for _, member := range b {
		inB[member.key] = member
	}
	perhaps := func(member entry) entry {
		member.value = unknown(member.value.span, member.value)
		return member
	}
	for _, member := range a {
		if other, both := inB[member.key]; both {
			c.entries = append(c.entries, joinEntries(member, other))
			delete(inB, member.key)
		} else {
			c.entries = append(c.entries, perhaps(member))
		}
	}
	for _, member := range b {
		if _, onlyInB := inB[member.key]; onlyInB {
			c.entries = append(c.entries, perhaps(member))
		}
	}
}

// find returns the position of a key, or -1. Later entries replace earlier ones.
func (o *object) find(key string) int {
	for i, member := range slices.Backward(o.entries) {
		if member.key == key || o.typeName != "" && fold(member.key) == fold(key) {
			return i
		}
	}
	return -1
}

func (o *object) get(key string) *term {
	if i := o.find(key); i >= 0 {
		return o.entries[i].value
	}
	return nil
}

func (o *object) isCard() bool { return modelOf(o.typeName) == "AgentCard" }

func (o *object) values() []*term {
	values := make([]*term, len(o.entries))
	for i, item := range o.entries {
		values[i] = item.value
	}
	return values
}
