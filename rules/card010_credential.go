package rules

import "cmp"

const keyInHeader = `"securitySchemes": {"key": {"apiKeySecurityScheme": {"location": "header", "name": "X-Key", `

var credential = Rule{
	ID: "CARD-010", Name: "credential", Severity: High, Security: true, Firm: true,
	Summary: "The card holds a credential's value.",
	Why: "A card is public, so whoever reads it can use the credential. The rule knows values under names such as " +
		"value, secret or password, a header given as a name and a value, passwords and tokens in URLs, private " +
		"keys, JWTs and the formats of common providers. Placeholders, identifiers and prose are fine.",
	Remedy: "revoke the credential and remove it; a card only says how to authenticate",
	FalseAlarms: "A demo key that is public on purpose: add an `ignore` with the reason. " +
		"It stays masked in all output.",
	Bad:   keyInHeader + `"value": "q7Lm20vXb91c"}}}`,
	Good:  keyInHeader + `"description": "Send YOUR_API_KEY."}}}`,
	needs: needsText,
	run: func(p *pass) {
		for _, l := range p.Card.leaks() {
			value := l.text()[l.Start:l.End]
			repeatable := l.node.Key == "url" || l.node.Key == "tokenUrl" // a dual card says these twice
			if l.Name == privateJWK {                                     // one key has several private parts
				repeatable = true
				value = cmp.Or(l.node.Parent.Get("d").Str(), value)
			}
			if !repeatable || p.first(value) {
				p.report(note{at: l.node, span: l.span, cause: value, anywhere: repeatable,
					message: p.label(l.node) + " holds " + l.Name + "; anyone who reads the card can use it"})
			}
		}
	},
}
