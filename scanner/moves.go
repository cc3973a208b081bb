package scanner

import (
	"maps"
	"path"
	"slices"
	"strings"

	"cardscan/rules"
	"cardscan/scanner/internal/source"
)

// traceMoves finds what became of each card that scans found before and no longer find in its place.
func (w *workspace) traceMoves(files []source.File) error {
	h := w.history
	lost := map[string]bool{}
	for name, change := range h.changed {
		if change.Deleted && h.config.Includes(name) {
			lost[name] = true
		}
	}
	for _, file := range files {
		if h.configChanged && h.config.Includes(file.Path) && !w.isCard(file.Path) {
			lost[file.Path] = true
		}
	}
	if len(lost) == 0 {
		return nil
	}
	if err := w.matchMoves(lost); err != nil {
		return err
	}
	for current, earlier := range h.origins {
		delete(lost, earlier)
		if err := w.dropIfPinned(current, earlier, !w.isCard(current)); err != nil {
			return err
		}
	}
	for name := range lost {
		livesOn, err := source.Exists(w.files, name)
		if err == nil {
			err = w.dropIfPinned(name, name, livesOn)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// dropIfPinned notes that a card has left its pin, and blocks if it is now where no scan looks.
func (w *workspace) dropIfPinned(current, earlier string, unseen bool) error {
	pin, err := w.history.pinOf(earlier)
	if pin != nil {
		w.history.vacated[pin.Path] = true
		if unseen {
			w.history.dropped[current], w.history.affected[current] = true, true
		}
	}
	return err
}

// matchMoves pairs lost cards with the files that the change brings: by digest first, then by name, then by endpoint.
// git's own rename detection would miss a card that was also reformatted.
func (w *workspace) matchMoves(lost map[string]bool) error {
	h := w.history
	earlier := map[string][]string{} // lost cards, by mark
	for _, name := range slices.Sorted(maps.Keys(lost)) {
		card, err := readCard(h.files, name)
		if err != nil {
			return err
		}
		for _, mark := range marksOf(card) {
			earlier[mark] = append(earlier[mark], name)
		}
	}
	arrivals, err := w.arrivals()
	taken := map[string]bool{}
	for _, kind := range [...]string{"sha256:", "name ", "url "} {
		for _, arrival := range arrivals {
			for _, mark := range arrival.marks {
				if !strings.HasPrefix(mark, kind) || h.origins[arrival.path] != "" {
					continue
				}
				if origin := closest(earlier[mark], taken, arrival.path); origin != "" {
					h.origins[arrival.path], taken[origin] = origin, true
				}
			}
		}
	}
	return err
}

// closest picks, among equal candidates, one in a folder of the same name.
func closest(candidates []string, taken map[string]bool, to string) string {
	best := ""
	for _, name := range candidates {
		if taken[name] || name == to {
			continue
		}
		if path.Base(path.Dir(name)) == path.Base(path.Dir(to)) {
			return name
		}
		if best == "" {
			best = name
		}
	}
	return best
}

func marksOf(card *rules.Card) []string {
	if card == nil || !card.IsCard() {
		return nil
	}
	return append(card.Traits(), card.Digest())
}

// arrival is a changed file, with the marks of a card that it did not have before.
type arrival struct {
	path  string
	marks []string
}

// arrivals lists the cards first, so that a move to where scans look wins over a stray copy.
func (w *workspace) arrivals() ([]arrival, error) {
	var cards, others []arrival
	for _, name := range slices.Sorted(maps.Keys(w.history.changed)) {
		change := w.history.changed[name]
		if change.Deleted || !change.Added && !w.isCard(name) {
			continue
		}
		card, err := readCard(w.files, name)
		if err != nil {
			return nil, err
		}
		a := arrival{name, marksOf(card)}
		if !change.Added && len(a.marks) > 0 {
			before, err := readCard(w.history.files, name)
			if err != nil {
				return nil, err
			}
			had := marksOf(before)
			a.marks = slices.DeleteFunc(a.marks, func(mark string) bool { return slices.Contains(had, mark) })
		}
		if w.isCard(name) {
			cards = append(cards, a)
		} else if len(a.marks) > 0 {
			others = append(others, a)
		}
	}
	return append(cards, others...), nil
}
