// Package compare says how two cards differ. Other programs use it through package rules.
package compare

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"cardscan/rules/card"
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

// Diff lists what changed, the most severe class first. Skills are matched by id.
// If either card is not a JSON object, that is the one change.
func Diff(old, current *card.Card) []Change {
	const width = 2000
	if old == nil || current == nil || old.Tree().Root == nil || current.Tree().Root == nil {
		return []Change{{a2a.Contract.String(), "one of the cards cannot be read"}}
	}
	var changes []Change
	for change, line := range (Pair{old, current}).changes(width) {
		changes = append(changes, Change{change.Class.String(), line})
	}
	return changes
}

// Summary is Diff in short lines, with the changes' places in the current card.
// Every change has its own line, except that signatures are named by their keys.
func Summary(old, current *card.Card) (details []string, places []*jsontree.Node) {
	const width = 160
	both := Pair{old, current}
	signatureLines := both.describeSignatures()
	areSignaturesNamed := len(signatureLines) > 0
	for change, line := range both.changes(width) {
		places = append(places, change.At)
		lines := []string{line}
		if change.Class == a2a.Signatures && areSignaturesNamed {
			lines, signatureLines = signatureLines, nil
		}
		for _, line := range lines {
			details = append(details, change.Class.String()+": "+line)
		}
	}
	return details, places
}

// Pair shows text from two cards, and masks the credentials of both.
type Pair struct{ Old, Current *card.Card }

func (p Pair) mask(text string) string { return p.Current.Mask(p.Old.MaskValues(text)) }

func (p Pair) show(text string) string {
	return clip.Head(p.mask(text[:min(len(text), card.ShownBytes)]), clip.QuoteWidth)
}

// OpensUp reports whether the current card lets a client in with no authentication, and the old one did not.
func (p Pair) OpensUp() bool {
	wasOpen, wasKnown := p.Old.Anonymous()
	isOpen, _ := p.Current.Anonymous()
	return wasKnown && !wasOpen && isOpen
}

// changes yields each change with its words. The first one to the security requirements says if they let anyone in now.
func (p Pair) changes(width int) iter.Seq2[a2a.Change, string] {
	return func(yield func(a2a.Change, string) bool) {
		opensUp := p.OpensUp()
		for _, change := range a2a.Diff(p.Old.Tree().Root, p.Current.Tree().Root) {
			value := cmp.Or(change.New, change.Old)
			line := safetext.Printable(a2a.Label(value, p.show, 2*clip.QuoteWidth) + p.describe(change, width))
			if opensUp && slices.ContainsFunc(value.Trail(), isRequirement) {
				line += "; the card now lets anyone in"
				opensUp = false
			}
			if !yield(change, line) {
				return
			}
		}
	}
}

func isRequirement(n *jsontree.Node) bool {
	return slices.Contains([]string{"security", "securityRequirements", "security_requirements", "authentication"}, n.Key)
}

// Quote puts text of either card into a message.
func (p Pair) Quote(text string) string { return `"` + p.show(text) + `"` }

// describe returns the words that follow the name of a changed value.
func (p Pair) describe(change a2a.Change, width int) string {
	switch {
	case change.OfHandling:
		return ": " + p.handlingChange(change.Old.Handling(), change.New.Handling(), width)
	case change.Reordered:
		return " reordered"
	case change.Old == nil:
		return " added: " + clip.Head(p.value(change.New), width) + p.textChanges(change, width)
	case change.New == nil:
		return " removed: " + clip.Head(p.value(change.Old), width)
	}
	old := p.value(change.Old)
	current := p.value(change.New)
	inSource := change.Old.Uncertain() || change.New.Uncertain()
	var event string
	switch {
	case change.OnlySource && !change.New.Uncertain():
		event = "all of it is known; before, it also came from ${" + p.mask(change.Old.Origin.Expression) + "}"
	case change.OnlySource, old == current && inSource:
		event = p.codeChange(change.Old, change.New, width)
	case old == current:
		event = "a credential changed"
	default:
		event = fromOldToNew(old, current, width)
	}
	return ": " + event + p.textChanges(change, width)
}

func (p Pair) value(n *jsontree.Node) string {
	text := p.mask(jsontree.Compact(card.Shown(n)))
	if n.Certainty == jsontree.Default {
		return text + " (a default)"
	}
	return text
}

// textChanges says which of the texts that may flow into an unknown value are new.
func (p Pair) textChanges(change a2a.Change, width int) string {
	before, after := card.TextsOf(change.Old), card.TextsOf(change.New)
	gone, added := without(before, after), without(after, before)
	if len(gone) == 1 && len(added) == 1 {
		return "; its text " + fromOldToNew(`"`+p.mask(gone[0])+`"`, `"`+p.mask(added[0])+`"`, width)
	}
	var said strings.Builder
	for _, text := range added {
		said.WriteString(`; new text "` + clip.Head(p.mask(text), width) + `"`)
	}
	return said.String()
}

// without returns the texts that are not among others, which is sorted.
func without(texts, others []string) []string {
	return slices.DeleteFunc(slices.Clone(texts), func(text string) bool {
		_, found := slices.BinarySearch(others, text)
		return found
	})
}

func fromOldToNew(old, current string, width int) string {
	if max(len(old), len(current)) > width {
		old, current = fromDifference(old, current)
	}
	return clip.Head(old, width) + " → " + clip.Head(current, width)
}

// fromDifference cuts what two long values share at the start, except a few words, so that the change is in view.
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
