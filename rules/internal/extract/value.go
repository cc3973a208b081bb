package extract

import "strings"

// Span is a range of bytes in File.Text.
type Span struct{ Start, End int }

// Kind is the JSON type of a Value.
type Kind uint8

// The kinds of value.
const (
	Opaque Kind = iota // not even the type is known
	Null
	Bool
	Number
	String
	List
	Object
)

// Certainty says how much of a value the source proves. Later constants are less certain.
type Certainty uint8

// The levels of certainty.
const (
	Known   Certainty = iota
	Default           // the value unless a flag, an argument or the environment gives another
	Partial           // a string with holes, or a list or an object that is open
	Unknown           // the kind is Opaque
)

// Value is a part of a card as it will be served. Values may be shared, so they must not be changed.
//
// The certainty of a list or an object is about which entries it has; each entry has a certainty of its own.
// Every entry of a Default list or object is at most Default.
type Value struct {
	Kind      Kind
	Certainty Certainty
	Span      Span     // where the value is written, which may be far from the card
	Literal   string   // a Bool or a Number, as JSON
	Pieces    []Piece  // a String
	Items     []*Value // a List
	Members   []Member // an Object, in the order written
	Open      bool     // a List or an Object may have more entries, so nothing is missing from it
	Implied   bool     // the SDK fills the value in; Span is that of the object that holds it

	// Texts holds the other strings that may flow into a value that is not Known: both branches of a condition,
	// the arguments of a call, an item that is appended in a loop.
	Texts []*Value

	origin origin
}

// Member is one field of an object.
type Member struct {
	Key     string
	KeySpan Span
	Keyword bool // written as a Python keyword argument, where snake_case is right; an unknown one keeps its spelling
	Value   *Value
}

// Piece is a part of a string. It is text that is Known, text that is a Default, or a hole, which is Unknown.
// If the source at Span equals Text, an offset in one is an offset in the other. An escape is a piece of its own.
type Piece struct {
	Text      string // for a hole, its expression
	Span      Span
	Certainty Certainty
}

// Text returns a string with its defaults filled in and each hole as ${expression}.
func (v *Value) Text() string {
	var text strings.Builder
	for _, piece := range v.Pieces {
		if piece.Certainty == Unknown {
			text.WriteString("${" + piece.Text + "}")
		} else {
			text.WriteString(piece.Text)
		}
	}
	return text.String()
}

// Member returns the value of a field, or nil.
func (v *Value) Member(key string) *Value {
	for _, member := range v.Members {
		if member.Key == key {
			return member.Value
		}
	}
	return nil
}
