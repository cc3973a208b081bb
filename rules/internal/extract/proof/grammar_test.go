package proof

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// A grammar gives the forms of each symbol. The first is the simplest, and Program is the start. Its file has:
//
//	Text:                  a symbol
//	| f(<Text>)            a form; its further lines are indented by two spaces
//	| ?loop break          a form that needs a tag
//	| <Block +loop -card>  a part, which gets or loses tags
//
// The forms of Name are the names that a refactoring may change.
type grammar map[string][]*form

type form struct {
	needs string
	texts []string // around the parts
	parts []part
}

type part struct {
	symbol  string
	changes []string
}

var partPattern = regexp.MustCompile(`<([A-Z]\w*)((?: [+-]\w+)*)>`)

func parseGrammar(text string) grammar {
	const lineBreak = "\x00"
	g, symbol := grammar{}, ""
	text = strings.NewReplacer("\r\n  ", lineBreak, "\n  ", lineBreak, "\r", "").Replace(text)
	for _, line := range strings.Split(text, "\n") {
		if written, isForm := strings.CutPrefix(line, "| "); isForm {
			g[symbol] = append(g[symbol], parseForm(strings.ReplaceAll(written, lineBreak, "\n")))
		} else if line != "" && line[0] != '#' {
			symbol = strings.TrimSuffix(line, ":")
		}
	}
	return g
}

func parseForm(written string) *form {
	f := &form{}
	if written[0] == '?' {
		f.needs, written, _ = strings.Cut(written[1:], " ")
	}
	f.texts = partPattern.Split(written, -1)
	for _, match := range partPattern.FindAllStringSubmatch(written, -1) {
		f.parts = append(f.parts, part{match[1], strings.Fields(match[2])})
	}
	return f
}

// place is where a piece of a program stands.
type place struct {
	symbol string
	tags   []string
}

func (p part) within(outer place) place {
	tags := slices.Clone(outer.tags)
	for _, change := range p.changes {
		if tags = slices.DeleteFunc(tags, func(tag string) bool { return tag == change[1:] }); change[0] == '+' {
			tags = append(tags, change[1:])
		}
	}
	return place{p.symbol, tags}
}

// piece is a piece of a program, and never changes. One with no form is an edit: its parts are the old and the new.
type piece struct {
	place
	form  *form
	parts []*piece
}

func (g grammar) anyForm(random *rand.Rand, at place) *form {
	for {
		if f := pick(random, g[at.symbol]); f.needs == "" || slices.Contains(at.tags, f.needs) {
			return f
		}
	}
}

// program writes a small program. In a large one, a value that is not known would soon hide the faults of the others.
func (g grammar) program(random *rand.Rand) *piece {
	const maxPieces = 170
	for {
		if program := g.grow(random, place{symbol: "Program"}, random.IntN(3)); len(program.inner()) <= maxPieces {
			return program
		}
	}
}

// grow writes a piece at random. The greater the depth, the more often its parts take their simplest forms.
func (g grammar) grow(random *rand.Rand, at place, depth int) *piece {
	f := g.anyForm(random, at)
	if len(f.parts) > 0 && random.IntN(5) < depth-1 {
		f = g[at.symbol][0]
	}
	if len(g[at.symbol]) > 1 && f != g[at.symbol][0] {
		depth++
	}
	grown := &piece{place: at, form: f}
	for _, p := range f.parts {
		grown.parts = append(grown.parts, g.grow(random, p.within(at), depth))
	}
	return grown
}

func (g grammar) simplest(at place) *piece {
	simple := &piece{place: at, form: g[at.symbol][0]}
	for _, p := range simple.form.parts {
		simple.parts = append(simple.parts, g.simplest(p.within(at)))
	}
	return simple
}

const (
	beforeEdit = iota
	afterEdit
)

func (p *piece) text(side int) string {
	if p.form == nil {
		return p.parts[side].text(side)
	}
	text := p.form.texts[0]
	for i, inner := range p.parts {
		line := text[strings.LastIndex(text, "\n")+1:]
		indent := line[:len(line)-len(strings.TrimLeft(line, " "))]
		text += strings.ReplaceAll(inner.text(side), "\n", "\n"+indent) + p.form.texts[i+1]
	}
	return text
}

// inner lists all the pieces inside this one, the outer first.
func (p *piece) inner() []*piece {
	var all []*piece
	for _, part := range p.parts {
		all = append(append(all, part), part.inner()...)
	}
	return all
}

func (p *piece) innerOf(symbol string) []*piece {
	return slices.DeleteFunc(p.inner(), func(inner *piece) bool { return inner.symbol != symbol })
}

func (p *piece) with(replacements map[*piece]*piece) *piece {
	if replacement := replacements[p]; replacement != nil {
		return replacement
	}
	copied := &piece{place: p.place, form: p.form}
	for _, part := range p.parts {
		copied.parts = append(copied.parts, part.with(replacements))
	}
	return copied
}

func pick[T any](random *rand.Rand, options []T) T { return options[random.IntN(len(options))] }
