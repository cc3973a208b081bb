package history

import (
	"maps"
	"path"
	"slices"

	"cardscan/rules"
	"cardscan/scanner/internal/changes"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/snapshot"
	"cardscan/scanner/internal/source"
)

// readRenamedSources looks for the removed, pinned cards in code in the new files whose names give no language,
// as when server.py becomes the script bin/server.
func (d *Diff) readRenamedSources(v *versions, fates []changes.Change, files []string) error {
	lost, err := d.lostPinnedCode(fates)
	if err != nil || len(lost) == 0 {
		return err
	}
	for _, file := range files {
		if !d.Changed[file].Added || rules.IsSource(file) {
			continue
		}
		data, readErr := source.Read(d.Now.Files, file, rules.MaxCardSize)
		if _, err := reader.RefusalOf(readErr); err != nil {
			return err
		}
		if !reader.MayHoldCard(data) {
			continue
		}
		if card, found := findLost(lost, file, data); found {
			v.after = append(v.after, card)
		}
	}
	return nil
}

// lostPinnedCode lists the pinned cards in code that seem to be removed, by their file's extension.
func (d *Diff) lostPinnedCode(fates []changes.Change) (map[string][]changes.Card, error) {
	lost := map[string][]changes.Card{}
	for _, fate := range fates {
		id := reader.ParseID(fate.Before.ID)
		if fate.Kind != changes.Removed || id.Anchor == "" {
			continue
		}
		pin, err := d.Before.Pins.Of(id)
		if err != nil {
			return nil, err
		}
		if pin != nil {
			lost[path.Ext(id.Path)] = append(lost[path.Ext(id.Path)], fate.Before)
		}
	}
	return lost, nil
}

// findLost reads a file in each language that a lost card had, and returns the first such card that it holds.
// Only a source file has anchors, so the card's id is the file's path.
func findLost(lost map[string][]changes.Card, file string, data []byte) (changes.Card, bool) {
	for _, extension := range slices.Sorted(maps.Keys(lost)) {
		for _, card := range snapshot.ReadCode(file+extension, data).Cards {
			arrival := snapshot.TraitsOf(snapshot.Entry{ID: reader.ID{Path: file}, Card: card}, true)
			if slices.ContainsFunc(lost[extension], arrival.Resembles) {
				return arrival, true
			}
		}
	}
	return changes.Card{}, false
}
