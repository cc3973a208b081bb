package rules

import "strings"

var weakAuth = Rule{
	ID: "CARD-023", Name: "weak-auth", Severity: Med, Security: true,
	Summary: "The card offers the OAuth implicit or password flow, or takes an API key in the query.",
	Why: "The implicit flow puts tokens in URLs, the password flow hands the user's password to the client, " +
		"and a key in the query ends up in logs. A2A 1.0 deprecates both flows.",
	Remedy:      "use the authorizationCode, clientCredentials or deviceCode flow, and send keys in a header",
	Hints:       "No authentication at all.",
	FalseAlarms: "A partner's scheme that you cannot change: add an `ignore` with the reason.",
	Bad:         `"securitySchemes": {"key": {"apiKeySecurityScheme": {"location": "query", "name": "key"}}}`,
	Good:        `"securitySchemes": {"key": {"apiKeySecurityScheme": {"location": "header", "name": "X-Key"}}}`,
	run: func(p *pass) {
		for _, scheme := range p.schemes {
			for _, body := range scheme.Bodies {
				if place := body.KeyPlace(); body.Type.Type == "apiKey" && strings.EqualFold(strings.TrimSpace(place.Str()), "query") && p.first("key "+scheme.Node.Key) {
					p.flag(place, "the API key goes in the query, so it ends up in logs and browser histories")
				}
				for _, flow := range body.Flows() {
					harm, weak := weakFlows[flow.Name()]
					if cause := flow.Name() + flow.Field("tokenUrl").Str() + flow.Field("authorizationUrl").Str(); weak && p.first(cause) {
						p.report(note{at: flow, proof: byShape, cause: cause, anywhere: true, message: "the OAuth " + flow.Name() + " flow " + harm})
					}
				}
			}
		}
		if p.root.Field("securitySchemes").Empty() && p.root.Get("authentication").Empty() {
			n := hintNote(p.root, "declare securitySchemes, unless the agent is open to all",
				"the card declares no authentication")
			n.proof = byShape
			p.report(n)
		}
	},
}

var weakFlows = map[string]string{
	"implicit": "puts tokens in URLs, where they leak",
	"password": "hands the user's password to the client",
}
