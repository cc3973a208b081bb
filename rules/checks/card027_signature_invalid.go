package checks

import (
	"cmp"

	"cardscan/rules/analysis"
)

var signatureInvalid = analysis.Rule{
	ID: "CARD-027", Name: "signature-invalid", Severity: analysis.High, Security: true, Firm: true,
	Summary: "Keys are configured for the card, and no signature verifies with them.",
	Why: "The card was changed after signing, was signed by somebody else, or has lost its signature. " +
		"Only configured keys count: never jku, and never a key inside the card.",
	Remedy: `get the card from its publisher again, or sign your own with "cardscan sign"`,
	FalseAlarms: "The publisher has a new key: get it from them by another route than the card, " +
		"and add it to the key set.",
	Bad:   signedExample + `"version": "2.0.1"`,
	Good:  signedExample + `"version": "2.0.0"`,
	Needs: analysis.NeedsFile,
	Run: func(p *analysis.Pass) {
		if v := analysis.Verification.Of(p); v.Failure != "" {
			at := cmp.Or(p.Root.Field("signatures"), p.Root)
			p.Report(analysis.Note{At: at, Cause: p.Card.Digest() + v.Failure, Message: v.Failure})
		}
	},
}
