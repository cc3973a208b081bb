package source

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"cardscan/scanner/git"
)

// storedFiles is what one repository holds at a commit or in its index, as far as a query needs it.
// Its paths are the source's.
type storedFiles struct {
	top        *repoTop
	query      Query
	files      []File
	submodules []string // maybe twice
}

func (s *storedFiles) add(mode, name []byte) {
	if string(mode) == modeSubmodule {
		s.submodules = append(s.submodules, join(s.top.path, string(name)))
	} else if s.query.mayList(name) {
		if path := join(s.top.path, string(name)); s.query.covers(path) {
			s.files = append(s.files, File{Path: path, Link: string(mode) == modeLink})
		}
	}
}

func (r *Revision) list(query Query, found func(File)) error {
	return r.listCommit(r.top, query, found)
}

func (r *Revision) listCommit(top *repoTop, query Query, found func(File)) error {
	if top.repo == nil || top.commit == "" {
		return nil
	}
	stored := &storedFiles{top: top, query: query}
	if err := top.repo.listTree(r.ctx, top.commit, stored.add); err != nil {
		return err
	}
	return r.listStored(stored, found)
}

func (r *Repo) listTree(ctx context.Context, commit string, each func(mode, name []byte)) error {
	return r.command(ctx, "ls-tree", "-r", "-z", "--full-tree", commit).Records(func(line []byte) {
		head, name, _ := bytes.Cut(line, []byte{'\t'}) // "<mode> <type> <hash>\t<path>"
		mode, _, _ := bytes.Cut(head, []byte{' '})
		each(mode, name)
	})
}

// listStored finishes the listing of one repository, and goes on into its submodules.
func (r *Revision) listStored(stored *storedFiles, found func(File)) error {
	query := stored.query
	if err := r.search(stored); err != nil {
		return err
	}
	for _, file := range stored.files {
		if query.selects(file) {
			found(file)
		}
	}
	slices.Sort(stored.submodules)
	for _, dir := range slices.Compact(stored.submodules) {
		if !query.enters(dir) {
			continue
		}
		inner, err := r.submodule(dir)
		if err != nil {
			return err
		}
		if inner.unseen != "" && query.Unseen != nil {
			query.Unseen(dir, inner.unseen)
		}
		if err := r.listCommit(inner, query, found); err != nil {
			return err
		}
	}
	return r.ctx.Err()
}

// search marks the files of one repository that the query's search selects.
func (r *Revision) search(stored *storedFiles) (err error) {
	top, search := stored.top, stored.query.Search
	var candidates []*File
	var paths []string
	for i, file := range stored.files {
		if stored.query.maySearch(file.Path) && !search.skips(file.Path) {
			candidates = append(candidates, &stored.files[i])
			paths = append(paths, file.Path)
		}
	}
	if len(candidates) == 0 {
		return nil
	}
	// git grep would also fetch the files that the search skips, one by one.
	partial := top.repo.isPartial()
	var hits map[string]bool
	if partial {
		err = Prefetch(r, paths)
	} else {
		hits, err = grep(r.ctx, top, search)
	}
	filtered, filterErr := r.filters.filesOf(top.version)
	if err := cmp.Or(err, filterErr); err != nil {
		return err
	}
	for _, file := range candidates {
		_, isFiltered := filtered[relative(top.path, file.Path)]
		if !partial && !file.Link && !isFiltered { // git grep follows no link and undoes no filter
			file.Matched = hits[file.Path]
		} else if file.Matched, err = search.matches(r, file.Path); err != nil {
			return err
		}
	}
	return nil
}

func grep(ctx context.Context, top *repoTop, search *Search) (map[string]bool, error) {
	args := []string{"grep", "-z", "--files-with-matches", "--fixed-strings", "--text", "--no-textconv", "--no-color",
		"--no-recurse-submodules"}
	for _, word := range slices.Concat(search.Words, utf16Marks) {
		args = append(args, "-e", word)
	}
	prefix := ""
	if top.commit == "" {
		args = append(args, "--cached", "--")
	} else {
		args = append(args, top.commit, "--")
		prefix = top.commit + ":"
	}
	hits := map[string]bool{}
	cmd := top.repo.indexCommand(ctx, append(args, suffixPathspec(search.Suffixes)...)...)
	err := cmd.Records(func(name []byte) { hits[join(top.path, strings.TrimPrefix(string(name), prefix))] = true })
	if strings.Contains(cmd.Message(), "unable to read") { // git goes on, and may exit with 0
		return nil, cmd.Failure(errors.New("an object " + errMissingObject.Error()))
	}
	if git.AnsweredNo(err) { // no file matches
		return nil, nil
	}
	return hits, err
}
