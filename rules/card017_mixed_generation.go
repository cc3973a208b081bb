package rules

import (
	"slices"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/jsontree"
)

var mixedGeneration = Rule{
	ID: "CARD-017", Name: "mixed-generation", Severity: Med,
	Summary: "Security is written in a shape that clients of the card's generation drop or refuse.",
	Why: "Some clients refuse the whole card. Others drop the shape, and then believe that the agent needs no " +
		"authentication, or lose the scopes. A dual card needs each scheme and each requirement in both shapes. " +
		"The dual cards that the Go and JS SDKs write lack some of that.",
	Remedy:      "write it in the shape of the card's own generation, or of both for a dual card",
	FalseAlarms: "None known.",
	Bad: `"securitySchemes": {"key": {"type": "apiKey", "in": "header", "name": "X-Key"}},` + "\n" +
		`"security": [{"key": []}]`,
	Good: `"securitySchemes": {"key": {"apiKeySecurityScheme": {"location": "header", "name": "X-Key"}}},` + "\n" +
		`"securityRequirements": [{"schemes": {"key": {"list": []}}}]`,
	run: func(p *pass) {
		if p.root.Open() && p.tree.Generation != a2a.Dual {
			return // what the source does not show may make it a dual card
		}
		p.checkOldAuthentication()
		if old := p.root.Get("supportsAuthenticatedExtendedCard"); old != nil && p.ofAnotherGeneration(old) {
			p.report(note{
				at: old, edits: p.moveToCapabilities(old),
				message: `"supportsAuthenticatedExtendedCard" is the 0.3 name of capabilities.extendedAgentCard; ` +
					"1.0 clients drop it",
			})
		}
		for _, scheme := range schemes.Of(p) {
			p.checkSchemeForm(scheme)
		}
		for _, list := range p.tree.RequirementLists() {
			p.checkRequirementForm(list)
		}
	},
}

