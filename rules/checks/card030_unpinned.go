package checks

import "cardscan/rules/analysis"

var unpinned = analysis.Rule{
	ID: "CARD-030", Name: "unpinned", Severity: analysis.Low,
	Summary: "The card has no pin.",
	Why: "Without a pin, a change that breaks no other rule goes through unseen. " +
		"Once a repository has pins, this is MED. Set `unpinned: HIGH` to make pins mandatory.",
	Remedy:      `review the card, run "cardscan pin" and commit the pin`,
	FalseAlarms: "Cards of your own that change daily: lower the rule for them under `overrides`.",
	Bad:         "// with no pin\n" + `"description": "Lists sailings."`,
	Good: `// as pinned:
"description": "Lists sailings."
// now:
"description": "Lists sailings."`,
	Run: func(p *analysis.Pass) {
		if p.Pin != nil {
			return
		}
		n := analysis.Note{
			At: p.Root, Proof: analysis.ByRule, Cause: "unpinned",
			Message: "the card has no pin, so a change to it would go unseen",
		}
		if p.EarlierPin != nil {
			n.StandIns = []analysis.StandIn{{Rule: &pinMismatch, At: p.Root}}
		}
		p.Report(n)
	},
}
