package checks

import (
	"fmt"
	"slices"

	"cardscan/rules/analysis"
	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/jsontree"
	"cardscan/rules/internal/spelling"
)

var misspeltField = analysis.Rule{
	ID: "CARD-016", Name: "misspelt-field", Severity: analysis.Med,
	Summary: "A key is a near miss of a spec field: snake_case, another letter case, a typo or a usual other name.",
	Why: "Clients ignore unknown fields, so the setting is silently lost. " +
		"Where the field is required, the rule for the missing field fires instead and names the near miss.",
	Remedy:      "use the spec's spelling",
	Hints:       "Any other unknown field.",
	FalseAlarms: "A field of your own that is one letter from a spec field: start its name with `x-`.",
	Bad:         `"capabilities": {"push_notifications": true}`,
	Good:        `"capabilities": {"pushNotifications": true}`,
	Run: func(p *analysis.Pass) {
		for _, issue := range p.Tree.Issues {
			switch {
			case issue.Problem == a2a.Misspelt:
				reportMisspelt(p, issue.Node, issue.Field)
			case issue.Problem == a2a.Unknown && meansExtendedCard(p, issue.Node) && p.First("extended card"):
				reportExtendedCardAtTop(p, issue.Node)
			case issue.Problem == a2a.Unknown && p.WantsHints():
				hintAtUnknownField(p, issue.Node, issue.Shape)
			}
		}
	},
}

func reportMisspelt(p *analysis.Pass, member *jsontree.Node, field *a2a.Field) {
	name := spellFor(member, field.Name)
	n := analysis.Note{
		At: member, Span: member.KeySpan, Cause: "key",
		About:   analysis.Spots(member),
		Edits:   renameIfSound(member, field.Name),
		Help:    fmt.Sprintf("rename it to %q", name),
		Message: fmt.Sprintf("%s is a near miss of %q; clients ignore it", p.Quote(member.Key), name),
	}
	if field.Need != a2a.Optional {
		n.StandIns = []analysis.StandIn{{Rule: p.OwnerOf(field), At: member.Parent}}
	} else if field.Name == "signatures" && len(member.Elements()) > 0 {
		n.StandIns = []analysis.StandIn{{Rule: &unsigned, At: p.Root}}
	}
	p.Report(n)
}

// meansExtendedCard reports whether a member of a 1.0 card stands for capabilities.extendedAgentCard,
// which drafts of 1.0 had at the top level.
func meansExtendedCard(p *analysis.Pass, member *jsontree.Node) bool {
	return member.Parent == p.Root && member.Is(jsontree.Bool) && modern(p) &&
		slices.Contains([]string{"supportsextendedagentcard", "extendedagentcard"}, spelling.Squash(member.Key)) &&
		p.Root.Field("capabilities").Lacks("extendedAgentCard")
}

func reportExtendedCardAtTop(p *analysis.Pass, member *jsontree.Node) {
	p.Report(analysis.Note{
		At: member, Span: member.KeySpan, Cause: "key", Edits: moveToCapabilities(p, member),
		Help:    `move it into capabilities, as "extendedAgentCard"`,
		Message: p.Quote(member.Key) + " is a near miss of capabilities.extendedAgentCard; clients ignore it",
	})
}

// moveToCapabilities returns the edits that make a member of the card its capabilities.extendedAgentCard.
func moveToCapabilities(p *analysis.Pass, member *jsontree.Node) []jsontree.Edit {
	capabilities := p.Root.Field("capabilities")
	if !capabilities.Is(jsontree.Object) || p.Card.InCode() {
		return nil
	}
	edits := jsontree.Remove(member)
	return append(edits, p.Tree.Append(capabilities, member.As("extendedAgentCard")))
}

func hintAtUnknownField(p *analysis.Pass, member *jsontree.Node, owner *a2a.Shape) {
	n := analysis.Note{
		At: member, Span: member.KeySpan, Cause: "key", Hint: true,
		Help: "data of your own belongs in an extension's params",
		Message: fmt.Sprintf("%s is no field of %s in this generation; clients ignore it",
			p.Quote(member.Key), owner.Name),
	}
	if a2a.IsTwin(member) {
		n.Message = p.Quote(member.Key) + " repeats a field in snake_case; Python clients may read it, and others do not"
		n.Help = "remove it"
	}
	if ofAnotherGeneration(p, member) {
		n.StandIns = []analysis.StandIn{{Rule: &mixedGeneration, At: member}}
	}
	p.Report(n)
}
