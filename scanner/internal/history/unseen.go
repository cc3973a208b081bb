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

func (d *Diff) findUnseenSubmodules() error {
	for path, change := range d.Changed {
		if !change.Submodule {
			continue
		}
		now, nowErr := source.Unseen(d.Now.Files, path)
		before, beforeErr := source.Unseen(d.Before.Files, path)
		if err := cmp.Or(nowErr, beforeErr); err != nil {
			return err
		}
		if now != "" || before == "" { // if both can be read, the checkout is still at the earlier commit
			d.UnseenSubmodules[path] = cmp.Or(now, change.Why)
		}
	}
	return nil
}

// reasonFor gives the reason of a folder that holds the file, or "".
func reasonFor(file string, byFolder map[string]string) string {
	for dir, why := range byFolder {
		if snapshot.IsUnder(dir, file) {
			return why
		}
	}
	return ""
}

// eachPinUnder visits the pins of a version whose cards lie in any of the folders.
func eachPinUnder(version *snapshot.Snapshot, folders map[string]string, visit func(reader.ID, *rules.Pin)) error {
	if len(folders) == 0 {
		return nil
	}
	paths, err := version.ListedPins()
	for _, path := range paths {
		pin, err := version.Pins.Read(path)
		if err != nil {
			return err
		}
		if pin != nil && reasonFor(reader.ParseID(pin.CardPath).Path, folders) != "" {
			visit(reader.ParseID(pin.CardPath), pin)
		}
	}
	return err
}

// wasGuard reports whether a scan of the earlier version held the card that a pin records to that pin.
func (d *Diff) wasGuard(pin *rules.Pin) bool {
	id := reader.ParseID(pin.CardPath)
	return d.Before.Pins.Path(id) == pin.Path && d.Before.Watches(id.Path)
}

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
	seenOnlyNow := map[string]string{}
	for path, change := range d.Changed {
		if change.Submodule && d.UnseenSubmodules[path] == "" {
			seenOnlyNow[path] = change.Why
		}
	}
	return eachPinUnder(d.Before, seenOnlyNow, func(id reader.ID, pin *rules.Pin) {
		if d.wasGuard(pin) {
			v.before = append(v.before, asPinned(id, pin))
		}
	})
}

// findUnseen adds the pinned cards in a submodule that has changed and cannot be read. Their pins say where they are.
// If a new submodule cannot be read, it may be any of the removed ones.
func (r *Reach) findUnseen() error {
	hidden := maps.Clone(r.UnseenSubmodules)
	dirs := slices.Sorted(maps.Keys(hidden))
	if arrival := slices.IndexFunc(dirs, func(dir string) bool { return r.Changed[dir].Added }); arrival >= 0 {
		r.mayHaveMoved = map[string]string{}
		for path, change := range r.Changed {
			if change.Submodule && change.Deleted {
				r.mayHaveMoved[path] = "its submodule may have moved, and " + hidden[dirs[arrival]]
			}
		}
		maps.Copy(hidden, r.mayHaveMoved)
	}
	return eachPinUnder(r.Now, hidden, func(id reader.ID, _ *rules.Pin) {
		r.Affected[id.Path] = true
		r.Unseen[id.Path] = reasonFor(id.Path, hidden)
	})
}

// findUnpinnedUnseen adds the cards whose pin the change deletes, and that lie where they cannot be read.
func (h *History) findUnpinnedUnseen() error {
	for path, change := range h.Changed {
		if !change.Deleted || !h.Before.Policy.Config.MayBePin(path) {
			continue
		}
		pin, err := h.Before.Pins.Read(path)
		if pin != nil && h.wasGuard(pin) {
			err = h.addIfUnpinnedUnseen(reader.ParseID(pin.CardPath))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (h *History) addIfUnpinnedUnseen(id reader.ID) error {
	why, err := source.Unseen(h.Now.Files, id.Path)
	if why = cmp.Or(reasonFor(id.Path, h.mayHaveMoved), why); why == "" {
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
