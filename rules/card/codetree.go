package card

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/extract"
	"cardscan/rules/internal/jsontree"
	"cardscan/rules/internal/redact"
	"cardscan/rules/internal/secret"
)

// maxCodeDepth is half of a JSON card's limit, since a pin may wrap each level of a card in code in a record.
const maxCodeDepth = a2a.MaxDepth/2 - 2

// pieceCost is added to the length of each piece of a string, so that very many tiny pieces pass the limit too.
const pieceCost = 8

// treeBuilder turns the values that a source file declares into JSON trees.
// A value can be used many times over, so one budget bounds all the trees of a file.
type treeBuilder struct {
	values int
	bytes  int
	fault  string // the limit that was passed, if any

	repeated []*jsontree.Node // the members of this tree that replace an earlier one of the same key
}

// document returns the tree of one declaration, or a document with a fault if it is past a limit.
func (b *treeBuilder) document(source *jsontree.Document, root *extract.Value, at jsontree.Span) *jsontree.Document {
	b.fault = ""
	b.repeated = nil
	doc := source.WithRoot(b.node(root, jsontree.Known, 1))
	if b.fault != "" {
		doc.Root = nil
		doc.Fault = &jsontree.Fault{Span: at, Cause: b.fault}
	}
	return doc
}

// addValue counts one more value, and reports whether it is within the limits.
func (b *treeBuilder) addValue(depth int) bool {
	b.values++
	return b.withinLimits(depth)
}

func (b *treeBuilder) withinLimits(depth int) bool {
	switch {
	case b.values > a2a.MaxValues:
		b.fault = fmt.Sprintf("the cards of its file hold more than the limit of %d values", a2a.MaxValues)
	case b.bytes > a2a.MaxSize:
		b.fault = fmt.Sprintf("the cards of its file hold more than the limit of %d MiB of text", a2a.MaxSize>>20)
	case depth > maxCodeDepth:
		b.fault = fmt.Sprintf("it nests deeper than the limit of %d levels", maxCodeDepth)
	}
	return b.fault == ""
}

// node converts a value. It is no more certain than bound, which is Default for what a default holds.
func (b *treeBuilder) node(v *extract.Value, bound jsontree.Certainty, depth int) *jsontree.Node {
	n := &jsontree.Node{
		Kind:      kindOf(v),
		Certainty: max(certaintyOf(v.Certainty), bound),
		Span:      jsontree.Span(v.Span),
		Origin:    &jsontree.Origin{Implied: v.Implied, Source: sync.OnceValue(v.Source)},
	}
	if !b.addValue(depth) {
		return n
	}
	if v.Open {
		n.Certainty = jsontree.Partial
	}
	isDefault := func(piece extract.Piece) bool { return piece.Certainty == extract.Default }
	if v.Certainty == extract.Default && !slices.ContainsFunc(v.Pieces, isDefault) { // else the other pieces are fixed
		bound = jsontree.Default
	}
	switch n.Kind {
	case jsontree.Null:
		n.Text = "null"
	case jsontree.Bool, jsontree.Number:
		n.Text = v.Literal
	case jsontree.String:
		b.addPieces(n, v.Pieces, bound)
	case jsontree.Array:
		for _, item := range v.Items {
			n.Items = append(n.Items, b.node(item, bound, depth+1))
		}
	case jsontree.Object:
		b.addMembers(n, v.Members, bound, depth)
	case jsontree.Opaque:
		n.Certainty = jsontree.Unknown
	}
	if v.Certainty == extract.Default && n.Empty() {
		forget(n) // such a default only stands for "the caller must give one"
	}
	n.Adopt()
	b.addTexts(n, v.Texts, map[*extract.Value]bool{})
	if n.Certainty != jsontree.Known && b.fault == "" {
		describeUnknown(n, v.Expr())
	}
	return n
}

func forget(n *jsontree.Node) {
	n.Kind = jsontree.Opaque
	n.Certainty = jsontree.Unknown
	n.Text = ""
	n.Origin.Pieces = nil
}

