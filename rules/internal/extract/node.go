package extract

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// op is a form of expression or statement. Every language is lowered to these.
type op uint8

const (
	opOther     op = iota // syntax that is not followed; name tells it from other such syntax
	opString              // pieces
	opNumber              // name is the literal
	opBool                // name is "true" or "false"
	opNull                // None, null, nil
	opUndefined           // a value that JSON leaves out
	opUnset               // the value of a declaration that gives none
	opName                // name
	opImport              // name is the full name of what is imported
	opAttr                // kids[0].name
	opIndex               // kids[0][kids[1]]
	opCall                // kids[0](kids[1:]...); an argument may be an opField or an opSpread
	opNew                 // as opCall, where kids[0] is certainly a type
	opList                // kids; each may be an opSpread
	opObject              // kids, each an opField or an opSpread
	opField               // key, value
	opSpread              // kids[0]
	opConcat              // the kids as text, joined
	opAdd                 // kids[0] + kids[1]
	opOr                  // kids[0], or else kids[1]
	opCond                // condition, then, else
	opCast                // kids[0], declared to be of typeName
	opSetting             // a value from outside the program; name is its key, and kids[0], if any, its default
	opAddress             // a pointer to kids[0]
	opDeref               // what kids[0] points to
	opFunc                // parameters..., body; typeName is that of the result
	opParam               // target and, if any, default; name is "*" or "**" for the rest of the arguments
	opClass               // bases..., body
	opAssign              // target, value; a target may be an opList or an opObject of targets
	opBlock               // statements
	opIf                  // condition, then the arms, of which exactly one runs
	opLoop                // target, collection, body
	opReturn              // kids[0]
	opThrow               // kids[0]
	opJump                // break or continue
	opGlobal              // name belongs to an outer scope
)

// role says how a function is called.
type role uint8

const (
	roleFunction    role = iota
	roleMethod           // the first parameter is the receiver
	roleProperty         // a method that runs when its name is read
	roleConstructor      // a method that runs when an instance is made
)

// node is the one form of syntax that the evaluator knows.
type node struct {
	op          op
	role        role
	declares    bool // an opAssign or an opLoop makes new variables in the present scope
	leavesBlock bool // the variables that it makes belong to the function
	isField     bool // an opName skips local variables: this.name, where fields are variables
	name        string
	typeName    string // as written
	span        Span
	kids        []*node
	pieces      []Piece

	// These are set by bind.
	parent   *node
	variable *variable

	short string // its shortForm, once it has been a hole
}

// program is a lowered file.
type program struct {
	body      *node
	broken    []Span                          // what did not parse
	structs   map[string]map[string]structTag // by type and field
	bareIsSDK bool                            // a type that is neither declared nor imported by name is the SDK's
}

// structTag is how a field of a struct is written as JSON.
type structTag struct {
	key       string
	omitEmpty bool
}

func newNode(op op, span Span, kids ...*node) *node {
	return &node{op: op, span: span, kids: kids}
}

func namedNode(op op, name string, span Span, kids ...*node) *node {
	return &node{op: op, name: name, span: span, kids: kids}
}

func stringNode(text string, span Span) *node {
	return &node{op: opString, span: span, pieces: []Piece{{Text: text, Span: span}}}
}

func fieldNode(key string, keySpan Span, value *node) *node {
	return newNode(opField, Span{keySpan.Start, max(keySpan.End, value.span.End)}, stringNode(key, keySpan), value)
}

func declareNode(span Span, target, value *node) *node {
	return &node{op: opAssign, declares: true, span: span, kids: []*node{target, value}}
}

func importNode(local, full string, span Span) *node {
	return declareNode(span, namedNode(opName, local, span), namedNode(opImport, full, span))
}

func castNode(typeName string, value *node) *node {
	if typeName == "" {
		return value
	}
	return &node{op: opCast, typeName: typeName, span: value.span, kids: []*node{value}}
}

func methodCallNode(span Span, receiver *node, method string, args ...*node) *node {
	return newNode(opCall, span, append([]*node{namedNode(opAttr, method, span, receiver)}, args...)...)
}

// maybeNode is a statement that may or may not run.
func maybeNode(condition, statement *node) *node {
	return newNode(opIf, statement.span, condition, statement, newNode(opBlock, statement.span))
}

func (n *node) last() *node { return n.kids[len(n.kids)-1] }

func (n *node) allButLast() []*node { return n.kids[:len(n.kids)-1] }

// text returns the value of an opString, and "" for other nodes.
func (n *node) text() string { return joinPieces(n.pieces) }

// uncast returns the expression inside any casts and pointers.
func (n *node) uncast() *node {
	for n.op == opCast || n.op == opAddress || n.op == opDeref {
		n = n.kids[0]
	}
	return n
}

// lastName returns c for a.b.c, a["c"] and c.
func (n *node) lastName() string {
	switch n.op {
	case opName, opAttr:
		return bareName(n.name)
	case opIndex:
		return n.kids[1].text()
	}
	return ""
}

// bareName drops what tells a method from others of its name: the type in "Server.card", the arity in "card(2)".
func bareName(name string) string {
	name, _, _ = strings.Cut(name, "(")
	return lastSegment(name)
}

func lastSegment(symbol string) string { return symbol[strings.LastIndexByte(symbol, '.')+1:] }

// keyword returns the value of an argument or a field, or nil.
func (n *node) keyword(name string) *node {
	for _, kid := range n.kids {
		if kid.op == opField && kid.kids[0].text() == name {
			return kid.kids[1]
		}
	}
	return nil
}

// walk visits a node and, where visit returns true, what is below it.
func (n *node) walk(visit func(*node) bool) {
	if visit(n) {
		for _, kid := range n.kids {
			kid.walk(visit)
		}
	}
}

// function returns the function that holds a node, or nil.
func (n *node) function() *node {
	for n = n.parent; n != nil && n.op != opFunc; {
		n = n.parent
	}
	return n
}

func (s Span) touches(other Span) bool { return s.Start <= other.End && other.Start <= s.End }

// fold makes the spellings of a name equal: agent_card, agentCard, AGENT-CARD.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

func isCapitalized(name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	return unicode.IsUpper(first)
}

func isNameRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !isNameRune(r) })
}

func containsAny(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}
