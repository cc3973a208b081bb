package edit

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"cardscan/rules"
	"cardscan/scanner/internal/policy"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/safefile"
	"cardscan/scanner/internal/scan"
	"cardscan/scanner/internal/snapshot"
	"cardscan/scanner/internal/workspace"
)

// BaselineResult says what is in the baseline after it was written.
type BaselineResult struct {
	Path                   string
	Accepted, New, Dropped int             // entries
	Refused                []rules.Finding // reported findings of the rules that a baseline never accepts
}

// MergeBaseline resolves git's conflict markers in the baseline. It keeps the entries of both sides, and adds none.
func MergeBaseline(ctx context.Context, w *workspace.Workspace) (*BaselineResult, error) {
	unlock, err := w.Lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	merged, err := policy.MergeBaseline(w.Disk(ctx))
	if err != nil {
		return nil, w.FileError(policy.BaselineName, err)
	}
	return writeBaseline(ctx, w, merged, merged)
}

// Baseline drops the entries whose findings are gone. With accept it also adds the findings that a scan reports.
func Baseline(ctx context.Context, w *workspace.Workspace, request scan.Request, accept bool) (*BaselineResult, error) {
	unlock, err := w.Lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	s, err := scan.Select(ctx, w, request)
	if err != nil {
		return nil, err
	}
	p := s.Now.Policy
	if !accept && p.Baseline == nil {
		return nil, fmt.Errorf("there is no %s to prune", w.Paths.Show(policy.BaselineName))
	}
	s.Now.Policy = p.WithoutBaseline()
	outcomes, err := scan.Outcomes(ctx, s, scan.Options{})
	if err != nil {
		return nil, err
	}
	if accept && !request.OnlyAffected() && !slices.ContainsFunc(outcomes, (*scan.Outcome).IsCard) {
		return nil, snapshot.ErrNoCards
	}
	entries, refused, err := nextBaseline(s.Now, s.Scope, p, outcomes, accept)
	if err != nil {
		return nil, err
	}
	result, err := writeBaseline(ctx, w, p.Baseline, policy.NewBaseline(entries))
	if err != nil {
		return nil, err
	}
	result.Refused = refused
	return result, nil
}

// nextBaseline returns the entries that stay or are added, and the findings that cannot be accepted.
func nextBaseline(
	now *snapshot.Snapshot, scope *snapshot.Scope, p *policy.Policy, outcomes []*scan.Outcome, accept bool,
) (entries []policy.Entry, refused []rules.Finding, err error) {
	fates, err := fatesOfBaselined(now, scope, p.Baseline, outcomes)
	if err != nil {
		return nil, nil, err
	}
	past := &snapshot.Past{Now: now}
	moves := p.Baseline.Moves(fates.gone, scan.CountFindings(outcomes), past)
	for _, o := range outcomes {
		isSuccessor := now.IsSuccessor(p.Baseline, o.ID, o.Agent)
		for _, f := range o.Findings {
			reported := f.Severity >= p.Report
			if !p.MayBaseline(f.Rule) {
				if reported {
					refused = append(refused, f)
				}
				continue
			}
			entry, known := p.Baseline.Find(f, f.CardID())
			entry.Agent = o.Agent
			if !known || isSuccessor {
				entry, known = policy.EntryOf(f, o.Agent), moves.Has(f, o.Agent, "")
			}
			if known || accept && reported {
				entries = append(entries, entry)
			}
		}
	}
	for _, entry := range p.Baseline.Entries() {
		off := p.SettingsFor(reader.ParseID(entry.Card)).Levels[entry.Rule] == rules.Off
		_, isGone := slices.BinarySearch(fates.gone, entry.Card)
		if fates.unseen[entry.Card] || off && !isGone {
			entries = append(entries, entry)
		}
	}
	return entries, refused, past.Err
}

func writeBaseline(ctx context.Context, w *workspace.Workspace, old, next policy.Baseline) (*BaselineResult, error) {
	data, err := next.Encode()
	if err == nil {
		err = safefile.Under(w.Disk(ctx)).Write(policy.BaselineName, data)
	}
	if err != nil {
		return nil, w.FileError(policy.BaselineName, err)
	}
	result := &BaselineResult{Path: policy.BaselineName}
	for _, entry := range next.Entries() {
		result.Accepted++
		if _, known := old[entry.Card][entry.Fingerprint]; !known {
			result.New++
		}
	}
	result.Dropped = len(old.Entries()) + result.New - result.Accepted
	return result, nil
}

// baselinedFates sorts the ids in a baseline that a scan did not judge in full.
type baselinedFates struct {
	gone   []string        // in order; there is no such card
	unseen map[string]bool // the card may be there, but it was not looked at or could not be read
}

func fatesOfBaselined(
	now *snapshot.Snapshot, scope *snapshot.Scope, baseline policy.Baseline, outcomes []*scan.Outcome,
) (baselinedFates, error) {
	judged := map[string]*scan.Outcome{}
	for _, o := range outcomes {
		if baseline[o.ID.String()] != nil && o.IsCard() {
			judged[o.ID.String()] = o
		}
	}
	fates := baselinedFates{unseen: map[string]bool{}}
	for _, card := range slices.Sorted(maps.Keys(baseline)) {
		if o := judged[card]; o != nil {
			fates.unseen[card] = o.Unreadable && !onlyUnreadable(baseline[card])
			continue
		}
		id := reader.ParseID(card)
		gone, err := now.IsGone(id)
		if err != nil {
			return baselinedFates{}, err
		}
		if gone {
			fates.gone = append(fates.gone, card)
		} else {
			fates.unseen[card] = !scope.SeesAll() || !looksAtFile(now, id)
		}
	}
	return fates, nil
}

// onlyUnreadable reports whether all that was accepted of a card is that it cannot be read.
// A scan can tell whether that still holds.
func onlyUnreadable(entries map[string]policy.Entry) bool {
	for _, entry := range entries {
		if entry.Rule != "CARD-012" {
			return false
		}
	}
	return true
}

// looksAtFile reports whether a whole scan gives all the findings of a file that it does not judge as a card:
// a pin, a configuration, or a file with an unchecked card.
func looksAtFile(s *snapshot.Snapshot, id reader.ID) bool {
	c := s.Policy.Config
	if id.Anchor != "" || s.Policy.IsCard(id.Path) || c.Excludes(id.Path) {
		return false
	}
	return s.Policy.IsPolicyFile(id.Path) || c.MayBePin(id.Path) || s.Target(id.Path).Interest >= snapshot.AllCards
}
