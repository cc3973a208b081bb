package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"cardscan/scanner/git"
)

// Repo is a git repository. git names the objects, because only git is right in every state of an index.
type Repo struct {
	Root string

	gitDir    string
	commonDir string // differs from gitDir in a linked worktree
	env       []string
	objects   *objects
	family    *family
	early     *Early // may be nil
}

// family is what a repository shares with all the repositories inside it.
type family struct {
	batches [maxBatches]batchSlot

	mu    sync.Mutex
	inner map[location]*Repo
}

// location is where a repository's work tree and its git folder are.
type location struct{ root, gitDir string }

// outsideGit is what git says when no folder above holds a repository. A broken repository gets another message.
const outsideGit = "not a git repository (or any"

// Open finds the repository that holds dir. It returns nil outside one, and where there is no git.
// The context only bounds this call.
func Open(ctx context.Context, dir string) (*Repo, error) {
	env, err := gitEnvironment()
	if err != nil {
		return nil, err
	}
	if os.Getenv("GIT_DIR") != "" && os.Getenv("GIT_WORK_TREE") == "" {
		dir, err = os.Getwd() // git then takes the current folder for the top
		if err != nil {
			return nil, err
		}
	}
	r := &Repo{Root: dir, env: env, family: &family{inner: map[location]*Repo{}}}
	out, err := r.git(ctx, "rev-parse", "--show-toplevel", "--absolute-git-dir", "--git-common-dir")
	if errors.Is(err, exec.ErrNotFound) || err != nil && strings.Contains(err.Error(), outsideGit) {
		return nil, nil
	}
	lines := strings.Split(out, "\n")
	if err != nil || len(lines) != 3 {
		return nil, cmp.Or(err, errors.New("git rev-parse gave an answer that cardscan cannot read"))
	}
	r.Root = filepath.Clean(lines[0])
	r.gitDir = filepath.Clean(lines[1])
	r.commonDir = absoluteFrom(dir, lines[2])
	r.objects = &objects{repo: r, slot: &r.family.batches[0], keepOpen: true}
	return r, nil
}

// gitEnvironment keeps a hook's environment, which says which index is meant.
// It drops the pathspec settings, which are for the user's own commands.
func gitEnvironment() ([]string, error) {
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "GIT_") && strings.Contains(variable, "_PATHSPECS=")
	})
	for _, name := range [...]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR"} {
		if value := os.Getenv(name); value != "" {
			absolute, err := filepath.Abs(value)
			if err != nil {
				return nil, err
			}
			env = append(env, name+"="+absolute)
		}
	}
	return append(env, "LC_ALL=C", "GIT_NO_REPLACE_OBJECTS=1", "GIT_OPTIONAL_LOCKS=0"), nil
}

func absoluteFrom(dir, name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(dir, name)
}

func (r *Repo) native(path string) string { return filepath.Join(r.Root, filepath.FromSlash(path)) }

// Close ends the processes and closes the files that the repository keeps. The receiver may be nil.
func (r *Repo) Close() {
	if r == nil {
		return
	}
	for i := range r.family.batches {
		r.family.batches[i].close()
	}
	r.objects.close()
}

// HeadCommit is the commit that is checked out, or "" before the first commit.
func (r *Repo) HeadCommit(ctx context.Context) (string, error) {
	if r.early != nil {
		return r.early.head()
	}
	hash, err := r.git(ctx, "rev-parse", "--verify", "--quiet", "HEAD")
	if git.AnsweredNo(err) {
		return "", nil
	}
	return hash, err
}

// Commit resolves a revision.
func (r *Repo) Commit(ctx context.Context, revision string) (string, error) {
	hash, err := r.git(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	if git.AnsweredNo(err) {
		return "", fmt.Errorf("unknown revision %q; in a shallow clone, fetch it first (fetch-depth: 0)", revision)
	}
	return hash, err
}

// MergeBase is the last commit that the revision and HEAD have in common.
func (r *Repo) MergeBase(ctx context.Context, revision string) (string, error) {
	commit, err := r.Commit(ctx, revision)
	if err != nil {
		return "", err
	}
	base, err := r.git(ctx, "merge-base", commit, "HEAD")
	if git.AnsweredNo(err) {
		const remedy = `in a shallow clone, run "git fetch --unshallow" or set fetch-depth: 0`
		return "", fmt.Errorf("%q and HEAD have no merge base; %s", revision, remedy)
	}
	return base, err
}

// MergeHeads lists the commits that are being merged into HEAD, if a merge is in progress.
func (r *Repo) MergeHeads(ctx context.Context) ([]string, error) {
	text, err := os.ReadFile(filepath.Join(r.gitDir, "MERGE_HEAD"))
	if err == nil {
		return strings.Fields(string(text)), nil
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("git's MERGE_HEAD: %w", WithoutPath(err))
	}
	// git writes that file only after pre-merge-commit has run. Until then it sets GITHEAD_<commit>=<branch>.
	var heads []string
	for _, variable := range r.env {
		name, _, _ := strings.Cut(variable, "=")
		if hash, found := strings.CutPrefix(name, "GITHEAD_"); found && r.hasCommit(ctx, hash) {
			heads = append(heads, hash)
		}
	}
	slices.Sort(heads)
	return heads, ctx.Err()
}

// orEmptyTree gives git something to compare with when there is no commit.
func (r *Repo) orEmptyTree(ctx context.Context, commit string) (string, error) {
	if commit != "" {
		return commit, nil
	}
	return r.git(ctx, "hash-object", "-t", "tree", "--stdin")
}

// isSparse reports whether the work tree is, or once was, a sparse checkout.
func (r *Repo) isSparse() bool {
	return existsOnDisk(filepath.Join(r.gitDir, "info", "sparse-checkout"))
}
