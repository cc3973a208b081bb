package setup

import (
	"strings"
	"testing"

	"cardscan/scanner/internal/config"
	"cardscan/scanner/internal/policy"
	"cardscan/scanner/internal/source"
	"cardscan/testdata/cardtest"
)

// draftFor returns the configuration that is proposed for some files, which must find all their cards.
func draftFor(t *testing.T, files map[string][]byte) (*config.Config, string) {
	t.Helper()
	found, err := Survey(t.Context(), source.Memory(files), policy.FromConfig(config.Default()))
	if err != nil {
		t.Fatal(err)
	}
	text := found.Draft(found.Additions(config.Default()))
	drafted, err := config.Parse(config.Name, text)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	if missed := found.Missed(drafted); missed != "" {
		t.Errorf("it misses %s:\n%s", missed, text)
	}
	return drafted, string(text)
}

func TestDraftGivesEachCardItsOwnPin(t *testing.T) {
	const first, second = "agents/eu/pay/agent-card.json", "agents/us/pay/agent-card.json"
	drafted, text := draftFor(t, map[string][]byte{first: cardtest.Card(), second: cardtest.Card()})
	firstPin, _ := drafted.PinOf(first, "")
	secondPin, _ := drafted.PinOf(second, "")
	if firstPin == secondPin {
		t.Errorf("both have %s:\n%s", firstPin, text)
	}
}

func TestDraftNamesAPrivateHostButDoesNotAllowIt(t *testing.T) {
	drafted, text := draftFor(t, map[string][]byte{"agent-card.json": cardtest.Card("URL=https://10.0.0.1/a2a")})
	if !strings.Contains(text, "10.0.0.1") || len(drafted.SettingsOf("agent-card.json", "").AllowHosts) > 0 {
		t.Error(text)
	}
}

func TestDraftLeavesOtherJSONOut(t *testing.T) {
	drafted, text := draftFor(t, map[string][]byte{"bots/ferry.json": cardtest.Card(), "bots/index.json": []byte("{}")})
	if drafted.Includes("bots/index.json") {
		t.Error(text)
	}
}
