package rules

import (
	"slices"

	"cardscan/rules/internal/clients"
)

var requiredClient = Rule{
	ID: "CARD-036", Name: "required-client", Severity: High,
	Summary: "A client that is listed under `clients` cannot call the card, or has a problem with it.",
	Why: "The configuration says that this client matters. It cannot parse the card, finds no interface, speaks the " +
		"wrong protocol to the one that it picks, cannot use its address, or does not see the authentication.",
	Remedy: "fix the cause, or take the client off the list",
	FalseAlarms: "Callers that turn on more than the SDK's default bindings, or use another release of it. " +
		"List other clients for that card under `overrides`.",
	Bad: "// .cardlint.yaml:\nclients: [python-1.0]\n// now:\n" +
		ferryInterface + `"protocolBinding": "HTTP+JSON", "protocolVersion": "1.0"}]`,
	Good: "// .cardlint.yaml:\nclients: [python-1.0]\n// now:\n" + soundInterfaces,
	run: func(p *pass) {
		var verdicts []clients.Verdict
		for _, client := range clients.All() {
			if !slices.Contains(p.Clients, client.ID) {
				continue
			}
			v := client.Judge(p.tree)
			if i := slices.IndexFunc(v.Problems, isGenerationGap); i >= 0 {
				v.Problems = v.Problems[i : i+1] // the others follow from it, or wait for it
			}
			verdicts = append(verdicts, v)
		}
		for _, cause := range groupByCause(verdicts) {
			p.report(p.noteOnCause(cause.Cause, cause.effect()))
		}
	},
}
