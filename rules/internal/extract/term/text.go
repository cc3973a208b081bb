package term

import (
	"strings"

	"cardscan/rules/internal/extract/ir"
)

// A string that is put together from others is unknown past these limits. Its parts are still read.
const (
	maxPieces = 4096
	// MaxText is in bytes.
	MaxText = 256 << 10
)

// Concat joins values as text. What is neither a string nor a whole number becomes a hole.
func (s *State) Concat(span ir.Span, parts []Entry) *Term {
	joined := &Term{Kind: String, Span: span}
	size := 0
	for _, part := range parts {
		switch value := s.Resolve(part.Value); {
		case value.Kind == String:
			joined.Pieces = append(joined.Pieces, value.Pieces...)
			for _, piece := range value.Pieces {
				size += len(piece.Text)
			}
		case value.Kind == Number && !strings.Contains(value.Literal, "."):
			joined.Pieces = append(joined.Pieces, Piece{Piece: ir.Piece{Text: value.Literal, Span: value.Span}})
		default:
			if value.Object != nil { // as it is now
				value = s.Operation("text", "", span, value)
			}
			hole := Piece{Piece: ir.Piece{Span: value.Span}, Hole: value, Expr: part.Expr}
			if part.Expr != nil {
				hole.Span = part.Expr.Span
			}
			joined.Pieces = append(joined.Pieces, hole)
		}
		if len(joined.Pieces) > maxPieces || size > MaxText {
			s.Steps += maxPieces / 8
			return s.Operation("long text", "", span, Values(parts)...)
		}
	}
	s.Steps += len(joined.Pieces)/8 + size/1024
	return joined
}

// Settle fills the holes of a string that have one value on the present path.
func (s *State) Settle(t *Term) *Term {
	t = s.Resolve(t)
	for isFilled := true; isFilled && t.HasHoles() && !s.Exhausted(); {
		isFilled = false
		t = refill(s, t, func(hole *Term) *Term {
			value := s.Resolve(hole)
			isFilled = isFilled || value.Kind == String
			return value
		})
	}
	return t
}

func usualText(s *State, t *Term) *Term {
	if t = refill(s, t, s.Usual); t == nil || t.Kind != String || t.HasHoles() {
		return nil
	}
	return t
}

// refill returns a string with other values in its holes, or nil if fill does.
func refill(s *State, t *Term, fill func(hole *Term) *Term) *Term {
	parts := make([]Entry, len(t.Pieces))
	for i, piece := range t.Pieces {
		parts[i] = Entry{Value: &Term{Kind: String, Pieces: t.Pieces[i : i+1]}, Expr: piece.Expr}
		if piece.Hole != nil {
			if parts[i].Value = fill(piece.Hole); parts[i].Value == nil {
				return nil
			}
		}
	}
	return s.Concat(t.Span, parts)
}

// Part returns text[from:to] of a string with no holes.
func (t *Term) Part(from, to int) *Term {
	pieces := make([]ir.Piece, len(t.Pieces))
	for i, piece := range t.Pieces {
		pieces[i] = piece.Piece
	}
	return FromPieces(ir.CutPieces(pieces, from, to), t.Span)
}

// Rewritten returns a string that is made from one with no holes, and stands where its words are written.
func (t *Term) Rewritten(text string) *Term {
	before, _ := t.KnownText()
	if at := strings.Index(before, text); at >= 0 {
		return t.Part(at, at+len(text))
	}
	return Located(text, t.Span)
}
