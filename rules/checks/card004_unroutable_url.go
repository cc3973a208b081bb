package checks

import (
	"fmt"
	"slices"
	"strings"

	"cardscan/rules/analysis"
	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/address"
	"cardscan/rules/internal/endpoint"
	"cardscan/rules/internal/jsontree"
)

var unroutableURL = analysis.Rule{
	ID: "CARD-004", Name: "unroutable-url", Severity: analysis.High,
	Summary: "An endpoint's host is loopback, unspecified, private, link-local or a private name.",
	Why: "The card names the address that the server listens on, not the one that clients call. A client fails, or " +
		"calls whatever has that address on its own network. Every IPv4 and IPv6 spelling counts. Private names " +
		"have no domain, or end in .local, .internal, .lan, .corp, .home or the like. No name is resolved. " +
		"A framework's own default, such as ADK's localhost, is MED.",
	Remedy:      "use the address that clients call, or list the host under allow-hosts",
	Hints:       "An HTTP endpoint at the root of its site.",
	FalseAlarms: "An agent that only serves its own cluster or machine: list the host or range under `allow-hosts`.",
	Bad:         interfaceAt + `"http://0.0.0.0:8080", ` + speaksJSONRPC,
	Good:        soundInterfaces,
	Run: func(p *analysis.Pass) {
		for _, e := range endpoints.Of(p) {
			switch {
			case e.Unroutable != "" && p.First(e.Address()):
				n := noteOnHost(e, fmt.Sprintf("%s is %s; %s can reach it",
					p.Card.Shorten(e.Parsed.Host), e.Unroutable, whoCannotReach(e)))
				n.Hint = e.LoopbackByDefault()
				if e.Unroutable == address.PrivateName { // a baseline may hold plain http to a .lan name as CARD-003
					n.Formerly = []analysis.FormerFinding{{Rule: "CARD-003", At: e.URL}}
				}
				n.Help = p.Tree.Server.AddressRemedy
				if isFrameworkDefault(p, e) {
					n.Message += " (this is the default of " + p.Tree.Server.Framework + ")"
					n.Limit = analysis.Med
				}
				p.Report(n)
			case p.WantsHints() && isSiteRoot(e) && p.First(e.Address()):
				p.Hint(e.URL, "check that the agent itself answers there",
					"the endpoint is the root of its site, which often serves something else")
			}
		}
	},
}

// isFrameworkDefault reports whether a framework fills the host in, since the program gives it none.
func isFrameworkDefault(p *analysis.Pass, e endpoint.Endpoint) bool {
	return p.Tree.Server.Framework != "" && !e.HostIsDefault() &&
		slices.ContainsFunc(e.URL.Pieces(), func(piece jsontree.Piece) bool {
			return piece.Span == p.Tree.Server.Defaults && strings.Contains(piece.Text, e.Parsed.Host)
		})
}

func whoCannotReach(e endpoint.Endpoint) string {
	switch {
	case e.Parsed.IP.IsUnspecified():
		return "no client"
	case e.Unroutable == "a loopback address":
		return "no client on another machine"
	}
	return "no client outside that network"
}

func isSiteRoot(e endpoint.Endpoint) bool {
	return e.Parsed.Scheme == "https" && len(e.Parsed.Path) <= 1 && e.Parsed.Flaw == "" && e.Protocol() != a2a.GRPC
}
