// Package workspace is an open root: its repository, its lock, and the policy that a version of it holds.
package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"

	"cardscan/rules/safetext"
	"cardscan/scanner/internal/config"
	"cardscan/scanner/internal/safefile"
	"cardscan/scanner/internal/source"
	"cardscan/scanner/internal/workdir"
)

// ErrNeedsGit is why there is no earlier version outside a git repository.
var ErrNeedsGit = errors.New("comparing with an earlier version needs git and a git repository")

// Workspace is an open root. It is safe for concurrent use.
type Workspace struct {
	Paths workdir.Paths
	Repo  *source.Repo // nil outside git

	last atomic.Pointer[keptPolicy]
}

// Open finds the root that holds the path argument first, as typed in dir. It reads nothing there yet.
func Open(ctx context.Context, dir, first string) (*Workspace, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return nil, err
	}
	w := &Workspace{Paths: workdir.Paths{Dir: dir}}
	if w.Repo, err = source.Open(ctx, workdir.NearestFolder(w.Paths.Absolute(first))); err != nil {
		return nil, err
	}
	if w.Repo != nil {
		w.Paths.Root = w.Repo.Root
	} else {
		w.Paths.Root = cmp.Or(nearestConfig(dir), dir)
	}
	return w, nil
}

func nearestConfig(dir string) string {
	for ; ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, config.Name)); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

// Close ends the git processes that the workspace keeps.
func (w *Workspace) Close() { w.Repo.Close() }

// Disk returns the files as they are now.
func (w *Workspace) Disk(ctx context.Context) *source.Disk {
	return source.NewDisk(ctx, w.Paths.Root, w.Repo)
}

// Revision returns the files of the commit that git knows by this name.
func (w *Workspace) Revision(ctx context.Context, name string) (*source.Revision, error) {
	if w.Repo == nil {
		return nil, ErrNeedsGit
	}
	commit, err := w.Repo.Commit(ctx, name)
	if err != nil {
		return nil, err
	}
	return w.Repo.Revision(ctx, commit), nil
}

// Write writes a file that the user named. A path under the root cannot be led out of it by a symlink.
func (w *Workspace) Write(ctx context.Context, name string, content safefile.Content) (err error) {
	if path, inside := w.Paths.FromRoot(name); inside {
		err = safefile.Under(w.Disk(ctx)).Stream(path, content)
	} else {
		err = safefile.Write(w.Paths.Absolute(name), content)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", safetext.Printable(name), err)
	}
	return nil
}

// Lock keeps other runs from writing under the root, and at the named files, until unlock is called.
func (w *Workspace) Lock(ctx context.Context, named ...string) (unlock func(), err error) {
	paths := []string{w.Paths.Root}
	for _, name := range named {
		if name != "" {
			paths = append(paths, w.Paths.Absolute(name))
		}
	}
	return safefile.Lock(ctx, paths...)
}

// FileError names the file as the user would.
func (w *Workspace) FileError(path string, err error) error {
	return fmt.Errorf("%s: %w", w.Paths.Show(path), err)
}

// AtRevision says where a faulty file was read, since the copy on disk may be sound. err may be nil.
func AtRevision(revision string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("at %s: %w", safetext.Printable(revision), err)
}

// ReadFile reads a file that the user named. It also follows a link that git has checked out as text.
func ReadFile(ctx context.Context, name string, limit int) ([]byte, error) {
	data, err := source.ReadFile(name, limit)
	if err != nil || !source.MayBeLinkAsText(data) {
		return data, err
	}
	w, err := Open(ctx, filepath.Dir(name), ".")
	if err != nil {
		return nil, err
	}
	defer w.Close()
	path, inside := w.Paths.FromRoot(filepath.Base(name))
	if !inside {
		return data, nil
	}
	return source.Read(w.Disk(ctx), path, limit)
}
