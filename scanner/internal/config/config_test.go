package config

import (
	"fmt"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

var badConfigs = map[string]string{
	"rules:\u00a0\n  unsigned: LOW":                 "no-break space",
	"version: 2":                                    `:1: format version "2" is unknown`,
	"version: 1\nInclude: []":                       `:2: unknown key "Include"; did you mean "include"?`,
	"allow_hosts: []":                               `did you mean "allow-hosts"?`,
	"protocol: 0.4":                                 "use one of 1.0, 0.3",
	"protocol: 1.0\nprotocol: 0.3":                  `:2: "protocol" is set twice`,
	"protocol:0.3":                                  "a space after each colon",
	"severity:\n  blok: HIGH":                       `:2: unknown key "blok"; did you mean "block"?`,
	"severity: {block: off}":                        "unknown level",
	"rules:\n  unsinged: LOW":                       `:2: unknown rule "unsinged"; did you mean "unsigned"?`,
	"rules: {CARD-099: LOW}":                        "unknown rule",
	"rules: {unsigned: LOW, CARD-006: off}":         "CARD-006 is set twice",
	"rules:\n  unsigned:":                           ":2: unknown level",
	"rules:\n\tunsigned: LOW":                       ":2: not valid YAML",
	"include: **/card.json":                         "in quotes",
	"include: '[a'":                                 "unclosed",
	"include: '!tmp/**'":                            "use exclude",
	`exclude: 'tmp\old'`:                            "backslash",
	"exclude: ../x":                                 "leaves the root",
	"allow-hosts: [https://a.example.com]":          "leave out scheme",
	"allow-hosts: [10.0.0.0/33]":                    "CIDR",
	"pins:\n- pin: pins/{nane}.json":                `:2: the pin "pins/{nane}.json" has the unknown placeholder "{nane}"; did you mean "{name}"?`,
	"pins: [{pin: 'pins/{name.json'}]":              "unknown placeholder",
	"pins: [{pin: '../{name}.json'}]":               "leaves the root",
	"pins: [{pin: '{dir}/../../x.json'}]":           "leave the root",
	"pins: [{pin: '.git/hooks/{name}'}]":            "git's own folder",
	"pins: [{cards: '**'}]":                         `needs a "pin"`,
	"keys: [{jwks: /etc/keys.json}]":                "leaves the root",
	"overrides: [{protocol: 0.3}]":                  `needs a "cards"`,
	"overrides: [{cards: a, exclude: b}]":           "unknown key",
	"ignore:\n\n- rule: unsigned":                   `:3: this entry needs a "reason"`,
	"ignore: [{rule: unsigned, reason: ' '}]":       `needs a "reason"`,
	"ignore: [{rule: 6, reason: r, at: skills}]":    "JSON pointer",
	"ignore: [{rule: 6, reason: r, until: 1/2/27}]": "YYYY-MM-DD",
	"version: 1\n---\nrules: {unsigned: off}":       "second YAML document",
	"include: &a [*a]":                              "single value",
	"exclude: &e [" + many("a,") + "]\noverrides: [" + many("{cards: *e},") + "]": "limit of 200,000 values",
}

func many(item string) string { return strings.Repeat(item, 2000) }

func TestBadConfigIsRefusedWithItsLine(t *testing.T) {
	for text, want := range badConfigs {
		if _, err := Parse(Name, []byte(text)); err == nil || !strings.HasPrefix(err.Error(), Name+":") || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %s", text, err, want)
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
		"\uFEFF" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), wide, "---\n# ours\n" + clean + "include:\n---\n",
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

func TestPinFor(t *testing.T) {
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
		if pin, _ := c.config.PinFor(c.card); pin != c.pin || pin != "" && !c.config.MayBePin(pin) {
			t.Errorf("%s: got %q, want %q", c.card, pin, c.pin)
		}
	}
}

func TestExcludingAFoldersFilesKeepsItsSubfolders(t *testing.T) {
	c := parse(t, `exclude: ["a/*", "b"]`)
	if got := fmt.Sprint(c.ExcludesAll("a"), c.ExcludesAll("a/x"), c.Includes("a/x/agent-card.json"), c.ExcludesAll("b")); got != "false false true true" {
		t.Error(got)
	}
}

func FuzzParse(f *testing.F) {
	for text := range badConfigs {
		f.Add([]byte(text[:min(len(text), 200)]), "agents/a/agent-card.json")
	}
	f.Fuzz(func(t *testing.T, data []byte, card string) {
		c, err := Parse(Name, data)
		if err != nil || !filepath.IsLocal(card) || filepath.ToSlash(filepath.Clean(card)) != card {
			return
		}
		c.SettingsFor(card)
		if pin, _ := c.PinFor(card); c.Includes(card) && strings.HasPrefix(pin, "/") {
			t.Errorf("the pin of %q is %q", card, pin)
		}
	})
}
