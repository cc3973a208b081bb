package source

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
)

// Change is a path that differs from an earlier commit. The files in a submodule are paths like any other.
type Change struct {
	Path           string
	Added, Deleted bool
	Link           bool // it is or was a symlink

	// Submodule says that the path is a submodule whose commit changed, and that its files cannot be seen
	// before the change or after it. So the list of changes lacks some or all of its files.
	Submodule bool
	Why       string // why they cannot be seen
}

// ChangesBetween compares two commits, and lists the changes in order of path. "" is a commit with no files.
func (r *Repo) ChangesBetween(ctx context.Context, from, to string) ([]Change, error) {
	c := newComparison(r.Revision(ctx, from), r.Revision(ctx, to))
	err := c.addCommits(r, "", from, to)
	return c.sorted(), err
}

// rawChange is a record of git diff --raw.
type rawChange struct {
	path          string
	before, after treeEntry
}

func (r *Repo) diff(ctx context.Context, sides ...string) ([]rawChange, error) {
	options := []string{
		"diff", "--raw", "-z", "--no-abbrev", "--no-renames", "--no-relative", "--no-color", "--no-ext-diff",
	}
	var changes []rawChange
	var fields []string // of ":<old mode> <new mode> <old hash> <new hash> <status>", which the path follows
	err := r.indexCommand(ctx, slices.Concat(options, sides, []string{"--"})...).Records(func(record []byte) {
		if len(fields) != 5 {
			fields = strings.Fields(strings.TrimPrefix(string(record), ":"))
			return
		}
		change := rawChange{string(record), treeEntry{fields[0], fields[2]}, treeEntry{fields[1], fields[3]}}
		if fields[4] == "U" {
			change.after.mode = modeConflict
		}
		changes = append(changes, change)
		fields = nil
	})
	return changes, err
}

// comparison collects the changes from one tree to another, through all their submodules.
type comparison struct {
	ctx           context.Context
	before, after *Revision // after is nil for the working tree
	changes       map[string]Change
	unseenBefore  map[string]bool // submodules whose earlier files are not known
}

func newComparison(before, after *Revision) *comparison {
	return &comparison{before.ctx, before, after, map[string]Change{}, map[string]bool{}}
}

// add merges the changes of one path. A folder that becomes a submodule, say, deletes a file and adds it again.
func (c *comparison) add(path string, raw rawChange) {
	change := Change{
		Path:    path,
		Added:   raw.before.mode == modeNone,
		Deleted: raw.after.mode == modeNone,
		Link:    raw.before.mode == modeLink || raw.after.mode == modeLink,
	}
	if other, seen := c.changes[path]; seen {
		change.Added = change.Added && other.Added
		change.Deleted = change.Deleted && other.Deleted
		change.Link = change.Link || other.Link
	}
	c.changes[path] = change
}

// addUnseen marks a submodule.
func (c *comparison) addUnseen(path, why string) {
	change := c.changes[path]
	change.Path = path
	change.Submodule = true
	change.Why = cmp.Or(change.Why, why)
	c.changes[path] = change
}

func (c *comparison) sorted() []Change {
	changes := slices.SortedFunc(maps.Values(c.changes), func(a, b Change) int { return cmp.Compare(a.Path, b.Path) })
	for i, change := range changes {
		for dir := parent(change.Path); dir != "" && len(c.unseenBefore) > 0; dir = parent(dir) {
			if c.unseenBefore[dir] {
				changes[i].Added = false // it may have been there
			}
		}
	}
	return changes
}

// addCommits compares two commits of the repository whose top is at dir.
func (c *comparison) addCommits(repo *Repo, dir, from, to string) error {
	from, fromErr := repo.orEmptyTree(c.ctx, from)
	to, toErr := repo.orEmptyTree(c.ctx, to)
	if err := cmp.Or(fromErr, toErr); err != nil {
		return err
	}
	raw, err := repo.diff(c.ctx, "--ignore-submodules=none", from, to)
	if err != nil {
		return err
	}
	return c.addStored(dir, raw)
}

// addStored takes changes that lead to a commit or the index, and looks into the submodules among them.
func (c *comparison) addStored(dir string, changes []rawChange) error {
	for _, change := range changes {
		path := join(dir, change.path)
		c.add(path, change)
		wasSubmodule := change.before.mode == modeSubmodule
		var err error
		if change.after.mode == modeSubmodule {
			err = c.addSubmodule(path, wasSubmodule)
		} else if wasSubmodule && change.after.mode != modeConflict {
			_, err = c.startingCommit(path, nil)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *comparison) addSubmodule(path string, wasSubmodule bool) error {
	after, err := c.after.submodule(path)
	if err != nil {
		return err
	}
	if after.repo == nil {
		c.addUnseen(path, after.unseen)
		return nil
	}
	from := ""
	if wasSubmodule {
		if from, err = c.startingCommit(path, after.repo); err != nil {
			return err
		}
	}
	return c.addCommits(after.repo, path, from, after.commit)
}

// startingCommit returns the earlier commit of a submodule, if its present repository can compare with it.
// Otherwise it adds every earlier file as deleted, and returns "". present is nil if the submodule is gone.
func (c *comparison) startingCommit(path string, present *Repo) (string, error) {
	before, err := c.before.submodule(path)
	switch {
	case err != nil:
		return "", err
	case before.repo == nil:
		c.addUnseen(path, before.unseen)
		c.unseenBefore[path] = true
		return "", nil
	case present != nil && present.hasCommit(c.ctx, before.commit):
		return before.commit, nil
	}
	return "", c.addCommits(before.repo, path, before.commit, "")
}
