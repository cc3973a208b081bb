package a2a

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"cardscan/rules/internal/jsontree"
)

// Class says whom a change concerns.
type Class uint8

// The classes, gravest first.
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
}

// Diff lists every difference between two cards, gravest class first. Equal digests give none, and others at least one.
func Diff(old, current *jsontree.Node) []Change {
	var d differ
	d.value(old, current)
	slices.SortStableFunc(d.changes, func(a, b Change) int { return cmp.Compare(a.Class, b.Class) })
	return d.changes
}

type differ struct{ changes []Change }

func (d *differ) add(change Change) {
	change.Class = classOf(cmp.Or(change.New, change.Old))
	d.changes = append(d.changes, change)
}

func (d *differ) value(old, current *jsontree.Node) {
	switch {
	case old.Is(jsontree.Object) && current.Is(jsontree.Object):
		d.items(old, current, pairBy(old, current, func(n *jsontree.Node) string { return "." + n.Key }))
	case old.Is(jsontree.Array) && current.Is(jsontree.Array):
		pairs := pairBy(old, current, Identity, jsontree.Canonical, func(n *jsontree.Node) string { return n.Get("url").Str() }, likeness)
		d.items(old, current, pairs)
		if !slices.IsSorted(slices.DeleteFunc(pairs, func(i int) bool { return i < 0 })) {
			d.add(Change{Old: old, New: current, At: current, Reordered: true})
		}
	case old.Kind != current.Kind || old.Text != current.Text && !jsontree.Equal(old, current):
		d.add(Change{Old: old, New: current, At: current})
	}
}

func (d *differ) items(old, current *jsontree.Node, pairs []int) {
	kept := make([]bool, len(old.Items))
	for i, item := range current.Items {
		if pairs[i] < 0 {
			d.add(Change{New: item, At: item})
			continue
		}
		kept[pairs[i]] = true
		d.value(old.Items[pairs[i]], item)
	}
	for i, item := range old.Items {
		if !kept[i] {
			d.add(Change{Old: item, At: current})
		}
	}
}

// pairBy finds for each current item the index of its old self, or -1. It tries each key in turn; "" pairs nothing.
func pairBy(old, current *jsontree.Node, keys ...func(*jsontree.Node) string) []int {
	pairs, taken := slices.Repeat([]int{-1}, len(current.Items)), make([]bool, len(old.Items))
	for _, key := range keys {
		waiting := map[string][]int{}
		for i, item := range old.Items {
			if !taken[i] {
				k := key(item)
				waiting[k] = append(waiting[k], i)
			}
		}
		delete(waiting, "")
		for i, item := range current.Items {
			if pairs[i] >= 0 || len(waiting) == 0 {
				continue
			}
			if k := key(item); len(waiting[k]) > 0 {
				pairs[i], taken[waiting[k][0]] = waiting[k][0], true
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
		return Other
	}
	class, listed := classes[trail[0].Name()]
	if !listed || class == Contract && n.Key == "description" {
		return Text // a model is shown unknown fields too
	}
	return class
}

// Label names a value for a person, as in skills[refund].description. Each piece of card text goes through show.
func Label(n *jsontree.Node, show func(string) string) string {
	var label strings.Builder
	for _, step := range n.Trail() {
		switch {
		case step.Parent.Kind == jsontree.Object && label.Len() == 0:
			label.WriteString(show(step.Key))
		case step.Parent.Kind == jsontree.Object:
			label.WriteString("." + show(step.Key))
		case step.Parent.Key == "skills" && Identity(step) != "":
			label.WriteString("[" + show(Identity(step)) + "]")
		default:
			label.WriteString("[" + strconv.Itoa(step.Index) + "]")
		}
	}
	return cmp.Or(label.String(), "the card")
}
