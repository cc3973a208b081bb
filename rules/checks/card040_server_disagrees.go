package checks

import (
	"slices"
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
		"/.well-known/agent.json is MED. From source it is MED, and only where the arguments of the SDK's own calls " +
		"prove it: push or an extended card is claimed and not wired, 0.3 is listed and switched off, or the card is " +
		"served only at that old path.",
	Remedy: "make the server do it, or take the claim out of the card",
	FalseAlarms: "A server that is probed without the proxy or gateway in front of it: probe the address that " +
		"clients call.",
	Bad:  "// served with no push config store:\n" + `"capabilities": {"pushNotifications": true}`,
	Good: "// served with no push config store:\n" + `"capabilities": {"pushNotifications": false}`,
	Run: func(p *analysis.Pass) {
		disagreements := slices.Clone(p.Disagreements)
		for _, c := range p.Tree.Server.Contradictions {
			disagreements = append(disagreements, analysis.Disagreement{
				Pointer: c.Pointer, Level: analysis.Med, Message: c.Message, Remedy: c.Remedy, Cause: c.Cause,
			})
		}
		for _, d := range disagreements {
			p.Report(analysis.Note{
				At: nearestValue(p.Root, d.Pointer), Message: d.Message, Help: d.Remedy, Cause: d.Cause,
				Limit: d.Level, Proof: analysis.ByRule,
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
