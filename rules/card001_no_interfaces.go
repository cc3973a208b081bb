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
	Why: "A 1.0 client picks its address, binding and version from supportedInterfaces, and cannot call an agent " +
		"without one. An older card passes when `protocol` allows its generation, or when it is an agent.json kept " +
		"beside an agent-card.json.",
	Remedy: "list at least one interface, with url, protocolBinding and protocolVersion",
	Hints:  "A file named agent.json that is no A2A card, since other tools use that name.",
	FalseAlarms: "A card whose clients are all older than 1.0: set `protocol`. " +
		"Another tool's file under a card's name: add it to `exclude`.",
	Bad: "// without supportedInterfaces\n" + `"url": "https://ferry.example.com/a2a",` + "\n" +
		`"protocolVersion": "0.3.0"`,
	Good:         soundInterfaces,
	needs:        needsFile,
	supersededBy: []*Rule{&wrongType},
	ownsField:    func(f *a2a.Field) bool { return f.Name == "supportedInterfaces" },
	run: func(p *pass) {
		switch {
		case p.root == nil:
		case p.tree.Generation == a2a.None:
			p.reportNoCard()
		case p.tooOld():
			p.reportTooOld()
		default:
			p.reportMissing("clients have nothing to call")
		}
	},
}

func (p *pass) reportNoCard() {
	n := note{
		at: p.root, cause: "no card", hint: p.namedAgentJSON(),
		message: "this is not an A2A Agent Card, so no client can use it",
		help:    "if the file belongs to another tool, add it to exclude in .cardlint.yaml",
	}
	if format := a2a.OtherFormat(p.root); format != "" {
		n.message = "this is " + format + ", not an A2A Agent Card, so no client can use it"
		n.formerly = p.findingsAsCard()
	}
	p.report(n)
}

// findingsAsCard lists how a baseline may know that a file of another format has no endpoint. Such a file can have
// enough of a card's fields to pass for one, and a baseline that was written that way must go on excusing it.
func (p *pass) findingsAsCard() []formerFinding {
	const insecure = "CARD-003" // naming the variable would be an initialization cycle
	former := []formerFinding{{at: p.root, cause: "no endpoint"}, {rule: insecure, at: p.root, cause: "url"}}
	for _, generation := range []a2a.Generation{a2a.V01, a2a.V02, a2a.V03} {
		former = append(former, formerFinding{at: p.root, cause: generation.String()})
	}
	if url := p.root.Get("url"); url != nil {
		former = append(former, formerFinding{rule: insecure, at: url}, formerFinding{rule: wrongType.ID, at: url})
	}
	return former
}

func (p *pass) reportTooOld() {
	n := note{at: p.root, proof: byShape, about: []spot{{p.root, "supportedInterfaces"}}}
	if p.root.Field("url") == nil {
		n.cause = "no endpoint"
		n.message = `the card has no "supportedInterfaces"; clients have nothing to call`
		n.about = append(n.about, spot{p.root, "url"})
	} else {
		n.cause = p.tree.Generation.String()
		n.message = fmt.Sprintf("this A2A %s card has no supportedInterfaces; the oldest generation allowed is %s",
			p.tree.Generation, p.oldest())
		n.help = fmt.Sprintf(`%s, or allow it with protocol: "%s" in .cardlint.yaml`,
			p.Card.howToMigrate(), p.tree.Generation)
	}
	p.report(n)
}

func (c *Card) howToMigrate() string {
	if c.inCode() {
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
