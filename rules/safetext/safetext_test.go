package safetext_test

import (
	"encoding/json"
	"strings"
	"testing"

	"cardscan/rules/safetext"
	"cardscan/testdata/cardtest"
)

func TestPrintable(t *testing.T) {
	for text, want := range map[string]string{
		"Fähre 渡轮 🚢":                 "Fähre 渡轮 🚢",
		"a\nb\x1b[2J":                `a\u000ab\u001b[2J`,
		"a\u202eb\U000e0041":         `a\u202eb\udb40\udc41`,
		"a\xffb":                     "a\uFFFDb",
		"##[error] ##vso[x]":         `#\u0023[error] #\u0023vso[x]`,
		cardtest.Expand("ghp_«36»."): strings.Repeat("*", 40) + ".",
	} {
		if got := safetext.Printable(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestALineIsNoCommand(t *testing.T) {
	if got := safetext.Line("::error::x"); got != "./::error::x" {
		t.Error(got)
	}
}

func TestJSONMeansTheSame(t *testing.T) {
	const value = "##[a\u200b\U000e0041"
	safe := safetext.JSON("\n\"" + value + `"`)
	var got string
	if err := json.Unmarshal([]byte(safe), &got); err != nil || got != value || strings.Contains(safe, "\u200b") {
		t.Errorf("%s is %q, %v", safe, got, err)
	}
}

func TestQuoteMasksBeforeItCuts(t *testing.T) {
	lead := strings.Repeat("a ", 35)
	if got := safetext.Quote(lead + cardtest.Expand("ghp_«36»")); got != `"`+lead+`**********…"` {
		t.Error(got)
	}
}

func TestSuggest(t *testing.T) {
	formats := []string{"text", "json", "sarif"}
	for word, want := range map[string]string{"jsno": `did you mean "json"?`, "xml": "use one of text, json, sarif"} {
		if got := safetext.Suggest(word, formats); got != want {
			t.Errorf("%s: %s", word, got)
		}
	}
	if got := safetext.Suggest("xml", nil); got != "there is nothing to choose from" {
		t.Error(got)
	}
}
