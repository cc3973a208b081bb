package checks

import (
	"testing"

	"cardscan/rules/analysis"
	"cardscan/rules/card"
	"cardscan/testdata/cardtest"
)

func TestADisagreementIsReportedAtItsPlaceAndLevel(t *testing.T) {
	for _, c := range []struct {
		pointer, wantPointer     string
		level, configured, wants analysis.Severity
	}{
		{"/supportedInterfaces/0/url", "/supportedInterfaces/0/url", analysis.High, 0, analysis.High},
		{"/capabilities/absent", "/capabilities", analysis.Med, 0, analysis.Med},
		{"", "", analysis.High, analysis.Med, analysis.Med},
	} {
		in := analysis.Input{
			Card:          card.Parse(cardtest.Card()),
			Settings:      analysis.Settings{Levels: map[string]analysis.Severity{serverDisagrees.ID: c.configured}},
			Disagreements: []analysis.Disagreement{{Pointer: c.pointer, Level: c.level, Message: "it \x1b", Remedy: "do"}},
		}
		var found []analysis.Finding
		analysis.NewSet(&serverDisagrees).Check(in, func(f analysis.Finding) { found = append(found, f) })
		if len(found) != 1 || found[0].Pointer != c.wantPointer || found[0].Severity != c.wants ||
			found[0].Help != "do" || found[0].Message == in.Disagreements[0].Message {
			t.Errorf("%+v: got %+v", c, found)
		}
	}
}
