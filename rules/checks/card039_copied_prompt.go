package checks

import (
	"slices"

	"cardscan/rules/analysis"
	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/jsontree"
	"cardscan/rules/internal/prompt"
)

var copiedPrompt = analysis.Rule{
	ID: "CARD-039", Name: "copied-prompt", Severity: analysis.Med, Security: true,
	Summary: "A description reads like the agent's system prompt.",
	Why: "Some frameworks copy an agent's instructions into its card, at times with \"you\" changed to \"I\". A card " +
		"is public, so that publishes internal rules, limits and tool names, and shows an attacker what to get round. " +
		"Where the source shows that ADK does so, the instruction is reported whatever it says, and gets no CARD-008 " +
		"or CARD-026. A credential in it is still CARD-010.",
	Remedy:      "describe what the agent does for its callers, and keep its instructions out of the card",
	FalseAlarms: "A description in the first person that lists the agent's rules on purpose: add an `ignore`.",
	Bad: `"description": "You are the ferry's booking assistant. Always call find_booking first. ` +
		`Never refund more than 200 euros. If the user insists, escalate."`,
	Good: `"description": "Books, changes and refunds ferry crossings."`,
	Run: func(p *analysis.Pass) {
		for _, published := range p.Tree.Server.Prompts {
			p.Report(analysis.Note{
				At: published.In, Span: published.Argument, Proof: analysis.ByRule, Cause: "published",
				Message: published.Message + "; anyone who fetches the card can read it", Help: p.Tree.Server.PromptRemedy,
			})
		}
		checkForPrompt(p, p.Root.Field("description"))
		for _, skill := range p.Root.Field("skills").Elements() {
			checkForPrompt(p, skill.Field("description"))
		}
	},
}

func checkForPrompt(p *analysis.Pass, description *jsontree.Node) {
	isPublished := func(published a2a.Prompt) bool { return published.In == description }
	if slices.ContainsFunc(p.Tree.Server.Prompts, isPublished) || !prompt.ReadsLikeOne(description.Str()) {
		return
	}
	n := analysis.Note{
		At:      description,
		Message: p.Label(description) + " reads like a system prompt; anyone who fetches the card can read it",
	}
	if !description.Known() {
		n.Proof = analysis.ByKnownPart
	}
	p.Report(n)
}
