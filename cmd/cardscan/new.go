package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"cardscan/hooks/wellknown"
	"cardscan/rules"
	"cardscan/scanner"
)

func newCommand() *cobra.Command {
	var config wellknown.Config
	var skills, auths []string
	cmd := &cobra.Command{
		Use:   "new --name NAME --url URL",
		Short: "Print a new card",
		Example: `  cardscan new --name "Ferry Agent" --url https://ferry.example.com/a2a \
    --skill "sailings:Sailings:Lists the sailings of a day." --auth bearer > agent-card.json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if config.Name == "" || config.URL == "" {
				return errors.New("new needs --name NAME and --url URL")
			}
			for _, skill := range skills {
				id, rest, _ := strings.Cut(skill, ":")
				name, description, _ := strings.Cut(rest, ":")
				config.Skills = append(config.Skills, wellknown.Skill{ID: id, Name: cmp.Or(name, id), Description: strings.TrimSpace(description)})
			}
			for _, auth := range auths {
				config.Auth = append(config.Auth, wellknown.Auth(strings.Replace(strings.ToLower(strings.TrimSpace(auth)), "apikey", "api-key", 1)))
			}
			return printNewCard(cmd, config)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&config.Name, "name", "", "the agent's `NAME`")
	flags.StringVar(&config.URL, "url", "", "the `URL` at which it takes A2A calls")
	flags.StringVar(&config.Description, "description", "", "`TEXT` that says what it does")
	flags.StringVar(&config.Version, "version", "1.0.0", "the agent's own `VERSION`")
	flags.StringArrayVar(&skills, "skill", nil, "a skill as `ID[:NAME[:DESCRIPTION]]`; repeat it for more (default four starters)")
	flags.StringSliceVar(&auths, "auth", nil, "`KINDS` of authentication: bearer, api-key, basic, mtls or none (default bearer,api-key)")
	flags.StringVar(&config.Protocol, "protocol", "1.0", "the A2A `VERSION` that the server speaks: 1.0; 0.3 or 0.2 for a dual card; 0.1 for that shape alone")
	flags.StringVar(&config.Binding, "binding", "JSONRPC", "the `BINDING`: JSONRPC, GRPC, HTTP+JSON or a URI")
	flags.BoolVar(&config.Streaming, "streaming", false, "the agent can stream")
	flags.BoolVar(&config.PushNotifications, "push-notifications", false, "the agent can send push notifications")
	return cmd
}

// printNewCard refuses to print a card that would block, but for a private address, which is usual while developing.
func printNewCard(cmd *cobra.Command, config wellknown.Config) error {
	render := (*wellknown.Card).JSON
	if config.Protocol == "0.1" {
		config.Protocol, render = "", (*wellknown.Card).LegacyJSON
	}
	card, err := wellknown.New(config)
	if err != nil {
		return err
	}
	data := render(card)
	result, err := scanner.Lint("agent-card.json", data, []byte("rules: {unsigned: off}"))
	if err != nil {
		return err
	}
	for _, f := range result.Findings {
		if f.Severity == rules.High && f.Rule != "CARD-004" && f.Rule != "CARD-001" {
			return fmt.Errorf("that card would be blocked: %s %s", f.Rule, f.Message)
		}
		cmd.PrintErrln("warning:", f.Severity, f.Rule, f.Message)
	}
	_, err = cmd.OutOrStdout().Write(data)
	return err
}
