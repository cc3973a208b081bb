// Package project lets the reader of cards in code see the other files of one version of the root, and records what
// it asks about them.
package project

import (
	"maps"
	"slices"
	"sync"

	"cardscan/rules/card"
	"cardscan/scanner/internal/parallel"
	"cardscan/scanner/internal/source"
)

// Project is the files of one version of the root, as the reader of cards in code may see them.
// It is safe for concurrent use.
type Project struct {
	// Search lists the source files that hold a word of cards. It may be replaced before the first reading.
	Search func() ([]string, error)

	files         source.Source
	isOwn         func(path string) bool
	hasSubmodules func() bool
	importersOf   func() (importerIndex, error) // among the files that Search lists
	importersNear func(neighborhood) (importerIndex, error)

	mu         sync.Mutex
	imports    map[string]Imports
	unreadable map[string]bool
}

// Imports is which files of the project a source file imports.
type Imports struct {
	Files  []Key // as Importers.About gives them
	Inputs Inputs
}

// Reading is a source file, read with the files that it needs.
type Reading struct {
	*card.File
	Inputs Inputs
	Reads  []string // the other files that were read, in order
}

// New reads nothing yet. isOwn tells the project's own files from tests, generated and vendored code.
func New(files source.Source, isOwn func(path string) bool) *Project {
	p := &Project{files: files, isOwn: isOwn, imports: map[string]Imports{}, unreadable: map[string]bool{}}
	p.importersOf = sync.OnceValues(func() (importerIndex, error) { return p.indexImporters(p.Search()) })
	p.importersNear = parallel.MemoErr(func(n neighborhood) (importerIndex, error) {
		return p.indexImporters(p.filesAround(n))
	})
	p.hasSubmodules = sync.OnceValue(func() bool {
		exists, _ := source.Exists(files, ".gitmodules") // a failure shows again when a file is read
		return exists
	})
	return p
}

// Read finds the cards of a source file. files is the project's own, or those with unsaved text laid over them.
func (p *Project) Read(files source.Source, path string, data []byte) (Reading, error) {
	v := p.newView(files, path)
	trail, _ := source.Locate(files, path)
	v.noteTrail(trail)
	file := card.Read(path, data, v)
	delete(v.read, path)
	return Reading{file, v.inputs(), slices.Sorted(maps.Keys(v.read))}, v.failure
}

// ImportsOf works out what a source file imports. A file that is missing or cannot be read imports nothing.
func (p *Project) ImportsOf(path string) (Imports, error) {
	p.mu.Lock()
	imports, known := p.imports[path]
	p.mu.Unlock()
	if known {
		return imports, nil
	}
	v := p.newView(p.files, path)
	if data, err := v.ReadFile(path); err == nil {
		for _, imported := range card.Imports(path, data, v) {
			imports.Files = append(imports.Files, Importers.About(imported))
		}
	}
	imports.Inputs = v.inputs()
	if v.failure == nil {
		p.Remember(map[string]Imports{path: imports})
	}
	return imports, v.failure
}

// Remember takes imports that are known to hold for this version.
func (p *Project) Remember(imports map[string]Imports) {
	p.mu.Lock()
	defer p.mu.Unlock()
	maps.Copy(p.imports, imports)
}

// Learnt returns the imports that are known so far, and the files that may be there but could not be read.
func (p *Project) Learnt() (imports map[string]Imports, unreadable []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return maps.Clone(p.imports), slices.Sorted(maps.Keys(p.unreadable))
}
