package checks

import (
	"cardscan/rules/analysis"
	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/clip"
	"cardscan/rules/internal/jsontree"
)

var missingEssential = analysis.Rule{
	ID: "CARD-013", Name: "missing-essential", Severity: analysis.High,
	Summary: "The card has no name, an interface no binding, a skill no id or name, " +
		"or a security scheme lacks what it needs to work.",
	Why:         "Without these, clients cannot name, call or authenticate to the agent. Many refuse the card.",
	Remedy:      "add the field",
	FalseAlarms: "None known.",
	Bad:         ferryInterface + `"transport": "JSONRPC", "protocolVersion": "1.0"}]`,
	Good:        soundInterfaces,
	OwnsField:   func(f *a2a.Field) bool { return f.Need == a2a.Essential },
	Run: func(p *analysis.Pass) {
		reportMissing(p, "clients cannot work without it")
		for _, scheme := range schemes.Of(p) {
			checkSchemeIsUsable(p, scheme)
		}
	},
}

func checkSchemeIsUsable(p *analysis.Pass, scheme a2a.Scheme) {
	if len(scheme.Bodies) == 0 {
		if scheme.Node.Field("type").Empty() {
			p.Report(analysis.Note{
				At: scheme.Node, About: analysis.Spots(scheme.Node), Cause: "type",
				Help: "say which kind it is: " + schemeKinds(p),
				Message: p.Label(scheme.Node) +
					" does not say what kind of scheme it is; clients cannot authenticate with it",
			})
		}
		return
	}
	body := scheme.Bodies[0]
	flows := body.Node.Field("flows")
	if body.Type.Type == "oauth2" && flows.Is(jsontree.Object) && len(body.Flows()) == 0 {
		p.Report(analysis.Note{
			At: flows, About: analysis.Spots(flows),
			Message: p.Label(flows) + " names no OAuth flow; clients cannot get a token",
		})
	}
}

// schemeKinds lists the kinds of scheme as the card's generation spells them.
func schemeKinds(p *analysis.Pass) string {
	return clip.List(a2a.SchemeTypes(), func(t *a2a.SchemeType) string {
		if modern(p) {
			return t.Wrapper
		}
		return t.Type
	})
}
