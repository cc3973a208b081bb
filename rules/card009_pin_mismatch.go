package rules

import "fmt"

var pinMismatch = Rule{
	ID: "CARD-009", Name: "pin-mismatch", Severity: High, Security: true, Firm: true,
	Summary: "The card differs from its pin, or the pin is broken, shared, removed or left behind.",
	Why: "A pin records the card that somebody reviewed. Any other content, however harmless it looks, can move an endpoint or steer a model. " +
		"Reformatting and key order make no difference.",
	Remedy:      `review the change, then run "cardscan pin --reason TEXT" and commit the pin`,
	FalseAlarms: "Unpinning a card on purpose: add an `ignore` for CARD-009 with the reason, and remove it once the change is merged.",
	Bad:         "// as pinned:\n" + `"description": "Lists sailings."` + "\n// now:\n" + `"description": "Lists and books sailings."`,
	Good:        "// as pinned:\n" + `"description": "Lists sailings."` + "\n// now:\n" + `"description":   "Lists sailings."`,
	anyFile:     true,
	run: func(p *pass) {
		if p.Pin == nil && p.EarlierPin == nil {
			return
		}
		n := note{at: p.root, cause: "pin " + p.Card.Digest()}
		const unpin = "to unpin it on purpose, add an ignore for CARD-009 with the reason"
		switch pin := p.Pin; {
		case p.EarlierPin != nil && p.Dropped:
			n.message = "this change takes a pinned card out of the scans, so later edits would go unseen"
			n.help = "keep it under include and out of exclude; " + unpin
		case pin == nil && p.EarlierPath != "":
			n.message = fmt.Sprintf("the card moved from %s and left its pin %s behind", p.EarlierPath, p.EarlierPin.Path)
			n.help = `run "cardscan pin" for its new place and remove the old pin; ` + unpin
		case pin == nil:
			n.message = fmt.Sprintf("this change parts the card from its pin %s, so edits would go unseen", p.EarlierPin.Path)
			n.help = "restore the pin; " + unpin
		case pin.Err != nil:
			n.message = fmt.Sprintf("its pin %s cannot be trusted: %v", pin.Path, pin.Err)
		case len(p.Sharers) > 0:
			n.message = fmt.Sprintf("its pin %s is also the pin of %s", pin.Path, listSome(p.Sharers, func(path string) string { return path }))
			n.help = "give each card its own pin, with a pattern such as pins/{dir}/{stem}.pin.json"
		case pin.Digest == p.Card.Digest():
			return
		default:
			p.describeDrift(&n)
		}
		p.report(n)
	},
}

func (p *pass) describeDrift(n *note) {
	n.message = "the card differs from its pin " + p.Pin.Path
	pinned := p.Pin.content(p.Earlier)
	switch {
	case p.Card.Digest() == "":
		n.message += ": the pinned card was readable JSON, and this is not"
		n.help = "restore the card or mend its JSON; if it was downloaded, check that the download worked"
	case pinned == nil:
		n.message += fmt.Sprintf(" (pinned %.19s…, now %.19s…; the pin has no snapshot to show what changed)", p.Pin.Digest, p.Card.Digest())
	default:
		p.summarize(n, pinned, p.Card)
	}
}
