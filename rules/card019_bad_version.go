package rules

import (
	"slices"
	"strings"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/jsontree"
)

var badVersion = Rule{
	ID: "CARD-019", Name: "bad-version", Severity: Med,
	Summary:     "protocolVersion is not a version, or the card claims 1.0 in an older shape.",
	Why:         "Clients choose how to talk to the agent by this value. It is the version of A2A; the agent's own goes in `version`.",
	Remedy:      `give the A2A version that the server speaks, such as "1.0" or "0.3"`,
	Hints:       "A patch number in a 1.0 card; a version that cardscan does not know.",
	FalseAlarms: "None known.",
	Bad:         `"supportedInterfaces": [{"url": "https://ferry.example.com/a2a", "protocolBinding": "JSONRPC", "protocolVersion": "latest"}]`,
	Good:        `"supportedInterfaces": [{"url": "https://ferry.example.com/a2a", "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}]`,
	run: func(p *pass) {
		for _, e := range p.tree.Endpoints() {
			if !e.Legacy {
				p.checkVersion(e.Version)
			}
		}
		if claimed := p.root.Field("protocolVersion"); !p.reported[claimed.Str()] {
			p.checkVersion(claimed)
		}
	},
}

func (p *pass) checkVersion(n *jsontree.Node) {
	if strings.TrimSpace(n.Str()) == "" {
		return
	}
	switch version, ok := a2a.VersionOf(n); {
	case !ok:
		p.first(n.Text)
		p.flag(n, "%s is not a version; clients cannot tell which A2A to speak", p.quote(n.Text))
	case version.Major > 0 && p.root.Lacks("supportedInterfaces"):
		p.flag(n, "the card claims A2A %s but has an older shape; 1.0 clients find no interface and older ones an unknown version", version)
	case !slices.Contains([]string{"0.1", "0.2", "0.3", "1.0"}, version.String()):
		p.hint(n, "", "cardscan does not know A2A %s, and judges the card by the nearest generation", version)
	case n.Parent != p.root && n.Text != version.String():
		p.hint(n, `write "`+version.String()+`"`, "a 1.0 card gives the version as Major.Minor; some clients compare it as text")
	}
}
