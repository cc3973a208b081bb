package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"cardscan/scanner"
)

func addConfigFlag(cmd *cobra.Command, options *scanner.Options) {
	cmd.Flags().StringVar(&options.Config, "config", "", "read the settings from `FILE`, not from .cardlint.yaml")
}

func addCodeFlag(cmd *cobra.Command, options *scanner.Options) {
	cmd.Flags().BoolVar(&options.Code, "code", false, `take the cards in source files, also with "code: false"`)
}

// refuseEmpty keeps an unset shell variable from switching a flag off in silence.
func refuseEmpty(cmd *cobra.Command, names ...string) error {
	for _, name := range names {
		const emptyList = "[]"
		flag := cmd.Flag(name) // nil if this command lacks it
		if flag != nil && flag.Changed && (flag.Value.String() == "" || flag.Value.String() == emptyList) {
			return fmt.Errorf("--%s is empty", name)
		}
	}
	return nil
}
