package snapshot

import (
	"path"
	"slices"
	"sync"

	"cardscan/scanner/internal/config"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/source"
)

// Listing is a list of files that is made at most once, when it is first called.
type Listing func() ([]source.File, error)

func newListing(files source.Source, query source.Query, keep func(source.File) bool) Listing {
	return sync.OnceValues(func() (listed []source.File, err error) {
		err = source.List(files, query, func(file source.File) {
			if keep(file) {
				listed = append(listed, file)
			}
		})
		return listed, err
	})
}

// anyFile keeps every file of a listing.
func anyFile(source.File) bool { return true }

// Paths lists the paths of some of the files.
func (l Listing) Paths(keep func(source.File) bool) ([]string, error) {
	files, err := l()
	var paths []string
	for _, file := range files {
		if keep(file) {
			paths = append(paths, file.Path)
		}
	}
	return paths, err
}

// PlanListing chooses one listing that serves the whole command, if it can. Nothing is listed yet.
func PlanListing(now *Snapshot, scope *Scope, comparesVersions bool) {
	c := now.Policy.Config
	query := source.Query{Suffixes: now.DocumentSuffixes()}
	if query.Suffixes != nil {
		query.Suffixes = append(query.Suffixes, config.Name)
	}
	if !scope.OnlyAffected() {
		scope.Unseen = map[string]string{}
		query.Unseen = func(dir, why string) {
			if scope.Holds(dir+"/") && !c.ExcludesAll(dir) {
				scope.Unseen[dir] = why
			}
		}
		query.Search = now.Search(scope.Holds)
		query.WillRead = func(path string) bool { return now.Policy.IsCard(path) || c.MayBePin(path) }
	}
	switch pinFolders := c.PinFolders(); {
	case comparesVersions:
		scope.Listing = listChangesToo(now.Files, query)
		now.Documents = scope.Listing
	case scope.Whole:
		query.Prune = pruner(c.ExcludesAll, pinFolders)
		scope.Listing = newListing(now.Files, query, func(file source.File) bool {
			if scope.OnListed != nil {
				scope.OnListed(file)
			}
			return true
		})
		now.Documents = scope.Listing
	case len(scope.folders) > 0:
		query.Prune = pruner(c.ExcludesAll, pinFolders)
		query.Under = slices.Clone(scope.folders)
		for _, dir := range pinFolders { // a pin tells that a card in code is to be checked
			if source.IsFolder(now.Files, dir) {
				query.Under = append(query.Under, source.Unlinked(now.Files, dir))
			}
		}
		scope.Listing = newListing(now.Files, query, anyFile)
	}
	if scope.SeesAll() {
		now.Project.Search = func() ([]string, error) { return scope.Listing.Paths(isMatchedSource) }
	}
}

func pruner(excluded func(dir string) bool, pinFolders []string) func(dir string) bool {
	return func(dir string) bool {
		return excluded(dir) && !slices.ContainsFunc(pinFolders, func(pins string) bool {
			return pins == dir || IsUnder(dir, pins) || IsUnder(pins, dir)
		})
	}
}

// listChangesToo adds the links and the untracked files of any name, which git's list of changes lacks.
func listChangesToo(files source.Source, query source.Query) Listing {
	everyName := query.Suffixes == nil
	query.Suffixes = nil
	return newListing(files, query, func(file source.File) bool {
		return everyName || reader.IsJSON(file.Path) || IsConfigFile(file) || file.Link || file.Untracked || file.Matched
	})
}

// IsConfigFile reports whether a file is named like the configuration, in any folder.
func IsConfigFile(file source.File) bool { return path.Base(file.Path) == config.Name }
