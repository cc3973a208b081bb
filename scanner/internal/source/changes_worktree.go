package source

import (
	"cmp"
	"context"
	"io/fs"
	"os"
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

// trackedFile is an entry of the index.
type trackedFile struct {
	treeEntry
	path         string
	skipWorktree bool
}

// addWorktree compares the work tree of the repository whose top is at dir.
func (c *comparison) addWorktree(repo *Repo, dir, commit string) error {
	commit, err := repo.orEmptyTree(c.ctx, commit)
	if err != nil {
		return err
	}
	var submodules, unwatched []trackedFile
	var listErr error
	var listing sync.WaitGroup
	listing.Go(func() { submodules, unwatched, listErr = repo.listUnwatched(c.ctx) })
	raw, err := repo.diff(c.ctx, "--ignore-submodules=dirty", commit)
	listing.Wait()
	if err := cmp.Or(err, listErr); err != nil {
		return err
	}

	changed := map[string]rawChange{}
	for _, change := range raw {
		changed[change.path] = change
	}
	hidden, err := repo.diffUnwatched(c.ctx, unwatched)
	if err != nil {
		return err
	}
	for _, change := range hidden {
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
func (c *comparison) addCheckout(owner *Repo, dir string, submodule trackedFile, change rawChange) error {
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
	if from != "" && from != submodule.hash {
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

// listUnwatched lists what git diff does not look into on disk: submodules, and files that have either bit.
func (r *Repo) listUnwatched(ctx context.Context) (submodules, files []trackedFile, err error) {
	err = r.listIndex(ctx, func(e indexEntry) {
		isSubmodule := string(e.mode) == modeSubmodule
		if !isSubmodule && !e.skipWorktree && !e.assumeUnchanged {
			return
		}
		file := trackedFile{treeEntry{string(e.mode), string(e.hash)}, string(e.path), e.skipWorktree}
		if isSubmodule {
			submodules = append(submodules, file)
		} else {
			files = append(files, file)
		}
	})
	return submodules, files, err
}

// diffUnwatched compares files on disk with their entries in the index.
func (r *Repo) diffUnwatched(ctx context.Context, files []trackedFile) ([]rawChange, error) {
	var changes []rawChange
	var regularFiles []trackedFile
	sparse := r.isSparse()
	for _, file := range files {
		change := rawChange{path: file.path, before: file.treeEntry}
		info, err := os.Lstat(r.native(file.path))
		switch {
		case isMissing(err) && sparse && file.skipWorktree:
			continue
		case isMissing(err) || err == nil && info.IsDir():
			change.after.mode = modeNone
		case err == nil && info.Mode()&fs.ModeSymlink != 0:
			if r.isSameLink(ctx, file) {
				continue
			}
			change.after.mode = modeLink
		case err == nil && info.Mode().IsRegular():
			regularFiles = append(regularFiles, file)
			continue
		}
		changes = append(changes, change)
	}
	hashes := r.hashFiles(ctx, regularFiles)
	for i, file := range regularFiles {
		if i >= len(hashes) || hashes[i] != file.hash {
			changes = append(changes, rawChange{path: file.path, before: file.treeEntry})
		}
	}
	return changes, ctx.Err()
}

func (r *Repo) isSameLink(ctx context.Context, file trackedFile) bool {
	onDisk, diskErr := os.Readlink(r.native(file.path))
	stored, storedErr := r.objects.read(ctx, file.hash, maxLinkTarget)
	return file.mode == modeLink && diskErr == nil && storedErr == nil && onDisk == string(stored)
}

// hashFiles gives the hashes that "git add" would store. It stops at a file that git cannot read,
// so that file and those after it count as changed.
func (r *Repo) hashFiles(ctx context.Context, files []trackedFile) []string {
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
