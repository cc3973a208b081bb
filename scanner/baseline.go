package scanner

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"cardscan/rules"
	"cardscan/scanner/internal/policy"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/source"
)

// BaselineResult says what is in the baseline after it was written.
type BaselineResult struct {
	Path                   string
	Accepted, New, Dropped int             // entries
	Refused                []rules.Finding // reported findings of the rules that a baseline never accepts
}

// Baseline accepts the findings that a scan of the whole root reports today, so that only new ones count.
// It also drops what PruneBaseline drops.
func (s *Session) Baseline(ctx context.Context) (*BaselineResult, error) {
	return s.rewriteBaseline(ctx, true)
}

// PruneBaseline drops the entries whose findings are gone, and accepts nothing.
// It keeps the entries of a card that it could not look at, and those of a rule that is off.
func (s *Session) PruneBaseline(ctx context.Context) (*BaselineResult, error) {
	return s.rewriteBaseline(ctx, false)
}

// MergeBaseline resolves git's conflict markers in the baseline. It keeps the entries of both sides, and adds none.
func (s *Session) MergeBaseline(ctx context.Context) (*BaselineResult, error) {
	unlock, err := s.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	merged, err := policy.MergeBaseline(s.disk(ctx))
	if err != nil {
		return nil, s.fileError(policy.BaselineName, err)
	}
	return s.writeBaseline(ctx, merged, merged)
}

func (s *Session) rewriteBaseline(ctx context.Context, accept bool) (*BaselineResult, error) {
	unlock, err := s.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	options := s.options
	options.NoBaseline = false
	options.StdinPath = ""
	j, err := s.with(options).start(ctx, []string{s.paths.Root}, wholePolicy)
	if err != nil {
		return nil, err
	}
	defer j.close()
	p := j.now.policy
	if !accept && p.Baseline == nil {
		return nil, fmt.Errorf("there is no %s to prune", s.paths.Show(policy.BaselineName))
	}
	j.now.policy = p.WithoutBaseline()
	outcomes, err := j.judge(ctx)
	if err != nil {
		return nil, err
	}
	if accept && !options.onlyAffected() && !slices.ContainsFunc(outcomes, (*outcome).isCard) {
		return nil, ErrNoCards
	}
	entries, refused, err := j.nextBaseline(p, outcomes, accept)
	if err != nil {
		return nil, err
	}
	result, err := s.writeBaseline(ctx, p.Baseline, policy.NewBaseline(entries))
	if err != nil {
		return nil, err
	}
	result.Refused = refused
	return result, nil
}

// nextBaseline returns the entries that stay or are added, and the findings that cannot be accepted.
func (j *job) nextBaseline(
	p *policy.Policy, outcomes []*outcome, accept bool,
) (entries []policy.Entry, refused []rules.Finding, err error) {
	fates, err := j.fatesOfBaselined(p.Baseline, outcomes)
	if err != nil {
		return nil, nil, err
	}
	moves := p.Baseline.Moves(fates.gone, countFindings(outcomes), func(string) bool { return true })
	for _, o := range outcomes {
		for _, f := range o.Findings {
			reported := f.Severity >= p.Report
			if !p.MayBaseline(f.Rule) {
				if reported {
					refused = append(refused, f)
				}
				continue
			}
			entry, known := p.Baseline.Find(f, f.CardID())
			if !known {
				entry = policy.EntryOf(f)
				_, known = moves.Find(f, "")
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
	return entries, refused, nil
}

func (s *Session) writeBaseline(ctx context.Context, old, next policy.Baseline) (*BaselineResult, error) {
	data, err := next.Encode()
	if err == nil {
		err = s.disk(ctx).Write(policy.BaselineName, data)
	}
	if err != nil {
		return nil, s.fileError(policy.BaselineName, err)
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

func (j *job) fatesOfBaselined(baseline policy.Baseline, outcomes []*outcome) (baselinedFates, error) {
	judged := map[string]*outcome{}
	for _, o := range outcomes {
		if baseline[o.id.String()] != nil && o.isCard() {
			judged[o.id.String()] = o
		}
	}
	fates := baselinedFates{unseen: map[string]bool{}}
	for _, card := range slices.Sorted(maps.Keys(baseline)) {
		if o := judged[card]; o != nil {
			fates.unseen[card] = o.unreadable && !onlyUnreadable(baseline[card])
			continue
		}
		id := reader.ParseID(card)
		gone, err := j.now.isGone(id)
		if err != nil {
			return baselinedFates{}, err
		}
		if gone {
			fates.gone = append(fates.gone, card)
		} else {
			fates.unseen[card] = !j.seesAll() || !j.now.looksAtFile(id)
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
func (s *snapshot) looksAtFile(id reader.ID) bool {
	c := s.policy.Config
	if id.Anchor != "" || s.policy.IsCard(id.Path) || c.Excludes(id.Path) {
		return false
	}
	return s.policy.IsPolicyFile(id.Path) || c.MayBePin(id.Path) || s.target(id.Path).interest >= pinnedOrFlaggedCards
}

// isGone reports whether it is certain that there is no such card.
func (s *snapshot) isGone(id reader.ID) (bool, error) {
	exists, err := source.Exists(s.files, id.Path)
	if err != nil {
		return false, err
	}
	if !exists {
		why, err := source.Unseen(s.files, id.Path)
		return why == "", err
	}
	if id.Anchor == "" {
		return false, nil
	}
	card, trouble, err := s.cardInCode(id)
	return card == nil && trouble == "", err
}

func countFindings(outcomes []*outcome) int {
	count := 0
	for _, o := range outcomes {
		count += len(o.Findings)
	}
	return count
}

// acceptMoved takes out the findings that the baseline accepted under a card's earlier id.
func (j *job) acceptMoved(outcomes []*outcome) error {
	p := j.now.policy
	findings := countFindings(outcomes)
	if len(p.Baseline) == 0 || findings == 0 {
		return nil
	}
	unjudged := maps.Clone(p.Baseline)
	for _, o := range outcomes {
		delete(unjudged, o.id.String())
	}
	var failure error
	moves := p.Baseline.Moves(slices.Collect(maps.Keys(unjudged)), findings, func(id string) bool {
		gone, err := j.now.isGone(reader.ParseID(id))
		failure = cmp.Or(failure, err)
		return gone && err == nil
	})
	for _, o := range outcomes {
		origin := ""
		if j.history != nil {
			if j.history.added[o.id] { // a new agent, however alike its findings are to those of one that is gone
				continue
			}
			origin = j.history.origins[o.id].String()
		}
		before := len(o.Findings)
		o.Findings = slices.DeleteFunc(o.Findings, func(f rules.Finding) bool {
			// A new fault may be among a rule's omitted findings, so those that are shown must stay.
			cut := slices.ContainsFunc(o.Omitted, func(more policy.Omission) bool { return more.Rule == f.Rule })
			if cut || !p.MayBaseline(f.Rule) {
				return false
			}
			_, accepted := moves.Find(f, origin)
			return accepted
		})
		o.Baselined += before - len(o.Findings)
	}
	return failure
}
