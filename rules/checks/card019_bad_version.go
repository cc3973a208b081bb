package checks

import (
	"slices"
	"strings"

	"cardscan/rules/analysis"
	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/jsontree"
)

var badVersion = analysis.Rule{
	ID: "CARD-019", Name: "bad-version", Severity: analysis.Med,
	Summary: "protocolVersion is not a version, or the card claims 1.0 in an older shape.",
	Why: "Clients choose how to talk to the agent by this value. It is the version of A2A; " +
		"the agent's own goes in `version`.",
	Remedy:      `give the A2A version that the server speaks, such as "1.0" or "0.3"`,
	Hints:       "A patch number in a 1.0 card; a version that cardscan does not know.",
	FalseAlarms: "None known.",
	Bad:         ferryInterface + `"protocolBinding": "JSONRPC", "protocolVersion": "latest"}]`,
	Good:        soundInterfaces,
	Run: func(p *analysis.Pass) {
		for _, e := range p.Tree.Endpoints() {
			if !e.Legacy {
				checkVersion(p, e.Version)
			}
		}
		if claimed := p.Root.Field("protocolVersion"); p.First(claimed.Str()) {
			checkVersion(p, claimed)
		}
	},
}

func checkVersion(p *analysis.Pass, value *jsontree.Node) {
	if strings.TrimSpace(value.Str()) == "" {
		return
	}
	n := analysis.Note{At: value}
	switch version, ok := a2a.VersionOf(value); {
	case !ok:
		p.First(value.Text)
		n.Message = p.Quote(value.Text) + " is not a version; clients cannot tell which A2A to speak"
	case version.Major > 0 && p.Root.Lacks("supportedInterfaces"):
		n.Message = "the card claims A2A " + version.String() +
			" but has an older shape; most 1.0 clients find no interface, and older ones speak 0.3"
	case !p.WantsHints():
		return
	case !isKnownVersion(version):
		n = analysis.HintNote(value, "",
			"cardscan does not know A2A %s, and judges the card by the nearest generation", version)
	case value.Parent != p.Root && value.Text != version.String():
		n = analysis.HintNote(value, `write "`+version.String()+`"`,
			"a 1.0 card gives the version as Major.Minor; some clients compare it as text")
	default:
		return
	}
	n.About = analysis.Spots(value)
	p.Report(n)
}

func isKnownVersion(version a2a.Version) bool {
	return slices.Contains([]string{"0.1", "0.2", "0.3", "1.0"}, version.String())
}
