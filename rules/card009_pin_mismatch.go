package rules

import (
	"cmp"
	"fmt"

	"cardscan/rules/internal/clip"
	"cardscan/rules/safetext"
)

var pinMismatch = Rule{
	ID: "CARD-009", Name: "pin-mismatch", Severity: High, Security: true, Firm: true,
	Summary: "The card differs from its pin, or the pin is broken, shared, removed or left behind.",
	Why: "A pin records the card that somebody reviewed. Any other content, however harmless it looks, can move an " +
		"endpoint or steer a model. Reformatting and key order make no difference. For a card in code, the pin also " +
		"records the expression of each value that is not known, with the definitions in that file that it uses.",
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
	needs:      needsFile,
	runsIfGone: true,
	run:        checkPin,
	runTree: func(t *treePass) {
		reportSharedAndChanged(t)
		reportUnpinnedCopies(t)
	},
}

// pinFacts is what CARD-009 keeps of a card until it is known whether another card has the same pin.
type pinFacts struct {
	shared *Finding // without its message, which names the other cards
	drift  *Finding // nil if the card matches its pin
}

// unpinnedCopy is a card in code that may be served in the place of another. It blocks if that one has a pin.
type unpinnedCopy struct {
	original string // its id
	finding  *Finding
}

func (p *pass) noteUnpinnedCopy() {
	anchor := p.Card.replaces()
	if anchor == "" {
		return
	}
	finding := p.hold(note{
		at: p.root, proof: byRule, cause: "copy " + p.Card.Digest(),
		message: fmt.Sprintf("this copy changes the pinned card #%s, and has no pin of its own", anchor),
		help:    `review the copy, then run "` + p.pinCommand() + `" and commit the pin`,
	})
	if finding != nil {
		p.keepFact(unpinnedCopy{cardID(p.Path, anchor), finding})
	}
}

func reportUnpinnedCopies(t *treePass) {
	copies := map[string][]*Finding{}
	for _, card := range t.Cards {
		if copied, found := factOf[unpinnedCopy](card); found {
			copies[copied.original] = append(copies[copied.original], copied.finding)
		}
	}
	for _, card := range t.Cards {
		if card.PinPath == "" {
			continue
		}
		for _, finding := range copies[card.ID] {
			t.emit(*finding)
		}
	}
}

func checkPin(p *pass) {
	if p.Pin == nil && p.EarlierPin == nil {
		p.noteUnpinnedCopy()
		return
	}
	n := note{at: p.root, proof: byRule, cause: "pin " + p.Card.Digest()}
	const unpin = "to unpin it on purpose, add an ignore for CARD-009 with the reason"
	switch pin := p.Pin; {
	case p.EarlierPin != nil && p.Dropped:
		n.message = "this change takes a pinned card out of the scans, so later edits would go unseen"
		n.help = "keep it under include and out of exclude; " + unpin
	case pin == nil && p.EarlierPath != "":
		n.message = fmt.Sprintf("the card moved from %s and left its pin %s behind", p.EarlierPath, p.EarlierPin.Path)
		n.help = `run "` + p.pinCommand() + `", which moves the pin too; ` + unpin
	case pin == nil:
		n.message = fmt.Sprintf("this change parts the card from its pin %s, so edits would go unseen",
			p.EarlierPin.Path)
		n.help = "restore the pin; " + unpin
	case pin.Err != nil:
		n.message = fmt.Sprintf("its pin %s cannot be trusted: %v", pin.Path, pin.Err)
		n.help = p.repinAdvice()
		if cause, hasRemedy := pin.Err.(interface{ Remedy() string }); hasRemedy {
			n.help = cause.Remedy()
		}
	default:
		p.keepPinFacts(n)
		return
	}
	p.report(n)
}

func (p *pass) keepPinFacts(n note) {
	var facts pinFacts
	if p.InTree {
		n.help = "give each card its own pin, with a pattern such as pins/{dir}/{stem}.pin.json"
		facts.shared = p.hold(n)
	}
	if !p.Pin.Matches(p.Card) {
		p.describeDrift(&n)
		facts.drift = p.hold(n)
	}
	p.keepFact(facts)
}

// reportSharedAndChanged says that a pin is shared, and not that a card differs from it: one of them always does.
func reportSharedAndChanged(t *treePass) {
	for _, card := range t.Cards {
		facts, _ := factOf[pinFacts](card)
		if sharers := t.Sharers[card.ID]; len(sharers) > 0 && facts.shared != nil {
			f := *facts.shared
			others := clip.List(sharers, func(id string) string { return id })
			f.Message = safetext.Printable(fmt.Sprintf("its pin %s is also the pin of %s", card.PinPath, others))
			t.emit(f)
		} else if facts.drift != nil {
			t.emit(*facts.drift)
		}
	}
}

// pinCommand names the card, since "cardscan pin" alone would also pin the changes of other cards.
func (p *pass) pinCommand() string { return "cardscan pin " + p.asArgument(p.Card.Anchor()) }

// asArgument names the card's file, or with an anchor one card in it, as a word of a command.
func (p *pass) asArgument(anchor string) string {
	return safetext.ShellWord(cardID(cmp.Or(p.ShownAs, p.Path, "CARD"), anchor))
}

func (p *pass) repinAdvice() string {
	return `review the change, then run "` + p.pinCommand() + ` --reason TEXT" and commit the pin`
}

func (p *pass) describeDrift(n *note) {
	n.message = "the card differs from its pin " + p.Pin.Path
	n.help = p.repinAdvice()
	pinned := p.Pin.content(p.Earlier)
	switch {
	case p.Card.Digest() == "" && p.Card.inCode():
		n.message = "the pinned card can no longer be read: " + p.tree.Fault.Cause
		n.help = `restore it; if it was renamed, run "cardscan pin ` + p.asArgument("") +
			`"; if it was removed on purpose, run "cardscan pin --prune"`
	case p.Card.Digest() == "":
		n.message += ": the pinned card was readable JSON, and this is not"
		n.help = "restore the card or fix its JSON; if it was downloaded, check that the download worked"
	case pinned == nil:
		n.message += fmt.Sprintf(" (pinned %.19s…, now %.19s…; the pin has no snapshot to show what changed)",
			p.Pin.Digest, p.Card.Digest())
	default:
		p.summarize(n, pinned, p.Card)
	}
}
