package wellknown

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
)

// The 1.0 shape. It leaves out empty values where it can, since the SDKs disagree on whether to sign them.
type (
	card10 struct {
		Name         string            `json:"name"`
		Description  string            `json:"description"`
		Version      string            `json:"version"`
		Interfaces   [1]interface10    `json:"supportedInterfaces"`
		Capabilities capabilities10    `json:"capabilities"`
		Schemes      map[Auth]scheme10 `json:"securitySchemes,omitempty"`
		Requirements []requirement10   `json:"securityRequirements,omitempty"`
		InputModes   []string          `json:"defaultInputModes"`
		OutputModes  []string          `json:"defaultOutputModes"`
		Skills       []Skill           `json:"skills"`

		// For the clients of a server that is older than 1.0.
		URL          string              `json:"url,omitempty"`
		Protocol     string              `json:"protocolVersion,omitempty"`
		Transport    string              `json:"preferredTransport,omitempty"`
		Security     []map[Auth][]string `json:"security,omitempty"`
		ExtendedCard bool                `json:"supportsAuthenticatedExtendedCard,omitempty"`
	}
	interface10 struct {
		URL      string `json:"url"`
		Binding  string `json:"protocolBinding"`
		Protocol string `json:"protocolVersion"`
	}
	capabilities10 struct {
		Streaming         bool `json:"streaming"`
		PushNotifications bool `json:"pushNotifications"`
		ExtendedAgentCard bool `json:"extendedAgentCard,omitempty"`
	}
	scheme10 struct {
		HTTP   *schemeFields `json:"httpAuthSecurityScheme,omitempty"`
		APIKey *schemeFields `json:"apiKeySecurityScheme,omitempty"`
		MTLS   *schemeFields `json:"mtlsSecurityScheme,omitempty"`
		OAuth  *schemeFields `json:"oauth2SecurityScheme,omitempty"`
		schemeFields
	}
	schemeFields struct {
		Type        string          `json:"type,omitempty"`
		Description string          `json:"description,omitempty"`
		Scheme      string          `json:"scheme,omitempty"`
		Location    string          `json:"location,omitempty"`
		In          string          `json:"in,omitempty"`
		Name        string          `json:"name,omitempty"`
		Flows       map[string]flow `json:"flows,omitempty"`
	}
	flow struct {
		AuthorizationURL string            `json:"authorizationUrl,omitempty"`
		TokenURL         string            `json:"tokenUrl"`
		Scopes           map[string]string `json:"scopes"`
	}
	requirement10 struct {
		Schemes map[Auth]scopes10 `json:"schemes,omitempty"`
	}
	scopes10 struct {
		List []string `json:"list"`
	}
)

// JSON returns the card in the A2A 1.0 shape.
func (c *Card) JSON() []byte {
	config := c.config
	card := card10{
		Name: config.Name, Description: config.Description, Version: config.Version,
		Interfaces:   [1]interface10{{config.URL, config.Binding, config.Protocol}},
		Capabilities: capabilities10{config.Streaming, config.PushNotifications, config.ExtendedAgentCard},
		InputModes:   config.InputModes, OutputModes: config.OutputModes, Skills: c.Skills(),
	}
	if config.isDual() {
		card.URL = config.URL
		card.Protocol = config.Protocol + ".0"
		card.Transport = config.Binding
		card.ExtendedCard = config.ExtendedAgentCard
	}
	if !slices.Equal(config.Auth, []Auth{NoAuth}) {
		card.addSecurity(config)
	}
	return encode(card)
}

func (config Config) isDual() bool { return config.Protocol != "1.0" }

func (card *card10) addSecurity(config Config) {
	card.Schemes = map[Auth]scheme10{}
	for _, auth := range config.Auth {
		var requirement requirement10
		old := map[Auth][]string{}
		if auth != NoAuth {
			card.Schemes[auth] = config.scheme(auth)
			requirement.Schemes = map[Auth]scopes10{auth: {config.scopes(auth)}}
			old[auth] = config.scopes(auth)
		}
		card.Requirements = append(card.Requirements, requirement)
		if config.isDual() {
			card.Security = append(card.Security, old)
		}
	}
}

// scopes is never nil, since JSON must have a list there.
func (config Config) scopes(auth Auth) []string {
	if auth != OAuth2 || len(config.OAuth.Scopes) == 0 {
		return []string{}
	}
	return slices.Sorted(maps.Keys(config.OAuth.Scopes))
}

func (config Config) scheme(auth Auth) scheme10 {
	var s scheme10
	var old schemeFields
	switch auth {
	case APIKey:
		s.APIKey = &schemeFields{Location: "header", Name: config.APIKeyHeader}
		old = schemeFields{Type: "apiKey", In: "header", Name: config.APIKeyHeader}
	case MutualTLS:
		s.MTLS = &schemeFields{Description: "A client certificate."}
		old = schemeFields{Type: "mutualTLS", Description: s.MTLS.Description}
	case OAuth2:
		s.OAuth = &schemeFields{Flows: config.OAuth.flows()}
		old = schemeFields{Type: "oauth2", Flows: s.OAuth.Flows}
	default:
		s.HTTP = &schemeFields{Scheme: string(auth)}
		old = schemeFields{Type: "http", Scheme: string(auth)}
	}
	if config.isDual() {
		s.schemeFields = old
	}
	return s
}

// flows has one entry: the 1.0 clients refuse a scheme with several.
func (o OAuth) flows() map[string]flow {
	name := "clientCredentials"
	if o.AuthorizationURL != "" {
		name = "authorizationCode"
	}
	return map[string]flow{name: {o.AuthorizationURL, o.TokenURL, o.Scopes}}
}

// card01 is the shape that clients of A2A 0.1 read.
type card01 struct {
	ID           string `json:"id"`
	Name         string `json:"name"`
	Description  string `json:"description"`
	URL          string `json:"url"`
	Version      string `json:"version"`
	Capabilities struct {
		Streaming              bool `json:"streaming"`
		PushNotifications      bool `json:"pushNotifications"`
		StateTransitionHistory bool `json:"stateTransitionHistory"`
	} `json:"capabilities"`
	Skills         []Skill `json:"skills"`
	Authentication struct {
		Schemes []Auth `json:"schemes"`
	} `json:"authentication"`
	InputModes  []string `json:"defaultInputModes"`
	OutputModes []string `json:"defaultOutputModes"`
}

// LegacyJSON returns the card in the A2A 0.1 shape.
func (c *Card) LegacyJSON() []byte {
	config := c.config
	card := card01{
		ID: config.ID, Name: config.Name, Description: config.Description, URL: config.URL, Version: config.Version,
		InputModes: config.InputModes, OutputModes: config.OutputModes,
	}
	card.Capabilities.Streaming = config.Streaming
	card.Capabilities.PushNotifications = config.PushNotifications
	card.Capabilities.StateTransitionHistory = config.StateTransitionHistory
	card.Authentication.Schemes = config.Auth
	for _, s := range c.Skills() { // 0.1 needs no tags, but the 0.2 clients, which fetch this file too, do
		card.Skills = append(card.Skills, Skill{ID: s.ID, Name: s.Name, Description: s.Description, Tags: s.Tags})
	}
	return encode(card)
}

func encode[T card10 | card01](card T) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(card); err != nil {
		panic(err) // strings, booleans and lists of them always encode
	}
	return out.Bytes()
}
