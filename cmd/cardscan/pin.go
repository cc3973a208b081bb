package main

import (
	"github.com/spf13/cobra"

	"cardscan/scanner"
)

func pinCommand() *cobra.Command {
	var options scanner.Options
	var reason string
	cmd := &cobra.Command{
		Use:   "pin [PATH...]",
		Short: "Record cards as reviewed, so that any change to them blocks",
		Long: `Writes each card's digest and a snapshot to its pin. From then on any change but reformatting
blocks until the card is pinned again, which needs --reason. Commit the pins.`,
		Example: `  cardscan pin
  cardscan pin agents/billing --reason "Partner added the refund skill"`,
		RunE: func(cmd *cobra.Command, args []string) error {
			options.Paths, options.Stdin = args, cmd.InOrStdin()
			return scanner.Pin(options, reason, cmd.OutOrStdout())
		},
	}
	cmd.Flags().StringVar(&reason, "reason", "", "`TEXT` that says why the pin changes")
	cmd.Flags().StringVar(&options.StdinPath, "stdin-path", "", "the `PATH` of the card that standard input stands for")
	addConfigFlag(cmd, &options)
	return cmd
}
