package feeds

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"cardscan/scanner/internal/config"
	"cardscan/scanner/internal/snapshot"
	"cardscan/scanner/internal/source"
)

// Reshapes reports whether changes may alter which unchanged files are searched, or what they hold.
// The graph from before them then says too little about the version after.
func Reshapes(changes []source.Change, now *snapshot.Snapshot) bool {
	return slices.ContainsFunc(changes, func(change source.Change) bool {
		return change.Submodule || path.Base(change.Path) == ".gitattributes" || len(foldersMarkedBy(change, now)) > 0
	})
}

// Uncovered lists the unchanged files that may enter or leave the scans because a manifest beside their folder comes
// or goes, each with that manifest.
func Uncovered(changes []source.Change, now *snapshot.Snapshot) (Fed, error) {
	uncovered := Fed{}
	for _, change := range changes {
		for _, dir := range foldersMarkedBy(change, now) {
			isInside := func(file source.File) bool { return snapshot.IsUnder(dir, file.Path) }
			sources, sourcesErr := now.Sources.Paths(isInside)
			documents, documentsErr := now.Documents.Paths(isInside)
			if err := cmp.Or(sourcesErr, documentsErr); err != nil {
				return nil, err
			}
			for _, file := range slices.Concat(sources, documents) {
				uncovered[file] = []string{change.Path}
			}
		}
	}
	return uncovered, nil
}

// foldersMarkedBy lists the folders, such as vendor, that lie beside a manifest which is added or deleted.
func foldersMarkedBy(change source.Change, now *snapshot.Snapshot) (folders []string) {
	dir, name := path.Split(change.Path)
	if !change.Added && !change.Deleted || dir == "" || !slices.Contains(config.Manifests[:], name) {
		return nil
	}
	names, _ := source.Children(now.Files, dir) // a failure shows again when the manifest is looked for
	for _, name := range names {
		if slices.Contains(config.ProjectFolders[:], strings.ToLower(name)) {
			folders = append(folders, dir+name)
		}
	}
	return folders
}
