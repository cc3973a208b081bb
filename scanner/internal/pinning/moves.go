package pinning

import (
	"slices"

	"cardscan/scanner/internal/changes"
	"cardscan/scanner/internal/snapshot"
)

// findMoves gives each card with no pin the abandoned pin of the same agent, if there is one.
func (p *pinner) findMoves() error {
	unpinned := map[string]*pinWork{}
	var cards []changes.Card
	for _, w := range p.work {
		if w.card != nil && w.old == nil && w.card.IsCard() {
			unpinned[w.id.String()] = w
			cards = append(cards, snapshot.TraitsOf(snapshot.Entry{ID: w.id, Card: w.card}, false))
		}
	}
	if len(unpinned) == 0 {
		return nil
	}
	abandoned, err := abandonedPins(p.onDisk)
	if err != nil {
		return err
	}
	// After a change of the pin patterns the card is still there, and it is the pin that has to move.
	abandoned = slices.DeleteFunc(abandoned, func(o snapshot.Orphan) bool {
		return o.Pin.Err != nil || whyKeep(p.onDisk, o) != "" && unpinned[o.Card] == nil
	})
	for id, o := range snapshot.MatchPins(abandoned, cards) {
		unpinned[id].old = o.Pin
	}
	return nil
}
