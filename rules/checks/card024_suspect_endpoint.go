package checks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cardscan/rules/analysis"
	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/endpoint"
)

var suspectEndpoint = analysis.Rule{
	ID: "CARD-024", Name: "suspect-endpoint", Severity: analysis.Med,
	Summary: "An endpoint is a placeholder, a development address, no A2A endpoint, or on another domain than the first.",
	Why: "The URL looks well formed, but no agent answers there, or none for long. The rule knows unfilled " +
		"templates, tunnels, IANA's special-purpose addresses, names such as 127.0.0.1.nip.io, code-hosting pages, " +
		"the paths of cards, of methods and of MCP servers, and a scheme that the binding cannot use. " +
		"Interfaces on two registered domains have two owners as far as a client can tell: some clients refuse the " +
		"card, and others send their token to both.",
	Remedy: "use the base address at which the agent takes A2A calls",
	Hints: "example.com, and other names and addresses that are reserved for documentation; " +
		"a gRPC address that is written as a URL.",
	FalseAlarms: "A template that is filled in at deployment: add an `ignore`, and scan the result too. " +
		"A server that takes both MCP and A2A calls at one path: add an `ignore`. " +
		"A second domain of your own: list its host under `allow-hosts` or `require.hosts`.",
	Bad:  interfaceAt + `"${AGENT_URL}/a2a", ` + speaksJSONRPC,
	Good: soundInterfaces,
	Run: func(p *analysis.Pass) {
		for _, e := range endpoints.Of(p) {
			switch doubt := doubt(e); {
			case doubt == "" && p.WantsHints():
				hintAtEndpoint(p, e)
			case doubt != "" && p.First(e.Address()):
				n := noteOnAddress(e, p.Quote(e.URL.Text)+" "+doubt)
				n.About = spotsOfAddress(p, e)
				p.Report(n)
			}
		}
		checkDomains(p)
	},
}

// checkDomains reports each registered domain but the first, unless the config names the host.
func checkDomains(p *analysis.Pass) {
	all := endpoints.Of(p)
	if !slices.ContainsFunc(all, func(e endpoint.Endpoint) bool { return e.Parsed.Host != all[0].Parsed.Host }) {
		return // as for most cards; the look-up of a domain is slow
	}
	var first string
	offered := map[string]bool{}
	for _, e := range all {
		repeatsNoInterface := e.Owner == p.Root && len(offered) > 0 && !offered[e.Address()]
		offered[e.Address()] = true
		domain := e.Parsed.RegisteredDomain()
		if domain == "" || e.HostIsDefault() || doubt(e) != "" {
			continue
		}
		first = cmp.Or(first, domain)
		if domain == first || e.Allowed || e.Parsed.Matches(p.Require.Hosts) {
			continue
		}
		n := noteOnHost(e, fmt.Sprintf("the card's interfaces are on both %s and %s; "+
			"some clients refuse it, and others send their token to both", p.Card.Shorten(first), p.Card.Shorten(domain)))
		n.Cause = "domains " + min(first, domain) + " " + max(first, domain) // in any order of the interfaces
		n.Anywhere = true
		n.Help = "serve every interface under one domain, or list the host under allow-hosts"
		if repeatsNoInterface {
			n.StandIns = []analysis.StandIn{{Rule: &generationsDisagree, At: e.URL}}
		}
		p.Report(n)
	}
}

func hintAtEndpoint(p *analysis.Pass, e endpoint.Endpoint) {
	if e.Parsed.Reserved() && !e.Allowed && p.First("reserved "+e.Address()) {
		p.Hint(e.URL, "", "%s is reserved for documentation; no agent answers there", p.Card.Shorten(e.Parsed.Host))
	}
	if e.Protocol() == a2a.GRPC && e.Parsed.Scheme != "" && p.First("gRPC "+e.Address()) {
		p.Hint(e.URL, "write it as host:port",
			"the gRPC address is a URL; the spec allows that, but the Go SDK dials only host:port")
	}
}

func doubt(e endpoint.Endpoint) string {
	a := e.Parsed
	switch {
	case e.Unfilled:
		return "is a placeholder or an unfilled template; no client can call it"
	case strings.Contains(a.Path, "${") || strings.Contains(a.Path, "{{"):
		return "has an unfilled template in its path; calls to it fail"
	case a.CodeHost():
		return "is a page of a code-hosting site; no agent answers there"
	case a.CardFile():
		return "is the address of a card, not of the agent; calls to it fail"
	}
	if doubt := doubtAboutHost(e); doubt != "" || a2a.CoreBinding(e.Protocol()) == "" {
		return doubt // nothing is known of a custom binding's paths and schemes
	}
	switch {
	case a.Method() != "":
		return "ends in the method " + a.Method() + "; clients expect the base address, and add the method themselves"
	case e.Protocol() == a2a.HTTPJSON && a.Resource() != "":
		return "ends in " + a.Resource() + "; clients expect the base address, and add each method's path themselves"
	case a.OtherService() != "":
		return "is the usual path of " + a.OtherService() + ", which does not take A2A calls"
	case !schemeFitsBinding(e) && fault(e) == "":
		return "has a scheme that " + e.Protocol() + " cannot use; calls to it fail"
	}
	return ""
}

func doubtAboutHost(e endpoint.Endpoint) string {
	if e.Allowed || e.Unroutable != "" {
		return ""
	}
	if e.Parsed.Tunnel() {
		return "is a development tunnel; it will close, and somebody else may get the name"
	}
	if purpose := e.Parsed.SpecialPurpose(); purpose != "" {
		return "has an address that IANA reserves for " + purpose + "; no agent answers there"
	}
	if target, ok := e.Parsed.Alias(); ok && (target.Unroutable() != "" || target.SpecialPurpose() != "") {
		return "is a name for " + target.IP.String() + "; clients on the internet cannot reach it"
	}
	return ""
}

func schemeFitsBinding(e endpoint.Endpoint) bool {
	switch e.Parsed.Scheme {
	case "", "https", "http", endpoint.Hole:
		return true
	case "grpc", "grpcs":
		return e.Protocol() == a2a.GRPC
	}
	return e.HasHoles() || !e.Binding.Known()
}
