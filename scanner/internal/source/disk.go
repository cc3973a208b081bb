package source

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"cardscan/rules/safetext"
	"cardscan/scanner/internal/parallel"
)

// Disk is the files under a folder. With a repository, git says which of them count.
type Disk struct {
	setting
	top     *checkout // nil outside git
	filters *filters

	checkoutAt func(dir string) *checkout           // whose top is that folder, or nil
	patternsIn func(dir string) []gitignore.Pattern // those in force in that folder
	gitIgnores func(name string) (bool, error)

	mu      sync.Mutex
	folders map[string]bool // the paths known to be real folders; a sync.Map this large slows the collector
}

// NewDisk reads the folder dir, whose path has no links in it. repo may be nil.
func NewDisk(ctx context.Context, dir string, repo *Repo) *Disk {
	d := &Disk{setting: setting{ctx, dir, repo}, filters: newFilters(ctx), folders: map[string]bool{}}
	d.top = d.newCheckout(repo, "")
	d.checkoutAt = parallel.Memo(func(dir string) *checkout { return d.newCheckout(repo.checkedOut(dir), dir) })
	d.patternsIn = parallel.Memo(d.readPatterns)
	d.gitIgnores = parallel.MemoErr(func(name string) (bool, error) {
		ignored, err := repo.Ignored(ctx, []string{name})
		return len(ignored) > 0, err
	})
	return d
}

func (d *Disk) native(name string) string {
	return d.root + string(filepath.Separator) + filepath.FromSlash(name)
}

func (d *Disk) noteFolder(name string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.folders[name] = true
}

func (d *Disk) knownFolder(name string) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.folders[name]
}

func (d *Disk) stat(name string) (entry, error) {
	if d.knownFolder(name) {
		return entry{kind: folder}, nil
	}
	file := d.native(name)
	info, err := os.Lstat(file)
	switch {
	case isMissing(err):
		hidden, err := d.outsideSparse(parent(name))
		if err != nil {
			return entry{}, err
		}
		return hidden.stat(name)
	case err != nil:
		return entry{}, refuse(err)
	case info.IsDir():
		d.noteFolder(name)
		return entry{kind: folder}, nil
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(file)
		return inMemory(link, []byte(target)), refuse(err)
	case info.Mode().IsRegular():
		return d.statRegular(name, file, info.Size())
	}
	return entry{kind: special}, nil
}

// statRegular tells a file from a link that git has checked out as text, as it does under core.symlinks=false.
// Only a short file that looks like a path is worth asking git about.
func (d *Disk) statRegular(name, file string, size int64) (entry, error) {
	unread := entry{kind: regular, read: func(limit int) ([]byte, error) { return readRegular(file, size, limit) }}
	if d.top == nil || size == 0 || size > longestPath {
		return unread, nil
	}
	data, err := unread.read(longestPath)
	if err != nil {
		return unread, nil // reading it will tell why
	}
	if MayBeLinkAsText(data) {
		if isLink, err := d.checkoutOf(name).isLinkAsText(name); isLink || err != nil {
			return inMemory(link, data), err
		}
	}
	return inMemory(regular, data), nil
}

const longestPath = 1 << 10

// MayBeLinkAsText reports whether a file's content looks like a path.
func MayBeLinkAsText(data []byte) bool {
	return len(data) > 0 && len(data) <= longestPath && !bytes.ContainsAny(data, "\n\"\x00")
}

func (d *Disk) children(dir string) ([]string, error) {
	files, err := d.readDir(dir)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, file := range files {
		names = append(names, file.Name())
	}
	hidden, err := d.outsideSparse(dir)
	return append(names, hidden.names[dir]...), err
}

// readDir leaves out git's own folder. A missing folder is empty.
func (d *Disk) readDir(dir string) ([]fs.DirEntry, error) {
	files, err := os.ReadDir(d.native(dir))
	if isMissing(err) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("the folder %s: %w", safetext.Printable(cmp.Or(dir, ".")), WithoutPath(err))
	}
	return slices.DeleteFunc(files, func(file fs.DirEntry) bool { return file.Name() == ".git" }), nil
}

func (d *Disk) unseen(dir string) (string, error) {
	if d.top == nil {
		return "", nil
	}
	// Reading the index costs as much as the repository is large, so first look for a sign of a submodule.
	owner := d.checkoutOf(dir)
	if !owner.hasSubmodules && !isEmptyFolder(d.native(dir)) {
		return "", nil
	}
	index, err := owner.index()
	if err != nil || !index.submodules[dir] || d.checkoutAt(dir) != nil {
		return "", err
	}
	return notCheckedOut(dir), nil
}

// isEmptyFolder reads one name at most, since the folder may have a great many.
func isEmptyFolder(name string) bool {
	if info, err := os.Lstat(name); err != nil || !info.IsDir() {
		return false
	}
	dir, err := os.Open(name)
	if err != nil {
		return false
	}
	defer func() { _ = dir.Close() }()
	_, err = dir.Readdirnames(1)
	return errors.Is(err, io.EOF)
}
