package history

import (
	"cmp"
	"context"

	"cardscan/rules/analysis"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/snapshot"
	"cardscan/scanner/internal/source"
)

// mergedBranch is another parent of the merge that is being committed.
//
// What that branch did to a card or its pin was judged when it was committed there, so the merge does not report it
// as a change again. The cards themselves are judged as in any commit.
type mergedBranch struct {
	tip, fork *snapshot.Snapshot // fork is where the branch left this one
}

func mergedBranches(ctx context.Context, repo *source.Repo, configIn configReader) ([]mergedBranch, error) {
	at := func(commit string) *snapshot.Snapshot { // with its own configuration; nil if that is broken
		files := repo.Revision(ctx, commit)
		if p := configIn(files); p != nil {
			return snapshot.New(files, p)
		}
		return nil
	}
	heads, err := repo.MergeHeads(ctx)
	if err != nil {
		return nil, err
	}
	var branches []mergedBranch
	for _, head := range heads {
		fork, err := repo.MergeBase(ctx, head)
		if err != nil { // histories with nothing in common: all that the branch holds is new here
			continue
		}
		branch := mergedBranch{at(head), at(fork)}
		if branch.tip != nil && branch.fork != nil {
			branches = append(branches, branch)
		}
	}
	return branches, ctx.Err()
}

func (r *Reach) touchesPins() bool {
	for path := range r.Touched {
		if r.MayBePin(path) {
			return true
		}
	}
	return false
}

// unpinnedByMerge reports whether a merged branch took the pin off the card. A branch that never had it did not.
func (h *History) unpinnedByMerge(was, id reader.ID) (bool, error) {
	for _, branch := range h.merged {
		atFork, forkErr := branch.fork.Guard(was)
		atTip, tipErr := branch.tip.Guard(id)
		gone, goneErr := branch.tip.IsGone(reader.ID{Path: id.Path})
		if err := cmp.Or(forkErr, tipErr, goneErr); err != nil || !gone && atFork != nil && atTip == nil {
			return err == nil, err
		}
	}
	return false, nil
}

// removedByMerge reports whether a merged branch removed the card.
func (h *History) removedByMerge(id reader.ID) (bool, error) {
	for _, branch := range h.merged {
		atFork, forkErr := branch.fork.Card(id)
		atTip, tipErr := branch.tip.Card(id)
		if err := cmp.Or(forkErr, tipErr); err != nil || atFork != nil && atTip == nil {
			return err == nil, err
		}
	}
	return false, nil
}

// forgetMerged takes out of the rules' input the differences that a merged branch made.
func (h *History) forgetMerged(in *analysis.Input, was, id reader.ID) error {
	if in.Pin == nil && in.EarlierPin != nil && !in.Dropped {
		unpinned, err := h.unpinnedByMerge(was, id)
		if err != nil {
			return err
		}
		if unpinned {
			in.EarlierPin = nil
		}
	}
	for _, branch := range h.merged {
		card, cardErr := branch.tip.Card(id)
		pin, pinErr := branch.tip.Guard(id)
		if err := cmp.Or(cardErr, pinErr); err != nil {
			return err
		}
		if card != nil && card.Digest() == in.Card.Digest() && card.Digest() != "" {
			in.Earlier = card
		}
		if pin != nil && in.Pin != nil && pin.Digest == in.Pin.Digest && in.EarlierPin != nil {
			in.EarlierPin = pin
		}
	}
	return nil
}
