package scanner

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"cardscan/rules"
	"cardscan/scanner/internal/source"
)

// Review is what a change does to the agents of the whole root. Its paths are from the root.
type Review struct {
	Agents []AgentChange // in order of id
	Files  []FileChange  // in order of path
}

// AgentChange is what a change does to one agent, or to its pin. Signatures are not verified for it.
type AgentChange struct {
	Before, After *Agent // Before is nil if the agent is added, and After if it is removed; a move changes the ID

	Changes    []rules.Change // none unless both cards can be read
	NewDomains []string       // the registered domains of its new hosts on which no agent was before
	Checked    string         // "added" or "removed" if scans start or stop checking a card that is there; else empty

	Pin       string // "added", "removed" or "changed"; empty if it is the same, or if there is none
	PinReason string // of the pin after the change, or of the one that is removed; printable
	NewReason bool   // the change brings that reason

	// PinChanges compares the snapshots of the two pins, if one of them does not match its card.
	PinChanges []rules.Change
}

// FileChange is a changed file that is not a checked card, but matters to the agents.
type FileChange struct {
	Path string

	// Role is "config", "baseline", "keys", "pin" (with no checked card), "skills" (declared apart from any card),
	// or "unchecked" (the file holds or makes a card that no scan checks).
	Role    string
	Change  string   // "added", "removed" or "changed"
	Details []string // printable
}

// What can happen to a file or a pin.
const (
	wasAdded   = "added"
	wasRemoved = "removed"
	wasChanged = "changed"
)

// changeOf names the change of something that differs between two versions.
func changeOf(existed, exists bool) string {
	switch {
	case !existed:
		return wasAdded
	case !exists:
		return wasRemoved
	}
	return wasChanged
}

// ReviewSince compares the files on disk with the merge base of HEAD and a revision.
// Each side is read by its own configuration.
func (s *Session) ReviewSince(ctx context.Context, base string) (*Review, error) {
	since, err := s.since(base)
	if err != nil {
		return nil, err
	}
	change, err := since.openChange(ctx)
	if err != nil {
		return nil, err
	}
	return since.reviewChange(ctx, change, s.disk(ctx))
}

// ReviewBetween compares two revisions, each read by its own configuration.
func (s *Session) ReviewBetween(ctx context.Context, from, to string) (*Review, error) {
	since, err := s.since(from)
	if err != nil {
		return nil, err
	}
	earlier, err := s.repo.Commit(ctx, from)
	if err != nil {
		return nil, err
	}
	later, err := s.repo.Commit(ctx, to)
	if err != nil {
		return nil, err
	}
	change := &pendingChange{before: s.repo.Revision(ctx, earlier)}
	if change.paths, err = s.repo.ChangesBetween(ctx, earlier, later); err != nil {
		return nil, err
	}
	review, err := since.reviewChange(ctx, change, s.repo.Revision(ctx, later))
	return review, atRevision(to, err)
}

// HasRevision reports whether git knows a commit by this name.
func (s *Session) HasRevision(ctx context.Context, name string) bool {
	if s.repo == nil {
		return false
	}
	_, err := s.repo.Commit(ctx, name)
	return err == nil
}

// since returns a session whose jobs compare the whole root with an earlier version.
func (s *Session) since(base string) (*Session, error) {
	if s.repo == nil {
		return nil, ErrNeedsGit
	}
	options := s.readingOptions()
	options.Paths = []string{s.paths.Root}
	options.Base = cmp.Or(base, "HEAD")
	return s.with(options), nil
}

// reviewChange describes a change that leads to the files in now.
func (s *Session) reviewChange(ctx context.Context, change *pendingChange, now source.Source) (*Review, error) {
	edited := editedFiles{byPath: map[string]reviewedFile{}}
	change.onRead = edited.review
	j, err := s.startOn(ctx, now, change, nil, configOnly)
	if err != nil {
		return nil, err
	}
	defer j.close()
	r := newReviewer(j.history, edited.byPath)
	files, err := mapInParallel(ctx, slices.Sorted(maps.Keys(j.history.affected)), r.reviewFile)
	if err != nil {
		return nil, err
	}
	review := &Review{}
	usedPins := map[string]bool{}
	for _, file := range files {
		review.Agents = append(review.Agents, file.agents...)
		review.Files = append(review.Files, file.files...)
		for _, pin := range file.pins {
			usedPins[pin] = true
		}
	}
	others, err := r.reviewOtherFiles(usedPins)
	if err != nil {
		return nil, err
	}
	if review.Files, err = r.withoutLinkTargets(append(review.Files, others...)); err != nil {
		return nil, err
	}
	slices.SortStableFunc(review.Files, func(a, b FileChange) int { return cmp.Compare(a.Path, b.Path) })
	slices.SortStableFunc(review.Agents, func(a, b AgentChange) int {
		return cmp.Compare(cmp.Or(a.After, a.Before).ID, cmp.Or(b.After, b.Before).ID)
	})
	return review, j.findNewDomains(ctx, review.Agents)
}
