package source

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"cardscan/rules/safetext"
)

// filters reads the blobs that git stores through a clean filter, as with Git LFS or git-crypt.
//
// It never runs the smudge filter that would turn such a blob back into the file. That program may be a script in
// the repository, or may connect to a server that the repository names. Instead it reads a copy that is already on
// this machine: the one in the work tree, if git says that it is unchanged, or the one that Git LFS keeps.
type filters struct {
	ctx    context.Context
	source Source

	mu       sync.Mutex
	inFolder map[string][]filterRule
	repos    map[*Repo]*repoFilters
}

// repoFilters is what one repository knows of filters, apart from its .gitattributes files.
type repoFilters struct {
	strongest, weakest []filterRule // of info/attributes, and of the user

	configured func() (map[string]bool, error)   // the filters that have a program
	unchanged  func() (map[string]string, error) // by hash, a path in the work tree that git would store as that blob
}

func newFilters(ctx context.Context, s Source) *filters {
	return &filters{ctx: ctx, source: s, inFolder: map[string][]filterRule{}, repos: map[*Repo]*repoFilters{}}
}

// entry describes a name in the repository whose top is at the folder top.
func (f *filters) entry(top, name, mode string, b blob) entry {
	e := entry{kind: kindOf(mode), blob: b}
	mayBeFiltered := e.kind == regular && path.Base(name) != gitattributes
	e.read = func(limit int) ([]byte, error) {
		stored, err := b.repo.objects.read(f.ctx, b.hash, limit)
		if err != nil || !mayBeFiltered {
			return stored, err
		}
		filter, err := f.nameFor(b.repo, top, name, nil)
		if err != nil || filter == "" {
			return stored, err
		}
		return f.undo(filter, b, stored, limit)
	}
	return e
}

// nameFor returns the filter that the attributes give a file, or "". It starts no process.
// hasAttributes says which folders have a .gitattributes, to spare looking. It may be nil.
func (f *filters) nameFor(repo *Repo, top, name string, hasAttributes func(dir string) bool) (string, error) {
	known := f.repoFilters(repo)
	if filter, found := filterIn(known.strongest, relative(top, name)); found {
		return filter, nil
	}
	for dir := name; dir != top; {
		dir = parent(dir)
		if hasAttributes != nil && !hasAttributes(dir) {
			continue
		}
		rules, err := f.rulesIn(dir)
		if filter, found := filterIn(rules, relative(dir, name)); found || err != nil {
			return filter, err
		}
	}
	filter, _ := filterIn(known.weakest, relative(top, name))
	return filter, nil
}

func (f *filters) rulesIn(dir string) ([]filterRule, error) {
	e, err := f.source.stat(join(dir, gitattributes))
	if err != nil || e.kind != regular {
		return nil, sourceFailure(err)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if rules, known := f.inFolder[dir]; known {
		return rules, nil
	}
	text, err := e.read(maxAttributesSize)
	if err := sourceFailure(err); err != nil {
		return nil, err
	}
	f.inFolder[dir] = parseFilterRules(text)
	return f.inFolder[dir], nil
}

func (f *filters) repoFilters(repo *Repo) *repoFilters {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.repos[repo] == nil {
		f.repos[repo] = &repoFilters{
			strongest:  readFilterRules(filepath.Join(repo.commonDir, "info", "attributes")),
			weakest:    readFilterRules(userAttributesFile()),
			configured: sync.OnceValues(func() (map[string]bool, error) { return repo.configuredFilters(f.ctx) }),
			unchanged:  sync.OnceValues(func() (map[string]string, error) { return repo.unchangedFiles(f.ctx) }),
		}
	}
	return f.repos[repo]
}

// undo gives the file that a filter has turned into stored.
func (f *filters) undo(filter string, b blob, stored []byte, limit int) ([]byte, error) {
	known := f.repoFilters(b.repo)
	configured, err := known.configured()
	if err != nil || !configured[filter] { // git does not filter it either
		return stored, err
	}
	if data, err := b.repo.readFromLFS(stored, limit); err == nil || isRefusal(err) {
		return data, err
	}
	unchanged, err := known.unchanged()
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
	if json.Valid(stored) {
		return stored, nil
	}
	return nil, Refusal("git stores it through the filter " + safetext.Quote(filter) +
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

func (r *Repo) configuredFilters(ctx context.Context) (map[string]bool, error) {
	configured := map[string]bool{}
	list := r.command(ctx, "config", "-z", "--name-only", "--get-regexp", `^filter\..+\.(clean|smudge|process)$`)
	err := list.records(func(key []byte) {
		configured[string(key[len("filter."):bytes.LastIndexByte(key, '.')])] = true
	})
	if answeredNo(err) { // there is none
		return nil, nil
	}
	return configured, err
}

// unchangedFiles lists, by hash, the filtered files whose copy on disk is what the index holds.
func (r *Repo) unchangedFiles(ctx context.Context) (map[string]string, error) {
	unchanged := map[string]string{}
	if !r.hasWorkTree() {
		return unchanged, nil
	}
	hashes := map[string]string{} // by path
	list := r.command(ctx, "ls-files", "-z", "-v", "--stage", "--modified", "--", ":(exclude,attr:!filter)")
	err := list.records(func(line []byte) {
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
	const digits = 2 * sha256.Size
	_, rest, _ := strings.Cut(string(pointer), "\noid sha256:")
	id, _, _ := strings.Cut(rest, "\n")
	if _, err := hex.DecodeString(id); err != nil || len(id) != digits {
		return nil, fs.ErrNotExist
	}
	data, err := ReadFile(filepath.Join(r.commonDir, "lfs", "objects", id[:2], id[2:4], id), limit)
	if sum := sha256.Sum256(data); err == nil && hex.EncodeToString(sum[:]) != id {
		return nil, fs.ErrNotExist
	}
	return data, err
}
