package rules

import (
	"fmt"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/address"
)

var unroutableURL = Rule{
	ID: "CARD-004", Name: "unroutable-url", Severity: High,
	Summary: "An endpoint's host is loopback, unspecified, private, link-local or a private name.",
	Why: "The card names the address that the server listens on, not the one that clients call. A client fails, or " +
		"calls whatever has that address on its own network. Every IPv4 and IPv6 spelling counts. Private names " +
		"have no domain, or end in .local, .internal, .lan, .corp, .home or the like. No name is resolved.",
	Remedy:      "use the address that clients call, or list the host under allow-hosts",
	Hints:       "An HTTP endpoint at the root of its site.",
	FalseAlarms: "An agent that only serves its own cluster or machine: list the host or range under `allow-hosts`.",
	Bad:         interfaceAt + `"http://0.0.0.0:8080", ` + speaksJSONRPC,
	Good:        soundInterfaces,
	run: func(p *pass) {
		for _, e := range endpoints.Of(p) {
			switch {
			case e.unroutable != "" && p.first(e.Address()):
				n := e.noteOnHost(fmt.Sprintf("%s is %s; %s can reach it",
					p.Card.show(e.parsed.Host), e.unroutable, e.whoCannotReach()))
				n.hint = e.loopbackByDefault()
				if e.unroutable == address.PrivateName { // a baseline may hold plain http to a .lan name as CARD-003
					n.formerly = []formerFinding{{rule: "CARD-003", at: e.URL}}
				}
				p.report(n)
			case p.wantsHints() && e.isSiteRoot() && p.first(e.Address()):
				p.hint(e.URL, "check that the agent itself answers there",
					"the endpoint is the root of its site, which often serves something else")
			}
		}
	},
}

func (e endpoint) whoCannotReach() string {
	switch {
	case e.parsed.IP.IsUnspecified():
		return "no client"
	case e.unroutable == "a loopback address":
		return "no client on another machine"
	}
	return "no client outside that network"
}

func (e endpoint) isSiteRoot() bool {
	return e.parsed.Scheme == "https" && len(e.parsed.Path) <= 1 && e.parsed.Flaw == "" && e.Protocol() != a2a.GRPC
}
