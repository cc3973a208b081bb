package checks

import (
	"strings"

	"cardscan/rules/analysis"
	"cardscan/rules/internal/jsontree"
)

var serverDisagrees = analysis.Rule{
	ID: "CARD-040", Name: "server-disagrees", Severity: analysis.High,
	Summary: "The server does not do what its card says.",
	Why: "A client picks its path, version, credentials and features from the card, and fails when the server has " +
		"others. --probe tests these claims on a running server. The finding is HIGH where a reply proves it, and MED " +
		"where a proxy or a gateway could explain it. A 0.3 or 1.0 card that is served only at " +
		"/.well-known/agent.json is MED.",
	Remedy: "make the server do it, or take the claim out of the card",
	FalseAlarms: "A server that is probed without the proxy or gateway in front of it: probe the address that " +
		"clients call.",
	Bad:  "// served with no push config store:\n" + `"capabilities": {"pushNotifications": true}`,
	Good: "// served with no push config store:\n" + `"capabilities": {"pushNotifications": false}`,
	Run: func(p *analysis.Pass) {
		for _, d := range p.Disagreements {
			p.ReportAtMost(d.Level, analysis.Note{
				At: nearestValue(p.Root, d.Pointer), Message: d.Message, Help: d.Remedy, Cause: d.Cause,
				Proof: analysis.ByRule,
			})
		}
	},
}

// nearestValue returns the value at a JSON pointer, or else the deepest one on the way there.
func nearestValue(n *jsontree.Node, pointer string) *jsontree.Node {
	for _, item := range n.Items {
		if own := item.Pointer(); own != n.Pointer() && strings.HasPrefix(pointer+"/", own+"/") {
			return nearestValue(item, pointer)
		}
	}
	return n
}
