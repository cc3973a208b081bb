package checks

import (
	"slices"

	"cardscan/rules/analysis"
	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/endpoint"
	"cardscan/rules/internal/jsontree"
)

var mixedGeneration = analysis.Rule{
	ID: "CARD-017", Name: "mixed-generation", Severity: analysis.Med,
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
	Run: func(p *analysis.Pass) {
		if p.Root.Open() && p.Tree.Generation != a2a.Dual {
			return // what the source does not show may make it a dual card
		}
		checkOldAuthentication(p)
		if old := p.Root.Get("supportsAuthenticatedExtendedCard"); old != nil && ofAnotherGeneration(p, old) {
			p.Report(analysis.Note{
				At: old, Edits: moveToCapabilities(p, old),
				Message: `"supportsAuthenticatedExtendedCard" is the 0.3 name of capabilities.extendedAgentCard; ` +
					"1.0 clients drop it",
			})
		}
		for _, scheme := range schemes.Of(p) {
			checkSchemeForm(p, scheme)
		}
		for _, list := range p.Tree.RequirementLists() {
			checkRequirementForm(p, list)
		}
	},
}

func checkOldAuthentication(p *analysis.Pass) {
	old := p.Root.Get("authentication")
	if old == nil {
		return
	}
	n := analysis.Note{At: old, Help: "declare securitySchemes and require them instead"}
	if ofAnotherGeneration(p, old) {
		n.Message = `"authentication" is from A2A 0.1; clients of this card's generation ignore it`
		n.About = analysis.Spots(old)
		p.Report(n)
	}
	if slices.ContainsFunc(p.Tree.Issues, func(issue a2a.Issue) bool {
		return issue.Problem == a2a.WrongType && inLooseAuthentication(p, issue.Node)
	}) {
		n.Message = `"authentication" is not in the shape of A2A 0.1, and later clients ignore it`
		p.Report(n)
	}
}

// inLooseAuthentication reports whether n is in the "authentication" of a card that only that member marks as 0.1.
// Its author more likely meant a field of their own, which breaks no client of today.
func inLooseAuthentication(p *analysis.Pass, n *jsontree.Node) bool {
	for n.Parent != p.Root {
		n = n.Parent
	}
	return n.Key == "authentication" && p.Tree.Generation == a2a.V01 && p.Root.Get("protocolVersion") == nil
}

func only10(p *analysis.Pass) bool { return modern(p) && p.Tree.Generation != a2a.Dual }

// servesBoth reports whether clients of 0.3 and of 1.0 each find an address in the card.
func servesBoth(p *analysis.Pass) bool {
	return p.Tree.Generation == a2a.Dual && !p.Root.Get("url").Empty()
}

// ofAnotherGeneration reports whether a member is a security field that this card's clients do not read.
func ofAnotherGeneration(p *analysis.Pass, member *jsontree.Node) bool {
	switch member.Key {
	case "authentication":
		keptFor01 := slices.ContainsFunc(endpoints.Of(p), func(e endpoint.Endpoint) bool { return e.Speaks() == "0.1" }) ||
			p.Tree.Generation == a2a.Dual && p.Tree.CarriesAuthentication(member)
		return member.Parent == p.Root && member.Kind != jsontree.Null && p.Tree.Generation != a2a.V01 && !keptFor01
	case "supportsAuthenticatedExtendedCard":
		return only10(p) && member.Parent == p.Root && member.True() &&
			p.Root.Field("capabilities").Field("extendedAgentCard") == nil
	case "security":
		return only10(p) && member.Is(jsontree.Array)
	case "securityRequirements":
		return !modern(p) && len(member.Elements()) > 0 && member.Parent.Field("security") == nil
	}
	return false
}

func checkSchemeForm(p *analysis.Pass, scheme a2a.Scheme) {
	if len(scheme.Bodies) == 0 {
		return
	}
	_, typed := scheme.In(a2a.Typed)
	n := analysis.Note{At: scheme.Node, Proof: analysis.ByShape, Given: []*jsontree.Node{scheme.Node.Field("type")}}
	switch body := scheme.Bodies[0]; {
	case body.Form == a2a.Cased:
		n.Message = ` is in the JS SDK's in-memory "$case" form; other clients cannot read it`
		if p.Card.InCode() {
			n.Help = "serve AgentCard.toJSON(card), as in agentCardProvider: async () => AgentCard.toJSON(card)"
		}
	case body.Form == a2a.Typed && only10(p):
		n.Message = ` has the 0.3 "type" form on a 1.0 card; clients refuse the card, or see an empty scheme`
	case !typed && !modern(p):
		n.Message = ` has the 1.0 form on an older card; without "type", clients refuse the card or misread the scheme`
	case body.Type.Type == "mutualTLS" && p.Tree.Generation == a2a.V02 && p.Root.Get("protocolVersion") != nil:
		n.Message = " is mutualTLS, which came with A2A 0.3; 0.2 clients refuse the card"
		n.About = analysis.Spots(scheme.Node.Field("type"))
	case servesBoth(p):
		checkDualScheme(p, scheme, n)
		return
	default:
		return
	}
	n.Message = p.Label(scheme.Node) + n.Message
	if n.About == nil {
		n.About = analysis.Spots(scheme.Node)
	}
	if modern(p) {
		n.Edits = p.Tree.Rewrap(scheme)
	}
	p.Report(n)
}

