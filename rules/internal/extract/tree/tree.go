// Package tree writes the values of a program that has run as the JSON that they will be, with how certain each is.
package tree

import (
	"cmp"
	"fmt"
	"unicode/utf8"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/logic"
	"cardscan/rules/internal/extract/term"
	"cardscan/rules/internal/jsontree"
)

// Format is how a library writes its objects as JSON.
type Format interface {
	// Writes reports whether it is known how an object is written, and whether that may add members.
	Writes(o *term.Object) (isKnown, isOpen bool)
	// Member returns the place of an object's member, or false if it is left out.
	Member(o *term.Object, member term.Entry, at Place) (Place, bool)
	// Reshape makes the changes between an object's members and its JSON.
	Reshape(n *jsontree.Node, o *term.Object, at Place)
}

// Place is where a value stands.
type Place struct {
	Key       string // the member that holds it, or the list that it is in
	ParentKey string
	InModel   bool // a model reads it
	IsKeyword bool // it is written as a keyword argument

	depth     int
	certainty jsontree.Certainty // Default inside a default, and else Known
}

// A pin may wrap each level of a card in a record, so a card in code may be half as deep as a JSON card.
const maxDepth = a2a.MaxDepth/2 - 2

// Forest is what the trees of one file share. The limits bound them all, since a value can be used many times over.
type Forest struct {
	Files []jsontree.File // that spans lie in; the first is the file's own

	bases         map[string]int
	values, bytes int
}

// NewForest returns the forest of a file.
func NewForest(own *ir.Source) *Forest {
	return &Forest{Files: []jsontree.File{{Text: own.Text}}, bases: map[string]int{own.Path: 0}}
}

// Span returns a range as an offset in the forest's files.
func (f *Forest) Span(span ir.Span) jsontree.Span {
	if span.File == nil {
		return jsontree.Span{}
	}
	base, isKnown := f.bases[span.File.Path]
	if !isKnown {
		last := f.Files[len(f.Files)-1]
		base = last.Base + len(last.Text) + 1
		f.bases[span.File.Path] = base
		f.Files = append(f.Files, jsontree.File{Path: span.File.Path, Base: base, Text: span.File.Text})
	}
	return jsontree.Span{Start: base + span.Start, End: base + span.End}
}

// Builder writes one tree, on the present path of a state.
type Builder struct {
	*Forest
	*term.Slicer
	Fault string // the limit that was passed, or why the text cannot be read
	// Changes holds the slice of the code that got a part of the value, for each part that has any.
	Changes []*term.Slice
	// Objects holds those that the tree was made from.
	Objects []*term.Object

	state  *term.State
	format Format
	site   ir.Span
	onPath map[*term.Object]bool
}

// NewBuilder returns a builder.
func (f *Forest) NewBuilder(state *term.State, format Format) *Builder {
	return &Builder{Forest: f, Slicer: state.NewSlicer(), state: state, format: format, onPath: map[*term.Object]bool{}}
}

// Build returns the tree of a value, or nil if there is a Fault.
func (b *Builder) Build(value *term.Term, site ir.Span) *jsontree.Node {
	b.site = site
	root := b.node(term.Entry{Value: value}, Place{})
	if b.Fault != "" {
		return nil
	}
	adopt(root)
	return root
}

func adopt(n *jsontree.Node) {
	for _, item := range n.Items {
		adopt(item)
	}
	n.Adopt()
}

func (b *Builder) withinLimits(depth int) bool {
	switch {
	case b.values > a2a.MaxValues:
		b.Fault = fmt.Sprintf("the cards of its file hold more than the limit of %d values", a2a.MaxValues)
	case b.bytes > a2a.MaxSize:
		b.Fault = fmt.Sprintf("the cards of its file hold more than the limit of %d MiB of text", a2a.MaxSize>>20)
	case depth >= maxDepth:
		b.Fault = fmt.Sprintf("it nests deeper than the limit of %d levels", maxDepth)
	}
	return b.Fault == ""
}

func (b *Builder) span(spans ...ir.Span) jsontree.Span {
	for _, span := range spans {
		if span.File != nil {
			return b.Span(span)
		}
	}
	return b.Span(b.site)
}

