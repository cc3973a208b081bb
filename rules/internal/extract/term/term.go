// Package term is the values of a program that is not run.
//
// A value that is not known is the formula that gives it: an operation on other values, or a choice between them with
// the condition of each. So a value holds all that it depends on, through data and through control, and none of the
// names or the layout of the code. A pin records a digest of that formula, which is called its slice.
package term

import (
	"slices"
	"strconv"
	"strings"

	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/logic"
)

// Kind is the type of a value.
type Kind uint8

// The kinds. A choice, an operation and code are Unknown.
const (
	Unknown Kind = iota
	Null
	Bool
	Number
	String
	List
	Map // also an instance or a struct
)

// The operations that more than one package knows.
const (
	OpSymbol     = "symbol"     // something of another library; Literal is its full name
	OpSetting    = "setting"    // a variable of the environment or a flag; Literal is its key
	OpParameter  = "parameter"  // an argument from a caller that is not seen
	OpMember     = "member"     // the member Literal of Args[0]
	OpIndex      = "index"      // Args[0] at the key Args[1]
	OpCall       = "call"       // Args[0], called with the rest
	OpMethod     = "method"     // the method Literal of Args[0], called with the rest
	OpKeyword    = "keyword"    // Args[0] as the argument named Literal
	OpChanged    = "changed"    // what the code Args[0] may have put in the place of a value
	OpUnreadable = "unreadable" // what the file Literal holds, which may not be read
)

// Term is a value. It does not change, though an Object that it points to may.
type Term struct {
	Kind    Kind
	Span    ir.Span
	Literal string  // of a Bool or a Number, as JSON; a detail of an operation
	Pieces  []Piece // of a String
	Object  *Object // of a List or a Map
	Code    Code    // a function, a class or a module; of a member of an enum, its class
	Cases   []Case  // of a choice: they exclude each other, and none is a choice itself

	Op      string
	Args    []*Term
	Default *Term // what the operation gives if nothing is set from outside; nil if that is not known

	Undefined bool        // a Null that JSON leaves out
	Label     string      // the name of a member of an enum
	IsPointer bool        // to a struct, which an assignment then does not copy
	Store     func(*Term) // of a pointer: sets what it points to

	time   int // of an operation: it sees objects as they were before this
	born   Scope
	id     string  // of a pure operation: equal for equal ones
	stored *Object // what has been done to an unknown value
}

// Code is a function, a class or a module, as a value.
type Code interface {
	// Parts returns its normalized syntax, where it is written, and the values from outside it that it uses.
	Parts() (shape string, span ir.Span, uses []*Term)
}

// Case is one of the values of a choice.
type Case struct {
	When  logic.Cond
	Value *Term
}

// Piece is a part of a string: text, or else a hole.
type Piece struct {
	ir.Piece
	Hole *Term
	Expr *ir.Node // of a hole
}

// Text returns a string that is written at a place.
func Text(text string, span ir.Span) *Term {
	return FromPieces([]ir.Piece{{Text: text, Span: span}}, span)
}

// FromPieces returns a string with no holes.
func FromPieces(pieces []ir.Piece, span ir.Span) *Term {
	t := &Term{Kind: String, Span: span, Pieces: make([]Piece, len(pieces))}
	for i, piece := range pieces {
		t.Pieces[i].Piece = piece
	}
	return t
}

// Located returns a string that was decoded from the source at a place, and stands where its words are written.
func Located(text string, span ir.Span) *Term { return FromPieces(ir.Locate(text, span), span) }

// Boolean returns true or false.
func Boolean(value bool, span ir.Span) *Term {
	return &Term{Kind: Bool, Span: span, Literal: strconv.FormatBool(value)}
}

// Integer returns a whole number.
func Integer(value int, span ir.Span) *Term {
	return &Term{Kind: Number, Span: span, Literal: strconv.Itoa(value)}
}

// ParseNumber returns the number that a literal spells, or nil.
func ParseNumber(written string, span ir.Span) *Term {
	written = strings.ReplaceAll(written, "_", "")
	if whole, err := strconv.ParseInt(written, 0, 64); err == nil {
		return &Term{Kind: Number, Span: span, Literal: strconv.FormatInt(whole, 10)}
	}
	value, err := strconv.ParseFloat(written, 64)
	if err != nil || value-value != 0 {
		return nil
	}
	literal := strconv.FormatFloat(value, 'g', -1, 64)
	if !ir.ContainsAny(literal, ".", "e") {
		literal += ".0"
	}
	return &Term{Kind: Number, Span: span, Literal: literal}
}

// Absent returns the value of what is not there.
func Absent(span ir.Span) *Term { return &Term{Kind: Null, Span: span, Undefined: true} }

// KnownText returns a string that has no holes. It may be called on nil.
func (t *Term) KnownText() (string, bool) {
	if t == nil || t.Kind != String || t.HasHoles() {
		return "", false
	}
	if len(t.Pieces) == 1 {
		return t.Pieces[0].Text, true
	}
	var text strings.Builder
	for _, piece := range t.Pieces {
		text.WriteString(piece.Text)
	}
	return text.String(), true
}

// KnownInteger returns a whole number. It may be called on nil.
func (t *Term) KnownInteger() (int, bool) {
	if t == nil || t.Kind != Number {
		return 0, false
	}
	value, err := strconv.Atoi(t.Literal)
	return value, err == nil
}

// KnownKey returns a string or a number as the key of a map.
func (t *Term) KnownKey() (string, bool) {
	if t != nil && (t.Kind == Number || t.Kind == Bool) {
		return t.Literal, true
	}
	return t.KnownText()
}

// HasHoles reports whether a part of a string is not known.
func (t *Term) HasHoles() bool {
	return slices.ContainsFunc(t.Pieces, func(piece Piece) bool { return piece.Hole != nil })
}

// IsScalar reports whether the value is null, a boolean, a number or a string, and all known.
func (t *Term) IsScalar() bool { return t.Kind != Unknown && t.Object == nil && !t.HasHoles() }

// IsOperation reports whether the value is neither known, nor a choice, nor code.
func (t *Term) IsOperation() bool { return t.Op != "" }

// Symbol returns the full name of something of another library, or "".
func (t *Term) Symbol() string {
	if t.Op == OpSymbol {
		return t.Literal
	}
	return ""
}

// IsEmpty reports whether the value is null, "", [] or {}.
func (t *Term) IsEmpty() bool {
	if o := t.Object; o != nil {
		return len(o.Entries) == 0 && !o.Open && o.Type == ""
	}
	text, isKnown := t.KnownText()
	return t.Kind == Null || isKnown && text == ""
}

// Options returns the cases of a choice, or else the value as the only one.
func (t *Term) Options() []Case {
	if t.Cases != nil {
		return t.Cases
	}
	return []Case{{Value: t}}
}

func same(a, b *Term) bool {
	switch {
	case a == b:
		return true
	case a.Object != nil || a.Code != nil:
		return a.Object == b.Object && a.Code == b.Code && a.Label == b.Label && a.IsPointer == b.IsPointer
	case a.id != "":
		return a.id == b.id
	case a.Kind != b.Kind || !a.IsScalar() || !b.IsScalar() || a.Store != nil || b.Store != nil:
		return false
	}
	text, _ := a.KnownText()
	other, _ := b.KnownText()
	return text == other && a.Literal == b.Literal && a.Undefined == b.Undefined
}
