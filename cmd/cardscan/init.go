package main

import (
	"github.com/spf13/cobra"

	"cardscan/scanner"
)

func initCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init",
		Short: "Write a .cardlint.yaml that fits the repository",
		Long: `Finds the cards by their content, whatever they are called, and writes a short .cardlint.yaml
for them at the root. It never overwrites one.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return scanner.Init(scanner.Options{}, cmd.OutOrStdout()) },
	}
}
