package source

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"

	"cardscan/scanner/git"
)

// storedFiles is what one repository holds at a commit or in its index, as far as a query needs it.
// Its paths are the source's.
type storedFiles struct {
	files      []File
	submodules []string
}

// add takes an entry of the repository whose top is at dir.
func (s *storedFiles) add(query Query, dir string, mode, name []byte) {
	if string(mode) == modeSubmodule {
		s.submodules = append(s.submodules, join(dir, string(name)))
		return
	}
	if query.mayList(name) {
		s.files = append(s.files, File{Path: join(dir, string(name)), Link: string(mode) == modeLink})
	}
}

// List implements Source.
func (r *Revision) List(ctx context.Context, query Query, found func(File)) error {
	return listAndFetch(ctx, r, query, found, func(ctx context.Context, query Query, found func(File)) error {
		return r.listCommit(ctx, &repoTop{repo: r.repo, commit: r.commit}, query, found)
	})
}

func (r *Revision) listCommit(ctx context.Context, top *repoTop, query Query, found func(File)) error {
	if top.repo == nil || top.commit == "" {
		return nil
	}
	var stored storedFiles
	err := top.repo.listTree(ctx, top.commit, func(mode, name []byte) { stored.add(query, top.path, mode, name) })
	if err != nil {
		return err
	}
	return r.listStored(ctx, top, stored, query, found)
}

func (r *Repo) listTree(ctx context.Context, commit string, each func(mode, name []byte)) error {
	return r.command(ctx, "ls-tree", "-r", "-z", "--full-tree", commit).Records(func(line []byte) {
		head, name, _ := bytes.Cut(line, []byte{'\t'}) // "<mode> <type> <hash>\t<path>"
		mode, _, _ := bytes.Cut(head, []byte{' '})
		each(mode, name)
	})
}

// listStored finishes the listing of one repository, and goes on into its submodules.
// A top with no commit stands for the index.
func (r *Revision) listStored(
	ctx context.Context, top *repoTop, stored storedFiles, query Query, found func(File),
) error {
	matched, err := r.search(ctx, top, stored, query)
	if err != nil {
		return err
	}
	for _, file := range stored.files {
		file.Matched = matched[file.Path]
		if file.Matched || query.selectsName(file.Path) && query.covers(file.Path) {
			found(file)
		}
	}
	for _, dir := range stored.submodules {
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
		if err := r.listCommit(ctx, inner, query, found); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// search returns the files of one repository that the query's search selects.
func (r *Revision) search(ctx context.Context, top *repoTop, stored storedFiles, query Query) (map[string]bool, error) {
	var candidates []File
	var paths []string
	for _, file := range stored.files {
		if query.maySearch(file.Path) && query.covers(file.Path) && !query.Search.skips(file.Path) {
			candidates = append(candidates, file)
			paths = append(paths, file.Path)
		}
	}
	if len(candidates) == 0 || len(query.Search.Words) == 0 {
		return nil, nil
	}
	// git grep would also fetch the files that the search skips, one by one.
	partial := top.repo.isPartial()
	var hits map[string]bool
	var err error
	if partial {
		err = Prefetch(ctx, r, paths)
	} else {
		hits, err = grep(ctx, top, query.Search)
	}
	if err != nil {
		return nil, err
	}
	filtered, err := r.filters.filesOf(version{top.repo, top.commit})
	if err != nil {
		return nil, err
	}
	matched := map[string]bool{}
	for _, file := range candidates {
		isHit := hits[file.Path]
		_, isFiltered := filtered[relative(top.path, file.Path)]
		if partial || file.Link || isFiltered { // git grep follows no link and undoes no filter
			isHit, err = query.Search.matches(r, file.Path)
			if err != nil {
				return nil, err
			}
		}
		if isHit {
			matched[file.Path] = true
		}
	}
	return matched, nil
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
