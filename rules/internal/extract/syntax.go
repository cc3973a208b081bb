package extract

// grammar names a parser of tree-sitter.
type grammar uint8

const (
	grammarPython grammar = iota
	grammarTypeScript
	grammarTSX
	grammarJava
	grammars
)

// syntax is a node of a tree-sitter tree, copied into Go. Comments and brackets are left out.
type syntax struct {
	kind    string // for a keyword or an operator, its text
	field   string
	text    string
	span    Span
	isNamed bool
	kids    []*syntax
}

// child returns the child in a field, or nil. It may be called on nil.
func (s *syntax) child(field string) *syntax {
	for _, kid := range s.children() {
		if kid.field == field {
			return kid
		}
	}
	return nil
}

// find returns the first child of a kind, or nil.
func (s *syntax) find(kind string) *syntax {
	for _, kid := range s.children() {
		if kid.kind == kind {
			return kid
		}
	}
	return nil
}

func (s *syntax) children() []*syntax {
	if s == nil {
		return nil
	}
	return s.kids
}

// named returns the children that are neither keywords nor operators.
func (s *syntax) named() []*syntax {
	var kids []*syntax
	for _, kid := range s.children() {
		if kid.isNamed {
			kids = append(kids, kid)
		}
	}
	return kids
}

func (s *syntax) firstNamed() *syntax {
	for _, kid := range s.children() {
		if kid.isNamed {
			return kid
		}
	}
	return nil
}

func (s *syntax) source() string {
	if s == nil {
		return ""
	}
	return s.text
}

func (s *syntax) place() Span {
	if s == nil {
		return Span{}
	}
	return s.span
}

// lowerEach lowers a list of nodes.
func lowerEach(nodes []*syntax, lower func(*syntax) *node) []*node {
	lowered := make([]*node, len(nodes))
	for i, s := range nodes {
		lowered[i] = lower(s)
	}
	return lowered
}

// lowerOther lowers syntax that has no form of its own. All of it is kept, so that a pin sees a change in it.
func lowerOther(s *syntax, lower func(*syntax) *node) *node {
	switch {
	case s == nil:
		return newNode(opUndefined, Span{})
	case s.kind == "ERROR":
		return namedNode(opOther, "error", s.span)
	case len(s.kids) == 0 && s.isNamed && len(words(s.text)) > 0:
		return namedNode(opOther, s.text, s.span)
	case len(s.kids) == 0:
		return namedNode(opOther, s.kind, s.span)
	}
	return namedNode(opOther, "", s.span, lowerEach(s.kids, lower)...).withName(s)
}

// withName names an opOther. An operation needs no name, since its operator is among its kids.
func (n *node) withName(s *syntax) *node {
	if len(s.named()) == len(s.kids) {
		n.name = s.kind
	}
	return n
}

// compoundAssign lowers `target += value` and its like.
func compoundAssign(span Span, operator string, target, value *node) *node {
	combined := newNode(opOther, span, reread(target), namedNode(opOther, operator, span), value)
	switch operator {
	case "+=":
		combined = newNode(opAdd, span, reread(target), value)
	case "||=", "??=":
		combined = newNode(opOr, span, reread(target), value)
	}
	return newNode(opAssign, span, target, combined)
}

// reread returns a second use of a variable or a field, since a node has one parent. Anything else is not repeated.
func reread(n *node) *node {
	switch n.op {
	case opName, opString, opNumber, opAttr, opIndex, opDeref:
		again := *n
		again.kids = make([]*node, len(n.kids))
		for i, kid := range n.kids {
			again.kids[i] = reread(kid)
		}
		return &again
	}
	return namedNode(opOther, "again", n.span)
}

// tryNode is a block with handlers that may run after any part of it.
func tryNode(span Span, body *node, handlers []*node, rest ...*node) *node {
	block := newNode(opBlock, span, body)
	for _, handler := range handlers {
		block.kids = append(block.kids, maybeNode(namedNode(opOther, "catch", handler.span), handler))
	}
	block.kids = append(block.kids, rest...)
	return block
}

// whileNode is a loop over nothing that is known.
func whileNode(span Span, condition *node, body ...*node) *node {
	return newNode(opLoop, span, newNode(opList, span), newNode(opOther, span, condition),
		newNode(opBlock, span, body...))
}

// lambdaNode is a function that returns one expression.
func lambdaNode(span Span, params []*node, result *node) *node {
	return newNode(opFunc, span, append(params, newNode(opBlock, span, newNode(opReturn, span, result)))...)
}

// objectNode is an object literal. A part that is not a field is spread into it.
func objectNode(span Span, parts []*node) *node {
	for i, part := range parts {
		if part.op != opField && part.op != opSpread {
			parts[i] = newNode(opSpread, part.span, part)
		}
	}
	return newNode(opObject, span, parts...)
}

// templateNode joins the parts of a string literal. One with no expression in it is a plain string.
func templateNode(span Span, parts []*node) *node {
	literal := newNode(opString, span)
	for _, part := range parts {
		if part.op != opString {
			return newNode(opConcat, span, parts...)
		}
		literal.pieces = append(literal.pieces, part.pieces...)
	}
	return literal
}

// superCall calls the constructor of the base class.
func superCall(span Span, args ...*node) *node {
	return methodCallNode(span, newNode(opCall, span, namedNode(opName, "super", span)), "constructor", args...)
}
