package scanner_test

import (
	"bytes"
	"strings"
	"testing"
	"unicode"

	"cardscan/rules"
	"cardscan/rules/analysis"
	"cardscan/rules/checks"
	"cardscan/rules/fix"
	"cardscan/scanner"
	"cardscan/scanner/report"
)

func isControl(r rune) bool { return r != '\n' && unicode.IsControl(r) }

// FuzzLint covers the card reader, the rules and the text report.
func FuzzLint(f *testing.F) {
	for _, fixture := range loadFixtures(f) {
		f.Add(fixture.data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		result, err := scanner.Lint("agent-card.json", data, []byte("severity: {block: LOW}"))
		if err != nil {
			t.Fatal(err)
		}
		unreadable := result.Cards[0].Digest == ""
		if unreadable != (rules.Parse(data).Err() != nil) || unreadable && result.Verdict != scanner.Fail {
			t.Errorf("digest %q, verdict %s", result.Cards[0].Digest, result.Verdict)
		}
		var text bytes.Buffer
		err = report.Write(&text, result, report.Options{})
		if err != nil || strings.ContainsFunc(text.String(), isControl) {
			t.Errorf("%v: %q", err, text.String())
		}
	})
}

func FuzzFix(f *testing.F) {
	for i, fixture := range loadFixtures(f) {
		f.Add(fixture.data, uint8(i))
	}
	f.Fuzz(func(t *testing.T, data []byte, mode uint8) {
		card, options := rules.Parse(data), fix.Options{Migrate: mode%3 > 0, DropLegacy: mode%3 > 1}
		if card.Err() != nil {
			return
		}
		if fixed := fix.Card(card, rules.Settings{}, options).Data; fixed != nil {
			if card = rules.Parse(fixed); card.Err() != nil {
				t.Fatalf("%v: %s", card.Err(), fixed)
			}
			if again := fix.Card(card, rules.Settings{}, options).Data; again != nil {
				t.Fatalf("a second run changes\n%s\nto\n%s", fixed, again)
			}
		}
	})
}

// FuzzDiff covers the diff, pins, and the rules that compare two cards.
func FuzzDiff(f *testing.F) {
	fixtures := loadFixtures(f)
	for i := range fixtures[1:] {
		f.Add(fixtures[i].data, fixtures[i+1].data)
	}
	f.Fuzz(func(t *testing.T, a, b []byte) {
		old, current := rules.Parse(a), rules.Parse(b)
		pin := rules.ParsePin("pin.json", a)
		if old.Err() == nil {
			encoded, _ := rules.EncodePin(old, "agent-card.json", "why")
			if pin = rules.ParsePin("pin.json", encoded); pin.Err != nil || pin.Digest != old.Digest() {
				t.Fatalf("%v: %s", pin.Err, encoded)
			}
		}
		blocked := false
		in := analysis.Input{Card: current, Earlier: old, Twin: old, Pin: pin}
		checks.Builtin().Check(in, func(f rules.Finding) { blocked = blocked || f.Rule == "CARD-009" })
		if old.Err() != nil {
			return
		}
		same := old.Digest() == current.Digest()
		if blocked == same || current.Err() == nil && (len(rules.Diff(old, current)) == 0) != same {
			t.Fatalf("same digest: %t, CARD-009: %t", same, blocked)
		}
	})
}
