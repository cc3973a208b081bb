package jsontree

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Position is a line and a column in code points, both from 1.
type Position struct{ Line, Column int }

// grid holds the position of every gridStep-th byte, so that a look-up is quick even on one long line.
type grid []Position

const gridStep = 256

// Position returns where a byte offset lies.
func (d *Document) Position(offset int) Position {
	if d.grid == nil {
		d.grid = &grid{{1, 1}}
	}
	g := d.grid
	for last := len(*g) - 1; last < offset/gridStep; last++ {
		*g = append(*g, d.advance((*g)[last], last*gridStep, (last+1)*gridStep))
	}
	return d.advance((*g)[offset/gridStep], offset-offset%gridStep, offset)
}

func (d *Document) advance(at Position, from, to int) Position {
	for i := from; i < to; i++ {
		switch b := d.Text[i]; {
		case b == '\n', b == '\r' && !strings.HasPrefix(d.Text[i+1:], "\n"):
			at = Position{at.Line + 1, 1}
		case utf8.RuneStart(b):
			at.Column++
		}
	}
	return at
}

// Locator maps ranges of a decoded string back to the file, through its escapes.
type Locator struct {
	text         string
	literal      Span
	raw, decoded int // a pair of matching offsets; moving on from it keeps ordered look-ups linear
}

// Locator returns a Locator for the string literal at the given span.
func (d *Document) Locator(literal Span) Locator {
	return Locator{text: d.Text, literal: literal, raw: literal.Start + 1}
}

// Span returns where the decoded bytes from start to end are in the file.
func (l *Locator) Span(start, end int) Span {
	if start < l.decoded {
		l.raw, l.decoded = l.literal.Start+1, 0
	}
	l.seek(start)
	ahead := *l
	ahead.seek(end)
	return Span{l.raw, ahead.raw}
}

func (l *Locator) seek(offset int) {
	for l.decoded < offset && l.raw < l.literal.End-1 {
		raw, decoded := escapeWidths(l.text[l.raw:])
		l.raw, l.decoded = l.raw+raw, l.decoded+decoded
	}
}

// escapeWidths measures the first byte or escape of a valid JSON string's body.
func escapeWidths(body string) (raw, decoded int) {
	switch {
	case body[0] != '\\':
		return 1, 1
	case body[1] != 'u':
		return 2, 1
	}
	var r rune
	for _, digit := range strings.ToLower(body[2:6]) {
		r = r<<4 | rune(strings.IndexRune("0123456789abcdef", digit))
	}
	if utf16.IsSurrogate(r) {
		return 12, 4
	}
	return 6, utf8.RuneLen(r)
}
