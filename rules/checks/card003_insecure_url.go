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
	"cardscan/rules/internal/spelling"
)

var insecureURL = analysis.Rule{
	ID: "CARD-003", Name: "insecure-url", Severity: analysis.High, Security: true,
	Summary: "An endpoint is missing, relative, malformed or not TLS, " +
		"or a token, authorization, OpenID or jku URL is not https.",
	Why: "Clients cannot call a broken address, and over plain HTTP anyone on the path can read and alter tasks and " +
		"credentials. A gRPC host:port and wss:// are fine.",
	Remedy:      "use an absolute https:// URL",
	FalseAlarms: "A service mesh that adds TLS itself: list the host under `allow-hosts`.",
	Bad:         interfaceAt + `"http://ferry.example.com/a2a", ` + speaksJSONRPC,
	Good:        interfaceAt + `"ferry.example.com:443", "protocolBinding": "GRPC", "protocolVersion": "1.0"}]`,
	OwnsField:   func(f *a2a.Field) bool { return f.Name == "url" && f.Need == a2a.Essential },
	Run: func(p *analysis.Pass) {
		reportMissing(p, "clients have no address to call", noEndpointAtAll(p)...)
		url := p.Root.Get("url")
		if p.Tree.Generation == a2a.Dual && url.Is(jsontree.String) && strings.TrimSpace(url.Text) == "" {
			p.Report(analysis.Note{
				At: url, About: analysis.Spots(url), Message: "url is empty; clients older than 1.0 have no address to call",
			})
		}
		for _, e := range endpoints.Of(p) {
			fault := fault(e)
			if fault == "" || e.LoopbackByDefault() || !p.First(e.Address()) {
				continue
			}
			n := noteOnScheme(e, p.Quote(e.URL.Text)+" "+fault)
			n.About, n.Help = spotsOfAddress(p, e), p.Tree.Server.AddressRemedy
			if e.Unroutable != "" {
				n.StandIns = []analysis.StandIn{{Rule: &unroutableURL, At: e.FirstURL}}
			} else if e.Unfilled {
				n.StandIns = []analysis.StandIn{{Rule: &suspectEndpoint, At: e.FirstURL}}
			}
			p.Report(n)
		}
		for _, url := range authURLs(p) {
			requireHTTPS(p, url, spelling.CamelCase(url.Name()), url.Str())
		}
		for _, s := range signatures.Of(p) {
			requireHTTPS(p, s.Protected, "jku", s.Header.Get("jku").Str())
			unprotected := s.Node.Field("header").Get("jku")
			requireHTTPS(p, unprotected, "jku", unprotected.Str())
		}
	},
}

// spotsOfAddress returns the endpoint's URL, and the top-level one if that repeats it.
func spotsOfAddress(p *analysis.Pass, e endpoint.Endpoint) []analysis.Spot {
	if top := (a2a.Endpoint{URL: p.Root.Field("url")}); top.URL != e.URL && top.Address() == e.Address() {
		return analysis.Spots(e.URL, top.URL)
	}
	return analysis.Spots(e.URL)
}

// plainSchemes are known to have no TLS.
var plainSchemes = []string{"http", "ws", "grpc", "tcp", "mqtt", "amqp", "nats", "redis", "h2c"}

func fault(e endpoint.Endpoint) string {
	a := e.Parsed
	switch isPlain := slices.Contains(plainSchemes, a.Scheme); {
	case e.HasHoles() && !isPlain:
	case a.Template && a.Host == "" && !e.HasHoles():
		return "is an unfilled template; no client can call it"
	case a.Flaw != "":
		return a.Flaw + "; no client can call it"
	case a.Scheme == "https", a.Scheme == "wss", a.Scheme == "grpcs", isPlain && e.Allowed:
	case isPlain:
		return "is not TLS; anyone on the path can read and alter the calls"
	case a.Scheme == "" && e.Protocol() == a2a.GRPC:
	case a.Scheme == "":
		return "has no https://; only a gRPC address may be a bare host:port"
	case a.Scheme == "file", a.Scheme == "ftp", a2a.CoreBinding(e.Protocol()) != "": // a custom binding may have its own
		return "is not an https URL; no client can call it"
	}
	return ""
}

// authURLs lists the addresses that a client sends credentials to, or learns them from.
func authURLs(p *analysis.Pass) []*jsontree.Node {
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
	for _, holder := range a2a.BothSpellings(p.Root, "securitySchemes") {
		urls = append(urls, authURLsInTwins(holder, false)...)
	}
	return slices.DeleteFunc(urls, func(url *jsontree.Node) bool { return url == nil })
}

// authURLsInTwins finds such addresses in the snake_case twins of fields, which may stand at any level of a scheme.
func authURLsInTwins(n *jsontree.Node, inTwin bool) []*jsontree.Node {
	inTwin = inTwin || a2a.IsTwin(n)
	if inTwin && slices.Contains(authURLFields, spelling.CamelCase(n.Key)) {
		return []*jsontree.Node{n}
	}
	var urls []*jsontree.Node
	for _, member := range n.Members() {
		urls = append(urls, authURLsInTwins(member, inTwin)...)
	}
	return urls
}

var authURLFields = []string{
	"openIdConnectUrl", "oauth2MetadataUrl", "authorizationUrl", "deviceAuthorizationUrl", "tokenUrl", "refreshUrl",
}

func requireHTTPS(p *analysis.Pass, at *jsontree.Node, name, url string) {
	if strings.TrimSpace(url) == "" {
		return
	}
	a := address.Parse(url)
	safe := a.Scheme == "https" || a.Scheme == "http" && a.Matches(p.AllowHosts)
	if safe && a.Flaw == "" {
		return
	}
	n := analysis.Note{At: at, Cause: name + url, Anywhere: true, Message: fmt.Sprintf(
		"%s %s is not an https URL; credentials or keys can be read or swapped on the way", name, p.Quote(url))}
	if !at.Known() { // in code, where a token URL is often built from a base that is not known
		e := endpoint.New(a2a.Endpoint{URL: at}, p.AllowHosts)
		if e.HasHoles() && (e.Parsed.Scheme != "http" || e.Allowed) {
			return
		}
		n.Proof = noteOnScheme(e, "").Proof
		n.Hint = e.LoopbackByDefault()
	}
	p.Report(n)
}
