package custom

import (
	"maps"
	"slices"

	"cardscan/rules/internal/jsontree"
)

// stepsPerSubschema is what the library spends on any value, however small.
const stepsPerSubschema = 400

// rehearse goes everywhere that a validation might go. It pays for the work, and notes the values that are not known.
func (r *run) rehearse(s *subschema, n *jsontree.Node, depth int) {
	reading := r.values[n].size * float64(1+s.instructions)
	wrappingErrors := float64((stepsPerValue + s.size) * depth)
	if !r.pay(stepsPerSubschema + reading + wrappingErrors) {
		return
	}
	r.doubtWhatSchemaReads(s, n)
	for _, next := range s.inPlace {
		r.rehearse(next, n, depth+1)
	}
	for _, item := range itemsOf(n) {
		if next := s.properties[item.Key]; next != nil && n.Is(jsontree.Object) {
			r.rehearse(next, item, depth+1)
		}
		for _, next := range s.forItems {
			r.rehearse(next, item, depth+1)
		}
	}
}

func (r *run) doubtWhatSchemaReads(s *subschema, n *jsontree.Node) {
	if n.Known() {
		return
	}
	if s.comparesDeep {
		for inner := range n.All() {
			if inner.Certainty != jsontree.Known {
				r.doubt(inner)
			}
		}
		return
	}
	names := slices.AppendSeq(slices.Clone(s.required), maps.Keys(s.properties))
	isAbsent := func(name string) bool { return n.Get(name) == nil }
	switch {
	case n.Certainty == jsontree.Known:
	case s.checksValue,
		n.Is(jsontree.Opaque) && (s.checksType || len(names) > 0),
		n.Is(jsontree.Object) && slices.ContainsFunc(names, isAbsent):
		r.doubt(n)
	}
}
