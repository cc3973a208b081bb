package rules

import (
	"cmp"
	"slices"
	"strings"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/address"
	"cardscan/rules/internal/jsontree"
)

// endpoint is an endpoint that has a URL, with that URL taken apart.
type endpoint struct {
	a2a.Endpoint
	parsed   address.Address
	allowed  bool           // under allow-hosts
	firstURL *jsontree.Node // of the first endpoint with this address, where the rules report it

	unroutable string // what the host is, if CARD-004 reports it
	unfilled   bool   // it is still to be filled in, which CARD-024 reports
}

func endpointsOf(tree *a2a.Card, allowed []Host) []endpoint {
	declared := tree.Endpoints()
	endpoints := make([]endpoint, 0, len(declared))
	firstURLs := map[string]*jsontree.Node{}
	for _, d := range declared {
		if strings.TrimSpace(d.URL.Str()) == "" {
			continue
		}
		e := newEndpoint(d, allowed)
		e.firstURL = cmp.Or(firstURLs[d.Address()], d.URL)
		firstURLs[d.Address()] = e.firstURL
		endpoints = append(endpoints, e)
	}
	return endpoints
}

func newEndpoint(declared a2a.Endpoint, allowed []Host) endpoint {
	e := endpoint{Endpoint: declared, parsed: parseURL(declared.URL, jsontree.Unknown)}
	e.allowed = e.parsed.Matches(allowed)
	placeholder := !e.allowed && e.parsed.Placeholder()
	if !e.allowed && !placeholder {
		e.unroutable = e.parsed.Unroutable()
	}
	e.unfilled = placeholder || e.parsed.Template && e.unroutable == "" && !e.hasHoles()
	return e
}

// urlHole stands for a part of a URL that is not known. address.Parse takes it for a template.
const urlHole = "$X"

// parseURL takes apart what is known of a URL. Each piece whose certainty is least or lower counts as a hole.
// A host that has a hole is empty, and a URL that has one has no flaw.
func parseURL(url *jsontree.Node, least jsontree.Certainty) address.Address {
	if url.Known() {
		return address.Parse(url.Str())
	}
	text := url.TextWith(urlHole, least)
	if !strings.Contains(text, urlHole) {
		return address.Parse(text)
	}
	rest, unknownScheme := strings.CutPrefix(text, urlHole+"://")
	if unknownScheme {
		text = "https://" + rest
	}
	parsed := address.Parse(text)
	if unknownScheme {
		parsed.Scheme = urlHole
	}
	parsed.Flaw = ""
	return parsed
}

// hasHoles reports whether a part of the URL is not known. That only happens in code.
func (e endpoint) hasHoles() bool { return e.URL.Certainty == jsontree.Partial }

// hostIsDefault reports whether the host is only the default of a flag, an argument or a variable.
func (e endpoint) hostIsDefault() bool {
	return !e.URL.Known() && e.parsed.Host != parseURL(e.URL, jsontree.Default).Host
}

// loopbackByDefault reports the usual setup for development, which deserves only a hint.
func (e endpoint) loopbackByDefault() bool {
	return e.hostIsDefault() && e.parsed.Unroutable() == "a loopback address"
}

// noteOnHost is a note about the host. In code it stands where the host is written.
func (e endpoint) noteOnHost(message string) note {
	return e.noteOnPart(e.parsed.Host, e.hostIsDefault(), message)
}

// noteOnScheme is a note about the scheme, or about a flaw of the whole URL.
func (e endpoint) noteOnScheme(message string) note {
	if e.parsed.Scheme == "" || e.parsed.Flaw != "" || e.parsed.Template && !e.hasHoles() {
		return e.noteOnAddress(message)
	}
	isDefault := !e.URL.Known() && e.parsed.Scheme != parseURL(e.URL, jsontree.Default).Scheme
	return e.noteOnPart(e.parsed.Scheme, isDefault, message)
}

// noteOnAddress is a note about e.parsed as a whole.
func (e endpoint) noteOnAddress(message string) note {
	isDefault := slices.ContainsFunc(e.URL.Pieces(), func(piece jsontree.Piece) bool {
		return piece.Certainty == jsontree.Default
	})
	return e.noteOnPart("", isDefault, message)
}

func (e endpoint) noteOnPart(part string, isDefault bool, message string) note {
	n := note{at: e.URL, message: message}
	if isDefault {
		n.proof = byDefault
	} else if !e.URL.Known() {
		n.proof = byKnownPart
	}
	pieces := e.URL.Pieces()
	if part == "" || len(pieces) == 1 && !isDefault {
		return n
	}
	for _, piece := range pieces {
		if piece.Certainty != jsontree.Unknown && strings.Contains(strings.ToLower(piece.Text), part) {
			n.span = piece.Span
			break
		}
	}
	return n
}

// encrypted reports whether the URL promises TLS. Nothing is known of a custom binding's own scheme.
func (e endpoint) encrypted() bool {
	switch e.parsed.Scheme {
	case "https", "wss", "grpcs":
		return true
	case "file", "ftp":
		return false
	case "":
		return e.Protocol() == a2a.GRPC
	}
	return a2a.CoreBinding(e.Protocol()) == "" && !slices.Contains(plainSchemes, e.parsed.Scheme)
}

var plainSchemes = []string{"http", "ws", "grpc", "tcp", "mqtt", "amqp", "nats", "redis", "h2c"}
