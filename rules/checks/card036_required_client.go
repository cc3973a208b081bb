package checks

import (
	"slices"

	"cardscan/rules/analysis"
	"cardscan/rules/card"
	"cardscan/rules/internal/clients"
)

var requiredClient = analysis.Rule{
	ID: "CARD-036", Name: "required-client", Severity: analysis.High,
	Summary: "A client or a platform that is listed under `clients` cannot use the card, or has a problem with it.",
	Why: "The configuration says that this client matters. It cannot parse the card, finds no interface, speaks the " +
		"wrong protocol to the one that it picks, cannot use its address, or does not see the authentication. " +
		"For a platform, the card does not meet a demand that its vendor or its users have published.",
	Remedy: "fix the cause, or take the client or the platform off the list",
	FalseAlarms: "Callers that turn on more than the SDK's default bindings, or use another release of it. " +
		"A platform that has changed since its demands were read. " +
		"List other clients for that card under `overrides`.",
	Bad: "// .cardlint.yaml:\nclients: [python-1.0]\n// now:\n" +
		ferryInterface + `"protocolBinding": "HTTP+JSON", "protocolVersion": "1.0"}]`,
	Good: "// .cardlint.yaml:\nclients: [python-1.0]\n// now:\n" + soundInterfaces,
	Run: func(p *analysis.Pass) {
		var verdicts []clients.Verdict
		for _, client := range clients.All() {
			if slices.Contains(p.Clients, client.ID) {
				v := client.Judge(p.Tree)
				v.Problems = analysis.ChiefProblems(v)
				verdicts = append(verdicts, v)
			}
		}
		for _, cause := range card.GroupByCause(verdicts, clients.JudgePlatforms(p.Tree, p.Clients)...) {
			p.Report(noteOnCause(p, cause.Cause, cause.Effect()))
		}
	},
}
