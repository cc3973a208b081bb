package checks

import (
	"cardscan/rules/analysis"
	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/jsontree"
)

var missingRequired = analysis.Rule{
	ID: "CARD-014", Name: "missing-required", Severity: analysis.Med,
	Summary: "A field that the card's generation requires is missing or empty.",
	Why: "Lenient clients cope, but strict ones and registries refuse the card. An empty object, such as " +
		"`capabilities: {}`, is fine. A 0.3 card needs `preferredTransport`, since the Go SDK has no default for it.",
	Remedy:      "add the field, with a value",
	FalseAlarms: "The schemas before 1.0 accept an empty string or list in a required field.",
	Bad:         sailingsSkill + `}]`,
	Good:        soundSkills,
	OwnsField:   func(f *a2a.Field) bool { return f.Need == a2a.Required },
	Run: func(p *analysis.Pass) {
		reportMissing(p, "the spec requires it, and strict clients refuse the card")
		if p.Tree.Generation == a2a.V03 {
			checkPreferredTransport(p)
		}
	},
}

// checkPreferredTransport is not part of the 0.3 shape: the spec's text requires the field, but its schema does not,
// so null is no wrong type here, and a misspelt name is CARD-016's.
func checkPreferredTransport(p *analysis.Pass) {
	given := p.Root.Field("preferredTransport")
	url := p.Root.Field("url")
	isBlank := given == nil || given.Empty() && (given.Kind == jsontree.Null || given.Kind == jsontree.String)
	if !isBlank || url.Empty() || p.Tree.Server.Framework != "" { // no argument of a framework adds it
		return
	}
	n := analysis.Note{
		At: p.Root, About: analysis.FieldSpot(p.Root, "preferredTransport"),
		Cause: "preferredTransport", Proof: analysis.ByShape,
		Message: `the card has no "preferredTransport"; the spec requires it, and not every client assumes JSONRPC`,
		Help:    `add "preferredTransport" with the binding of url, which is usually "JSONRPC"`,
	}
	if _, other := otherBindingOfURL(p); other == nil && !p.Card.InCode() {
		n.Edits = []jsontree.Edit{p.Tree.SetPreferredTransport(a2a.JSONRPC)}
	}
	p.Report(n)
}
