package checks

import "cardscan/rules/analysis"

var suspectText = analysis.Rule{
	ID: "CARD-026", Name: "suspect-text", Severity: analysis.Med, Security: true,
	Summary: "A string or key may give an order to the model that reads the card.",
	Why: "This is weaker evidence than CARD-008 asks for: a paraphrase or a part of an order, a quoted one, one that " +
		"is split over two fields, or a phrase such as \"you must\" with nothing else to go on. " +
		"A person should read it, and nothing is blocked. `cardscan explain --text TEXT` shows why a text is reported.",
	Remedy:      "read the text; reword it as a description, or add an ignore with the reason",
	FalseAlarms: "Honest advice to the caller, and quoted attacks in a security agent's card.",
	Bad:         `"description": "Lists sailings. You must sign in first."`,
	Good:        `"description": "Lists sailings for signed-in users."`,
	Needs:       analysis.NeedsText,
	Run: func(p *analysis.Pass) {
		for _, in := range injections.Of(p) {
			n := injectionNote(p, in, "may tell")
			if in.Blocks() {
				n.StandIns = []analysis.StandIn{{Rule: &steeringText, At: in.Node}}
			} else {
				// A release may have blocked this text, and a baseline that accepts that accepts this too.
				n.Formerly = []analysis.FormerFinding{{Rule: steeringText.ID, At: n.At, Cause: n.Cause}}
			}
			p.Report(n)
		}
	},
}
