package rules

import "cmp"

var signatureInvalid = Rule{
	ID: "CARD-027", Name: "signature-invalid", Severity: High, Security: true, Firm: true,
	Summary: "Keys are configured for the card, and no signature verifies with them.",
	Why: "The card was changed after signing, was signed by somebody else, or has lost its signature. " +
		"Only configured keys count: never jku, and never a key inside the card.",
	Remedy: `get the card from its publisher again, or sign your own with "cardscan sign"`,
	FalseAlarms: "The publisher has a new key: get it from them by another route than the card, " +
		"and add it to the key set.",
	Bad:   signedExample + `"version": "2.0.1"`,
	Good:  signedExample + `"version": "2.0.0"`,
	needs: needsJSONFile,
	run: func(p *pass) {
		if v := verified.Of(p); v.failure != "" {
			at := cmp.Or(p.root.Field("signatures"), p.root)
			p.report(note{at: at, cause: p.Card.Digest() + v.failure, message: v.failure})
		}
	},
}
