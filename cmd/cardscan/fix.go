package main

import (
	"github.com/spf13/cobra"

	"cardscan/scanner"
)

func fixCommand() *cobra.Command {
	var options scanner.Options
	var fix scanner.FixOptions
	cmd := &cobra.Command{
		Use:   "fix [PATH...]",
		Short: "Apply the fixes that have one right answer",
		Long: `Mends misspelt fields and bindings, booleans in quotes, shorthand modes and old security shapes,
in place, and leaves every other byte alone. Migrating a card does not upgrade its server:
each interface keeps the A2A version that the card gave.`,
		RunE: func(cmd *cobra.Command, args []string) error {
			log := cmd.OutOrStdout()
			if options.Paths = args; fix.Diff {
				log = cmd.ErrOrStderr()
			}
			return scanner.Fix(options, fix, cmd.OutOrStdout(), log)
		},
	}
	cmd.Flags().BoolVar(&fix.Migrate, "migrate", false, "also add the 1.0 shape to older cards, keeping the old fields")
	cmd.Flags().BoolVar(&fix.DropLegacy, "drop-legacy", false, "migrate, and remove the fields that only older clients read")
	cmd.Flags().BoolVar(&fix.Diff, "diff", false, "only print the changes")
	cmd.Flags().BoolVar(&fix.Force, "force", false, "edit signed cards too, which breaks their signatures")
	addConfigFlag(cmd, &options)
	return cmd
}