func (b *Builder) node(entry term.Entry, at Place) *jsontree.Node {
	whole := b.state.Settle(entry.Value)
	n := Unknown(jsontree.Span{}, "")
	n.Origin.Implied, n.Origin.Keyword = entry.Implied, at.IsKeyword
	if n.Span = b.span(whole.Span); whole.Symbol() != "" && entry.Expr != nil {
		n.Span = b.span(entry.Expr.Span)
	}
	if b.values++; !b.withinLimits(at.depth) {
		return n
	}
	shown, isDefault := b.usual(whole)
	if isDefault {
		at.certainty = jsontree.Default
	}
	var flows []*term.Term
	switch {
	case shown.Kind == term.Null && isDefault || shown.Undefined:
		n.Origin.IsSettled = whole.Cases != nil && !whole.MayBe(func(t *term.Term) bool { return t.Op == term.OpSetting })
	case shown.IsList():
		flows = b.list(n, shown, at)
	case shown.Kind == term.Map:
		flows = b.object(n, shown.Object, at)
	case shown.Kind == term.String:
		flows = b.text(n, shown, at.certainty)
	case shown.Kind != term.Unknown:
		n.Kind = map[term.Kind]jsontree.Kind{term.Bool: jsontree.Bool, term.Number: jsontree.Number}[shown.Kind]
		n.Text, n.Certainty, n.Span = cmp.Or(shown.Literal, "null"), at.certainty, b.span(shown.Span)
	}
	if n.Certainty == jsontree.Default && n.Kind == jsontree.String && n.Text == "" {
		Forget(n) // such a default only stands for "the caller must give one"
	}
	if isDefault || n.Kind == jsontree.Opaque {
		flows = []*term.Term{whole}
	}
	b.addTexts(n, flows, shown)
	if n.Certainty != jsontree.Known && (n.Origin.Slice == "" || isDefault) {
		b.Describe(n, b.Of(whole), expressionOf(entry, shown, n))
	}
	return n
}

// Unknown returns a value of which only an expression is known.
func Unknown(span jsontree.Span, expression string) *jsontree.Node {
	origin := &jsontree.Origin{Expression: expression}
	return &jsontree.Node{Kind: jsontree.Opaque, Certainty: jsontree.Unknown, Span: span, KeySpan: span, Origin: origin}
}

// Forget makes a value unknown.
func Forget(n *jsontree.Node) {
	n.Kind, n.Certainty, n.Text, n.Items, n.Origin.Pieces = jsontree.Opaque, jsontree.Unknown, "", nil, nil
}

// usual returns what stands for a value, and whether that is only its default.
func (b *Builder) usual(t *term.Term) (shown *term.Term, isDefault bool) {
	for !b.state.Exhausted() {
		t = b.state.Settle(t)
		next := t.Default
		for _, c := range t.Cases {
			if !isOnlyLists(t) && b.state.Usually(c.When) == term.Yes {
				next = c.Value
			}
		}
		if next == nil {
			break
		}
		t, isDefault = next, true
	}
	return b.mergeMaps(t), isDefault
}

func isOnlyLists(t *term.Term) bool {
	return !t.MayBe(func(t *term.Term) bool { return t.Kind != term.List })
}

// mergeMaps returns one map for a choice between maps of one type, and any other value as it is.
func (b *Builder) mergeMaps(t *term.Term) *term.Term {
	isOther := func(c *term.Term) bool { return c.Kind != term.Map || c.Object.Type != t.Cases[0].Value.Object.Type }
	if t.Cases == nil || t.MayBe(isOther) {
		return t
	}
	merged := b.state.NewMap(t.Cases[0].Value.Object.Site, nil)
	merged.Inherit(t.Cases[0].Value.Object)
	b.state.Each(t, func(option *term.Term) {
		for _, member := range option.Object.Entries {
			b.state.Set(merged, member)
		}
		for _, change := range option.Object.Changes {
			b.state.Branch(change.When, func() { b.state.Note(merged, change) }, nil)
		}
		merged.Open = merged.Open || option.Object.Open
	})
	return merged.Term()
}

// enter notes an object that the tree is made from, and returns what code that writes to it may put there.
func (b *Builder) enter(o *term.Object) []*term.Term {
	b.Objects = append(b.Objects, o)
	if len(o.Changes) > 0 {
		b.Changes = append(b.Changes, b.OfChanges(o.Changes))
	}
	return o.Writers()
}

