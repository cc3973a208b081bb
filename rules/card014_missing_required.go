package rules

import "cardscan/rules/internal/a2a"

var missingRequired = Rule{
	ID: "CARD-014", Name: "missing-required", Severity: Med,
	Summary:      "A field that the card's generation requires is missing or empty.",
	Why:          "Lenient clients cope, but strict ones and registries refuse the card. An empty object, such as `capabilities: {}`, is fine.",
	Remedy:       "add the field, with a value",
	FalseAlarms:  "The schemas before 1.0 accept an empty string or list in a required field.",
	Bad:          `"skills": [{"id": "sailings", "name": "Sailings", "description": "Lists the sailings of a day."}]`,
	Good:         `"skills": [{"id": "sailings", "name": "Sailings", "description": "Lists the sailings of a day.", "tags": ["ferry"]}]`,
	supersededBy: []*Rule{&wrongType},
	ownsField:    func(f *a2a.Field) bool { return f.Need == a2a.Required },
	run:          func(p *pass) { p.reportMissing("the spec requires it, and strict clients refuse the card") },
}