func checkDualScheme(p *analysis.Pass, scheme a2a.Scheme, n analysis.Note) {
	typed, isTyped := scheme.In(a2a.Typed)
	_, isWrapped := scheme.In(a2a.Wrapped)
	n.About = analysis.Spots(scheme.Node)
	switch {
	case !isWrapped:
		n.Message = " has only the 0.3 form on a dual card; 1.0 clients refuse the card, or see an empty scheme"
		n.Help = "add " + typed.Type.Wrapper + ` beside "type", as "cardscan fix --migrate" does`
		if p.Root.Get("url").Implied() {
			n.Help = "the SDK's support for 0.3 writes it so; to suit both, send a card with both forms by your own route"
		}
	case !isTyped:
		n.Message = " has only the 1.0 form on a dual card; 0.3 clients refuse the card, or misread the scheme"
		n.Help = `add "type" and its fields beside the wrapper`
	case len(typed.Flows()) > 1:
		n.Message = " has several flows in its 0.3 form; 1.0 clients that read that form refuse the card"
		n.Help = "declare one scheme for each flow"
		n.About = analysis.Spots(scheme.Node.Field("flows"))
	case !scheme.FormsAgree():
		n.Message = " says different things in its 0.3 and 1.0 forms; clients disagree on how to authenticate"
		n.Help = "make the fields beside \"type\" repeat those in the wrapper"
		n.Proof = analysis.ByValue
		n.About = nil
	default:
		return
	}
	n.Message = p.Label(scheme.Node) + n.Message
	n.Edits = p.Tree.AddOtherForm(scheme)
	p.Report(n)
}

func checkRequirementForm(p *analysis.Pass, list *jsontree.Node) {
	n := analysis.Note{At: list, About: analysis.Spots(list)}
	switch old := list.Name() == "security"; {
	case old && ofAnotherGeneration(p, list):
		n.Message = ` is the 0.3 name of "securityRequirements"; 1.0 clients drop it, and see no need to authenticate`
		n.Edits = p.Tree.Renest(list)
	case ofAnotherGeneration(p, list):
		n.Message = ` is the 1.0 name of "security"; this card's clients drop it, and see no need to authenticate`
	case !old && modern(p) && slices.ContainsFunc(list.Items, a2a.Bare):
		n.Message = ` has bare scope lists where 1.0 has {"schemes": {NAME: {"list": […]}}}; ` +
			"clients refuse the card, or lose the scopes or the whole requirement"
		n.About = spotsWithin(list)
		n.Edits = p.Tree.Renest(list)
	case old && slices.ContainsFunc(list.Items, a2a.Nested):
		n.Message = " has the 1.0 form under the 0.3 name; clients refuse the card"
		n.About = spotsWithin(list)
	case servesBoth(p):
		checkDualRequirements(p, list)
		return
	default:
		return
	}
	n.Message = p.Label(list) + n.Message
	p.Report(n)
}

func spotsWithin(value *jsontree.Node) []analysis.Spot {
	return analysis.Spots(slices.Collect(value.All())...)
}

func checkDualRequirements(p *analysis.Pass, list *jsontree.Node) {
	otherName := "security"
	otherGeneration := "0.3"
	if list.Name() == "security" {
		otherName = "securityRequirements"
		otherGeneration = "1.0"
	}
	other := list.Parent.Field(otherName)
	n := analysis.Note{At: list, About: analysis.Spots(list), Given: []*jsontree.Node{other}}
	switch {
	case !slices.ContainsFunc(list.Items, a2a.NamesScheme) || other == nil && list.Parent.Open():
		return
	case other.Empty():
		n.Message = ` has no "` + otherName + `" beside it; ` + otherGeneration + " clients see no need to authenticate"
		n.Help = `repeat it as "` + otherName + `"`
		n.Edits = p.Tree.AddOtherList(list)
	case list.Name() == "security" && other.Is(jsontree.Array) && !a2a.Includes(other, list):
		n.Message = ` offers a way in that "securityRequirements" does not; ` +
			"old and new clients authenticate differently"
		n.Help = "make the two lists say the same"
	default:
		return
	}
	n.Message = p.Label(list) + n.Message
	p.Report(n)
}
