package jsontree

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/go-json-experiment/json/jsontext"
)

// Layout is how JSON is spaced. The zero Layout is compact.
type Layout struct {
	Newline string // "" keeps everything on one line
	Indent  string // one level
	Margin  string // what the value's own line starts with
	Space   string // after a colon, and after a comma on one line
}

// Indented is the layout of the files that cardscan makes.
var Indented = Layout{Newline: "\n", Indent: "  ", Space: " "}

// Compact renders a value with no spaces.
func Compact(n *Node) string { return Layout{}.Render(n) }

// Render writes a value as JSON, in its own order and with its numbers spelt as they were.
func (l Layout) Render(n *Node) string { return string(l.appendValue(nil, n)) }

func (l Layout) appendValue(out []byte, n *Node) []byte {
	brackets := "[]"
	switch n.Kind {
	case String:
		return appendString(out, n.Text)
	case Opaque:
		return appendString(out, "${"+n.Origin.Expression+"}")
	case Object:
		brackets = "{}"
	case Array:
	default:
		return append(out, n.Text...)
	}
	out = append(out, brackets[0])
	inner := l
	inner.Margin += l.Indent
	for i, item := range n.Items {
		out = inner.appendItem(out, item, n.Kind, i == 0)
	}
	if len(n.Items) > 0 && l.Newline != "" {
		out = append(append(out, l.Newline...), l.Margin...)
	}
	return append(out, brackets[1])
}

// appendItem writes an item of an object or a list, with what parts it from the bracket or the item before it.
func (l Layout) appendItem(out []byte, item *Node, parent Kind, isFirst bool) []byte {
	if !isFirst {
		out = append(out, ',')
	}
	if l.Newline != "" {
		out = append(append(out, l.Newline...), l.Margin...)
	} else if !isFirst {
		out = append(out, l.Space...)
	}
	if parent == Object {
		out = append(append(appendString(out, item.Key), ':'), l.Space...)
	}
	return l.appendValue(out, item)
}

func appendString(out []byte, text string) []byte {
	out, _ = jsontext.AppendQuote(out, text) // invalid UTF-8 becomes U+FFFD
	return out
}

// Invisible reports whether a character leaves no mark of its own, or acts on a terminal.
func Invisible(r rune) bool {
	if r < unicode.MaxASCII {
		return r < ' '
	}
	return !unicode.IsGraphic(r) ||
		unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
}

// EscapeRunes spells the chosen characters as JSON's \u escapes.
func EscapeRunes(text string, chosen func(rune) bool) string {
	if !strings.ContainsFunc(text, chosen) {
		return text
	}
	var out []byte
	for _, r := range text {
		if !chosen(r) {
			out = append(out, string(r)...)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			out = fmt.Appendf(out, `\u%04x`, unit)
		}
	}
	return string(out)
}
