package rules

import (
	"cmp"

	"cardscan/rules/internal/jsontree"
)

var unsigned = Rule{
	ID: "CARD-006", Name: "unsigned", Severity: Med,
	Summary:      "The card has no signatures.",
	Why:          "Without a signature a client cannot tell the publisher's card from an altered copy.",
	Remedy:       `sign it with "cardscan sign", or set unsigned: LOW under rules`,
	FalseAlarms:  "A card that is signed at deployment, or whose clients check no signatures: set `unsigned: LOW`.",
	Bad:          "// without signatures",
	Good:         soundSignatures,
	needs:        needsJSONCard,
	supersededBy: []*Rule{&wrongType, &signatureInvalid},
	run: func(p *pass) {
		list := p.root.Field("signatures")
		if p.Card.Signed() {
			return
		}
		n := note{at: p.root, cause: "unsigned"}
		n.message = "the card is not signed; clients cannot tell who published it"
		if list != nil && list.Kind != jsontree.Array && list.Kind != jsontree.Null {
			n.standIns = append(n.standIns, standIn{&wrongType, list})
		}
		if p.Keys != nil {
			n.standIns = append(n.standIns, standIn{&signatureInvalid, cmp.Or(list, p.root)})
		}
		if len(list.Elements()) > 0 {
			n.message = "the card has " + p.quote(list.Key) + ` where it needs "signatures"; clients find no signature`
			n.help = `rename it to "signatures"`
			n.edits = []jsontree.Edit{jsontree.Rename(list, "signatures")}
		}
		p.report(n)
	},
}
