package checks

import (
	"fmt"

	"cardscan/rules/analysis"
	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/clip"
	"cardscan/rules/internal/jsontree"
)

var undefinedScheme = analysis.Rule{
	ID: "CARD-022", Name: "undefined-scheme", Severity: analysis.High,
	Summary:     "A security requirement names a scheme that the card does not declare.",
	Why:         "A client knows that it must authenticate, but not how.",
	Remedy:      "declare the scheme in securitySchemes, or correct its name",
	Hints:       "An OAuth scope that no flow declares; a scheme that nothing requires.",
	FalseAlarms: "None known.",
	Bad: `"securitySchemes": {"bearer": {"httpAuthSecurityScheme": {"scheme": "bearer"}}},` + "\n" +
		`"securityRequirements": [{"schemes": {"token": {"list": []}}}]`,
	Good: `"securitySchemes": {"bearer": {"httpAuthSecurityScheme": {"scheme": "bearer"}}},` + "\n" +
		`"securityRequirements": [{"schemes": {"bearer": {"list": []}}}]`,
	Run: func(p *analysis.Pass) {
		required := map[string]bool{}
		scopes := declaredScopes(p)
		for _, list := range p.Tree.RequirementLists() {
			for _, requirement := range list.Items {
				for _, demand := range a2a.Demands(requirement) {
					checkDemand(p, demand, scopes[demand.Key])
					required[demand.Key] = true
				}
			}
		}
		for _, scheme := range schemes.Of(p) {
			if !required[scheme.Node.Key] && p.WantsHints() && !p.Root.Open() {
				n := analysis.HintNote(scheme.Node, "name it in a security requirement",
					"nothing requires the scheme %s, so clients will not use it", p.Quote(scheme.Node.Key))
				n.Given = []*jsontree.Node{
					p.Root.Field("securityRequirements"), p.Root.Field("security"), p.Root.Field("skills"),
				}
				p.Report(n)
			}
		}
	},
}

func checkDemand(p *analysis.Pass, demand *jsontree.Node, scopes map[string]bool) {
	defined := p.Root.Field("securitySchemes")
	showsAllSchemes := defined == nil && !p.Root.Open() || defined != nil && defined.Certainty == jsontree.Known
	if showsAllSchemes && defined.Get(demand.Key) == nil {
		n := analysis.Note{At: demand, Span: demand.KeySpan, Cause: "scheme " + demand.Key, Anywhere: true}
		n.Message = fmt.Sprintf("the scheme %s is required but not declared; clients cannot tell how to authenticate",
			p.Quote(demand.Key))
		if !defined.Empty() && defined.Kind != jsontree.Object {
			n.StandIns = append(n.StandIns, analysis.StandIn{Rule: &wrongType, At: defined})
		}
		if demand.Kind < jsontree.Array || demand.Key == "schemes" { // a scalar, where scopes belong
			n.StandIns = append(n.StandIns, analysis.StandIn{Rule: &wrongType, At: demand})
		}
		if len(defined.Members()) > 0 {
			names := clip.List(defined.Items, func(scheme *jsontree.Node) string { return p.Quote(scheme.Key) })
			n.Help = "declare it, or use one of " + names
		}
		p.Report(n)
	}
	for _, scope := range a2a.Scopes(demand) {
		if scopes != nil && defined.Get(demand.Key).Known() && !scopes[scope.Str()] && p.First(scope.Str()) {
			p.Hint(scope, "add it to the flow's scopes",
				"no flow of the scheme declares the scope %s", p.Quote(scope.Str()))
		}
	}
}

// declaredScopes has the scopes of each OAuth scheme, when hints are wanted.
func declaredScopes(p *analysis.Pass) map[string]map[string]bool {
	if !p.WantsHints() {
		return nil
	}
	byScheme := map[string]map[string]bool{}
	for _, scheme := range schemes.Of(p) {
		scopes := map[string]bool{}
		for _, body := range scheme.Bodies {
			for _, flow := range body.Flows() {
				byScheme[scheme.Node.Key] = scopes
				for _, scope := range flow.Field("scopes").Members() {
					scopes[scope.Key] = true
				}
			}
		}
	}
	return byScheme
}
