package source

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cardscan/rules/safetext"
	"cardscan/scanner/git"
	"cardscan/scanner/internal/parallel"
)

// filters reads the blobs that git stores through a clean filter, as with Git LFS or git-crypt.
//
// It never runs the smudge filter that would turn such a blob back into the file. That program may be a script in
// the repository, or may connect to a server that the repository names. Instead it reads a copy that is already on
// this machine: the one in the work tree, if git says that it is unchanged, or the one that Git LFS keeps.
type filters struct {
	ctx        context.Context
	configured func(*Repo) (map[string]bool, error)   // the filters that have a program; git ignores any other
	unchanged  func(*Repo) (map[string]string, error) // by hash, a path in the work tree that git stores as that blob
	filesOf    func(version) (filteredFiles, error)
}

// version is a commit of a repository, or its index if the commit is "".
type version struct {
	repo   *Repo
	commit string
}

// filteredFiles gives the filter of each file that has one, by its path from the top of a version.
type filteredFiles map[string]filter

type filter struct {
	name      string
	onlyToday bool // the work tree's attributes name it, and the commit's own do not
}

func newFilters(ctx context.Context) *filters {
	f := &filters{ctx: ctx}
	f.configured = parallel.MemoErr(f.listConfigured)
	f.unchanged = parallel.MemoErr(f.listUnchanged)
	f.filesOf = parallel.MemoErr(f.checkAttributes)
	return f
}

// entry describes a path from the top of a version.
func (f *filters) entry(v version, path string, stored treeEntry) entry {
	e := entry{kind: kindOf(stored.mode), blob: blob{v.repo, stored.hash}}
	e.read = func(limit int) ([]byte, error) {
		data, err := v.repo.objects.read(f.ctx, stored.hash, limit)
		if err != nil || e.kind != regular {
			return data, err
		}
		// Git LFS is set up on most machines. Its pointers are plain to see, so no other blob need wait for git's answer.
		configured, err := f.configured(v.repo)
		if err != nil || len(configured) == 1 && configured["lfs"] && lfsID(data) == "" {
			return data, err
		}
		filtered, err := f.filesOf(v)
		if err != nil || filtered[path].name == "" {
			return data, err
		}
		return f.undo(filtered[path], e.blob, data, limit)
	}
	return e
}

// checkAttributes asks git check-attr. Before git 2.40 that cannot read a commit, so a commit gets an index of its own.
func (f *filters) checkAttributes(v version) (filteredFiles, error) {
	configured, err := f.configured(v.repo)
	if err != nil || len(configured) == 0 {
		return nil, err
	}
	env := v.repo.env
	run := func(args ...string) *git.Command {
		// Writing an index would run a hook and leave files behind, and a sparse checkout would hide attributes.
		c := v.repo.command(f.ctx, append([]string{"-c", "core.hooksPath=" + os.DevNull, "-c", "core.fsmonitor=",
			"-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false"}, args...)...)
		c.Env = env
		return c
	}
	if v.commit != "" {
		dir, err := os.MkdirTemp("", "cardscan-")
		if err != nil {
			return nil, fmt.Errorf("cannot make a temporary folder: %s", WithoutPath(err).Error()) // no missing card
		}
		defer func() { _ = os.RemoveAll(dir) }()
		env = slices.Concat(env, []string{"GIT_INDEX_FILE=" + filepath.Join(dir, "index")})
		if _, err := run("read-tree", v.commit).Output(); err != nil {
			return nil, err
		}
	}
	paths, err := run("ls-files", "-z").Output()
	if err != nil {
		return nil, err
	}
	// "git add" goes by the attributes in the work tree, so those count as well as the stored ones.
	filtered := filteredFiles{}
	for _, view := range [...]string{"--no-cached", "--cached"} {
		check := run("check-attr", view, "--stdin", "-z", "filter")
		check.Stdin = strings.NewReader(paths)
		answer, err := check.Output()
		if err != nil {
			return nil, err
		}
		for fields := range slices.Chunk(strings.Split(answer, "\x00"), 3) { // the path, "filter" and its value
			if len(fields) == 3 && configured[fields[2]] {
				filtered[fields[0]] = filter{fields[2], v.commit != "" && view != "--cached"}
			}
		}
	}
	return filtered, nil
}

