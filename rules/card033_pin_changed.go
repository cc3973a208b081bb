package rules

import "cardscan/rules/internal/clip"

var pinChanged = Rule{
	ID: "CARD-033", Name: "pin-changed", Severity: Med,
	Summary: "Since the earlier version, the card's pin has another digest.",
	Why: "Whoever can change a card can change its pin. This finding puts what changed, and the reason given, in front of the reviewer. " +
		"It runs with --staged, --changed and --base.",
	Remedy:      "review the change; require an owner's approval for pins/ to make that review mandatory",
	FalseAlarms: "None: it reports every change of a pin, the honest ones too.",
	Bad:         "// as pinned at the last commit:\n" + `"version": "1.0.0"` + "\n// as pinned:\n" + `"version": "2.0.0"` + "\n// now:\n" + `"version": "2.0.0"`,
	Good:        "// as pinned at the last commit:\n" + `"version": "1.0.0"` + "\n// now:\n" + `"version": "1.0.0"`,
	needs:       needsFile,
	run: func(p *pass) {
		was, pin := p.EarlierPin, p.Pin
		if was == nil || pin == nil || pin.Err != nil || was.Digest == pin.Digest {
			return
		}
		n := note{at: p.root, proof: byRule, cause: was.Digest + pin.Digest, message: "its pin " + pin.Path + " changed, and no new reason is given"}
		if pin.Reason != "" && pin.Reason != was.Reason {
			n.message = "its pin " + pin.Path + ` changed, with the reason "` + clip.Head(p.Card.mask(pin.Reason), 4*quoteWidth) + `"`
		}
		if old, current := was.content(p.Earlier), pin.content(p.Card); old != nil && current != nil {
			p.summarize(&n, old, current)
		}
		p.report(n)
	},
}
