package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"cardscan/cmd/cardscan/internal/fleet"
	"cardscan/rules/safetext"
	"cardscan/scanner"
)

type listFlags struct {
	scanner.Options
	format, revision    string
	skills, auth, hosts []string
}

func listCommand() *cobra.Command {
	var f listFlags
	cmd := &cobra.Command{
		Use:   "list [PATH...]",
		Short: "List the agents, with their hosts, authentication and skills",
		Long: `Prints one row for each card that a scan checks. "?" stands for what the source of a card in code
does not show. Cards that cannot be read, files that no scan checks, and cards that could match a
filter are named too.

A filter may be repeated, and then any of its values will do. An agent must pass each kind of filter.
Letter case does not matter.`,
		Example: `  cardscan list
  cardscan list --auth oauth2 --host '*.acme.example'
  cardscan list --auth none --format csv
  cardscan list --at v1.4.0 --format json`,
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringArrayVar(&f.skills, "skill", nil, "only agents with a skill of this `ID`, in which * is any text")
	flags.StringSliceVar(&f.auth, "auth", nil,
		"only agents that require this `TYPE`: apiKey, http, oauth2, openIdConnect, mutualTLS, any or none")
	flags.StringSliceVar(&f.hosts, "host", nil, "only agents on this `HOST`: a name, *.domain, address or CIDR range")
	flags.StringVar(&f.revision, "at", "", "list the agents as they were at `REV`")
	flags.StringVar(&f.format, "format", "text", "`FORMAT` of the list: text, json, csv or markdown")
	addCodeFlag(cmd, &f.Options)
	addConfigFlag(cmd, &f.Options)
	flags.StringVar(&f.JWKS, "jwks", "", "verify every card's signatures against the key set in `FILE`")
	flags.BoolVar(&f.AllowEmpty, "allow-empty", false, "exit 0 when no card is found")
	return cmd
}

func (f *listFlags) run(cmd *cobra.Command, args []string) error {
	if err := refuseEmpty(cmd, "at", "auth", "host", "config", "jwks"); err != nil {
		return err
	}
	format, err := fleet.ParseFormat(f.format, fleet.Text, fleet.JSON, fleet.CSV, fleet.Markdown)
	if err != nil {
		return fmt.Errorf("--format: %w", err)
	}
	filter, err := f.filter()
	if err != nil {
		return err
	}
	f.Paths = args
	f.Stdin = cmd.InOrStdin()
	return withSession(cmd, f.Options, func(session *scanner.Session, _ *printer) error {
		inventory, err := session.List(cmd.Context(), f.revision)
		if errors.Is(err, scanner.ErrNeedsGit) {
			return errors.New("--at needs git and a git repository")
		}
		if err != nil {
			return err
		}
		return fleet.WriteInventory(cmd.OutOrStdout(), cmd.ErrOrStderr(), filter.Select(inventory), format, session.Local)
	})
}

func (f *listFlags) filter() (*fleet.Filter, error) {
	filter := &fleet.Filter{}
	for _, flag := range [...]struct {
		name   string
		values []string
		add    func(string) error
	}{
		{"skill", f.skills, filter.AddSkill},
		{"auth", f.auth, filter.AddAuth},
		{"host", f.hosts, filter.AddHost},
	} {
		for _, value := range flag.values {
			if err := flag.add(value); err != nil {
				return nil, fmt.Errorf("--%s %s: %w", flag.name, safetext.Quote(value), err)
			}
		}
	}
	return filter, nil
}
