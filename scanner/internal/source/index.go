package source

import (
	"cmp"
	"io/fs"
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
	type submodule struct{ path, old, current string }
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
			submodules = append(submodules, submodule{path, fields[2], fields[3]})
		} else if mode == modeSubmodule {
			submodules = append(submodules, submodule{path, "", fields[3]})
		}
		fields = nil
	}, append(append(args, sides...), "--")...)

	for _, s := range submodules {
		sub, openErr := r.submodule(s.path)
		if err = cmp.Or(err, openErr); err != nil || sub == nil {
			continue
		}
		var old string
		if s.old != "" {
			old, _ = sub.Commit(s.old) // with no old commit to be had, every file is new
		}
		if old, err = sub.orEmptyTree(old); err != nil {
			break
		}
		sides := []string{old, s.current}
		if worktree {
			sides = sides[:1]
		}
		var inside []Change
		inside, err = sub.diff(prefix+s.path+"/", worktree, sides...)
		changes = append(changes, inside...)
	}
	return changes, err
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

// List implements Source. Of a submodule it has the files that changed. A path that is only intended to be added cannot be read.
func (ix *Index) List(query Query, found func(File)) error {
	files, err := ix.listing()
	if query.Suffix != usualSuffix {
		files, err = ix.repo.listStaged(query.Suffix)
	}
	for _, file := range files {
		found(file)
	}
	for _, change := range ix.Changes {
		if now := change.now; now.objects != ix.repo.objects && now.kind != absent && now.kind != folder {
			found(File{Path: change.Path, Link: now.kind == link})
		}
	}
	return err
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
