package term

import (
	"slices"
	"sort"
	"strings"

	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/logic"
)

// MaxEntries is the most entries of a list or a map that is put together from others.
const MaxEntries = 4096

// Object is a list, a map or an instance.
type Object struct {
	Contents
	Kind  Kind
	Site  *ir.Node // where it is made
	Trail *Trail   // the calls that led there

	Type  string // the name of its class, or the full name of a type of another library
	Class Code   // nil for a type of another library

	Base      *Object // what it is a copy of
	IsDump    bool    // it is a copy as plain data
	IsStruct  bool    // an assignment copies it
	IsResults bool    // the values that one call returns
	IsSet     bool
	Consumed  bool // it is only material for another object
	Watched   bool // it is part of what the reader looks for

	born    Scope
	changed int        // the time of the contents
	past    []revision // earlier contents that an operation may have seen
}

type revision struct {
	Contents
	until int
}

// Trail is a call, and the calls around it.
type Trail struct {
	Call  *ir.Node
	Outer *Trail
}

// Contents is the state of an object. Its slices are only appended to, or replaced.
type Contents struct {
	Entries []Entry
	Changes []Change
	Open    bool // a map may have more entries; a list says that with a spread
}

// Entry is an item of a list, a member of a map, or an argument. A member that may be missing is a choice.
type Entry struct {
	Key     string
	KeySpan ir.Span
	Value   *Term
	Expr    *ir.Node // what gave it the value

	When      logic.Cond // of an item
	IsSpread  bool       // the item stands for all those of an unknown value
	Inherited bool       // it was copied from the object's base
	Implied   bool       // a library filled it in
	IsLatent  bool       // it was only asked for, and counts once it holds something
}

// Change is code that is not followed, and that got the object.
type Change struct {
	When   logic.Cond
	What   *Term
	Expr   *ir.Node
	Writes bool // it is meant to change the object; other code only could
}

// Values returns the values of some entries.
func Values(entries []Entry) []*Term {
	values := make([]*Term, len(entries))
	for i, entry := range entries {
		values[i] = entry.Value
	}
	return values
}

// NewList makes a list.
func (s *State) NewList(site *ir.Node, items []Entry) *Object {
	s.Steps += 2 + len(items)/4
	return &Object{
		Contents: Contents{Entries: slices.Clip(items)}, Kind: List, Site: site, born: s.NewScope(), changed: s.clock,
	}
}

// NewMap makes a map. Of members with one key, the last stands in the place of the first.
func (s *State) NewMap(site *ir.Node, members []Entry) *Object {
	places := make(map[string]int, len(members))
	kept := make([]Entry, 0, len(members))
	for _, member := range members {
		if at, isRepeated := places[member.Key]; isRepeated {
			kept[at] = member
		} else {
			places[member.Key] = len(kept)
			kept = append(kept, member)
		}
	}
	o := s.NewList(site, kept)
	o.Kind = Map
	s.Maps = append(s.Maps, o)
	return o
}

// NewPart makes an empty list or map that has been in another object all along.
func (s *State) NewPart(of *Object, key string, kind Kind, site *ir.Node) *Object {
	part := &Object{Kind: kind, Site: site, Watched: of.Watched, born: of.born, changed: s.clock}
	contents := s.edit(of)
	contents.Entries = append(contents.Entries,
		Entry{Key: key, KeySpan: site.NameSpan(), Value: part.Term(), Expr: site, IsLatent: true})
	return part
}

// Term returns the object as a value.
func (o *Object) Term() *Term { return &Term{Kind: o.Kind, Object: o, Span: o.Site.Span} }

// Context returns the condition under which an object exists in a program that has not failed.
func (s *State) Context(o *Object) logic.Cond { return s.context(o.born) }

// Stored returns the object that holds what is done to an unknown value.
func (s *State) Stored(t *Term) *Object {
	if t.stored == nil {
		t.stored = &Object{Kind: Map, Site: &ir.Node{Span: t.Span}, born: t.born, changed: s.clock}
	}
	return t.stored
}

// StoredAt returns what has been stored in an unknown value under a key, or nil.
func (t *Term) StoredAt(key string) *Term {
	if t.stored == nil {
		return nil
	}
	return t.stored.Get(key)
}

// SeenBy returns the contents as they were when an operation got the object. With nil, they are the present ones.
func (o *Object) SeenBy(operation *Term) Contents {
	if operation == nil {
		return o.Contents
	}
	return o.before(operation.time)
}

func (o *Object) before(time int) Contents {
	if o.changed < time || len(o.past) == 0 {
		return o.Contents
	}
	at := sort.Search(len(o.past), func(i int) bool { return o.past[i].until >= time })
	return o.past[min(at, len(o.past)-1)].Contents
}

func (s *State) edit(o *Object) *Contents {
	s.Steps++
	if o.changed != s.clock {
		o.past = append(o.past, revision{o.Contents, s.clock})
		o.changed = s.clock
	}
	return &o.Contents
}

// Find returns the position of a key, or -1. The fields of a type are found in any spelling.
func (o *Object) Find(key string) int {
	at := slices.IndexFunc(o.Entries, func(member Entry) bool { return member.Key == key })
	if at < 0 && o.Type != "" && !strings.HasPrefix(key, "_") {
		key = ir.Fold(key)
		at = slices.IndexFunc(o.Entries, func(member Entry) bool {
			return !strings.HasPrefix(member.Key, "_") && ir.Fold(member.Key) == key
		})
	}
	return at
}

// Get returns a member, or nil.
func (o *Object) Get(key string) *Term {
	if at := o.Find(key); at >= 0 {
		return o.Entries[at].Value
	}
	return nil
}

