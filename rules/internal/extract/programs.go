package extract

import (
	"maps"
	"path"
	"slices"

	"cardscan/rules/internal/extract/builtin"
	"cardscan/rules/internal/extract/eval"
	"cardscan/rules/internal/extract/framework"
	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/sdk"
)

// A card may be finished and served by a file that imports its own. So each file at the top of a chain of importers
// starts a program, and each program is run by itself.

const (
	maxImportChain = 4
	maxImporters   = 1000
)

// program is one that has run.
type program struct {
	*eval.Machine
	host *framework.Host
}

// run runs some files. The first starts the program, and the focus is the last.
func (r *reader) run(files []*ir.File) *program {
	m := eval.New(r.project, builtin.All())
	host := framework.NewHost(sdk.NewHost(m))
	if m.Host = host; r.asWritten {
		m.Host = host.Host
	}
	m.Run(files...)
	return &program{m, host}
}

// importers holds, for each file above one, the files that it imports on its way there.
type importers map[string][]string

func (p *project) importersOf(name string) (importers, error) {
	found := importers{}
	level := []string{name}
	for range maxImportChain {
		var next []string
		for _, imported := range level {
			above, err := p.Importers(imported)
			if err != nil {
				return nil, err
			}
			for _, importer := range above {
				if importer == name || importer == imported {
					continue
				}
				if found[importer] == nil {
					next = append(next, importer)
				}
				found[importer] = append(found[importer], imported)
			}
		}
		if len(found) > maxImporters {
			return nil, errTooComplex
		}
		level = next
	}
	return found, nil
}

// programs returns the files of each program, its top first. The focus is left out.
func (found importers) programs() [][]string {
	var all [][]string
	isImported := map[string]bool{}
	for _, imported := range found {
		for _, name := range imported {
			isImported[name] = true
		}
	}
	isRun := map[string]bool{}
	names := slices.Sorted(maps.Keys(found))
	for _, inCycle := range []bool{false, true} {
		for _, top := range names {
			if isRun[top] || isImported[top] && !inCycle {
				continue
			}
			files := []string{top}
			for _, sibling := range names { // the files of a package of Go are one program
				if languageOf(top).FolderIsModule && sibling != top && path.Dir(sibling) == path.Dir(top) {
					files = append(files, sibling)
				}
			}
			for i := 0; i < len(files); i++ {
				isRun[files[i]] = true
				for _, imported := range found[files[i]] {
					if found[imported] != nil && !slices.Contains(files, imported) {
						files = append(files, imported)
					}
				}
			}
			all = append(all, files)
		}
	}
	return all
}

// lowerProgram returns the files of a program with those that share their names, and the focus last.
// It leaves out, and names, a file that cannot be read.
func (p *project) lowerProgram(names []string) (files []*ir.File, unread []string) {
	names = append(slices.Clip(names), p.focus.Path)
	if language := languageOf(p.focus.Path); language.FolderIsModule {
		for _, name := range names {
			names = append(names, language.Resolve(&ir.Source{Path: name}, ".", p)...)
		}
	}
	seen := map[string]bool{p.focus.Path: true}
	for _, name := range names {
		if seen[name] {
			continue
		}
		seen[name] = true
		if file, err := p.Lowered(name); err == nil {
			files = append(files, file)
		} else {
			unread = append(unread, name)
		}
	}
	return append(files, p.own), unread
}
