package scanner

import (
	"cardscan/rules"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/source"
)

// orphan is a pin that no scan compares with a card.
type orphan struct {
	rules.OrphanPin
	pin *rules.Pin
}

// orphans returns those of the files that are pins and have no card.
func (s *snapshot) orphans(pins []string) ([]orphan, error) {
	if len(pins) == 0 {
		return nil, nil
	}
	owners, err := s.owners()
	if err != nil {
		return nil, err
	}
	inCode, err := s.codeCardsOf(pins)
	if err != nil {
		return nil, err
	}
	var orphans []orphan
	for _, path := range pins {
		cards, err := owners.Others(path, reader.ID{})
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
		if o.pin != nil && o.pin.Digest != "" {
			orphans = append(orphans, o)
		}
	}
	return orphans, nil
}

func (s *snapshot) describeOrphan(path string) (o orphan, err error) {
	o.Path = path
	if o.pin, err = s.pins.Read(path); err != nil || o.pin == nil || o.pin.CardPath == "" {
		return o, err
	}
	o.Card = o.pin.CardPath
	file := reader.ParseID(o.Card).Path
	if o.CardExists, err = source.Exists(s.files, file); err != nil || o.CardExists {
		return o, err
	}
	o.Unseen, err = source.Unseen(s.files, file)
	return o, err
}

// codeCardsOf maps each of the pins that a scan compares with a card in code to that card's id.
// The file is there, but it may not give the card.
func (s *snapshot) codeCardsOf(pins []string) (map[string]reader.ID, error) {
	files, err := s.pinnedSources(pins)
	if err != nil {
		return nil, err
	}
	cards := map[string]reader.ID{}
	for _, file := range files {
		exists, err := source.Exists(s.files, file)
		if err != nil {
			return nil, err
		}
		if !exists || s.target(file).interest == noInterest {
			continue
		}
		anchors, err := s.pins.Anchors(file)
		if err != nil {
			return nil, err
		}
		for _, anchor := range anchors {
			id := reader.ID{Path: file, Anchor: anchor}
			cards[s.pins.Path(id)] = id
		}
	}
	return cards, nil
}
