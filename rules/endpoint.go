package rules

import (
	"slices"
	"strings"

	"cardscan/rules/internal/address"
	"cardscan/rules/internal/card"
)

// endpoint is an endpoint that has a URL, with that URL taken apart.
type endpoint struct {
	card.Endpoint
	parsed  address.Address
	allowed bool // under allow-hosts
}

func endpointsOf(tree *card.Card, allowed []Host) []endpoint {
	var endpoints []endpoint
	for _, e := range tree.Endpoints() {
		if strings.TrimSpace(e.URL.Str()) != "" {
			parsed := address.Parse(e.URL.Text)
			endpoints = append(endpoints, endpoint{e, parsed, parsed.Matches(allowed)})
		}
	}
	return endpoints
}

// unroutable says what the host is, when that is CARD-004's matter.
func (e endpoint) unroutable() string {
	if e.allowed || e.parsed.Placeholder() {
		return ""
	}
	return e.parsed.Unroutable()
}

// unfilled reports whether the address is still to be filled in, which is CARD-024's matter.
func (e endpoint) unfilled() bool {
	return (e.parsed.Template || e.parsed.Placeholder() && !e.allowed) && e.unroutable() == ""
}

// encrypted reports whether the URL promises TLS. Nothing is known of a custom binding's own scheme.
func (e endpoint) encrypted() bool {
	switch scheme := e.parsed.Scheme; {
	case scheme == "https" || scheme == "wss" || scheme == "grpcs":
		return true
	case scheme == "":
		return e.Protocol() == card.GRPC
	}
	return card.CoreBinding(e.Protocol()) == "" && !slices.Contains(plainSchemes, e.parsed.Scheme) && e.parsed.Scheme != "file"
}

var plainSchemes = []string{"http", "ws", "grpc", "tcp", "ftp", "mqtt", "amqp", "nats", "redis", "h2c"}
