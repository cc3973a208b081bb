package source

import (
	"cmp"
	"context"
	"strings"
)

// Context is that of the scan which a source serves.
func Context(s Source) context.Context { return s.context() }

// commitsTouching lists the last commits of HEAD that added, changed or removed a path, the newest first.
func (r *Repo) commitsTouching(ctx context.Context, path string, options ...string) ([]string, error) {
	args := append([]string{"log", "--format=%H", "--no-patch", "--no-renames", "--no-follow", "--no-show-signature"},
		options...)
	out, err := r.git(ctx, append(args, "--ignore-missing", "HEAD", "--", ":(literal)"+path)...)
	return strings.Fields(out), err
}

// PastVersions lists the last few commits that touched a path, the newest first. A shallow clone knows only some.
func PastVersions(s Source, path string) ([]Source, error) {
	ctx, repo := Context(s), s.repository()
	if repo == nil {
		return nil, nil
	}
	commits, err := repo.commitsTouching(ctx, path, "--max-count=10")
	var versions []Source
	for _, commit := range commits {
		versions = append(versions, repo.Revision(ctx, commit))
	}
	return versions, err
}

// WasOnceRemoved reports whether any commit of HEAD removed a path.
func WasOnceRemoved(s Source, path string) (bool, error) {
	ctx, repo := Context(s), s.repository()
	if repo == nil {
		return false, nil
	}
	commits, err := repo.commitsTouching(ctx, path, "--max-count=1", "--diff-filter=D")
	return len(commits) > 0, err
}

// LastVersionWith returns the last commit that had a file. If it knows of none, it returns a source with no files.
func (d *Disk) LastVersionWith(path string) (Source, error) {
	if d.top == nil {
		return Empty(), nil
	}
	commit, err := d.top.repo.lastCommitWith(d.ctx, path)
	return d.top.repo.Revision(d.ctx, commit), err
}

// UnseenSince says why not all that has changed since a version can be seen, or returns "":
// a submodule has changed, and cannot be looked into.
func (d *Disk) UnseenSince(version Source) (why string, err error) {
	earlier, inGit := version.(*Revision)
	if !inGit || !d.top.hasSubmodules {
		return "", nil
	}
	changes, err := d.top.repo.Changes(d.ctx, earlier.commit)
	for _, change := range changes {
		if change.Submodule && !change.Deleted {
			return change.Why, err
		}
	}
	return "", err
}

// lastCommitWith returns "" if it knows of none, as for a file in a submodule.
func (r *Repo) lastCommitWith(ctx context.Context, path string) (string, error) {
	commits, err := r.commitsTouching(ctx, path, "--max-count=1")
	if err != nil || len(commits) == 0 {
		return "", err
	}
	if exists, err := Exists(r.Revision(ctx, commits[0]), path); exists || err != nil {
		head, headErr := r.HeadCommit(ctx)
		return head, cmp.Or(err, headErr)
	}
	return r.Commit(ctx, commits[0]+"^")
}
