package rules_test

import (
	"testing"

	"cardscan/rules"
	"cardscan/rules/card"
	"cardscan/testdata/cardtest"
)

func TestAnonymousInJSON(t *testing.T) {
	const schemes = `/securitySchemes={"key": {"apiKeySecurityScheme": {"location": "header", "name": "X-Key"}}}`
	const way = `{"schemes": {"key": {"list": []}}}`
	for name, c := range map[string]struct {
		changes []string
		want    bool
	}{
		"no scheme":           {nil, true},
		"only defined":        {[]string{schemes}, true},
		"required":            {[]string{schemes, "/securityRequirements=[" + way + "]"}, false},
		"required in 0.3":     {[]string{"@0.3", schemes, `/security=[{"key": []}]`}, false},
		"optional":            {[]string{schemes, "/securityRequirements=[" + way + ", {}]"}, true},
		"required by a skill": {[]string{schemes, "/skills/0/securityRequirements=[" + way + "]"}, true},
		"waived by a skill":   {[]string{"@0.3", schemes, `/security=[{"key": []}]`, "/skills/0/security=[{}]"}, true},
		"required in 0.1":     {[]string{"@0.1"}, false},
		"none in 0.1":         {[]string{"@0.1", "/authentication/schemes=[]"}, true},
	} {
		if allowed, known := rules.Parse(cardtest.Card(c.changes...)).Anonymous(); allowed != c.want || !known {
			t.Errorf("%s: allowed %t, known %t", name, allowed, known)
		}
	}
}

func TestAnonymousInCode(t *testing.T) {
	const schemes = `SecuritySchemes: a2a.NamedSecuritySchemes{"key": a2a.APIKeySecurityScheme{Name: header()}},`
	const required = `Security: []a2a.SecurityRequirements{{"key": {}}},`
	for fields, want := range map[string]struct{ allowed, known bool }{
		"Skills: skills(),":                      {true, true},
		schemes + required + "Skills: skills(),": {false, true},
		schemes + "Skills: skills(),":            {true, false},
		schemes + "Security: ways(),":            {false, false},
		"SecuritySchemes: all()," + required:     {false, false},
	} {
		code := "package main\nimport \"github.com/a2aproject/a2a-go/a2a\"\n" +
			`var card = a2a.AgentCard{Name: "Ferry", URL: "https://ferry.test", ` + fields + "}\n"
		cards := card.Read("main.go", []byte(code), nil).Cards
		if len(cards) != 1 {
			t.Fatalf("%s: %d cards", fields, len(cards))
		}
		if allowed, known := cards[0].Anonymous(); allowed != want.allowed || known != want.known {
			t.Errorf("%s: allowed %t, known %t", fields, allowed, known)
		}
	}
}
