package history

import (
	"cmp"
	"maps"
	"slices"

	"cardscan/rules"
	"cardscan/scanner/internal/changes"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/snapshot"
	"cardscan/scanner/internal/source"
)

// recoverEarlier describes by their pins the earlier cards that cannot be read: those that a filter has encrypted,
// and those in a submodule whose earlier commit is not here. Else such a card could move away from its pin unseen.
func (d *Diff) recoverEarlier(v *versions) error {
	for i, card := range v.before {
		if card.Digest != "" {
			continue
		}
		id := reader.ParseID(card.ID)
		pin, err := d.Before.Pins.Of(id)
		if err != nil {
			return err
		}
		if pin != nil {
			v.before[i] = asPinned(id, pin)
		}
	}
	unseen, err := d.unseenEarlierCards()
	v.before = append(v.before, unseen...)
	return err
}

// unseenEarlierCards lists the pinned cards of the changed submodules of which only the present can be seen.
func (d *Diff) unseenEarlierCards() ([]changes.Card, error) {
	unseenNow, err := d.UnseenSubmodules()
	if err != nil {
		return nil, err
	}
	var dirs []string
	for path, change := range d.Changed {
		if change.Submodule && unseenNow[path] == "" {
			dirs = append(dirs, path)
		}
	}
	if len(dirs) == 0 {
		return nil, nil
	}
	pins, err := d.Before.ListedPins()
	if err != nil {
		return nil, err
	}
	var cards []changes.Card
	for _, path := range pins {
		pin, err := d.Before.Pins.Read(path)
		if err != nil {
			return nil, err
		}
		if pin == nil {
			continue
		}
		id := reader.ParseID(pin.CardPath)
		inside := slices.ContainsFunc(dirs, func(dir string) bool { return snapshot.IsUnder(dir, id.Path) })
		if inside && d.Before.Pins.Path(id) == path && d.Before.Target(id.Path).Interest != snapshot.NoInterest {
			cards = append(cards, asPinned(id, pin))
		}
	}
	return cards, nil
}

// possiblyMovedSubmodules returns the removed submodules if a new one is hidden, since it may be one of them.
func (d *Diff) possiblyMovedSubmodules(hidden map[string]string) map[string]string {
	dirs := slices.Sorted(maps.Keys(hidden))
	arrival := slices.IndexFunc(dirs, func(dir string) bool { return d.Changed[dir].Added })
	if arrival < 0 {
		return nil
	}
	moved := map[string]string{}
	for path, change := range d.Changed {
		if change.Submodule && change.Deleted {
			moved[path] = "its submodule may have moved, and " + hidden[dirs[arrival]]
		}
	}
	return moved
}

// findUnpinnedUnseen adds the cards whose pin the change deletes, and that lie where they cannot be read.
func (h *History) findUnpinnedUnseen() error {
	for path, change := range h.Changed {
		if !change.Deleted || !h.Before.Policy.Config.MayBePin(path) {
			continue
		}
		pin, err := h.Before.Pins.Read(path)
		if err != nil {
			return err
		}
		if pin == nil || h.Before.Pins.Path(reader.ParseID(pin.CardPath)) != path {
			continue
		}
		if err := h.addIfUnpinnedUnseen(reader.ParseID(pin.CardPath)); err != nil {
			return err
		}
	}
	return nil
}

func (h *History) addIfUnpinnedUnseen(id reader.ID) error {
	why, err := source.Unseen(h.Now.Files, id.Path)
	for dir, doubt := range h.mayHaveMoved {
		if snapshot.IsUnder(dir, id.Path) {
			why = doubt
		}
	}
	if why == "" || h.Before.Target(id.Path).Interest == snapshot.NoInterest {
		return err
	}
	kept, keptErr := h.Now.Pins.Of(id)
	merged, mergedErr := h.unpinnedByMerge(id, id)
	if kept == nil && !merged {
		h.Affected[id.Path] = true
		h.Unseen[id.Path] = why
		if id.Anchor != "" { // nothing else says that the source file has this card
			h.Dropped[id.Path] = append(h.Dropped[id.Path], id.Anchor)
		}
	}
	return cmp.Or(keptErr, mergedErr)
}

func asPinned(id reader.ID, pin *rules.Pin) changes.Card {
	if pin.Snapshot == nil {
		return changes.Card{ID: id.String(), Digest: pin.Digest, Unknown: true}
	}
	return snapshot.TraitsOf(snapshot.Entry{ID: id, Card: pin.Snapshot}, false)
}
