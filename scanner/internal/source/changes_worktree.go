package source

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"

	"cardscan/rules/safetext"
)

// Changes compares the working tree's tracked files with a commit ("" for none), and lists them in order of path.
// It includes the files that git has been told not to look at, with skip-worktree or assume-unchanged.
func (r *Repo) Changes(ctx context.Context, commit string) ([]Change, error) {
	c := newComparison(r.Revision(ctx, commit), nil)
	err := c.addWorktree(r, "", commit)
	return c.sorted(), err
}

// addWorktree compares the work tree of the repository whose top is at dir.
func (c *comparison) addWorktree(repo *Repo, dir, commit string) error {
	commit, err := repo.orEmptyTree(c.ctx, commit)
	if err != nil {
		return err
	}
	var submodules, hidden []rawChange
	var listErr error
	var listing sync.WaitGroup
	listing.Go(func() { submodules, hidden, listErr = repo.diffUnwatched(c.ctx) })
	raw, err := repo.diff(c.ctx, "--ignore-submodules=dirty", commit)
	listing.Wait()
	if err := cmp.Or(err, listErr); err != nil {
		return err
	}

	changed := map[string]rawChange{}
	for _, change := range slices.Concat(raw, hidden) {
		if staged, found := changed[change.path]; found {
			change.before = staged.before
		}
		changed[change.path] = change
	}
	for _, change := range changed {
		c.add(join(dir, change.path), change)
	}
	for _, change := range changed {
		if change.before.mode == modeSubmodule && change.after.mode != modeSubmodule {
			if _, err := c.startingCommit(join(dir, change.path), nil); err != nil {
				return err
			}
		}
	}
	for _, submodule := range submodules {
		if err := c.addCheckout(repo, dir, submodule, changed[submodule.path]); err != nil {
			return err
		}
	}
	return nil
}

// addCheckout compares a submodule that the index has. change is zero if git saw no change of its commit.
func (c *comparison) addCheckout(owner *Repo, dir string, submodule, change rawChange) error {
	path := join(dir, submodule.path)
	sameCommit := change == rawChange{}
	repo := owner.checkedOut(submodule.path)
	if repo == nil {
		if change.after.mode == modeSubmodule {
			c.addUnseen(path, notCheckedOut(path))
		}
		return nil
	}
	if !sameCommit && change.before.mode != modeSubmodule {
		return c.addWorktree(repo, path, "")
	}
	from, err := c.startingCommit(path, repo)
	if err != nil {
		return err
	}
	if from != "" && from != submodule.before.hash {
		head, err := repo.HeadCommit(c.ctx)
		if err != nil {
			return err
		}
		if head == from { // "git submodule update" was not run, so the disk hides the change
			c.addUnseen(path, "the submodule "+safetext.Printable(path)+" is still checked out at its earlier commit")
		}
	}
	return c.addWorktree(repo, path, from)
}

// diffUnwatched takes the entries of the index that git diff does not look into on disk, each as a change from that
// entry. It gives every submodule, and the files that have either bit and differ on disk.
func (r *Repo) diffUnwatched(ctx context.Context) (submodules, changes []rawChange, err error) {
	var regularFiles []rawChange
	sparse := r.isSparse()
	err = r.listIndex(ctx, func(e indexEntry) {
		if string(e.mode) != modeSubmodule && !e.skipWorktree && !e.assumeUnchanged {
			return
		}
		change := rawChange{path: string(e.path), before: treeEntry{string(e.mode), string(e.hash)}}
		switch info, err := os.Lstat(r.native(change.path)); {
		case change.before.mode == modeSubmodule:
			submodules = append(submodules, change)
			return
		case isMissing(err) && sparse && e.skipWorktree:
			return
		case isMissing(err) || err == nil && info.IsDir():
			change.after.mode = modeNone
		case err == nil && info.Mode()&fs.ModeSymlink != 0:
			if r.isSameLink(ctx, change.path, change.before) {
				return
			}
			change.after.mode = modeLink
		case err == nil && info.Mode().IsRegular():
			regularFiles = append(regularFiles, change)
			return
		}
		changes = append(changes, change)
	})
	hashes := r.hashFiles(ctx, regularFiles)
	for i, file := range regularFiles {
		if i >= len(hashes) || hashes[i] != file.before.hash {
			changes = append(changes, file)
		}
	}
	return submodules, changes, cmp.Or(err, ctx.Err())
}

func (r *Repo) isSameLink(ctx context.Context, path string, file treeEntry) bool {
	onDisk, diskErr := os.Readlink(r.native(path))
	stored, storedErr := r.objects.read(ctx, file.hash, maxLinkTarget)
	return file.mode == modeLink && diskErr == nil && storedErr == nil && onDisk == string(stored)
}

// hashFiles gives the hashes that "git add" would store. It stops at a file that git cannot read,
// so that file and those after it count as changed.
func (r *Repo) hashFiles(ctx context.Context, files []rawChange) []string {
	if len(files) == 0 {
		return nil
	}
	escaper := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`)
	var quoted []string
	for _, file := range files {
		quoted = append(quoted, `"`+escaper.Replace(file.path)+`"`)
	}
	out, _ := r.command(ctx, "hash-object", "--stdin-paths").Reading(quoted, "\n").Output()
	return strings.Fields(out)
}
