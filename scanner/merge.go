package scanner

import (
	"context"

	"cardscan/rules"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/source"
)

// mergedBranch is another parent of the merge that is being committed.
//
// What that branch did to a card or its pin was judged when it was committed there, so the merge does not report it
// as a change again. The cards themselves are judged as in any commit.
type mergedBranch struct {
	tip, fork *snapshot // fork is where the branch left this one
}

func (s *Session) mergedBranches(ctx context.Context, h *history) ([]mergedBranch, error) {
	if len(h.fates) == 0 && !h.configChanged && !h.touchesPins() {
		return nil, nil
	}
	heads, err := s.repo.MergeHeads(ctx)
	if err != nil {
		return nil, err
	}
	var branches []mergedBranch
	for _, head := range heads {
		fork, err := s.repo.MergeBase(ctx, head)
		if err != nil { // histories with nothing in common: all that the branch holds is new here
			continue
		}
		branch := mergedBranch{s.snapshotAt(ctx, head), s.snapshotAt(ctx, fork)}
		if branch.tip != nil && branch.fork != nil {
			branches = append(branches, branch)
		}
	}
	return branches, ctx.Err()
}

func (h *history) touchesPins() bool {
	for path := range h.touched {
		if h.before.policy.Config.MayBePin(path) || h.now.policy.Config.MayBePin(path) {
			return true
		}
	}
	return false
}

// snapshotAt returns a commit with its own configuration, or nil if that is broken.
func (s *Session) snapshotAt(ctx context.Context, commit string) *snapshot {
	files := s.repo.Revision(ctx, commit)
	p := s.lenientConfig(files)
	if p == nil {
		return nil
	}
	return newSnapshot(ctx, files, p, codeModeOf(p, s.options))
}

// guard returns the pin that a scan of this version holds the card to, or nil.
func (s *snapshot) guard(id reader.ID) (*rules.Pin, error) {
	if s.target(id.Path).interest == noInterest {
		return nil, nil
	}
	return s.pins.Of(id)
}

// unpinnedByMerge reports whether a merged branch took the pin off the card. A branch that never had it did not.
func (h *history) unpinnedByMerge(was, id reader.ID) (bool, error) {
	for _, branch := range h.merged {
		atFork, err := branch.fork.guard(was)
		if err != nil {
			return false, err
		}
		atTip, err := branch.tip.guard(id)
		if err != nil {
			return false, err
		}
		exists, err := source.Exists(branch.tip.files, id.Path)
		if !exists && err == nil {
			var why string
			why, err = source.Unseen(branch.tip.files, id.Path)
			exists = why != ""
		}
		if err != nil || exists && atFork != nil && atTip == nil {
			return err == nil, err
		}
	}
	return false, nil
}

// removedByMerge reports whether a merged branch removed the card.
func (h *history) removedByMerge(id reader.ID) (bool, error) {
	for _, branch := range h.merged {
		atFork, err := branch.fork.card(id)
		if err != nil {
			return false, err
		}
		atTip, err := branch.tip.card(id)
		if err != nil || atFork != nil && atTip == nil {
			return err == nil, err
		}
	}
	return false, nil
}

// forgetMerged takes out of the rules' input the differences that a merged branch made.
func (h *history) forgetMerged(in *rules.Input, was, id reader.ID) error {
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
		card, err := branch.tip.card(id)
		if err != nil {
			return err
		}
		pin, err := branch.tip.guard(id)
		if err != nil {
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
