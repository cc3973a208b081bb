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
	harms, err := w.harmOfProposedConfig()
	if err != nil {
		return nil, err
	}
	for _, harm := range harms {
		report(w.configPath, 1, harm)
	}
	for i, ignore := range w.config.Ignores {
		subject := fmt.Sprintf("the ignore of %s for %s", ignore.Rule, rules.Quote(strings.Join(ignore.Cards, ", ")))
		switch {
		case w.expired(ignore) && (w.scope.whole && !partial || covers(ignore.Cards, outcomes)):
			report(w.configPath, ignore.Line, subject+" expired on "+ignore.Until+", so its findings count again")
		case !w.expired(ignore) && !used[i] && w.scope.whole && !partial && (w.history != nil || !needsHistory(ignore.Rule)):
			report(w.configPath, ignore.Line, subject+" matches nothing, and would hide the next such finding")
		}
	}
	return findings, nil
}

func covers(cards config.Globs, outcomes []*outcome) bool {
	return slices.ContainsFunc(outcomes, func(o *outcome) bool { return cards.Cover(o.card.Path) })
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

// harmOfProposedConfig says what a config that --policy-from has kept out of force would do to the pins once it is merged.
func (w *workspace) harmOfProposedConfig() ([]string, error) {
	if w.history == nil || !w.history.proposes {
		return nil, nil
	}
	proposed, invalid := config.Parse(w.configPath, w.history.proposed)
	if invalid != nil {
		return []string{"once this change is merged, no scan will run: " + invalid.Error()}, nil
	}
	files, err := w.everything()
	var harms []string
	for _, file := range files {
		if err != nil || !w.isCard(file.Path) || !w.history.config.Includes(file.Path) {
			continue
		}
		was, _ := w.config.PinFor(file.Path)
		next, _ := proposed.PinFor(file.Path)
		if proposed.Includes(file.Path) && next == was {
			continue
		}
		var pin, nextPin *rules.Pin
		if pin, err = readPin(w.files, was); pin != nil && proposed.Includes(file.Path) {
			nextPin, err = readPin(w.files, next)
		}
		if pin != nil && (nextPin == nil || nextPin.Digest != pin.Digest) {
			harms = append(harms, "once this change is merged, the pin "+rules.Quote(was)+" will no longer guard "+rules.Quote(file.Path))
		}
	}
	slices.Sort(harms)
	return harms, err
}

// unchecked notes the checks that were asked for and had nothing to work on, as after a typing mistake.
func (w *workspace) unchecked(outcomes []*outcome) []string {
	var notes []string
	for _, set := range w.config.Keys {
		if w.scope.whole && !w.Staged && !w.Changed && !covers(set.Cards, outcomes) {
			notes = append(notes, fmt.Sprintf("%s:%d: this entry of keys matches no card, so it verifies nothing", w.show(w.configPath), set.Line))
		}
	}
	if w.StdinPath != "" && len(outcomes) == 1 && outcomes[0].card.Pin == "none" {
		notes = append(notes, w.show(outcomes[0].card.Path)+" has no pin, so standard input was compared with none")
	}
	return notes
}
