package checks

import (
	"cmp"
	"fmt"
	"path"

	"cardscan/rules/analysis"
	"cardscan/rules/internal/a2a"
)

var noInterfaces = analysis.Rule{
	ID: "CARD-001", Name: "no-interfaces", Severity: analysis.High,
	Summary: "The card has no supportedInterfaces, or the file is no A2A card.",
	Why: "A 1.0 client picks its address, binding and version from supportedInterfaces, and cannot call an agent " +
		"without one. An older card passes when `protocol` allows its generation, or when it is an agent.json kept " +
		"beside an agent-card.json. Unless `protocol` is set, a card in code or from a running server may be of any " +
		"generation, since its SDK decides that.",
	Remedy: "list at least one interface, with url, protocolBinding and protocolVersion",
	Hints:  "A file named agent.json that is no A2A card, since other tools use that name.",
	FalseAlarms: "A server that speaks only an older generation: set `protocol`. " +
		"Another tool's file under a card's name: add it to `exclude`.",
	Bad: "// without supportedInterfaces\n" + `"url": "https://ferry.example.com/a2a",` + "\n" +
		`"protocolVersion": "0.3.0"`,
	Good:      soundInterfaces,
	Needs:     analysis.NeedsFile,
	OwnsField: func(f *a2a.Field) bool { return f.Name == "supportedInterfaces" },
	Run: func(p *analysis.Pass) {
		switch {
		case p.Root == nil:
		case p.Tree.Generation == a2a.None:
			reportNoCard(p)
		case tooOld(p):
			reportTooOld(p)
		default:
			reportMissing(p, "clients have nothing to call")
		}
	},
}

func reportNoCard(p *analysis.Pass) {
	n := analysis.Note{
		At: p.Root, Cause: "no card", Hint: namedAgentJSON(p),
		Message: "this is not an A2A Agent Card, so no client can use it",
		Help:    "if the file belongs to another tool, add it to exclude in .cardlint.yaml",
	}
	if format := a2a.OtherFormat(p.Root); format != "" {
		n.Message = "this is " + format + ", not an A2A Agent Card, so no client can use it"
		n.Formerly = findingsAsCard(p)
	}
	p.Report(n)
}

// findingsAsCard lists how a baseline may know that a file of another format has no endpoint. Such a file can have
// enough of a card's fields to pass for one, and a baseline that was written that way must go on excusing it.
func findingsAsCard(p *analysis.Pass) []analysis.FormerFinding {
	const insecure = "CARD-003" // naming the variable would be an initialization cycle
	former := []analysis.FormerFinding{{At: p.Root, Cause: "no endpoint"}, {Rule: insecure, At: p.Root, Cause: "url"}}
	for _, generation := range []a2a.Generation{a2a.V01, a2a.V02, a2a.V03} {
		former = append(former, analysis.FormerFinding{At: p.Root, Cause: generation.String()})
	}
	if url := p.Root.Get("url"); url != nil {
		former = append(former, analysis.FormerFinding{Rule: insecure, At: url},
			analysis.FormerFinding{Rule: wrongType.ID, At: url})
	}
	return former
}

func reportTooOld(p *analysis.Pass) {
	n := analysis.Note{At: p.Root, Proof: analysis.ByShape, About: analysis.FieldSpot(p.Root, "supportedInterfaces")}
	if p.Root.Field("url") == nil {
		n.Cause = "no endpoint"
		n.Message = `the card has no "supportedInterfaces"; clients have nothing to call`
		n.About = append(n.About, analysis.FieldSpot(p.Root, "url")...)
	} else {
		n.Cause = p.Tree.Generation.String()
		n.Message = fmt.Sprintf("this A2A %s card has no supportedInterfaces; the oldest generation allowed is %s",
			p.Tree.Generation, oldest(p))
		migrate := p.Card.HowToMigrate()
		if p.Served {
			migrate = "have it list supportedInterfaces"
		}
		n.Help = fmt.Sprintf(`if the server speaks only A2A %[1]s, set protocol: "%[1]s" in .cardlint.yaml; `+
			"once it speaks 1.0 too, %[2]s", p.Tree.Generation, migrate)
	}
	p.Report(n)
}

func namedAgentJSON(p *analysis.Pass) bool { return path.Base(p.Path) == "agent.json" }

// oldest is the oldest generation allowed. A server's SDK decides its generation, so only the config can ask for more.
func oldest(p *analysis.Pass) string {
	if p.Card.InCode() || p.Served {
		return cmp.Or(p.Protocol, "0.1")
	}
	return cmp.Or(p.Protocol, "1.0")
}

func tooOld(p *analysis.Pass) bool {
	keptForOldClients := namedAgentJSON(p) && p.Twin != nil
	return p.Tree.Generation.Legacy() && p.Root.Lacks("supportedInterfaces") &&
		p.Tree.Generation.String() < oldest(p) && !keptForOldClients
}
