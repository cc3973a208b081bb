package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"cardscan/rules/safetext"
	"cardscan/scanner"
)

func pinCommand() *cobra.Command {
	var options scanner.Options
	var reason string
	var prune bool
	cmd := &cobra.Command{
		Use:   "pin [PATH...]",
		Short: "Record cards as reviewed, so that any change to them blocks",
		Long: `Writes each card's digest and a snapshot to its pin. From then on any change but reformatting
blocks until the card is pinned again, which needs --reason. A card that has moved takes its
pin along. Commit the pins.`,
		Example: `  cardscan pin
  cardscan pin agents/billing --reason "Partner added the refund skill"
  cardscan pin --prune`,
		RunE: func(cmd *cobra.Command, args []string) error {
			options.Paths = args
			options.Stdin = cmd.InOrStdin()
			if prune && len(args) > 0 {
				return errors.New("--prune looks at every pin, so it takes no path")
			}
			return withSession(cmd, options, func(session *scanner.Session, p *printer) error {
				if prune {
					pins, err := session.PrunePins(cmd.Context())
					sayPruned(p, pins, err)
					return err
				}
				cards, err := session.Pin(cmd.Context(), reason)
				sayPinned(p, cards)
				if err == nil && options.Staged {
					sayStaging(p, cards)
				}
				return err
			})
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&reason, "reason", "", "`TEXT` that says why the pin changes")
	flags.BoolVar(&options.Staged, "staged", false, "pin the cards that are staged, as they are staged")
	flags.BoolVar(&prune, "prune", false, "only remove the pins that have no card")
	flags.StringVar(&options.StdinPath, "stdin-path", "", "the `PATH` of the card that standard input stands for")
	addCodeFlag(cmd, &options)
	addConfigFlag(cmd, &options)
	cmd.MarkFlagsMutuallyExclusive("prune", "staged")
	cmd.MarkFlagsMutuallyExclusive("prune", "reason")
	return cmd
}

func sayPinned(p *printer, cards []scanner.PinnedCard) {
	current := 0
	for _, card := range cards {
		switch {
		case errors.Is(card.Err, scanner.ErrNeedsReason):
			p.say("%s differs from its pin%s", p.local(card.Card), oldPinPlace(p, card))
			sayChanges(p, card)
			p.fail(card.Card, errors.New("changing its pin needs --reason TEXT"))
		case card.Err != nil:
			p.fail(card.Card, card.Err)
		case card.Written:
			sayWritten(p, card)
		default:
			current++
		}
		if card.GitIgnores {
			p.say(`warning: git ignores %s, so CI will not see it; take it out of .gitignore, or run "git add -f %s"`,
				p.local(card.Pin), safetext.ShellWord(p.local(card.Pin)))
		}
	}
	if current > 0 {
		p.say("%s already current", count(current, "pin"))
	}
}

func sayStaging(p *printer, cards []scanner.PinnedCard) {
	if len(cards) == 0 {
		p.say("no card is staged")
	}
	if slices.ContainsFunc(cards, func(card scanner.PinnedCard) bool { return card.Written }) {
		p.say(`the pins are on disk; stage them with "git add" before you commit`)
	}
}

func oldPinPlace(p *printer, card scanner.PinnedCard) string {
	if card.MovedFrom == card.Card {
		return ", which is where the earlier pin patterns put it"
	}
	if card.MovedFrom != "" {
		return ", which it had as " + p.local(card.MovedFrom)
	}
	return " " + p.local(card.Pin)
}

func sayWritten(p *printer, card scanner.PinnedCard) {
	p.say("pinned %s in %s", p.local(card.Card), p.local(card.Pin))
	if card.MovedFrom == card.Card {
		p.say("  its pin has moved here, to fit the pin patterns")
	} else if card.MovedFrom != "" {
		p.say("  it has moved from %s, and its pin has followed", p.local(card.MovedFrom))
	}
	sayChanges(p, card)
	if card.NoSnapshot {
		p.say("  the pin has no snapshot, as the card may hold a credential or is too large")
	}
	if card.NotScanned {
		p.say("  warning: scans do not find this card, so nothing checks the pin; see include and code in the config")
	}
	for _, f := range card.Blocking {
		p.say("  warning: it still blocks, at line %d: %s %s %s", f.Line, f.Severity, f.Rule, f.Message)
	}
}

func sayChanges(p *printer, card scanner.PinnedCard) {
	switch {
	case card.OldPinErr != nil:
		p.say("  the old pin cannot be trusted: %v", card.OldPinErr)
	case card.Differs && len(card.Changes) == 0:
		p.say("  the old pin has no snapshot to show what changed")
	}
	for _, change := range card.Changes {
		p.say("  %s: %s", change.Class, change.Text)
	}
}

func sayPruned(p *printer, pins []scanner.PrunedPin, err error) {
	if err == nil && len(pins) == 0 {
		p.say("every pin has a card")
	}
	for _, pin := range pins {
		switch {
		case pin.Err != nil:
			p.fail(pin.Pin, pin.Err)
		case pin.Removed:
			p.say("removed %s", p.local(pin.Pin))
		case pin.MovedTo != "":
			p.say(`kept %s: its card has moved; run "cardscan pin %s"`,
				p.local(pin.Pin), safetext.ShellWord(p.local(pin.MovedTo)))
		case pin.Card == "":
			p.say("kept %s: %s", p.local(pin.Pin), pin.Kept)
		default:
			p.say("kept %s, the pin of %s: %s", p.local(pin.Pin), p.local(pin.Card), pin.Kept)
		}
	}
}
