package a2a

import (
	"slices"
	"strings"

	"cardscan/rules/internal/jsontree"
	"cardscan/rules/internal/spelling"
)

// Problem is a way to depart from a shape.
type Problem uint8

// The problems.
const (
	Missing   Problem = iota // Node is the object that lacks Field, or the empty value
	WrongType                // Node is not of Shape's kind; Field is set when it is null in a required one
	BadChoice                // Node is not in Shape's Enum
	Misspelt                 // Node's key is a near miss of Field, which the object lacks
	CaseTwin                 // Node's key is Field's name in another letter case, and both are there
	Unknown                  // Node is no field of its object
)

// Issue is one departure from the shape.
type Issue struct {
	Problem Problem
	Node    *jsontree.Node
	Field   *Field
	Shape   *Shape // for a problem with a key, that of the object; otherwise the one wanted
}

func conform(root *jsontree.Node, generation Generation) []Issue {
	namesInterfaces := func(member *jsontree.Node) bool { return spelling.Near(member.Key, "supportedInterfaces") }
	if generation.Legacy() && root.Get("url") == nil && slices.ContainsFunc(root.Items, namesInterfaces) {
		generation = V10 // a 1.0 card with that one name misspelt
	}
	if root.Open() {
		generation = Dual // what it does not show may make it a card of any generation
	}
	var w walker
	w.value(root, shapes()[generation])
	return w.issues
}

type walker struct{ issues []Issue }

func (w *walker) add(problem Problem, n *jsontree.Node, f *Field, s *Shape) {
	w.issues = append(w.issues, Issue{problem, n, f, s})
}

func (w *walker) value(n *jsontree.Node, shape *Shape) {
	if n.Kind == jsontree.Opaque {
		return
	}
	shape = shape.of(n)
	switch {
	case n.Kind != shape.Kind:
		w.add(WrongType, n, nil, shape)
	case shape.Enum != nil && !slices.Contains(shape.Enum, n.Text):
		w.add(BadChoice, n, nil, shape)
	case shape.Elem != nil:
		for _, item := range n.Items {
			w.value(item, shape.Elem)
		}
	case shape.Fields != nil:
		w.object(n, shape)
	}
}

func (s *Shape) of(n *jsontree.Node) *Shape {
	if s.pick != nil {
		return s.pick(n)
	}
	return s
}

func (w *walker) object(n *jsontree.Node, shape *Shape) {
	present := make([]*Field, 0, 24)
	var unknown []*jsontree.Node
	for _, member := range n.Items {
		if member.Unset() {
			continue
		}
		f := shape.field(member.Key)
		if f == nil {
			unknown = append(unknown, member)
			continue
		}
		member.SchemaKey = true
		if !slices.Contains(present, f) {
			present = append(present, f)
		}
		w.member(member, f, shape)
	}
	for _, member := range unknown {
		twin := slices.IndexFunc(present, func(f *Field) bool { return strings.EqualFold(f.Name, member.Key) })
		if twin >= 0 {
			w.add(CaseTwin, member, present[twin], shape)
			continue
		}
		i := slices.IndexFunc(shape.Fields, func(f *Field) bool {
			return !slices.Contains(present, f) && f.misspeltAs(member)
		})
		if i < 0 {
			w.add(Unknown, member, nil, shape)
			readTwin(member, shape)
			continue
		}
		f := shape.Fields[i]
		member.StandFor(f.Name)
		present = append(present, f)
		if n.Open() { // the right name may be there too, so nothing is missing
			w.add(Misspelt, member, optional(f.Name, f.Shape), shape)
		} else {
			w.add(Misspelt, member, f, shape)
		}
		if member.Kind != jsontree.Null {
			w.value(member, f.Shape)
		}
	}
	for _, f := range shape.Fields {
		if f.Need != Optional && !slices.Contains(present, f) && !n.Open() {
			w.add(Missing, n, f, shape)
		}
	}
}

func (w *walker) member(n *jsontree.Node, f *Field, owner *Shape) {
	switch {
	case n.Kind == jsontree.Null && f.Need == Optional: // clients read it as absent
	case f.Need != Optional && n.Kind == f.Shape.Kind && isBlank(n):
		w.add(Missing, n, f, owner)
	case n.Kind == jsontree.Null:
		w.add(WrongType, n, f, f.Shape)
	default:
		w.value(n, f.Shape)
	}
}

func isBlank(n *jsontree.Node) bool {
	return n.Kind != jsontree.Object && len(n.Items) == 0 && !n.Open() && strings.TrimSpace(n.Text) == ""
}

func (f *Field) misspeltAs(member *jsontree.Node) bool {
	if len(member.Key) > 2*len(f.Name)+8 || strings.HasPrefix(member.Key, "x-") || strings.HasPrefix(member.Key, "x_") {
		return false
	}
	if member.Kind != f.Shape.Kind && member.Kind != jsontree.Opaque {
		// A look-alike of another type is somebody's own field.
		return !isPrivateName(member.Key) && spelling.Squash(member.Key) == spelling.Squash(f.Name)
	}
	return slices.Contains(f.aliases, member.Key) ||
		!isPrivateName(member.Key) && !isOtherWord(member.Key) && spelling.Near(member.Key, f.Name)
}

// isPrivateName reports whether a key is marked as metadata, like "$id" or "_comment".
func isPrivateName(key string) bool { return key != "" && strings.ContainsRune("$_@#", rune(key[0])) }

// isOtherWord tells real words that are one typing mistake away from a field's name.
func isOtherWord(key string) bool {
	words := []string{"schema", "schemas", "protocolVersions", "versions", "providers", "descriptions"}
	return slices.Contains(words, key)
}
