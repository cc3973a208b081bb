package data

import (
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"cardscan/rules/internal/extract/ir"
)

// tomlFile uses the library's parser, since its decoder keeps neither the order of keys nor their places.
type tomlFile struct {
	whole        ir.Span
	fields       map[tomlKey]*ir.Node
	count        int
	isTooComplex bool
}

type tomlKey struct {
	table *ir.Node
	name  string
}

func lowerTOML(source *ir.Source) (*ir.File, error) {
	f := &tomlFile{whole: source.Whole(), fields: map[tomlKey]*ir.Node{}}
	root := ir.Make(ir.Object, f.whole)
	file := &ir.File{Source: source, Body: ir.Make(ir.Block, f.whole, root)}
	var parser unstable.Parser
	parser.Reset([]byte(source.Text))
	table, depth := root, 0
	for !f.isTooComplex && parser.NextExpression() {
		switch expression := parser.Expression(); expression.Kind {
		case unstable.KeyValue:
			f.set(table, expression, depth)
		case unstable.Table:
			table, depth = f.table(root, f.keys(expression)), len(f.keys(expression))
		case unstable.ArrayTable:
			keys := f.keys(expression)
			last := keys[len(keys)-1]
			list := f.member(f.table(root, keys[:len(keys)-1]), last, ir.List)
			table, depth = ir.Make(ir.Object, last.Span), len(keys)
			list.Kids = append(list.Kids, table)
		}
	}
	if f.isTooComplex {
		return nil, ir.ErrTooComplex
	}
	if parser.Error() != nil {
		file.Body.Kids, file.Broken = nil, []ir.Span{f.whole}
	}
	return file, nil
}

func (f *tomlFile) span(n *unstable.Node) ir.Span {
	return f.whole.Part(int(n.Raw.Offset), int(n.Raw.Offset+n.Raw.Length))
}

func (f *tomlFile) keys(n *unstable.Node) []*ir.Node {
	var keys []*ir.Node
	for parts := n.Key(); parts.Next(); {
		keys = append(keys, ir.Literal(string(parts.Node().Data), f.span(parts.Node())))
	}
	f.isTooComplex = f.isTooComplex || len(keys) > ir.MaxDepth/4
	return keys
}

// member returns the value of a key, and makes it if it is not there.
func (f *tomlFile) member(table, key *ir.Node, op ir.Op) *ir.Node {
	at := tomlKey{table, key.Text()}
	if f.fields[at] == nil {
		f.fields[at] = ir.Make(op, key.Span)
		f.add(table, key, f.fields[at])
	}
	return f.fields[at]
}

func (f *tomlFile) add(table, key, value *ir.Node) {
	field := ir.Make(ir.Field, key.Span, key, value)
	field.Role = ir.Holder
	table.Kids = append(table.Kids, field)
}

func (f *tomlFile) table(table *ir.Node, keys []*ir.Node) *ir.Node {
	for _, key := range keys {
		if table = f.member(table, key, ir.Object); table.Op == ir.List && len(table.Kids) > 0 {
			table = table.Last()
		}
	}
	return table
}

func (f *tomlFile) set(table *ir.Node, pair *unstable.Node, depth int) {
	keys := f.keys(pair)
	last := keys[len(keys)-1]
	f.add(f.table(table, keys[:len(keys)-1]), last, f.value(pair.Value(), last.Span, depth+len(keys)))
}

// value lowers a value. The parser gives no place for some, which then stand at their key.
func (f *tomlFile) value(n *unstable.Node, span ir.Span, depth int) *ir.Node {
	if n.Raw.Length > 0 {
		span = f.span(n)
	}
	f.count++
	if f.isTooComplex = f.isTooComplex || depth > ir.MaxDepth/2 || f.count > ir.MaxNodes; f.isTooComplex {
		return ir.Make(ir.Null, span)
	}
	switch text := string(n.Data); n.Kind {
	case unstable.Bool:
		return ir.Named(ir.Bool, text, span)
	case unstable.Integer, unstable.Float:
		return ir.Named(ir.Number, strings.TrimPrefix(text, "+"), span)
	case unstable.Array:
		list := ir.Make(ir.List, span)
		for items := n.Children(); items.Next(); {
			list.Kids = append(list.Kids, f.value(items.Node(), span, depth+1))
		}
		return list
	case unstable.InlineTable:
		table := ir.Make(ir.Object, span)
		for pairs := n.Children(); pairs.Next(); {
			f.set(table, pairs.Node(), depth)
		}
		return table
	default:
		return &ir.Node{Op: ir.String, Span: span, Pieces: ir.Locate(text, span)}
	}
}
