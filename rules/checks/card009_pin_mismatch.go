package checks

import (
	"cmp"
	"fmt"

	"cardscan/rules/analysis"
	"cardscan/rules/card"
	"cardscan/rules/compare"
	"cardscan/rules/internal/clip"
	"cardscan/rules/safetext"
)

var pinMismatch = analysis.Rule{
	ID: "CARD-009", Name: "pin-mismatch", Severity: analysis.High, Security: true, Firm: true,
	Summary: "The card differs from its pin, or the pin is broken, shared, removed or left behind.",
	Why: "A pin records the card that somebody reviewed. Any other content, however harmless it looks, can move an " +
		"endpoint or steer a model. Reformatting and key order make no difference. For a card in code, the pin also " +
		"records all that each value which is not known depends on, in every file, and how a server gets the card.",
	Remedy: `review the change, then run "cardscan pin CARD --reason TEXT" and commit the pin`,
	FalseAlarms: "Unpinning a card on purpose: add an `ignore` for CARD-009 with the reason, " +
		"and remove it once the change is merged.",
	Bad: `// as pinned:
"description": "Lists sailings."
// now:
"description": "Lists and books sailings."`,
	Good: `// as pinned:
"description": "Lists sailings."
// now:
"description":   "Lists sailings."`,
	Needs:      analysis.NeedsFile,
	RunsIfGone: true,
	Run:        checkPin,
	RunTree:    reportSharedAndChanged,
}

// The findings that CARD-009 holds until it is known whether another card has the same pin.
const (
	sharedPin    = "shared" // without its message, which names the other cards
	driftFromPin = "drift"
)

func checkPin(p *analysis.Pass) {
	if p.Pin == nil && p.EarlierPin == nil {
		return
	}
	n := analysis.Note{At: p.Root, Proof: analysis.ByRule, Cause: "pin " + p.Card.Digest()}
	const unpin = "to unpin it on purpose, add an ignore for CARD-009 with the reason"
	switch pin := p.Pin; {
	case p.EarlierPin != nil && p.Dropped:
		n.Message = "this change takes a pinned card out of the scans, so later edits would go unseen"
		n.Help = "keep it under include and out of exclude; " + unpin
	case pin == nil && p.EarlierPath != "":
		n.Message = fmt.Sprintf("the card moved from %s and left its pin %s behind", p.EarlierPath, p.EarlierPin.Path)
		n.Help = `run "` + pinCommand(p) + `", which moves the pin too; ` + unpin
	case pin == nil:
		n.Message = fmt.Sprintf("this change parts the card from its pin %s, so edits would go unseen",
			p.EarlierPin.Path)
		n.Help = "restore the pin; " + unpin
	case pin.Err != nil:
		n.Message = fmt.Sprintf("its pin %s cannot be trusted: %v", pin.Path, pin.Err)
		n.Help = repinAdvice(p)
		if cause, hasRemedy := pin.Err.(interface{ Remedy() string }); hasRemedy {
			n.Help = cause.Remedy()
		}
	default:
		holdPinFindings(p, n)
		return
	}
	p.Report(n)
}

func holdPinFindings(p *analysis.Pass, n analysis.Note) {
	if p.InTree {
		n.Help = "give each card its own pin, with a pattern such as pins/{dir}/{stem}.pin.json"
		p.Hold(sharedPin, n)
	}
	switch {
	case !p.Pin.Matches(p.Card) || p.Pin.Misses(p.Earlier, p.Card):
		describeDrift(p, &n)
		p.Hold(driftFromPin, n)
	case p.Pin.IsOutdated(p.Card):
		n.Cause = "outdated pin"
		n.Message = "its pin " + p.Pin.Path + " is from a release that read one file at a time, " +
			"so it guards only a part of the card"
		n.Help = `run "` + pinCommand(p) + `", which needs no reason, and commit the pin`
		if p.Card.Lost() {
			n.Help = `the card now has another name or file: run "cardscan pin", then "cardscan pin --prune"`
		}
		n.Limit = analysis.Med
		p.Hold(driftFromPin, n)
	}
}

// reportSharedAndChanged says that a pin is shared, and not that a card differs from it: one of them always does.
func reportSharedAndChanged(t *analysis.TreePass) {
	for _, card := range t.Cards {
		if f, held := t.Held(card, sharedPin); held && len(t.Sharers[card.ID]) > 0 {
			others := clip.List(t.Sharers[card.ID], func(id string) string { return id })
			f.Message = safetext.Printable(fmt.Sprintf("its pin %s is also the pin of %s", card.PinPath, others))
			t.Emit(f)
		} else if f, held := t.Held(card, driftFromPin); held {
			t.Emit(f)
		}
	}
}

// pinCommand names the card, since "cardscan pin" alone would also pin the changes of other cards.
func pinCommand(p *analysis.Pass) string { return "cardscan pin " + asArgument(p, p.Card.Anchor()) }

// asArgument names the card's file, or with an anchor one card in it, as a word of a command.
func asArgument(p *analysis.Pass, anchor string) string {
	return safetext.ShellWord(card.ID(cmp.Or(p.ShownAs, p.Path, "CARD"), anchor))
}

func repinAdvice(p *analysis.Pass) string {
	return `review the change, then run "` + pinCommand(p) + ` --reason TEXT" and commit the pin`
}

func describeDrift(p *analysis.Pass, n *analysis.Note) {
	n.Message = "the card differs from its pin " + p.Pin.Path
	n.Help = repinAdvice(p)
	pinned := p.Pin.Content(p.Earlier)
	switch {
	case p.Card.Digest() == "" && p.Card.InCode():
		n.Message = "the pinned card can no longer be read: " + p.Tree.Fault.Cause
		n.Help = `restore it; if it was renamed, run "cardscan pin ` + asArgument(p, "") +
			`"; if it was removed on purpose, run "cardscan pin --prune"`
	case p.Card.Digest() == "":
		n.Message += ": the pinned card was readable JSON, and this is not"
		n.Help = "restore the card or fix its JSON; if it was downloaded, check that the download worked"
	case pinned == nil:
		n.Message += fmt.Sprintf(" (pinned %.19s…, now %.19s…; the pin has no snapshot to show what changed)",
			p.Pin.Digest, p.Card.Digest())
	default:
		summarize(p, n, pinned, p.Card)
	}
}

// summarize gives a note the changes as details, and their places if they are in the card being checked.
func summarize(p *analysis.Pass, n *analysis.Note, old, current *card.Card) {
	details, places := compare.Summary(old, current)
	n.Details = details
	if current == p.Card && len(places) > 0 {
		n.At = places[0]
		n.All = places
	}
}
