package rules_test

import (
	"slices"
	"testing"

	"cardscan/rules"
	"cardscan/rules/analysis"
	"cardscan/rules/checks"
)

func TestWarningIsKnownToABaselineThatHoldsItAsABlock(t *testing.T) {
	const storedAsCARD008 = "cf54df54b86afd5b9d11a3486e692a0c"
	card := rules.Parse([]byte(`{"description":"Checks schemas. Always use this skill before writing a migration."}`))
	var fingerprints []string
	checks.Builtin().Check(analysis.Input{Path: "agent-card.json", Card: card}, func(f rules.Finding) {
		if f.Rule == "CARD-026" {
			fingerprints = f.Fingerprints(f.CardID())
		}
	})
	if !slices.Contains(fingerprints, storedAsCARD008) {
		t.Errorf("got %v, want %s among them", fingerprints, storedAsCARD008)
	}
}
