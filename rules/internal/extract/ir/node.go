// Package ir is the one small form of syntax to which every language is lowered. It knows nothing of A2A.
package ir

import "strings"

// Source is a decoded file.
type Source struct{ Path, Text string }

// Span is a range of bytes in a file.
type Span struct {
	File       *Source
	Start, End int
}

// Part returns another range of the same file.
func (s Span) Part(start, end int) Span { return Span{s.File, start, end} }

// Text returns the source in the range.
func (s Span) Text() string {
	if s.File == nil {
		return ""
	}
	return s.File.Text[s.Start:s.End]
}

// Touches reports whether two ranges overlap or meet.
func (s Span) Touches(other Span) bool {
	return s.File == other.File && s.Start <= other.End && other.Start <= s.End
}

// Lines widens a range to the lines that it is on.
func (s Span) Lines() Span {
	last := max(s.Start, s.End-1)
	line, _, _ := strings.Cut(s.File.Text[last:], "\n")
	return s.Part(strings.LastIndexByte(s.File.Text[:s.Start], '\n')+1, last+len(line))
}

// Whole returns the range of all the text.
func (s *Source) Whole() Span { return Span{s, 0, len(s.Text)} }

// Piece is a part of a string literal. If the source at Span equals Text, an offset in one is an offset in the other.
// An escape is a piece of its own.
type Piece struct {
	Text string
	Span Span
}

// Op is a form of expression or statement.
type Op uint8

// The forms. The comment of each says what its Name and Kids are.
const (
	Other     Op = iota // syntax that is not modelled, with all its parts; Name tells it from other such syntax
	String              // Pieces
	Number              // Name is the literal
	Bool                // Name is "true" or "false"
	Null                // None, null, nil
	Undefined           // a value that JSON leaves out
	Unset               // the value of a declaration that gives none
	Name                // Name
	This                // the receiver, where it is no parameter
	Super               // the receiver, with the methods of the base class
	Import              // the module Name, or its Member
	Primitive           // the evaluator's function Name
	Attr                // Kids[0].Name
	Index               // Kids[0][Kids[1]]
	Call                // Kids[0](Kids[1:]...); an argument may be a Field or a Spread
	New                 // as Call, where Kids[0] is certainly a type
	List                // items; each may be a Spread
	Results             // the values that one call returns, or the targets that take them
	Object              // Fields and Spreads
	Field               // key, value
	Spread              // Kids[0]
	Concat              // the kids as text, joined
	Operator            // Name, applied to the kids
	Or                  // Kids[0] if it is true, or else Kids[1]
	Else                // Kids[0] if it is not null, or else Kids[1]
	And                 // Kids[0] if it is false, or else Kids[1]
	Cond                // condition, then, else
	Cast                // Kids[0], declared to be of TypeName
	Setting             // a value from outside the program; Name is its key, and Kids[0], if any, its default
	Address             // a pointer to Kids[0]
	Deref               // what Kids[0] points to
	Func                // Params..., body; TypeName is that of the result
	Overloads           // Funcs of one name
	Param               // target and, if any, default; Name is "*" or "**" for the rest of the arguments
	Class               // bases..., body
	Decorate            // decorator, definition
	Assign              // target, value; a target may be a List or an Object of targets
	Block               // statements
	If                  // condition, then, else
	Loop                // target, collection, body; Name is its label
	While               // condition, step, body; Name is its label
	Switch              // Cases, each of which falls through to the next
	Case                // condition, or Undefined for the default; body
	Try                 // body, handlers...; the Name of a handler lists what it catches, or is "" for all
	Finally             // body, and what runs however that is left
	Return              // Kids[0]
	Yield               // Kids[0], which may be a Spread
	Throw               // Kids[0]
	Break               // Name is a label, or ""
	Continue            // Name is a label, or ""
	Global              // Name belongs to an outer scope

	Annotation // @Name(Kids...); an argument may be a Field
)

// Role says how a function is called, or what kind of member or import a node is.
type Role uint8

