package clients

import (
	"slices"
	"strconv"
	"strings"

	"cardscan/rules/internal/jsontree"
)

// decoder is how a JSON library fills an SDK's types.
type decoder struct {
	keys           keyMatch
	checksRequired bool
	nullAnywhere   bool // null is any type's zero value; otherwise only a field that is not required may be null
	stringifies    bool // a value of another type, where text is wanted, is turned into text

	tolerates func(n *jsontree.Node, want *shape) bool // values of another type that it accepts; may be nil
}

// keyMatch says which keys stand for a field.
type keyMatch uint8

const (
	exactKeys keyMatch = iota
	snakeCaseToo
	anyLetterCase
)

func (m keyMatch) matches(key, name string) bool {
	switch m {
	case snakeCaseToo:
		return key == name || len(key) > len(name) && isSnakeCaseOf(key, name)
	case anyLetterCase:
		return strings.EqualFold(key, name)
	}
	return key == name
}

func isSnakeCaseOf(key, name string) bool {
	for _, letter := range []byte(name) {
		found := true
		if letter >= 'A' && letter <= 'Z' {
			key, found = strings.CutPrefix(key, "_")
			letter += 'a' - 'A'
		}
		if !found || key == "" || key[0] != letter {
			return false
		}
		key = key[1:]
	}
	return key == ""
}

// find returns the member that ends up in a field. camelCase wins over snake_case,
// and of several letter cases the last that is not null.
func (m keyMatch) find(object *jsontree.Node, name string) *jsontree.Node {
	if exact := object.Get(name); m == exactKeys || m == snakeCaseToo && !isNull(exact) {
		return exact
	}
	var found *jsontree.Node
	for _, member := range object.Members() {
		if m.matches(member.Key, name) && !member.Omitted() && (found == nil || member.Kind != jsontree.Null) {
			found = member
		}
	}
	return found
}

// pydanticTolerates knows the words and numbers that pydantic reads as booleans.
func pydanticTolerates(n *jsontree.Node, want *shape) bool {
	if want.kind != jsontree.Bool {
		return false
	}
	if n.Kind == jsontree.Number {
		number, _ := strconv.ParseFloat(n.Text, 64) // the parser has checked it
		return number == 0 || number == 1
	}
	words := []string{"true", "false", "yes", "no", "on", "off", "t", "f", "y", "n", "1", "0"}
	return slices.Contains(words, strings.ToLower(n.Str()))
}

// pythonProtobufTolerates follows from ParseDict, which loops over a message's keys without checking that it is an
// object. It takes a string's letters, or a list's strings, for unknown keys.
func pythonProtobufTolerates(n *jsontree.Node, want *shape) bool {
	if want.fields == nil {
		return false
	}
	return isText(n) || isList(n) && !slices.ContainsFunc(n.Items, func(item *jsontree.Node) bool {
		return !isText(item) || snakeCaseToo.fieldFor(item.Text, want) >= 0
	})
}

// javaProtobufTolerates follows from JsonFormat, which reads every scalar through its text.
func javaProtobufTolerates(n *jsontree.Node, want *shape) bool {
	if want.kind == jsontree.Bool {
		return n.Str() == "true" || n.Str() == "false"
	}
	return want.kind == jsontree.String && (n.Kind == jsontree.Number || n.Kind == jsontree.Bool)
}

func (m keyMatch) fieldFor(key string, s *shape) int {
	for i := range s.fields {
		if f := &s.fields[i]; key == f.name || !f.exact && m.matches(key, f.name) {
			return i
		}
	}
	return -1
}

// decode notes every place where the client's decoder refuses a value.
func (t *trial) decode(n *jsontree.Node, want *shape) {
	switch {
	case want == nil:
	case isUnknown(n):
		t.undecided = t.undecided || t.mayRefuse(want)
	case n.Kind != want.kind && (!want.listToo || !isList(n)):
		if !t.tolerates(n, want) {
			t.refuse(Cause{WrongType, n, want.kind.String()})
		}
	case want.union != nil:
		t.decodeUnion(n, want.union)
	case want.values != nil && !slices.Contains(want.values, n.Text):
		t.refuse(Cause{UnknownValue, n, strings.Join(want.values, ", ")})
	case want.fields != nil:
		t.decodeObject(n, want)
	case want.elem != nil:
		t.undecided = t.undecided || n.Open() && t.mayRefuse(want.elem)
		for _, item := range n.Items {
			t.decode(item, want.elem)
		}
	}
}

