package rules_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cardscan/rules"
	"cardscan/rules/analysis"
	"cardscan/rules/card"
)

// partlyKnown has a value of each certainty.
var partlyKnown = goCard.with(
	": about", ": render(about, width)",
	"const about", "const width = 72\n\nconst about",
	soundURL, `"https://" + *host + ":" + port()`,
	`"2.0.0"`, "*host",
	`[]string{"text/plain"}`, `append([]string{"text/plain"}, more()...)`,
)

func TestWhatDisturbsAPinOfCode(t *testing.T) {
	pin := pinOf(t, partlyKnown.card(t))
	// want is in the details of the finding; "" means that the pin still matches.
	for name, c := range map[string]struct {
		edits []string
		want  string
	}{
		"a comment":  {[]string{"func card", "// The card.\nfunc card", "(about, ", "(about /* text */, "}, ""},
		"formatting": {[]string{"(about, width)", "(\n\tabout,\n\twidth,\n)", " + port()", "+port()"}, ""},
		"quotes": {
			[]string{`"Lists ferry crossings."`, "`Lists ferry crossings.`", `"https://"`, "`https://`"}, "",
		},
		"other code":    {[]string{"func card", "const other = 1\n\nfunc card"}, ""},
		"a known value": {[]string{"a day", "a week"}, `"Lists a day." → "Lists a week."`},
		"an expression": {[]string{"port()", "oldPort()"}, "${oldPort()}"},
		"a default": {
			[]string{`"localhost"`, `"ferry.test"`}, `"localhost" (a default) → "ferry.test" (a default)`,
		},
		"a text it uses":    {[]string{"ferry crossings", "and sells boats"}, `→ "Lists and sells boats."`},
		"a number it uses":  {[]string{"72", "80"}, "`const width = 72` in card.go → `const width = 80` in card.go"},
		"what opens a list": {[]string{"more()", "others()"}, "others()...),` in card.go"},
		"an open list":      {[]string{`"text/plain"}`, `"text/plain", "image/png"}`}, `added: "image/png"`},
		"a look-alike":      {[]string{"render(about, width)", `"${render(about, width)}"`}, "description: "},
	} {
		in := partlyKnown.with(c.edits...).input(t)
		in.Pin = pin
		var got string
		for _, f := range only("CARD-009", findingsOf(in)) {
			got += f.Text()
		}
		if pin.Matches(in.Card) != (c.want == "") || !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestAPinnedCardThatCannotBeReadBlocks(t *testing.T) {
	card := new(card.File).StandIn("card.go", "card", "its declaration has a syntax error")
	findings := findingsOf(analysis.Input{Path: "card.go", Card: card, Pin: pinOf(t, goCard.card(t))})
	if len(findings) != 1 || findings[0].Rule != "CARD-009" || !strings.Contains(findings[0].Message, "syntax error") {
		t.Errorf("got %+v", findings)
	}
}

// Release 1d5f97f wrote these pins, and users have stored such. Never write them again.
func TestStoredPinsOfCodeMatch(t *testing.T) {
	for name, s := range map[string]source{
		"go": partlyKnown,
		"python": pythonCard.with("=ABOUT", "=render(ABOUT)", `version="2.0.0"`, "**extra()",
			soundURL, `os.getenv("URL", "https://ferry.test/a2a")`),
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join("..", "testdata", "pins", name+".pin.json")
			stored, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			if card := s.card(t); !rules.ParsePin(path, stored).Matches(card) {
				current, _ := rules.EncodePin(card, s.path+"#card", "")
				t.Errorf("%s does not match; this build would write\n%s", path, current)
			}
		})
	}
}
