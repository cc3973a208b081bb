package rules

import "cardscan/rules/internal/a2a"

var noSkills = Rule{
	ID: "CARD-011", Name: "no-skills", Severity: Med,
	Summary: "The card has no skills.",
	Why: "Clients and routing models choose an agent by its skills. " +
		"With none they call it blindly or not at all.",
	Remedy:       "list at least one skill, with id, name, description and tags",
	FalseAlarms:  "A template whose skills are filled in at run time: add it to `exclude`.",
	Bad:          `"skills": []`,
	Good:         soundSkills,
	supersededBy: []*Rule{&wrongType},
	ownsField:    func(f *a2a.Field) bool { return f.Name == "skills" },
	run:          func(p *pass) { p.reportMissing("clients cannot tell what the agent does") },
}
