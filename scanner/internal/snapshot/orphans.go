package snapshot

import (
	"cardscan/rules"
	"cardscan/rules/analysis"
	"cardscan/rules/card"
	"cardscan/scanner/internal/pins"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/source"
)

// Orphan is a pin that no scan compares with a card.
type Orphan struct {
	analysis.OrphanPin
	Pin *rules.Pin
}

// Orphans returns those of the files that are pins and have no card.
func (s *Snapshot) Orphans(pins []string) ([]Orphan, error) {
	if len(pins) == 0 {
		return nil, nil
	}
	inCode, err := s.CodeCardsOf(pins)
	if err != nil {
		return nil, err
	}
	var orphans []Orphan
	for _, path := range pins {
		cards, err := s.Owners(path, reader.ID{})
		if err != nil {
			return nil, err
		}
		if _, owned := inCode[path]; owned || len(cards) > 0 {
			continue
		}
		o, err := s.describeOrphan(path)
		if err != nil {
			return nil, err
		}
		if o.Pin != nil && o.Pin.Digest != "" {
			orphans = append(orphans, o)
		}
	}
	return orphans, nil
}

func (s *Snapshot) describeOrphan(path string) (o Orphan, err error) {
	o.Path = path
	if o.Pin, err = s.Pins.Read(path); err != nil || o.Pin == nil || o.Pin.CardPath == "" {
		return o, err
	}
	o.Card = o.Pin.CardPath
	o.CardExists, o.Unseen, err = source.Look(s.Files, reader.ParseID(o.Card).Path)
	return o, err
}

// CodeCardsOf maps each of the pins that a scan compares with a card in code to that card's id.
// The file is there, but it may not give the card.
func (s *Snapshot) CodeCardsOf(pins []string) (map[string]reader.ID, error) {
	files, err := s.PinnedSources(pins)
	if err != nil {
		return nil, err
	}
	cards := map[string]reader.ID{}
	for _, file := range files {
		exists, err := source.Exists(s.Files, file)
		if err != nil {
			return nil, err
		}
		if !exists || !s.Watches(file) {
			continue
		}
		anchors, err := s.Pins.Anchors(file)
		if err != nil {
			return nil, err
		}
		for _, anchor := range anchors {
			id := reader.ID{Path: file, Anchor: anchor}
			cards[s.Pins.Path(id)] = id
		}
	}
	return cards, nil
}

// PinPaths lists where the pins of a file's cards are or would be.
func PinPaths(store *pins.Store, t Target) ([]string, error) {
	if t.Interest == NoInterest {
		return nil, nil
	}
	if !card.IsSource(t.Path) {
		return []string{store.Path(reader.ID{Path: t.Path})}, nil
	}
	anchors, err := store.Anchors(t.Path)
	var paths []string
	for _, anchor := range anchors {
		paths = append(paths, store.Path(reader.ID{Path: t.Path, Anchor: anchor}))
	}
	return paths, err
}
