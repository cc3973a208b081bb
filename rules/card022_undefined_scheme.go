package rules

import (
	"fmt"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/clip"
	"cardscan/rules/internal/jsontree"
)

var undefinedScheme = Rule{
	ID: "CARD-022", Name: "undefined-scheme", Severity: High,
	Summary:     "A security requirement names a scheme that the card does not declare.",
	Why:         "A client knows that it must authenticate, but not how.",
	Remedy:      "declare the scheme in securitySchemes, or correct its name",
	Hints:       "An OAuth scope that no flow declares; a scheme that nothing requires.",
	FalseAlarms: "None known.",
	Bad: `"securitySchemes": {"bearer": {"httpAuthSecurityScheme": {"scheme": "bearer"}}},` + "\n" +
		`"securityRequirements": [{"schemes": {"token": {"list": []}}}]`,
	Good: `"securitySchemes": {"bearer": {"httpAuthSecurityScheme": {"scheme": "bearer"}}},` + "\n" +
		`"securityRequirements": [{"schemes": {"bearer": {"list": []}}}]`,
	supersededBy: []*Rule{&wrongType},
	run: func(p *pass) {
		required := map[string]bool{}
		scopes := p.declaredScopes()
		for _, list := range p.tree.RequirementLists() {
			for _, requirement := range list.Items {
				for _, demand := range a2a.Demands(requirement) {
					p.checkDemand(demand, !p.undeclared(demand.Key), required[demand.Key], scopes[demand.Key])
					required[demand.Key] = true
				}
			}
		}
		for _, scheme := range schemes.Of(p) {
			if !required[scheme.Node.Key] && p.wantsHints() && !p.root.Open() {
				n := hintNote(scheme.Node, "name it in a security requirement",
					"nothing requires the scheme %s, so clients will not use it", p.quote(scheme.Node.Key))
				n.given = []*jsontree.Node{
					p.root.Field("securityRequirements"), p.root.Field("security"), p.root.Field("skills"),
				}
				p.report(n)
			}
		}
	},
}

// undeclared reports whether the card is proven to declare no scheme of that name.
func (p *pass) undeclared(name string) bool {
	defined := p.root.Field("securitySchemes")
	if defined == nil {
		return !p.root.Open()
	}
	return defined.Get(name) == nil && defined.Certainty == jsontree.Known
}

func (p *pass) checkDemand(demand *jsontree.Node, declared, seen bool, scopes map[string]bool) {
	defined := p.root.Field("securitySchemes")
	if !declared && !seen {
		n := note{at: demand, span: demand.KeySpan, cause: "scheme " + demand.Key, anywhere: true}
		n.message = fmt.Sprintf("the scheme %s is required but not declared; clients cannot tell how to authenticate",
			p.quote(demand.Key))
		if !defined.Empty() && defined.Kind != jsontree.Object {
			n.standIns = append(n.standIns, standIn{&wrongType, defined})
		}
		if demand.Kind < jsontree.Array || demand.Key == "schemes" { // a scalar, where scopes belong
			n.standIns = append(n.standIns, standIn{&wrongType, demand})
		}
		if len(defined.Members()) > 0 {
			names := clip.List(defined.Items, func(scheme *jsontree.Node) string { return p.quote(scheme.Key) })
			n.help = "declare it, or use one of " + names
		}
		p.report(n)
	}
	for _, scope := range a2a.Scopes(demand) {
		if scopes != nil && defined.Get(demand.Key).Known() && !scopes[scope.Str()] && p.first(scope.Str()) {
			p.hint(scope, "add it to the flow's scopes",
				"no flow of the scheme declares the scope %s", p.quote(scope.Str()))
		}
	}
}

// declaredScopes has the scopes of each OAuth scheme, when hints are wanted.
func (p *pass) declaredScopes() map[string]map[string]bool {
	if !p.wantsHints() {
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