func (p *pass) checkOldAuthentication() {
	old := p.root.Get("authentication")
	if old == nil {
		return
	}
	n := note{at: old, help: "declare securitySchemes and require them instead"}
	if p.ofAnotherGeneration(old) {
		n.message = `"authentication" is from A2A 0.1; clients of this card's generation ignore it`
		n.about = spots(old)
		p.report(n)
	}
	if slices.ContainsFunc(p.tree.Issues, func(issue a2a.Issue) bool {
		return issue.Problem == a2a.WrongType && p.inLooseAuthentication(issue.Node)
	}) {
		n.message = `"authentication" is not in the shape of A2A 0.1, and later clients ignore it`
		p.report(n)
	}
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

// servesBoth reports whether clients of 0.3 and of 1.0 each find an address in the card.
func (p *pass) servesBoth() bool { return p.tree.Generation == a2a.Dual && !p.root.Get("url").Empty() }

// ofAnotherGeneration reports whether a member is a security field that this card's clients do not read.
func (p *pass) ofAnotherGeneration(member *jsontree.Node) bool {
	switch member.Key {
	case "authentication":
		keptFor01 := slices.ContainsFunc(endpoints.Of(p), func(e endpoint) bool { return e.Speaks() == "0.1" }) ||
			p.tree.Generation == a2a.Dual && p.tree.CarriesAuthentication(member)
		return member.Parent == p.root && member.Kind != jsontree.Null && p.tree.Generation != a2a.V01 && !keptFor01
	case "supportsAuthenticatedExtendedCard":
		return p.only10() && member.Parent == p.root && member.True() &&
			p.root.Field("capabilities").Field("extendedAgentCard") == nil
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
		n.message = ` has the 0.3 "type" form on a 1.0 card; clients refuse the card, or see an empty scheme`
	case !typed && !p.modern():
		n.message = ` has the 1.0 form on an older card; without "type", clients refuse the card or misread the scheme`
	case body.Type.Type == "mutualTLS" && p.tree.Generation == a2a.V02 && p.root.Get("protocolVersion") != nil:
		n.message = " is mutualTLS, which came with A2A 0.3; 0.2 clients refuse the card"
		n.about = spots(scheme.Node.Field("type"))
	case p.servesBoth():
		p.checkDualScheme(scheme, n)
		return
	default:
		return
	}
	n.message = p.label(scheme.Node) + n.message
	if n.about == nil {
		n.about = spots(scheme.Node)
	}
	if p.modern() {
		n.edits = p.tree.Rewrap(scheme)
	}
	p.report(n)
}

func (p *pass) checkDualScheme(scheme a2a.Scheme, n note) {
	typed, isTyped := scheme.In(a2a.Typed)
	_, isWrapped := scheme.In(a2a.Wrapped)
	n.about = spots(scheme.Node)
	switch {
	case !isWrapped:
		n.message = " has only the 0.3 form on a dual card; 1.0 clients refuse the card, or see an empty scheme"
		n.help = "add " + typed.Type.Wrapper + ` beside "type", as "cardscan fix --migrate" does`
	case !isTyped:
		n.message = " has only the 1.0 form on a dual card; 0.3 clients refuse the card, or misread the scheme"
		n.help = `add "type" and its fields beside the wrapper`
	case len(typed.Flows()) > 1:
		n.message = " has several flows in its 0.3 form; 1.0 clients that read that form refuse the card"
		n.help = "declare one scheme for each flow"
		n.about = spots(scheme.Node.Field("flows"))
	case !scheme.FormsAgree():
		n.message = " says different things in its 0.3 and 1.0 forms; clients disagree on how to authenticate"
		n.help = "make the fields beside \"type\" repeat those in the wrapper"
		n.proof = byValue
		n.about = nil
	default:
		return
	}
	n.message = p.label(scheme.Node) + n.message
	n.edits = p.tree.AddOtherForm(scheme)
	p.report(n)
}

func (p *pass) checkRequirementForm(list *jsontree.Node) {
	n := note{at: list, about: spots(list)}
	switch old := list.Name() == "security"; {
	case old && p.ofAnotherGeneration(list):
		n.message = ` is the 0.3 name of "securityRequirements"; 1.0 clients drop it, and see no need to authenticate`
		n.edits = p.tree.Renest(list)
	case p.ofAnotherGeneration(list):
		n.message = ` is the 1.0 name of "security"; this card's clients drop it, and see no need to authenticate`
	case !old && p.modern() && slices.ContainsFunc(list.Items, a2a.Bare):
		n.message = ` has bare scope lists where 1.0 has {"schemes": {NAME: {"list": […]}}}; ` +
			"clients refuse the card, or lose the scopes or the whole requirement"
		n.about = spotsWithin(list)
		n.edits = p.tree.Renest(list)
	case old && slices.ContainsFunc(list.Items, a2a.Nested):
		n.message = " has the 1.0 form under the 0.3 name; clients refuse the card"
		n.about = spotsWithin(list)
	case p.servesBoth():
		p.checkDualRequirements(list)
		return
	default:
		return
	}
	n.message = p.label(list) + n.message
	p.report(n)
}

func spotsWithin(value *jsontree.Node) []spot { return spots(slices.Collect(value.All())...) }

func (p *pass) checkDualRequirements(list *jsontree.Node) {
	otherName := "security"
	otherGeneration := "0.3"
	if list.Name() == "security" {
		otherName = "securityRequirements"
		otherGeneration = "1.0"
	}
	other := list.Parent.Field(otherName)
	n := note{at: list, about: spots(list), given: []*jsontree.Node{other}}
	switch {
	case !slices.ContainsFunc(list.Items, a2a.NamesScheme) || other == nil && list.Parent.Open():
		return
	case other.Empty():
		n.message = ` has no "` + otherName + `" beside it; ` + otherGeneration + " clients see no need to authenticate"
		n.help = `repeat it as "` + otherName + `"`
		n.edits = p.tree.AddOtherList(list)
	case list.Name() == "security" && other.Is(jsontree.Array) && !a2a.Includes(other, list):
		n.message = ` offers a way in that "securityRequirements" does not; ` +
			"old and new clients authenticate differently"
		n.help = "make the two lists say the same"
	default:
		return
	}
	n.message = p.label(list) + n.message
	p.report(n)
}
