package checks

import (
	"fmt"
	"strings"

	"cardscan/rules/analysis"
	"cardscan/rules/safetext"
)

var stalePolicy = analysis.Rule{
	ID: "CARD-031", Name: "stale-policy", Severity: analysis.Med,
	Summary: "A pin, an ignore or a config does not do what it seems to do.",
	Why: "A pin with no card may mean that the card has slipped out of the scan, and CI never sees a pin that git " +
		"ignores. An ignore that has expired or matches nothing will hide the next real finding; only a scan of the " +
		"whole root can tell that it matches nothing. A config below the root is not read. With --base and " +
		"--policy-from, the rule also reports a proposed config that would part a card from its pin, and blocks one " +
		"with which no scan would run.",
	Remedy: "remove it, or bring back what it was for",
	FalseAlarms: "A pin for a card that is only ever checked from standard input: keep a copy of the card at its " +
		"path. A submodule's own config: add it to `exclude`.",
	Bad: "// .cardlint.yaml:\nignore:\n  - {rule: unsigned, reason: No key yet., until: 2020-01-31}\n" +
		"// now:\n// without signatures",
	Good: "// .cardlint.yaml:\nignore:\n  - {rule: unsigned, reason: No key yet.}\n// now:\n// without signatures",
	RunTree: func(t *analysis.TreePass) {
		for _, pin := range t.OrphanPins {
			t.Report(orphanNote(pin))
		}
		for _, pin := range t.GitIgnoredPins {
			t.Report(analysis.FileNote{
				Path: pin, Message: "git ignores this pin, so CI and other clones do not check its card against it",
				Help: `take it out of .gitignore, or run "git add -f" on it`,
			})
		}
		for _, ignore := range t.IdleIgnores {
			t.Report(idleNote(ignore))
		}
		for _, config := range t.UnreadConfigs {
			t.Report(analysis.FileNote{
				Path: config, Message: "this config is not read; only the .cardlint.yaml at the root is",
				Help: "move its settings there, under overrides, and remove it",
			})
		}
		for _, mistake := range t.Mistakes {
			t.Report(analysis.FileNote{Path: mistake.Path, Line: mistake.Line, Message: mistake.Message})
		}
	},
}

func orphanNote(pin analysis.OrphanPin) analysis.FileNote {
	n := analysis.FileNote{
		Path: pin.Path, Message: "this pin has no card, so it guards nothing",
		Help: `run "cardscan pin" if the card has moved, or "cardscan pin --prune" if it is gone`,
	}
	card := safetext.Quote(pin.Card)
	switch {
	case pin.Card == "":
	case pin.MovedTo != "":
		n.Cause = n.Message + "; it was for " + card
		n.Message = "this pin's card has moved from " + card + " to " + safetext.Quote(pin.MovedTo)
		n.Help = `run "cardscan pin ` + safetext.ShellWord(pin.MovedTo) + `" at the root, which moves the pin too`
	case pin.CardExists:
		n.Message = "this pin guards nothing: " + card +
			" is there, but include, exclude or pins no longer lead from it to this pin"
		n.Help = "correct the config, or remove the pin"
	case pin.Unseen != "":
		n.Cause = n.Message + "; it was for " + card // a baseline knows it whether or not the card can be seen
		n.Message = "this pin's card " + card + " was not checked: " + pin.Unseen
		n.Help = `run "git submodule update --init"`
	default:
		n.Message += "; it was for " + card
	}
	return n
}

func idleNote(ignore analysis.IdleIgnore) analysis.FileNote {
	message := fmt.Sprintf("the ignore of %s for %s", ignore.Rule, safetext.Quote(strings.Join(ignore.Cards, ", ")))
	if ignore.ExpiredOn != "" {
		message += " expired on " + ignore.ExpiredOn + ", so its findings count again"
	} else {
		message += " matches nothing, and would hide the next such finding"
	}
	return analysis.FileNote{Path: ignore.Path, Line: ignore.Line, Message: message}
}
