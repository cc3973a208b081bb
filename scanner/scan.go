package scanner

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"

	"cardscan/rules"
	"cardscan/scanner/internal/policy"
	"cardscan/scanner/internal/reader"
)

// scan takes the job's cards through every stage: the rules of one card, those of several, and the baseline's moves.
func (j *job) scan(ctx context.Context) (*Result, error) {
	outcomes, err := j.judge(ctx)
	if err != nil {
		return nil, err
	}
	if err := j.acceptMoved(outcomes); err != nil {
		return nil, err
	}
	notes := j.notes(outcomes)
	result := newResult(j.now.policy, j.paths, outcomes)
	result.Notes = notes
	return result, nil
}

// judge returns the outcomes in order of path.
func (j *job) judge(ctx context.Context) ([]*outcome, error) {
	all, err := j.judgeFiles(ctx)
	if err != nil {
		return nil, err
	}
	sortOutcomes(all.outcomes)
	tree, err := j.describeTree(ctx, all)
	if err != nil {
		return nil, err
	}
	outcomes := j.judgeTree(tree, all.outcomes)
	// Which ignores are idle is known only now. Reporting them may put an ignore of CARD-031 to use, so those come last.
	outcomes = j.reportIdleIgnores(outcomes, func(rule string) bool { return rule != stalePolicyRule })
	outcomes = j.reportIdleIgnores(outcomes, func(rule string) bool { return rule == stalePolicyRule })
	return outcomes, ctx.Err()
}

func (j *job) reportIdleIgnores(outcomes []*outcome, ofRule func(id string) bool) []*outcome {
	idle := slices.DeleteFunc(j.idleIgnores(outcomes), func(ignore rules.IdleIgnore) bool { return !ofRule(ignore.Rule) })
	if len(idle) == 0 {
		return outcomes
	}
	return j.judgeTree(rules.Tree{IdleIgnores: idle}, outcomes)
}

// judgeFiles judges the files in parallel, while they are still being found.
func (j *job) judgeFiles(ctx context.Context) (judged, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	queue := make(chan *target, j.queueLength())
	var mu sync.Mutex
	var all judged
	work := func() {
		for t := range queue {
			if ctx.Err() != nil {
				continue
			}
			file, err := j.judgeFile(*t)
			if err != nil {
				cancel(err)
			}
			mu.Lock()
			all.outcomes = append(all.outcomes, file.outcomes...)
			all.unchecked = append(all.unchecked, file.unchecked...)
			done := len(all.outcomes)
			mu.Unlock()
			if j.options.Progress != nil {
				j.options.Progress(done)
			}
		}
	}
	// One core is left to the listing until it ends: in a large repository it is what takes longest.
	var workers sync.WaitGroup
	for range max(1, runtime.GOMAXPROCS(0)-1) {
		workers.Go(work)
	}
	err := j.findTargets(ctx, func(t target) { queue <- &t })
	close(queue)
	work()
	workers.Wait()
	return all, cmp.Or(context.Cause(ctx), err)
}

// queueLength is long enough that the listing does not wait for the rules.
func (j *job) queueLength() int {
	if j.scope.listing == nil {
		return 1 << 8
	}
	return 1 << 17
}

func sortOutcomes(outcomes []*outcome) {
	slices.SortFunc(outcomes, func(a, b *outcome) int {
		return cmp.Or(cmp.Compare(a.id.Path, b.id.Path), cmp.Compare(a.line, b.line), cmp.Compare(a.id.Anchor, b.id.Anchor))
	})
}

// judgeTree runs the rules about several cards, and adds their findings to the outcomes.
func (j *job) judgeTree(tree rules.Tree, outcomes []*outcome) []*outcome {
	p := j.now.policy
	tree.SettingsFor = func(path string) rules.Settings { return p.SettingsFor(reader.ID{Path: path}) }
	filters := map[reader.ID]*policy.Filter{}
	p.Config.Rules.CheckTree(tree, func(f rules.Finding) {
		id := idOf(f)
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
		if o.isCard() && len(summaries) > 0 {
			o.summary = summaries[0]
			summaries = summaries[1:]
		}
		if filter, found := filters[o.id]; found {
			o.Merge(filter.Finish())
			delete(filters, o.id)
		}
	}
	if len(filters) == 0 {
		return outcomes
	}
	for id, filter := range filters {
		outcomes = append(outcomes, &outcome{id: id, Filtered: filter.Finish()})
	}
	sortOutcomes(outcomes)
	return outcomes
}
