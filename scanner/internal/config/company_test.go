package config

import (
	"strings"
	"testing"

	"cardscan/rules"
	"cardscan/rules/analysis"
	"cardscan/rules/card"
	"cardscan/testdata/cardtest"
)

// reported lists the findings of custom rules and of CARD-037 on a card.
func reported(c *Config, path string, data []byte) []string {
	var list []string
	for _, card := range card.Read(path, data, nil).Cards {
		in := analysis.Input{Path: path, Card: card, Settings: c.SettingsOf(path, card.Anchor())}
		c.Rules.Check(in, func(f rules.Finding) {
			if f.Rule == "CARD-037" || !strings.HasPrefix(f.Rule, "CARD-") {
				list = append(list, f.Severity.String()+" "+f.Rule+" "+f.Text())
			}
		})
	}
	return list
}

func TestRequireMergesByKey(t *testing.T) {
	c, err := files{
		Name: `
extends: base.yaml
require: {auth: [OAuth2, mutual-tls, oauth2]}
overrides:
  - {cards: public, require: {auth: false}}
  - {cards: partner, require: {hosts: []}}`,
		"base.yaml": "require: {hosts: '*.acme.example', auth: true, fields: iconUrl}",
	}.load()
	if err != nil {
		t.Fatal(err)
	}
	equal(t, c.SettingsOf("own", "").Require.Auth, []string{"oauth2", "mutualTLS"})
	for card, findings := range map[string]int{"own": 3, "public": 2, "partner": 2} {
		equal(t, len(reported(c, card, cardtest.Card())), findings)
	}
}

func TestCustomRulesOfAllFilesWorkInAll(t *testing.T) {
	c, err := files{
		Name: `
extends: base.yaml
custom:
  id: long-ids
  cards: agents
  given: $.skills[*].id
  schema: &long {minLength: 9}
  message: >
    Skill ids
    are long.
overrides: {cards: agents/old, rules: {No-Ferries: off}}`,
		"base.yaml": `
rules: {long-ids: HIGH}
custom: {id: no-ferries, given: $.name, schema: {not: {pattern: Ferry}}}`,
	}.load()
	if err != nil {
		t.Fatal(err)
	}
	ferries := `MED no-ferries A value at $.name does not meet the rule's schema: name is "Ferry Agent"`
	ids := `HIGH long-ids Skill ids are long: skills[sailings].id is "sailings"`
	equal(t, reported(c, "agents/new/card.json", cardtest.Card()), []string{ferries, ids})
	equal(t, reported(c, "agents/old/card.json", cardtest.Card()), []string{ids})
	equal(t, reported(c, "card.json", cardtest.Card()), []string{ferries})
}

func TestCompanyRuleLeftEmptyHasAWarning(t *testing.T) {
	const rule = "custom:\n  id: never\n  given: $\n  schema: false\n"
	for text, findings := range map[string]int{
		rule + "  cards:":    1,
		rule + "  cards: []": 0,
		"require:\n  hosts:": 0,
		"custom: {id: uri, given: $.name, schema: {format: uri}}": 0,
	} {
		c := parse(t, text)
		if got := reported(c, "card.json", cardtest.Card()); len(got) != findings || len(c.Warnings) != 1 {
			t.Errorf("%q gives %q and %v", text, got, c.Warnings)
		}
	}
}