// undo gives the file that a filter has turned into stored.
func (f *filters) undo(used filter, b blob, stored []byte, limit int) ([]byte, error) {
	if data, err := b.repo.readFromLFS(stored, limit); err == nil || isRefusal(err) {
		return data, err
	}
	unchanged, err := f.unchanged(b.repo)
	if err != nil {
		return nil, err
	}
	if name, found := unchanged[b.hash]; found {
		onDisk, err := ReadFile(b.repo.native(name), limit)
		if isRefusal(err) || err == nil && !haveSameMembers(stored, onDisk) {
			return onDisk, err
		}
	}
	// A filter may only edit the file, say to take a secret out. What counts then is what is committed.
	if json.Valid(stored) || used.onlyToday {
		return stored, nil
	}
	return nil, Refusal("git stores it through the filter " + safetext.Quote(used.name) +
		", which cardscan does not run, and the working tree has no unchanged copy of this version")
}

// haveSameMembers reports whether both are JSON objects with the same names at the top.
func haveSameMembers(a, b []byte) bool {
	var first, second map[string]json.RawMessage
	if json.Unmarshal(a, &first) != nil || json.Unmarshal(b, &second) != nil {
		return false
	}
	return maps.EqualFunc(first, second, func(_, _ json.RawMessage) bool { return true })
}

func (f *filters) listConfigured(r *Repo) (map[string]bool, error) {
	configured := map[string]bool{}
	list := r.command(f.ctx, "config", "-z", "--name-only", "--get-regexp", `^filter\..+\.(clean|smudge|process)$`)
	err := list.Records(func(key []byte) {
		configured[string(key[len("filter."):bytes.LastIndexByte(key, '.')])] = true
	})
	if git.AnsweredNo(err) { // there is none
		return nil, nil
	}
	return configured, err
}

// listUnchanged lists, by hash, the filtered files whose copy on disk is what the index holds.
func (f *filters) listUnchanged(r *Repo) (map[string]string, error) {
	unchanged := map[string]string{}
	if !r.hasWorkTree() {
		return unchanged, nil
	}
	hashes := map[string]string{} // by path
	list := r.command(f.ctx, "ls-files", "-z", "-v", "--stage", "--modified", "--", ":(exclude,attr:!filter)")
	err := list.Records(func(line []byte) {
		if e, ok := parseIndexEntry(line); ok && line[0] == 'H' && kindOf(string(e.mode)) == regular {
			hashes[string(e.path)] = string(e.hash)
		} else {
			delete(hashes, string(e.path)) // a modified file is listed again, with another letter
		}
	})
	for name, hash := range hashes {
		unchanged[hash] = name
	}
	return unchanged, err
}

// readFromLFS reads the file that a Git LFS pointer stands for. It gives fs.ErrNotExist if that is not here.
func (r *Repo) readFromLFS(pointer []byte, limit int) ([]byte, error) {
	id := lfsID(pointer)
	if id == "" {
		return nil, fs.ErrNotExist
	}
	data, err := ReadFile(filepath.Join(r.commonDir, "lfs", "objects", id[:2], id[2:4], id), limit)
	if sum := sha256.Sum256(data); err == nil && hex.EncodeToString(sum[:]) != id {
		return nil, fs.ErrNotExist
	}
	return data, err
}

// lfsID is the hash in a Git LFS pointer, or "" for any other content.
func lfsID(pointer []byte) string {
	_, rest, _ := bytes.Cut(pointer, []byte("\noid sha256:"))
	id, _, _ := bytes.Cut(rest, []byte("\n"))
	if _, err := hex.DecodeString(string(id)); err != nil || len(id) != hex.EncodedLen(sha256.Size) {
		return ""
	}
	return string(id)
}
