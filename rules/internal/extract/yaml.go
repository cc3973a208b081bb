package extract

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"
)

func yamlConfig() language {
	return language{
		name:                "yaml",
		suffixes:            []string{".yaml", ".yml"},
		lower:               lowerYAML,
		modelsTakeSnakeCase: true,
		leavesCardsOpen:     isCardSettings,
	}
}

// isCardSettings reports whether a mapping only holds the settings from which a framework makes a card: it has
// no endpoint, or it is inside a config and names no protocol version.
func isCardSettings(card *object) bool {
	if card.get("supportedInterfaces") != nil {
		return false
	}
	isDocument := card.site.parent.op == opBlock
	return card.get("url") == nil || !isDocument && card.get("protocolVersion") == nil
}

type yamlFile struct {
	text         string
	lines        []int // where each starts
	count        int   // of nodes
	isTooComplex bool

	// The last position that was looked up, so that a long line is read once.
	line, column, offset int
}

func lowerYAML(text, _ string) (*program, error) {
	f := &yamlFile{text: text, lines: []int{0}}
	for i, r := range text {
		isBreak := r == '\n' || r == '\u0085' || r == '\u2028' || r == '\u2029'
		if isBreak || r == '\r' && !strings.HasPrefix(text[i:], "\r\n") {
			f.lines = append(f.lines, i+utf8.RuneLen(r))
		}
	}
	lowered := &program{body: newNode(opBlock, Span{0, len(text)})}
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for end := 0; ; {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			lowered.broken = []Span{f.unparsed(err, end)}
			break
		}
		for _, content := range document.Content {
			lowered.body.kids = append(lowered.body.kids, f.value(content, 0))
			end = lowered.body.last().span.End
		}
	}
	if f.isTooComplex {
		return nil, errTooComplex
	}
	return lowered, nil
}

// unparsed returns the text that an error leaves unread: all after the last sound document.
func (f *yamlFile) unparsed(err error, soundEnd int) Span {
	start := soundEnd
	if at := strings.Index(f.text[soundEnd:], "\n---"); soundEnd > 0 && at >= 0 {
		start += at + 1
	}
	line := 0
	if _, scanErr := fmt.Sscanf(err.Error(), "yaml: line %d:", &line); scanErr == nil && soundEnd == 0 {
		start = f.lines[min(max(line, 1), len(f.lines))-1]
	}
	return Span{start, len(f.text)}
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

func (f *yamlFile) value(n *yaml.Node, depth int) *node {
	f.count++
	start := f.start(n)
	lowered := newNode(opList, Span{start, start})
	switch {
	case depth > maxSyntaxDepth || f.count > maxSyntaxNodes:
		f.isTooComplex = true
	case n.Kind == yaml.AliasNode:
		return namedNode(opName, "&"+n.Value, Span{start, min(len(f.text), start+1+len(n.Value))})
	case n.Kind == yaml.ScalarNode:
		lowered = f.scalar(n, start)
	case n.Kind == yaml.MappingNode:
		lowered = f.mapping(n, start, depth)
	default:
		for _, item := range n.Content {
			lowered.kids = append(lowered.kids, f.value(item, depth+1))
			lowered.span.End = max(lowered.span.End, lowered.last().span.End)
		}
	}
	if n.Anchor != "" {
		return declareNode(lowered.span, namedNode(opName, "&"+n.Anchor, lowered.span), lowered)
	}
	return lowered
}

func (f *yamlFile) mapping(n *yaml.Node, start, depth int) *node {
	span := Span{start, start}
	var merged, fields []*node
	for i := 0; i+1 < len(n.Content); i += 2 {
		key := f.value(n.Content[i], depth+1)
		if written := n.Content[i]; written.Kind == yaml.ScalarNode && written.Anchor == "" {
			key = stringNode(written.Value, key.span)
		}
		value := f.value(n.Content[i+1], depth+1)
		span.End = max(span.End, key.span.End, value.span.End)
		switch {
		case n.Content[i].Tag != "!!merge":
			fields = append(fields, namedNode(opField, holderKey, Span{key.span.Start, span.End}, key, value))
		case value.op == opList: // the first of several wins
			for _, base := range value.kids {
				merged = append([]*node{base}, merged...)
			}
		default:
			merged = append(merged, value)
		}
	}
	return objectNode(span, append(merged, fields...))
}

func (f *yamlFile) scalar(n *yaml.Node, start int) *node {
	quote := 0
	if n.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 {
		quote = 1
	}
	literal := newNode(opString, Span{start, start})
	literal.pieces = locate(n.Value, f.text, min(len(f.text), start+quote))
	if len(literal.pieces) > 0 {
		literal.span.End = min(len(f.text), literal.pieces[len(literal.pieces)-1].Span.End+quote)
	}
	switch tag := n.ShortTag(); {
	case tag == "!!null":
		return newNode(opNull, literal.span)
	case tag == "!!bool":
		return namedNode(opBool, strconv.FormatBool(strings.EqualFold(n.Value, "true")), literal.span)
	case tag == "!!int" || tag == "!!float":
		return namedNode(opNumber, n.Value, literal.span)
	case !strings.HasPrefix(tag, "!!"): // such as !include or !env
		return namedNode(opOther, tag, literal.span, literal)
	}
	return placeholders(literal)
}
