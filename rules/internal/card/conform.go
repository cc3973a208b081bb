package card

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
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
	Node    *Node
	Field   *Field
	Shape   *Shape // for a problem with a key, that of the object; otherwise the one wanted
}

func conform(root *Node, generation Generation) []Issue {
	if generation.Legacy() && root.Get("url") == nil && slices.ContainsFunc(root.Items, func(member *Node) bool {
		return Near(member.Key, "supportedInterfaces")
	}) {
		generation = V10 // a 1.0 card with that one name misspelt
	}
	var w walker
	w.value(root, shapes()[generation])
	return w.issues
}

type walker struct{ issues []Issue }

func (w *walker) add(problem Problem, n *Node, f *Field, s *Shape) {
	w.issues = append(w.issues, Issue{problem, n, f, s})
}

func (w *walker) value(n *Node, shape *Shape) {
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

func (s *Shape) of(n *Node) *Shape {
	if s.pick != nil {
		return s.pick(n)
	}
	return s
}

func (w *walker) object(n *Node, shape *Shape) {
	present := make([]*Field, 0, 24)
	var strangers []*Node
	for _, member := range n.Items {
		f := shape.field(member.Key)
		if f == nil {
			strangers = append(strangers, member)
			continue
		}
		if !slices.Contains(present, f) {
			present = append(present, f)
		}
		w.member(member, f, shape)
	}
	for _, member := range strangers {
		if i := slices.IndexFunc(present, func(f *Field) bool { return strings.EqualFold(f.Name, member.Key) }); i >= 0 {
			w.add(CaseTwin, member, present[i], shape)
			continue
		}
		i := slices.IndexFunc(shape.Fields, func(f *Field) bool { return !slices.Contains(present, f) && f.misspeltAs(member) })
		if i < 0 {
			w.add(Unknown, member, nil, shape)
			continue
		}
		f := shape.Fields[i]
		member.standFor(f)
		present = append(present, f)
		w.add(Misspelt, member, f, shape)
		if member.Kind != Null {
			w.value(member, f.Shape)
		}
	}
	for _, f := range shape.Fields {
		if f.Need != Optional && !slices.Contains(present, f) {
			w.add(Missing, n, f, shape)
		}
	}
}

func (w *walker) member(n *Node, f *Field, owner *Shape) {
	switch {
	case n.Kind == Null && f.Need == Optional: // clients read it as absent
	case f.Need != Optional && n.Kind == f.Shape.Kind && n.Kind != Object && len(n.Items) == 0 && strings.TrimSpace(n.Text) == "":
		w.add(Missing, n, f, owner)
	case n.Kind == Null:
		w.add(WrongType, n, f, f.Shape)
	default:
		w.value(n, f.Shape)
	}
}

func (f *Field) misspeltAs(member *Node) bool {
	if len(member.Key) > 2*len(f.Name)+8 || strings.HasPrefix(member.Key, "x-") || strings.HasPrefix(member.Key, "x_") {
		return false
	}
	if member.Kind != f.Shape.Kind { // a look-alike of another type is somebody's own field
		return !IsPrivateName(member.Key) && Squash(member.Key) == Squash(f.Name)
	}
	return slices.Contains(f.aliases, member.Key) || !IsPrivateName(member.Key) && !isOtherWord(member.Key) && Near(member.Key, f.Name)
}

// IsPrivateName reports whether a key is marked as metadata, like "$id" or "_comment".
func IsPrivateName(key string) bool { return key != "" && strings.ContainsRune("$_@#", rune(key[0])) }

// isOtherWord tells real words that lie one slip from a field's name.
func isOtherWord(key string) bool {
	return slices.Contains([]string{"schema", "schemas", "protocolVersions", "versions", "providers", "descriptions"}, key)
}

// Squash lowers a name and drops its punctuation, so that snake_case and camelCase compare equal.
func Squash(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// Near reports whether got is want in another case or punctuation, or with a slip of the finger.
func Near(got, want string) bool {
	if len(got) > 2*len(want)+8 {
		return false
	}
	got, want = Squash(got), Squash(want)
	switch {
	case got == want || swapped(got, want):
		return true
	case len(want) < 6: // one letter makes another word of a short name
		return got+"s" == want
	}
	slips := 1
	if len(want) >= 14 {
		slips = 2
	}
	// "defaultInputModes" is three edits from "defaultOutputModes", so two is the most.
	return max(len(got)-len(want), len(want)-len(got)) <= slips && levenshtein.ComputeDistance(got, want) <= slips
}

// swapped reports whether a is b with two neighbouring letters changed round.
func swapped(a, b string) bool {
	if len(a) != len(b) || len(a) < 3 {
		return false
	}
	for i := range len(a) - 1 {
		if a[i] != b[i] {
			return a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
		}
	}
	return false
}
