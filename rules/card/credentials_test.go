package card_test

import (
	"fmt"
	"strings"
	"testing"

	"cardscan/rules"
	"cardscan/rules/card"
	"cardscan/rules/compare"
	"cardscan/testdata/cardtest"
)

func TestWhatMayBeAPasswordIsHiddenAndDoesNotBlock(t *testing.T) {
	plain := card.Parse(cardtest.Card())
	for _, place := range []string{
		`{"password":"%s"}`, `{"db":{"client_secret":"%s"}}`, `[{"name":"DB_PASSWORD","value":"%s"}]`,
		`{"passphrase":{"default":"%s"}}`, `{"passwords":["%s"]}`,
	} {
		for _, value := range []string{"Swordfish", "tiger", "zq", "the cat is in the hat", "пароль", "芝麻开门"} {
			login := fmt.Sprintf(place, value)
			c := card.Parse(cardtest.Card("/login=" + login))
			pin, _ := rules.EncodePin(c, "card", "")
			if shown := fmt.Sprint(c.Show(), c.Listing(), compare.Diff(plain, c), string(pin)); strings.Contains(shown, value) {
				t.Errorf("%s is shown in\n%s", login, shown)
			}
			if len(c.Leaks()) > 0 || !rules.ParsePin("pin.json", pin).Matches(c) {
				t.Errorf("%s is reported, or does not match its pin", login)
			}
		}
	}
}

func TestWhatIsNoPasswordIsShown(t *testing.T) {
	for _, login := range []string{
		`{"password":"<password>"}`, `{"password":"required"}`, `{"secret":"vault:kv/db"}`, `{"password":""}`,
		`{"scopes":{"secret":"Reads them"}}`, `{"secretary":"Marigold"}`,
	} {
		c := card.Parse(cardtest.Card("/login=" + login))
		if _, hasSnapshot := rules.EncodePin(c, "card", ""); !hasSnapshot || strings.Contains(c.Show(), "***") {
			t.Errorf("%s is hidden", login)
		}
	}
	scheme := `/securitySchemes={"passwords":{"type":"http","scheme":"basic","description":"Mail them first"}}`
	if shown := card.Parse(cardtest.Card("@0.3", scheme)).Show(); strings.Contains(shown, "***") {
		t.Errorf("a scheme's name hides the spec's own fields:\n%s", shown)
	}
	c := card.Parse(cardtest.Card("/password=Wires the money", "/description=Wires the money"))
	if strings.Count(c.Show(), "Wires the money") != 1 {
		t.Errorf("a password's words must be hidden in their own place only:\n%s", c.Show())
	}
}
