// Package clients predicts what the official A2A clients do with a card, and what stands between it and a platform.
//
// Each client is a table in tables.go: how it decodes a card, which interfaces it sees, which one it picks,
// and which forms of authentication it reads. Each platform is a row of demands in platforms.go.
// The other files interpret the tables.
package clients

import (
	"slices"
	"strings"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/jsontree"
)

// Client is one release of an official SDK, in one setup.
type Client struct {
	ID       string   // the language and the generation, such as "go-0.3"
	encoding encoding // it reads this one and those before it
	readers  []reader // it uses the first that applies to the card
	picker   picker
}

// reader is one way in which a client reads a card. Some SDKs choose between several by the card's shape.
type reader struct {
	when    func(card *jsontree.Node) bool // nil applies to every card
	decoder decoder
	model   *shape
	source  source
	auth    authReader
}

// Language is the first part of the id.
func (c *Client) Language() string {
	language, _, _ := strings.Cut(c.ID, "-")
	return language
}

// Generation is the A2A generation that the client was written for.
func (c *Client) Generation() string {
	_, rest, _ := strings.Cut(c.ID, "-")
	generation, _, _ := strings.Cut(rest, "-")
	return generation
}

// MadeFor reports whether the client is of a card's own generation.
func (c *Client) MadeFor(card a2a.Generation) bool {
	switch c.Generation() {
	case "1.0":
		return card == a2a.V10 || card == a2a.Dual
	case "0.3":
		return card == a2a.V03 || card == a2a.Dual
	}
	return card == a2a.V02 || card == a2a.V01
}

// Select returns the ids that a name stands for. The name is an id, a language or a generation.
// A platform stands only for itself.
func Select(name string) []string {
	var ids []string
	for _, c := range All() {
		if name == c.ID || name == c.Language() || name == c.Generation() {
			ids = append(ids, c.ID)
		}
	}
	for _, p := range Platforms() {
		if name == p.ID {
			ids = append(ids, p.ID)
		}
	}
	return ids
}

// Names lists all that Select knows: the languages, the generations and the ids.
func Names() []string {
	var languages, generations, ids []string
	for _, c := range All() {
		languages = append(languages, c.Language())
		generations = append(generations, c.Generation())
		ids = append(ids, c.ID)
	}
	for _, p := range Platforms() {
		ids = append(ids, p.ID)
	}
	slices.Sort(generations)
	return slices.Concat(slices.Compact(languages), slices.Compact(generations), ids)
}

// JudgePlatforms holds a card against those platforms whose ids are listed.
func JudgePlatforms(card *a2a.Card, ids []string) []Fit {
	if len(ids) == 0 {
		return nil
	}
	var fits []Fit
	for _, p := range Platforms() {
		if slices.Contains(ids, p.ID) {
			fits = append(fits, p.Judge(card))
		}
	}
	return fits
}
