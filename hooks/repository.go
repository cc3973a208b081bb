package hooks

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"cardscan/rules/safetext"
	"cardscan/scanner/git"
)

// repository is a git repository whose hooks are locked against other runs of cardscan.
type repository struct {
	root   string
	gitDir string // the one that all worktrees share
	folder string // where git looks for hooks
	mirror string // where earlier hooks run

	hooksPath, hooksPathScope string // core.hooksPath, and the config that sets it; "" if none does

	lock *flock.Flock
}

func openRepository(ctx context.Context, dir string) (*repository, error) {
	root, err := git.In(ctx, dir, "rev-parse", "--show-toplevel").Output()
	if err != nil {
		return nil, fmt.Errorf("hooks need a git repository: %w", err)
	}
	r := &repository{root: filepath.Clean(root)}
	// git fails when the setting is not there.
	setting, _ := git.In(ctx, dir, "config", "--show-scope", "--get", "core.hooksPath").Output()
	r.hooksPathScope, r.hooksPath, _ = strings.Cut(setting, "\t")
	if r.folder, err = gitPath(ctx, dir, "--git-path", "hooks"); err != nil {
		return nil, err
	}
	if r.gitDir, err = gitPath(ctx, dir, "--git-common-dir"); err != nil {
		return nil, err
	}
	if err := r.checkFolder(); err != nil {
		return nil, err
	}
	absolute, err := filepath.Abs(r.folder)
	if err != nil {
		return nil, err
	}
	r.mirror = filepath.Join(r.folder, "..", filepath.Base(absolute)+keptSuffix)
	return r, r.takeLock(ctx)
}

// checkFolder explains a hooks folder that cannot be made, because a file is in the way.
func (r *repository) checkFolder() error {
	path := r.folder
	for !exists(path) && path != filepath.Dir(path) {
		path = filepath.Dir(path)
	}
	if isFolder(path) {
		return nil
	}
	remedy := `see "git config --show-origin core.hooksPath"`
	switch {
	case path != r.folder && filepath.Base(path) == ".git":
		remedy = `core.hooksPath is relative, and in a linked worktree .git is a file; ` +
			`run "git config --unset core.hooksPath", or set it to a full path`
	case r.hooksPath == "":
		remedy = "remove it"
	}
	return fmt.Errorf("git looks for hooks in %s, which is no folder, so none would run; %s",
		safetext.Printable(r.folder), remedy)
}

// takeLock waits for other runs. The lock's file stays, since removing it would let two runs lock different files.
func (r *repository) takeLock(ctx context.Context) error {
	folder := r.gitDir
	if r.hooksPathScope == "local" && !r.hasRelativeHooksPath() && isFolder(r.folder) {
		folder = r.folder // other repositories may use it too
	}
	r.lock = flock.New(filepath.Join(folder, lockName), flock.SetPermissions(0o644))
	if _, err := r.lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return fmt.Errorf("locking the hooks: %w", err)
	}
	return nil
}

const lockName = ".cardscan-hooks.lock"

func (r *repository) unlock() { _ = r.lock.Unlock() } // it ends with the process in any case

func (r *repository) hasRelativeHooksPath() bool {
	return r.hooksPath != "" && !filepath.IsAbs(r.hooksPath) && !strings.HasPrefix(r.hooksPath, "~")
}

func (r *repository) hasUnguardedWorktrees(ctx context.Context) bool {
	if !r.hasRelativeHooksPath() {
		return false
	}
	list, _ := git.In(ctx, r.root, "worktree", "list", "--porcelain").Output()
	return strings.Contains(list, "\nworktree ")
}

func (r *repository) tracks(ctx context.Context, path string) bool {
	absolute, _ := filepath.Abs(path)
	// git fails for a path outside the work tree.
	listed, _ := git.In(ctx, r.root, "--literal-pathspecs", "ls-files", "--", absolute).Output()
	return listed != ""
}

// removeMirror removes the links that the hook script made, and brings back any file that an earlier hook wrote
// beside itself. The folder stays if it holds something that has no free place to go back to.
func (r *repository) removeMirror() error {
	entries, err := os.ReadDir(r.mirror)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	empty := true
	for _, entry := range entries {
		path := filepath.Join(r.mirror, entry.Name())
		home := filepath.Join(r.folder, entry.Name())
		target, _ := os.Readlink(path)
		switch {
		case filepath.Join(r.mirror, target) == home || slices.Contains(guardedHooks[:], entry.Name()):
			err = os.Remove(path)
		case !exists(home):
			err = os.Rename(path, home)
		default:
			empty = false
		}
		if err != nil {
			return err
		}
	}
	if !empty {
		return nil
	}
	return os.Remove(r.mirror)
}

// gitPath asks git for a path, and gives it as it is reached from the current folder.
func gitPath(ctx context.Context, dir string, args ...string) (string, error) {
	path, err := git.In(ctx, dir, append([]string{"rev-parse"}, args...)...).Output()
	if err != nil || filepath.IsAbs(path) {
		return filepath.Clean(path), err
	}
	dir, err = filepath.EvalSymlinks(filepath.Clean(dir)) // git's ".." starts from the real folder
	return filepath.Join(dir, path), err
}

// exists is true of a dangling link too.
func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}
