package scanner

import (
	"fmt"
	"slices"

	"cardscan/rules"
)

// maxShown is how many findings one rule shows for one card.
const maxShown = 100

// tally is a file's findings after the policy.
type tally struct {
	findings           []rules.Finding
	omitted            []Omission
	usedIgnores        []int
	ignored, baselined int
}

// judge applies the ignores, the baseline and the report level to one file's findings as they come.
type judge struct {
	tally
	w       *workspace
	ignores []int
	counts  map[Omission]int // by rule and level
}

func (w *workspace) newJudge(path string) *judge { return &judge{w: w, ignores: w.ignoresFor(path)} }

// floor is the lowest level that matters. An ignore of a silent finding is still in use.
func (j *judge) floor() rules.Severity {
	if len(j.ignores) > 0 {
		return rules.Low
	}
	return j.w.report
}

func (j *judge) excuses(f rules.Finding) bool {
	excused := false
	for _, i := range j.ignores {
		if j.w.config.Ignores[i].Covers(f) {
			if excused = true; !slices.Contains(j.usedIgnores, i) {
				j.usedIgnores = append(j.usedIgnores, i)
			}
		}
	}
	return excused
}

func (j *judge) consider(f rules.Finding) {
	excused := j.excuses(f)
	if !excused && j.w.observe != nil {
		j.w.observe(f)
	}
	switch {
	case f.Severity < j.w.report:
	case excused:
		j.ignored++
	case j.w.baseline.excuses(f):
		j.baselined++
	default:
		if j.counts == nil {
			j.counts = map[Omission]int{}
		}
		key := Omission{Path: f.Path, Rule: f.Rule, Severity: f.Severity}
		if j.counts[key]++; j.counts[key] <= maxShown {
			j.findings = append(j.findings, f)
		}
	}
}

// finish sorts the findings, keeps each rule's gravest, and gives those that block their excerpts.
func (j *judge) finish(card *rules.Card) tally {
	if len(j.findings) == 0 {
		return j.tally
	}
	slices.SortStableFunc(j.findings, compareFindings)
	shown, last := map[string]int{}, map[string]int{}
	var groups []Omission
	kept := j.findings[:0]
	for _, f := range j.findings {
		key := Omission{Path: f.Path, Rule: f.Rule, Severity: f.Severity}
		if !slices.Contains(groups, key) {
			groups = append(groups, key)
		}
		if shown[f.Rule]++; shown[f.Rule] > maxShown {
			continue
		}
		if f.Severity >= j.w.block {
			f.Excerpt = card.Excerpt(f)
		}
		j.counts[key]--
		last[f.Rule], kept = len(kept), append(kept, f)
	}
	for _, group := range groups {
		if group.Count = j.counts[group]; group.Count > 0 {
			j.omitted = append(j.omitted, group)
			kept[last[group.Rule]].Message += fmt.Sprintf(" (and %d more %s %s in this card)", group.Count, group.Severity, group.Rule)
		}
	}
	j.findings = kept
	return j.tally
}
