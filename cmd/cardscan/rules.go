package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"cardscan/rules"
	"cardscan/rules/analysis"
	"cardscan/rules/checks"
	"cardscan/scanner"
)

func rulesCommand() *cobra.Command {
	var options scanner.Options
	cmd := &cobra.Command{
		Use:   "rules",
		Short: "List the rules, the config's custom ones included",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			set, err := rulesInForce(cmd, options)
			switch {
			case err != nil && options.Config != "":
				return err
			case err != nil: // whoever is fixing the config needs this list
				printError(cmd.ErrOrStderr(), fmt.Errorf("custom rules are not listed: %w", err))
				set = checks.Builtin()
			}
			_, err = cmd.OutOrStdout().Write(ruleTable(set.Rules()))
			return err
		},
	}
	addConfigFlag(cmd, &options)
	return cmd
}

func ruleTable(list []rules.Rule) (table []byte) {
	idWidth := 0
	for _, rule := range list {
		idWidth = max(idWidth, len(rule.ID))
	}
	for _, rule := range list {
		if rule.Name == rule.ID {
			rule.Name = "(custom)"
		}
		table = fmt.Appendf(table, "%-*s  %-4s  %-20s  %s\n", idWidth, rule.ID, rule.Severity, rule.Name, rule.Summary)
	}
	return table
}

func rulesInForce(cmd *cobra.Command, options scanner.Options) (*analysis.Set, error) {
	session, err := scanner.Open(cmd.Context(), options)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	return session.Rules(cmd.Context())
}

// findRule reads the config only for a name that is not one of cardscan's own rules.
func findRule(cmd *cobra.Command, options scanner.Options, name string) (rules.Rule, error) {
	rule, unknown := checks.Builtin().Lookup(name)
	if unknown == nil {
		return rule, nil
	}
	set, err := rulesInForce(cmd, options)
	if err != nil {
		return rule, failures{unknown, fmt.Errorf("custom rules cannot be read: %w", err)}
	}
	return set.Lookup(name)
}
