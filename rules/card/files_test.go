package card_test

import (
	"fmt"
	"strings"
	"testing"

	"cardscan/rules"
	"cardscan/rules/analysis"
	"cardscan/rules/card"
	"cardscan/rules/checks"
	"cardscan/rules/internal/extract"
	"cardscan/rules/internal/jsontree"
	"cardscan/scanner"
	"cardscan/scanner/report"
)

// findingsInTwoFiles checks a card in app/card.py whose URL, with a password in it, is written in app/settings.py.
func findingsInTwoFiles() map[string]rules.Finding {
	const url = "http://ops:" + "q7Lm20vXb91c" + "@10.0.0.7/a2a"
	own := jsontree.File{Path: "app/card.py", Text: "from settings import URL\ncard = AgentCard(url=URL)\n"}
	other := jsontree.File{Path: "app/settings.py", Base: len(own.Text) + 1, Text: "# Ports\n\nURL = '" + url + "'\n"}
	spanOf := func(file jsontree.File, text string) extract.Span {
		start := file.Base + strings.Index(file.Text, text)
		return extract.Span{Start: start, End: start + len(text)}
	}
	written, declaration := spanOf(other, url), spanOf(own, "AgentCard(url=URL)")
	value := &extract.Value{Kind: extract.String, Span: written, Pieces: []extract.Piece{{Text: url, Span: written}}}
	root := &extract.Value{Kind: extract.Object, Span: declaration, Members: []extract.Member{{Key: "url", Value: value}}}
	found := &extract.File{Cards: []extract.Card{{Anchor: "card", Span: declaration, Root: root}}}
	c := card.FileOf(found, jsontree.SourceCode(own, other), "python").Cards[0]

	byRule := map[string]rules.Finding{}
	checks.Builtin().Check(analysis.Input{Path: own.Path, Card: c}, func(f rules.Finding) {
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
		{describe(f), "app/card.py#card app/settings.py:3:8 [{app/card.py 2 8 2 26 the card is declared here}]"},
		{describe(f.AtCard()), "app/card.py#card app/card.py:2:8 [{app/settings.py 3 8 3 44 the text is written here}]"},
		{describe(findings["CARD-011"]), "app/card.py#card app/card.py:2:8 []"},
		{fmt.Sprint(*f.Excerpt), "{URL = ' http://ops:************@10.0.0.7/a2a '}"},
		{findings["CARD-010"].Excerpt.Marked, "************"},
	} {
		if got, want := c[0], c[1]; got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestAKeyThatStandsTwiceBlocksOnlyInYAML(t *testing.T) {
	const text = "name: a\nname: b\n"
	member := func(start int) extract.Member {
		value := &extract.Value{Kind: extract.String, Pieces: []extract.Piece{{Text: text[start+6:][:1]}}}
		return extract.Member{Key: "name", KeySpan: extract.Span{Start: start, End: start + 4}, Value: value}
	}
	root := &extract.Value{Kind: extract.Object, Members: []extract.Member{member(0), member(8)}}
	for language, want := range map[string]string{"yaml": "2 HIGH", "python": ""} {
		found := &extract.File{Cards: []extract.Card{{Anchor: "card", Root: root}}}
		c := card.FileOf(found, jsontree.SourceCode(jsontree.File{Text: text}), language).Cards[0]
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
		"text":   {"app/settings.py:3:8: HIGH CARD-004", "> app/card.py:2:8: the card is declared here"},
		"json":   {`"path":"app/settings.py"`, `"card":"app/card.py#card"`, `"path":"app/card.py"`},
		"sarif":  {`"uri":"app/settings.py"`, `"uri":"app/card.py"`, "[line 2 of another file](1)"},
		"github": {"file=app/settings.py,line=3", "in the card app/card.py#card"},
		"gitlab": {`"path":"app/settings.py"`, "in the card app/card.py#card"},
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
