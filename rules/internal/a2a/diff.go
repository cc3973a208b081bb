package a2a

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"cardscan/rules/internal/clip"
	"cardscan/rules/internal/jsontree"
)

// Class says whom a change concerns.
type Class uint8

// The classes, the most severe first.
const (
	Contract Class = iota // endpoints, bindings, authentication, modes, capabilities
	Text                  // what a model reads
	Signatures
	Other
)

func (c Class) String() string { return [...]string{"contract", "text", "signatures", "other"}[c] }

// Change is one difference between two cards. Old is nil for an addition and New for a removal.
type Change struct {
	Class     Class
	Old, New  *jsontree.Node
	At        *jsontree.Node // the nearest place in the new card
	Reordered bool           // Old and New are lists with common elements in another order

	// OnlySource is for lists or objects in code: what else they may hold has changed. Their items are compared apart.
	OnlySource bool
	// OfHandling is for cards in code: what their programs do with them has changed. Old and New are the cards.
	OfHandling bool
}

// Diff lists every difference between two cards, the most severe class first.
// For JSON cards, equal digests give none, and others at least one.
func Diff(old, current *jsontree.Node) []Change {
	var d differ
	d.value(old, current)
	if before, after := old.Handling(), current.Handling(); before.Slice() != after.Slice() {
		d.changes = append(d.changes, Change{Class: Contract, Old: old, New: current, At: current, OfHandling: true})
	}
	slices.SortStableFunc(d.changes, func(a, b Change) int { return cmp.Compare(a.Class, b.Class) })
	return d.changes
}

type differ struct{ changes []Change }

func (d *differ) add(change Change) {
	change.Class = classOf(cmp.Or(change.New, change.Old))
	d.changes = append(d.changes, change)
}

func (d *differ) value(old, current *jsontree.Node) {
	uncertain := old.Uncertain() || current.Uncertain()
	otherSlice := uncertain && old.Slice() != current.Slice()
	if old.Uncertain() && old.Slice() == "" { // a former reader pinned it, and only its words can be compared
		otherSlice = current.Uncertain() && old.Kind == jsontree.Opaque && old.Origin.Expression != current.Origin.Expression
	}
	change := Change{Old: old, New: current, At: current}
	switch {
	case old.Kind == current.Kind && (old.Is(jsontree.Object) || old.Is(jsontree.Array)):
		d.items(old, current)
		if otherSlice {
			change.OnlySource = true
			d.add(change)
		}
	case old.Kind != current.Kind, otherSlice, !uncertain && old.Text != current.Text && !jsontree.Equal(old, current),
		old.Slice() == "" && old.Certainty == jsontree.Default && old.Text != current.Text:
		d.add(change)
	}
}

func (d *differ) items(old, current *jsontree.Node) {
	before := old.Written()
	after := current.Written()
	var pairs []int
	if old.Is(jsontree.Object) {
		pairs = pairBy(before, after, func(n *jsontree.Node) string { return "." + n.Key })
	} else {
		url := func(n *jsontree.Node) string { return n.Get("url").Str() }
		source := func(n *jsontree.Node) string { return cmp.Or(n.Get("id"), n.Get("uri"), n).Slice() }
		pairs = pairBy(before, after, Identity, jsontree.Canonical, source, url, likeness)
	}
	kept := make([]bool, len(before))
	for i, item := range after {
		if pairs[i] < 0 {
			d.add(Change{New: item, At: item})
			continue
		}
		kept[pairs[i]] = true
		d.value(before[pairs[i]], item)
	}
	for i, item := range before {
		if !kept[i] {
			d.add(Change{Old: item, At: current})
		}
	}
	if old.Is(jsontree.Array) && !slices.IsSorted(slices.DeleteFunc(pairs, func(i int) bool { return i < 0 })) {
		d.add(Change{Old: old, New: current, At: current, Reordered: true})
	}
}

// pairBy finds for each current item the index of its old self, or -1. It tries each key in turn; "" pairs nothing.
func pairBy(old, current []*jsontree.Node, keys ...func(*jsontree.Node) string) []int {
	pairs := slices.Repeat([]int{-1}, len(current))
	taken := make([]bool, len(old))
	for _, key := range keys {
		waiting := map[string][]int{}
		for i, item := range old {
			if !taken[i] {
				k := key(item)
				waiting[k] = append(waiting[k], i)
			}
		}
		delete(waiting, "")
		for i, item := range current {
			if pairs[i] >= 0 || len(waiting) == 0 {
				continue
			}
			if k := key(item); len(waiting[k]) > 0 {
				pairs[i] = waiting[k][0]
				taken[pairs[i]] = true
				waiting[k] = waiting[k][1:]
			}
		}
	}
	return pairs
}

// Identity is what tells a list's element from its neighbours wherever it moves: a skill's id, an extension's uri.
func Identity(element *jsontree.Node) string {
	return cmp.Or(element.Get("id").Str(), element.Get("uri").Str())
}

// likeness pairs what is left as edits of each other, unless an identity says that they are different things.
func likeness(element *jsontree.Node) string {
	if Identity(element) != "" {
		return ""
	}
	return element.Kind.String() + element.Get("protocolBinding").Str()
}

var classes = map[string]Class{
	"supportedInterfaces": Contract, "url": Contract, "preferredTransport": Contract, "additionalInterfaces": Contract,
	"protocolVersion": Contract, "capabilities": Contract, "supportsAuthenticatedExtendedCard": Contract,
	"securitySchemes": Contract, "securityRequirements": Contract, "security": Contract, "authentication": Contract,
	"defaultInputModes": Contract, "defaultOutputModes": Contract, "inputModes": Contract, "outputModes": Contract,
	"skills": Contract, "signatures": Signatures, "version": Other,
}

func classOf(n *jsontree.Node) Class {
	trail := n.Trail()
	if len(trail) > 2 && trail[0].Name() == "skills" {
		trail = trail[2:]
		if name := trail[0].Name(); !strings.HasSuffix(name, "Modes") && !strings.HasPrefix(name, "security") {
			return Text
		}
	}
	if len(trail) == 0 {
		return Contract // code that the card does not show can change any field
	}
	class, listed := classes[trail[0].Name()]
	if !listed || class == Contract && n.Key == "description" {
		return Text // a model is shown unknown fields too
	}
	return class
}

// Label names a value for a person, as in skills[refund].description, and keeps the last width characters.
// Each piece of card text goes through show.
func Label(n *jsontree.Node, show func(string) string, width int) string {
	var label string
	for ; n.Parent != nil && utf8.RuneCountInString(label) <= width; n = n.Parent {
		switch {
		case n.Parent.Kind == jsontree.Object && n.Parent.Parent == nil:
			label = show(n.Key) + label
		case n.Parent.Kind == jsontree.Object:
			label = "." + show(n.Key) + label
		case n.Parent.Key == "skills" && Identity(n) != "":
			label = "[" + show(Identity(n)) + "]" + label
		default:
			label = "[" + strconv.Itoa(n.Index) + "]" + label
		}
	}
	return clip.Tail(cmp.Or(label, "the card"), width)
}
