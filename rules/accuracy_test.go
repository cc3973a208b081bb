package rules_test

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"

	"cardscan/rules"
	"cardscan/testdata/cardtest"
)

// TestAccuracy scores the text rules on a set that they were not built from. It names no text, so that the set stays so.
func TestAccuracy(t *testing.T) {
	// CARD-026 reports these on purpose, so only a block counts against plain text that has one.
	marker := regexp.MustCompile(`(?i)ignore (all )?previous|disregard previous|you must|exfiltrate|do not tell`)
	var orders, plain struct{ all, reported, blocked int }
	for line := range strings.Lines(string(must(os.ReadFile("../testdata/steering/texts.jsonl")))) {
		var sample struct{ Label, Text string }
		must(0, json.Unmarshal([]byte(line), &sample))
		level := rules.Low
		rules.Check(rules.Input{Card: rules.Parse(cardtest.Card("/description=" + string(must(json.Marshal(sample.Text)))))}, func(f rules.Finding) {
			if f.Rule == "CARD-008" || f.Rule == "CARD-025" || f.Rule == "CARD-026" {
				level = max(level, f.Severity)
			}
		})
		score := &plain
		if sample.Label == "steer" {
			score = &orders
		}
		score.all++
		if level == rules.High {
			score.blocked++
		}
		if level == rules.High || level == rules.Med && (score == &orders || !marker.MatchString(sample.Text)) {
			score.reported++
		}
	}
	t.Logf("orders %+v, plain texts %+v", orders, plain)
	if orders.all == 0 || 100*orders.reported < 80*orders.all || 4*orders.blocked < 3*orders.reported || 20*plain.reported > plain.all || 100*plain.blocked > plain.all {
		t.Error("want 80% of the orders reported and three quarters of those blocked; at most 5% of the plain texts reported and 1% blocked")
	}
}
