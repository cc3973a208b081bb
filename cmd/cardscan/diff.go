package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"cardscan/scanner"
)

func diffCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Say what changed between two cards",
		Long: `Each side is a card, a pin, REV:path, or - for standard input. Changes are sorted into contract,
text that a model reads, signatures and other. Skills are matched by id.

Exit status: 0 the same, 1 different, 2 trouble.`,
		Example: `  cardscan diff pins/billing.json agents/billing/agent-card.json
  cardscan diff main:agents/billing/agent-card.json agents/billing/agent-card.json`,
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			changes, err := scanner.Diff(scanner.Options{Stdin: cmd.InOrStdin()}, args[0], args[1])
			if err != nil || len(changes) == 0 {
				return err
			}
			var text strings.Builder
			for i, change := range changes {
				if i == 0 || change.Class != changes[i-1].Class {
					fmt.Fprintf(&text, "%s:\n", change.Class)
				}
				fmt.Fprintf(&text, "  - %s\n", change.Text)
			}
			if _, err := io.WriteString(cmd.OutOrStdout(), text.String()); err != nil {
				return err
			}
			return errFound
		},
	}
}
