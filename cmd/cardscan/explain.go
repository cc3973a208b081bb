package main

import (
	"io"

	"github.com/spf13/cobra"

	"cardscan/rules"
)

func explainCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "explain RULE",
		Short:   "Explain a rule, by id or name",
		Example: "  cardscan explain CARD-004\n  cardscan explain unsigned",
		Args:    cobra.ExactArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) (names []string, _ cobra.ShellCompDirective) {
			for _, rule := range rules.All() {
				names = append(names, rule.ID, rule.Name)
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			rule, err := rules.Lookup(args[0])
			if err == nil {
				_, err = io.WriteString(cmd.OutOrStdout(), rule.Explain())
			}
			return err
		},
	}
}
