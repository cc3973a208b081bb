package source

import (
	"bytes"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"sync"
)

// Revision is the files of a commit, with those of each submodule whose commit is on this machine.
// It reads a tree when it is first looked into, so reading a file costs nothing like the size of the repository.
type Revision struct {
	ctx     context.Context
	repo    *Repo
	commit  string
	staged  map[string]map[string]treeEntry // for an Index: what to change in each folder, by name
	filters *filters

	mu      sync.Mutex
	folders map[string]*treeFolder
}

// treeFolder is a folder of a Revision that has been read.
type treeFolder struct {
	top      *repoTop
	children map[string]treeEntry
}

// repoTop is the top folder of the root's repository, or of a submodule.
type repoTop struct {
	path   string
	commit string
	repo   *Repo  // nil if the commit cannot be seen
	unseen string // then, why

	submodules *submoduleFinder // made when first needed
}

type treeEntry struct{ mode, hash string }

// Revision returns the files of a commit, and none for "".
func (r *Repo) Revision(ctx context.Context, commit string) *Revision {
	return &Revision{ctx: ctx, repo: r, commit: commit, filters: newFilters(ctx), folders: map[string]*treeFolder{}}
}

func (r *Revision) root() string             { return r.repo.Root }
func (r *Revision) context() context.Context { return r.ctx }
func (r *Revision) repository() *Repo        { return r.repo }

func (r *Revision) stat(name string) (entry, error) {
	dir, err := r.folder(parent(name))
	if err != nil {
		return entry{}, err
	}
	child, found := dir.children[path.Base(name)]
	if !found {
		return entry{}, fs.ErrNotExist
	}
	v := version{dir.top.repo, dir.top.commit}
	if r.staged != nil && dir.top.path == "" {
		v.commit = ""
	}
	return r.filters.entry(v, relative(dir.top.path, name), child), nil
}

func (r *Revision) children(name string) ([]string, error) {
	dir, err := r.folder(name)
	if err != nil {
		return nil, sourceFailure(err)
	}
	return slices.Collect(maps.Keys(dir.children)), nil
}

func (r *Revision) unseen(name string) (string, error) {
	dir, err := r.folder(name)
	if err != nil {
		return "", sourceFailure(err)
	}
	return dir.top.unseen, nil
}

// submodule returns the top of the submodule at that path.
func (r *Revision) submodule(name string) (*repoTop, error) {
	dir, err := r.folder(name)
	if errors.Is(err, fs.ErrNotExist) || err == nil && dir.top.path != name {
		return &repoTop{path: name, unseen: notCheckedOut(name)}, nil // its commit is in conflict, or not yet staged
	}
	if err != nil {
		return nil, err
	}
	return dir.top, nil
}

// folder returns fs.ErrNotExist if name is not a folder. It follows no link.
func (r *Revision) folder(name string) (*treeFolder, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.cachedFolder(name)
}

func (r *Revision) cachedFolder(name string) (*treeFolder, error) {
	if dir := r.folders[name]; dir != nil {
		return dir, nil
	}
	dir, err := r.readFolder(name)
	if isRefusal(err) {
		err = errors.New("reading a git tree: " + err.Error()) // it is not the fault of one file
	}
	if err != nil {
		return nil, err
	}
	if dir.top.path == "" {
		applyStaged(dir.children, r.staged[name])
	}
	r.folders[name] = dir
	return dir, nil
}

func (r *Revision) readFolder(name string) (*treeFolder, error) {
	if name == "" {
		return r.readTop(&repoTop{repo: r.repo, commit: r.commit})
	}
	holder, err := r.cachedFolder(parent(name))
	if err != nil {
		return nil, err
	}
	child := holder.children[path.Base(name)]
	switch child.mode {
	case modeFolder:
		return r.readTree(holder.top, child.hash)
	case modeSubmodule:
		top, err := r.findSubmodule(holder.top, name, child.hash)
		if err != nil {
			return nil, err
		}
		return r.readTop(top)
	}
	return nil, fs.ErrNotExist
}

func (r *Revision) findSubmodule(owner *repoTop, name, commit string) (*repoTop, error) {
	if owner.submodules == nil {
		names, err := r.readSubmoduleNames(owner)
		if err != nil {
			return nil, err
		}
		owner.submodules = &submoduleFinder{owner: owner.repo, names: names}
	}
	inOwner := relative(owner.path, name)
	repo, err := owner.submodules.find(r.ctx, inOwner, commit)
	top := &repoTop{path: name, commit: commit, repo: repo}
	if repo == nil && owner.repo.checkedOut(inOwner) == nil {
		top.unseen = notCheckedOut(name)
	} else if repo == nil {
		top.unseen = notFetched(name, commit)
	}
	return top, err
}

func (r *Revision) readSubmoduleNames(owner *repoTop) (map[string]string, error) {
	const limit = 16 << 20
	file, found := r.folders[owner.path].children[gitmodules]
	if !found || kindOf(file.mode) != regular {
		return nil, nil
	}
	text, err := owner.repo.objects.read(r.ctx, file.hash, limit)
	return submoduleNames(text), sourceFailure(err)
}

func (r *Revision) readTop(top *repoTop) (*treeFolder, error) {
	if top.repo == nil || top.commit == "" {
		return r.readTree(top, "")
	}
	tree, err := top.repo.treeOf(r.ctx, top.commit)
	if err != nil {
		return nil, err
	}
	return r.readTree(top, tree)
}

// readTree gives an empty folder for the hash "".
func (r *Revision) readTree(top *repoTop, hash string) (*treeFolder, error) {
	dir := &treeFolder{top: top, children: map[string]treeEntry{}}
	if hash == "" {
		return dir, nil
	}
	data, err := top.repo.objects.read(r.ctx, hash, maxTreeSize)
	if err != nil {
		return nil, err
	}
	// go-git's decoder knows only SHA-1. Each entry is "<mode> <name>\x00<hash in binary>".
	hashSize := hex.DecodedLen(len(hash))
	for len(data) > 0 {
		head, rest, _ := bytes.Cut(data, []byte{0})
		mode, name, _ := bytes.Cut(head, []byte{' '})
		if len(rest) < hashSize {
			return nil, fmt.Errorf("git tree %s is damaged", hash)
		}
		dir.children[string(name)] = treeEntry{string(bytes.TrimLeft(mode, "0")), hex.EncodeToString(rest[:hashSize])}
		data = rest[hashSize:]
	}
	return dir, nil
}
