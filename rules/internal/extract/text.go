package extract

import (
	"slices"
	"strconv"
	"strings"
)

// A string that is put together from others is unknown past these limits. Its parts are still read.
const (
	maxPieces     = 4096
	maxJoinedText = 256 << 10
)

func joinPieces(pieces []Piece) string {
	if len(pieces) == 1 {
		return pieces[0].Text
	}
	var text strings.Builder
	for _, piece := range pieces {
		text.WriteString(piece.Text)
	}
	return text.String()
}

func certaintyOf(pieces []Piece) Certainty {
	certainty := Known
	for _, piece := range pieces {
		certainty = max(certainty, min(piece.Certainty, Partial))
	}
	return certainty
}

func (e *evaluator) evalParts(nodes []*node) []entry {
	parts := make([]entry, len(nodes))
	for i, n := range nodes {
		parts[i] = entry{value: e.eval(n), exprs: nodes[i : i+1]}
	}
	return parts
}

// concat joins values as text. What is neither a string nor a whole number becomes a hole.
func (e *evaluator) concat(span Span, parts []entry) *term {
	joined := &term{kind: String, span: span}
	size := 0
	for _, part := range parts {
		value := part.value
		switch {
		case value.kind == String:
			joined.pieces = append(joined.pieces, value.pieces...)
			if len(value.flows) > 0 {
				joined.flows = append(joined.flows, unknown(span, value.flows...))
			}
			for _, piece := range value.pieces {
				size += len(piece.Text)
			}
		case value.kind == Number && !strings.Contains(value.literal, "."):
			piece := Piece{Text: value.literal, Span: value.span}
			if value.defaulted {
				piece.Certainty = Default
			}
			joined.pieces = append(joined.pieces, piece)
		default:
			written := part.exprs[0]
			if written.short == "" {
				written.short = shortForm(written)
			}
			joined.pieces = append(joined.pieces, Piece{written.short, written.span, Unknown})
			joined.flows = append(joined.flows, value)
		}
		if len(joined.pieces) > maxPieces || size > maxJoinedText {
			tooLong := unknown(span)
			for _, part := range parts {
				tooLong.flows = append(tooLong.flows, part.value)
			}
			e.steps += len(parts) + maxPieces/8
			return tooLong
		}
	}
	e.steps += len(joined.pieces)/8 + size/1024
	if len(parts) == 1 && parts[0].value.isUnknown() {
		return parts[0].value
	}
	return joined
}

// slicePieces returns the pieces of text[from:to].
func slicePieces(pieces []Piece, from, to int) []Piece {
	var cut []Piece
	offset := 0
	for _, piece := range pieces {
		start := max(from-offset, 0)
		end := min(to-offset, len(piece.Text))
		offset += len(piece.Text)
		if start >= end {
			continue
		}
		if piece.Span.End-piece.Span.Start == len(piece.Text) {
			piece.Span = Span{piece.Span.Start + start, piece.Span.Start + end}
		}
		piece.Text = piece.Text[start:end]
		cut = append(cut, piece)
	}
	return cut
}

// slot finds the first placeholder of a format. It returns its place and its key, or a start of -1.
// The key is a name, a position, "" for the next argument, or literalSlot for a doubled character.
type slot func(format string) (start, end int, key string)

const literalSlot = "\x00"

func percentSlot(format string) (start, end int, key string) {
	start = strings.IndexByte(format, '%')
	if start < 0 || start == len(format)-1 {
		return -1, 0, ""
	}
	switch format[start+1] {
	case '%':
		return start, start + 2, literalSlot
	case 's', 'd', 'v':
		return start, start + 2, ""
	}
	return start, start + 2, "?"
}

func braceSlot(format string) (start, end int, key string) {
	start = strings.IndexAny(format, "{}")
	if start < 0 || start == len(format)-1 {
		return -1, 0, ""
	}
	if format[start+1] == format[start] {
		return start, start + 2, literalSlot
	}
	key, _, _ = strings.Cut(format[start+1:], "}")
	return start, min(start+len(key)+2, len(format)), key
}

