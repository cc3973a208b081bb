package checks

import (
	"cmp"

	"cardscan/rules/analysis"
	"cardscan/rules/card"
)

const keyInHeader = `"securitySchemes": {"key": {"apiKeySecurityScheme": {"location": "header", "name": "X-Key", `

var credential = analysis.Rule{
	ID: "CARD-010", Name: "credential", Severity: analysis.High, Security: true, Firm: true,
	Summary: "The card holds a credential's value.",
	Why: "A card is public, so whoever reads it can use the credential. The rule knows values under names such as " +
		"value, secret or password, a header given as a name and a value, passwords and tokens in URLs, private " +
		"keys, JWTs and the formats of common providers. Placeholders, identifiers and prose are fine.",
	Remedy: "revoke the credential and remove it; a card only says how to authenticate",
	FalseAlarms: "A demo key that is public on purpose: add an `ignore` with the reason. " +
		"It stays masked in all output.",
	Bad:   keyInHeader + `"value": "q7Lm20vXb91c"}}}`,
	Good:  keyInHeader + `"description": "Send YOUR_API_KEY."}}}`,
	Needs: analysis.NeedsText,
	Run: func(p *analysis.Pass) {
		for _, l := range p.Card.Leaks() {
			value := l.Text()[l.Start:l.End]
			repeatable := l.Node.Key == "url" || l.Node.Key == "tokenUrl" // a dual card says these twice
			if l.Name == card.PrivateJWK {                                // one key has several private parts
				repeatable = true
				value = cmp.Or(l.Node.Parent.Get("d").Str(), value)
			}
			p.Report(analysis.Note{At: l.Node, Span: l.Span, Cause: value, Anywhere: repeatable,
				Message: p.Label(l.Node) + " holds " + l.Name + "; anyone who reads the card can use it"})
		}
	},
}
