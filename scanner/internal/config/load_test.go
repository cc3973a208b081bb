package config

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"cardscan/rules"
)

type files map[string]string

func (f files) load() (*Config, error) {
	return Load(Name, []byte(f[Name]), func(path string) ([]byte, error) {
		if text, found := f[path]; found {
			return []byte(text), nil
		}
		return nil, fs.ErrNotExist
	})
}

func TestExtendsMergesMapsAppendsEntriesAndReplacesTheRest(t *testing.T) {
	c, err := files{
		Name: `
rules: {unsigned: HIGH}
severity: {report: LOW}
exclude: new
ignore: {rule: unpinned, reason: own}
overrides: {cards: a, protocol: 0.2}
keys: {cards: b, jwks: own.json}
extends: [policy/a.yaml, ./policy/b.yaml]`,
		"policy/a.yaml": "extends: policy/base.yaml\nprotocol: 0.3",
		"policy/b.yaml": "extends: policy/base.yaml",
		"policy/base.yaml": `
protocol: 0.1
rules: {unsigned: LOW, unpinned: MED}
severity: {block: MED, report: MED}
exclude: old
ignore: {rule: unsigned, reason: base}
overrides: {cards: [a, b], protocol: 1.0}
keys: {jwks: base.json}`,
	}.load()
	if err != nil {
		t.Fatal(err)
	}
	equal(t, c.Files, []string{"policy/a.yaml", "policy/base.yaml", "policy/b.yaml"})
	equal(t, c.SettingsOf("c", "").Levels, map[string]rules.Severity{"CARD-006": rules.High, "CARD-030": rules.Med})
	equal(t, []rules.Severity{c.Block, c.Report}, []rules.Severity{rules.Med, rules.Low})
	equal(t, []bool{c.Excludes("old"), c.Excludes("new")}, []bool{false, true})
	equal(t, []string{c.KeysFor("a"), c.KeysFor("b")}, []string{"", "own.json"})
	for card, protocol := range map[string]string{"a": "0.2", "b": "1.0", "c": "0.3"} {
		equal(t, c.SettingsOf(card, "").Protocol, protocol)
	}
	equal(t, c.Ignores, []Ignore{
		{Rule: "CARD-006", Cards: everyPath(), File: "policy/base.yaml", Line: 6},
		{Rule: "CARD-030", Cards: everyPath(), File: Name, Line: 5},
	})
}

func TestBadExtendsIsRefusedWithItsFileAndLine(t *testing.T) {
	chain := files{Name: "extends: 0.yaml"}
	for i := range 100 {
		chain[fmt.Sprint(i, ".yaml")] = fmt.Sprint("extends: ", i+1, ".yaml")
	}
	for want, files := range map[string]files{
		"b:2: a cycle of extends: a extends b extends a": {Name: "extends: a", "a": "extends: b", "b": "\nextends: a"},
		Name + ":1: a cycle of extends":                  {Name: "extends: " + Name},
		Name + `:3: the extended file "b" is missing`:    {Name: "extends:\n- a\n- b", "a": ""},
		`a:2: unknown key "rule"`:                        {Name: "extends: a", "a": "\nrule: {}"},
		"a:2: not valid YAML":                            {Name: "extends: a", "a": "rules:\n\tunsigned: LOW"},
		Name + `:1: the path "../a" leaves the root`:     {Name: "extends: ../a"},
		Name + ":1: extends takes files under the root":  {Name: "extends: https://acme.example/a.yaml"},
		"63.yaml:1: past the limit of 64":                chain,
	} {
		_, err := files.load()
		if !errors.As(err, new(Error)) || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestMergeKeys(t *testing.T) {
	c := parse(t, `
overrides:
  - &old {cards: a, protocol: 0.3, rules: &lax {unsigned: LOW, unpinned: LOW}}
  - &older {<<: *old, cards: b, protocol: 0.2}
  - cards: c
    <<: [*older, *old]
    rules: {unsigned: HIGH, <<: *lax}`)
	equal(t, c.SettingsOf("b", "").Levels, c.SettingsOf("a", "").Levels)
	equal(t, c.SettingsOf("c", "").Protocol, "0.2")
	equal(t, c.SettingsOf("c", "").Levels, map[string]rules.Severity{"CARD-006": rules.High, "CARD-030": rules.Low})
}

func TestCardsLeftEmptyNeverLetACardThrough(t *testing.T) {
	const card = "agents/pay/agent-card.json"
	for _, empty := range []string{"", "~", "[]", `""`, "\n  -"} {
		c := parse(t, "ignore:\n- rule: pin-mismatch\n  reason: r\n  cards: "+empty)
		if len(c.IgnoresFor(card, "")) > 0 || len(c.Warnings) != 1 || c.Warnings[0].Line < 4 {
			t.Errorf("cards: %s gives %v and %v", empty, c.Ignores, c.Warnings)
		}
	}
	c := parse(t, "keys:\n- jwks: k.json\n  cards:\npins:\n- pin: p.json\n  cards:\nignore: {rule: 6, reason: r}")
	pin, _ := c.PinOf(card, "")
	equal(t, []string{c.KeysFor(card), pin}, []string{"k.json", "p.json"})
	equal(t, c.IgnoresFor(card, ""), []int{0})
	equal(t, c.Warnings, []Error{
		{File: Name, Line: 3, Message: appliesToAll},
		{File: Name, Line: 6, Message: appliesToAll},
	})
}
