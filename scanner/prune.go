package scanner

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"cardscan/rules"
	"cardscan/scanner/internal/changes"
)

// PrunedPin says what Session.PrunePins did with a pin that no scan compares with a card.
type PrunedPin struct {
	Pin     string
	Card    string // the id that the pin records; may be empty
	Removed bool
	MovedTo string // not empty if the pin is kept because its card is now here, and has no pin
	Kept    string // why else it is kept
	Err     error  // why it could not be removed
}

// PrunePins removes the pins of the whole root that have no card. It keeps those whose card it could not look at.
func (s *Session) PrunePins(ctx context.Context) ([]PrunedPin, error) {
	unlock, err := s.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	options := Options{Dir: s.options.Dir, Config: s.options.Config, Code: s.options.Code, AllowEmpty: true}
	j, err := s.with(options).start(ctx, []string{s.paths.Root}, configOnly)
	if err != nil {
		return nil, err
	}
	defer j.close()
	p := pinner{job: j, onDisk: j.now, disk: s.disk(ctx), claims: map[string][]string{}}
	if err := cmp.Or(p.findWork(ctx), p.findMoves()); err != nil {
		return nil, err
	}
	movedTo := map[string]string{}
	for _, w := range p.work {
		if w.old != nil {
			movedTo[w.old.Path] = w.id.String()
		}
	}
	abandoned, err := j.now.abandonedPins()
	if err != nil {
		return nil, err
	}
	var results []PrunedPin
	for _, o := range abandoned {
		result := PrunedPin{Pin: o.Path, Card: o.Card, MovedTo: movedTo[o.Path], Kept: o.doubt()}
		if result.MovedTo == "" && result.Kept == "" {
			result.Err = p.disk.Remove(o.Path)
			result.Removed = result.Err == nil
		}
		results = append(results, result)
	}
	return results, nil
}

// doubt says why the pin's card may still be there, or returns "".
func (o orphan) doubt() string {
	if o.CardExists {
		return "the file is there, but no scan compares it with this pin"
	}
	return o.Unseen
}

// abandonedPins lists the orphans of the whole root, and the pins of the cards that a source file does not give.
func (s *snapshot) abandonedPins() ([]orphan, error) {
	pins, err := s.listedPins()
	if err != nil {
		return nil, err
	}
	pins = slices.DeleteFunc(slices.Sorted(slices.Values(pins)), s.policy.IsPolicyFile)
	abandoned, err := s.orphans(pins)
	if err != nil {
		return nil, err
	}
	inCode, err := s.codeCardsOf(pins)
	if err != nil {
		return nil, err
	}
	for _, path := range pins {
		id, found := inCode[path]
		if !found {
			continue
		}
		c, err := s.read(target{path: id.Path, files: s.files, local: id.Path})
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(c.strays, func(e entry) bool { return e.id == id }) {
			continue
		}
		o := orphan{OrphanPin: rules.OrphanPin{Path: path, Card: id.String(), Unseen: c.trouble}}
		if o.pin, err = s.pins.Read(path); err != nil {
			return nil, err
		}
		if o.pin != nil {
			abandoned = append(abandoned, o)
		}
	}
	return abandoned, nil
}

// findMoves gives each card with no pin the abandoned pin of the same agent, if there is one.
func (p *pinner) findMoves() error {
	var after []changes.Card
	unpinned := map[string]*pinWork{}
	for i, w := range p.work {
		if w.card != nil && w.old == nil && w.card.IsCard() {
			after = append(after, traitsOf(entry{w.id, w.card}, false))
			unpinned[w.id.String()] = &p.work[i]
		}
	}
	if len(after) == 0 {
		return nil
	}
	abandoned, err := p.onDisk.abandonedPins()
	if err != nil {
		return err
	}
	var before []changes.Card
	pins := map[string]*rules.Pin{}
	for _, o := range abandoned {
		// After a change of the pin patterns the card is still there, and it is the pin that has to move.
		if o.pin.Err != nil || o.doubt() != "" && unpinned[o.Card] == nil {
			continue
		}
		// The id keeps the card's folder, which tells alike cards apart, and is that of no card of today.
		card := changes.Card{ID: fmt.Sprintf("%s (pin %d)", o.Card, len(before)), Digest: o.pin.Digest}
		if o.pin.Snapshot != nil {
			traits := traitsOf(entry{card: o.pin.Snapshot}, false)
			card.Name = traits.Name
			card.Endpoints = traits.Endpoints
		}
		before = append(before, card)
		pins[card.ID] = o.pin
	}
	for _, fate := range changes.Compare(before, after) {
		if fate.Kind == changes.Moved {
			unpinned[fate.After.ID].old = pins[fate.Before.ID]
		}
	}
	return nil
}
