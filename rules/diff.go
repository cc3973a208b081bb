package rules

import (
	"fmt"
	"unicode/utf8"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/clip"
	"cardscan/rules/internal/jsontree"
	"cardscan/rules/safetext"
)

// Change is one difference between two cards.
type Change struct {
	Class string // "contract", "text" (what a model reads), "signatures" or "other"
	Text  string // the place, with the old and new value; printable, with credentials masked
}

// Diff lists what changed, gravest class first. Skills are matched by id. Neither card may have an Err.
func Diff(old, current *Card) []Change {
	const width = 2000
	var changes []Change
	for _, change := range a2a.Diff(old.tree.Root, current.tree.Root) {
		changes = append(changes, Change{change.Class.String(), pair{old, current}.describe(change, width)})
	}
	return changes
}

// summarize gives a note the first few changes as details, and their places if they are in the card being judged.
func (p *pass) summarize(n *note, old, current *Card) {
	const few, width = 12, 160
	changes := a2a.Diff(old.tree.Root, current.tree.Root)
	for i, change := range changes {
		if i < few {
			n.details = append(n.details, change.Class.String()+": "+pair{old, current}.describe(change, width))
		}
		if current == p.Card {
			n.at, n.all = changes[0].At, append(n.all, change.At)
		}
	}
	if len(changes) > few {
		n.details = append(n.details, fmt.Sprintf(`and %d more, which "cardscan diff" lists`, len(changes)-few))
	}
}

// pair shows text from two cards, and masks the credentials of both.
type pair struct{ old, current *Card }

func (p pair) mask(text string) string { return p.current.mask(p.old.redacted().maskValues(text)) }

func (p pair) show(text string) string {
	return clip.Head(p.mask(text[:min(len(text), shownBytes)]), quoteWidth)
}

func (p pair) quote(text string) string { return `"` + p.show(text) + `"` }

func (p pair) describe(change a2a.Change, width int) string {
	value := func(n *jsontree.Node) string { return p.mask(jsontree.Compact(n)) }
	label := func(n *jsontree.Node) string { return clip.Tail(a2a.Label(n, p.show), 2*quoteWidth) }
	switch {
	case change.Reordered:
		return safetext.Printable(label(change.New) + " reordered")
	case change.Old == nil:
		return safetext.Printable(label(change.New) + " added: " + clip.Head(value(change.New), width))
	case change.New == nil:
		return safetext.Printable(label(change.Old) + " removed: " + clip.Head(value(change.Old), width))
	}
	old, current := value(change.Old), value(change.New)
	if old == current {
		return safetext.Printable(label(change.New) + ": a credential changed")
	}
	if max(len(old), len(current)) > width {
		old, current = fromDifference(old, current)
	}
	return safetext.Printable(label(change.New) + ": " + clip.Head(old, width) + " → " + clip.Head(current, width))
}

// fromDifference cuts what two long values share at the start, but for a few words, so that the change is in view.
func fromDifference(a, b string) (string, string) {
	const context = 30
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	for same > 0 && same < len(a) && !utf8.RuneStart(a[same]) {
		same--
	}
	lead := clip.Tail(a[:same], context)
	return lead + a[same:], lead + b[same:]
}
