package rules_test

import (
	"fmt"
	"strings"
	"testing"

	"cardscan/rules"
	"cardscan/rules/analysis"
	"cardscan/rules/card"
	"cardscan/rules/checks"
	"cardscan/testdata/cardtest"
)

func TestPositionsCountCodePoints(t *testing.T) {
	token := cardtest.Expand("ghp_«36»")
	for text, want := range map[string]string{
		`{"渡轮":"🚢 ` + token + `"}`:                                   "1:10-1:50",
		"\uFEFF{\r\n\t\"a\":\r\n\"" + token + "\"}":                  "3:2-3:42",
		"{\r\"a\": \"" + token + "\"}":                               "2:7-2:47",
		`{"a":"\ud83d\udea2\n\u00e9 \u0067` + token[1:] + `"}`:       "1:28-1:73",
		`{"a":"` + strings.Repeat("é", 999) + `","` + token + `":1}`: "1:1009-1:1049",
	} {
		card := rules.Parse([]byte(text))
		var got string
		checks.Builtin().Check(analysis.Input{Card: card}, func(f rules.Finding) {
			if excerpt := f.ExcerptFrom(card); f.Rule == "CARD-010" && strings.Trim(excerpt.Marked, "*") == "" {
				got = fmt.Sprintf("%d:%d-%d:%d", f.Line, f.Column, f.EndLine, f.EndColumn)
			}
		})
		if got != want {
			t.Errorf("%.40q: got %q, want %s", text, got, want)
		}
	}
}

func TestLimitsAreExact(t *testing.T) {
	nested := func(depth int) string {
		return `{"a":` + strings.Repeat("[", depth-1) + strings.Repeat("]", depth-1) + "}"
	}
	padded := func(size int) string { return "{}" + strings.Repeat(" ", size-2) }
	wide := func(values int) string { return `{"a":[` + repeated("0", values-2) + "]}" }
	for text, readable := range map[string]bool{
		nested(100): true, nested(101): false,
		padded(4 << 20): true, padded(4<<20 + 1): false,
		wide(card.MaxValues): true, wide(card.MaxValues + 1): false,
	} {
		if err := rules.Parse([]byte(text)).Err(); (err == nil) != readable {
			t.Errorf("%d bytes: %v", len(text), err)
		}
	}
	for _, text := range []string{nested(100), wide(card.MaxValues)} {
		if pinOf(t, rules.Parse([]byte(text))).Snapshot == nil {
			t.Errorf("the pin of %.20s has no snapshot", text)
		}
	}
	huge := fmt.Sprintf(`{"digest":"sha256:%064d","snapshot":%s}`, 0, wide(2*card.MaxValues))
	if err := rules.ParsePin("p.json", []byte(huge)).Err; err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("a pin with too many values: %v", err)
	}
}

// These are the forms of pin that releases have read, so each must stay readable.
func TestStoredPinsOpen(t *testing.T) {
	const digest = "sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a" // of {}
	for _, text := range []string{
		`{"version": 1, "digest": "` + digest + `", "card": "a.json", "reason": "Why", "snapshot": {}}`,
		`{"digest": "` + digest + `", "reviewer": "ops"}`,
		"\uFEFF" + strings.ToUpper(digest) + "\r\n",
	} {
		pin := rules.ParsePin("p.json", []byte(text))
		if pin.Err != nil || pin.Digest != rules.Parse([]byte("{}")).Digest() {
			t.Errorf("%s: %+v", text, pin)
		}
	}
	if pin := rules.ParsePin("p.json", []byte(`{"version": 2, "digest": "`+digest+`"}`)); pin.Err == nil {
		t.Error("a pin of a later format is trusted")
	}
}
