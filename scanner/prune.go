package scanner

import (
	"context"
	"slices"

	"cardscan/rules"
	"cardscan/scanner/internal/config"
	"cardscan/scanner/internal/reader"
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
	options := s.readingOptions()
	options.AllowEmpty = true
	j, err := s.with(options).start(ctx, []string{s.paths.Root}, configOnly)
	if err != nil {
		return nil, err
	}
	defer j.close()
	p := s.newPinner(ctx, j)
	if err := p.findWork(ctx); err != nil {
		return nil, err
	}
	movedTo := map[string]string{}
	for _, w := range p.work {
		if w.old != nil && w.old.Path != j.now.pins.Path(w.id) {
			movedTo[w.old.Path] = w.id.String()
		}
	}
	abandoned, err := j.now.abandonedPins()
	if err != nil {
		return nil, err
	}
	var results []PrunedPin
	for _, o := range abandoned {
		result := PrunedPin{Pin: o.Path, Card: o.Card, MovedTo: movedTo[o.Path], Kept: j.now.whyKeep(o)}
		if result.MovedTo == "" && result.Kept == "" {
			result.Err = p.disk.Remove(o.Path)
			result.Removed = result.Err == nil
		}
		results = append(results, result)
	}
	return results, nil
}

// whyKeep says why the card of a pin may still exist, or returns "".
func (s *snapshot) whyKeep(o orphan) string {
	isRemote := func(remote config.Remote) bool { return s.pins.Path(reader.ID{Path: remote.Card}) == o.Path }
	switch {
	case o.CardExists:
		return "the file is there, but no scan compares it with this pin"
	case slices.ContainsFunc(s.policy.Config.Remotes, isRemote):
		return "the file is missing, but the configuration lists the card as a remote one"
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
		card, trouble, err := s.cardInCode(id)
		if err != nil {
			return nil, err
		}
		if card != nil {
			continue
		}
		o := orphan{OrphanPin: rules.OrphanPin{Path: path, Card: id.String(), Unseen: trouble}}
		if o.pin, err = s.pins.Read(path); err != nil {
			return nil, err
		}
		if o.pin != nil {
			abandoned = append(abandoned, o)
		}
	}
	return abandoned, nil
}
