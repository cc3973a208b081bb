package scan

import (
	"context"
	"slices"

	"cardscan/rules/analysis"
	"cardscan/scanner/internal/changes"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/snapshot"
)

// holdToOldPins judges again the cards that have moved away from their pins, and notes in the orphans where they went.
// Without it, a scan that has no earlier version would take such a card for a new one.
func (j Judge) holdToOldPins(ctx context.Context, all judged, orphans []snapshot.Orphan) (_ judged, err error) {
	now, scope := j.Now, j.Scope
	if scope.SeesAll() && len(orphans) == 0 {
		return all, nil
	}
	var unpinned []reader.ID
	for _, o := range all.outcomes {
		if o.IsCard() && o.summary.PinPath == "" && now.Pins.Path(o.ID) != "" {
			unpinned = append(unpinned, o.ID)
		}
	}
	if j.moved, err = j.findMoved(unpinned, orphans); len(j.moved) == 0 {
		return all, err
	}
	movedTo, isAgain := map[string]string{}, map[string]bool{}
	var targets []snapshot.Target
	for id, o := range j.moved {
		movedTo[o.Path] = id
		if file := reader.ParseID(id).Path; !isAgain[file] {
			isAgain[file] = true
			t := now.Target(file)
			if i := slices.IndexFunc(scope.Named, func(named snapshot.Target) bool { return named.Path == file }); i >= 0 {
				t = scope.Named[i]
			}
			targets = append(targets, t)
		}
	}
	for i, o := range orphans {
		orphans[i].MovedTo = movedTo[o.Path]
	}
	again, err := j.files(ctx, targets, nil)
	all.outcomes = slices.DeleteFunc(all.outcomes, func(o *Outcome) bool { return isAgain[o.ID.Path] })
	all.unchecked = slices.DeleteFunc(all.unchecked, func(file analysis.UncheckedFile) bool { return isAgain[file.Path] })
	all.outcomes, all.unchecked = append(all.outcomes, again.outcomes...), append(all.unchecked, again.unchecked...)
	sortOutcomes(all.outcomes)
	return all, err
}

// findMoved gives the old pin of each card that has left one behind, by the card's id.
// orphans are those in the scope. A part of the root looks for others only if it has a card that may need one.
func (j Judge) findMoved(unpinned []reader.ID, orphans []snapshot.Orphan) (_ map[string]snapshot.Orphan, err error) {
	now, scope := j.Now, j.Scope
	if !scope.SeesAll() {
		if len(unpinned) == 0 {
			return nil, nil
		}
		if orphans, err = allOrphans(now); err != nil {
			return nil, err
		}
	}
	abandoned := slices.DeleteFunc(slices.Clone(orphans), func(o snapshot.Orphan) bool {
		return o.Pin.Err != nil || o.Card == "" || o.CardExists || o.Unseen != ""
	})
	if len(abandoned) == 0 {
		return nil, nil
	}
	var candidates []changes.Card
	if scope.SeesAll() {
		if candidates, err = now.Whereabouts(abandoned); err != nil {
			return nil, err
		}
	}
	for _, id := range unpinned {
		card, err := now.Card(id)
		if err != nil {
			return nil, err
		}
		if card != nil && card.IsCard() {
			candidates = append(candidates, snapshot.TraitsOf(snapshot.Entry{ID: id, Card: card}, false))
		}
	}
	return snapshot.MatchPins(abandoned, candidates), nil
}

func allOrphans(now *snapshot.Snapshot) ([]snapshot.Orphan, error) {
	if hasPins, err := now.HasPins(); !hasPins {
		return nil, err
	}
	pins, err := now.ListedPins()
	if err != nil {
		return nil, err
	}
	slices.Sort(pins)
	return now.Orphans(pins)
}
