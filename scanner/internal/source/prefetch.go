package source

import "context"

// isPartial reports whether the repository is a partial clone, in which git fetches each blob as it is read.
func (r *Repo) isPartial() bool { return r != nil && len(r.objects.packFiles(".promisor")) > 0 }

// fetchesLazily reports whether reading a file of the root's own repository may make git fetch it.
func fetchesLazily(s Source) bool {
	d, onDisk := s.(*Disk)
	return s.about().repo.isPartial() && (!onDisk || d.top.sparse)
}

// Prefetch has a partial clone fetch the files together, where reading them would fetch them one by one.
// It does nothing in any other source. The paths need not exist.
func Prefetch(s Source, paths []string) error {
	if len(paths) == 0 || !s.about().repo.isPartial() {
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
	if err := onTheWay.fetch(Context(s)); err != nil {
		return err
	}
	files := blobSet{}
	for _, path := range paths {
		if found, err := resolve(s, path); err == nil { // a failure shows when the file is read
			files.add(found.entry)
		}
	}
	return files.fetch(Context(s))
}

// blobSet holds hashes, by repository. git takes one that is there twice for one.
type blobSet map[*Repo][]string

func (set blobSet) add(e entry) {
	if e.blob.repo != nil && (e.kind == regular || e.kind == link) {
		set[e.blob.repo] = append(set[e.blob.repo], e.blob.hash)
	}
}

// fetch asks git to pack the blobs, and drops the pack. To do that, git fetches all that it lacks in one go.
// It uses the same remote and settings as when it fetches one blob by itself, and does not connect if it has them all.
func (set blobSet) fetch(ctx context.Context) error {
	for repo, hashes := range set {
		if !repo.isPartial() {
			continue
		}
		pack := repo.command(ctx, "pack-objects", "--stdout", "--quiet", "--window=0", "--compression=0")
		if err := pack.Failure(pack.Reading(hashes, "\n").Run()); err != nil {
			return err
		}
	}
	return nil
}
