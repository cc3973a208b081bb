package history

import (
	"cardscan/scanner/internal/changes"
	"cardscan/scanner/internal/reader"
)

// findDisguised looks for the pinned cards that seem to be removed in new files that no scan reads.
func (d *Diff) findDisguised(v *versions, fates []changes.Change, files []string) error {
	var lost []changes.Card
	for _, fate := range fates {
		if fate.Kind != changes.Removed {
			continue
		}
		pin, err := d.Before.PinOf(reader.ParseID(fate.Before.ID))
		if err != nil {
			return err
		}
		if pin != nil {
			lost = append(lost, fate.Before)
		}
	}
	found := map[string]bool{}
	for _, card := range v.after {
		found[card.ID] = true
	}
	for _, file := range files {
		if len(lost) == 0 || found[file] || d.Now.Policy.Config.MayBePin(file) {
			continue
		}
		cards, err := d.Now.Disguised(file, lost)
		if err != nil {
			return err
		}
		v.after = append(v.after, cards...)
	}
	return nil
}
