package scan

import (
	"fmt"
	"maps"
	"slices"

	"cardscan/rules"
	"cardscan/rules/card"
	"cardscan/scanner/internal/snapshot"
)

// notes names the checks that were asked for and had nothing to work on, as after a typing mistake.
func (s *Selection) notes(outcomes []*Outcome) []string {
	scope, h := s.Scope, s.History
	notes := slices.Concat(s.idleKeySets(outcomes), s.namedWithoutCard(outcomes), untestedClaims(outcomes))
	for _, why := range slices.Sorted(maps.Values(scope.Unseen)) {
		notes = append(notes, why+CardsNotChecked)
	}
	if scope.StdinPath != "" && len(outcomes) == 1 && outcomes[0].summary.Pin == rules.PinNone {
		notes = append(notes, scope.Workdir.Show(outcomes[0].ID.Path)+" has no pin, so standard input was compared with none")
	}
	if h != nil {
		for _, file := range slices.Sorted(maps.Keys(h.LeftScope)) {
			notes = append(notes, scope.Workdir.Show(file)+" has moved out of the scanned paths, so later scans of them skip it")
		}
	}
	return notes
}

func untestedClaims(outcomes []*Outcome) []string {
	untested, all := 0, 0
	for _, o := range outcomes {
		for _, claim := range o.card.Claims {
			all++
			if claim.Outcome == card.ClaimNotChecked {
				untested++
			}
		}
	}
	if untested == 0 {
		return nil
	}
	return []string{fmt.Sprintf("the probe could not check %d of %d claims", untested, all)}
}

func (s *Selection) idleKeySets(outcomes []*Outcome) []string {
	c := s.Now.Policy.Config
	if len(c.Keys) == 0 || !s.Scope.SeesAll() {
		return nil
	}
	matched := map[int]bool{}
	for _, o := range outcomes {
		if o.IsCard() {
			for _, i := range c.KeySetsFor(o.ID.Path) {
				matched[i] = true
			}
		}
	}
	var notes []string
	for i, set := range c.Keys {
		if !matched[i] {
			place := fmt.Sprintf("%s:%d", s.Scope.Workdir.Show(set.File), set.Line)
			notes = append(notes, place+": this entry of keys matches no card, so it verifies nothing")
		}
	}
	return notes
}

// namedWithoutCard names the source files that the user gave, and in which nothing was found.
func (s *Selection) namedWithoutCard(outcomes []*Outcome) []string {
	if s.Scope.Alone || s.Scope.OnlyAffected() || len(s.Scope.Named) == 0 {
		return nil
	}
	judged := map[string]bool{}
	for _, o := range outcomes {
		judged[o.ID.Path] = true
		for _, file := range o.card.Reads {
			end, _ := snapshot.Destination(s.Now.Files, file) // it has just been read
			judged[file], judged[end] = true, true
		}
	}
	var notes []string
	for _, t := range s.Scope.Named {
		if !judged[t.Path] {
			notes = append(notes, "no card was found in "+s.Scope.Workdir.Show(t.Path))
		}
	}
	return notes
}

// CardsNotChecked ends the note about a submodule that a scan could not look into.
const CardsNotChecked = ", so any cards in it were not checked"
