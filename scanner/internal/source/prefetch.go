package source

import (
	"context"
	"maps"
	"slices"
)

// isPartial reports whether the repository is a partial clone, in which git fetches each blob as it is read.
func (r *Repo) isPartial() bool { return r != nil && len(r.objects.packFiles(".promisor")) > 0 }

// Prefetch has a partial clone fetch the files together, where reading them would fetch them one by one.
// It does nothing in any other source. The paths need not exist.
func Prefetch(ctx context.Context, s Source, paths []string) error {
	if len(paths) == 0 || !s.repository().isPartial() {
		return nil
	}
	// First the links, which are read on the way to a file.
	onTheWay := blobSet{}
	visited := map[string]bool{}
	for _, path := range paths {
		for name := path; name != "" && !visited[name]; name = parent(name) {
			visited[name] = true
			if e, err := s.stat(name); err == nil && e.kind == link {
				onTheWay.add(e)
			}
		}
	}
	if err := onTheWay.fetch(ctx); err != nil {
		return err
	}
	files := blobSet{}
	for _, path := range paths {
		if found, err := newResolver(s).resolve(path); err == nil { // a failure shows when the file is read
			files.add(found.entry)
		}
	}
	return files.fetch(ctx)
}

// blobSet holds hashes, by repository.
type blobSet map[*Repo]map[string]bool

func (set blobSet) add(e entry) {
	if e.blob.repo == nil || e.kind != regular && e.kind != link {
		return
	}
	if set[e.blob.repo] == nil {
		set[e.blob.repo] = map[string]bool{}
	}
	set[e.blob.repo][e.blob.hash] = true
}

// fetch asks git to pack the blobs, and drops the pack. To do that, git fetches all that it lacks in one go.
// It uses the same remote and settings as when it fetches one blob by itself, and does not connect if it has them all.
func (set blobSet) fetch(ctx context.Context) error {
	for repo, hashes := range set {
		if !repo.isPartial() {
			continue
		}
		pack := repo.command(ctx, "pack-objects", "--stdout", "--quiet", "--window=0", "--compression=0")
		pack.Reading(slices.Collect(maps.Keys(hashes)), "\n")
		if err := pack.Failure(pack.Run()); err != nil {
			return err
		}
	}
	return nil
}

type listFunc func(ctx context.Context, query Query, found func(File)) error

// listAndFetch runs a listing, and serves Query.WillRead.
func listAndFetch(ctx context.Context, s Source, query Query, found func(File), list listFunc) error {
	if query.WillRead == nil || !s.repository().isPartial() {
		return list(ctx, query, found)
	}
	var files []File
	var wanted []string
	err := list(ctx, query, func(file File) {
		files = append(files, file)
		if query.WillRead(file.Path) {
			wanted = append(wanted, file.Path)
		}
	})
	if err != nil {
		return err
	}
	if err := Prefetch(ctx, s, wanted); err != nil {
		return err
	}
	for _, file := range files {
		found(file)
	}
	return nil
}
