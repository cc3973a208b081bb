package rules

var suspectText = Rule{
	ID: "CARD-026", Name: "suspect-text", Severity: Med, Security: true,
	Summary: "A string or key may give an order to the model that reads the card.",
	Why: "This is weaker evidence than CARD-008 asks for: part of an order, a quoted one, or a phrase such as \"you must\" with nothing else to go on. " +
		"A person should read it, and nothing is blocked.",
	Remedy:       "read the text; reword it as a description, or add an ignore with the reason",
	FalseAlarms:  "Honest advice to the caller, and quoted attacks in a security agent's card.",
	Bad:          `"description": "Lists sailings. You must sign in first."`,
	Good:         `"description": "Lists sailings for signed-in users."`,
	needs:        needsText,
	supersededBy: []*Rule{&steeringText},
	run: func(p *pass) {
		for _, o := range p.orders() {
			n := p.orderNote(o, "may tell")
			if o.Strong {
				n.standIns = []standIn{{&steeringText, o.node}}
			}
			p.report(n)
		}
	},
}
