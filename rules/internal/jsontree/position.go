package jsontree

import (
	"strings"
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
