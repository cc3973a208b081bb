package tree

import (
	"slices"
	"strings"

	"cardscan/rules/internal/extract/eval"
	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/term"
	"cardscan/rules/internal/jsontree"
)

// flow is a value that may be in an unknown one: all of it, or only one of its members.
type flow struct {
	value    *term.Term
	member   string
	distance int        // from the place that reads the member
	reader   *term.Term // the operation that got the value
}

const (
	nearMember = 2  // the distance of the argument in load(TEXT).description
	farMember  = 12 // past this, a member is not looked for
)

// addTexts gives a value the other strings that may flow into it, so that the text rules read them.
func (b *Builder) addTexts(n *jsontree.Node, from []*term.Term, shown *term.Term) {
	type visit struct {
		value  *term.Term
		object *term.Object
		member string
		reader *term.Term
	}
	seen := map[visit]bool{}
	if len(from) == 0 {
		return
	}
	texts := map[string]bool{}
	for part := range n.All() {
		texts[part.Text] = true
	}
	for _, piece := range n.Origin.Pieces {
		texts[piece.Text] = true
	}
	stack := flow{}.into(from)
	slices.Reverse(stack)
	for len(stack) > 0 && !b.Exhausted() && b.Fault == "" {
		f := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		b.Spend(1)
		key := visit{f.value, nil, f.member, nil}
		if f.value.Object != nil {
			key = visit{nil, f.value.Object, f.member, f.reader}
		}
		isShown := f.value.Kind == term.Map && n.Kind != jsontree.Opaque &&
			(f.value.Object == shown.Object || b.onPath[f.value.Object])
		if seen[key] || isShown || f.member != "" && f.distance > farMember {
			continue
		}
		seen[key] = true
		if f.value = b.state.Resolve(f.value); f.value.Op == term.OpMember && (f.member == "" || f.distance < nearMember) {
			f = flow{f.value, f.value.Literal, 0, nil}
		}
		if f.isText() {
			b.addText(n, f.value, texts)
		}
		next := f.next(b.format)
		slices.Reverse(next)
		stack = append(stack, next...)
	}
}

func (b *Builder) addText(n *jsontree.Node, t *term.Term, seen map[string]bool) {
	text := &jsontree.Node{Kind: jsontree.String, Span: b.span(t.Span), Origin: &jsontree.Origin{}}
	for _, piece := range t.Pieces {
		b.bytes += len(piece.Text) + pieceCost
		written := jsontree.Piece{Text: piece.Text, Span: b.span(piece.Span)}
		if piece.Hole != nil {
			written.Text, written.Certainty = short(piece.Expr), jsontree.Unknown
			text.Certainty = jsontree.Partial
		} else {
			text.Origin.IsSecret = text.Origin.IsSecret || isSecret(piece.Span, piece.Text)
		}
		text.Origin.Pieces = append(text.Origin.Pieces, written)
	}
	text.Text, text.Origin.LeastCertain = text.Origin.Text(), text.Certainty
	if b.values++; !seen[text.Text] && b.withinLimits(0) {
		seen[text.Text] = true
		n.Origin.Texts = append(n.Origin.Texts, text)
	}
}

func (f flow) isText() bool {
	has := func(parts ...string) bool {
		return slices.ContainsFunc(f.value.Pieces, func(p term.Piece) bool {
			return p.Text != "" && ir.ContainsAny(p.Text, parts...)
		})
	}
	isFile := f.value.Span.File != nil && f.value.Span == f.value.Span.File.Whole()
	return has("") && !has(eval.Root) &&
		(f.member == "" || f.distance <= nearMember && !isFile || has(f.member+":", f.member+`":`) && !isFile)
}

func (f flow) into(values []*term.Term) []flow {
	next := make([]flow, len(values))
	for i, value := range values {
		next[i] = flow{value, f.member, f.distance + 1, f.reader}
	}
	return next
}

// next returns what flows into the value.
func (f flow) next(format Format) []flow {
	t := f.value
	if t.IsOperation() {
		f.reader = t
	}
	switch {
	case t.Object != nil:
		return f.outOf(t.Object, format)
	case t.Op == term.OpChanged || t.Op == term.OpKeyword && IsPrivate(t.Literal):
		return nil
	case t.Op == term.OpSetting && t.Literal == "": // its arguments are its key
		return nil
	case t.Op == term.OpIndex:
		return f.into(t.Args[:1])
	case t.Op == term.OpKeyword || t.Cases != nil: // neither is a step away from what it holds
		f.distance--
	case t.Op == term.OpCall:
		if function, isClosure := t.Args[0].Code.(*eval.Closure); isClosure {
			return f.into(append(literalsIn(function.Node), t.Args...))
		}
	}
	return f.into(t.Parts())
}

// IsPrivate reports whether an argument or a member of this name configures an agent, and so stays out of its card.
func IsPrivate(name string) bool {
	return name != "" && ir.ContainsAny(ir.Fold(name),
		"instruction", "prompt", "systemmessage", "backstory", "key", "token", "secret", "password")
}

// outOf returns what flows out of an object. An instance holds much that is not for its card, such as prompts,
// so only a member that is asked for flows out of it.
func (f flow) outOf(o *term.Object, format Format) []flow {
	var next []flow
	isWritten, _ := format.Writes(o)
	isInstance := o.Class != nil && !isWritten
	contents := o.SeenBy(f.reader)
	for _, member := range contents.Entries {
		switch {
		case f.member != "" && strings.EqualFold(member.Key, f.member):
			next = append(next, flow{value: member.Value, reader: f.reader})
		case isInstance || IsPrivate(member.Key) && !o.Watched:
		case f.member == "":
			next = append(next, flow{value: member.Value, reader: f.reader})
		case member.Value.Kind == term.Unknown || member.Value.Object != nil:
			next = append(next, flow{member.Value, f.member, nearMember, f.reader})
		}
	}
	return append(next, f.into(contents.Writers())...)
}

// literalsIn returns the strings that a function returns, for one that was not followed.
func literalsIn(function *ir.Node) []*term.Term {
	var literals []*term.Term
	function.Walk(func(statement *ir.Node) bool {
		if statement.Op != ir.Return {
			return true
		}
		statement.Walk(func(n *ir.Node) bool {
			if n.Op == ir.String {
				literals = append(literals, term.FromPieces(n.Pieces, n.Span))
			}
			return n.Op != ir.Field || !IsPrivate(n.Kids[0].Text())
		})
		return false
	})
	return literals
}
