package main

import (
	"github.com/spf13/cobra"

	"cardscan/scanner"
)

func baselineCommand() *cobra.Command {
	var options scanner.Options
	var prune, merge bool
	cmd := &cobra.Command{
		Use:   "baseline",
		Short: "Accept today's findings, so that only new ones count",
		Long: `Writes .cardlint-baseline.json at the root. It holds no card text. CARD-009, 010 and 027 are
never accepted this way: they take an ignore, with its reason.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return withSession(cmd, options, func(session *scanner.Session, p *printer) error {
				write := session.Baseline
				if prune {
					write = session.PruneBaseline
				} else if merge {
					write = session.MergeBaseline
				}
				result, err := write(cmd.Context())
				if err == nil {
					sayBaseline(p, result)
				}
				return err
			})
		},
	}
	cmd.Flags().BoolVar(&prune, "prune", false, "only drop the entries whose findings are gone")
	cmd.Flags().BoolVar(&merge, "merge", false, "only resolve a merge conflict, by keeping the entries of both sides")
	addCodeFlag(cmd, &options)
	addConfigFlag(cmd, &options)
	cmd.MarkFlagsMutuallyExclusive("prune", "merge")
	return cmd
}

func sayBaseline(p *printer, r *scanner.BaselineResult) {
	p.say("%s: %s accepted (%d new, %d dropped)", p.local(r.Path), count(r.Accepted, "finding"), r.New, r.Dropped)
	for _, f := range r.Refused {
		p.say("not accepted: %s:%d: %s %s; fix it, or add an ignore with the reason",
			p.local(f.Path), f.Line, f.Rule, f.Message)
	}
}
