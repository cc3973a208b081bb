package source

import (
	"cmp"
	"strings"
)

// commitsTouching lists the last commits of HEAD that added, changed or removed a path, the newest first.
// Outside git there are none.
func (s *setting) commitsTouching(path string, options ...string) ([]string, error) {
	if s.repo == nil {
		return nil, nil
	}
	args := append([]string{"log", "--format=%H", "--no-patch", "--no-renames", "--no-follow", "--no-show-signature"},
		options...)
	out, err := s.repo.git(s.ctx, append(args, "--ignore-missing", "HEAD", "--", ":(literal)"+path)...)
	return strings.Fields(out), err
}

// PastVersions lists the last few commits that touched a path, the newest first. A shallow clone knows only some.
func PastVersions(s Source, path string) ([]Source, error) {
	commits, err := s.about().commitsTouching(path, "--max-count=10")
	var versions []Source
	for _, commit := range commits {
		versions = append(versions, s.about().repo.Revision(Context(s), commit))
	}
	return versions, err
}

// WasOnceRemoved reports whether any commit of HEAD removed a path.
func WasOnceRemoved(s Source, path string) (bool, error) {
	commits, err := s.about().commitsTouching(path, "--max-count=1", "--diff-filter=D")
	return len(commits) > 0, err
}

// LastVersionWith returns the last commit that had a file. If it knows of none, as for a file in a submodule,
// it returns a source with no files.
func (d *Disk) LastVersionWith(path string) (Source, error) {
	if d.repo == nil {
		return Memory(nil), nil
	}
	commits, err := d.commitsTouching(path, "--max-count=1")
	if err != nil || len(commits) == 0 {
		return d.repo.Revision(d.ctx, ""), err
	}
	last := commits[0] + "^"
	stays, err := Exists(d.repo.Revision(d.ctx, commits[0]), path)
	if stays {
		last = "HEAD"
	}
	commit, commitErr := d.repo.Commit(d.ctx, last)
	return d.repo.Revision(d.ctx, commit), cmp.Or(err, commitErr)
}

// UnseenSince says why not all that has changed since a version can be seen, or returns "":
// a submodule has changed, and cannot be looked into.
func (d *Disk) UnseenSince(version Source) (why string, err error) {
	earlier, inGit := version.(*Revision)
	if !inGit || !d.top.hasSubmodules {
		return "", nil
	}
	changes, err := d.repo.Changes(d.ctx, earlier.commit)
	for _, change := range changes {
		if change.Submodule && !change.Deleted {
			return change.Why, err
		}
	}
	return "", err
}
