package rules

import (
	"fmt"
	"slices"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/jsontree"
	"cardscan/rules/safetext"
)

var breakingChange = Rule{
	ID: "CARD-029", Name: "breaking-change", Severity: Med,
	Summary: "Since the earlier version, an agent or something that its clients rely on is gone or changed.",
	Why: "Clients cache cards. They fail when a skill, interface, mode or capability is gone, an endpoint moved, " +
		"authentication or a required extension changed, or an official client can no longer call the card. " +
		"The rule needs an earlier version, so it runs with --staged, --changed and --base.",
	Remedy:      "keep the old offer beside the new until clients have moved, and raise version",
	Hints:       "The content changed and `version` did not.",
	FalseAlarms: "An agent that has no clients yet.",
	Bad: "// at the last commit:\n" + `"defaultInputModes": ["text/plain", "image/png"]` +
		"\n// now:\n" + `"defaultInputModes": ["text/plain"]`,
	Good: "// at the last commit:\n" + `"defaultInputModes": ["text/plain"]` +
		"\n// now:\n" + `"defaultInputModes": ["text/plain", "image/png"]`,
	needs:   needsFile,
	runTree: reportRemoved,
	run: func(p *pass) {
		if p.Earlier == nil || !p.Earlier.IsCard() || p.root == nil || p.unchanged() {
			return
		}
		for _, b := range a2a.Breaks(p.Earlier.tree, p.tree) {
			p.reportBreak(b)
		}
		if p.Card.IsCard() {
			p.reportLostClients()
		}
		if p.wantsHints() {
			p.hintAtVersion()
		}
	},
}

func (p *pass) unchanged() bool {
	return p.Earlier.tree.Text == p.tree.Text && p.Earlier.Anchor() == p.Card.Anchor()
}

func (p *pass) reportBreak(b a2a.Break) {
	both := pair{p.Earlier, p.Card}
	subject := b.What
	if b.Name != "" {
		subject += " " + both.quote(b.Name)
	}
	var event string
	switch {
	case b.New == "" && b.Old == b.Name:
		event = "is gone"
	case b.New == "":
		event = fmt.Sprintf("is gone (it was %s)", both.quote(b.Old))
	case b.Old == "":
		event = "is new: " + both.quote(b.New)
	default:
		event = fmt.Sprintf("changed from %s to %s", both.quote(b.Old), both.quote(b.New))
	}
	n := note{
		at: b.At, proof: byRule, cause: subject + b.Old + " " + b.New,
		message: subject + " " + event + "; clients of the earlier card may fail",
	}
	if b.Certainty == jsontree.Default {
		n.proof = byDefault
	}
	p.report(n)
}

func (p *pass) hintAtVersion() {
	earlier := p.Earlier.tree.Root
	version := p.root.Field("version")
	if version == nil || !jsontree.Equal(version, earlier.Field("version")) {
		return
	}
	if slices.ContainsFunc(a2a.Diff(earlier, p.root), func(c a2a.Change) bool { return c.Class != a2a.Signatures }) {
		p.hint(version, "raise version", "the card changed and its version did not, so caches may keep the old one")
	}
}

func reportRemoved(t *treePass) {
	for _, card := range t.Removed {
		message := "this change removes the agent"
		if card.Name != "" {
			message += " " + safetext.Quote(card.Name)
		}
		t.report(fileNote{
			path: card.Path, cause: "removed " + card.Anchor,
			message: message + "; its clients will fail",
			help:    "check that no client still calls it, and remove its pin with \"cardscan pin --prune\"",
		})
	}
}
