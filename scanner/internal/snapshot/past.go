package snapshot

import (
	"cmp"

	"cardscan/rules"
	"cardscan/scanner/internal/policy"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/source"
)

// AgentOf is what a baseline records of a card.
func AgentOf(card *rules.Card) policy.Agent {
	if !card.IsCard() {
		return ""
	}
	return policy.AgentOf(TraitsOf(Entry{Card: card}, false))
}

// IsSuccessor reports whether an agent is a new one, at the id of a removed one whose findings were accepted.
// Unless git has seen the file removed, it is the same agent under a new name.
func (s *Snapshot) IsSuccessor(baseline policy.Baseline, id reader.ID, agent policy.Agent) bool {
	earlier := baseline.AgentAt(id.String())
	if agent == "" || earlier == "" || earlier.Resembles(agent) {
		return false
	}
	removed, err := source.WasOnceRemoved(s.Files, id.Path)
	return removed || err != nil // in doubt, nothing is excused
}

// Past is the policy.Past of a snapshot. Its answers count only if Err is nil afterwards.
type Past struct {
	Now *Snapshot
	Err error

	agents map[string]policy.Agent
}

// IsGone reports whether it is certain that there is no such card.
func (p *Past) IsGone(id string) bool {
	gone, err := p.Now.IsGone(reader.ParseID(id))
	p.Err = cmp.Or(p.Err, err)
	return gone && err == nil
}

// AgentAt reads the last version of a card that git has.
func (p *Past) AgentAt(id string) policy.Agent {
	if p.agents == nil {
		p.agents = map[string]policy.Agent{}
	}
	if _, known := p.agents[id]; !known {
		agent, err := p.Now.lastAgentAt(reader.ParseID(id))
		p.agents[id], p.Err = agent, cmp.Or(p.Err, err)
	}
	return p.agents[id]
}

func (s *Snapshot) lastAgentAt(id reader.ID) (policy.Agent, error) {
	versions, err := source.PastVersions(s.Files, id.Path)
	for _, files := range versions {
		card, err := New(files, s.Policy).Card(id)
		if err != nil {
			return "", err
		}
		if card != nil && card.IsCard() {
			return AgentOf(card), nil
		}
	}
	return "", err
}
