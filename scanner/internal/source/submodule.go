package source

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/config"

	"cardscan/rules/safetext"
)

const gitmodules = ".gitmodules"

func notCheckedOut(path string) string {
	return "the submodule " + safetext.Printable(path) + " is not checked out"
}

// checkedOut returns the repository whose work tree is at a path in this one, or nil. It starts no process.
func (r *Repo) checkedOut(path string) *Repo {
	root := r.native(path)
	gitDir := filepath.Join(root, ".git")
	if !filepath.IsLocal(path) || !existsOnDisk(gitDir) {
		return nil
	}
	if unlinked, err := filepath.EvalSymlinks(root); err != nil || unlinked != root {
		return nil
	}
	if target, isFile := strings.CutPrefix(readPointer(gitDir), "gitdir: "); isFile {
		gitDir = absoluteFrom(root, target)
	}
	return r.inner(location{root, gitDir})
}

// kept returns the repository that git keeps for the submodule of that name, or nil.
// git keeps it when the submodule is moved, removed or no longer checked out.
func (r *Repo) kept(name string) *Repo {
	if !filepath.IsLocal(name) {
		return nil
	}
	for _, dir := range [...]string{r.gitDir, r.commonDir} {
		gitDir := filepath.Join(dir, "modules", filepath.FromSlash(name))
		if repo := r.inner(location{gitDir, gitDir}); repo != nil {
			return repo
		}
	}
	return nil
}

// inner opens a repository inside this one. It returns nil if there is none at that location.
func (r *Repo) inner(at location) *Repo {
	commonDir := absoluteFrom(at.gitDir, readPointer(filepath.Join(at.gitDir, "commondir")))
	if !existsOnDisk(filepath.Join(at.gitDir, "HEAD")) || !existsOnDisk(filepath.Join(commonDir, "objects")) {
		return nil
	}
	f := r.family
	f.mu.Lock()
	defer f.mu.Unlock()
	if repo := f.inner[at]; repo != nil {
		return repo
	}
	repo := &Repo{Root: at.root, gitDir: at.gitDir, commonDir: commonDir, family: f}
	repo.env = slices.DeleteFunc(slices.Clone(r.env), namesRepository)
	if !repo.hasWorkTree() { // its config still names one, and git would fail to enter it
		repo.env = append(repo.env, "GIT_DIR="+at.gitDir, "GIT_WORK_TREE="+at.gitDir)
	}
	repo.objects = &objects{repo: repo, slot: &f.batches[1+len(f.inner)%(maxBatches-1)]}
	f.inner[at] = repo
	return repo
}

func (r *Repo) hasWorkTree() bool { return r.Root != r.gitDir }

// namesRepository reports whether an environment variable is meant for the outer repository alone.
func namesRepository(variable string) bool {
	name, _, _ := strings.Cut(variable, "=")
	switch name {
	case "GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY":
		return true
	}
	return false
}

// readPointer reads one of the files in which git names a folder. It returns "" if there is no such file.
func readPointer(name string) string {
	text, _ := ReadFile(name, maxLinkTarget)
	return strings.TrimRight(string(text), "\r\n")
}

// readSubmoduleNames reads a .gitmodules: each submodule's name, by path. A broken file names none.
func (r *Revision) readSubmoduleNames(owner *repoTop) (map[string]string, error) {
	const limit = 16 << 20
	dir, err := r.folder(owner.path)
	file, found := dir.children[gitmodules]
	if !found || kindOf(file.mode) != regular {
		return nil, err
	}
	text, err := owner.repo.objects.read(r.ctx, file.hash, limit)
	names := map[string]string{}
	parsed := config.New()
	if config.NewDecoder(bytes.NewReader(text)).Decode(parsed) == nil {
		for _, submodule := range parsed.Section("submodule").Subsections {
			names[submodule.Option("path")] = submodule.Name
		}
	}
	return names, sourceFailure(err)
}

// findSubmodule looks on this machine for the commit of the submodule at a path.
// A hash says what a commit holds, so any repository that has the commit will do.
func (r *Revision) findSubmodule(owner *repoTop, path, commit string) (*repoTop, error) {
	names, err := r.submoduleNames(owner)
	if err != nil {
		return nil, err
	}
	inOwner := relative(owner.path, path)
	checkout := owner.repo.checkedOut(inOwner)
	hasCommit := func(repo *Repo) bool { return repo != nil && repo.hasCommit(r.ctx, commit) }
	repos := []*Repo{checkout, owner.repo.kept(names[inOwner]), owner.repo.kept(inOwner)}
	i := slices.IndexFunc(repos, hasCommit)
	// It may have moved, with its git folder inside it or under a new name. An empty folder was never cloned.
	if i < 0 && !isEmptyFolder(owner.repo.native(inOwner)) && owner.repo.hasWorkTree() {
		repos, err = r.checkouts(owner.repo)
		i = slices.IndexFunc(repos, hasCommit)
	}
	top := &repoTop{path: path, version: version{commit: commit}}
	switch {
	case i >= 0:
		top.repo = repos[i]
	case checkout == nil:
		top.unseen = notCheckedOut(path)
	default:
		top.unseen = "the submodule " + safetext.Printable(path) + " has not fetched its commit " + commit[:12]
	}
	return top, cmp.Or(err, r.ctx.Err())
}

// listCheckouts gives the repository of each of the owner's submodules, or nil if that is not checked out.
func (r *Revision) listCheckouts(owner *Repo) (checkouts []*Repo, err error) {
	err = owner.listIndex(r.ctx, func(e indexEntry) {
		if string(e.mode) == modeSubmodule {
			checkouts = append(checkouts, owner.checkedOut(string(e.path)))
		}
	})
	return checkouts, err
}
