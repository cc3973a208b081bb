// Package fix rewrites a JSON card to mend its findings or to migrate it. It is not for other programs.
package fix

import (
	"fmt"
	"maps"
	"slices"

	"cardscan/rules/analysis"
	"cardscan/rules/card"
	"cardscan/rules/checks"
	"cardscan/rules/compare"
	"cardscan/rules/internal/clients"
	"cardscan/rules/internal/jsontree"
)

// Options says how far [Card] goes.
type Options struct {
	Migrate    bool                        // add the 1.0 shape to an older card
	DropLegacy bool                        // then remove the old fields that it repeats
	Skip       func(analysis.Finding) bool // findings to leave as they are; may be nil
}

// Result is the outcome of [Card]. Its text is printable.
type Result struct {
	Data     []byte   // the new file; nil when nothing changed
	Done     []string // what was fixed
	Left     []string // what could not be, and why
	Gained   []string // after a migration, the clients that call the card with no problem, and did not before
	Warnings []string // after a migration, the clients that it gives a problem or, with DropLegacy, loses
}

// Card applies the fixes that have one right answer, and leaves every other byte alone. The card must have no Err.
// Fixing its result changes nothing more. Only DropLegacy can lose a client that could call the card.
func Card(c *card.Card, settings analysis.Settings, options Options) Result {
	if c.InCode() {
		return Result{Left: []string{"the card is in code, which cardscan does not edit"}}
	}
	f := fixer{settings: settings, options: options, card: c}
	f.fixFindings()
	if options.Migrate {
		f.migrate(c)
	}
	for _, left := range f.review(f.card).fixes {
		f.Left = append(f.Left, fmt.Sprintf(
			"line %d: fixing this would cause another finding or lose a client, so fix it by hand: %s",
			left.Line, left.Message))
	}
	if f.card != c {
		f.Data = f.card.Tree().Apply(nil)
	}
	return f.Result
}

type fixer struct {
	Result
	settings   analysis.Settings
	options    Options
	card       *card.Card
	lastReview review
}

// repair is a finding with its edits.
type repair struct {
	analysis.Finding
	kind  string // fixes of one kind are made or left together
	edits []jsontree.Edit
}

// review is what the rules and the clients say about one state of the card.
type review struct {
	of       *card.Card
	counts   map[string]int // of findings that are not hints, by rule
	fixes    []repair
	verdicts []clients.Verdict
}

func (f *fixer) review(c *card.Card) review {
	if f.lastReview.of == c {
		return f.lastReview
	}
	r := review{of: c, counts: map[string]int{}, verdicts: clients.Judge(c.Tree())}
	checks.Builtin().Check(analysis.Input{Card: c, Settings: f.settings, FixesOnly: true}, func(finding analysis.Finding) {
		if !finding.Hint {
			r.counts[finding.Rule]++
		}
		if finding.Fixable && (f.options.Skip == nil || !f.options.Skip(finding)) {
			kind, edits := finding.Fix()
			r.fixes = append(r.fixes, repair{finding, kind, edits})
		}
	})
	f.lastReview = r
	return r
}

// newFinding names a rule that has more findings than before, if any.
func (r review) newFinding(before review) string {
	for _, id := range slices.Sorted(maps.Keys(r.counts)) {
		if r.counts[id] > before.counts[id] {
			return id
		}
	}
	return ""
}

// fixFindings makes every fix that adds no finding and loses no client: all at once if it can, else one kind at a time.
func (f *fixer) fixFindings() {
	const maxKinds = 40
	for {
		before := f.review(f.card)
		if len(before.fixes) == 0 {
			return
		}
		kinds := []string{""}
		for _, one := range before.fixes {
			if len(kinds) < maxKinds && !slices.Contains(kinds, one.kind) {
				kinds = append(kinds, one.kind)
			}
		}
		if !slices.ContainsFunc(kinds, func(kind string) bool { return f.attempt(before, kind) }) {
			return
		}
	}
}

// attempt makes the fixes of one kind, or with "" all of them and those that follow from them.
func (f *fixer) attempt(before review, kind string) bool {
	const maxRounds = 8
	after := before
	var done []string
	for range maxRounds {
		var edits []jsontree.Edit
		for _, one := range after.fixes {
			if kind == "" || one.kind == kind {
				edits = append(edits, one.edits...)
				done = append(done, fmt.Sprintf("line %d: %s %s", one.Line, one.Rule, one.Message))
			}
		}
		if len(edits) == 0 {
			break
		}
		edited := card.Parse(after.of.Tree().Apply(edits))
		if edited.Err() != nil {
			return false
		}
		after = f.review(edited)
	}
	worse := after.newFinding(before) != "" || len(compare.LostClients(before.verdicts, after.verdicts)) > 0
	if worse || after.of.Tree().Text == f.card.Tree().Text {
		return false
	}
	f.card = after.of
	f.Done = append(f.Done, done...)
	return true
}
