package data

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"cardscan/rules/internal/extract/ir"
)

type yamlFile struct {
	whole        ir.Span
	text         string
	lines        []int // where each starts
	count        int   // of nodes
	isTooComplex bool

	// The last position that was looked up, so that a long line is read once.
	line, column, offset int
}

func lowerYAML(source *ir.Source) (*ir.File, error) {
	text := source.Text
	f := &yamlFile{whole: source.Whole(), text: text, lines: []int{0}}
	for i, r := range text {
		isBreak := r == '\n' || r == '\u0085' || r == '\u2028' || r == '\u2029'
		if isBreak || r == '\r' && !strings.HasPrefix(text[i:], "\r\n") {
			f.lines = append(f.lines, i+utf8.RuneLen(r))
		}
	}
	lowered := &ir.File{Source: source, Body: ir.Make(ir.Block, f.whole)}
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for end := 0; ; {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			lowered.Broken = []ir.Span{f.unparsed(err, end)}
			break
		}
		for _, content := range document.Content {
			lowered.Body.Kids = append(lowered.Body.Kids, f.value(content, 0))
			end = lowered.Body.Last().Span.End
		}
	}
	if f.isTooComplex {
		return nil, ir.ErrTooComplex
	}
	return lowered, nil
}

// unparsed returns the text that an error leaves unread: all after the last sound document.
func (f *yamlFile) unparsed(err error, soundEnd int) ir.Span {
	start := soundEnd
	if at := strings.Index(f.text[soundEnd:], "\n---"); soundEnd > 0 && at >= 0 {
		start += at + 1
	}
	line := 0
	if _, scanErr := fmt.Sscanf(err.Error(), "yaml: line %d:", &line); scanErr == nil && soundEnd == 0 {
		start = f.lines[min(max(line, 1), len(f.lines))-1]
	}
	return f.whole.Part(start, len(f.text))
}

func (f *yamlFile) start(n *yaml.Node) int {
	if n.Line != f.line || n.Column < f.column {
		f.line = n.Line
		f.column = 1
		f.offset = f.lines[min(max(n.Line, 1), len(f.lines))-1]
	}
	for ; f.column < n.Column && f.offset < len(f.text); f.column++ {
		_, size := utf8.DecodeRuneInString(f.text[f.offset:])
		f.offset += size
	}
	return f.offset
}

func (f *yamlFile) value(n *yaml.Node, depth int) *ir.Node {
	f.count++
	start := f.start(n)
	lowered := ir.Make(ir.List, f.whole.Part(start, start))
	switch {
	case depth > ir.MaxDepth || f.count > ir.MaxNodes:
		f.isTooComplex = true
	case n.Kind == yaml.AliasNode:
		return ir.Named(ir.Name, "&"+n.Value, f.whole.Part(start, min(len(f.text), start+1+len(n.Value))))
	case n.Kind == yaml.ScalarNode:
		lowered = f.scalar(n, start)
	case n.Kind == yaml.MappingNode:
		lowered = f.mapping(n, start, depth)
	default:
		for _, item := range n.Content {
			lowered.Kids = append(lowered.Kids, f.value(item, depth+1))
			lowered.Span.End = max(lowered.Span.End, lowered.Last().Span.End)
		}
	}
	if n.Anchor != "" {
		return ir.Declare(lowered.Span, ir.Named(ir.Name, "&"+n.Anchor, lowered.Span), lowered)
	}
	return lowered
}

func (f *yamlFile) mapping(n *yaml.Node, start, depth int) *ir.Node {
	span := f.whole.Part(start, start)
	var merged, fields []*ir.Node
	for i := 0; i+1 < len(n.Content); i += 2 {
		key := f.value(n.Content[i], depth+1)
		if written := n.Content[i]; written.Kind == yaml.ScalarNode && written.Anchor == "" {
			key = ir.Literal(written.Value, key.Span)
		}
		value := f.value(n.Content[i+1], depth+1)
		span.End = max(span.End, key.Span.End, value.Span.End)
		switch {
		case n.Content[i].Tag != "!!merge":
			field := ir.Make(ir.Field, span.Part(key.Span.Start, span.End), key, value)
			field.Role = ir.Holder
			fields = append(fields, field)
		case value.Op == ir.List: // the first of several wins
			for _, base := range value.Kids {
				merged = append([]*ir.Node{base}, merged...)
			}
		default:
			merged = append(merged, value)
		}
	}
	return ir.Collect(span, append(merged, fields...))
}

func (f *yamlFile) scalar(n *yaml.Node, start int) *ir.Node {
	quote := 0
	if n.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 {
		quote = 1
	}
	literal := ir.Make(ir.String, f.whole.Part(start, start))
	literal.Pieces = ir.Locate(n.Value, f.whole.Part(min(len(f.text), start+quote), len(f.text)))
	if len(literal.Pieces) > 0 {
		literal.Span.End = min(len(f.text), literal.Pieces[len(literal.Pieces)-1].Span.End+quote)
	}
	switch tag := n.ShortTag(); {
	case tag == "!!null":
		return ir.Make(ir.Null, literal.Span)
	case tag == "!!bool":
		return ir.Named(ir.Bool, strconv.FormatBool(strings.EqualFold(n.Value, "true")), literal.Span)
	case tag == "!!int" || tag == "!!float":
		return ir.Named(ir.Number, n.Value, literal.Span)
	case !strings.HasPrefix(tag, "!!"): // such as !include or !env
		return ir.Named(ir.Other, tag, literal.Span, literal)
	}
	return literal
}
