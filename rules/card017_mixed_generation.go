package rules

import (
	"slices"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/jsontree"
)

var mixedGeneration = Rule{
	ID: "CARD-017", Name: "mixed-generation", Severity: Med,
	Summary: "Security is written in a shape that clients of the card's generation drop or refuse.",
	Why: "A client that drops the shape believes that the agent needs no authentication, or loses the scopes. " +
		"Dual cards, as the official SDKs write them, are fine.",
	Remedy:      "write it in the shape of the card's own generation",
	FalseAlarms: "None known.",
	Bad: `"securitySchemes": {"key": {"type": "apiKey", "in": "header", "name": "X-Key"}},` + "\n" +
		`"security": [{"key": []}]`,
	Good: `"securitySchemes": {"key": {"apiKeySecurityScheme": {"location": "header", "name": "X-Key"}}},` + "\n" +
		`"securityRequirements": [{"schemes": {"key": {"list": []}}}]`,
	run: func(p *pass) {
		if p.root.Open() && p.tree.Generation != a2a.Dual {
			return // what the source does not show may make it a dual card
		}
		if old := p.root.Get("authentication"); old != nil && p.ofAnotherGeneration(old) {
			p.report(note{at: old, help: "declare securitySchemes and require them instead",
				message: `"authentication" is from A2A 0.1; clients of this card's generation ignore it`})
		}
		if slices.ContainsFunc(p.tree.Issues, func(i a2a.Issue) bool { return i.Problem == a2a.WrongType && p.inLooseAuthentication(i.Node) }) {
			p.report(note{at: p.root.Get("authentication"), help: "declare securitySchemes and require them instead",
				message: `"authentication" is not in the shape of A2A 0.1, and later clients ignore it`})
		}
		if old := p.root.Get("supportsAuthenticatedExtendedCard"); old != nil && p.ofAnotherGeneration(old) {
			n := note{at: old, message: `"supportsAuthenticatedExtendedCard" is the 0.3 name of capabilities.extendedAgentCard; 1.0 clients drop it`}
			if capabilities := p.root.Field("capabilities"); capabilities.Is(jsontree.Object) {
				n.edits = append(jsontree.Remove(map[*jsontree.Node]bool{old: true}), p.tree.Append(capabilities, old.As("extendedAgentCard")))
			}
			p.report(n)
		}
		for _, scheme := range p.schemes {
			p.checkSchemeForm(scheme)
		}
		for _, list := range p.tree.RequirementLists() {
			p.checkRequirementForm(list)
		}
	},
}

// inLooseAuthentication reports whether n is in the "authentication" of a card that only that member marks as 0.1.
// Its author more likely meant a field of their own, which breaks no client of today.
func (p *pass) inLooseAuthentication(n *jsontree.Node) bool {
	for n.Parent != p.root {
		n = n.Parent
	}
	return n.Key == "authentication" && p.tree.Generation == a2a.V01 && p.root.Get("protocolVersion") == nil
}

func (p *pass) only10() bool { return p.modern() && p.tree.Generation != a2a.Dual }

// ofAnotherGeneration reports whether a member is a security field that this card's clients do not read.
func (p *pass) ofAnotherGeneration(member *jsontree.Node) bool {
	switch member.Key {
	case "authentication":
		return member.Parent == p.root && member.Kind != jsontree.Null && p.tree.Generation != a2a.V01 &&
			!slices.ContainsFunc(p.endpoints, func(e endpoint) bool { return e.Speaks() == "0.1" })
	case "supportsAuthenticatedExtendedCard":
		return p.only10() && member.Parent == p.root && member.True() && p.root.Field("capabilities").Field("extendedAgentCard") == nil
	case "security":
		return p.only10() && member.Is(jsontree.Array)
	case "securityRequirements":
		return !p.modern() && len(member.Elements()) > 0 && member.Parent.Field("security") == nil
	}
	return false
}

func (p *pass) checkSchemeForm(scheme a2a.Scheme) {
	if len(scheme.Bodies) == 0 {
		return
	}
	_, typed := scheme.In(a2a.Typed)
	n := note{at: scheme.Node, proof: byShape, given: []*jsontree.Node{scheme.Node.Field("type")}}
	switch body := scheme.Bodies[0]; {
	case body.Form == a2a.Cased:
		n.message = ` is in the JS SDK's in-memory "$case" form; other clients cannot read it`
	case body.Form == a2a.Typed && p.only10():
		n.message = ` has the 0.3 "type" form on a 1.0 card; JS clients empty it and Go clients fail`
	case !typed && !p.modern():
		n.message = ` has the 1.0 form on an older card; its clients need "type"`
	case body.Type.Type == "mutualTLS" && p.tree.Generation == a2a.V02 && p.root.Get("protocolVersion") != nil:
		n.message = " is mutualTLS, which came with A2A 0.3; 0.2 clients refuse it"
	default:
		return
	}
	if n.message = p.label(scheme.Node) + n.message; p.modern() {
		n.edits = p.tree.Rewrap(scheme)
	}
	p.report(n)
}

func (p *pass) checkRequirementForm(list *jsontree.Node) {
	n := note{at: list}
	switch old := list.Name() == "security"; {
	case old && p.ofAnotherGeneration(list):
		n.message, n.edits = ` is the 0.3 name of "securityRequirements"; Go and JS clients drop it`, p.tree.Renest(list)
	case p.ofAnotherGeneration(list):
		n.message = ` is the 1.0 name of "security"; this card's clients drop it`
	case !old && p.modern() && slices.ContainsFunc(list.Items, a2a.Bare):
		n.message, n.edits = ` has bare scope lists where 1.0 has {"schemes": {NAME: {"list": […]}}}; clients lose the scopes`, p.tree.Renest(list)
	case old && slices.ContainsFunc(list.Items, a2a.Nested):
		n.message = " has the 1.0 form under the 0.3 name; clients refuse it"
	default:
		return
	}
	n.message = p.label(list) + n.message
	p.report(n)
}
