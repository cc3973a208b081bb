package scan

import (
	"context"
	"slices"

	"cardscan/rules/analysis"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/snapshot"
)

// holdToOldPins judges again the cards that have moved away from their pins, and notes in the orphans where they went.
// Without it, a scan that has no earlier version would take such a card for a new one.
func holdToOldPins(ctx context.Context, judge Judge, all judged, orphans []snapshot.Orphan) (judged, error) {
	abandoned := slices.DeleteFunc(slices.Clone(orphans), func(o snapshot.Orphan) bool {
		return o.Pin.Err != nil || o.Card == "" || o.CardExists || o.Unseen != ""
	})
	if len(abandoned) == 0 {
		return all, nil
	}
	now := judge.Now
	candidates, err := now.Whereabouts(abandoned)
	if err != nil {
		return all, err
	}
	for _, o := range all.outcomes {
		if !o.IsCard() || o.summary.PinPath != "" {
			continue
		}
		card, err := now.Card(o.ID)
		if err != nil {
			return all, err
		}
		if card != nil && card.IsCard() {
			candidates = append(candidates, snapshot.TraitsOf(snapshot.Entry{ID: o.ID, Card: card}, false))
		}
	}
	judge.moved, judge.Options.Progress = snapshot.MatchPins(abandoned, candidates), nil
	movedTo, isAgain := map[string]string{}, map[string]bool{}
	var targets []snapshot.Target
	for id, o := range judge.moved {
		movedTo[o.Path] = id
		if file := reader.ParseID(id).Path; !isAgain[file] {
			isAgain[file] = true
			targets = append(targets, now.Target(file))
		}
	}
	for i, o := range orphans {
		orphans[i].MovedTo = movedTo[o.Path]
	}
	again, err := judgeFiles(ctx, judge, targets)
	all.outcomes = slices.DeleteFunc(all.outcomes, func(o *Outcome) bool { return isAgain[o.ID.Path] })
	all.unchecked = slices.DeleteFunc(all.unchecked, func(file analysis.UncheckedFile) bool { return isAgain[file.Path] })
	all.outcomes, all.unchecked = append(all.outcomes, again.outcomes...), append(all.unchecked, again.unchecked...)
	sortOutcomes(all.outcomes)
	return all, err
}
