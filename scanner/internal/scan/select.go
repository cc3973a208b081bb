// Package scan selects files, finds their cards, has the rules and the policy judge them, and collects a result.
package scan

import (
	"context"

	"cardscan/scanner/internal/history"
	"cardscan/scanner/internal/policy"
	"cardscan/scanner/internal/snapshot"
	"cardscan/scanner/internal/source"
	"cardscan/scanner/internal/workspace"
)

// Request says which cards a command works on, by which policy, and what a scan keeps of them.
type Request struct {
	snapshot.Args
	Base   string // a revision to compare with; may be empty
	Policy policy.Options

	Pinned   string         // a file that stands for every card's own pin; may be empty
	Digests  bool           // fill in CardResult.Digest and CardResult.Outline
	Progress func(done int) // called after each file, from several goroutines; may be nil
}

// Selection is what a request selects. The modes of a scan differ only in the sources that it holds.
type Selection struct {
	Request   Request
	Workspace *workspace.Workspace
	Now       *snapshot.Snapshot // the version under review
	Scope     *snapshot.Scope
	History   *history.History // nil if there is no earlier version to compare with
}

// Select opens the disk or the index, loads the policy and works out what has changed.
func Select(ctx context.Context, w *workspace.Workspace, r Request) (*Selection, error) {
	if !r.OnlyAffected() && r.Base == "" {
		return SelectIn(ctx, w, w.Disk(ctx), nil, r)
	}
	change, err := history.Open(ctx, w.Repo, r.Base, r.Staged)
	if err != nil {
		return nil, err
	}
	if change.Index == nil {
		return SelectIn(ctx, w, w.Disk(ctx), change, r)
	}
	return SelectIn(ctx, w, change.Index, change, r)
}

// SelectIn selects in the given files. change leads to them from an earlier version, and is nil if there is none.
func SelectIn(
	ctx context.Context, w *workspace.Workspace, files source.Source, change *history.Pending, r Request,
) (*Selection, error) {
	p, err := w.Policy(ctx, files, r.Policy)
	if err != nil {
		return nil, err
	}
	s := &Selection{Request: r, Workspace: w, Now: snapshot.New(files, p)}
	inIndex := change != nil && change.Index != nil
	if inIndex {
		if err := s.addIgnoredPins(ctx, change, nil); err != nil {
			return nil, err
		}
	}
	if s.Scope, err = snapshot.ResolveScope(r.Args, w.Paths, s.Now); err != nil {
		return nil, err
	}
	if !inIndex { // the index has a cheap listing of its JSON files
		snapshot.PlanListing(s.Now, s.Scope, change != nil)
	}
	if change == nil {
		return s, nil
	}
	if s.History, err = history.Trace(w, change, s.Now, s.Scope, r.Policy); err != nil {
		return nil, err
	}
	if !inIndex || len(s.History.Fed) == 0 {
		return s, nil
	}
	// Only now is it known which unchanged cards the change feeds. If git ignores one's pin, the trace lacked it.
	if err = s.addIgnoredPins(ctx, change, s.History.Fed); err == nil && s.Now != s.History.Now {
		s.History, err = history.Trace(w, change, s.Now, s.Scope, r.Policy)
	}
	return s, err
}
