package pins

import (
	"cmp"
	"slices"

	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/source"
)

// Owners says which cards would have each pin. More than one is a fault.
type Owners struct {
	files source.Source
	byPin map[string][]reader.ID
}

// Owners indexes the cards by the place of their pin. A card may be listed twice.
func (s *Store) Owners(cards []reader.ID) Owners {
	owners := Owners{s.files, make(map[string][]reader.ID, len(cards))}
	for _, card := range cards {
		pin := s.Path(card)
		owners.byPin[pin] = append(owners.byPin[pin], card)
	}
	for pin, cards := range owners.byPin {
		slices.SortFunc(cards, func(a, b reader.ID) int { return cmp.Compare(a.String(), b.String()) })
		owners.byPin[pin] = slices.Compact(cards)
	}
	return owners
}

// Others lists a few of the cards that have this pin, leaving one out.
// It checks that each is there, because git also lists files that are gone from the disk.
func (o Owners) Others(pin string, except reader.ID) ([]string, error) {
	const enoughForAMessage = 8
	var others []string
	for _, card := range o.byPin[pin] {
		if len(others) == enoughForAMessage {
			break
		}
		if card == except {
			continue
		}
		exists, err := source.Exists(o.files, card.Path)
		if err != nil {
			return nil, err
		}
		if exists {
			others = append(others, card.String())
		}
	}
	return others, nil
}
