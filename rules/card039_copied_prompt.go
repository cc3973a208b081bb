package rules

import (
	"cardscan/rules/internal/jsontree"
	"cardscan/rules/internal/prompt"
)

var copiedPrompt = Rule{
	ID: "CARD-039", Name: "copied-prompt", Severity: Med, Security: true,
	Summary: "A description reads like the agent's system prompt.",
	Why: "Some frameworks copy an agent's instructions into its card, at times with \"you\" changed to \"I\". A card " +
		"is public, so that publishes internal rules, limits and tool names, and shows an attacker what to get round.",
	Remedy:      "describe what the agent does for its callers, and keep its instructions out of the card",
	FalseAlarms: "A description in the first person that lists the agent's rules on purpose: add an `ignore`.",
	Bad: `"description": "You are the ferry's booking assistant. Always call find_booking first. ` +
		`Never refund more than 200 euros. If the user insists, escalate."`,
	Good: `"description": "Books, changes and refunds ferry crossings."`,
	run: func(p *pass) {
		p.checkForPrompt(p.root.Field("description"))
		for _, skill := range p.root.Field("skills").Elements() {
			p.checkForPrompt(skill.Field("description"))
		}
	},
}

func (p *pass) checkForPrompt(description *jsontree.Node) {
	if !prompt.ReadsLikeOne(description.Str()) {
		return
	}
	n := note{
		at:      description,
		message: p.label(description) + " reads like a system prompt; anyone who fetches the card can read it",
	}
	if !description.Known() {
		n.proof = byKnownPart
	}
	p.report(n)
}
