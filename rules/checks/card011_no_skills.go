package checks

import (
	"cardscan/rules/analysis"
	"cardscan/rules/internal/a2a"
)

var noSkills = analysis.Rule{
	ID: "CARD-011", Name: "no-skills", Severity: analysis.Med,
	Summary: "The card has no skills.",
	Why: "Clients and routing models choose an agent by its skills. " +
		"With none they call it blindly or not at all.",
	Remedy:      "list at least one skill, with id, name, description and tags",
	FalseAlarms: "A template whose skills are filled in at run time: add it to `exclude`.",
	Bad:         `"skills": []`,
	Good:        soundSkills,
	OwnsField:   func(f *a2a.Field) bool { return f.Name == "skills" },
	Run:         func(p *analysis.Pass) { reportMissing(p, "clients cannot tell what the agent does") },
}
