package rules

import (
	"slices"
	"strings"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/address"
)

// endpoint is an endpoint that has a URL, with that URL taken apart.
type endpoint struct {
	a2a.Endpoint
	parsed  address.Address
	allowed bool // under allow-hosts

	unroutable string // what the host is, when that is CARD-004's matter
	unfilled   bool   // it is still to be filled in, which is CARD-024's matter
}

func endpointsOf(tree *a2a.Card, allowed []Host) []endpoint {
	declared := tree.Endpoints()
	endpoints := make([]endpoint, 0, len(declared))
	for _, d := range declared {
		if strings.TrimSpace(d.URL.Str()) == "" {
			continue
		}
		e := endpoint{Endpoint: d, parsed: address.Parse(d.URL.Text)}
		e.allowed = e.parsed.Matches(allowed)
		placeholder := !e.allowed && e.parsed.Placeholder()
		if !e.allowed && !placeholder {
			e.unroutable = e.parsed.Unroutable()
		}
		e.unfilled = placeholder || e.parsed.Template && e.unroutable == ""
		endpoints = append(endpoints, e)
	}
	return endpoints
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
