// Package wellknown builds an A2A Agent Card and serves it at the well-known paths.
package wellknown

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
)

// Auth is a way for clients to authenticate.
type Auth string

// The kinds of authentication.
const (
	Bearer    Auth = "bearer"
	APIKey    Auth = "api-key" // in the header Config.APIKeyHeader
	Basic     Auth = "basic"
	MutualTLS Auth = "mtls"
	OAuth2    Auth = "oauth2" // as Config.OAuth describes it
	NoAuth    Auth = "none"
)

// OAuth says where clients get their tokens.
type OAuth struct {
	TokenURL string

	// AuthorizationURL chooses the authorization code flow, in which a user signs in.
	// Without it the flow is client credentials.
	AuthorizationURL string

	Scopes map[string]string // what each allows, by its name; a client needs them all
}

// Skill is something that the agent can do.
type Skill struct {
	ID          string   `json:"id"`
	Name        string   `json:"name"`
	Description string   `json:"description"` // the default is Name
	Tags        []string `json:"tags"`        // the default is ID
	Examples    []string `json:"examples,omitempty"`
	InputModes  []string `json:"inputModes,omitempty"`
	OutputModes []string `json:"outputModes,omitempty"`
}

func (s Skill) clone() Skill {
	for _, list := range [...]*[]string{&s.Tags, &s.Examples, &s.InputModes, &s.OutputModes} {
		*list = slices.Clone(*list)
	}
	return s
}

// Config describes an agent. Only Name and URL are needed.
type Config struct {
	ID          string // only the older shape has it; the default is made from Name
	Name        string
	Description string
	URL         string
	Version     string // of the agent; the default is 1.0.0

	Binding string // "JSONRPC" (the default), "GRPC", "HTTP+JSON" or a URI

	// Protocol is the A2A version that the server speaks: "1.0" (the default), "0.3" or "0.2".
	// For the last two the card has their fields too.
	Protocol string

	Streaming, PushNotifications, ExtendedAgentCard bool
	StateTransitionHistory                          bool // only the older shape has it

	InputModes, OutputModes []string // the default is text/plain and application/json
	Skills                  []Skill  // none gives four starters: prd-to-product, code-review, testing and deployment
	Auth                    []Auth   // a client needs any one; none gives Bearer and APIKey
	APIKeyHeader            string   // the default is X-API-Key
	OAuth                   OAuth    // needed if Auth has OAuth2
}

func starterSkills() []Skill {
	return []Skill{
		{
			ID: "prd-to-product", Name: "PRD to product",
			Description: "Turns a product requirements document into a deployed product.",
		},
		{
			ID: "code-review", Name: "Code review",
			Description: "Reviews code with several independent reviewers at once.",
		},
		{ID: "testing", Name: "Testing", Description: "Writes tests and runs them."},
		{ID: "deployment", Name: "Deployment", Description: "Deploys to production and checks the result."},
	}
}

// Card is an agent's card. It is safe for concurrent use, so skills can be added while it is served.
type Card struct {
	config Config // but for its skills

	mu     sync.RWMutex
	skills []Skill
}

// New makes a card.
func New(config Config) (*Card, error) {
	if strings.TrimSpace(config.Name) == "" || strings.TrimSpace(config.URL) == "" {
		return nil, errors.New("a card needs a name and a URL")
	}
	config = config.withDefaults()
	if err := config.validate(); err != nil {
		return nil, err
	}
	skills := orDefault(config.Skills, starterSkills()...)
	config.Skills = nil
	card := &Card{config: config}
	for _, skill := range skills {
		if err := card.AddSkill(skill); err != nil {
			return nil, err
		}
	}
	return card, nil
}

// withDefaults also copies the lists, so that the caller cannot change them later.
func (config Config) withDefaults() Config {
	config.ID = cmp.Or(config.ID, strings.ToLower(strings.Join(strings.Fields(config.Name), "-")))
	config.Description = cmp.Or(config.Description, config.Name+", an A2A agent.")
	config.Version = cmp.Or(config.Version, "1.0.0")
	config.APIKeyHeader = cmp.Or(config.APIKeyHeader, "X-API-Key")
	config.Binding = cmp.Or(config.Binding, "JSONRPC")
	config.Protocol = cmp.Or(config.Protocol, "1.0")
	config.InputModes = orDefault(config.InputModes, "text/plain", "application/json")
	config.OutputModes = orDefault(config.OutputModes, "text/plain", "application/json")
	config.Auth = orDefault(config.Auth, Bearer, APIKey)
	scopes := map[string]string{} // never nil: several clients refuse a flow with no "scopes"
	for name, description := range config.OAuth.Scopes {
		scopes[name] = cmp.Or(description, name)
	}
	config.OAuth.Scopes = scopes
	return config
}

func (config Config) validate() error {
	if !slices.Contains([]string{"1.0", "0.3", "0.2"}, config.Protocol) {
		return fmt.Errorf("unknown protocol %q; use 1.0, 0.3 or 0.2", config.Protocol)
	}
	for i, auth := range config.Auth {
		if !slices.Contains([]Auth{Bearer, APIKey, Basic, MutualTLS, OAuth2, NoAuth}, auth) {
			return fmt.Errorf("unknown authentication %q; use bearer, api-key, basic, mtls, oauth2 or none", auth)
		}
		if slices.Contains(config.Auth[:i], auth) {
			return fmt.Errorf("the authentication %q is given twice", auth)
		}
	}
	oauth := config.OAuth
	usesOAuth := slices.Contains(config.Auth, OAuth2)
	if usesOAuth && strings.TrimSpace(oauth.TokenURL) == "" {
		return errors.New("oauth2 needs a token URL")
	}
	if !usesOAuth && (oauth.TokenURL != "" || oauth.AuthorizationURL != "" || len(oauth.Scopes) > 0) {
		return errors.New("OAuth URLs or scopes are given, but oauth2 is not among the kinds of authentication")
	}
	if _, unnamed := oauth.Scopes[""]; unnamed {
		return errors.New("a scope needs a name")
	}
	return nil
}

func orDefault[T any](list []T, fallback ...T) []T {
	if len(list) == 0 {
		return fallback
	}
	return slices.Clone(list)
}

// ID returns the agent's id.
func (c *Card) ID() string { return c.config.ID }

// Name returns the agent's name.
func (c *Card) Name() string { return c.config.Name }

// URL returns the agent's endpoint.
func (c *Card) URL() string { return c.config.URL }

// AddSkill adds a skill, which needs a name and an id that no other has.
func (c *Card) AddSkill(skill Skill) error {
	if strings.TrimSpace(skill.ID) == "" || strings.TrimSpace(skill.Name) == "" {
		return errors.New("a skill needs an id and a name")
	}
	skill = skill.clone()
	skill.Description = cmp.Or(skill.Description, skill.Name)
	skill.Tags = orDefault(skill.Tags, skill.ID)
	c.mu.Lock()
	defer c.mu.Unlock()
	if slices.ContainsFunc(c.skills, func(other Skill) bool { return other.ID == skill.ID }) {
		return fmt.Errorf("there is already a skill with the id %q", skill.ID)
	}
	c.skills = append(c.skills, skill)
	return nil
}

// Skills returns a copy of the skills.
func (c *Card) Skills() []Skill {
	c.mu.RLock()
	defer c.mu.RUnlock()
	skills := make([]Skill, len(c.skills))
	for i, skill := range c.skills {
		skills[i] = skill.clone()
	}
	return skills
}
