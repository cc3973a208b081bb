package checks

import "cardscan/rules/analysis"

var uncheckedCard = analysis.Rule{
	ID: "CARD-034", Name: "unchecked-card", Severity: analysis.Med,
	Summary: "A file holds or makes a card that no scan checks.",
	Why: "A scan that passes would otherwise seem to cover that card. It may be JSON under a name that `include` does " +
		"not cover, code in a language that cardscan cannot read, a declaration that does not parse, or a card that " +
		"a framework makes at run time. `cardscan URL` checks such a card on its running server. A source file that " +
		"is past a limit or cannot be decoded is HIGH if it names `AgentCard` or an A2A SDK.",
	Remedy:      "do what the message says, or add the file to exclude",
	FalseAlarms: "A test fixture or an example that is never served: add it to `exclude`.",
	Bad: "// .cardlint.yaml:\ninclude: .well-known/agent-card.json\n// agent-card.prod.json:\n" +
		`"version": "2.0.0"`,
	Good: "// .cardlint.yaml:\ninclude: .well-known/agent-card.json\n// agent-card.json:\n" + `"version": "2.0.0"`,
	RunTree: func(t *analysis.TreePass) {
		for _, file := range t.Unchecked {
			n := analysis.FileNote{
				Path: file.Path, Line: file.Line, Column: file.Column, Message: file.Why, Help: file.Remedy,
			}
			if file.Blocks {
				n.Level = analysis.High
			}
			t.Report(n)
		}
	},
}
