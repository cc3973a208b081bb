package policy

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"cardscan/scanner/internal/changes"
)

// Agent says whose a baseline entry is, and holds no card text. It is a list of short hashes, with spaces between,
// of what tells a move from a new agent. It is "" for a file that is no card, and in baselines of earlier releases.
type Agent string

// AgentOf takes a card's name and public endpoints, or else its digest.
func AgentOf(card changes.Card) Agent {
	const mostEndpoints = 3
	traits := append([]string{card.Name}, card.Endpoints[:min(len(card.Endpoints), mostEndpoints)]...)
	if traits = slices.DeleteFunc(traits, func(trait string) bool { return trait == "" }); len(traits) == 0 {
		traits = strings.Fields(card.Digest)
	}
	for i, trait := range traits {
		traits[i] = fmt.Sprintf("%.4x", sha256.Sum256([]byte(trait)))
	}
	slices.Sort(traits)
	return Agent(strings.Join(slices.Compact(traits), " "))
}

func (a Agent) traits() []string { return strings.Fields(string(a)) }

// Resembles reports whether two agents have a trait in common.
func (a Agent) Resembles(other Agent) bool {
	return slices.ContainsFunc(a.traits(), func(trait string) bool { return slices.Contains(other.traits(), trait) })
}

// AgentAt returns the agent whose findings were accepted under an id. After a merge, its entries may differ.
func (b Baseline) AgentAt(id string) Agent {
	var traits []string
	for _, entry := range b[storedID(id)] {
		traits = append(traits, entry.Agent.traits()...)
	}
	slices.Sort(traits)
	return Agent(strings.Join(slices.Compact(traits), " "))
}
