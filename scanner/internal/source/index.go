package source

import (
	"context"
	"maps"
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
	ix.top.commit = "" // so that git searches the index, and takes its attributes from there
	ix.Base.filters = ix.filters

	// A failure of these shows again when a file is read.
	go func() { _, _ = ix.filters.configured(r) }()
	var warming sync.WaitGroup
	warming.Go(func() { _, _ = ix.Base.folder("") })
	atBase := sync.OnceValues(func() (modes, error) { return r.modesAt(ctx, commit) })
	if r.early != nil && existsOnDisk(filepath.Join(r.gitDir, modesCache)) { // read it while git compares
		warming.Go(func() { _, _ = atBase() })
	}
	raw, err := r.stagedSince(ctx, commit)
	warming.Wait()
	if err != nil {
		return nil, err
	}
	ix.documents = sync.OnceValues(func() (modes, error) {
		found, err := atBase()
		if err == nil {
			found.apply(raw)
		}
		return found, err
	})
	ix.stage(raw)
	c := newComparison(ix.Base, ix.Revision)
	err = c.addStored("", raw)
	ix.Changes = c.sorted()
	return ix, err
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

func (ix *Index) list(query Query, found func(File)) error {
	stored := &storedFiles{top: ix.top, query: query, submodules: slices.Clone(ix.stagedSubmodules)}
	if err := ix.addEntries(stored); err != nil {
		return err
	}
	return ix.listStored(stored, found)
}

func (ix *Index) addEntries(stored *storedFiles) error {
	query := stored.query
	if query.Search == nil && slices.Equal(query.Suffixes, []string{cachedSuffix}) {
		documents, err := ix.documents()
		for _, name := range slices.Sorted(maps.Keys(documents)) {
			stored.add([]byte(documents[name]), []byte(name))
		}
		return err
	}
	hasSubmodules, err := Exists(ix, gitmodules)
	if err != nil {
		return err
	}
	var pathspec []string // with one, git drops most names, which is much quicker; but none keeps the submodules
	if !hasSubmodules && query.Search == nil {
		pathspec = suffixPathspec(query.Suffixes)
	}
	return ix.repo.listIndex(ix.ctx, func(e indexEntry) { stored.add(e.mode, e.path) }, pathspec...)
}
