package proof

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// edited returns the program with one edit. No edit knows a language, or what it will do to the card.
func (g grammar) edited(random *rand.Rand, program *piece) *piece {
	for {
		old := pick(random, program.inner())
		fresh := g.grow(random, old.place, 1)
		edits := map[*piece]*piece{}
		edit := func(from, to *piece) { edits[from] = &piece{place: from.place, parts: []*piece{from, to}} }
		switch inside, gaps := old.innerOf(old.symbol), fresh.innerOf(old.symbol); random.IntN(5) {
		case 0: // write it anew
			edit(old, fresh)
		case 1: // remove what is around a part: a statement, a condition, a call
			if len(inside) > 0 {
				edit(old, pick(random, inside))
			}
		case 2: // put something around it
			if len(gaps) > 0 {
				edit(old, fresh.with(map[*piece]*piece{pick(random, gaps): old}))
			}
		case 3: // do something else with the same parts
			edit(old, withPartsOf(old, fresh))
		case 4: // exchange two pieces, which may be in two files
			other := pick(random, program.innerOf(old.symbol))
			edit(old, other)
			edit(other, old)
		}
		if result := program.with(edits); result.text(beforeEdit) != result.text(afterEdit) {
			return result
		}
	}
}

func withPartsOf(old, fresh *piece) *piece {
	kept, spare := map[*piece]*piece{}, slices.Clone(old.parts)
	for _, part := range fresh.parts {
		if i := slices.IndexFunc(spare, func(p *piece) bool { return p.symbol == part.symbol }); i >= 0 {
			kept[part] = spare[i]
			spare = slices.Delete(spare, i, i+1)
		}
	}
	return fresh.with(kept)
}

// refactored gives a name another spelling, and moves every line.
func (g grammar) refactored(random *rand.Rand, text string) string {
	name := regexp.MustCompile(`\b` + pick(random, g["Name"]).texts[0] + `\b`)
	return strings.ReplaceAll(name.ReplaceAllString(text, "${0}_renamed"), "\n", "\n\n")
}

// shrunk returns a smaller program that fails too.
func (g grammar) shrunk(program *piece, fails func(*piece) bool) *piece {
	size := func(p *piece) int { return len(p.inner()) }
	for i := 0; i < size(program); i++ {
		old := program.inner()[i]
		simplest := g.simplest(old.place)
		for _, simpler := range append([]*piece{simplest, withPartsOf(old, simplest)}, old.innerOf(old.symbol)...) {
			if size(simpler) > size(old) || size(simpler) == size(old) && simpler.form == old.form {
				continue
			}
			if smaller := program.with(map[*piece]*piece{old: simpler}); fails(smaller) {
				program = smaller
				i-- // the piece that is now there may get simpler still
				break
			}
		}
	}
	return program
}
