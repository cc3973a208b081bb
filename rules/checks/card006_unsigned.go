package checks

import (
	"cmp"

	"cardscan/rules/analysis"
	"cardscan/rules/internal/jsontree"
)

var unsigned = analysis.Rule{
	ID: "CARD-006", Name: "unsigned", Severity: analysis.Med,
	Summary:     "The card has no signatures.",
	Why:         "Without a signature a client cannot tell the publisher's card from an altered copy.",
	Remedy:      `sign it with "cardscan sign", or set unsigned: LOW under rules`,
	FalseAlarms: "A card that is signed at deployment, or whose clients check no signatures: set `unsigned: LOW`.",
	Bad:         "// without signatures",
	Good:        soundSignatures,
	Needs:       analysis.NeedsJSONCard,
	Run: func(p *analysis.Pass) {
		list := p.Root.Field("signatures")
		if p.Card.Signed() {
			return
		}
		n := analysis.Note{At: p.Root, Cause: "unsigned"}
		n.Message = "the card is not signed; clients cannot tell who published it"
		if list != nil && list.Kind != jsontree.Array && list.Kind != jsontree.Null {
			n.StandIns = append(n.StandIns, analysis.StandIn{Rule: &wrongType, At: list})
		}
		if p.Keys != nil {
			n.StandIns = append(n.StandIns, analysis.StandIn{Rule: &signatureInvalid, At: cmp.Or(list, p.Root)})
		}
		if len(list.Elements()) > 0 {
			n.Message = "the card has " + p.Quote(list.Key) + ` where it needs "signatures"; clients find no signature`
			n.Help = `rename it to "signatures"`
			n.Edits = []jsontree.Edit{jsontree.Rename(list, "signatures")}
		}
		p.Report(n)
	},
}
