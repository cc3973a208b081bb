package main

import (
	"github.com/spf13/cobra"

	"cardscan/scanner"
)

func baselineCommand() *cobra.Command {
	var options scanner.Options
	var prune bool
	cmd := &cobra.Command{
		Use:   "baseline",
		Short: "Accept today's findings, so that only new ones count",
		Long: `Writes .cardlint-baseline.json at the root. It holds no card text. CARD-009, 010 and 027 are
never accepted this way: they take an ignore, with its reason.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return scanner.Baseline(options, prune, cmd.OutOrStdout()) },
	}
	cmd.Flags().BoolVar(&prune, "prune", false, "only drop the entries whose findings are gone")
	addConfigFlag(cmd, &options)
	return cmd
}
