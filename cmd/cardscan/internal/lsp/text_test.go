package lsp

import (
	"testing"

	"go.lsp.dev/protocol"
)

func TestPositionsInEachEncoding(t *testing.T) {
	const content = "\uFEFFa\r\né🚢x\rlast"
	for encoding, want := range map[protocol.PositionEncodingKind]struct{ a, x uint32 }{
		protocol.PositionEncodingKindUTF8:  {3, 6},
		protocol.PositionEncodingKindUTF16: {1, 3},
		protocol.PositionEncodingKindUTF32: {1, 2},
	} {
		text := newText(content, encoding)
		for _, c := range []struct {
			line, column int
			want         protocol.Position
			rest         string
		}{
			{1, 1, protocol.Position{Line: 0, Character: want.a}, "a\r\né🚢x\rlast"},
			{2, 3, protocol.Position{Line: 1, Character: want.x}, "x\rlast"},
			{2, 99, protocol.Position{Line: 1, Character: want.x + 1}, "\rlast"},
			{3, 2, protocol.Position{Line: 2, Character: 1}, "ast"},
		} {
			got := text.position(c.line, c.column)
			if rest := content[text.offset(got):]; got != c.want || rest != c.rest {
				t.Errorf("%s %d:%d is %v, before %q", encoding, c.line, c.column, got, rest)
			}
		}
	}
}

func TestReplaceTakesAnyRange(t *testing.T) {
	at := func(line, character uint32) protocol.Position {
		return protocol.Position{Line: line, Character: character}
	}
	for want, part := range map[string]protocol.Range{
		"a_d":     {Start: at(0, 1), End: at(1, 1)},
		"ab_\ncd": {Start: at(0, 99), End: at(0, 100)},
		"ab\ncd_": {Start: at(7, 0), End: at(9, 0)},
		"ab\nc_d": {Start: at(1, 1), End: at(0, 0)},
	} {
		if got := newText("ab\ncd", protocol.PositionEncodingKindUTF16).replace(part, "_").content; got != want {
			t.Errorf("%v gives %q, want %q", part, got, want)
		}
	}
}
