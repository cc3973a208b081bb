package rules

import (
	"fmt"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/jsontree"
)

var misspeltField = Rule{
	ID: "CARD-016", Name: "misspelt-field", Severity: Med,
	Summary: "A key is a near miss of a spec field: snake_case, another letter case or a typo.",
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
		edits:   []jsontree.Edit{jsontree.Rename(member, field.Name)},
		help:    fmt.Sprintf("rename it to %q", name),
		message: fmt.Sprintf("%s is a near miss of %q; clients ignore it", p.quote(member.Key), name),
	}
	if field.Need != a2a.Optional {
		n.standIns = []standIn{{p.set.ownerOf(field), member.Parent}}
	} else if field.Name == "signatures" && len(member.Elements()) > 0 {
		n.standIns = []standIn{{&unsigned, p.root}}
	}
	p.report(n)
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
