package a2a

import (
	"errors"
	"fmt"
	"strings"

	"cardscan/rules/internal/jsontree"
	"cardscan/rules/internal/spelling"
	"cardscan/rules/safetext"
)

// EachItem is the step of a FieldPath that stands for every item of a list or a map.
const EachItem = "[]"

// FieldPath names fields of a card, as "provider.organization" or "skills[].examples" does.
type FieldPath struct{ text string }

// ParseFieldPath refuses a near miss of the specification's names. Any other name may be a company's own.
func ParseFieldPath(text string) (FieldPath, error) {
	path := FieldPath{strings.ReplaceAll(strings.TrimPrefix(text, "$."), "[*]", EachItem)}
	shape := shapes()[Dual]
	for _, step := range path.Steps() {
		if step == "" || step != EachItem && strings.ContainsAny(step, "[]/*, ") {
			return FieldPath{}, errors.New("write it as in provider.organization or skills[].examples")
		}
		if shape == nil {
			continue
		}
		var err error
		if shape, err = shape.below(step); err != nil {
			return FieldPath{}, err
		}
	}
	return path, nil
}

// below is the shape one step further in, or nil where the specification does not say.
func (s *Shape) below(step string) (*Shape, error) {
	switch {
	case s.Kind == jsontree.Array && step != EachItem:
		return nil, fmt.Errorf("%s is in the items of a list, so put [] after the list's name", safetext.Quote(step))
	case s.Elem != nil || s.Kind == jsontree.Object && len(s.Fields) == 0:
		return s.Elem, nil
	case step == EachItem:
		return nil, errors.New("[] may follow only a list or a map")
	case s.Kind != jsontree.Object:
		return nil, fmt.Errorf("%s cannot be in %s", safetext.Quote(step), s.Kind)
	}
	if field := s.field(step); field != nil {
		return field.Shape, nil
	}
	for _, field := range s.Fields {
		if spelling.Near(step, field.Name) {
			return nil, fmt.Errorf("cards have no %s; did you mean %q?", safetext.Quote(step), field.Name)
		}
	}
	return nil, nil
}

func (f FieldPath) String() string { return f.text }

// Steps lists the names, with EachItem as a step of its own.
func (f FieldPath) Steps() []string {
	return strings.Split(strings.ReplaceAll(f.text, EachItem, "."+EachItem), ".")
}

// renamedFields pairs each field that 1.0 renamed or moved with its older name. The first pair that fits holds.
var renamedFields = [...]struct{ current, older string }{
	{"supportedInterfaces[].url", "url"},
	{"supportedInterfaces[].protocolBinding", "preferredTransport"},
	{"supportedInterfaces[].protocolVersion", "protocolVersion"},
	{"supportedInterfaces", "url"},
	{"supportedInterfaces", "additionalInterfaces"},
	{"supportedInterfaces[].url", "additionalInterfaces[].url"},
	{"supportedInterfaces[].protocolBinding", "additionalInterfaces[].transport"},
	{"securityRequirements", "security"},
	{"skills[].securityRequirements", "skills[].security"},
	{"capabilities.extendedAgentCard", "supportsAuthenticatedExtendedCard"},
}

// In is the path as a card of that generation spells it.
func (f FieldPath) In(generation Generation) FieldPath {
	for _, names := range renamedFields {
		switch {
		case generation.Legacy() && f.text == names.current:
			return FieldPath{names.older}
		case !generation.Legacy() && f.text == names.older:
			return FieldPath{names.current}
		}
	}
	return f
}

// HoldsScalar reports whether the specification puts a string or a boolean at a value's place.
func HoldsScalar(n *jsontree.Node) bool {
	shape := shapes()[Dual]
	for _, value := range n.Trail() {
		step := value.Key
		if value.Parent.Is(jsontree.Array) {
			step = EachItem
		}
		if shape, _ = shape.of(value.Parent).below(step); shape == nil {
			return false
		}
	}
	return shape.Kind != jsontree.Array && shape.Kind != jsontree.Object
}
