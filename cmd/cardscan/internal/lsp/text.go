package lsp

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"go.lsp.dev/protocol"
)

const byteOrderMark = "\uFEFF"

// text is a buffer's content. It converts between the protocol's positions, which start at 0 and count the units of
// the agreed encoding, and those of findings, which start at 1 and count code points.
type text struct {
	content    string
	encoding   protocol.PositionEncodingKind
	lineStarts []int
}

func newText(content string, encoding protocol.PositionEncodingKind) text {
	starts := []int{0}
	for i := range len(content) {
		if content[i] == '\n' || content[i] == '\r' && !strings.HasPrefix(content[i+1:], "\n") {
			starts = append(starts, i+1)
		}
	}
	return text{content: content, encoding: encoding, lineStarts: starts}
}

// line returns a line without its line break. Lines count from 0.
func (t text) line(number int) string {
	end := len(t.content)
	if number+1 < len(t.lineStarts) {
		end = t.lineStarts[number+1]
	}
	return strings.TrimRight(t.content[t.lineStarts[number]:end], "\r\n")
}

func (t text) units(r rune) int {
	switch t.encoding {
	case protocol.PositionEncodingKindUTF8:
		return utf8.RuneLen(r)
	case protocol.PositionEncodingKindUTF32:
		return 1
	}
	return utf16.RuneLen(r)
}

// offset finds a position in the content. One past the end of its line or of the text means that end.
func (t text) offset(at protocol.Position) int {
	if int64(at.Line) >= int64(len(t.lineStarts)) {
		return len(t.content)
	}
	start := t.lineStarts[at.Line]
	line := t.line(int(at.Line))
	left := int64(at.Character)
	for i, r := range line {
		if left <= 0 {
			return start + i
		}
		left -= int64(t.units(r))
	}
	return start + len(line)
}

func (t text) replace(part protocol.Range, with string) text {
	start := t.offset(part.Start)
	end := max(start, t.offset(part.End))
	return newText(t.content[:start]+with+t.content[end:], t.encoding)
}

// position converts a finding's line and column.
func (t text) position(line, column int) protocol.Position {
	number := min(max(line, 1), len(t.lineStarts)) - 1
	content := t.line(number)
	if number == 0 && strings.HasPrefix(content, byteOrderMark) { // findings do not count it
		column++
	}
	units := 0
	for _, r := range content {
		if column <= 1 {
			break
		}
		column--
		units += t.units(r)
	}
	return protocol.Position{Line: uint32(number), Character: uint32(units)}
}

func (t text) span(line, column, endLine, endColumn int) protocol.Range {
	return protocol.Range{Start: t.position(line, column), End: t.position(endLine, endColumn)}
}

// wholeLine is the range of a line, which counts from 1, without its indentation.
func (t text) wholeLine(line int) protocol.Range {
	content := t.line(min(max(line, 1), len(t.lineStarts)) - 1)
	indentation := len(content) - len(strings.TrimLeft(content, " \t"))
	return t.span(line, indentation+1, line, len(content)+1)
}

// touch reports whether two ranges overlap or meet, so that a cursor at the end of a value is on it.
func touch(a, b protocol.Range) bool {
	before := func(p, q protocol.Position) bool {
		return p.Line < q.Line || p.Line == q.Line && p.Character < q.Character
	}
	return !before(a.End, b.Start) && !before(b.End, a.Start)
}
