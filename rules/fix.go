package rules

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/jsontree"
	"cardscan/rules/safetext"
)

// FixOptions says how far Fix goes.
type FixOptions struct {
	Migrate    bool               // add the 1.0 shape to an older card
	DropLegacy bool               // then remove the old fields that it repeats
	Skip       func(Finding) bool // findings to leave as they are; may be nil
}

// Fixed is the outcome of Fix. Its text is printable.
type Fixed struct {
	Data []byte   // the new file; nil when nothing changed
	Done []string // what was mended
	Left []string // what could not be, and why
}

// Fix applies the fixes that have one right answer, and leaves every other byte alone. The card must have no Err.
// Fixing its result changes nothing more.
func Fix(c *Card, settings Settings, options FixOptions) Fixed {
	if c.inCode() {
		return Fixed{Left: []string{"the card is in code, which cardscan does not edit"}}
	}
	f := fixer{settings: settings, options: options, card: c}
	f.mend()
	if options.Migrate {
		before := f.survey(f.card)
		f.convert(a2a.Migrate, "added the 1.0 shape")
		if options.DropLegacy {
			f.convert(a2a.DropLegacy, "removed the fields that only older clients read")
		}
		if id := f.survey(f.card).gained(before); id != "" {
			f.Left = append(f.Left, "1.0 asks for more than the old card says; a scan now reports "+id)
		}
	}
	for _, m := range f.survey(f.card).mends {
		f.Left = append(f.Left, fmt.Sprintf("line %d: mending this would bring out another finding, so mend it by hand: %s", m.Line, m.Message))
	}
	if f.card != c {
		f.Data = f.card.tree.Apply(nil)
	}
	return f.Fixed
}

type fixer struct {
	Fixed
	settings Settings
	options  FixOptions
	card     *Card
	last     survey
}

type mend struct {
	Finding
	kind  string // mends of one kind are made or left together
	edits []jsontree.Edit
}

// fixKind is the same for findings that are fixed in the same way.
func (f Finding) fixKind() string {
	if f.rare.renames {
		return f.Rule + f.rare.edits[0].Text // the new name of a key
	}
	return f.Rule
}

func (f Finding) byteEdits() []jsontree.Edit {
	edits := make([]jsontree.Edit, len(f.rare.edits))
	for i, edit := range f.rare.edits {
		edits[i] = jsontree.Edit{Span: edit.span, Text: edit.Text}
	}
	return edits
}

// survey is what the rules say about one state of the card.
type survey struct {
	of     *Card
	counts map[string]int // of findings that are not hints, by rule
	mends  []mend
}

func (f *fixer) survey(c *Card) survey {
	if f.last.of == c {
		return f.last
	}
	s := survey{of: c, counts: map[string]int{}}
	p := Builtin().newPass(Input{Card: c, Settings: f.settings}, func(finding Finding) {
		if !finding.Hint {
			s.counts[finding.Rule]++
		}
		if finding.Fixable && (f.options.Skip == nil || !f.options.Skip(finding)) {
			s.mends = append(s.mends, mend{finding, finding.fixKind(), finding.byteEdits()})
		}
	})
	p.fixableOnly = true
	p.runAll()
	f.last = s
	return s
}

// gained names a rule that has more findings than before, if any.
func (s survey) gained(before survey) string {
	for _, id := range slices.Sorted(maps.Keys(s.counts)) {
		if s.counts[id] > before.counts[id] {
			return id
		}
	}
	return ""
}

// mend makes every fix that adds no finding: all at once if it can, else one kind at a time.
func (f *fixer) mend() {
	for progress := true; progress; {
		before := f.survey(f.card)
		kinds := []string{""}
		for _, m := range before.mends {
			if len(kinds) < 40 && !slices.Contains(kinds, m.kind) {
				kinds = append(kinds, m.kind)
			}
		}
		progress = len(before.mends) > 0 && slices.ContainsFunc(kinds, func(kind string) bool { return f.attempt(before, kind) })
	}
}

// attempt makes the mends of one kind, or with "" all of them and those that they bring out.
func (f *fixer) attempt(before survey, kind string) bool {
	const maxRounds = 8
	c, after := f.card, before
	var done []string
	for range maxRounds {
		var edits []jsontree.Edit
		for _, m := range after.mends {
			if kind == "" || m.kind == kind {
				edits, done = append(edits, m.edits...), append(done, fmt.Sprintf("line %d: %s %s", m.Line, m.Rule, m.Message))
			}
		}
		if len(edits) == 0 {
			break
		}
		if c = Parse(c.tree.Apply(edits)); c.Err() != nil {
			return false
		}
		after = f.survey(c)
	}
	if c.tree.Text == f.card.tree.Text || after.gained(before) != "" {
		return false
	}
	f.card, f.Done = c, append(f.Done, done...)
	return true
}

func (f *fixer) convert(conversion func(*a2a.Card) ([]byte, []a2a.Leftover), done string) {
	data, left := conversion(f.card.tree)
	for _, l := range left {
		f.Left = append(f.Left, safetext.Printable(f.card.label(l.Node)+": "+l.Why))
	}
	if bytes.Equal(data, f.card.tree.Apply(nil)) {
		return
	}
	converted := Parse(data)
	if err := converted.Err(); err != nil {
		f.Left = append(f.Left, "the converted card could not be read: "+err.Error())
		return
	}
	f.card, f.Done = converted, append(f.Done, done)
	f.mend()
}

// Listing is the card's text for a diff: credentials masked, and every line printable.
func (c *Card) Listing() string {
	var listing strings.Builder
	for line := range strings.Lines(c.redacted().source()) {
		body := strings.Trim(line, " \t\r\n")
		margin, end, _ := strings.Cut(line, body)
		listing.WriteString(margin + safetext.Line(body) + end)
	}
	return listing.String()
}