func (b *treeBuilder) addMembers(n *jsontree.Node, members []extract.Member, bound jsontree.Certainty, depth int) {
	index := make(map[string]int, len(members))
	for _, member := range members {
		b.bytes += len(member.Key)
		item := b.node(member.Value, bound, depth+1)
		item.Key = member.Key
		item.KeySpan = cmp.Or(jsontree.Span(member.KeySpan), item.Span)
		item.Origin.Keyword = member.Keyword
		if earlier, repeated := index[member.Key]; repeated {
			n.Items[earlier] = item // the last one is served
			item.Parent, item.Index = n, earlier
			b.repeated = append(b.repeated, item)
			continue
		}
		index[member.Key] = len(n.Items)
		n.Items = append(n.Items, item)
	}
}

func (b *treeBuilder) addPieces(n *jsontree.Node, pieces []extract.Piece, bound jsontree.Certainty) {
	for _, piece := range pieces {
		b.bytes += len(piece.Text) + pieceCost
		if !b.withinLimits(0) {
			return
		}
		n.Origin.Pieces = append(n.Origin.Pieces, jsontree.Piece{
			Text:      piece.Text,
			Span:      jsontree.Span(piece.Span),
			Certainty: max(certaintyOf(piece.Certainty), bound),
		})
	}
	n.Text = n.Origin.Text()
}

// addTexts gives n the strings that may flow into it, however deep they lie.
func (b *treeBuilder) addTexts(n *jsontree.Node, texts []*extract.Value, seen map[*extract.Value]bool) {
	for _, v := range texts {
		if seen[v] || !b.addValue(0) {
			continue
		}
		seen[v] = true
		text := &jsontree.Node{Kind: jsontree.String, Span: jsontree.Span(v.Span), Origin: &jsontree.Origin{}}
		text.Certainty = certaintyOf(v.Certainty)
		text.Origin.LeastCertain = text.Certainty
		b.addPieces(text, v.Pieces, jsontree.Known)
		n.Origin.Texts = append(n.Origin.Texts, text)
		b.addTexts(n, v.Texts, seen)
	}
}

// describeUnknown gives a value its expression, and masks the credentials in that and in its holes.
// An expression is cut short, and half a credential has no format, so it is left out if any text in it holds one.
func describeUnknown(n *jsontree.Node, expression string) {
	mask := redact.Source
	if slices.ContainsFunc(n.Origin.Texts, hasCredential) || hasCredential(n) {
		mask = func(string) string { return "…" }
	}
	n.Origin.Expression = mask(expression)
	for _, text := range append([]*jsontree.Node{n}, n.Origin.Texts...) {
		if text.Kind != jsontree.String || text.Certainty != jsontree.Partial {
			continue
		}
		for i, piece := range text.Origin.Pieces {
			if piece.Certainty == jsontree.Unknown {
				text.Origin.Pieces[i].Text = mask(piece.Text)
			}
		}
		text.Text = text.Origin.Text()
	}
}

func hasCredential(text *jsontree.Node) bool {
	return len(secret.Find(text.TextWith(credentialHole, jsontree.Unknown))) > 0
}

func kindOf(v *extract.Value) jsontree.Kind {
	return [...]jsontree.Kind{
		extract.Opaque: jsontree.Opaque,
		extract.Null:   jsontree.Null,
		extract.Bool:   jsontree.Bool,
		extract.Number: jsontree.Number,
		extract.String: jsontree.String,
		extract.List:   jsontree.Array,
		extract.Object: jsontree.Object,
	}[v.Kind]
}

func certaintyOf(c extract.Certainty) jsontree.Certainty {
	return [...]jsontree.Certainty{
		extract.Known:   jsontree.Known,
		extract.Default: jsontree.Default,
		extract.Partial: jsontree.Partial,
		extract.Unknown: jsontree.Unknown,
	}[c]
}
