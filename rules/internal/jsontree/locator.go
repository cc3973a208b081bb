package jsontree

import (
	"cmp"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Locator maps ranges of a decoded string back to the file: through JSON's escapes, or through the pieces that
// source code makes it from. It moves on from its last look-up, so look-ups in order take linear time.
type Locator struct {
	doc       *Document
	literal   Span
	pieces    []Piece // read only in code
	holeWidth int

	decoded int // an offset in the string
	next    int // what starts there: a byte of the literal's body in JSON, and a piece in code
}

// Locator returns a Locator for a string value, in which each hole takes so many bytes.
func (d *Document) Locator(n *Node, holeWidth int) Locator {
	return Locator{doc: d, literal: n.Span, pieces: n.Pieces(), holeWidth: holeWidth}
}

// KeyLocator returns a Locator for a member's key.
func (d *Document) KeyLocator(member *Node) Locator {
	return Locator{doc: d, literal: member.KeySpan, pieces: []Piece{{Text: member.Key, Span: member.KeySpan}}}
}

// Span returns where the decoded bytes from start to end are in the file.
// If they are written in places far apart, it returns the place that has most of them.
func (l *Locator) Span(start, end int) Span {
	if !l.doc.inCode {
		return l.Spans(start, end)[0]
	}
	var best, run Span
	var bestSize, runSize int
	for _, span := range l.Spans(start, end) {
		if runSize == 0 || !l.joins(run, span) {
			run.Start = span.Start
			runSize = 0
		}
		run.End = span.End
		runSize += span.End - span.Start
		if runSize > bestSize {
			best = run
			bestSize = runSize
		}
	}
	return cmp.Or(best, l.literal)
}

// joins reports whether the source between two pieces only joins them, and is no other statement.
func (l *Locator) joins(first, next Span) bool {
	const near = 200 // quotes, an operator, a line break and a margin
	gap := next.Start - first.End
	if gap < 0 || gap > near || l.doc.FileOf(first) != l.doc.FileOf(next) {
		return false
	}
	return !strings.ContainsAny(l.doc.Slice(Span{first.End, next.Start}), "=;")
}

// Spans returns every place in the file that holds some of the decoded bytes from start to end.
func (l *Locator) Spans(start, end int) []Span {
	if start < l.decoded {
		l.next = 0
		l.decoded = 0
	}
	if !l.doc.inCode {
		from := l.seek(start)
		ahead := *l
		return []Span{{from, ahead.seek(end)}}
	}
	for l.next < len(l.pieces) && l.decoded+l.width(l.pieces[l.next]) <= start {
		l.decoded += l.width(l.pieces[l.next])
		l.next++
	}
	var spans []Span
	offset := l.decoded
	for _, piece := range l.pieces[l.next:] {
		if offset >= end {
			break
		}
		if piece.Certainty != Unknown && piece.Text != "" {
			spans = append(spans, l.inPiece(piece, max(0, start-offset), min(len(piece.Text), end-offset)))
		}
		offset += l.width(piece)
	}
	return spans
}

func (l *Locator) width(piece Piece) int {
	if piece.Certainty == Unknown {
		return l.holeWidth
	}
	return len(piece.Text)
}

// inPiece returns the whole piece if the source spells it in another way, as an escape does.
func (l *Locator) inPiece(piece Piece, start, end int) Span {
	at := strings.Index(l.doc.Slice(piece.Span), piece.Text)
	if at < 0 {
		return piece.Span
	}
	return Span{piece.Span.Start + at + start, piece.Span.Start + at + end}
}

// seek moves on to an offset in a JSON string, and returns where that is in the file.
func (l *Locator) seek(offset int) int {
	body := l.literal.Start + 1
	for l.decoded < offset && body+l.next < l.literal.End-1 {
		raw, decoded := escapeWidths(l.doc.Text[body+l.next:])
		l.next += raw
		l.decoded += decoded
	}
	return body + l.next
}

// escapeWidths measures the first byte or escape of a valid JSON string's body.
func escapeWidths(body string) (raw, decoded int) {
	switch {
	case body[0] != '\\':
		return 1, 1
	case body[1] != 'u':
		return 2, 1
	}
	code, _ := strconv.ParseUint(body[2:6], 16, 16)
	if utf16.IsSurrogate(rune(code)) {
		return 12, 4
	}
	return 6, utf8.RuneLen(rune(code))
}
