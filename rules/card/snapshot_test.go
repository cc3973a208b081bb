package card_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"cardscan/rules"
	"cardscan/rules/analysis"
	"cardscan/rules/card"
	"cardscan/rules/checks"
)

func TestACardCannotForgeARecord(t *testing.T) {
	c := card.Read("card.yaml", []byte(`card:
  name: Ferry Agent
  url: https://ferry.test/a2a
  skills: []
  capabilities: {$certainty: unknown, $slice: x}
`), nil).Cards[0]
	data, _ := rules.EncodePin(c, "card.yaml#card", "")
	snapshot := rules.ParsePin("pin.json", data).Snapshot
	if !slices.Equal(snapshot.Unknown(), c.Unknown()) || snapshot.Show() != c.Show() {
		t.Errorf("the pin reads back as\n%s", snapshot.Show())
	}
}

func TestAValueThatDoublesItselfIsRefused(t *testing.T) {
	text := "a0: &a0 [a]\n"
	for i := range 40 {
		text += fmt.Sprintf("a%[1]d: &a%[1]d [*a%[2]d, *a%[2]d]\n", i+1, i)
	}
	c := card.Read("a.yaml", []byte(text+"c: {name: T, url: u, skills: *a40}\n"), nil).Cards[0]
	var findings []rules.Finding
	checks.Builtin().Check(analysis.Input{Card: c}, func(f rules.Finding) { findings = append(findings, f) })
	if len(findings) != 1 || findings[0].Rule != "CARD-012" || !strings.Contains(findings[0].Message, "limit") {
		t.Errorf("got %+v", findings)
	}
}
