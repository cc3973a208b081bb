package scanner

import (
	"fmt"
	"maps"
	"slices"

	"cardscan/rules"
)

// notes names the checks that were asked for and had nothing to work on, as after a typing mistake.
func (j *job) notes(outcomes []*outcome) []string {
	notes := slices.Concat(j.idleKeySets(outcomes), j.namedWithoutCard(outcomes))
	for _, why := range slices.Sorted(maps.Values(j.scope.unseen)) {
		notes = append(notes, why+cardsNotChecked)
	}
	if j.options.StdinPath != "" && len(outcomes) == 1 && outcomes[0].summary.Pin == rules.PinNone {
		notes = append(notes, j.paths.Show(outcomes[0].id.Path)+" has no pin, so standard input was compared with none")
	}
	if j.history != nil {
		for _, file := range slices.Sorted(maps.Keys(j.history.leftScope)) {
			notes = append(notes, j.paths.Show(file)+" has moved out of the scanned paths, so later scans of them skip it")
		}
	}
	return notes
}

func (j *job) idleKeySets(outcomes []*outcome) []string {
	c := j.now.policy.Config
	if len(c.Keys) == 0 || !j.seesAll() {
		return nil
	}
	matched := map[int]bool{}
	for _, o := range outcomes {
		if o.isCard() {
			for _, i := range c.KeySetsFor(o.id.Path) {
				matched[i] = true
			}
		}
	}
	var notes []string
	for i, set := range c.Keys {
		if !matched[i] {
			place := fmt.Sprintf("%s:%d", j.paths.Show(set.File), set.Line)
			notes = append(notes, place+": this entry of keys matches no card, so it verifies nothing")
		}
	}
	return notes
}

// namedWithoutCard names the source files that the user gave, and in which nothing was found.
func (j *job) namedWithoutCard(outcomes []*outcome) []string {
	if j.alone || j.options.onlyAffected() || len(j.scope.named) == 0 {
		return nil
	}
	judged := map[string]bool{}
	for _, o := range outcomes {
		judged[o.id.Path] = true
	}
	var notes []string
	for _, t := range j.scope.named {
		if !judged[t.path] {
			notes = append(notes, "no card was found in "+j.paths.Show(t.path))
		}
	}
	return notes
}
