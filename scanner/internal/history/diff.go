package history

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"cardscan/rules"
	"cardscan/scanner/internal/pins"
	"cardscan/scanner/internal/policy"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/snapshot"
	"cardscan/scanner/internal/source"
	"cardscan/scanner/internal/workspace"
)

// Pending is what git says about a change, before any file is read.
type Pending struct {
	Before source.Source
	Paths  []source.Change
	Index  *source.Index // nil unless the change is the staged one; the caller closes it
	Base   string        // the revision that the user named; may be empty
	Commit string        // the id of the commit that Before is; empty before the first
	OnRead FileVisitor   // may be nil
}

// Open compares the index or the disk with HEAD, or with the merge base of HEAD and base.
func Open(ctx context.Context, repo *source.Repo, base string, staged bool) (*Pending, error) {
	if repo == nil {
		return nil, workspace.ErrNeedsGit
	}
	commit, err := baseCommit(ctx, repo, base)
	if err != nil {
		return nil, err
	}
	if !staged {
		paths, err := repo.Changes(ctx, commit)
		return &Pending{Before: repo.Revision(ctx, commit), Paths: paths, Base: base, Commit: commit}, err
	}
	index, err := repo.Index(ctx, commit)
	if err != nil {
		return nil, err
	}
	return &Pending{Before: index.Base, Paths: index.Changes, Index: index, Base: base, Commit: commit}, nil
}

func baseCommit(ctx context.Context, repo *source.Repo, base string) (string, error) {
	if base != "" {
		return repo.MergeBase(ctx, base)
	}
	return repo.HeadCommit(ctx)
}

// Diff is what changed between two versions of the root.
type Diff struct {
	Before, Now *snapshot.Snapshot
	Changed     map[string]source.Change // by path, as git lists them
	Base        string                   // see Pending.Base
	Commit      string                   // see Pending.Commit

	ConfigChanged bool        // the change brings the configuration that is in force
	OldPlaces     *pins.Store // today's files, read by the earlier pin patterns; nil unless those still count
}

// configReader returns the configuration that a version holds, or nil if it is broken.
type configReader func(source.Source) *policy.Policy

// changedPaths completes git's list with the untracked files of a listing, which may be nil.
// A file that left the index and not the disk is there on both sides.
func changedPaths(listed []source.Change, disk snapshot.Listing) (map[string]source.Change, error) {
	changed := map[string]source.Change{}
	for _, change := range listed {
		changed[change.Path] = change
	}
	if disk == nil {
		return changed, nil
	}
	files, err := disk()
	for _, file := range files {
		if file.Untracked {
			tracked, wasTracked := changed[file.Path]
			changed[file.Path] = source.Change{Path: file.Path, Added: !wasTracked, Link: file.Link || tracked.Link}
		}
	}
	return changed, err
}

// loadEarlierConfig finds where the cards and pins were, so that a new configuration cannot part them unseen.
// borrowed says that the policy in force comes from a third revision.
func (d *Diff) loadEarlierConfig(ctx context.Context, configIn configReader, borrowed bool) error {
	current := d.Now.Policy
	edited, err := d.TouchesAny(current.ConfigFiles())
	if err != nil || !edited && !borrowed {
		return err
	}
	earlier := configIn(d.Before.Files)
	if earlier == nil { // the commit that fixes a broken configuration must pass
		d.ConfigChanged = edited
		return ctx.Err()
	}
	if earlier.SameConfig(current) {
		return nil
	}
	d.Before = snapshot.New(ctx, d.Before.Files, earlier)
	d.ConfigChanged = !borrowed
	if own := configIn(d.Now.Files); borrowed && own != nil {
		d.ConfigChanged = own.SameConfig(current)
	}
	if !d.ConfigChanged { // the policy's revision has changed it, and this branch still has its pins where they were
		d.OldPlaces = pins.NewStore(d.Now.Files, earlier.Config)
	}
	return nil
}

// Touches reports whether the change alters what reading a path gives, through links too.
func (d *Diff) Touches(path string) (bool, error) {
	if !filepath.IsLocal(path) {
		return false, nil
	}
	trail, err := source.Trail(d.Now.Files, path)
	return slices.ContainsFunc(trail, func(step string) bool {
		_, changed := d.Changed[step]
		return changed
	}), err
}

// TouchesAny is touches for several paths.
func (d *Diff) TouchesAny(paths []string) (bool, error) {
	for _, path := range paths {
		if touched, err := d.Touches(path); touched || err != nil {
			return touched, err
		}
	}
	return false, nil
}

// anyChangeHolds tests the changed files, as they are and as they were. A file that cannot be read is a match.
func (d *Diff) anyChangeHolds(test func(path string, data []byte) bool) (bool, error) {
	for path := range d.Changed {
		for _, files := range [...]source.Source{d.Now.Files, d.Before.Files} {
			data, readErr := source.Read(files, path, rules.MaxCardSize)
			refusal, err := reader.RefusalOf(readErr)
			if err != nil || refusal != "" || readErr == nil && test(path, data) {
				return true, err
			}
		}
	}
	return false, nil
}

func (d *Diff) changesLink() bool {
	for _, change := range d.Changed {
		if change.Link {
			return true
		}
	}
	return false
}

// UnseenSubmodules gives the reason for each changed submodule whose new files cannot be read.
func (d *Diff) UnseenSubmodules() (map[string]string, error) {
	hidden := map[string]string{}
	for path, change := range d.Changed {
		if !change.Submodule {
			continue
		}
		now, nowErr := source.Unseen(d.Now.Files, path)
		before, beforeErr := source.Unseen(d.Before.Files, path)
		if err := cmp.Or(nowErr, beforeErr); err != nil {
			return nil, err
		}
		if now != "" || before == "" { // if both can be read, the checkout is still at the earlier commit
			hidden[path] = cmp.Or(now, change.Why)
		}
	}
	return hidden, nil
}

// CheckedOnEitherSide reports whether a scan of either version has anything to say about a card in the file.
func (d *Diff) CheckedOnEitherSide(file string) (bool, error) {
	checked, err := d.Now.ChecksAnyOf(d.Now.Target(file))
	if checked || err != nil {
		return checked, err
	}
	return d.Before.ChecksAnyOf(d.Before.Target(file))
}
