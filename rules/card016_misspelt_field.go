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
	run: func(p *pass) {
		for _, issue := range p.tree.Issues {
			n := issue.Node
			switch {
			case issue.Problem == a2a.Misspelt && issue.Field.Name == "signatures" && len(n.Elements()) > 0 && p.yieldsTo("CARD-006"):
			case issue.Problem == a2a.Misspelt && (issue.Field.Need == a2a.Optional || !p.yieldsTo(guardianOf(issue))):
				p.report(note{at: n, span: n.KeySpan, cause: "key", edits: []jsontree.Edit{jsontree.Rename(n, issue.Field.Name)},
					help:    fmt.Sprintf("rename it to %q", issue.Field.Name),
					message: fmt.Sprintf("%s is a near miss of %q; clients ignore it", p.quote(n.Key), issue.Field.Name)})
			case issue.Problem == a2a.Unknown && p.wantsHints() && (!p.ofAnotherGeneration(n) || !p.yieldsTo("CARD-017")):
				p.report(note{at: n, span: n.KeySpan, cause: "key", hint: true, help: "data of your own belongs in an extension's params",
					message: fmt.Sprintf("%s is no field of %s in this generation; clients ignore it", p.quote(n.Key), issue.Shape.Name)})
			}
		}
	},
}
