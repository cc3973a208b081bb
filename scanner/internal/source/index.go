package source

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"sync"
)

// Index is what the next commit would hold: an earlier commit with the staged changes laid over it.
// That costs as much as the change is large, where reading the index costs as much as the repository is.
type Index struct {
	*Revision
	Base    *Revision // the earlier commit
	Changes []Change  // from Base, in order of path

	stagedSubmodules []string
	early            func() (storedFiles, error) // the listing of earlySuffix, which starts beside the diff
	earlySubmodules  bool                        // that listing has the submodules
	stopEarly        context.CancelFunc
}

// earlySuffix is what nearly every scan that lists the index asks for.
const earlySuffix = ".json"

// Index reads the index that git has chosen for this process, and compares it with a commit ("" for none).
func (r *Repo) Index(ctx context.Context, commit string) (*Index, error) {
	base, err := r.orEmptyTree(ctx, commit)
	if err != nil {
		return nil, err
	}
	ix := &Index{Revision: r.Revision(ctx, commit), Base: r.Revision(ctx, commit)}
	ix.Base.filters = ix.filters
	ix.startEarlyListing(ctx)

	// A failure of these shows again when a file is read.
	go func() { _, _ = ix.filters.repoFilters(r).configured() }()
	var warming sync.WaitGroup
	warming.Go(func() { _, _ = ix.Base.folder("") })
	raw, err := r.diff(ctx, "--cached", "--ignore-submodules=none", base)
	warming.Wait()
	if err == nil {
		ix.stage(raw)
		c := newComparison(ctx, ix.Base, ix.Revision)
		err = c.addStored("", raw)
		ix.Changes = c.sorted()
	}
	if err != nil {
		ix.Close()
		return nil, err
	}
	return ix, nil
}

func (ix *Index) startEarlyListing(ctx context.Context) {
	ctx, ix.stopEarly = context.WithCancel(ctx)
	ix.earlySubmodules = existsOnDisk(filepath.Join(ix.repo.Root, gitmodules)) // a guess at what is staged
	ix.early = sync.OnceValues(func() (storedFiles, error) {
		return ix.listIndex(ctx, Query{Suffixes: []string{earlySuffix}}, ix.earlySubmodules)
	})
	go func() { _, _ = ix.early() }() // a failure shows again when the result is asked for
}

// Close stops the early listing, if it still runs. It does not wait. The receiver may be nil.
func (ix *Index) Close() {
	if ix != nil {
		ix.stopEarly()
	}
}

// stage notes what to change in each folder of the earlier commit when that is read.
func (ix *Index) stage(changes []rawChange) {
	ix.staged = map[string]map[string]treeEntry{}
	set := func(name string, e treeEntry) {
		dir := parent(name)
		if ix.staged[dir] == nil {
			ix.staged[dir] = map[string]treeEntry{}
		}
		ix.staged[dir][path.Base(name)] = e
	}
	for _, change := range changes {
		set(change.path, change.after)
		if change.after.mode == modeSubmodule {
			ix.stagedSubmodules = append(ix.stagedSubmodules, change.path)
		}
	}
	// The folders come last: one may take the name of a deleted file.
	for _, change := range changes {
		for dir := parent(change.path); dir != "" && change.after.mode != modeNone; dir = parent(dir) {
			set(dir, treeEntry{mode: modeFolder})
		}
	}
}

// applyStaged changes the entries of one folder.
func applyStaged(children, staged map[string]treeEntry) {
	for name, e := range staged {
		switch {
		case e.mode == modeNone:
			delete(children, name)
		case e.mode == modeFolder && children[name].mode == modeFolder: // it keeps the files that it had
		default:
			children[name] = e
		}
	}
}

// List implements Source. A path that is only intended to be added is listed, but missing when read.
func (ix *Index) List(ctx context.Context, query Query, found func(File)) error {
	return listAndFetch(ctx, ix, query, found, ix.list)
}

func (ix *Index) list(ctx context.Context, query Query, found func(File)) error {
	stored, err := ix.storedFor(ctx, query)
	if err != nil {
		return err
	}
	submodules := slices.Concat(stored.submodules, ix.stagedSubmodules)
	slices.Sort(submodules)
	stored.submodules = slices.Compact(submodules)
	return ix.listStored(ctx, &repoTop{repo: ix.repo}, stored, query, found)
}

func (ix *Index) storedFor(ctx context.Context, query Query) (storedFiles, error) {
	hasSubmodules, err := Exists(ix, gitmodules)
	if err != nil {
		return storedFiles{}, err
	}
	asksForEarly := query.Search == nil && slices.Equal(query.Suffixes, []string{earlySuffix})
	if asksForEarly && (ix.earlySubmodules || !hasSubmodules) {
		if stored, err := ix.early(); err == nil {
			return stored, nil
		}
	}
	return ix.listIndex(ctx, query, hasSubmodules)
}

// listIndex lets git drop most names if it can, which is much quicker. But no pathspec keeps the submodules.
func (ix *Index) listIndex(ctx context.Context, query Query, hasSubmodules bool) (storedFiles, error) {
	var pathspec []string
	if !hasSubmodules && query.Search == nil {
		pathspec = suffixPathspec(query.Suffixes)
	}
	var stored storedFiles
	err := ix.repo.listIndex(ctx, func(e indexEntry) { stored.add(query, "", e.mode, e.path) }, pathspec...)
	return stored, err
}
