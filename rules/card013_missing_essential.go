package rules

import (
	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/clip"
	"cardscan/rules/internal/jsontree"
)

var missingEssential = Rule{
	ID: "CARD-013", Name: "missing-essential", Severity: High,
	Summary: "The card has no name, an interface no binding, a skill no id or name, " +
		"or a security scheme lacks what it needs to work.",
	Why:          "Without these, clients cannot name, call or authenticate to the agent. Many refuse the card.",
	Remedy:       "add the field",
	FalseAlarms:  "None known.",
	Bad:          ferryInterface + `"transport": "JSONRPC", "protocolVersion": "1.0"}]`,
	Good:         soundInterfaces,
	supersededBy: []*Rule{&wrongType},
	ownsField:    func(f *a2a.Field) bool { return f.Need == a2a.Essential },
	run: func(p *pass) {
		p.reportMissing("clients cannot work without it")
		for _, scheme := range schemes.Of(p) {
			p.checkSchemeIsUsable(scheme)
		}
	},
}

func (p *pass) checkSchemeIsUsable(scheme a2a.Scheme) {
	if len(scheme.Bodies) == 0 {
		if scheme.Node.Field("type").Empty() {
			p.report(note{
				at: scheme.Node, about: spots(scheme.Node), cause: "type",
				help: "say which kind it is: " + p.schemeKinds(),
				message: p.label(scheme.Node) +
					" does not say what kind of scheme it is; clients cannot authenticate with it",
			})
		}
		return
	}
	body := scheme.Bodies[0]
	flows := body.Node.Field("flows")
	if body.Type.Type == "oauth2" && flows.Is(jsontree.Object) && len(body.Flows()) == 0 {
		p.report(note{
			at: flows, about: spots(flows),
			message: p.label(flows) + " names no OAuth flow; clients cannot get a token",
		})
	}
}

// schemeKinds lists the kinds of scheme as the card's generation spells them.
func (p *pass) schemeKinds() string {
	return clip.List(a2a.SchemeTypes(), func(t *a2a.SchemeType) string {
		if p.modern() {
			return t.Wrapper
		}
		return t.Type
	})
}
