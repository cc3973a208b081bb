package extract

import (
	"slices"
	"strings"
)

// flow is a value that may be in an unknown one: all of it, or only one of its fields.
type flow struct {
	value    *term
	field    string
	distance int // from the place that reads the field
}

const (
	nearField = 2  // the distance of the argument in load(TEXT).description
	farField  = 12 // past this, a field is not looked for
)

// addTexts adds the strings that may flow into a value.
func (s *server) addTexts(v *Value, from []*term) {
	type visit struct {
		value  *term
		object *object
		field  string
	}
	type place struct {
		span        Span
		first, last Piece
		count       int
	}
	seen := map[visit]bool{}
	texts := map[place][]Piece{}
	var causes []*node
	stack := flow{}.into(from)
	slices.Reverse(stack)
	for len(stack) > 0 && !s.isFull() {
		f := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		t := f.value
		s.output++
		key := visit{t, nil, f.field}
		if t.object != nil && len(t.flows) == 0 {
			key = visit{nil, t.object, f.field}
		}
		if seen[key] || f.field != "" && f.distance > farField {
			continue
		}
		seen[key] = true
		if t.field != "" && (f.field == "" || f.distance < nearField) {
			f = flow{t, t.field, 0}
		}
		next := f.into(slices.Concat(t.options, t.flows))
		switch {
		case f.isText():
			s.output += len(t.pieces) / 4
			// Code that runs twice makes the same string twice.
			written := place{t.span, t.pieces[0], t.pieces[len(t.pieces)-1], len(t.pieces)}
			if slices.EqualFunc(texts[written], t.pieces, samePiece) {
				break
			}
			texts[written] = t.pieces
			flowing := &Value{Kind: String, Certainty: certaintyOf(t.pieces), Span: t.span, Pieces: t.pieces}
			v.Texts = append(v.Texts, flowing)
		case t.closure != nil:
			next = append(next, f.into(s.literalsIn(t.closure.function))...)
		case t.object != nil:
			s.output += len(t.object.entries)/4 + len(t.object.causes)
			next = append(next, f.intoObject(t.object)...)
			if f.field == "" {
				causes = append(causes, t.object.causes...)
			}
		}
		slices.Reverse(next)
		stack = append(stack, next...)
	}
	v.origin.related = slices.Concat(v.origin.related, causes)
}

func (f flow) isText() bool {
	pieces := f.value.pieces
	if !slices.ContainsFunc(pieces, func(p Piece) bool { return p.Certainty != Unknown && p.Text != "" }) {
		return false
	}
	return f.field == "" || f.distance <= nearField ||
		slices.ContainsFunc(pieces, func(p Piece) bool {
			return p.Certainty != Unknown && containsAny(p.Text, f.field+":", f.field+`":`)
		})
}

func (f flow) into(values []*term) []flow {
	next := make([]flow, len(values))
	for i, value := range values {
		next[i] = flow{value, f.field, f.distance + 1}
	}
	return next
}

// intoObject returns what flows out of an object. An instance holds much that is not for its card, such as prompts,
// so only a field that is asked for flows out of it.
func (f flow) intoObject(o *object) []flow {
	var next []flow
	isInstance := o.class != nil && modelOf(o.typeName) == ""
	for _, member := range o.entries {
		switch {
		case f.field != "" && strings.EqualFold(member.key, f.field):
			next = append(next, flow{value: member.value})
		case isInstance || isPrivateKey(member.key) && !o.held:
		case f.field == "":
			next = append(next, flow{value: member.value})
		case member.value.kind == Opaque:
			next = append(next, flow{member.value, f.field, nearField})
		}
	}
	return append(next, f.into(o.flows)...)
}

// literalsIn returns the strings that a function returns, for one that was not followed.
func (s *server) literalsIn(function *node) []*term {
	var literals []*term
	function.walk(func(statement *node) bool {
		s.output++
		if statement.op != opReturn {
			return true
		}
		statement.walk(func(n *node) bool {
			if n.op == opString {
				literals = append(literals, &term{kind: String, span: n.span, pieces: n.pieces})
			}
			return n.op != opField || !isPrivateKey(n.kids[0].text())
		})
		return false
	})
	return literals
}
