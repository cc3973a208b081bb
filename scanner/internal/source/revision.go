package source

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"sync"
)

// Revision is the files of a commit, with those of its checked-out submodules. It is only read by path.
type Revision struct {
	repo *Repo

	mu      sync.Mutex
	folders map[string]*treeFolder
}

// treeFolder is a tree object, read when it is first looked into.
type treeFolder struct {
	repo      *Repo
	path      string // in that repository
	hash      string
	submodule bool // hash is a commit of the repository at path
	children  map[string]treeEntry
}

type treeEntry struct{ mode, rawHash []byte }

// Revision returns the files of a commit, and none for "".
func (r *Repo) Revision(commit string) *Revision {
	return &Revision{repo: r, folders: map[string]*treeFolder{"": {repo: r, hash: commit}}}
}

// Empty is a source with no files.
func Empty() Source { return new(Repo).Revision("") }

func (r *Revision) root() string { return r.repo.Root }

// List implements Source. Nothing needs a revision's listing: it is the current one with the changes undone.
func (r *Revision) List(Query, func(File)) error { return errors.ErrUnsupported }

func (r *Revision) load(e entry, limit int) ([]byte, error) { return e.objects.blob(e.hash, limit) }

func (r *Revision) stat(name string) (entry, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.lookup(name)
}

func (r *Revision) lookup(name string) (entry, error) {
	dir := parent(name)
	if r.folders[dir] == nil {
		if _, err := r.lookup(dir); err != nil {
			return entry{}, err
		}
	}
	holder := r.folders[dir]
	if holder == nil {
		return entry{}, fs.ErrNotExist
	}
	if err := holder.read(); err != nil {
		return entry{}, err
	}
	base := name[len(join(dir, "")):]
	child, found := holder.children[base]
	if !found {
		return entry{}, fs.ErrNotExist
	}
	e := entry{kind: kindOf(string(child.mode)), objects: holder.repo.objects, hash: hex.EncodeToString(child.rawHash)}
	if e.kind == folder && r.folders[name] == nil {
		r.folders[name] = &treeFolder{repo: holder.repo, path: join(holder.path, base), hash: e.hash, submodule: string(child.mode) == modeSubmodule}
	}
	return e, nil
}

func (f *treeFolder) read() error {
	if f.children != nil || f.hash == "" {
		return nil
	}
	repo := f.repo
	if f.submodule {
		var err error
		if repo, err = f.repo.submodule(f.path); repo == nil {
			return err
		}
	}
	data, err := repo.objects.tree(f.hash)
	if f.submodule && errors.Is(err, errMissingObject) { // its checkout has not fetched that commit
		f.hash = ""
		return nil
	}
	children, hashSize := map[string]treeEntry{}, len(f.hash)/2
	for err == nil && len(data) > 0 { // "<mode> <name>\x00<hash>"
		head, rest, _ := bytes.Cut(data, []byte{0})
		mode, name, _ := bytes.Cut(head, []byte{' '})
		if len(rest) < hashSize {
			return fmt.Errorf("git tree %s is damaged", f.hash)
		}
		children[string(name)], data = treeEntry{bytes.TrimLeft(mode, "0"), rest[:hashSize]}, rest[hashSize:]
	}
	if err != nil {
		return errors.New("reading a git tree: " + err.Error()) // never a Refusal: it is not the fault of one file
	}
	if f.children = children; f.submodule {
		f.repo, f.path = repo, ""
	}
	return nil
}
