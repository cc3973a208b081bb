package rules

import (
	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/jsontree"
)

var missingRequired = Rule{
	ID: "CARD-014", Name: "missing-required", Severity: Med,
	Summary: "A field that the card's generation requires is missing or empty.",
	Why: "Lenient clients cope, but strict ones and registries refuse the card. An empty object, such as " +
		"`capabilities: {}`, is fine. A 0.3 card needs `preferredTransport`, since the Go SDK has no default for it.",
	Remedy:       "add the field, with a value",
	FalseAlarms:  "The schemas before 1.0 accept an empty string or list in a required field.",
	Bad:          sailingsSkill + `}]`,
	Good:         soundSkills,
	supersededBy: []*Rule{&wrongType},
	ownsField:    func(f *a2a.Field) bool { return f.Need == a2a.Required },
	run: func(p *pass) {
		p.reportMissing("the spec requires it, and strict clients refuse the card")
		if p.tree.Generation == a2a.V03 {
			p.checkPreferredTransport()
		}
	},
}

// checkPreferredTransport is not part of the 0.3 shape: the spec's text requires the field, but its schema does not,
// so null is no wrong type here, and a misspelt name is CARD-016's.
func (p *pass) checkPreferredTransport() {
	given := p.root.Field("preferredTransport")
	url := p.root.Field("url")
	isBlank := given == nil || given.Empty() && (given.Kind == jsontree.Null || given.Kind == jsontree.String)
	if !isBlank || url.Empty() {
		return
	}
	n := note{
		at: p.root, about: []spot{{p.root, "preferredTransport"}}, cause: "preferredTransport", proof: byShape,
		message: `the card has no "preferredTransport"; the spec requires it, and not every client assumes JSONRPC`,
		help:    `add "preferredTransport" with the binding of url, which is usually "JSONRPC"`,
	}
	if _, disputed := p.otherBindingOfURL(); !disputed && !p.Card.inCode() {
		n.edits = []jsontree.Edit{p.tree.SetPreferredTransport(a2a.JSONRPC)}
	}
	p.report(n)
}
