package term

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"math"
	"math/big"
	"slices"
	"strings"

	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/logic"
)

const (
	maxSliceSteps = 200_000 // of one slicer, and of all those of a program
	minSliceSteps = 5000    // what a slicer still gets after that
	now           = math.MaxInt
)

// Slice is all that a value depends on. Its sum is the same for the same formula, however the code spells it.
// Pins record sums, so a release that changes one must raise the revision of the reader.
type Slice struct {
	Sum   [sha256.Size]byte
	span  ir.Span
	parts []*Slice
}

// Slicer takes the slices of the values of one card, on the state's present path.
type Slicer struct {
	Unreadable []*Term // the files that a slice depends on, and that may not be read

	steps      int
	limit      int
	state      *State
	slices     map[sliceKey]*Slice
	conditions map[logic.Cond]*condition
}

type sliceKey struct {
	term    *Term
	object  *Object
	code    Code
	time    int
	ordered bool
}

type condition struct {
	*Slice
	value *big.Int
}

// NewSlicer returns a slicer for a program that has run.
func (s *State) NewSlicer() *Slicer {
	return &Slicer{
		limit: max(maxSliceSteps-s.sliced, minSliceSteps), state: s,
		slices: map[sliceKey]*Slice{}, conditions: map[logic.Cond]*condition{},
	}
}

// Exhausted reports whether some slice was too large to take.
func (sl *Slicer) Exhausted() bool { return sl.steps > sl.limit }

// Spend counts work against the budget.
func (sl *Slicer) Spend(steps int) {
	sl.steps += steps
	sl.state.sliced += steps
}

// GiveUp makes the slicer exhausted.
func (sl *Slicer) GiveUp() { sl.limit = -1 }

// Join returns the slice of a label with some parts, written at a place.
func Join(label string, span ir.Span, parts ...*Slice) *Slice {
	hash := sha256.New()
	hash.Write(binary.AppendUvarint(nil, uint64(len(label))))
	hash.Write([]byte(label))
	for _, part := range parts {
		hash.Write(part.Sum[:])
	}
	joined := &Slice{span: span, parts: parts}
	hash.Sum(joined.Sum[:0])
	return joined
}

// JoinSet is Join for parts whose order and repeats mean nothing.
func JoinSet(label string, parts []*Slice) *Slice {
	compare := func(a, b *Slice) int { return bytes.Compare(a.Sum[:], b.Sum[:]) }
	sorted := slices.SortedStableFunc(slices.Values(parts), compare)
	joined := Join(label, ir.Span{}, slices.CompactFunc(sorted, func(a, b *Slice) bool { return a.Sum == b.Sum })...)
	joined.parts = parts
	return joined
}

// Unplaced returns the slice without its Places.
func (s *Slice) Unplaced() *Slice { return &Slice{Sum: s.Sum} }

// Places returns where the code of a slice is written, the nearest first.
func (s *Slice) Places(most int) []ir.Span {
	var places []ir.Span
	seen := map[*Slice]bool{s: true}
	for queue := []*Slice{s}; len(queue) > 0 && len(seen) < 16*most && len(places) < most; queue = queue[1:] {
		if span := queue[0].span; span.File != nil {
			places = append(places, span)
		}
		for _, part := range queue[0].parts {
			if !seen[part] {
				seen[part] = true
				queue = append(queue, part)
			}
		}
	}
	return places
}

// Of returns the slice of a value.
func (sl *Slicer) Of(t *Term) *Slice { return sl.term(t, now, false) }

// OfChanges returns the slice of code that got an object.
func (sl *Slicer) OfChanges(changes []Change) *Slice {
	var parts []*Slice
	for _, change := range changes {
		if when := sl.state.Given(change.When, sl.state.Path); when != logic.False {
			parts = append(parts, sl.OfCondition(when), sl.Of(change.What))
		}
	}
	return Join("changes", ir.Span{}, parts...)
}

// term returns the slice of a value whose objects are as they were at a time. Code that is not followed may depend on
// the order of a map's members.
func (sl *Slicer) term(t *Term, time int, ordered bool) *Slice {
	sl.Spend(1)
	key := sliceKey{term: t, time: time, ordered: ordered}
	switch {
	case t.IsScalar() || t.IsOperation() && t.stored == nil:
		key = sliceKey{term: t}
	case t.Object != nil:
		key.term, key.object = nil, t.Object
	case t.Code != nil:
		key = sliceKey{code: t.Code}
	}
	if slice := sl.slices[key]; slice != nil {
		return slice
	}
	sl.slices[key] = &Slice{} // what a value that holds itself sees
	if !sl.Exhausted() {
		sl.slices[key] = sl.take(sl.state.Settle(t), time, ordered)
	}
	return sl.slices[key]
}

func (sl *Slicer) take(t *Term, time int, ordered bool) *Slice {
	switch {
	case t.IsList() && !t.MayHaveKind(Null):
		return sl.list(t, time, ordered)
	case t.Cases != nil:
		return sl.choice(t, time, ordered)
	case t.Kind == Map && t.Object.Watched && ordered: // its own values show what changes in it
		return sl.object(t.Object, time, ordered).Unplaced()
	case t.Kind == Map:
		return sl.object(t.Object, time, ordered)
	case t.Kind == String:
		return sl.text(t, time)
	case t.Kind == Null && t.Undefined:
		return Join("absent", ir.Span{})
	case t.Kind != Unknown:
		return Join("="+t.Literal, t.Span)
	case t.Code != nil:
		shape, span, uses := t.Code.Parts()
		sl.Spend(len(shape) / 64)
		return Join("code "+shape, span, sl.terms(uses, now)...)
	case t.Op == OpUnreadable:
		sl.Unreadable = append(sl.Unreadable, t)
	}
	parts := sl.terms(t.Args, t.time)
	if stored := t.stored; stored != nil &&
		(len(stored.before(time).Entries) > 0 || len(stored.before(time).Changes) > 0) {
		parts = append(parts, sl.object(stored, time, false))
	}
	if t.Op == OpSymbol {
		return Join(t.Literal, ir.Span{}, parts...)
	}
	return Join(t.Op+"\x00"+t.Literal, t.Span, parts...)
}

