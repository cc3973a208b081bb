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
	f := fixer{settings: settings, options: options}
	original := f.review(c)
	f.now, f.Done = f.fixFindings(original)
	if options.Migrate {
		f.migrate(original)
	}
	for _, left := range f.now.fixable {
		f.Left = append(f.Left, fmt.Sprintf(
			"line %d: fixing this would cause another finding or lose a client, so fix it by hand: %s",
			left.Line, left.Message))
	}
	if f.now.card != c {
		f.Data = f.now.card.Tree().Apply(nil)
	}
	return f.Result
}

type fixer struct {
	Result
	settings analysis.Settings
	options  Options
	now      review
}

// review is what the rules and the clients say about one state of the card.
type review struct {
	card     *card.Card
	counts   map[string]int // of findings that are not hints, by rule
	fixable  []analysis.Finding
	verdicts []clients.Verdict
}

func (f *fixer) review(c *card.Card) review {
	r := review{card: c, counts: map[string]int{}, verdicts: clients.Judge(c.Tree())}
	checks.Builtin().Check(analysis.Input{Card: c, Settings: f.settings, FixesOnly: true}, func(finding analysis.Finding) {
		if !finding.Hint {
			r.counts[finding.Rule]++
		}
		if finding.Fixable && (f.options.Skip == nil || !f.options.Skip(finding)) {
			r.fixable = append(r.fixable, finding)
		}
	})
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

// kinds lists the kinds of fix to try, after "" for all of them at once.
func (r review) kinds() []string {
	const most = 40
	kinds := []string{""}
	for _, finding := range r.fixable {
		if kind, _ := finding.Fix(); len(kinds) < most && !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

// fixFindings makes every fix that adds no finding and loses no client: all at once if it can, else one kind at a time.
func (f *fixer) fixFindings(r review) (fixed review, done []string) {
	for untried := r.kinds(); len(untried) > 0; {
		after, made := f.attempt(r, untried[0])
		untried = untried[1:]
		if len(made) > 0 {
			r, done, untried = after, append(done, made...), after.kinds()
		}
	}
	return r, done
}

// attempt makes the fixes of one kind, or with "" all of them and those that follow from them.
// It makes none if the card would be worse.
func (f *fixer) attempt(before review, kind string) (after review, done []string) {
	const maxRounds = 8
	after = before
	for range maxRounds {
		var edits []jsontree.Edit
		for _, finding := range after.fixable {
			if itsKind, itsEdits := finding.Fix(); kind == "" || itsKind == kind {
				edits = append(edits, itsEdits...)
				done = append(done, fmt.Sprintf("line %d: %s %s", finding.Line, finding.Rule, finding.Message))
			}
		}
		if len(edits) == 0 {
			break
		}
		edited := card.Parse(after.card.Tree().Apply(edits))
		if edited.Err() != nil {
			return before, nil
		}
		after = f.review(edited)
	}
	worse := after.newFinding(before) != "" || len(compare.LostClients(before.verdicts, after.verdicts)) > 0
	if worse || after.card.Tree().Text == before.card.Tree().Text {
		return before, nil
	}
	return after, done
}
