package data

import (
	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/syntax"
	"cardscan/rules/internal/jsontree"
)

func lowerJSON(source *ir.Source) (*ir.File, error) {
	file := &ir.File{Source: source, Body: ir.Make(ir.Block, source.Whole())}
	document := jsontree.ReadWithin([]byte(source.Text), jsontree.Limits{Depth: ir.MaxDepth, Values: ir.MaxNodes})
	if document.Root == nil || len(document.Text) != len(source.Text) {
		file.Broken = []ir.Span{source.Whole()}
	} else {
		file.Body.Kids = []*ir.Node{jsonValue(document.Root, source.Whole())}
	}
	return file, nil
}

func jsonValue(n *jsontree.Node, file ir.Span) *ir.Node {
	span := file.Part(n.Span.Start, n.Span.End)
	switch n.Kind {
	case jsontree.Bool:
		return ir.Named(ir.Bool, n.Text, span)
	case jsontree.Number:
		return ir.Named(ir.Number, n.Text, span)
	case jsontree.String:
		return &ir.Node{Op: ir.String, Span: span, Pieces: ir.Locate(n.Text, span.Part(span.Start+1, span.End))}
	case jsontree.Array:
		items := syntax.Each(n.Items, func(item *jsontree.Node) *ir.Node { return jsonValue(item, file) })
		return ir.Make(ir.List, span, items...)
	case jsontree.Object:
		return ir.Make(ir.Object, span, syntax.Each(n.Items, func(member *jsontree.Node) *ir.Node {
			return ir.Keyed(member.Key, file.Part(member.KeySpan.Start, member.KeySpan.End), jsonValue(member, file))
		})...)
	}
	return ir.Make(ir.Null, span)
}
