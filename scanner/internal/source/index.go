package source

import (
	"io/fs"
	"slices"
	"strings"
	"sync"
)

// Change is a path that differs from an earlier commit.
type Change struct {
	Path           string
	Added, Deleted bool
	Link           bool // it is or was a symlink

	now entry
}

// Changes compares the working tree's tracked files with a commit, or with nothing for "".
func (r *Repo) Changes(commit string) ([]Change, error) {
	commit, err := r.orEmptyTree(commit)
	if err != nil {
		return nil, err
	}
	return r.diff("", true, commit)
}

func (r *Repo) orEmptyTree(commit string) (string, error) {
	if commit != "" {
		return commit, nil
	}
	return r.git("hash-object", "-t", "tree", "--stdin")
}

// diff lists what git diff does, with the changes inside each checked-out submodule.
func (r *Repo) diff(prefix string, worktree bool, sides ...string) ([]Change, error) {
	var changes []Change
	var submodules []submodule
	var fields []string // of ":<old mode> <new mode> <old hash> <new hash> <status>", which the path follows
	args := []string{"diff", "--raw", "-z", "--no-abbrev", "--no-renames", "--no-relative", "--no-color", "--no-ext-diff", "--ignore-submodules=untracked"}
	err := r.records(func(record []byte) {
		if len(fields) != 5 {
			fields = strings.Fields(strings.TrimPrefix(string(record), ":"))
			return
		}
		oldMode, mode, path := fields[0], fields[1], string(record)
		now := entry{kind: kindOf(mode), objects: r.objects, hash: fields[3]}
		if fields[4] == "U" {
			now.kind = conflicted
		}
		changes = append(changes, Change{prefix + path, oldMode == modeNone, now.kind == absent, oldMode == modeLink || mode == modeLink, now})
		if mode == modeSubmodule && oldMode == modeSubmodule {
			submodules = append(submodules, submodule{path: path, old: fields[2], current: fields[3]})
		} else if mode == modeSubmodule {
			submodules = append(submodules, submodule{path: path, current: fields[3]})
		}
		fields = nil
	}, append(append(args, sides...), "--")...)
	if err != nil {
		return nil, err
	}
	inside, err := r.diffSubmodules(prefix, worktree, submodules)
	return append(changes, inside...), err
}

// submodule is a path with the commits that it had and has.
type submodule struct {
	path, old, current string
	optional           bool // it is left out if its checkout has not fetched the current commit
}

func (r *Repo) diffSubmodules(prefix string, worktree bool, submodules []submodule) ([]Change, error) {
	var changes []Change
	for _, s := range submodules {
		sub, err := r.submodule(s.path)
		if err != nil {
			return nil, err
		}
		if sub == nil || s.optional && !sub.has(s.current) {
			continue
		}
		if s.old == "" || !sub.has(s.old) { // every file is new
			if s.old, err = sub.orEmptyTree(""); err != nil {
				return nil, err
			}
		}
		sides := []string{s.old, s.current}
		if worktree {
			sides = sides[:1]
		}
		inside, err := sub.diff(prefix+s.path+"/", worktree, sides...)
		if err != nil {
			return nil, err
		}
		changes = append(changes, inside...)
	}
	return changes, nil
}

func (r *Repo) has(commit string) bool {
	_, err := r.Commit(commit)
	return err == nil
}

// Index is what the next commit would hold: an earlier commit with the staged changes laid over it.
// That costs as much as the change is large, where reading the index costs as much as the repository is.
type Index struct {
	*Revision
	Changes []Change

	staged  map[string]entry
	listing func() ([]File, error) // of the names that end in usualSuffix
}

const usualSuffix = ".json"

// Index reads the index that git has chosen for this process, against base, which is the files of commit.
func (r *Repo) Index(commit string, base *Revision) (*Index, error) {
	ix := &Index{Revision: base, staged: map[string]entry{}}
	ix.listing = sync.OnceValues(func() ([]File, error) { return r.listStaged(usualSuffix) })
	var warming sync.WaitGroup // a failure shows again when the result is asked for
	defer warming.Wait()
	warming.Go(func() { _, _ = ix.listing() })
	warming.Go(func() { _, _ = base.stat(".") })

	sides := []string{"--cached"}
	if commit != "" {
		sides = append(sides, commit)
	}
	var err error
	ix.Changes, err = r.diff("", false, sides...)
	for _, change := range ix.Changes {
		if _, seen := ix.staged[change.Path]; !seen || !change.Deleted {
			ix.staged[change.Path] = change.now
		}
		if !change.Deleted {
			addFolders(ix.staged, change.Path)
		}
	}
	return ix, err
}

func (r *Repo) listStaged(suffix string) ([]File, error) {
	var pathspec []string
	if suffix == usualSuffix {
		pathspec = []string{":(icase)*" + suffix}
	}
	var files []File
	err := r.listIndex(func(e indexEntry) {
		if string(e.mode) != modeSubmodule {
			files = append(files, File{Path: string(e.path), Link: string(e.mode) == modeLink})
		}
	}, pathspec...)
	return files, err
}

// List implements Source. A path that is only intended to be added cannot be read.
func (ix *Index) List(query Query, found func(File)) error {
	files, err := ix.listing()
	if query.Suffix != usualSuffix {
		files, err = ix.repo.listStaged(query.Suffix)
	}
	for _, file := range files {
		found(file)
	}
	inSubmodules := slices.Clone(ix.Changes)
	if query.Unchanged && err == nil {
		var all []Change
		all, err = ix.submoduleFiles()
		inSubmodules = append(inSubmodules, slices.DeleteFunc(all, func(file Change) bool { return ix.staged[file.Path].kind != absent })...)
	}
	for _, change := range inSubmodules {
		if now := change.now; now.objects != ix.repo.objects && now.kind != absent && now.kind != folder {
			found(File{Path: change.Path, Link: now.kind == link})
		}
	}
	return err
}

// submoduleFiles lists all that the checked-out submodules hold at their staged commits, as if it were new.
func (ix *Index) submoduleFiles() ([]Change, error) {
	if has, err := Exists(ix, ".gitmodules"); !has || err != nil {
		return nil, err
	}
	var submodules []submodule
	err := ix.repo.listIndex(func(e indexEntry) {
		if string(e.mode) == modeSubmodule {
			submodules = append(submodules, submodule{path: string(e.path), current: string(e.hash), optional: true})
		}
	})
	if err != nil {
		return nil, err
	}
	return ix.repo.diffSubmodules("", false, submodules)
}

func (ix *Index) stat(name string) (entry, error) {
	e, staged := ix.staged[name]
	switch {
	case !staged:
		return ix.Revision.stat(name)
	case e.kind == absent:
		return e, fs.ErrNotExist
	}
	return e, nil
}
