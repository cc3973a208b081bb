package scanner

import (
	"cmp"
	"maps"
	"slices"

	"cardscan/rules"
	"cardscan/scanner/internal/changes"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/source"
)

// recoverEarlier describes by their pins the earlier cards that cannot be read: those that a filter has encrypted,
// and those in a submodule whose earlier commit is not here. Else such a card could move away from its pin unseen.
func (h *history) recoverEarlier(v *versions) error {
	for i, card := range v.before {
		if card.Digest != "" {
			continue
		}
		id := reader.ParseID(card.ID)
		pin, err := h.before.pins.Of(id)
		if err != nil {
			return err
		}
		if pin != nil {
			v.before[i] = asPinned(id, pin)
		}
	}
	unseen, err := h.unseenEarlierCards()
	v.before = append(v.before, unseen...)
	return err
}

// unseenEarlierCards lists the pinned cards of the changed submodules of which only the present can be seen.
func (h *history) unseenEarlierCards() ([]changes.Card, error) {
	unseenNow, err := h.unseenSubmodules()
	if err != nil {
		return nil, err
	}
	var dirs []string
	for path, change := range h.changed {
		if change.Submodule && unseenNow[path] == "" {
			dirs = append(dirs, path)
		}
	}
	if len(dirs) == 0 {
		return nil, nil
	}
	pins, err := h.before.listedPins()
	if err != nil {
		return nil, err
	}
	var cards []changes.Card
	for _, path := range pins {
		pin, err := h.before.pins.Read(path)
		if err != nil {
			return nil, err
		}
		if pin == nil {
			continue
		}
		id := reader.ParseID(pin.CardPath)
		inside := slices.ContainsFunc(dirs, func(dir string) bool { return isUnder(dir, id.Path) })
		if inside && h.before.pins.Path(id) == path && h.before.target(id.Path).interest != noInterest {
			cards = append(cards, asPinned(id, pin))
		}
	}
	return cards, nil
}

// possiblyMovedSubmodules returns the removed submodules if a new one is hidden, since it may be one of them.
func (h *history) possiblyMovedSubmodules(hidden map[string]string) map[string]string {
	dirs := slices.Sorted(maps.Keys(hidden))
	arrival := slices.IndexFunc(dirs, func(dir string) bool { return h.changed[dir].Added })
	if arrival < 0 {
		return nil
	}
	moved := map[string]string{}
	for path, change := range h.changed {
		if change.Submodule && change.Deleted {
			moved[path] = "its submodule may have moved, and " + hidden[dirs[arrival]]
		}
	}
	return moved
}

// findUnpinnedUnseen adds the cards whose pin the change deletes, and that lie where they cannot be read.
func (h *history) findUnpinnedUnseen() error {
	for path, change := range h.changed {
		if !change.Deleted || !h.before.policy.Config.MayBePin(path) {
			continue
		}
		pin, err := h.before.pins.Read(path)
		if err != nil {
			return err
		}
		if pin == nil || h.before.pins.Path(reader.ParseID(pin.CardPath)) != path {
			continue
		}
		if err := h.addIfUnpinnedUnseen(reader.ParseID(pin.CardPath)); err != nil {
			return err
		}
	}
	return nil
}

func (h *history) addIfUnpinnedUnseen(id reader.ID) error {
	why, err := source.Unseen(h.now.files, id.Path)
	for dir, doubt := range h.mayHaveMoved {
		if isUnder(dir, id.Path) {
			why = doubt
		}
	}
	if why == "" || h.before.target(id.Path).interest == noInterest {
		return err
	}
	kept, keptErr := h.now.pins.Of(id)
	merged, mergedErr := h.unpinnedByMerge(id, id)
	if kept == nil && !merged {
		h.affected[id.Path] = true
		h.unseen[id.Path] = why
		if id.Anchor != "" { // nothing else says that the source file has this card
			h.dropped[id.Path] = append(h.dropped[id.Path], id.Anchor)
		}
	}
	return cmp.Or(keptErr, mergedErr)
}

func asPinned(id reader.ID, pin *rules.Pin) changes.Card {
	if pin.Snapshot == nil {
		return changes.Card{ID: id.String(), Digest: pin.Digest, Unknown: true}
	}
	return traitsOf(entry{id, pin.Snapshot}, false)
}
