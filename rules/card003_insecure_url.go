package rules

import (
	"fmt"
	"slices"
	"strings"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/address"
	"cardscan/rules/internal/jsontree"
)

var insecureURL = Rule{
	ID: "CARD-003", Name: "insecure-url", Severity: High, Security: true,
	Summary: "An endpoint is missing, relative, malformed or not TLS, " +
		"or a token, authorization, OpenID or jku URL is not https.",
	Why: "Clients cannot call a broken address, and over plain HTTP anyone on the path can read and alter tasks and " +
		"credentials. A gRPC host:port and wss:// are fine.",
	Remedy:       "use an absolute https:// URL",
	FalseAlarms:  "A service mesh that adds TLS itself: list the host under `allow-hosts`.",
	Bad:          interfaceAt + `"http://ferry.example.com/a2a", ` + speaksJSONRPC,
	Good:         interfaceAt + `"ferry.example.com:443", "protocolBinding": "GRPC", "protocolVersion": "1.0"}]`,
	supersededBy: []*Rule{&noInterfaces, &unroutableURL, &wrongType, &suspectEndpoint},
	ownsField:    func(f *a2a.Field) bool { return f.Name == "url" && f.Need == a2a.Essential },
	run: func(p *pass) {
		p.reportMissing("clients have no address to call", p.noEndpointAtAll()...)
		url := p.root.Get("url")
		if p.tree.Generation == a2a.Dual && url.Is(jsontree.String) && strings.TrimSpace(url.Text) == "" {
			p.report(note{
				at: url, about: spots(url), message: "url is empty; clients older than 1.0 have no address to call",
			})
		}
		for _, e := range endpoints.Of(p) {
			fault := e.fault()
			if fault == "" || e.loopbackByDefault() || !p.first(e.Address()) {
				continue
			}
			n := e.noteOnScheme(p.quote(e.URL.Text) + " " + fault)
			n.about = p.spotsOfAddress(e)
			if e.unroutable != "" {
				n.standIns = []standIn{{&unroutableURL, e.firstURL}}
			} else if e.unfilled {
				n.standIns = []standIn{{&suspectEndpoint, e.firstURL}}
			}
			p.report(n)
		}
		for _, url := range p.authURLs() {
			p.requireHTTPS(url, url.Name(), url.Str())
		}
		for _, s := range signatures.Of(p) {
			p.requireHTTPS(s.protected, "jku", s.header.Get("jku").Str())
			unprotected := s.node.Field("header").Get("jku")
			p.requireHTTPS(unprotected, "jku", unprotected.Str())
		}
	},
}

// spotsOfAddress returns the endpoint's URL, and the top-level one if that repeats it.
func (p *pass) spotsOfAddress(e endpoint) []spot {
	if top := (a2a.Endpoint{URL: p.root.Field("url")}); top.URL != e.URL && top.Address() == e.Address() {
		return spots(e.URL, top.URL)
	}
	return spots(e.URL)
}

func (e endpoint) fault() string {
	switch a := e.parsed; {
	case e.hasHoles() && !slices.Contains(plainSchemes, a.Scheme):
		return ""
	case a.Template && a.Host == "" && !e.hasHoles():
		return "is an unfilled template; no client can call it"
	case a.Flaw != "":
		return a.Flaw + "; no client can call it"
	case e.encrypted(), e.allowed && slices.Contains(plainSchemes, a.Scheme):
		return ""
	case a.Scheme == "":
		return "has no https://; only a gRPC address may be a bare host:port"
	case !slices.Contains(plainSchemes, a.Scheme):
		return "is not an https URL; no client can call it"
	}
	return "is not TLS; anyone on the path can read and alter the calls"
}

// authURLs lists the addresses that a client sends credentials to, or learns them from.
func (p *pass) authURLs() []*jsontree.Node {
	var urls []*jsontree.Node
	for _, scheme := range schemes.Of(p) {
		for _, body := range scheme.Bodies {
			urls = append(urls, body.Node.Field("openIdConnectUrl"), body.Node.Field("oauth2MetadataUrl"))
			for _, flow := range body.Flows() {
				urls = append(urls, flow.Field("authorizationUrl"), flow.Field("deviceAuthorizationUrl"),
					flow.Field("tokenUrl"), flow.Field("refreshUrl"))
			}
		}
	}
	return slices.DeleteFunc(urls, func(url *jsontree.Node) bool { return url == nil })
}

func (p *pass) requireHTTPS(at *jsontree.Node, name, url string) {
	if strings.TrimSpace(url) == "" {
		return
	}
	a := address.Parse(url)
	safe := a.Scheme == "https" || a.Scheme == "http" && a.Matches(p.AllowHosts)
	if safe && a.Flaw == "" || !p.first(name+" "+url) {
		return
	}
	n := note{at: at, cause: name + url, anywhere: true, message: fmt.Sprintf(
		"%s %s is not an https URL; credentials or keys can be read or swapped on the way", name, p.quote(url))}
	if !at.Known() { // in code, where a token URL is often built from a base that is not known
		e := newEndpoint(a2a.Endpoint{URL: at}, p.AllowHosts)
		if e.hasHoles() && (e.parsed.Scheme != "http" || e.allowed) {
			return
		}
		n.proof = e.noteOnScheme("").proof
		n.hint = e.loopbackByDefault()
	}
	p.report(n)
}
