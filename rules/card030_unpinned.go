package rules

var unpinned = Rule{
	ID: "CARD-030", Name: "unpinned", Severity: Low,
	Summary: "The card has no pin.",
	Why: "Without a pin, a change that breaks no other rule goes through unseen. " +
		"Set `unpinned: HIGH` to make pins mandatory.",
	Remedy:      `review the card, run "cardscan pin" and commit the pin`,
	FalseAlarms: "Cards of your own that change daily: lower the rule for them under `overrides`.",
	Bad:         "// with no pin\n" + `"description": "Lists sailings."`,
	Good: `// as pinned:
"description": "Lists sailings."
// now:
"description": "Lists sailings."`,
	supersededBy: []*Rule{&pinMismatch},
	run: func(p *pass) {
		if p.Pin != nil {
			return
		}
		n := note{
			at: p.root, proof: byRule, cause: "unpinned",
			message: "the card has no pin, so a change to it would go unseen",
		}
		if p.EarlierPin != nil {
			n.standIns = []standIn{{&pinMismatch, p.root}}
		}
		p.report(n)
	},
}
