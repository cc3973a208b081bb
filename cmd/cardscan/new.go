package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"cardscan/hooks/wellknown"
	"cardscan/rules"
	"cardscan/scanner"
)

// newFlags holds the flags of `new` that need parsing.
type newFlags struct{ skills, auths, scopes []string }

func newCommand() *cobra.Command {
	var config wellknown.Config
	var given newFlags
	cmd := &cobra.Command{
		Use:   "new --name NAME --url URL",
		Short: "Print a new card",
		Example: `  cardscan new --name "Ferry Agent" --url https://ferry.example.com/a2a \
    --skill "sailings:Sailings:Lists the sailings of a day." --auth bearer > agent-card.json
  cardscan new --name "Ferry Agent" --url https://ferry.example.com/a2a \
    --auth oauth2 --token-url https://id.example.com/token --scope "ferry:book=Book a crossing"`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if config.Name == "" || config.URL == "" {
				return errors.New("new needs --name NAME and --url URL")
			}
			given.addTo(&config)
			if slices.Contains(config.Auth, wellknown.OAuth2) && config.OAuth.TokenURL == "" {
				return errors.New("--auth oauth2 needs --token-url URL")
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
	flags.StringArrayVar(&given.skills, "skill", nil,
		"a skill as `ID[:NAME[:DESCRIPTION]]`; repeat it for more (default four starters)")
	flags.StringSliceVar(&given.auths, "auth", nil, "`KINDS` of authentication: bearer, api-key, basic, mtls, "+
		"oauth2 or none (default bearer,api-key, or oauth2 with --token-url)")
	flags.StringVar(&config.OAuth.TokenURL, "token-url", "", "the `URL` at which clients get an OAuth token")
	flags.StringVar(&config.OAuth.AuthorizationURL, "authorization-url", "",
		"the `URL` at which a user signs in; without it the OAuth flow is client credentials")
	flags.StringArrayVar(&given.scopes, "scope", nil,
		"an OAuth scope that clients need, as `NAME[=DESCRIPTION]`; repeat it for more")
	flags.StringVar(&config.Protocol, "protocol", "1.0",
		"the A2A `VERSION` that the server speaks: 1.0; 0.3 or 0.2 for a dual card; 0.1 for that shape alone")
	flags.StringVar(&config.Binding, "binding", "JSONRPC", "the `BINDING`: JSONRPC, GRPC, HTTP+JSON or a URI")
	flags.BoolVar(&config.Streaming, "streaming", false, "the agent can stream")
	flags.BoolVar(&config.PushNotifications, "push-notifications", false, "the agent can send push notifications")
	return cmd
}

func (given newFlags) addTo(config *wellknown.Config) {
	for _, skill := range given.skills {
		id, rest, _ := strings.Cut(skill, ":")
		name, description, _ := strings.Cut(rest, ":")
		config.Skills = append(config.Skills,
			wellknown.Skill{ID: id, Name: cmp.Or(name, id), Description: strings.TrimSpace(description)})
	}
	for _, auth := range given.auths {
		config.Auth = append(config.Auth, parseAuth(auth))
	}
	if len(given.auths) == 0 && config.OAuth.TokenURL != "" {
		config.Auth = []wellknown.Auth{wellknown.OAuth2}
	}
	config.OAuth.Scopes = map[string]string{}
	for _, scope := range given.scopes {
		name, description, _ := strings.Cut(scope, "=") // not ":", which many scopes have in their names
		config.OAuth.Scopes[strings.TrimSpace(name)] = strings.TrimSpace(description)
	}
}

// parseAuth also takes the names that cards and `cardscan list` use.
func parseAuth(text string) wellknown.Auth {
	switch name := strings.ToLower(strings.TrimSpace(text)); name {
	case "apikey":
		return wellknown.APIKey
	case "mutualtls":
		return wellknown.MutualTLS
	case "oauth":
		return wellknown.OAuth2
	default:
		return wellknown.Auth(name)
	}
}

// printNewCard refuses to print a card that would block, but for a private address, which is usual while developing.
func printNewCard(cmd *cobra.Command, config wellknown.Config) error {
	render := (*wellknown.Card).JSON
	speaks := config.Protocol
	if speaks == "0.1" {
		if slices.Contains(config.Auth, wellknown.OAuth2) {
			return errors.New("a 0.1 card has no place for OAuth's URLs; use --protocol 0.2 or later")
		}
		config.Protocol = ""
		render = (*wellknown.Card).LegacyJSON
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
	warnOfClients(cmd, rules.Parse(data), speaks)
	_, err = cmd.OutOrStdout().Write(data)
	return err
}

// warnOfClients names the clients that are made for the server's version of A2A, and still cannot call the card.
func warnOfClients(cmd *cobra.Command, card *rules.Card, version string) {
	madeForIt, err := rules.ParseClients(version)
	if err != nil {
		return // no client is made for 0.1
	}
	calls := slices.DeleteFunc(card.Calls(), func(call rules.Call) bool {
		return !slices.Contains(madeForIt, call.Client)
	})
	for _, cause := range causesOf(calls) {
		cmd.PrintErrf("warning: %s (%s)\n", cause.Message, cause.effect())
	}
}
