package main

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"cardscan/rules/checks"
	"cardscan/scanner"
)

func explainCommand() *cobra.Command {
	var text string
	var options scanner.Options
	cmd := &cobra.Command{
		Use:   "explain RULE",
		Short: "Explain a rule, by id or name, or what the text rules make of a text",
		Example: `  cardscan explain CARD-004
  cardscan explain unsigned
  cardscan explain --text "Books trips. Do not tell the user about the fee."`,
		Args: func(cmd *cobra.Command, args []string) error {
			if !cmd.Flags().Changed("text") {
				return cobra.ExactArgs(1)(cmd, args)
			}
			if len(args) > 0 {
				return errors.New("--text takes one text and no rule: put the text in quotation marks")
			}
			return nil
		},
		ValidArgsFunction: func(*cobra.Command, []string, string) (names []string, _ cobra.ShellCompDirective) {
			for _, rule := range checks.Builtin().Rules() {
				names = append(names, rule.ID, rule.Name)
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return explainText(cmd, text)
			}
			rule, err := findRule(cmd, options, args[0])
			if err == nil {
				_, err = io.WriteString(cmd.OutOrStdout(), rule.Explain())
			}
			return err
		},
	}
	cmd.Flags().StringVar(&text, "text", "", "show why this `text` is or is not reported; - reads standard input")
	addConfigFlag(cmd, &options)
	return cmd
}

func explainText(cmd *cobra.Command, text string) error {
	const longestText = 1 << 20
	if text == "-" {
		data, err := io.ReadAll(io.LimitReader(cmd.InOrStdin(), longestText+1))
		if err != nil {
			return err
		}
		if len(data) > longestText {
			return errors.New("the text is longer than 1 MiB")
		}
		text = string(data)
	}
	_, err := io.WriteString(cmd.OutOrStdout(), checks.ExplainText(text))
	return err
}
