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
	return writeBaseline(ctx, w, merged, merged, nil)
}

// Baseline drops the entries whose findings are gone. With accept it also adds the findings that a scan reports.
func Baseline(ctx context.Context, s *scan.Selection, accept bool) (*BaselineResult, error) {
	p := s.Now.Policy
	if !accept && p.Baseline == nil {
		return nil, fmt.Errorf("there is no %s to prune", s.Scope.Workdir.Show(policy.BaselineName))
	}
	s.Now.Policy = p.WithoutBaseline()
	outcomes, err := scan.Outcomes(ctx, s)
	if err != nil {
		return nil, err
	}
	if accept && !s.Scope.OnlyAffected() && !slices.ContainsFunc(outcomes, (*scan.Outcome).IsCard) {
		return nil, snapshot.ErrNoCards
	}
	entries, refused, err := nextBaseline(s, p, outcomes, accept)
	if err != nil {
		return nil, err
	}
	return writeBaseline(ctx, s.Workspace, p.Baseline, policy.NewBaseline(entries), refused)
}

// nextBaseline returns the entries that stay or are added, and the findings that cannot be accepted.
func nextBaseline(
	s *scan.Selection, p *policy.Policy, outcomes []*scan.Outcome, accept bool,
) (entries []policy.Entry, refused []rules.Finding, err error) {
	gone, kept, err := unjudged(s, p.Baseline, outcomes)
	if err != nil {
		return nil, nil, err
	}
	past := &snapshot.Past{Now: s.Now}
	moves := p.Baseline.Moves(gone, scan.CountFindings(outcomes), past)
	for _, o := range outcomes {
		isSuccessor := s.Now.IsSuccessor(p.Baseline, o.ID, o.Agent)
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
	return append(entries, kept...), refused, past.Err
}

// unjudged goes through what a scan has said nothing about. It returns the ids in the baseline that have no card, and
// the entries that stay because their card was not looked at or could not be read, or because their rule is off.
func unjudged(
	s *scan.Selection, baseline policy.Baseline, outcomes []*scan.Outcome,
) (gone []string, kept []policy.Entry, err error) {
	judged := map[string]*scan.Outcome{}
	for _, o := range outcomes {
		if o.IsCard() {
			judged[o.ID.String()] = o
		}
	}
	for _, card := range slices.Sorted(maps.Keys(baseline)) {
		id, entries, o := reader.ParseID(card), baseline[card], judged[card]
		unseen := o != nil && o.Unreadable && !onlyUnreadable(entries)
		if o == nil {
			isGone, err := s.Now.IsGone(id)
			if err != nil {
				return nil, nil, err
			}
			if isGone {
				gone = append(gone, card)
				continue
			}
			unseen = !s.Scope.SeesAll() || !looksAtFile(s.Now, id)
		}
		levels := s.Now.Policy.SettingsFor(id).Levels
		for _, entry := range entries {
			if unseen || levels[entry.Rule] == rules.Off {
				kept = append(kept, entry)
			}
		}
	}
	return gone, kept, nil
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

func writeBaseline(
	ctx context.Context, w *workspace.Workspace, old, next policy.Baseline, refused []rules.Finding,
) (*BaselineResult, error) {
	data, err := next.Encode()
	if err == nil {
		err = safefile.Under(w.Disk(ctx)).Write(policy.BaselineName, data)
	}
	if err != nil {
		return nil, w.FileError(policy.BaselineName, err)
	}
	return &BaselineResult{
		Path: policy.BaselineName, Refused: refused,
		Accepted: len(next.Entries()), New: len(next.NotIn(old)), Dropped: len(old.NotIn(next)),
	}, nil
}
