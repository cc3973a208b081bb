package main

import (
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"cardscan/scanner"
)

func fixCommand() *cobra.Command {
	var options scanner.Options
	var fix scanner.FixOptions
	cmd := &cobra.Command{
		Use:   "fix [PATH...]",
		Short: "Apply the fixes that have one right answer",
		Long: `Fixes misspelt fields and bindings, booleans in quotes, shorthand modes and old security shapes,
in place, and leaves every other byte alone. Migrating a card does not upgrade its server:
each interface keeps the A2A version that the card gave. Only --drop-legacy can lose a client.

With - as the path, it reads standard input and prints the result, as format-on-save needs.`,
		RunE: func(cmd *cobra.Command, args []string) error {
			options.Paths = args
			options.Stdin = cmd.InOrStdin()
			log := cmd.OutOrStdout()
			if fix.Diff || slices.Contains(args, "-") { // standard output is for the patch or the card
				log = cmd.ErrOrStderr()
			}
			return withSessionTo(log, cmd, options, func(session *scanner.Session, p *printer) error {
				cards, err := session.Fix(cmd.Context(), fix)
				if err != nil {
					return err
				}
				sayFixed(p, cards, fix)
				return printFixed(cmd.OutOrStdout(), cards, fix)
			})
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&fix.Migrate, "migrate", false, "also add the 1.0 shape to older cards, keeping the old fields")
	flags.BoolVar(&fix.DropLegacy, "drop-legacy", false, "migrate, and remove the fields that only older clients read")
	flags.BoolVar(&fix.Diff, "diff", false, "only print the changes")
	flags.BoolVar(&fix.Force, "force", false, "edit signed cards too, which breaks their signatures")
	flags.StringVar(&options.StdinPath, "stdin-path", "", "the `PATH` of the card that standard input stands for")
	addConfigFlag(cmd, &options)
	return cmd
}

// printFixed prints the patches, or the card that came from standard input. A card that cannot be fixed is printed
// as it came, so that an editor which ignores the exit status loses nothing.
func printFixed(out io.Writer, cards []scanner.FixedCard, fix scanner.FixOptions) error {
	for _, card := range cards {
		output := card.Output
		if fix.Diff {
			output = []byte(card.Patch)
		}
		if _, err := out.Write(output); err != nil {
			return err
		}
	}
	return nil
}

func sayFixed(p *printer, cards []scanner.FixedCard, fix scanner.FixOptions) {
	var inCode []string
	for _, card := range cards {
		switch name := p.local(card.Card); {
		case card.Err != nil:
			p.fail(card.Card, card.Err)
			continue
		case card.InCode:
			inCode = append(inCode, card.Card)
		case card.Remote:
			p.say("skipped %s: it is the copy of a remote card, which only its publisher can fix", name)
			continue
		case card.Data != nil && !card.Changed:
			p.say("skipped %s: it is signed, and an edit would break the signature; use --force, then sign it again",
				name)
			continue
		case card.Changed && !fix.Diff:
			sayEdits(p, card)
		case card.Changed && len(card.Gained)+len(card.Warnings)+len(card.Left) > 0:
			p.say("would fix %s", name)
		case !card.Changed && len(card.Left) > 0:
			p.say("unchanged %s", name)
		}
		if len(card.Gained) > 0 {
			p.say("  clients gained: %s", strings.Join(card.Gained, ", "))
		}
		for _, warning := range card.Warnings {
			p.say("  warning: %s", warning)
		}
		for _, left := range card.Left {
			p.say("  left: %s", left)
		}
	}
	p.sayLeftInCode(inCode, "which fix does not edit")
	eventful := func(card scanner.FixedCard) bool { return card.Changed || card.Err != nil || card.Output != nil }
	if !slices.ContainsFunc(cards, eventful) {
		p.say("no card was changed")
	}
}

func sayEdits(p *printer, card scanner.FixedCard) {
	const most = 100
	p.say("fixed %s", p.local(card.Card))
	for _, done := range card.Done[:min(len(card.Done), most)] {
		p.say("  %s", done)
	}
	if more := len(card.Done) - most; more > 0 {
		p.say("  and %d more", more)
	}
	if card.Signed {
		p.say(`  its signature no longer holds; run "cardscan sign"`)
	}
	p.sayStalePin(card.Card, card.StalePin)
}
