package rules

var unpinned = Rule{
	ID: "CARD-030", Name: "unpinned", Severity: Low,
	Summary:     "The card has no pin.",
	Why:         "Without a pin, a change that breaks no other rule goes through unseen. Set `unpinned: HIGH` to make pins mandatory.",
	Remedy:      `review the card, run "cardscan pin" and commit the pin`,
	FalseAlarms: "Cards of your own that change daily: lower the rule for them under `overrides`.",
	Bad:         "// with no pin\n" + `"description": "Lists sailings."`,
	Good:        "// as pinned:\n" + `"description": "Lists sailings."` + "\n// now:\n" + `"description": "Lists sailings."`,
	run: func(p *pass) {
		if p.Pin == nil && (p.EarlierPin == nil || !p.yieldsTo("CARD-009")) {
			p.report(note{at: p.root, cause: "unpinned", message: "the card has no pin, so a change to it would go unseen"})
		}
	},
}
