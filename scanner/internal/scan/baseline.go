package scan

import (
	"maps"
	"slices"

	"cardscan/rules"
	"cardscan/scanner/internal/history"
	"cardscan/scanner/internal/policy"
	"cardscan/scanner/internal/snapshot"
)

// AcceptMoved takes out the findings that the baseline accepted under a card's earlier id.
func AcceptMoved(now *snapshot.Snapshot, h *history.History, outcomes []*Outcome) error {
	p := now.Policy
	findings := CountFindings(outcomes)
	if len(p.Baseline) == 0 || findings == 0 {
		return nil
	}
	unjudged := maps.Clone(p.Baseline)
	for _, o := range outcomes {
		delete(unjudged, o.ID.String())
	}
	past := &snapshot.Past{Now: now}
	moves := p.Baseline.Moves(slices.Collect(maps.Keys(unjudged)), findings, past)
	for _, o := range outcomes {
		origin := ""
		if h != nil {
			if h.Added[o.ID] { // a new agent, however alike its findings are to those of one that is gone
				continue
			}
			origin = h.Origins[o.ID].String()
		}
		before := len(o.Findings)
		o.Findings = slices.DeleteFunc(o.Findings, func(f rules.Finding) bool {
			// A new fault may be among a rule's omitted findings, so those that are shown must stay.
			cut := slices.ContainsFunc(o.Omitted, func(more policy.Omission) bool { return more.Rule == f.Rule })
			if cut || !p.MayBaseline(f.Rule) {
				return false
			}
			return moves.Has(f, o.Agent, origin)
		})
		o.Baselined += before - len(o.Findings)
	}
	return past.Err
}

// CountFindings adds up the findings of the outcomes.
func CountFindings(outcomes []*Outcome) int {
	count := 0
	for _, o := range outcomes {
		count += len(o.Findings)
	}
	return count
}
