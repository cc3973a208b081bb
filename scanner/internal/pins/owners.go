package pins

import (
	"slices"
	"sync"

	"cardscan/scanner/internal/reader"
)

// Owners lists a few of the JSON cards that would have a pin, leaving one out. More than one owner is a fault.
type Owners func(pin string, except reader.ID) ([]string, error)

// Owners goes by the files that may be cards, which it lists when it is first asked. A file may be listed twice.
// isThere is asked only about those that matter, since it costs a look at the file.
func (s *Store) Owners(list func() ([]string, error), isThere func(reader.ID) (bool, error)) Owners {
	index := sync.OnceValues(func() (map[string][]reader.ID, error) {
		files, err := list()
		byPin := make(map[string][]reader.ID, len(files))
		for _, file := range slices.Compact(slices.Sorted(slices.Values(files))) {
			pin := s.Path(reader.ID{Path: file})
			byPin[pin] = append(byPin[pin], reader.ID{Path: file})
		}
		return byPin, err
	})
	return func(pin string, except reader.ID) (others []string, err error) {
		const enoughForAMessage = 8
		byPin, err := index()
		if err != nil {
			return nil, err
		}
		for _, card := range byPin[pin] {
			if len(others) == enoughForAMessage {
				break
			}
			if card == except {
				continue
			}
			exists, err := isThere(card)
			if err != nil {
				return nil, err
			}
			if exists {
				others = append(others, card.Path)
			}
		}
		return others, nil
	}
}
