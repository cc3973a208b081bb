package framework

import (
	"cardscan/rules/internal/extract/eval"
	"cardscan/rules/internal/extract/sdk"
	"cardscan/rules/internal/extract/term"
)

// callPlatform serves a card as a host does that puts its own address in it: Vertex's A2aAgent, or AgentCore's
// serve_a2a. It returns nil for other calls.
func callPlatform(s site, name string, c *eval.Call) *term.Term {
	var given *term.Term
	switch name {
	case "A2aAgent":
		given = c.Keyword("agent_card")
	case "serve_a2a":
		given = c.Named(1, "agent_card").Value
	}
	if given == nil || s.host.CardsIn(given) == nil {
		return nil
	}
	s.host.servers[c] = true
	replaceURL := func(in *term.Object) {
		if sdk.Field(in, "url") != nil {
			s.Set(in, keyed("url", s.unknown("address")))
		}
	}
	s.Each(s.Clone(given, c.Node, func(*term.Term) bool { return true }), func(card *term.Term) {
		if card.Kind == term.Map {
			replaceURL(card.Object)
			s.eachItem(s.field(card, "supportedInterfaces"), func(item value) {
				binding, _ := s.field(item.Value, "protocolBinding").Value.KnownText()
				if item.Value.Kind == term.Map && (name == "A2aAgent" || binding == "" || binding == "JSONRPC") {
					replaceURL(item.Value.Object)
				}
			})
		}
		s.host.Serve(card, sdk.Public, name, c)
	})
	return s.Operation("server", name, c.Node.Span)
}
