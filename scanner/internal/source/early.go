package source

import (
	"context"
	"runtime"
	"sync"
)

// Early is git's answers about the index, asked for before the repository is open. Reading the index is most of
// a hook's time, so all else is done beside it. The answers are only good for a scan that follows at once.
type Early struct {
	head   func() (string, error)
	staged func() ([]rawChange, error) // since head
}

// AskEarly starts git in a folder of a repository. A failure, as outside one, shows when an answer is used.
func AskEarly(ctx context.Context, dir string) *Early {
	env, err := gitEnvironment()
	if err != nil {
		return nil
	}
	r := &Repo{Root: dir, env: env}
	early := &Early{
		head: sync.OnceValues(func() (string, error) { return r.HeadCommit(ctx) }),
		staged: sync.OnceValues(func() ([]rawChange, error) {
			return r.diff(ctx, "--cached", "--ignore-submodules=none")
		}),
	}
	go func() { _, _ = early.staged() }()
	runtime.Gosched() // so that it is the first to start
	return early
}

// Use has the repository give the early answers, which may be nil, from now on.
func (r *Repo) Use(early *Early) { r.early = early }

func (r *Repo) stagedSince(ctx context.Context, commit string) ([]rawChange, error) {
	if r.early != nil {
		if head, err := r.early.head(); err == nil && head == commit {
			return r.early.staged()
		}
	}
	base, err := r.orEmptyTree(ctx, commit)
	if err != nil {
		return nil, err
	}
	return r.diff(ctx, "--cached", "--ignore-submodules=none", base)
}
