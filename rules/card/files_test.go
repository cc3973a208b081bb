package card_test

import (
	"fmt"
	"strings"
	"testing"

	"cardscan/rules"
	"cardscan/rules/analysis"
	"cardscan/rules/card"
	"cardscan/rules/checks"
	"cardscan/scanner"
	"cardscan/scanner/report"
	"cardscan/testdata/cardtest"
)

// findingsInTwoFiles checks a card in app/card.go whose URL, with a password in it, is written in app/settings.go.
func findingsInTwoFiles() map[string]rules.Finding {
	const url = "http://ops:" + "q7Lm20vXb91c" + "@10.0.0.7/a2a"
	const own = "app/card.go"
	files := &cardtest.Repository{Imports: func(string) []string { return nil }, Texts: map[string]string{
		own:               "package app\nvar card = a2a.AgentCard{Name: `T`, URL: URL}\n",
		"app/settings.go": "package app\n\nvar URL = `" + url + "`\n",
	}}
	c := card.Read(own, []byte(files.Texts[own]), files).Cards[0]

	byRule := map[string]rules.Finding{}
	checks.Builtin().Check(analysis.Input{Path: own, Card: c}, func(f rules.Finding) {
		f.Excerpt = f.ExcerptFrom(c)
		byRule[f.Rule] = f
	})
	return byRule
}

func TestAFindingIsShownWhereItsTextIsWritten(t *testing.T) {
	findings := findingsInTwoFiles()
	describe := func(f rules.Finding) string {
		return fmt.Sprintf("%s %s:%d:%d %v", f.CardID(), f.Path, f.Line, f.Column, f.Related())
	}
	f := findings["CARD-004"]
	for _, c := range [][2]string{
		{describe(f), "app/card.go#card app/settings.go:3:11 [{app/card.go 2 12 2 46 the card is declared here}]"},
		{describe(f.AtCard()), "app/card.go#card app/card.go:2:12 [{app/settings.go 3 11 3 49 the text is written here}]"},
		{describe(findings["CARD-011"]), "app/card.go#card app/card.go:2:12 []"},
		{fmt.Sprint(*f.Excerpt), "{var URL =  `http://ops:************@10.0.0.7/a2a` }"},
		{findings["CARD-010"].Excerpt.Marked, "************"},
	} {
		if got, want := c[0], c[1]; got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestAKeyThatStandsTwiceBlocksOnlyInYAML(t *testing.T) {
	for language, want := range map[string]string{"yaml": "2 HIGH", "go": ""} {
		text := map[string]string{
			"yaml": "name: a\nname: b\nurl: u\nskills: []\n",
			"go":   "package p\nvar c = map[string]any{`name`: `a`, `name`: `b`, `url`: `u`, `skills`: []any{}}\n",
		}[language]
		c := card.Read("a."+language, []byte(text), nil).Cards[0]
		got := ""
		checks.Builtin().Check(analysis.Input{Card: c}, func(f rules.Finding) {
			if f.Rule == "CARD-012" {
				got += fmt.Sprint(f.Line, " ", f.Severity)
			}
		})
		if name, _ := c.Name(); got != want || name != "b" {
			t.Errorf("%s: got %q for the card %q, want %q", language, got, name, want)
		}
	}
}

func TestEveryFormatNamesBothFiles(t *testing.T) {
	result := &scanner.Result{Verdict: scanner.Fail, Findings: []rules.Finding{findingsInTwoFiles()["CARD-004"]}}
	for format, wanted := range map[string][]string{
		"text":   {"app/settings.go:3:11: HIGH CARD-004", "> app/card.go:2:12: the card is declared here"},
		"json":   {`"path":"app/settings.go"`, `"card":"app/card.go#card"`, `"path":"app/card.go"`},
		"sarif":  {`"uri":"app/settings.go"`, `"uri":"app/card.go"`, "[line 2 of another file](1)"},
		"github": {"file=app/settings.go,line=3", "in the card app/card.go#card"},
		"gitlab": {`"path":"app/settings.go"`, "in the card app/card.go#card"},
	} {
		var out strings.Builder
		if err := report.Write(&out, result, report.Options{Format: format}); err != nil {
			t.Fatal(err)
		}
		for _, want := range wanted {
			if !strings.Contains(strings.ReplaceAll(out.String(), `": "`, `":"`), want) {
				t.Errorf("%s lacks %s:\n%s", format, want, &out)
			}
		}
	}
}
