package pins

import (
	"cmp"
	"slices"

	"cardscan/scanner/internal/reader"
)

// Owners says which cards would have each pin. More than one is a fault.
type Owners struct {
	isThere func(reader.ID) (bool, error)
	byPin   map[string][]reader.ID
}

// Owners indexes files that may be cards by the place of their pin. A file may be listed twice.
// isThere is asked only about those that matter, since it costs a look at the file.
func (s *Store) Owners(cards []reader.ID, isThere func(reader.ID) (bool, error)) Owners {
	owners := Owners{isThere, make(map[string][]reader.ID, len(cards))}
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
		exists, err := o.isThere(card)
		if err != nil {
			return nil, err
		}
		if exists {
			others = append(others, card.String())
		}
	}
	return others, nil
}
