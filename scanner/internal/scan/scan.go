package scan

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"cardscan/rules"
	"cardscan/rules/analysis"
	"cardscan/rules/pin"
	"cardscan/rules/safetext"
	"cardscan/scanner/internal/parallel"
	"cardscan/scanner/internal/policy"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/snapshot"
)

// Run takes the selected cards through every stage: the rules of one card, those of several, and the baseline's moves.
func Run(ctx context.Context, s *Selection) (*Result, error) {
	outcomes, err := Outcomes(ctx, s)
	if err != nil {
		return nil, err
	}
	if err := AcceptMoved(s.Now, s.History, outcomes); err != nil {
		return nil, err
	}
	p := s.Now.Policy
	result := &Result{Block: p.Block, Rules: p.Config.Rules.Rules(), paths: s.Scope.Workdir}
	result.Notes = s.notes(outcomes)
	Collect(result, outcomes)
	return result, nil
}

// Outcomes judges the selected cards, alone and together. The outcomes are in order of path.
func Outcomes(ctx context.Context, s *Selection) ([]*Outcome, error) {
	judge := Judge{Selection: s}
	if name := s.Request.Pinned; name != "" {
		data, err := s.Scope.Workdir.Read(s.Now.Files, name, pin.MaxSize)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", safetext.Printable(name), err)
		}
		path, _ := s.Scope.Workdir.FromRoot(name)
		judge.pinned = rules.ParsePin(path, data)
	}
	stop := judge.headStart()
	targets, err := Find(ctx, s)
	ready := stop()
	if err != nil {
		return nil, err
	}
	all, err := judge.files(ctx, targets, ready)
	if err != nil {
		return nil, err
	}
	orphans, err := s.orphanPins(all.cards())
	if err == nil && !s.Scope.Alone && judge.pinned == nil {
		all, err = judge.holdToOldPins(ctx, all, orphans)
	}
	if err != nil {
		return nil, err
	}
	tree, err := s.describeTree(ctx, all)
	if err != nil {
		return nil, err
	}
	for _, o := range orphans {
		tree.OrphanPins = append(tree.OrphanPins, o.OrphanPin)
	}
	outcomes := JudgeTree(s.Now.Policy, tree, all.outcomes)
	// Which ignores are idle is known only now. Reporting them may put an ignore of CARD-031 to use, so those come last.
	for _, last := range [...]bool{false, true} {
		idle := slices.DeleteFunc(s.idleIgnores(outcomes), func(ignore analysis.IdleIgnore) bool {
			return (ignore.Rule == stalePolicyRule) != last
		})
		if len(idle) > 0 {
			outcomes = JudgeTree(s.Now.Policy, analysis.Tree{IdleIgnores: idle}, outcomes)
		}
	}
	return outcomes, ctx.Err()
}

// files judges the targets. It takes those that are already judged from ready.
func (j Judge) files(ctx context.Context, targets []snapshot.Target, ready map[string]judged) (all judged, err error) {
	var done atomic.Int64
	files, err := parallel.Map(ctx, targets, func(t snapshot.Target) (_ judged, err error) {
		file, isReady := ready[t.Path]
		if !isReady {
			file, err = j.file(t)
		}
		if j.Request.Progress != nil && j.moved == nil { // a second look is no progress
			j.Request.Progress(int(done.Add(int64(len(file.outcomes)))))
		}
		return file, err
	})
	for _, file := range files {
		all.outcomes = append(all.outcomes, file.outcomes...)
		all.unchecked = append(all.unchecked, file.unchecked...)
	}
	sortOutcomes(all.outcomes)
	return all, err
}

func sortOutcomes(outcomes []*Outcome) {
	slices.SortFunc(outcomes, func(a, b *Outcome) int {
		return cmp.Or(cmp.Compare(a.ID.Path, b.ID.Path), a.card.Line-b.card.Line, cmp.Compare(a.ID.Anchor, b.ID.Anchor))
	})
}

// JudgeTree runs the rules about several cards, and adds their findings to the outcomes.
func JudgeTree(p *policy.Policy, tree analysis.Tree, outcomes []*Outcome) []*Outcome {
	tree.SettingsFor = func(path string) rules.Settings { return p.SettingsFor(reader.ID{Path: path}) }
	filters := map[reader.ID]*policy.Filter{}
	p.Config.Rules.CheckTree(tree, func(f rules.Finding) {
		id := reader.IDOf(f)
		if filters[id] == nil {
			filters[id] = p.Filter(id)
		}
		if f.Severity < p.Block {
			f.Excerpt = nil
		}
		filters[id].Add(f)
	})

	summaries := tree.Cards // in the order of the outcomes; CheckTree may have changed them
	for _, o := range outcomes {
		if o.IsCard() && len(summaries) > 0 {
			o.summary = summaries[0]
			summaries = summaries[1:]
		}
		if filter, found := filters[o.ID]; found {
			o.Merge(filter.Finish())
			delete(filters, o.ID)
		}
	}
	if len(filters) == 0 {
		return outcomes
	}
	for id, filter := range filters {
		outcomes = append(outcomes, &Outcome{ID: id, Filtered: filter.Finish()})
	}
	sortOutcomes(outcomes)
	return outcomes
}