// The roles.
const (
	Function    Role = iota
	Method           // it has a receiver
	ClassMethod      // its receiver is the class
	Property         // a method that runs when its name is read
	Cached           // a Property whose first result the instance keeps
	Constructor      // a method that runs when an instance is made
	PerInstance      // an Assign in a class that runs for each instance
	Embedded         // a PerInstance field whose members are those of the instance
	TypeOnly         // an Import that runs nothing
	Holder           // a Field whose key names its value, in a language that has no variables
	Parsed           // a Setting that has only its default until the flags are parsed, or the Call that parses them
)

// Node is an expression or a statement. It does not change once its file is bound.
type Node struct {
	Op          Op
	Role        Role
	Declares    bool // an Assign or a Loop makes new variables in the present scope
	LeavesBlock bool // the variables that it makes belong to the function
	Yields      bool // a Func is a generator; set by Bind
	Name        string
	Member      string // of an Import; of a field, its tags as in Go; of a Setting, the rest of its declaration
	TypeName    string // as written
	Span        Span
	Kids        []*Node
	Pieces      []Piece
	Doc         *Node   // the docstring of a Func or a Class
	Annotations []*Node // of a declaration, where they are not calls

	// These are set by Bind.
	Parent   *Node
	Variable *Variable // nil if the file does not declare the name
}

// Last returns the last kid.
func (n *Node) Last() *Node { return n.Kids[len(n.Kids)-1] }

// AllButLast returns the parameters of a Func, or the bases of a Class.
func (n *Node) AllButLast() []*Node { return n.Kids[:len(n.Kids)-1] }

// Text returns the value of a String, and "" for other nodes.
func (n *Node) Text() string {
	if len(n.Pieces) == 1 {
		return n.Pieces[0].Text
	}
	var text strings.Builder
	for _, piece := range n.Pieces {
		text.WriteString(piece.Text)
	}
	return text.String()
}

// Uncast returns the expression inside any casts and pointers.
func (n *Node) Uncast() *Node {
	for n.Op == Cast || n.Op == Address || n.Op == Deref {
		n = n.Kids[0]
	}
	return n
}

// LastName returns c for a.b.c, a["c"] and c.
func (n *Node) LastName() string {
	switch n.Op {
	case Name, Attr:
		name, _, _ := strings.Cut(n.Name, "(") // a method of Java is "card()"
		return LastSegment(name)
	case Import:
		return n.Member
	case Index:
		return n.Kids[1].Text()
	}
	return ""
}

// NameSpan returns where the name of an Attr is written.
func (n *Node) NameSpan() Span {
	return n.Span.Part(max(n.Span.Start, n.Span.End-len(n.Name)), n.Span.End)
}

// Keyword returns the value of an argument or a field, or nil.
func (n *Node) Keyword(name string) *Node {
	for _, kid := range n.Kids {
		if kid.Op == Field && kid.Kids[0].Text() == name {
			return kid.Kids[1]
		}
	}
	return nil
}

// Annotation returns the first annotation with one of some names, or nil.
func (n *Node) Annotation(names string) *Node {
	for _, annotation := range n.Annotations {
		if Listed(annotation.Name, names) {
			return annotation
		}
	}
	return nil
}

// Argument returns the argument of an annotation that has a name or has none, or nil. It may be called on nil.
func (n *Node) Argument(name string) *Node {
	if n == nil || len(n.Kids) == 0 {
		return nil
	}
	if n.Kids[0].Op != Field {
		return n.Kids[0]
	}
	return n.Keyword(name)
}

// Walk visits a node and, where visit returns true, what is below it.
func (n *Node) Walk(visit func(*Node) bool) {
	if visit(n) {
		for _, kid := range n.Kids {
			kid.Walk(visit)
		}
	}
}

// Enclosing returns the nearest node of a form that holds this one, or nil.
func (n *Node) Enclosing(op Op) *Node {
	for n = n.Parent; n != nil && n.Op != op; {
		n = n.Parent
	}
	return n
}

// IsStatement reports whether the value of an expression is not used.
func (n *Node) IsStatement() bool { return n.Parent != nil && n.Parent.Op == Block }