func (sl *Slicer) terms(terms []*Term, time int) []*Slice {
	parts := make([]*Slice, len(terms))
	for i, t := range terms {
		parts[i] = sl.term(t, time, true)
	}
	return parts
}

func (sl *Slicer) text(t *Term, time int) *Slice {
	var parts []*Slice
	var literal strings.Builder
	var span ir.Span
	flush := func() {
		if literal.Len() > 0 {
			parts = append(parts, Join(`"`+literal.String(), span))
			literal.Reset()
		}
	}
	for _, piece := range t.Pieces {
		sl.Spend(1 + len(piece.Text)/1024)
		if piece.Hole != nil {
			flush()
			parts = append(parts, sl.term(piece.Hole, time, true))
			continue
		}
		if literal.Len() == 0 {
			span = piece.Span
		}
		literal.WriteString(piece.Text)
	}
	if flush(); len(parts) == 1 {
		return parts[0]
	}
	return Join("text", t.Span, parts...)
}

func (sl *Slicer) choice(t *Term, time int, ordered bool) *Slice {
	var values []*Slice
	var conditions []logic.Cond
	for _, c := range t.Cases {
		value := sl.term(c.Value, time, ordered)
		if at := slices.IndexFunc(values, func(other *Slice) bool { return other.Sum == value.Sum }); at >= 0 {
			conditions[at] = sl.state.Or(conditions[at], c.When)
		} else {
			values, conditions = append(values, value), append(conditions, c.When)
		}
	}
	if len(values) == 1 {
		return values[0]
	}
	for i, value := range values {
		values[i] = Join("case", ir.Span{}, value, sl.OfCondition(conditions[i]))
	}
	return JoinSet("choice", values)
}

func (sl *Slicer) list(t *Term, time int, ordered bool) *Slice {
	var parts []*Slice
	for _, item := range merge(sl.state, t.Options(), time) {
		when := sl.state.Given(item.When, sl.state.Path)
		if when == logic.False {
			continue
		}
		label := "item"
		if item.IsSpread {
			label = "items"
		}
		parts = append(parts, Join(label, ir.Span{}, sl.term(item.Value, time, ordered), sl.OfCondition(when)))
	}
	for _, c := range t.Options() {
		if changes := c.Value.Object.before(time).Changes; len(changes) > 0 {
			parts = append(parts, sl.OfChanges(changes))
		}
	}
	return Join("list", ir.Span{}, parts...)
}

func (sl *Slicer) object(o *Object, time int, ordered bool) *Slice {
	contents := o.before(time)
	members := slices.Clone(contents.Entries)
	if !ordered || o.Type != "" {
		slices.SortStableFunc(members, func(a, b Entry) int { return strings.Compare(a.Key, b.Key) })
	}
	var parts []*Slice
	for _, member := range members {
		if !member.IsLatent || !IsBlank(member.Value) {
			parts = append(parts, Join("."+member.Key, ir.Span{}, sl.term(member.Value, time, ordered)))
		}
	}
	parts = append(parts, sl.OfChanges(contents.Changes))
	if o.Class == nil {
		return Join("map "+ir.LastSegment(o.Type), ir.Span{}, parts...)
	}
	if ordered { // code that is not followed may call its methods
		parts = append(parts, sl.term(&Term{Code: o.Class}, now, true))
	}
	return Join("instance", ir.Span{}, parts...)
}

// IsBlank reports whether a value is an object in which nothing has been put.
func IsBlank(t *Term) bool {
	o := t.Object
	return o != nil && !o.Open && len(o.Changes) == 0 &&
		!slices.ContainsFunc(o.Entries, func(entry Entry) bool { return !entry.IsLatent || !IsBlank(entry.Value) })
}

// OfCondition returns the slice of a condition. Its sum is the value of the condition's polynomial at the sums of its
// facts, modulo a prime. That does not depend on the order in which the program asks for them.
func (sl *Slicer) OfCondition(c logic.Cond) *Slice {
	return sl.condition(sl.state.Given(c, sl.state.Path)).Slice
}

func (sl *Slicer) condition(c logic.Cond) *condition {
	if known := sl.conditions[c]; known != nil {
		return known
	}
	sl.Spend(4)
	result := &condition{&Slice{}, new(big.Int)}
	sl.conditions[c] = result
	at, yes, no := sl.state.Split(c)
	if c == logic.True {
		result.value.SetInt64(1)
	} else if at >= 0 && !sl.Exhausted() {
		fact := sl.term(sl.state.facts[at].value, sl.state.facts[at].time, true)
		high, low := sl.condition(yes), sl.condition(no)
		prime := new(big.Int).Lsh(big.NewInt(1), 255)
		value := new(big.Int).Sub(high.value, low.value)
		value.Mul(value, new(big.Int).SetBytes(fact.Sum[:])).Add(value, low.value)
		result.value = value.Mod(value, prime.Sub(prime, big.NewInt(19)))
		result.parts = []*Slice{fact, high.Slice, low.Slice}
	}
	result.value.FillBytes(result.Sum[:])
	return result
}
