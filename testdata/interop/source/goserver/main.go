// Command goserver serves a card with the official Go SDK on loopback, and prints its address.
package main

import (
	"fmt"
	"log"
	"net"
	"net/http"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
)

const (
	host  = "tides.example.com"
	about = "Answers questions " + `about "tides".`
)

var modes = []string{"text/plain"}

func skill(id, name string, tags ...string) a2a.AgentSkill {
	return a2a.AgentSkill{ID: id, Name: name, Description: name + " for any port.", Tags: tags, Examples: nil}
}

func newCard() *a2a.AgentCard {
	card := &a2a.AgentCard{
		Name:        "Tide Agent",
		Description: about,
		Version:     "1.4.0",
		IconURL:     "",
		Provider:    &a2a.AgentProvider{Org: "Harbour Office", URL: "https://" + host},
		SupportedInterfaces: []*a2a.AgentInterface{
			a2a.NewAgentInterface(fmt.Sprintf("https://%s:%d/a2a", host, 8443), a2a.TransportProtocolJSONRPC),
			{URL: "https://" + host + "/rest", ProtocolBinding: a2a.TransportProtocolHTTPJSON,
				ProtocolVersion: a2a.Version},
		},
		DefaultInputModes:  modes,
		DefaultOutputModes: append(modes, "application/json"),
		Skills:             []a2a.AgentSkill{skill("table", "Tide table", "tides", "tables")},
		SecuritySchemes: a2a.NamedSecuritySchemes{
			"key": a2a.APIKeySecurityScheme{Name: "X-Key", Location: a2a.APIKeySecuritySchemeLocationHeader},
			"tls": a2a.MutualTLSSecurityScheme{},
			"oauth": a2a.OAuth2SecurityScheme{Flows: a2a.ClientCredentialsOAuthFlow{
				TokenURL: "https://" + host + "/token",
				Scopes:   map[string]string{"read": "Read tide tables"},
			}},
		},
		SecurityRequirements: a2a.SecurityRequirementsOptions{{"oauth": {"read"}}, {"key": {}, "tls": nil}},
	}
	card.Capabilities.Streaming = true
	units := a2a.AgentExtension{URI: "https://" + host + "/units", Params: map[string]any{"digits": 2}}
	card.Capabilities.Extensions = append(card.Capabilities.Extensions, units)
	card.Skills = append(card.Skills, skill("moon", "Moon phase", "moon"))
	return card
}

func main() {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(listener.Addr())
	log.Fatal(http.Serve(listener, a2asrv.NewStaticAgentCardHandler(newCard())))
}