// format fills the arguments of a call into a format.
func (e *evaluator) format(format *term, next slot, args []entry, c *call) *term {
	if format.kind != String || certaintyOf(format.pieces) == Partial || c.keywords.open {
		return unknown(c.node.span, append(c.inputs(), format)...)
	}
	whole := joinPieces(format.pieces)
	var parts []entry
	literal := func(from, to int) {
		e.steps += 1 + len(format.pieces)/8
		parts = append(parts, entry{value: &term{kind: String, pieces: slicePieces(format.pieces, from, to)}})
	}
	offset := 0
	used := 0
	for !e.exhausted() {
		start, end, key := next(whole[offset:])
		if start < 0 {
			break
		}
		literal(offset, offset+start)
		position, err := strconv.Atoi(key)
		named := slices.IndexFunc(c.keywords.entries, func(member entry) bool { return member.key == key })
		switch {
		case key == literalSlot:
			literal(offset+start, offset+start+1)
		case key == "" && used < len(args):
			parts = append(parts, args[used])
			used++
		case err == nil && position >= 0 && position < len(args):
			parts = append(parts, args[position])
		case named >= 0:
			parts = append(parts, c.keywords.entries[named])
		default:
			return unknown(c.node.span, append(c.inputs(), format)...)
		}
		offset += end
	}
	literal(offset, len(whole))
	return e.concat(c.node.span, parts)
}

// joinList joins the items of a list with a separator.
func (e *evaluator) joinList(list, separator *term, c *call) *term {
	if list == nil || separator == nil || !list.isList() || list.object.open || separator.kind != String {
		return c.unknown()
	}
	var parts []entry
	for i, item := range list.object.entries {
		if i > 0 {
			parts = append(parts, entry{value: separator})
		}
		item.value = list.part(item.value)
		parts = append(parts, item)
	}
	return e.concat(c.node.span, parts)
}

func holesOf(pieces []Piece) []Piece {
	return slices.DeleteFunc(slices.Clone(pieces), func(piece Piece) bool { return piece.Certainty != Unknown })
}

// rewrite applies a function to the text of a string. Of a string with holes it may only trim the ends.
func (e *evaluator) rewrite(value *term, c *call, change func(string) string) *term {
	if value == nil || value.kind != String {
		return c.unknown()
	}
	before := joinPieces(value.pieces)
	e.steps += len(before) / 64
	after := change(before)
	certainty := certaintyOf(value.pieces)
	switch start := strings.Index(before, after); {
	case after == before:
		return value
	case len(after) > maxJoinedText:
		return c.unknown()
	case start >= 0:
		pieces := slicePieces(value.pieces, start, start+len(after))
		if !slices.Equal(holesOf(pieces), holesOf(value.pieces)) {
			return c.unknown()
		}
		return &term{kind: String, span: value.span, pieces: pieces, flows: value.flows, defaulted: value.defaulted}
	case certainty == Partial:
		return c.unknown()
	}
	changed := &term{kind: String, span: value.span, pieces: locate(after, e.source, value.span.Start)}
	if certainty == Default {
		return changed.weakened(value.flows...)
	}
	return changed
}

// dedent removes the indentation that all lines share. Lines before the first that counts are left alone.
func dedent(text string, firstLine int) string {
	lines := strings.Split(text, "\n")
	shared := len(text)
	for _, line := range lines[min(firstLine, len(lines)):] {
		if rest := strings.TrimLeft(line, " \t"); rest != "" {
			shared = min(shared, len(line)-len(rest))
		}
	}
	for i := firstLine; i < len(lines); i++ {
		lines[i] = lines[i][min(shared, len(lines[i])):]
	}
	return strings.Join(lines, "\n")
}
