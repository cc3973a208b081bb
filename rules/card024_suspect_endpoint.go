package rules

import (
	"strings"

	"cardscan/rules/internal/a2a"
)

var suspectEndpoint = Rule{
	ID: "CARD-024", Name: "suspect-endpoint", Severity: Med,
	Summary:     "An endpoint is a placeholder, an unfilled template, a development tunnel, a card file, a code-hosting page or a method's path.",
	Why:         "The URL looks well formed, but no agent answers there, or none for long.",
	Remedy:      "use the base address at which the agent takes A2A calls",
	Hints:       "example.com and other names that are reserved for documentation.",
	FalseAlarms: "A template that is filled in at deployment: add an `ignore`, and scan the result too.",
	Bad:         `"supportedInterfaces": [{"url": "${AGENT_URL}/a2a", "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}]`,
	Good:        `"supportedInterfaces": [{"url": "https://ferry.example.com/a2a", "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}]`,
	run: func(p *pass) {
		for _, e := range p.endpoints {
			if doubt := e.doubt(); doubt != "" && p.first(e.Address()) {
				p.report(e.noteOnAddress(p.quote(e.URL.Text) + " " + doubt))
			} else if doubt == "" && p.wantsHints() && e.parsed.Reserved() && !e.allowed && p.first(e.Address()) {
				p.hint(e.URL, "", "%s is reserved for documentation; no agent answers there", p.Card.show(e.parsed.Host))
			}
		}
	},
}

func (e endpoint) doubt() string {
	switch a := e.parsed; {
	case e.unfilled:
		return "is a placeholder or an unfilled template; no client can call it"
	case strings.Contains(a.Path, "${") || strings.Contains(a.Path, "{{"):
		return "has an unfilled template in its path; calls to it fail"
	case a.Tunnel() && !e.allowed:
		return "is a development tunnel; it will close, and somebody else may get the name"
	case a.CodeHost():
		return "is a page of a code-hosting site; no agent answers there"
	case a.CardFile():
		return "is the address of a card, not of the agent; calls to it fail"
	case a.Method() != "" && a2a.CoreBinding(e.Protocol()) != "":
		return "ends in the method " + a.Method() + "; clients expect the base address, and add the method themselves"
	}
	return ""
}
