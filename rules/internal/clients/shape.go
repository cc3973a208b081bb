package clients

import (
	"slices"

	"cardscan/rules/internal/jsontree"
)

// shape is what an SDK's type accepts. A nil shape accepts anything.
type shape struct {
	kind   jsontree.Kind
	fields []field  // of an object with fixed members
	elem   *shape   // of a list's elements or a map's values
	values []string // of a string with fixed values
	choice choice   // how many of the fields may be set
	union  *union   // in place of all the above

	listToo   bool                      // a list is read as a map with numbers for keys
	strict    bool                      // SDK code handles the value, so the library's leniency does not apply
	tolerates func(*jsontree.Node) bool // values of another type that do no harm; may be nil
}

// need is what happens when a field is absent.
type need uint8

const (
	optional  need = iota
	required       // by the spec; only some decoders check it
	essential      // the SDK's own code fails without it
)

type field struct {
	name   string
	shape  *shape
	need   need
	exact  bool   // SDK code looks it up, so no other spelling of its name counts
	unless string // the field is not read if its object has this member
}

// choice limits how many fields of an object are set. Its two faults name the cause; an empty one allows that case.
type choice struct {
	none, several Fault
	closed        bool // every member counts, and one that is no field is refused
}

// union is a security scheme whose shape depends on its "type".
type union struct {
	types       []field
	untyped     []*shape // a scheme with no type must fit one of these
	ignoresType bool     // an unknown type counts as none
}

var (
	text      = &shape{kind: jsontree.String}
	texts     = &shape{kind: jsontree.Array, elem: text}
	boolean   = &shape{kind: jsontree.Bool}
	anyObject = &shape{kind: jsontree.Object}
)

func object(fields ...field) *shape { return &shape{kind: jsontree.Object, fields: fields} }
func listOf(elem *shape) *shape     { return &shape{kind: jsontree.Array, elem: elem} }
func mapOf(elem *shape) *shape      { return &shape{kind: jsontree.Object, elem: elem} }
func oneOf(values ...string) *shape { return &shape{kind: jsontree.String, values: values} }
func byType(u union) *shape         { return &shape{kind: jsontree.Object, union: &u} }

func may(name string, s *shape) field    { return field{name: name, shape: s} }
func should(name string, s *shape) field { return field{name: name, shape: s, need: required} }
func must(name string, s *shape) field   { return field{name: name, shape: s, need: essential} }

// with returns a copy of the shape with fields added or replaced.
func (s shape) with(fields ...field) *shape {
	s.fields = slices.Clone(s.fields)
	for _, f := range fields {
		if i := indexOf(s.fields, f.name); i >= 0 {
			s.fields[i] = f
		} else {
			s.fields = append(s.fields, f)
		}
	}
	return &s
}

func (s shape) without(name string) *shape {
	s.fields = slices.DeleteFunc(slices.Clone(s.fields), func(f field) bool { return f.name == name })
	return &s
}

func (s shape) choosing(c choice) *shape {
	s.choice = c
	return &s
}

func (s shape) strictly() *shape {
	s.strict = true
	return &s
}

func (s shape) or(tolerated func(*jsontree.Node) bool) *shape {
	s.tolerates = tolerated
	return &s
}

// of returns the shape of a field, which must exist.
func (s shape) of(name string) *shape { return s.fields[indexOf(s.fields, name)].shape }

func indexOf(fields []field, name string) int {
	return slices.IndexFunc(fields, func(f field) bool { return f.name == name })
}
