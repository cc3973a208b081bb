package fleet

import (
	"cmp"
	"slices"

	"cardscan/scanner"
)

// jsonFacts is what a review and an inventory both say of an agent.
type jsonFacts struct {
	Version    *string  `json:"version"`
	Generation string   `json:"generation"`
	Endpoints  []string `json:"endpoints"`
	Hosts      []string `json:"hosts"`
	Auth       []string `json:"auth"`
	Anonymous  bool     `json:"anonymous"`
	Skills     []string `json:"skills"`
	Unknown    []string `json:"unknown"`
	Pin        string   `json:"pin"`
	Error      string   `json:"error,omitempty"`
}

func factsAsJSON(a *scanner.Agent) jsonFacts {
	facts := jsonFacts{
		Version: orNull(a.Version), Generation: a.Generation, Endpoints: orEmpty(a.URLs), Hosts: orEmpty(a.Hosts),
		Auth: orEmpty(a.Auth), Anonymous: a.Anonymous, Skills: orEmpty(a.Skills), Unknown: []string{}, Pin: a.Pin,
	}
	note := func(member string, unknown bool) {
		if unknown {
			facts.Unknown = append(facts.Unknown, member)
		}
	}
	note("name", a.Unknown.Name)
	note("version", a.Unknown.Version)
	note("hosts", a.Unknown.Hosts)
	note("auth", a.Unknown.Auth)
	note("skills", a.Unknown.Skills)
	if a.Err != nil {
		facts.Error = a.Err.Error()
	}
	return facts
}

func orNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

type jsonInventory struct {
	Version int        `json:"version"`
	Cards   []jsonCard `json:"cards"`
	Notes   []jsonNote `json:"notes"`
}

type jsonCard struct {
	ID   string  `json:"id"`
	Name *string `json:"name"`
	jsonFacts
	Signature string   `json:"signature"`
	KeyIDs    []string `json:"keyIds"`
	Reads     []string `json:"reads,omitempty"`
}

type jsonNote struct {
	ID      string `json:"id"`
	Message string `json:"message"`
}

func inventoryAsJSON(s Selection) jsonInventory {
	document := jsonInventory{Version: 1, Cards: make([]jsonCard, len(s.Agents)), Notes: []jsonNote{}}
	for i, a := range s.Agents {
		document.Cards[i] = jsonCard{a.ID, orNull(a.Name), factsAsJSON(a), a.Signature, orEmpty(a.KeyIDs), a.Reads}
	}
	for _, note := range s.Notes {
		document.Notes = append(document.Notes, jsonNote{note.ID, joinWords(note.Words, note.Cause)})
	}
	return document
}

type jsonReview struct {
	Version int               `json:"version"`
	Agents  []jsonAgentChange `json:"agents"`
	Files   []jsonFileChange  `json:"files"`
}

type jsonAgentChange struct {
	ID      string       `json:"id"`
	Change  string       `json:"change"`
	Name    *string      `json:"name"`
	From    string       `json:"from,omitempty"`
	Changes []jsonChange `json:"changes"`
	jsonFacts
	NewDomains []string     `json:"newDomains"`
	Checked    bool         `json:"checked"`
	PinChange  string       `json:"pinChange,omitempty"`
	Reason     string       `json:"reason,omitempty"`
	PinChanges []jsonChange `json:"pinChanges,omitempty"`
}

type jsonChange struct {
	Class string `json:"class"`
	Text  string `json:"text"`
}

type jsonFileChange struct {
	Path    string   `json:"path"`
	Role    string   `json:"role"`
	Change  string   `json:"change"`
	Details []string `json:"details"`
}

func reviewAsJSON(review *scanner.Review) jsonReview {
	document := jsonReview{Version: 1, Agents: []jsonAgentChange{}, Files: []jsonFileChange{}}
	agents := slices.Clone(review.Agents)
	slices.SortStableFunc(agents, func(a, b scanner.AgentChange) int { return cmp.Compare(concernOf(a), concernOf(b)) })
	for _, c := range agents {
		document.Agents = append(document.Agents, agentChangeAsJSON(c))
	}
	for _, f := range review.Files {
		document.Files = append(document.Files, jsonFileChange{f.Path, f.Role, f.Change, orEmpty(f.Details)})
	}
	return document
}

func agentChangeAsJSON(c scanner.AgentChange) jsonAgentChange {
	agent := cmp.Or(c.After, c.Before)
	change := jsonAgentChange{
		ID: agent.ID, Change: "changed", Name: orNull(nameOf(c)), Changes: []jsonChange{}, jsonFacts: factsAsJSON(agent),
		NewDomains: orEmpty(c.NewDomains), Checked: c.Checked != "removed", PinChange: c.Pin, Reason: c.PinReason,
	}
	switch {
	case c.Before == nil:
		change.Change = "added"
	case c.After == nil:
		change.Change = "removed"
	case c.Before.ID != c.After.ID:
		change.Change = "moved"
		change.From = c.Before.ID
	}
	for _, one := range c.Changes {
		change.Changes = append(change.Changes, jsonChange(one))
	}
	for _, one := range c.PinChanges {
		change.PinChanges = append(change.PinChanges, jsonChange(one))
	}
	return change
}
