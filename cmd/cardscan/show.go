package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"cardscan/scanner"
)

func showCommand() *cobra.Command {
	var options scanner.Options
	var live liveFlags
	cmd := &cobra.Command{
		Use:   "show CARD...",
		Short: "Print a card as cardscan reads it",
		Long: `Prints the card as JSON, as it will be served. In a card in code, each value that cannot be worked
out is shown as ${expression}. Credentials are masked. CARD is a file, a URL or an id, PATH#ANCHOR.
With several cards, each one's id goes to standard error before it.`,
		Example: `  cardscan show server.py
  cardscan show 'server.py#extended_card'`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if options.Paths, err = live.downloadArguments(cmd, &options, args, currentCard); err != nil {
				return err
			}
			options.Stdin = cmd.InOrStdin()
			options.Code = true
			return withSessionTo(cmd.ErrOrStderr(), cmd, options, func(session *scanner.Session, p *printer) error {
				var entries []scanner.Entry
				err := session.Cards(cmd.Context(), nil, func(e scanner.Entry) error {
					entries = append(entries, e)
					return nil
				})
				if err != nil {
					return err
				}
				return showCards(cmd, p, entries)
			})
		},
	}
	cmd.Flags().StringVar(&options.StdinPath, "stdin-path", "", "the `PATH` of the file that standard input stands for")
	live.addHeaderFlag(cmd)
	addConfigFlag(cmd, &options)
	return cmd
}

func showCards(cmd *cobra.Command, p *printer, entries []scanner.Entry) error {
	for _, e := range entries {
		if err := e.Card.Err(); err != nil {
			p.fail(e.ID, err)
			continue
		}
		if len(entries) > 1 {
			p.say("%s:", p.local(e.ID))
		}
		if err := p.out.Flush(); err != nil {
			return err
		}
		if _, err := fmt.Fprint(cmd.OutOrStdout(), e.Card.Show()); err != nil {
			return err
		}
	}
	return nil
}
