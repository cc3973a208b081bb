package extract

import "testing"

func TestYAML(t *testing.T) {
	url := func(name, written, want string) fieldCase {
		return fieldCase{name, "name: T\nskills: []\nurl: " + written, "url", want}
	}
	checkFields(t, "a.YML", "", []fieldCase{
		url("folded", ">-\n  a\n  b", "'a b'"),
		url("quoted", `"a\tb ''"`, "'a\tb '''"),
		url("number", "1.0", "1.0"),
		url("variable", "http://${HOST}/a", "'http://${HOST}/a'"),
		url("default", "${URL:-u}", "~'u'"),
		url("template", "'{{ .Values.url }}'", "?< .Values.url >"),
		url("tag", "!env URL", "?<URL>"),
		{"document", "name: T\nurl: u\nskills: []\nicon_url: ~", "",
			"{name: 'T', url: 'u', skills: [], icon_url: null}"},
		{"settings of a framework", "agent_card: {name: T, skills: [], icon_url: i}", "",
			"{name: 'T', skills: [], iconUrl: 'i', …}"},
		{"a framework adds the name", "agent_card: {description: d, skills: []}", "",
			"{description: 'd', skills: [], …}"},
		{"whole card in a config", "card: {name: T, url: u, protocolVersion: '0.3'}", "",
			"{name: 'T', url: 'u', protocolVersion: '0.3'}"},
	})
	checkFields(t, "a.yaml", "x: 1\n---\n", []fieldCase{
		{"merge", "a: &a {url: u, version: a}\nb: &b {version: b}\nc: {name: T, skills: [], <<: [*b, *a]}", "version",
			"'b'"},
	})
}
