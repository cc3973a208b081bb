package rules

import "cardscan/rules/internal/a2a"

// The parts of a card that several rules read.
var (
	endpoints = Result[[]endpoint]{Compute: func(p *pass) []endpoint {
		return endpointsOf(p.tree, p.AllowHosts)
	}}
	schemes    = Result[[]a2a.Scheme]{Compute: func(p *pass) []a2a.Scheme { return p.tree.Schemes() }}
	signatures = Result[[]signature]{Compute: func(p *pass) []signature {
		if p.Card.inCode() {
			return nil
		}
		return signaturesOf(p.root)
	}}
)
