// Package endpoint takes the addresses of a card's endpoints apart, as far as they are known.
package endpoint

import (
	"cmp"
	"strings"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/address"
	"cardscan/rules/internal/jsontree"
)

// Endpoint is an endpoint that has a URL, with that URL taken apart.
type Endpoint struct {
	a2a.Endpoint
	Parsed   address.Address
	Allowed  bool           // under allow-hosts
	FirstURL *jsontree.Node // of the first endpoint with this address, where the rules report it

	Unroutable string // what the host is, if CARD-004 reports it
	Unfilled   bool   // it is still to be filled in, which CARD-024 reports
}

// All lists the endpoints of a card that have a URL. allowed is the config's allow-hosts.
func All(tree *a2a.Card, allowed []address.Pattern) []Endpoint {
	declared := tree.EndpointsWithTwins()
	endpoints := make([]Endpoint, 0, len(declared))
	firstURLs := map[string]*jsontree.Node{}
	for _, d := range declared {
		if strings.TrimSpace(d.URL.Str()) == "" {
			continue
		}
		e := New(d, allowed)
		e.FirstURL = cmp.Or(firstURLs[d.Address()], d.URL)
		firstURLs[d.Address()] = e.FirstURL
		endpoints = append(endpoints, e)
	}
	return endpoints
}

// New takes the URL of one endpoint apart.
func New(declared a2a.Endpoint, allowed []address.Pattern) Endpoint {
	e := Endpoint{Endpoint: declared, Parsed: ParseURL(declared.URL, jsontree.Unknown)}
	e.Allowed = e.Parsed.Matches(allowed)
	placeholder := !e.Allowed && e.Parsed.Placeholder()
	if !e.Allowed && !placeholder {
		e.Unroutable = e.Parsed.Unroutable()
	}
	e.Unfilled = placeholder || e.Parsed.Template && e.Unroutable == "" && !e.HasHoles()
	return e
}

// Hole stands for a part of a URL that is not known. address.Parse takes it for a template.
const Hole = "$X"

// ParseURL takes apart what is known of a URL. Each piece whose certainty is least or lower counts as a hole.
// A host that has a hole is empty, and a URL that has one has no flaw.
func ParseURL(url *jsontree.Node, least jsontree.Certainty) address.Address {
	if url.Known() {
		return address.Parse(url.Str())
	}
	text := url.TextWith(Hole, least)
	if !strings.Contains(text, Hole) {
		return address.Parse(text)
	}
	rest, unknownScheme := strings.CutPrefix(text, Hole+"://")
	if unknownScheme {
		text = "https://" + rest
	}
	parsed := address.Parse(text)
	if unknownScheme {
		parsed.Scheme = Hole
	}
	parsed.Flaw = ""
	return parsed
}

// HasHoles reports whether a part of the URL is not known. That only happens in code.
func (e Endpoint) HasHoles() bool { return e.URL.Certainty == jsontree.Partial }

// HostIsDefault reports whether the host is only the default of a flag, an argument or a variable.
func (e Endpoint) HostIsDefault() bool {
	return !e.URL.Known() && e.Parsed.Host != ParseURL(e.URL, jsontree.Default).Host
}

// LoopbackByDefault reports the usual setup for development, which deserves only a hint.
func (e Endpoint) LoopbackByDefault() bool {
	return e.HostIsDefault() && e.Parsed.Unroutable() == "a loopback address"
}
