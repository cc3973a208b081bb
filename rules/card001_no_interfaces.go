package rules

import (
	"cmp"
	"fmt"
	"path"

	"cardscan/rules/internal/a2a"
)

var noInterfaces = Rule{
	ID: "CARD-001", Name: "no-interfaces", Severity: High,
	Summary: "The card has no supportedInterfaces, or the file is no A2A card.",
	Why: "A 1.0 client picks its address, binding and version from supportedInterfaces, and cannot call an agent without one. " +
		"An older card passes when `protocol` allows its generation, or when it is an agent.json kept beside an agent-card.json.",
	Remedy:       "list at least one interface, with url, protocolBinding and protocolVersion",
	Hints:        "A file named agent.json that is no A2A card, since other tools use that name.",
	FalseAlarms:  "A card whose clients are all older than 1.0: set `protocol`. Another tool's file under a card's name: add it to `exclude`.",
	Bad:          "// without supportedInterfaces\n" + `"url": "https://ferry.example.com/a2a",` + "\n" + `"protocolVersion": "0.3.0"`,
	Good:         `"supportedInterfaces": [{"url": "https://ferry.example.com/a2a", "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}]`,
	needs:        needsFile,
	supersededBy: []*Rule{&wrongType},
	ownsField:    func(f *a2a.Field) bool { return f.Name == "supportedInterfaces" },
	run: func(p *pass) {
		switch generation := p.tree.Generation; {
		case p.root == nil:
		case generation == a2a.None:
			p.report(note{
				at: p.root, cause: "no card", hint: p.namedAgentJSON(),
				message: "this is not an A2A Agent Card, so no client can use it",
				help:    "if the file belongs to another tool, add it to exclude in .cardlint.yaml",
			})
		case p.tooOld() && p.root.Field("url") == nil:
			p.report(note{at: p.root, proof: byShape, cause: "no endpoint", message: `the card has no "supportedInterfaces"; clients have nothing to call`})
		case p.tooOld():
			p.report(note{
				at: p.root, proof: byShape, cause: generation.String(),
				message: fmt.Sprintf("this A2A %s card has no supportedInterfaces; the oldest generation allowed is %s", generation, p.oldest()),
				help:    fmt.Sprintf(`%s, or allow it with protocol: "%s" in .cardlint.yaml`, p.howToMigrate(), generation),
			})
		default:
			p.reportMissing("clients have nothing to call")
		}
	},
}

func (p *pass) howToMigrate() string {
	if p.Card.inCode() {
		return "add supportedInterfaces, with an SDK for A2A 1.0"
	}
	return `run "cardscan fix --migrate"`
}

func (p *pass) namedAgentJSON() bool { return path.Base(p.Path) == "agent.json" }

func (p *pass) oldest() string { return cmp.Or(p.Protocol, "1.0") }

func (p *pass) tooOld() bool {
	keptForOldClients := p.namedAgentJSON() && p.Twin != nil
	return p.tree.Generation.Legacy() && p.root.Lacks("supportedInterfaces") &&
		p.tree.Generation.String() < p.oldest() && !keptForOldClients
}
