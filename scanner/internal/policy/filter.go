package policy

import (
	"cmp"
	"fmt"
	"slices"

	"cardscan/rules"
	"cardscan/scanner/internal/reader"
)

// maxShown is how many findings one rule shows for one card.
const maxShown = 100

// Filtered is what the policy leaves of some findings.
type Filtered struct {
	Findings           []rules.Finding
	Omitted            []Omission
	UsedIgnores        []int // indexes into the configuration's ignores
	Ignored, Baselined int   // findings that would have been reported
}

// Omission counts the findings past the most that one rule shows for one card.
type Omission struct {
	Path, Rule string
	Severity   rules.Severity
	Count      int
}

// Merge adds other's findings and counts.
func (f *Filtered) Merge(other Filtered) {
	if len(f.Findings) == 0 {
		f.Findings = other.Findings
	} else if len(other.Findings) > 0 {
		f.Findings = append(f.Findings, other.Findings...)
		slices.SortStableFunc(f.Findings, CompareFindings)
	}
	f.Omitted = append(f.Omitted, other.Omitted...)
	f.UsedIgnores = append(f.UsedIgnores, other.UsedIgnores...)
	f.Ignored += other.Ignored
	f.Baselined += other.Baselined
}

// CompareFindings orders findings by their card's file, level, rule and position.
func CompareFindings(a, b rules.Finding) int {
	return cmp.Or(
		cmp.Compare(a.CardPath(), b.CardPath()), cmp.Compare(b.Severity, a.Severity), cmp.Compare(a.Rule, b.Rule),
		cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
}

// Filter applies the ignores, the baseline and the report level to one card's findings as they come.
type Filter struct {
	policy  *Policy
	card    string
	ignores []int
	counts  map[Omission]int // by rule and level; Count is 0 in each key
	result  Filtered

	SkipsBaseline bool // the entries under the card's id are another agent's
}

// Filter returns the filter for a card, or for another file that has findings.
func (p *Policy) Filter(card reader.ID) *Filter {
	f := &Filter{policy: p, card: card.String()}
	for _, i := range p.Config.IgnoresFor(card.Path, card.Anchor) {
		ignore := p.Config.Ignores[i]
		if p.Expired(ignore) {
			continue
		}
		f.ignores = append(f.ignores, i)
		if ignore.Rule == "CARD-009" && ignore.At == "/version" { // between two releases it waits for the next
			f.result.UsedIgnores = append(f.result.UsedIgnores, i)
		}
	}
	return f
}

// Floor is the lowest level that matters. An ignore of a silent finding is still in use.
func (f *Filter) Floor() rules.Severity {
	if len(f.ignores) > 0 {
		return rules.Low
	}
	return f.policy.Report
}

// Ignores reports whether an ignore covers the finding.
func (f *Filter) Ignores(finding rules.Finding) bool {
	covered := false
	for _, i := range f.ignores {
		if !f.policy.Config.Ignores[i].Covers(finding) {
			continue
		}
		covered = true
		if !slices.Contains(f.result.UsedIgnores, i) {
			f.result.UsedIgnores = append(f.result.UsedIgnores, i)
		}
	}
	return covered
}

// Add keeps, counts or drops a finding.
func (f *Filter) Add(finding rules.Finding) {
	ignored := f.Ignores(finding)
	switch {
	case finding.Severity < f.policy.Report:
	case ignored:
		f.result.Ignored++
	case f.baselined(finding):
		f.result.Baselined++
	default:
		if f.counts == nil {
			f.counts = map[Omission]int{}
		}
		group := groupOf(finding)
		f.counts[group]++
		if f.counts[group] <= maxShown || f.policy.uncapped {
			f.result.Findings = append(f.result.Findings, finding)
		}
	}
}

func (f *Filter) baselined(finding rules.Finding) bool {
	_, found := f.policy.Baseline.Find(finding, f.card)
	return found && !f.SkipsBaseline && f.policy.MayBaseline(finding.Rule)
}

func groupOf(f rules.Finding) Omission {
	return Omission{Path: f.CardPath(), Rule: f.Rule, Severity: f.Severity}
}

// Finish sorts the findings and keeps each rule's most severe ones.
func (f *Filter) Finish() Filtered {
	all := f.result.Findings
	slices.SortStableFunc(all, CompareFindings)
	if len(all) < maxShown || f.policy.uncapped {
		return f.result
	}
	var kept []rules.Finding
	shown := map[string][]int{} // by rule, indexes into kept
	for i, finding := range all {
		group := groupOf(finding)
		if len(shown[group.Rule]) < maxShown {
			shown[group.Rule] = append(shown[group.Rule], len(kept))
			kept = append(kept, finding)
			f.counts[group]--
		}
		endsGroup := i == len(all)-1 || groupOf(all[i+1]) != group
		if group.Count = f.counts[group]; endsGroup && group.Count > 0 {
			f.result.Omitted = append(f.result.Omitted, group)
			more := fmt.Sprintf(" (and %d more %s %s in this card)", group.Count, group.Severity, group.Rule)
			kept[shown[group.Rule][maxShown-1]].Message += more
		}
	}
	f.result.Findings = kept
	return f.result
}
