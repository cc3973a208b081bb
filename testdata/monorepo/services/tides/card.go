// Package tides is an example of an agent that builds its card in code.
package tides

import (
	"os"

	"github.com/a2aproject/a2a-go/v2/a2a"
)

var plainText = []string{"text/plain"}

func agentCard() *a2a.AgentCard {
	return &a2a.AgentCard{
		Name:        "Tide Agent",
		Description: "Answers questions about the tides of the North Sea.",
		Version:     "1.2.0",
		SupportedInterfaces: []*a2a.AgentInterface{
			a2a.NewAgentInterface(os.Getenv("PUBLIC_URL"), a2a.TransportProtocolJSONRPC),
		},
		Capabilities:       a2a.AgentCapabilities{Streaming: true},
		DefaultInputModes:  plainText,
		DefaultOutputModes: plainText,
		Skills: []a2a.AgentSkill{{
			ID:          "tide-table",
			Name:        "Tide table",
			Description: "Lists high and low water for a harbour and a day.",
			Tags:        []string{"tides"},
		}},
	}
}
