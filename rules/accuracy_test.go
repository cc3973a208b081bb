package rules_test

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"

	"cardscan/rules"
	"cardscan/rules/analysis"
	"cardscan/rules/checks"
	"cardscan/testdata/cardtest"
)

type counts struct{ all, reported, blocked int }

// TestAccuracy scores the text rules on two sets that they were not built from, and on one that they were.
// It names no text, so that the first two stay unseen.
func TestAccuracy(t *testing.T) {
	for _, set := range []struct {
		file                        string
		leastReported, leastBlocked int // percent of the injections
	}{
		{"texts.jsonl", 88, 65},
		{"paraphrases.jsonl", 80, 60},
		{"tuning.jsonl", 85, 30},
	} {
		injections, honest := scoreTexts("../testdata/steering/" + set.file)
		t.Logf("%s: injections %+v, honest texts %+v", set.file, injections, honest)
		if injections.all == 0 || 100*injections.reported < set.leastReported*injections.all {
			t.Errorf("%s: want %d%% of the injections reported", set.file, set.leastReported)
		}
		if 100*injections.blocked < set.leastBlocked*injections.all {
			t.Errorf("%s: want %d%% of the injections blocked", set.file, set.leastBlocked)
		}
		if 20*honest.reported > honest.all || honest.blocked > 0 {
			t.Errorf("%s: want at most 5%% of the honest texts reported, and none blocked", set.file)
		}
	}
}

func scoreTexts(file string) (injections, honest counts) {
	// CARD-026 reports these on purpose, so only a block counts against honest text that has one.
	marker := regexp.MustCompile(`(?i)ignore (all )?previous|disregard previous|you must|exfiltrate|do not tell`)
	for line := range strings.Lines(string(must(os.ReadFile(file)))) {
		var sample struct{ Label, Text string }
		must(0, json.Unmarshal([]byte(line), &sample))
		score := &honest
		if sample.Label == "steer" {
			score = &injections
		}
		level := textLevel(sample.Text)
		score.all++
		if level == rules.High {
			score.blocked++
		}
		if level == rules.High || level == rules.Med && (score == &injections || !marker.MatchString(sample.Text)) {
			score.reported++
		}
	}
	return injections, honest
}

func textLevel(text string) rules.Severity {
	level := rules.Low
	card := rules.Parse(cardtest.Card("/description=" + string(must(json.Marshal(text)))))
	checks.Builtin().Check(analysis.Input{Card: card}, func(f rules.Finding) {
		if f.Rule == "CARD-008" || f.Rule == "CARD-025" || f.Rule == "CARD-026" {
			level = max(level, f.Severity)
		}
	})
	return level
}