func (b *Builder) list(n *jsontree.Node, t *term.Term, at Place) (flows []*term.Term) {
	if !isOnlyLists(t) || t.MayBe(func(t *term.Term) bool { return b.onPath[t.Object] }) {
		return nil
	}
	for _, c := range t.Options() {
		flows = append(flows, b.enter(c.Value.Object)...)
		b.onPath[c.Value.Object] = true
		defer delete(b.onPath, c.Value.Object)
	}
	n.Kind, n.Certainty, n.Origin.IsSettled = jsontree.Array, at.certainty, true
	at.depth++
	for _, item := range b.state.Items(t) {
		if !item.IsSpread && b.state.Implies(b.state.Path, item.When) {
			n.Items = append(n.Items, b.node(item, at))
			continue
		}
		n.Certainty = jsontree.Partial
		usual, isSettled := b.state.UsualItems([]term.Entry{item})
		n.Origin.IsSettled = n.Origin.IsSettled && isSettled
		if item.IsSpread || len(usual) == 0 {
			flows = append(flows, item.Value)
		}
		for _, item := range usual {
			inDefault := at
			inDefault.certainty = jsontree.Default
			n.Items = append(n.Items, b.node(item, inDefault))
		}
	}
	return flows
}

func (b *Builder) object(n *jsontree.Node, o *term.Object, at Place) (flows []*term.Term) {
	isKnown, isOpen := b.format.Writes(o)
	if !isKnown || b.onPath[o] {
		return nil
	}
	b.onPath[o] = true
	defer delete(b.onPath, o)
	flows = b.enter(o)
	n.Kind, n.Certainty = jsontree.Object, at.certainty
	places := map[string]int{}
	for _, member := range o.Entries {
		member.Value = b.state.Resolve(member.Value)
		if member.Value.Undefined || member.IsLatent && term.IsBlank(member.Value) ||
			member.Value.Code != nil && member.Value.Kind == term.Unknown {
			continue
		}
		inner, isWritten := b.format.Member(o, member, at)
		if !isWritten {
			continue
		}
		inner.ParentKey, inner.depth, inner.certainty = at.Key, at.depth+1, at.certainty
		b.bytes += len(inner.Key)
		item := b.node(member, inner)
		item.Key, item.KeySpan = inner.Key, b.span(member.KeySpan, member.Value.Span)
		if earlier, isRepeated := places[inner.Key]; isRepeated {
			n.Items[earlier] = item
		} else {
			places[inner.Key] = len(n.Items)
			n.Items = append(n.Items, item)
		}
	}
	if o.Open || isOpen {
		n.Certainty, n.Origin.IsSettled = jsontree.Partial, !o.Open
		var cause *ir.Node
		for _, change := range o.Changes {
			if change.Writes && b.state.And(change.When, b.state.Path) != logic.False {
				cause = change.Expr
			}
		}
		b.Describe(n, b.OfChanges(o.Changes), cause)
	}
	b.format.Reshape(n, o, at)
	return flows
}

// pieceCost is added to the length of each piece of a string, so that very many tiny pieces pass the limit too.
const pieceCost = 8

func (b *Builder) text(n *jsontree.Node, t *term.Term, certainty jsontree.Certainty) (flows []*term.Term) {
	n.Kind, n.Certainty, n.Span = jsontree.String, certainty, b.span(t.Span)
	flows = b.addPieces(n, t, certainty)
	if len(n.Origin.Pieces) == 1 && n.Origin.Pieces[0].Certainty == jsontree.Unknown {
		Forget(n)
	}
	n.Text = n.Origin.Text()
	return flows
}

// NotUTF8 starts the Fault of a card whose text cannot be decoded.
const NotUTF8 = "a card holds text that is not UTF-8"

func (b *Builder) addPieces(n *jsontree.Node, t *term.Term, certainty jsontree.Certainty) (flows []*term.Term) {
	for _, piece := range t.Pieces {
		if b.bytes += len(piece.Text) + pieceCost; !b.withinLimits(0) {
			return nil
		}
		written := jsontree.Piece{Text: piece.Text, Span: b.span(piece.Span), Certainty: certainty}
		if !utf8.ValidString(piece.Text) && piece.Span.File != nil && !utf8.ValidString(piece.Span.Text()) {
			b.Fault = NotUTF8 + "; save " + piece.Span.File.Path + " as UTF-8"
		}
		if piece.Hole != nil {
			flows = append(flows, piece.Hole)
			usual, _ := b.usual(piece.Hole)
			if usual = b.state.Concat(t.Span, []term.Entry{{Value: usual, Expr: piece.Expr}}); !isOneHole(usual) {
				n.Certainty = max(n.Certainty, jsontree.Default)
				b.addPieces(n, usual, jsontree.Default)
				continue
			}
			written.Text, written.Certainty = short(piece.Expr), jsontree.Unknown
			n.Certainty = jsontree.Partial
		}
		n.Origin.Pieces = append(n.Origin.Pieces, written)
	}
	return flows
}

func isOneHole(t *term.Term) bool {
	return t.Kind != term.String || len(t.Pieces) == 1 && t.Pieces[0].Hole != nil
}
