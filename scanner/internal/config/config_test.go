package config

import (
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"cardscan/testdata/cardtest"
)

var badConfigs = []struct{ text, want string }{
	{"rules:\u00a0\n  unsigned: LOW", "no-break space"},
	{"version: 2", `:1: format version "2" is unknown`},
	{"version: 1\nInclude: []", `:2: unknown key "Include"; did you mean "include"?`},
	{"allow_hosts: []", `did you mean "allow-hosts"?`},
	{"protocol: 0.4", "use one of 1.0, 0.3"},
	{"protocol: 1.0\nprotocol: 0.3", `:2: "protocol" is set twice`},
	{"protocol:0.3", "a space after each colon"},
	{"severity:\n  blok: HIGH", `:2: unknown key "blok"; did you mean "block"?`},
	{"severity: {block: off}", "unknown level"},
	{"rules:\n  unsinged: LOW", `:2: unknown rule "unsinged"; did you mean "unsigned"?`},
	{"rules: {CARD-099: LOW}", "unknown rule"},
	{"rules: {unsigned: LOW, CARD-006: off}", "CARD-006 is set twice"},
	{"rules:\n  unsigned:", ":2: unknown level"},
	{"rules:\n\tunsigned: LOW", ":2: not valid YAML"},
	{"include: **/card.json", "in quotes"},
	{"include: '[a'", "unclosed"},
	{"include: '!tmp/**'", "use exclude"},
	{`exclude: 'tmp\old'`, "backslash"},
	{"exclude: ../x", "leaves the root"},
	{"allow-hosts: [https://a.example.com]", "leave out scheme"},
	{"allow-hosts: [10.0.0.0/33]", "CIDR"},
	{
		"pins:\n- pin: pins/{nane}.json",
		`:2: the pin "pins/{nane}.json" has the unknown placeholder "{nane}"; did you mean "{name}"?`,
	},
	{"pins: [{pin: 'pins/{name.json'}]", "unknown placeholder"},
	{"pins: [{pin: '{di{name}r}/{stem}.json'}]", "unknown placeholder"},
	{"pins: [{pin: '../{name}.json'}]", "leaves the root"},
	{"pins: [{pin: '{dir}/../../x.json'}]", "leave the root"},
	{"pins: [{pin: '.git/hooks/{name}'}]", "git's own folder"},
	{"pins: [{cards: '**'}]", `needs a "pin"`},
	{"keys: [{jwks: /etc/keys.json}]", "leaves the root"},
	{"overrides: [{protocol: 0.3}]", `needs a "cards"`},
	{"overrides: [{cards: a, exclude: b}]", "unknown key"},
	{"ignore:\n\n- rule: unsigned", `:3: this entry needs a "reason"`},
	{"ignore: [{rule: unsigned, reason: ' '}]", `needs a "reason"`},
	{"ignore: [{rule: 6, reason: r, at: skills}]", "JSON pointer"},
	{"ignore: [{rule: 6, reason: r, until: 1/2/27}]", "YYYY-MM-DD"},
	{"version: 1\n---\nrules: {unsigned: off}", "second YAML document"},
	{"include: &a [*a]", "single value"},
	{"exclude: &e [" + many("a,") + "]\noverrides: [" + many("{cards: *e},") + "]", "limit of 200,000 values"},
	{"overrides: [{cards: }]", `needs a "cards"`},
	{"overrides: &o {<<: *o}", "limit of 200,000 values"},
	{"overrides: {<<: a}", `"key: value"`},
	{"ignore:\n  \t- rule: 6", "not tabs"},
	{"<<<<<<< HEAD\ncode: true\n=======\n", "conflict markers"},
	{"extends: base.yaml", "needs a root"},
	{"Code: true", `did you mean "code"?`},
	{"code: {python: true}", "single value"},
	{"clients: [rust]", `unknown client "rust"`},
	{"require: {Hosts: a}", `did you mean "hosts"?`},
	{"require: {auth: oauth}", `did you mean "oauth2"?`},
	{"require: {fields: Provider.url}", `did you mean "provider"?`},
	{"require: {fields: skills.examples}", "put [] after the list's name"},
	{"require: {fields: /provider/url}", "write it as in"},
	{"require:\n  fields: [skills[].id]", "in quotes"},
	{"remote: {url: a.example, card: a.json}", "not a URL"},
	{"remote: {url: 'https://me:pw@a.example', card: a.json}", "no credentials"},
	{"remote: {url: 'https://a.example', card: a.json, headers: {X-Key: hunter2}}", "from a variable"},
	{"remote: {url: 'https://a.example', card: a.json, headers: {X-Key: '${CARDSCAN_A}${HOME}'}}", "with CARDSCAN_"},
	{"remote: {url: 'https://a.example', card: a.json, headers: 'X-Key: hunter2'}", "a line of its own"},
	{"remote: {url: 'https://a.example', card: ../a.json}", "leaves the root"},
	{"remote:\n- &a {url: 'https://a.example', card: a.json}\n- {<<: *a, card: A.json}", ":3: the entry on line 2"},
	{"custom: {id: a, given: $}", `needs a "schema"`},
	{"custom: {id: a b, given: $, schema: true}", "only ASCII letters"},
	{"custom: {id: CARD-099, given: $, schema: true}", "cardscan's own rules"},
	{"custom: {id: Unsigned, given: $, schema: true}", "already named"},
	{"custom:\n- &a {id: a, given: $, schema: true}\n- {<<: *a}", ":3: another rule"},
	{"custom:\n  id: a\n  given: $.a[\n  schema: true", ":3: the rule a has a bad given"},
	{"custom:\n  id: a\n  given: $\n  schema:\n    typ: x", ":4: the rule a has a bad schema: unknown keyword"},
	{"custom: {id: a, given: $, schema: &s {not: *s}}", "limit of 32 levels"},
	{"custom: {id: a, given: $, schema: {const: .inf}}", "not a JSON value"},
}

