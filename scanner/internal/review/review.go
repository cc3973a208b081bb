// Package review says what a change does to the agents, and how two cards differ.
package review

import (
	"cmp"
	"context"
	"slices"

	"cardscan/rules"
	"cardscan/scanner/internal/history"
	"cardscan/scanner/internal/inventory"
	"cardscan/scanner/internal/policy"
	"cardscan/scanner/internal/scan"
	"cardscan/scanner/internal/snapshot"
	"cardscan/scanner/internal/source"
	"cardscan/scanner/internal/workspace"
)

// Review is what a change does to the agents of the whole root. Its paths are from the root.
type Review struct {
	Agents []AgentChange // in order of id
	Files  []FileChange  // in order of path
}

// AgentChange is what a change does to one agent, or to its pin. Signatures are not verified for it.
type AgentChange struct {
	// Before is nil if the agent is added, and After if it is removed. A move changes the ID.
	Before, After *inventory.Agent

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

// Since compares the files on disk with the merge base of HEAD and a revision.
func Since(ctx context.Context, w *workspace.Workspace, options policy.Options, base string) (*Review, error) {
	change, err := history.Open(ctx, w.Repo, cmp.Or(base, "HEAD"), false)
	if err != nil {
		return nil, err
	}
	return reviewChange(ctx, w, options, change, w.Disk(ctx))
}

// Between compares two revisions.
func Between(ctx context.Context, w *workspace.Workspace, options policy.Options, from, to string) (*Review, error) {
	if w.Repo == nil {
		return nil, workspace.ErrNeedsGit
	}
	earlier, err := w.Repo.Commit(ctx, from)
	if err != nil {
		return nil, err
	}
	later, err := w.Repo.Commit(ctx, to)
	if err != nil {
		return nil, err
	}
	change := &history.Pending{Earlier: w.Repo.Revision(ctx, earlier), Base: from, Commit: earlier}
	if change.Paths, err = w.Repo.ChangesBetween(ctx, earlier, later); err != nil {
		return nil, err
	}
	review, err := reviewChange(ctx, w, options, change, w.Repo.Revision(ctx, later))
	return review, workspace.AtRevision(to, err)
}

// reviewChange describes a change that leads to the files in now.
func reviewChange(
	ctx context.Context, w *workspace.Workspace, options policy.Options, change *history.Pending, now source.Source,
) (*Review, error) {
	edited := editedFiles{byPath: map[string]reviewedFile{}}
	change.OnRead = edited.review
	request := scan.Request{Args: snapshot.Args{Paths: []string{w.Paths.Root}}, Policy: options.ConfigOnly()}
	s, err := scan.SelectIn(ctx, w, now, change, request)
	if err != nil {
		return nil, err
	}
	roles := policyRoles(s.History.Before, s.History.Now)
	files, err := reviewAffected(ctx, s.History, roles, edited.byPath)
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
	others, err := reviewOtherFiles(s.History.Reach, roles, usedPins)
	if err != nil {
		return nil, err
	}
	if review.Files, err = withoutLinkTargets(s.History.Reach, append(review.Files, others...)); err != nil {
		return nil, err
	}
	slices.SortStableFunc(review.Files, func(a, b FileChange) int { return cmp.Compare(a.Path, b.Path) })
	slices.SortStableFunc(review.Agents, func(a, b AgentChange) int {
		return cmp.Compare(cmp.Or(a.After, a.Before).ID, cmp.Or(b.After, b.Before).ID)
	})
	return review, findNewDomains(ctx, s, review.Agents)
}
