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
	documents        func() (modes, error)
}

// Index reads the index that git has chosen for this process, and compares it with a commit ("" for none).
func (r *Repo) Index(ctx context.Context, commit string) (*Index, error) {
	ix := &Index{Revision: r.Revision(ctx, commit), Base: r.Revision(ctx, commit)}
	ix.Base.filters = ix.filters

	// A failure of these shows again when a file is read.
	go func() { _, _ = ix.filters.repoFilters(r).configured() }()
	var warming sync.WaitGroup
	warming.Go(func() { _, _ = ix.Base.folder("") })
	atBase := sync.OnceValues(func() (modes, error) { return r.modesAt(ctx, commit) })
	if r.early != nil && existsOnDisk(filepath.Join(r.gitDir, modesCache)) { // read it while git compares
		warming.Go(func() { _, _ = atBase() })
	}
	raw, err := r.stagedSince(ctx, commit)
	warming.Wait()
	ix.documents = sync.OnceValues(func() (modes, error) {
		found, err := atBase()
		if err == nil {
			found.apply(raw)
		}
		return found, err
	})
	if err == nil {
		ix.stage(raw)
		c := newComparison(ctx, ix.Base, ix.Revision)
		err = c.addStored("", raw)
		ix.Changes = c.sorted()
	}
	if err != nil {
		return nil, err
	}
	return ix, nil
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

// List implements Source. A path that is only intended to be added may be listed, but is missing when read.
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
	if query.Search == nil && slices.Equal(query.Suffixes, []string{cachedSuffix}) {
		found, err := ix.documents()
		return found.stored(query), err
	}
	hasSubmodules, err := Exists(ix, gitmodules)
	if err != nil {
		return storedFiles{}, err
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
