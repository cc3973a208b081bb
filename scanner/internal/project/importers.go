package project

import (
	"path"
	"slices"
	"strings"

	"cardscan/rules/card"
	"cardscan/scanner/internal/parallel"
	"cardscan/scanner/internal/source"
)

// A file that starts or changes a server may hold no word of cards, and to read every file of a large root would take
// too long. So such files are looked for in each folder above a card, and where programs usually lie beside it.
var (
	programFolders = [...]string{"cmd", "internal", "src", "app", "bin", "scripts", "server"}
	nestedFolders  = programFolders[:3] // and in each folder directly in these
)

// Around lists the folders whose neighborhood holds the files of dir.
func Around(dir string) []string {
	folders, parent := []string{dir}, path.Dir(dir)
	if slices.Contains(programFolders[:], path.Base(dir)) {
		folders = append(folders, parent)
	}
	if slices.Contains(nestedFolders, path.Base(parent)) {
		folders = append(folders, path.Dir(parent))
	}
	return folders
}

// neighborhood is the files of one family of languages that lie around a folder.
type neighborhood struct{ dir, family string }

// family is the same for the languages that import each other.
func family(path string) string {
	return strings.Replace(card.LanguageOf(path), "typescript", "javascript", 1)
}

// importerIndex lists some source files by what they import.
type importerIndex map[Key][]string

// indexImporters takes the result of a search for files.
func (p *Project) indexImporters(files []string, err error) (importerIndex, error) {
	if err != nil {
		return nil, err
	}
	imports, err := parallel.Map(source.Context(p.files), files, p.ImportsOf)
	index := importerIndex{}
	for i, file := range files {
		for _, imported := range imports[i].Files {
			index[imported] = append(index[imported], file)
		}
	}
	return index, err
}

// importers looks among the files that hold a word of cards, and among those around the given folders.
func (p *Project) importers(file string, folders []string) ([]string, error) {
	searched, err := p.importersOf()
	if err != nil {
		return nil, err
	}
	key := Importers.About(file)
	importers := slices.Clone(searched[key])
	for _, dir := range folders {
		near, err := p.importersNear(neighborhood{dir, family(file)})
		if err != nil {
			return nil, err
		}
		importers = append(importers, near[key]...)
	}
	slices.Sort(importers)
	return slices.Compact(importers), nil
}

// filesAround takes only the project's own files, and follows no link to a folder.
func (p *Project) filesAround(n neighborhood) (files []string, err error) {
	for folders := []string{n.dir}; len(folders) > 0; folders = folders[1:] {
		dir := folders[0]
		names, err := source.Children(p.files, dir)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			file := path.Join(dir, name)
			if language := family(name); language == "" || language != n.family {
				if slices.Contains(Around(file), n.dir) && source.Unlinked(p.files, file+"/_") == file+"/_" {
					folders = append(folders, file)
				}
				continue
			}
			ignored, err := source.IsIgnored(p.files, file)
			if err != nil {
				return nil, err
			}
			if !ignored && p.isOwn(file) {
				files = append(files, file)
			}
		}
	}
	return files, nil
}
