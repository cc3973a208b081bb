package checks

import (
	"slices"
	"strings"

	"cardscan/rules/analysis"
	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/clip"
	"cardscan/rules/internal/jsontree"
)

var weakAuth = analysis.Rule{
	ID: "CARD-023", Name: "weak-auth", Severity: analysis.Med, Security: true,
	Summary: "The card offers the OAuth implicit or password flow, takes an API key in the query, " +
		"or requires two schemes at once that both need the Authorization header.",
	Why: "The implicit flow puts tokens in URLs, the password flow hands the user's password to the client, " +
		"and a key in the query ends up in logs. A2A 1.0 deprecates both flows. " +
		"A client must meet all the schemes of one requirement, and a request has one Authorization header.",
	Remedy:      "use the authorizationCode, clientCredentials or deviceCode flow, and send keys in a header",
	Hints:       "No authentication at all.",
	FalseAlarms: "A partner's scheme that you cannot change: add an `ignore` with the reason.",
	Bad:         `"securitySchemes": {"key": {"apiKeySecurityScheme": {"location": "query", "name": "key"}}}`,
	Good:        `"securitySchemes": {"key": {"apiKeySecurityScheme": {"location": "header", "name": "X-Key"}}}`,
	Run: func(p *analysis.Pass) {
		for _, scheme := range schemes.Of(p) {
			for _, body := range scheme.Bodies {
				checkKeyPlace(p, scheme, body)
				for _, flow := range body.Flows() {
					checkFlow(p, flow)
				}
			}
		}
		checkSharedHeader(p)
		if p.Root.Field("securitySchemes").Empty() && p.Root.Get("authentication").Empty() {
			n := analysis.HintNote(p.Root, "declare securitySchemes, unless the agent is open to all",
				"the card declares no authentication")
			n.Proof = analysis.ByShape
			p.Report(n)
		}
	},
}

func checkKeyPlace(p *analysis.Pass, scheme a2a.Scheme, body a2a.Body) {
	place := body.KeyPlace()
	inQuery := strings.EqualFold(strings.TrimSpace(place.Str()), "query")
	if body.Type.Type == "apiKey" && inQuery && p.First("key "+scheme.Node.Key) {
		p.Flag(place, "the API key goes in the query, so it ends up in logs and browser histories")
	}
}

func checkFlow(p *analysis.Pass, flow *jsontree.Node) {
	var message string
	switch flow.Name() {
	case "implicit":
		message = "the OAuth implicit flow puts tokens in URLs, where they leak"
	case "password":
		message = "the OAuth password flow hands the user's password to the client"
	default:
		return
	}
	cause := flow.Name() + flow.Field("tokenUrl").Str() + flow.Field("authorizationUrl").Str()
	p.Report(analysis.Note{At: flow, Proof: analysis.ByShape, Cause: cause, Anywhere: true, Message: message})
}

// checkSharedHeader reports "and" where "or" was most likely meant.
func checkSharedHeader(p *analysis.Pass) {
	inHeader := map[string]bool{}
	for _, scheme := range schemes.Of(p) {
		inHeader[scheme.Node.Key] = len(scheme.Bodies) > 0 && scheme.Bodies[0].NeedsAuthorizationHeader()
	}
	for _, list := range p.Tree.RequirementLists() {
		for _, requirement := range list.Items {
			var names []string
			for _, demand := range a2a.Demands(requirement) {
				if inHeader[demand.Key] {
					names = append(names, demand.Key)
				}
			}
			if len(names) < 2 {
				continue
			}
			slices.Sort(names)
			p.Report(analysis.Note{
				At: requirement, Proof: analysis.ByShape, Cause: "one header " + strings.Join(names, " "), Anywhere: true,
				Message: p.Label(requirement) + " asks for " + clip.List(names, p.Quote) +
					" at once, and each needs the Authorization header; a client can send only one",
				Help: "if any one of them is enough, give each a requirement of its own",
			})
		}
	}
}
