package checks

import (
	"cardscan/rules/analysis"
	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/endpoint"
	"cardscan/rules/signature"
)

// The parts of a card that several rules read.
var (
	endpoints = analysis.Result[[]endpoint.Endpoint]{Compute: func(p *analysis.Pass) []endpoint.Endpoint {
		return endpoint.All(p.Tree, p.AllowHosts)
	}}
	schemes    = analysis.Result[[]a2a.Scheme]{Compute: func(p *analysis.Pass) []a2a.Scheme { return p.Tree.Schemes() }}
	signatures = analysis.Result[[]signature.Entry]{Compute: func(p *analysis.Pass) []signature.Entry {
		if p.Card.InCode() {
			return nil
		}
		return signature.Entries(p.Root)
	}}
)
