package snapshot

import (
	"strings"

	"cardscan/rules"
	"cardscan/scanner/internal/changes"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/source"
)

// Entry is a card with its id.
type Entry struct {
	ID   reader.ID
	Card *rules.Card
}

// IsSameAgent reports whether other is a card of the same name in the same place.
func (e Entry) IsSameAgent(other Entry) bool {
	name, _ := e.Card.Name()
	otherName, _ := other.Card.Name()
	return e.ID == other.ID && other.Card.IsCard() && name == otherName
}

// TraitsOf gives what a card is recognized by after a move.
func TraitsOf(e Entry, stray bool) changes.Card {
	card := changes.Card{ID: e.ID.String(), Digest: e.Card.Digest(), Stray: stray}
	if !e.Card.IsCard() {
		return card
	}
	card.Name, _ = e.Card.Name()
	for _, endpoint := range e.Card.Endpoints() {
		if endpoint.Public {
			card.Endpoints = append(card.Endpoints, strings.TrimRight(endpoint.URL, "/"))
		}
	}
	return card
}

// Card returns the card with this id, whether or not scans check it. It returns nil if there is none.
func (s *Snapshot) Card(id reader.ID) (*rules.Card, error) {
	if id.Anchor == "" {
		return reader.JSON(s.Files, id.Path)
	}
	card, _, err := s.CardInCode(id)
	return card, err
}

// CardInCode returns nil if the source file does not give the card. trouble then says why it may be there all the same.
func (s *Snapshot) CardInCode(id reader.ID) (card *rules.Card, trouble string, err error) {
	c, err := s.Read(Target{Path: id.Path, Files: s.Files, Local: id.Path})
	for _, e := range c.Strays {
		if e.ID == id {
			return e.Card, "", err
		}
	}
	return nil, c.Trouble, err
}

// IsGone reports whether it is certain that there is no such card.
func (s *Snapshot) IsGone(id reader.ID) (bool, error) {
	exists, unseen, err := source.Look(s.Files, id.Path)
	if err != nil || !exists || id.Anchor == "" {
		return !exists && unseen == "", err
	}
	card, trouble, err := s.CardInCode(id)
	return card == nil && trouble == "", err
}

// Guard returns the pin that a scan of this version holds the card to, or nil.
func (s *Snapshot) Guard(id reader.ID) (*rules.Pin, error) {
	if !s.Watches(id.Path) {
		return nil, nil
	}
	return s.PinOf(id)
}
