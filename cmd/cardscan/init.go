package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"cardscan/scanner"
)

func initCommand() *cobra.Command {
	var update bool
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write a .cardlint.yaml that fits the repository",
		Long: `Scans need no config. This writes a short .cardlint.yaml at the root that fits today's cards: their
generation, their clients and their pins. It never overwrites one: --update adds what a config
lacks, and keeps all that is in it.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return withSession(cmd, scanner.Options{AllowEmpty: true}, func(s *scanner.Session, p *printer) error {
				write := s.Init
				if update {
					write = s.UpdateConfig
				}
				written, err := write(cmd.Context())
				if errors.Is(err, scanner.ErrConfigExists) {
					return fmt.Errorf(`%w; "cardscan init --update" adds what it lacks`, err)
				}
				if err != nil {
					return err
				}
				p.sayConfig(written)
				result, err := s.Scan(cmd.Context(), s.Root())
				if err == nil {
					p.sayNextStep(result, written)
				}
				return err
			})
		},
	}
	cmd.Flags().BoolVar(&update, "update", false, "add to the config what it lacks for today's cards")
	return cmd
}

func (p *printer) sayConfig(written *scanner.InitResult) {
	const mostShown = 12
	switch {
	case written.Created:
		p.say("wrote %s", p.local(written.Path))
	case len(written.Added) == 0:
		p.say("%s lacks nothing", p.local(written.Path))
	default:
		p.say("added to %s", p.local(written.Path))
	}
	for _, added := range written.Added {
		if more := len(added.Items) - mostShown; more > 0 {
			p.say("  %s: %s and %d more", added.Key, strings.Join(added.Items[:mostShown], ", "), more)
		} else {
			p.say("  %s: %s", added.Key, strings.Join(added.Items, ", "))
		}
	}
	if len(written.Unread) > 0 {
		p.say("not read: %s that may hold a card, such as %s", count(len(written.Unread), "source file"),
			p.local(written.Unread[0]))
		p.say("  this build has no cgo; install one that has")
	}
}

func (p *printer) sayNextStep(result *scanner.Result, written *scanner.InitResult) {
	p.say("%s: %s in %s", result.Verdict, count(len(result.Findings), "finding"), count(len(result.Cards), "card"))
	switch {
	case len(result.Cards) == 0 && len(written.Unread) > 0: // sayConfig has named the next step
	case len(result.Cards) == 0 && len(result.Findings) > 0:
		p.say(`next: "cardscan --allow-empty" says which cards cannot be checked, and what to do`)
	case len(result.Cards) == 0:
		p.say(`next: make a card with "cardscan new"`)
	case result.Verdict != scanner.Pass:
		p.say(`next: "cardscan" lists the findings, "cardscan fix" fixes some and "cardscan baseline" accepts the rest`)
		if written.Created {
			p.say(`then: "cardscan pin" records the cards as reviewed, and "cardscan install" adds the git hook`)
		}
	case written.Created:
		p.say(`next: "cardscan pin" records the cards as reviewed, and "cardscan install" adds the git hook`)
	}
}