func many(item string) string { return strings.Repeat(item, 2000) }

func TestBadConfigIsRefusedWithItsLine(t *testing.T) {
	for _, bad := range badConfigs {
		_, err := Parse(Name, []byte(bad.text))
		if err == nil || !strings.HasPrefix(err.Error(), Name+":") || !strings.Contains(err.Error(), bad.want) {
			t.Errorf("%.60q: got %v, want %s", bad.text, err, bad.want)
		}
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func parse(t testing.TB, text string) *Config {
	t.Helper()
	c, err := Parse(Name, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestConfigAsPeopleSaveIt(t *testing.T) {
	const clean = "protocol: \"1.0\"\nexclude: [\"tmp/**\"]\nrules:\n  CARD-006: MED\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{
		"\uFEFF" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), wide,
		"---\n# ours\n" + clean + "include:\n---\n",
		"protocol:   1.0  \nexclude: ./tmp/\nrules: {Unsigned: medium}",
	} {
		if got := parse(t, text); !reflect.DeepEqual(got, parse(t, clean)) {
			t.Errorf("%q gives %+v", text, got)
		}
	}
	if !reflect.DeepEqual(parse(t, "# nothing yet\n"), Default()) {
		t.Error("an empty file is not the default")
	}
}

const everyKey = `version: 1
extends: policy/base.yaml
include: "**/card.json"
exclude: old
code: true
protocol: 0.3
clients: [python-1.0, js, 0.3]
severity: {block: MED, report: LOW}
rules: {unsigned: off}
allow-hosts: db.internal
require:
  hosts: "*.acme.example"
  auth: [oauth2, mutualTLS]
  fields: skills[].examples
custom:
  - id: skill-ids
    level: HIGH
    given: $.skills[*].id
    schema: {maxLength: 3}
    message: |
      Skill ids
      are short.
pins: {pin: "p/{name}.json"}
keys: {jwks: keys.json}
remote:
  - url: https://partner.example
    card: partner/card.json
    headers:
      Authorization: Bearer ${CARDSCAN_TOKEN}
overrides: {cards: public, require: {auth: false}}
ignore: {rule: skill-ids, cards: public, at: /skills/0, reason: old, until: 2030-01-31}
`

func TestEveryKeyAsPeopleSaveIt(t *testing.T) {
	load := func(text string) (*Config, []string) {
		c, err := files{Name: text, "policy/base.yaml": "\uFEFF# empty\r\n"}.load()
		if err != nil {
			t.Fatal(err)
		}
		findings := reported(c, "card.json", cardtest.Card())
		c.Rules = nil // functions never compare equal
		return c, findings
	}
	clean, cleanFindings := load(everyKey)
	equal(t, len(cleanFindings), 4)
	otherCase := strings.NewReplacer(
		"true", "TRUE", "false", "No", "python", "Python", "MED", "med", "off", "OFF", "HIGH", "High", "db.", "DB.",
		"acme", "ACME", "oauth2", "OAuth2", "mutualTLS", "mutualtls", "rule: skill-ids", "rule: SKILL-IDS",
	)
	for _, text := range []string{
		"\uFEFF" + everyKey,
		strings.ReplaceAll(everyKey, "\n", "\r\n"),
		strings.ReplaceAll(everyKey, ": ", ":\t"),
		strings.ReplaceAll(everyKey, "\n", " \t\n"),
		otherCase.Replace(everyKey),
	} {
		c, findings := load(text)
		equal(t, c, clean)
		equal(t, findings, cleanFindings)
	}
}

func TestPinOf(t *testing.T) {
	named := parse(t, `pins: [{cards: "**", pin: "p/{name}-{stem}.json"}]`)
	for _, c := range []struct {
		config    *Config
		card, pin string
	}{
		{Default(), "agents/eu/pay/agent-card.json", "pins/pay.json"},
		{Default(), "agents/pay/.well-known/agent-card.json", "pins/pay.json"},
		{Default(), "agent-card.json", "pins/agent-card.pin.json"},
		{Default(), "{stem}/AgentCard.json", "pins/{stem}/AgentCard.pin.json"},
		{Default(), "../agent-card.json", ""},
		{named, ".well-known/agent.json", "p/root-agent.json"},
		{named, "agent.json", "p/root-agent.json"},
	} {
		if pin, _ := c.config.PinOf(c.card, ""); pin != c.pin || pin != "" && !c.config.MayBePin(pin) {
			t.Errorf("%s: got %q, want %q", c.card, pin, c.pin)
		}
	}
}

func TestExcludingAFoldersFilesKeepsItsSubfolders(t *testing.T) {
	c := parse(t, `exclude: ["a/*", "b"]`)
	equal(t, []bool{c.ExcludesAll("a"), c.ExcludesAll("a/x"), c.ExcludesAll("b")}, []bool{false, false, true})
	equal(t, c.Includes("a/x/agent-card.json"), true)
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(everyKey), "agents/a/main.py")
	for _, bad := range badConfigs {
		f.Add([]byte(bad.text[:min(len(bad.text), 200)]), "agents/a/agent-card.json")
	}
	f.Fuzz(func(t *testing.T, data []byte, card string) {
		c, err := Parse(Name, data)
		if err != nil || !filepath.IsLocal(card) || filepath.ToSlash(filepath.Clean(card)) != card {
			return
		}
		c.SettingsOf(card, "")
		if pin, _ := c.PinOf(card, ""); c.Includes(card) && strings.HasPrefix(pin, "/") {
			t.Errorf("the pin of %q is %q", card, pin)
		}
	})
}
