package scanner

import (
	"fmt"
	"slices"
	"strings"

	"cardscan/rules"
	"cardscan/scanner/internal/config"
	"cardscan/scanner/internal/source"
)

// stalePolicy finds the pins and ignores that have outlived their purpose (CARD-031).
func (w *workspace) stalePolicy(outcomes []*outcome) ([]rules.Finding, error) {
	var findings []rules.Finding
	used, claimed := map[int]bool{}, map[string]bool{}
	note := func(t tally) {
		for _, i := range t.usedIgnores {
			used[i] = true
		}
	}
	report := func(path string, line int, message string) {
		if f, on := rules.Stale(w.config.SettingsFor(path), path, line, message); on {
			judge := w.newJudge(path)
			judge.consider(f)
			note(judge.tally)
			findings = append(findings, judge.findings...)
		}
	}
	for _, o := range outcomes {
		note(o.tally)
		claimed[o.pin] = true
	}

	partial := w.Staged || w.Changed
	for _, pin := range w.listedPins {
		if claimed[pin] || partial && !w.history.pinInQuestion(pin) {
			continue
		}
		message, err := w.orphaned(pin)
		if err != nil {
			return nil, err
		}
		if message != "" {
			report(pin, 1, message)
		}
	}
	for i, ignore := range w.config.Ignores {
		subject := fmt.Sprintf("the ignore of %s for %s", ignore.Rule, rules.Quote(strings.Join(ignore.Cards, ", ")))
		switch {
		case w.expired(ignore) && (w.scope.whole && !partial || covers(ignore, outcomes)):
			report(w.configPath, ignore.Line, subject+" expired on "+ignore.Until+", so its findings count again")
		case !w.expired(ignore) && !used[i] && w.scope.whole && !partial && (w.history != nil || !needsHistory(ignore.Rule)):
			report(w.configPath, ignore.Line, subject+" matches nothing, and would hide the next such finding")
		}
	}
	return findings, nil
}

func covers(ignore config.Ignore, outcomes []*outcome) bool {
	return slices.ContainsFunc(outcomes, func(o *outcome) bool { return ignore.Cards.Cover(o.card.Path) })
}

func needsHistory(rule string) bool { return rule == "CARD-029" || rule == "CARD-033" }

// orphaned says what is wrong if the file is a pin and no card has it.
func (w *workspace) orphaned(path string) (string, error) {
	if cards, err := w.cardsOf(path, ""); len(cards) > 0 || err != nil {
		return "", err
	}
	pin, err := readPin(w.files, path)
	if pin == nil || pin.Digest == "" {
		return "", err
	}
	if pin.CardPath == "" {
		return "this pin has no card, so it guards nothing", nil
	}
	exists, err := source.Exists(w.files, pin.CardPath)
	if exists {
		return "this pin guards nothing: " + rules.Quote(pin.CardPath) + " is there, but include, exclude or pins no longer lead from it to this pin", err
	}
	return "this pin has no card, so it guards nothing; it was for " + rules.Quote(pin.CardPath), err
}
