package pinning

import (
	"context"
	"fmt"
	"slices"

	"cardscan/rules"
	"cardscan/scanner/internal/changes"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/snapshot"
	"cardscan/scanner/internal/source"
)

// findMoves gives each card with no pin the abandoned pin of the same agent, if there is one.
func (p *pinner) findMoves(ctx context.Context) error {
	unpinned := map[string]*pinWork{}
	for _, w := range p.work {
		if w.card != nil && w.old == nil && w.card.IsCard() {
			unpinned[w.id.String()] = w
		}
	}
	listed, err := p.onDisk.ListedPins()
	if err != nil || len(unpinned) == 0 && !slices.ContainsFunc(listed, p.onDisk.Policy.Config.MayBeCodePin) {
		return err
	}
	abandoned, err := abandonedPins(p.onDisk)
	if err != nil {
		return err
	}
	// After a change of the pin patterns the card is still there, and it is the pin that has to move.
	abandoned = slices.DeleteFunc(abandoned, func(o snapshot.Orphan) bool {
		return o.Pin.Err != nil || whyKeep(p.onDisk, o) != "" && unpinned[o.Card] == nil
	})
	abandoned = handOver(abandoned, unpinned)
	abandoned = slices.DeleteFunc(abandoned, func(o snapshot.Orphan) bool { return reader.ParseID(o.Card).Anchor == "" })
	if len(abandoned) == 0 {
		return nil
	}

	// A card in code that was checked only because of its pin is not found by a scan once it has moved.
	unchecked, err := p.findUncheckedCode(ctx)
	if err != nil {
		return err
	}
	handOver(abandoned, unchecked)
	for _, w := range unchecked {
		if w.old != nil {
			p.add(w)
		}
	}
	return nil
}

// handOver sets the old pin of each card that one of the pins records, and returns the other pins.
func handOver(abandoned []snapshot.Orphan, cards map[string]*pinWork) []snapshot.Orphan {
	var before, after []changes.Card
	pinsByID := map[string]*rules.Pin{}
	for i, o := range abandoned {
		var card changes.Card
		if o.Pin.Snapshot != nil {
			card = snapshot.TraitsOf(snapshot.Entry{Card: o.Pin.Snapshot}, false)
		}
		// The id keeps the card's folder, which tells alike cards apart, and is that of no card of today.
		card.ID = fmt.Sprintf("%s (pin %d)", o.Card, i)
		card.Digest = o.Pin.Digest
		before = append(before, card)
		pinsByID[card.ID] = o.Pin
	}
	if len(before) == 0 {
		return nil
	}
	for _, w := range cards {
		after = append(after, snapshot.TraitsOf(snapshot.Entry{ID: w.id, Card: w.card}, false))
	}
	taken := map[*rules.Pin]bool{}
	for _, fate := range changes.Compare(before, after) {
		if fate.Kind == changes.Moved {
			pin := pinsByID[fate.Before.ID]
			cards[fate.After.ID].old = pin
			taken[pin] = true
		}
	}
	return slices.DeleteFunc(abandoned, func(o snapshot.Orphan) bool { return taken[o.Pin] })
}

// findUncheckedCode finds, by id, the cards in code under the scope's folders that have no pin and that scans pass over.
func (p *pinner) findUncheckedCode(ctx context.Context) (map[string]*pinWork, error) {
	if p.Now.Code == snapshot.CodeOff || p.Now.Code == snapshot.CodeChecked {
		return nil, nil
	}
	inScope := func(path string) bool {
		return p.Scope.Holds(path) && (!p.Scope.OnlyAffected() || p.History.Affected[path])
	}
	search := p.Now.SearchAnyway(inScope)
	var matched []string
	err := p.Now.Files.List(ctx, source.Query{Suffixes: []string{".json"}, Search: search}, func(file source.File) {
		if file.Matched {
			matched = append(matched, file.Path)
		}
	})
	if err != nil {
		return nil, err
	}
	cards := map[string]*pinWork{}
	for _, path := range matched {
		t := p.Now.Target(path)
		c, err := p.Now.Read(t)
		if err != nil {
			return nil, err
		}
		for _, e := range c.Strays {
			pin, err := p.onDisk.Pins.Of(e.ID) // the index may lack it
			if err != nil {
				return nil, err
			}
			if pin == nil && len(p.claims[p.onDisk.Pins.Path(e.ID)]) == 0 {
				cards[e.ID.String()] = &pinWork{id: e.ID, target: t, card: e.Card}
			}
		}
	}
	return cards, nil
}