// Set gives a map a member.
func (s *State) Set(o *Object, member Entry) {
	if s.IsJournaled(o.born) {
		written := member
		s.Journal = append(s.Journal, func() { s.Set(o, written) })
	}
	s.Steps += len(o.Entries) / 8
	at := o.Find(member.Key)
	old := Absent(member.Value.Span)
	if at >= 0 {
		old, member.Key = o.Entries[at].Value, o.Entries[at].Key
	}
	if o.Watched {
		Watch(member.Value)
	}
	member.Value = s.Choose(s.guard(o.born), member.Value, old)
	contents := s.edit(o)
	if at < 0 {
		contents.Entries = append(contents.Entries, member)
		return
	}
	contents.Entries = slices.Clone(contents.Entries)
	contents.Entries[at] = member
	if old.Undefined && o.Type == "" { // a key that was removed comes back as the last
		contents.Entries = append(slices.Delete(contents.Entries, at, at+1), member)
	}
}

// Append adds items to a list.
func (s *State) Append(o *Object, items ...Entry) {
	if len(o.Entries)+len(items) > MaxEntries {
		both := s.Operation("long list", "", o.Site.Span, o.Term(), s.NewList(o.Site, items).Term())
		s.Replace(o, []Entry{{Value: both, IsSpread: true}})
		return
	}
	if s.IsJournaled(o.born) {
		written := slices.Clone(items)
		s.Journal = append(s.Journal, func() { s.Append(o, written...) })
	}
	guard := s.guard(o.born)
	contents := s.edit(o)
	for _, item := range items {
		if o.Watched {
			Watch(item.Value)
		}
		if item.When = s.And(item.When, guard); item.When != logic.False {
			contents.Entries = append(contents.Entries, item)
		}
	}
}

// Replace gives a list other items.
func (s *State) Replace(o *Object, items []Entry) {
	if s.IsJournaled(o.born) {
		written := items
		s.Journal = append(s.Journal, func() { s.Replace(o, written) })
	}
	guard := s.guard(o.born)
	changed := s.NewList(o.Site, items).Term()
	items = merge(s, []Case{{guard, changed}, {s.Not(guard), o.Term()}}, now)
	s.edit(o).Entries = items
	if o.Watched {
		Watch(changed)
	}
}

// Note records code that got an object, and leaves what is known of it.
func (s *State) Note(o *Object, change Change) {
	change.When = s.guard(o.born)
	contents := s.edit(o)
	contents.Changes = append(contents.Changes, change)
}

// Widen records code that may have added to an object.
func (s *State) Widen(o *Object, what *Term, expr *ir.Node) {
	if o.Kind == List {
		s.Append(o, Entry{Value: what, Expr: expr, IsSpread: true})
		return
	}
	s.Note(o, Change{What: what, Expr: expr, Writes: true})
	o.Open = true
}

// Disturb records code that may have changed an object in any way. The members of a map become defaults.
func (s *State) Disturb(o *Object, what *Term, expr *ir.Node) {
	if o.Kind == List {
		s.Replace(o, []Entry{{Value: what, Expr: expr, IsSpread: true}})
		return
	}
	members := slices.Clone(o.Entries)
	guard := s.guard(o.born)
	for i, member := range members {
		if member.Value.Code == nil && !member.IsLatent {
			members[i].Value = s.Choose(guard, s.Weaken(member.Value, what), member.Value)
		}
	}
	s.edit(o).Entries = members
	s.Widen(o, what, expr)
}

// Weaken returns a value as the default of what some code may put in its place.
func (s *State) Weaken(value, code *Term) *Term {
	replaces := s.Fact(s.Pure("replaces", "", code.Span, code), No)
	return s.Choose(replaces, s.Operation(OpChanged, "", code.Span, code), value)
}

// Copy returns a new object with the entries of another.
func (s *State) Copy(source *Object, site *ir.Node) *Object {
	copied := s.NewList(site, slices.Clone(source.Entries))
	for i := range copied.Entries {
		copied.Entries[i].Inherited = true
	}
	copied.Kind, copied.Open = source.Kind, source.Open
	copied.Changes = slices.Clip(source.Changes)
	copied.Inherit(source)
	if source.Kind == Map {
		s.Maps = append(s.Maps, copied)
	}
	return copied
}

// Inherit makes an object a copy of another, with its type.
func (o *Object) Inherit(base *Object) {
	o.Base, o.Type, o.Class = base, base.Type, base.Class
	o.IsStruct, o.IsSet, o.IsDump = base.IsStruct, base.IsSet, base.IsDump
}

// Clone copies the objects in a value for which deep holds, and in turn those in them.
func (s *State) Clone(t *Term, site *ir.Node, deep func(*Term) bool) *Term {
	const maxDepth = 32
	var clone func(t *Term, site *ir.Node, depth int) *Term
	clone = func(t *Term, site *ir.Node, depth int) *Term {
		if !t.MayBe(func(t *Term) bool { return t.Object != nil && deep(t) }) {
			return t
		}
		return s.Apply(t, func(t *Term) *Term {
			if t.Object == nil || !deep(t) || depth > maxDepth || s.Exhausted() {
				return t
			}
			copied := s.Copy(t.Object, t.Object.Site)
			if site != nil {
				copied.Site = site
			}
			for i, entry := range copied.Entries {
				copied.Entries[i].Value = clone(entry.Value, nil, depth+1)
			}
			value := copied.Term()
			value.Label = t.Label
			return value
		})
	}
	return clone(t, site, 0)
}

// Watch marks all that is in a value as Watched.
func Watch(t *Term) {
	for _, c := range t.Options() {
		if o := c.Value.Object; o != nil && !o.Watched {
			o.Watched = true
			for _, entry := range o.Entries {
				Watch(entry.Value)
			}
		}
	}
}
