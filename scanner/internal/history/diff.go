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
	Earlier source.Source
	Paths   []source.Change
	Index   *source.Index // nil unless the change is the staged one
	Base    string        // the revision that the user named; may be empty
	Commit  string        // the id of the commit that Earlier is; empty before the first
	OnRead  FileVisitor   // may be nil
}

// Open compares the index or the disk with HEAD, or with the merge base of HEAD and base.
func Open(ctx context.Context, repo *source.Repo, base string, staged bool) (_ *Pending, err error) {
	p := &Pending{Base: base}
	switch {
	case repo == nil:
		err = workspace.ErrNeedsGit
	case base == "":
		p.Commit, err = repo.HeadCommit(ctx)
	default:
		p.Commit, err = repo.MergeBase(ctx, base)
	}
	if err != nil {
		return nil, err
	}
	if !staged {
		p.Earlier = repo.Revision(ctx, p.Commit)
		p.Paths, err = repo.Changes(ctx, p.Commit)
	} else if p.Index, err = repo.Index(ctx, p.Commit); err == nil {
		p.Earlier, p.Paths = p.Index.Base, p.Index.Changes
	}
	return p, err
}

// Diff is what changed between two versions of the root.
type Diff struct {
	*Pending
	Before, Now      *snapshot.Snapshot
	Changed          map[string]source.Change // by path, as git lists them
	UnseenSubmodules map[string]string        // the changed ones whose new files cannot be read, and why

	ConfigChanged bool        // the change brings the configuration that is in force
	OldPlaces     *pins.Store // today's files, read by the earlier pin patterns; nil unless those still count
}

// configReader returns the configuration that a version holds, or nil if it is broken.
type configReader func(source.Source) *policy.Policy

// diffOf completes git's list with the untracked files of a listing, which may be nil.
// A file that left the index and not the disk is there on both sides.
func diffOf(p *Pending, now *snapshot.Snapshot, disk snapshot.Listing) (*Diff, error) {
	d := &Diff{
		Pending: p, Before: snapshot.New(p.Earlier, now.Policy), Now: now,
		Changed: map[string]source.Change{}, UnseenSubmodules: map[string]string{},
	}
	for _, change := range p.Paths {
		d.Changed[change.Path] = change
	}
	if disk == nil {
		return d, d.findUnseenSubmodules()
	}
	files, err := disk()
	for _, file := range files {
		if file.Untracked {
			tracked, wasTracked := d.Changed[file.Path]
			d.Changed[file.Path] = source.Change{Path: file.Path, Added: !wasTracked, Link: file.Link || tracked.Link}
		}
	}
	return d, cmp.Or(err, d.findUnseenSubmodules())
}

// loadEarlierConfig finds where the cards and pins were, so that a new configuration cannot part them unseen.
// borrowed says that the policy in force comes from a third revision.
func (d *Diff) loadEarlierConfig(configIn configReader, borrowed bool) error {
	current := d.Now.Policy
	edited, err := d.TouchesAny(current.ConfigFiles())
	if err != nil || !edited && !borrowed {
		return err
	}
	earlier := configIn(d.Before.Files)
	if earlier == nil { // the commit that fixes a broken configuration must pass
		d.ConfigChanged = edited
		return source.Context(d.Now.Files).Err()
	}
	if earlier.SameConfig(current) {
		return nil
	}
	d.Before = snapshot.New(d.Before.Files, earlier)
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
	return slices.ContainsFunc(trail, func(step string) bool { return d.Changed[step].Path != "" }), err
}

// TouchesAny is Touches for several paths.
func (d *Diff) TouchesAny(paths []string) (bool, error) {
	touched := map[string]bool{}
	err := d.markTouched(touched, paths)
	return len(touched) > 0, err
}

// markTouched adds to a set those of the paths that the change touches.
func (d *Diff) markTouched(set map[string]bool, paths []string) error {
	for _, path := range paths {
		touched, err := d.Touches(path)
		if err != nil {
			return err
		}
		if touched {
			set[path] = true
		}
	}
	return nil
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

func (d *Diff) anyChange(test func(source.Change) bool) bool {
	for _, change := range d.Changed {
		if test(change) {
			return true
		}
	}
	return false
}

func isLink(change source.Change) bool { return change.Link }

// MayBePin reports whether either version would have a pin at the path.
func (d *Diff) MayBePin(path string) bool {
	return d.Now.Policy.Config.MayBePin(path) || d.Before.Policy.Config.MayBePin(path)
}

// CheckedOnEitherSide reports whether a scan of either version has anything to say about a card in the file.
func (d *Diff) CheckedOnEitherSide(file string) (bool, error) {
	checked, err := d.Now.ChecksAnyOf(d.Now.Target(file))
	if checked || err != nil {
		return checked, err
	}
	return d.Before.ChecksAnyOf(d.Before.Target(file))
}
