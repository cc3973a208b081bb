package rules

import (
	"fmt"

	"cardscan/rules/internal/a2a"
)

var unroutableURL = Rule{
	ID: "CARD-004", Name: "unroutable-url", Severity: High,
	Summary: "An endpoint's host is loopback, unspecified, private, link-local or a private name.",
	Why: "The card names the address that the server listens on, not the one that clients call. A client fails, or calls " +
		"whatever has that address on its own network. Every IPv4 and IPv6 spelling counts; no name is resolved.",
	Remedy:      "use the address that clients call, or list the host under allow-hosts",
	Hints:       "An HTTP endpoint at the root of its site.",
	FalseAlarms: "An agent that only serves its own cluster or machine: list the host or range under `allow-hosts`.",
	Bad:         `"supportedInterfaces": [{"url": "http://0.0.0.0:8080", "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}]`,
	Good:        `"supportedInterfaces": [{"url": "https://ferry.example.com/a2a", "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}]`,
	run: func(p *pass) {
		for _, e := range p.endpoints {
			a := e.parsed
			if kind := e.unroutable; kind != "" {
				reach := "no client outside that network"
				if a.IP.IsUnspecified() {
					reach = "no client"
				} else if kind == "a loopback address" {
					reach = "no client on another machine"
				}
				if p.first(e.Address()) {
					n := e.noteOnHost(fmt.Sprintf("%s is %s; %s can reach it", p.Card.show(a.Host), kind, reach))
					n.hint = e.loopbackByDefault()
					p.report(n)
				}
			} else if p.wantsHints() && a.Scheme == "https" && len(a.Path) <= 1 && a.Flaw == "" && e.Protocol() != a2a.GRPC && p.first(e.Address()) {
				p.hint(e.URL, "check that the agent itself answers there", "the endpoint is the root of its site, which often serves something else")
			}
		}
	},
}