func (t *trial) tolerates(n *jsontree.Node, want *shape) bool {
	switch {
	case want.tolerates != nil && want.tolerates(n):
		return true
	case want.strict:
		return false
	case n.Kind == jsontree.Null:
		return t.decoder.nullAnywhere
	}
	return t.decoder.tolerates != nil && t.decoder.tolerates(n, want)
}

func (t *trial) isNeeded(f *field) bool {
	return f.need == essential || f.need == required && t.decoder.checksRequired
}

// mayRefuse reports whether the client could refuse a value that has the right type.
func (t *trial) mayRefuse(s *shape) bool {
	if s == nil {
		return false
	}
	return s.union != nil || s.values != nil || s.choice != choice{} || t.mayRefuse(s.elem) ||
		slices.ContainsFunc(s.fields, func(f field) bool { return t.isNeeded(&f) || t.mayRefuse(f.shape) })
}

func (t *trial) decodeObject(n *jsontree.Node, want *shape) {
	var present uint64 // one bit for each field
	set := 0
	for _, member := range n.Items {
		i := t.decoder.keys.fieldFor(member.Key, want)
		switch {
		case member.Omitted(), t.overwritten(member):
		case want.choice.closed && indexOf(want.fields, member.Key) < 0:
			set++
			t.refuse(Cause{Fault: UnknownFlow, Node: member})
		case i >= 0:
			present |= 1 << i
			if member.Kind != jsontree.Null || want.choice.closed {
				set++
			}
			t.decodeMember(member, &want.fields[i])
		}
	}
	if set > 1 && want.choice.several != "" {
		t.refuse(Cause{Fault: want.choice.several, Node: n})
	}
	if set == 0 && want.choice.none != "" {
		t.refuseAbsence(Cause{Fault: want.choice.none, Node: n})
	}
	for i := range want.fields {
		switch f := &want.fields[i]; {
		case present&(1<<i) != 0 || !t.isNeeded(f):
		case t.card.MayServeZeroValues && f.name != "url" && f.name != "supportedInterfaces":
			t.undecided = true
		default:
			t.refuseAbsence(Cause{Missing, n, f.name})
		}
	}
}

// overwritten reports whether a later member of the same name hides this one. Go and .NET decode both.
func (t *trial) overwritten(member *jsontree.Node) bool {
	return len(t.card.Duplicates) > 0 && t.decoder.keys != anyLetterCase && member.Parent.Get(member.Key) != member
}

func (t *trial) decodeMember(member *jsontree.Node, f *field) {
	switch {
	case f.shape == nil, f.unless != "" && member.Parent.Get(f.unless) != nil:
	case member.Kind != jsontree.Null, f.shape.strict, isUnknown(member):
		t.decode(member, f.shape)
	case f.need == essential, t.isNeeded(f) && !t.decoder.nullAnywhere:
		t.refuse(Cause{WrongType, member, f.shape.kind.String()})
	}
}

func (t *trial) decodeUnion(scheme *jsontree.Node, u *union) {
	name := t.decoder.keys.find(scheme, "type")
	i := indexOf(u.types, name.Str())
	switch {
	case isUnknown(name), name == nil && scheme.Open():
		t.undecided = true
	case i >= 0:
		t.decode(scheme, u.types[i].shape)
	case !isNull(name) && !isText(name) && (!u.ignoresType || name.Kind >= jsontree.Array):
		t.refuse(Cause{WrongType, name, jsontree.String.String()})
	case name.Str() != "" && !u.ignoresType:
		t.refuse(Cause{Fault: UnknownType, Node: name})
	case len(u.untyped) == 1:
		t.decode(scheme, u.untyped[0])
	case !slices.ContainsFunc(u.untyped, func(s *shape) bool { return t.fits(scheme, s) }):
		t.refuse(Cause{Fault: NoType, Node: scheme})
	}
}

func (t *trial) fits(n *jsontree.Node, want *shape) bool {
	attempt := trial{card: t.card, reader: t.reader}
	attempt.decode(n, want)
	return !attempt.refused
}
