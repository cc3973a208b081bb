// Package jsontree reads JSON into a tree with positions, renders it, and edits the text in place.
// It knows nothing about A2A.
package jsontree

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"
)

// Kind is a JSON type.
type Kind uint8

// The JSON types.
const (
	Null Kind = iota
	Bool
	Number
	String
	Array
	Object
	Opaque // a value in source code of which not even the type is known
)

// String names the type as it reads in a sentence.
func (k Kind) String() string {
	return [...]string{"null", "a boolean", "a number", "a string", "a list", "an object", "unknown"}[k]
}

// Span is a range of bytes in one of a document's files. [Document.FileOf] says in which.
type Span struct{ Start, End int }

// Node is one JSON value. The methods that only read take a nil Node as an absent value.
type Node struct {
	Kind      Kind
	Certainty Certainty
	SchemaKey bool   // Key is a field name that the schema defines, so text rules need not read it
	Key       string // the member's name, when the parent is an object
	Text      string // a string's value, with each hole as ${expression}; any other scalar as it is spelt
	Items     []*Node
	Parent    *Node
	Index     int // among the parent's items

	Span    Span
	KeySpan Span
	Origin  *Origin // nil in a JSON file

	meant *string // the name that a misspelt Key stands for
	wide  *wideObject
}

// wideObject keeps look-ups quick in an object with very many members.
type wideObject struct{ byKey, byMeaning map[string]*Node }

// Is reports whether the value is there and of the given kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// Get returns the member with exactly this name; of duplicates the last, as clients do.
// Like them, it does not see one that is Omitted.
func (n *Node) Get(key string) *Node {
	members := n.Members()
	if len(members) > 0 && n.wide != nil {
		if member := n.wide.byKey[key]; !member.Omitted() {
			return member
		}
		return nil
	}
	for i := len(members) - 1; i >= 0; i-- {
		if members[i].Key == key && !members[i].Omitted() {
			return members[i]
		}
	}
	return nil
}

// Field is Get, but also finds the field under a misspelt name, so that a typo hides no other fault.
// It goes by what the author wrote: it sees a member that is Omitted, and none that is Unset.
func (n *Node) Field(name string) *Node {
	members := n.Members()
	if len(members) > 0 && n.wide != nil {
		return cmp.Or(n.wide.byKey[name], n.wide.byMeaning[name])
	}
	for i := len(members) - 1; i >= 0; i-- {
		if members[i].Name() == name && !members[i].Unset() {
			return members[i]
		}
	}
	return nil
}

// Name is the member's key, spelt right if it is a near miss of another name.
func (n *Node) Name() string {
	if n.meant != nil {
		return *n.meant
	}
	return n.Key
}

// Misspelt reports whether the member's key stands for another name.
func (n *Node) Misspelt() bool { return n.meant != nil }

// StandFor records that the member's key is a misspelling of name.
func (n *Node) StandFor(name string) {
	n.meant = &name
	if n.Parent.wide != nil {
		n.Parent.wide.byMeaning[name] = n
	}
}

// Str returns a string's value, and "" for anything else.
func (n *Node) Str() string {
	if n.Is(String) {
		return n.Text
	}
	return ""
}

// Members returns an object's members, and nothing for anything else.
func (n *Node) Members() []*Node {
	if n.Is(Object) {
		return n.Items
	}
	return nil
}

// Elements returns a list's elements, and nothing for anything else.
func (n *Node) Elements() []*Node {
	if n.Is(Array) {
		return n.Items
	}
	return nil
}

// True reports whether the value is the boolean true.
func (n *Node) True() bool { return n.Is(Bool) && n.Text == "true" }

// Empty reports whether the value is absent, null, "", [] or {}. An unknown value is not empty.
func (n *Node) Empty() bool {
	return n == nil || n.Kind == Null || n.Text == "" && len(n.Items) == 0 && !n.Open()
}

// All yields the value and everything in it, in document order.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.walk(yield) }
}

func (n *Node) walk(yield func(*Node) bool) bool {
	if !yield(n) {
		return false
	}
	for _, item := range n.Items {
		if !item.walk(yield) {
			return false
		}
	}
	return true
}

// Trail lists the values from the root's item down to n.
func (n *Node) Trail() []*Node {
	var trail []*Node
	for ; n.Parent != nil; n = n.Parent {
		trail = append(trail, n)
	}
	slices.Reverse(trail)
	return trail
}

// Enclosing is the innermost value that is or holds each of some values of one document.
func Enclosing(values []*Node) *Node {
	common := values[0]
	for _, n := range values[1:] {
		trail := n.Trail()
		for common.Parent != nil && !slices.Contains(trail, common) {
			common = common.Parent
		}
	}
	return common
}

// maxPointer keeps one huge key from being repeated in every finding below it.
const maxPointer = 512

// Pointer is the value's JSON pointer, or that of its deepest ancestor whose pointer is short enough.
func (n *Node) Pointer() string {
	pointer, _ := n.pointer()
	return pointer
}

func (n *Node) pointer() (pointer string, whole bool) {
	if n == nil || n.Parent == nil {
		return "", true
	}
	pointer, whole = n.Parent.pointer()
	switch {
	case !whole || len(pointer)+len(n.Key) > maxPointer:
		return pointer, false
	case n.Parent.Kind == Array:
		return pointer + "/" + strconv.Itoa(n.Index), true
	}
	return pointer + "/" + strings.ReplaceAll(strings.ReplaceAll(n.Key, "~", "~0"), "/", "~1"), true
}

// NewString makes a string that is in no document yet.
func NewString(text string) *Node { return &Node{Kind: String, Text: text} }

// NewLiteral makes a boolean or a number from its spelling.
func NewLiteral(kind Kind, spelling string) *Node { return &Node{Kind: kind, Text: spelling} }

// NewArray makes a list.
func NewArray(elements ...*Node) *Node { return &Node{Kind: Array, Items: elements} }

// NewObject makes an object from values named with As.
func NewObject(members ...*Node) *Node { return &Node{Kind: Object, Items: members} }

// As returns a copy of the value to be used as the member key.
func (n *Node) As(key string) *Node {
	member := *n
	member.Key = key
	member.meant = nil
	member.SchemaKey = false
	return &member
}
