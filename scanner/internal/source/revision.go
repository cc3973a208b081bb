package source

import (
	"bytes"
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"

	"cardscan/scanner/internal/parallel"
)

// Revision is the files of a commit, with those of each submodule whose commit is on this machine.
// It reads a tree when it is first looked into, so reading a file costs nothing like the size of the repository.
type Revision struct {
	setting
	commit  string
	top     *repoTop
	staged  map[string]map[string]treeEntry // for an Index: what to change in each folder, by name
	filters *filters

	folder         func(name string) (treeFolder, error) // follows no link; fs.ErrNotExist if name is not a folder
	submoduleNames func(owner *repoTop) (map[string]string, error)
	checkouts      func(owner *Repo) ([]*Repo, error)
}

// treeFolder is a folder of a Revision that has been read.
type treeFolder struct {
	top      *repoTop
	children map[string]treeEntry
}

// repoTop is the top folder of the root's repository, or of a submodule.
type repoTop struct {
	path    string
	version        // its repo is nil if the commit cannot be seen
	unseen  string // then, why
}

type treeEntry struct{ mode, hash string }

// Revision returns the files of a commit, and none for "".
func (r *Repo) Revision(ctx context.Context, commit string) *Revision {
	files := &Revision{
		setting: setting{ctx, r.Root, r}, commit: commit, top: &repoTop{version: version{r, commit}},
		filters: newFilters(ctx),
	}
	files.folder = parallel.MemoErr(files.readFolder)
	files.submoduleNames = parallel.MemoErr(files.readSubmoduleNames)
	files.checkouts = parallel.MemoErr(files.listCheckouts)
	return files
}

func (r *Revision) stat(name string) (entry, error) {
	dir, err := r.folder(parent(name))
	if err != nil {
		return entry{}, err
	}
	child, found := dir.children[path.Base(name)]
	if !found {
		return entry{}, fs.ErrNotExist
	}
	return r.filters.entry(dir.top.version, relative(dir.top.path, name), child), nil
}

func (r *Revision) children(name string) ([]string, error) {
	dir, err := r.folder(name)
	return slices.Collect(maps.Keys(dir.children)), sourceFailure(err)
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
	return dir.top, err
}

func (r *Revision) readFolder(name string) (dir treeFolder, err error) {
	var tree string
	if dir.top, tree, err = r.findTree(name); err == nil {
		dir.children, err = dir.top.repo.readTree(r.ctx, tree)
	}
	if isRefusal(err) {
		err = errors.New("reading a git tree: " + err.Error()) // it is not the fault of one file
	}
	if err == nil && dir.top == r.top {
		applyStaged(dir.children, r.staged[name])
	}
	return dir, err
}

// findTree gives the hash of a folder's tree, which is "" for a folder that has none, and the top that it lies under.
func (r *Revision) findTree(name string) (top *repoTop, tree string, err error) {
	top, commit := r.top, r.commit
	if name != "" {
		holder, err := r.folder(parent(name))
		child := holder.children[path.Base(name)]
		if err != nil || kindOf(child.mode) != folder {
			return nil, "", cmp.Or(err, fs.ErrNotExist)
		}
		if child.mode == modeFolder {
			return holder.top, child.hash, nil
		}
		if top, err = r.findSubmodule(holder.top, name, child.hash); err != nil {
			return nil, "", err
		}
		commit = child.hash
	}
	if top.repo != nil && commit != "" {
		tree, err = top.repo.treeOf(r.ctx, commit)
	}
	return top, tree, err
}

// readTree gives no entries for the hash "", for which the receiver may be nil.
func (r *Repo) readTree(ctx context.Context, hash string) (map[string]treeEntry, error) {
	entries := map[string]treeEntry{}
	if hash == "" {
		return entries, nil
	}
	data, err := r.objects.read(ctx, hash, maxTreeSize)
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
		entries[string(name)] = treeEntry{string(bytes.TrimLeft(mode, "0")), hex.EncodeToString(rest[:hashSize])}
		data = rest[hashSize:]
	}
	return entries, nil
}
