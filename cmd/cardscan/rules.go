package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"cardscan/rules"
)

func rulesCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "rules",
		Short: "List the rules",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var table strings.Builder
			for _, rule := range rules.All() {
				fmt.Fprintf(&table, "%s  %-4s  %-20s  %s\n", rule.ID, rule.Severity, rule.Name, rule.Summary)
			}
			_, err := io.WriteString(cmd.OutOrStdout(), table.String())
			return err
		},
	}
}
