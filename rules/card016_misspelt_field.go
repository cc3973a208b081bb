package rules

import (
	"fmt"
	"slices"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/jsontree"
	"cardscan/rules/internal/spelling"
)

var misspeltField = Rule{
	ID: "CARD-016", Name: "misspelt-field", Severity: Med,
	Summary: "A key is a near miss of a spec field: snake_case, another letter case, a typo or a usual other name.",
	Why: "Clients ignore unknown fields, so the setting is silently lost. " +
		"Where the field is required, the rule for the missing field fires instead and names the near miss.",
	Remedy:      "use the spec's spelling",
	Hints:       "Any other unknown field.",
	FalseAlarms: "A field of your own that is one letter from a spec field: start its name with `x-`.",
	Bad:         `"capabilities": {"push_notifications": true}`,
	Good:        `"capabilities": {"pushNotifications": true}`,
	supersededBy: []*Rule{
		&noInterfaces, &noProtocolVersion, &insecureURL, &unsigned, &signatureHeader, &noSkills,
		&missingEssential, &missingRequired, &mixedGeneration,
	},
	run: func(p *pass) {
		for _, issue := range p.tree.Issues {
			switch {
			case issue.Problem == a2a.Misspelt:
				p.reportMisspelt(issue.Node, issue.Field)
			case issue.Problem == a2a.Unknown && p.meansExtendedCard(issue.Node) && p.first("extended card"):
				p.reportExtendedCardAtTop(issue.Node)
			case issue.Problem == a2a.Unknown && p.wantsHints():
				p.hintAtUnknownField(issue.Node, issue.Shape)
			}
		}
	},
}

func (p *pass) reportMisspelt(member *jsontree.Node, field *a2a.Field) {
	name := spellFor(member, field.Name)
	n := note{
		at: member, span: member.KeySpan, cause: "key",
		about:   spots(member),
		edits:   renameIfSound(member, field.Name),
		help:    fmt.Sprintf("rename it to %q", name),
		message: fmt.Sprintf("%s is a near miss of %q; clients ignore it", p.quote(member.Key), name),
	}
	if field.Need != a2a.Optional {
		n.standIns = []standIn{{p.ownerOf(field), member.Parent}}
	} else if field.Name == "signatures" && len(member.Elements()) > 0 {
		n.standIns = []standIn{{&unsigned, p.root}}
	}
	p.report(n)
}

// meansExtendedCard reports whether a member of a 1.0 card stands for capabilities.extendedAgentCard,
// which drafts of 1.0 had at the top level.
func (p *pass) meansExtendedCard(member *jsontree.Node) bool {
	return member.Parent == p.root && member.Is(jsontree.Bool) && p.modern() &&
		slices.Contains([]string{"supportsextendedagentcard", "extendedagentcard"}, spelling.Squash(member.Key)) &&
		p.root.Field("capabilities").Lacks("extendedAgentCard")
}

func (p *pass) reportExtendedCardAtTop(member *jsontree.Node) {
	p.report(note{
		at: member, span: member.KeySpan, cause: "key", edits: p.moveToCapabilities(member),
		help:    `move it into capabilities, as "extendedAgentCard"`,
		message: p.quote(member.Key) + " is a near miss of capabilities.extendedAgentCard; clients ignore it",
	})
}

// moveToCapabilities returns the edits that make a member of the card its capabilities.extendedAgentCard.
func (p *pass) moveToCapabilities(member *jsontree.Node) []jsontree.Edit {
	capabilities := p.root.Field("capabilities")
	if !capabilities.Is(jsontree.Object) || p.Card.inCode() {
		return nil
	}
	edits := jsontree.Remove(map[*jsontree.Node]bool{member: true})
	return append(edits, p.tree.Append(capabilities, member.As("extendedAgentCard")))
}

func (p *pass) hintAtUnknownField(member *jsontree.Node, owner *a2a.Shape) {
	n := note{
		at: member, span: member.KeySpan, cause: "key", hint: true,
		help: "data of your own belongs in an extension's params",
		message: fmt.Sprintf("%s is no field of %s in this generation; clients ignore it",
			p.quote(member.Key), owner.Name),
	}
	if p.ofAnotherGeneration(member) {
		n.standIns = []standIn{{&mixedGeneration, member}}
	}
	p.report(n)
}
