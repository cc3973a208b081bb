package config

import (
	"strings"
	"testing"
)

// goCard is a card in Go, which every build reads. Its fields come after a name.
func goCard(fields string) []byte {
	return []byte(`package main

import (
	"flag"

	"example.com/settings"
	"github.com/a2aproject/a2a-go/a2a"
)

var host = flag.String("host", "pay.acme.example", "")

var card = a2a.AgentCard{Name: "Pay", ` + fields + "}\n")
}

func TestCompanyRulesOnCardsInCode(t *testing.T) {
	const (
		hosts    = "require: {hosts: '*.acme.example'}"
		auth     = "require: {auth: openIdConnect}"
		provider = "require: {fields: provider.organization}"
		examples = "require: {fields: 'skills[].examples'}"
		security = `Security: []a2a.SecurityRequirements{{"s": {}}}, SecuritySchemes: `
		openID   = `a2a.NamedSecuritySchemes{"s": a2a.OpenIDConnectSecurityScheme{OpenIDConnectURL: settings.URL}}`
		apiKey   = `a2a.NamedSecuritySchemes{"s": a2a.APIKeySecurityScheme{Name: settings.Header}}`
		skill    = `Skills: []a2a.AgentSkill{{ID: "Pay", Description: settings.About}}`
	)
	custom := func(given, schema string) string {
		return "custom: {id: own, level: HIGH, message: Broken, given: \"" + given + "\", schema: " + schema + "}"
	}
	lowerIDs := custom("$.skills[*].id", "{pattern: '^[a-z]+$'}")
	for _, c := range []struct{ config, fields, level, says string }{
		{hosts, `URL: "https://pay.acme.example"`, "", ""},
		{hosts, `URL: "https://pay.acme.example/" + settings.Path`, "", ""},
		{hosts, `URL: "https://pay.example.org"`, "HIGH", "is not one of"},
		{hosts, `URL: "https://pay.example.org/" + settings.Path`, "MED", "is not one of"},
		{hosts, `URL: "https://pay.acme.example" + settings.Path`, "MED", "url is only partly known"},
		{hosts, `URL: "https://" + *host`, "MED", "url is only a default"},
		{hosts, `URL: settings.URL`, "MED", "url is not known"},
		{hosts, `URL: "https://pay.acme.example", AdditionalInterfaces: settings.More`, "MED", "is not known"},

		{auth, security + openID, "", ""},
		{auth, security + openID + ", Skills: settings.Skills", "", ""},
		{auth, security + apiKey, "HIGH", `only "s" (apiKey)`},
		{auth, security + "settings.Schemes", "MED", "securitySchemes is not known"},
		{auth, security + `a2a.NamedSecuritySchemes{"s": settings.Scheme}`, "MED", "securitySchemes.s is not known"},
		{auth, "Security: settings.Security", "MED", "security is not known"},
		{auth, "URL: settings.URL", "HIGH", "no authentication"},

		{provider, `Provider: &a2a.AgentProvider{Org: "Acme " + settings.Team}`, "", ""},
		{provider, `Provider: &a2a.AgentProvider{Org: settings.Team}`, "MED", "organization is not known"},
		{provider, "URL: settings.URL", "HIGH", `has no "provider"`},
		{examples, skill, "HIGH", `has no "examples"`},
		{examples, "Skills: settings.Skills", "MED", "skills is not known"},

		{lowerIDs, skill, "HIGH", `is "Pay"`},
		{lowerIDs, `Skills: []a2a.AgentSkill{{ID: "pay" + settings.Suffix}}`, "MED", "only partly known"},
		{lowerIDs, "Skills: settings.Skills", "MED", "skills is not known"},
		{custom("$", "{required: [name]}"), skill, "", ""},
		{custom("$", "{required: [iconUrl]}"), skill, "HIGH", "Broken"},
		{custom("$.skills", "{uniqueItems: true}"), skill, "MED", "description is not known"},
		{custom("$.skills[?@.id == 'Pay']", "false"), skill, "HIGH", "Broken"},
		{custom("$.skills[?search(@.description, 'beta')]", "false"), skill, "MED", "description is not known"},
		{custom("$..tags", "false"), skill + ", " + security + openID, "", ""},
	} {
		got := reported(parse(t, c.config), "main.go", goCard(c.fields))
		said := strings.Join(got, "\n")
		if level, _, _ := strings.Cut(said, " "); len(got) > 1 || level != c.level || !strings.Contains(said, c.says) {
			t.Errorf("%s on %s: got %q, want %s %s", c.config, c.fields, got, c.level, c.says)
		}
	}
}
