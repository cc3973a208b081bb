package pinning

import (
	"context"
	"slices"
	"sync"

	"cardscan/rules/analysis"
	"cardscan/scanner/internal/config"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/safefile"
	"cardscan/scanner/internal/scan"
	"cardscan/scanner/internal/snapshot"
)

// PrunedPin says what Prune did with a pin that no scan compares with a card.
type PrunedPin struct {
	Pin     string
	Card    string // the id that the pin records; may be empty
	Removed bool
	MovedTo string // not empty if the pin is kept because its card is now here, and has no pin
	Kept    string // why else it is kept
	Err     error  // why it could not be removed
}

// Prune removes the pins that have no card, and keeps those whose card it could not look at. s is the whole root.
func Prune(ctx context.Context, s *scan.Selection) ([]PrunedPin, error) {
	p, err := findWork(ctx, s)
	if err != nil {
		return nil, err
	}
	movedTo := map[string]string{}
	for _, w := range p.work {
		if w.old != nil && w.old.Path != s.Now.Pins.Path(w.id) {
			movedTo[w.old.Path] = w.id.String()
		}
	}
	abandoned, err := abandonedPins(s.Now)
	if err != nil {
		return nil, err
	}
	elsewhere, err := s.Now.Whereabouts(abandoned)
	if err != nil {
		return nil, err
	}
	renamedTo := map[string]string{}
	for id, o := range snapshot.MatchPins(abandoned, elsewhere) {
		renamedTo[o.Path] = id
	}
	places := sync.OnceValues(p.hidingPlaces)
	var results []PrunedPin
	for _, o := range abandoned {
		result := PrunedPin{Pin: o.Path, Card: o.Card, MovedTo: movedTo[o.Path], Kept: whyKeep(s.Now, o)}
		if id, found := renamedTo[o.Path]; found && result.Kept == "" {
			result.Kept = "it seems to be at " + s.Scope.Workdir.Show(id) + " now, where no scan looks"
		}
		if result.MovedTo == "" && result.Kept == "" {
			if result.Kept, err = p.whereHidden(o, places); err != nil {
				return results, err
			}
		}
		if result.MovedTo == "" && result.Kept == "" {
			result.Err = safefile.Under(p.disk).Remove(o.Path)
			result.Removed = result.Err == nil
		}
		results = append(results, result)
	}
	return results, nil
}

// whyKeep says why the card of a pin may still exist, or returns "".
func whyKeep(s *snapshot.Snapshot, o snapshot.Orphan) string {
	isRemote := func(remote config.Remote) bool { return s.Pins.Path(reader.ID{Path: remote.Card}) == o.Path }
	switch {
	case o.CardExists:
		return "the file is there, but no scan compares it with this pin"
	case slices.ContainsFunc(s.Policy.Config.Remotes, isRemote):
		return "the file is missing, but the configuration lists the card as a remote one"
	}
	return o.Unseen
}

// abandonedPins lists the orphans of the whole root, and the pins of the cards that a source file does not give.
func abandonedPins(s *snapshot.Snapshot) ([]snapshot.Orphan, error) {
	pins, err := s.ListedPins()
	if err != nil {
		return nil, err
	}
	pins = slices.DeleteFunc(slices.Sorted(slices.Values(pins)), s.Policy.IsPolicyFile)
	abandoned, err := s.Orphans(pins)
	if err != nil {
		return nil, err
	}
	inCode, err := s.CodeCardsOf(pins)
	if err != nil {
		return nil, err
	}
	for _, path := range pins {
		id, found := inCode[path]
		if !found {
			continue
		}
		card, trouble, err := s.CardInCode(id)
		if err != nil {
			return nil, err
		}
		if card != nil {
			continue
		}
		o := snapshot.Orphan{OrphanPin: analysis.OrphanPin{Path: path, Card: id.String(), Unseen: trouble}}
		if o.Pin, err = s.Pins.Read(path); err != nil {
			return nil, err
		}
		if o.Pin != nil {
			abandoned = append(abandoned, o)
		}
	}
	return abandoned, nil
}
