package checks

import (
	"slices"

	"cardscan/rules/analysis"
	"cardscan/rules/card"
	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/clients"
	"cardscan/rules/internal/endpoint"
)

var noClient = analysis.Rule{
	ID: "CARD-035", Name: "no-client", Severity: analysis.Med,
	Summary: "No official client can call the card, and no other finding says why.",
	Why: "A card can be valid and still of no use: the Python, JS, Go, .NET and Java SDKs each find nothing in it " +
		"to call. A custom binding that is a URI, or gRPC alone, is fine.",
	Remedy:      `offer a JSONRPC interface; "cardscan clients" shows what stops each client`,
	Hints:       "A client of the card's own generation cannot call it, and no other finding names that client.",
	FalseAlarms: "An agent that is only called by clients of your own: name its binding with a URI.",
	Bad:         ferryInterface + `"protocolBinding": "HTTP", "protocolVersion": "1.0"}]`,
	Good:        soundInterfaces,
	Run: func(p *analysis.Pass) {
		if !clients.AnyMayCall(p.Tree) && !slices.ContainsFunc(endpoints.Of(p), needsOwnClient) && reportNoClient(p) {
			return
		}
		if p.WantsHints() {
			hintAtFailingClients(p)
		}
	},
}

// needsOwnClient reports whether the binding is one that a caller turns on by hand.
func needsOwnClient(e endpoint.Endpoint) bool {
	return e.Protocol() == a2a.GRPC || a2a.IsURI(e.Protocol())
}

// isEncodingProblem marks what CARD-012 reports. This rule says the same of a card however it is saved.
func isEncodingProblem(problem clients.Problem) bool {
	return problem.Fault == clients.ByteOrderMark || problem.Fault == clients.UTF16
}

// reportNoClient names what is left to fix for the client that is closest to calling.
// It reports false if the other findings are enough to win a client.
func reportNoClient(p *analysis.Pass) bool {
	enough := p.Level(p.Rule)
	var fewest []clients.Problem
	for _, v := range analysis.Verdicts.Of(p) {
		unexplained := slices.DeleteFunc(slices.Clone(v.Problems), func(problem clients.Problem) bool {
			return isEncodingProblem(problem) || p.Explains(problem) >= enough
		})
		if len(unexplained) == 0 {
			return false
		}
		if v.Client.MadeFor(p.Tree.Generation) && (fewest == nil || len(unexplained) < len(fewest)) {
			fewest = unexplained
		}
	}
	p.Report(noteOnCause(p, fewest[0].Cause, "no official client can call the agent"))
	return true
}

func hintAtFailingClients(p *analysis.Pass) {
	var failing []clients.Verdict
	for _, client := range clients.All() {
		coveredBy036 := slices.Contains(p.Clients, client.ID) && p.Level(&requiredClient) != analysis.Off
		if coveredBy036 || !client.MadeFor(p.Tree.Generation) || !client.Fails(p.Tree) {
			continue
		}
		v := client.Judge(p.Tree)
		v.Problems = slices.DeleteFunc(v.Problems, isEncodingProblem)
		mentioned := slices.ContainsFunc(v.Problems, func(problem clients.Problem) bool {
			return p.Explains(problem) > 0
		})
		if !mentioned {
			failing = append(failing, v)
		}
	}
	for _, cause := range card.GroupByCause(failing) {
		n := noteOnCause(p, cause.Cause, cause.Effect())
		n.Hint = true
		n.Cause = "hint " + n.Cause
		p.Report(n)
	}
}
