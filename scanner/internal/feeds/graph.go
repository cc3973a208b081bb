// Package feeds knows which cards in code a changed file feeds.
//
// A reading depends only on the answers to what it asked. So a change affects a card only if it alters one of the
// answers that the card got before the change, which may be that a file is not there.
package feeds

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"cardscan/rules/card"
	"cardscan/scanner/internal/parallel"
	"cardscan/scanner/internal/project"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/snapshot"
	"cardscan/scanner/internal/source"
)

// Graph is what the cards in code of one version depend on.
type Graph struct {
	Commit   string                     // empty unless it is that of a commit
	Cards    map[string]project.Inputs  // by each source file that may hold a card
	Searched map[string]bool            // those that the search for words finds; the others have a pin
	Imports  map[string]project.Imports // by each source file that may import one of those, or is a link

	// What may become readable with no change in git, as when a submodule is checked out or a filter is unlocked.
	Unreadable, Unseen []string
}

// Fed maps each source file whose cards a change may alter to the changed files that it depends on.
type Fed map[string][]string

// Build reads every source file of a version that may hold a card.
func Build(s *snapshot.Snapshot) (*Graph, error) {
	g := empty()
	searched, err := s.SearchCode(func(dir, _ string) { g.Unseen = append(g.Unseen, dir) })
	if err != nil {
		return nil, err
	}
	for _, file := range searched {
		g.Searched[file] = true
	}
	g.Prime(s)
	links, linksErr := s.Sources.Paths(func(file source.File) bool { return file.Link })
	pins, pinsErr := s.ListedPins()
	pinned, pinnedErr := s.PinnedSources(pins)
	_, importsErr := parallel.Map(source.Context(s.Files), slices.Concat(searched, links), s.Project.ImportsOf)
	if err := cmp.Or(linksErr, pinsErr, pinnedErr, importsErr); err != nil {
		return nil, err
	}
	return g, g.read(s, slices.Concat(searched, pinned))
}

func empty() *Graph {
	return &Graph{Cards: map[string]project.Inputs{}, Searched: map[string]bool{}, Imports: map[string]project.Imports{}}
}

// Prime tells a snapshot of the graph's own version what the graph knows, which spares it a search of the whole root.
func (g *Graph) Prime(s *snapshot.Snapshot) {
	searched := slices.Sorted(maps.Keys(g.Searched))
	s.Project.Search = func() ([]string, error) { return searched, nil }
	s.Project.Remember(g.Imports)
}

// read notes the inputs of source files, and all that the snapshot has learnt on the way.
func (g *Graph) read(s *snapshot.Snapshot, files []string) error {
	slices.Sort(files)
	files = slices.Compact(files)
	inputs, err := parallel.Map(source.Context(s.Files), files, s.InputsOf)
	for i, file := range files {
		if g.Cards[file] = inputs[i]; inputs[i] == nil {
			delete(g.Cards, file)
		}
	}
	var unreadable []string
	g.Imports, unreadable = s.Project.Learnt()
	g.Unreadable = slices.Compact(slices.Sorted(slices.Values(append(unreadable, g.Unreadable...))))
	return err
}

// Follow works out which cards some changes feed. now is the version that they lead to.
// next is the graph of that version as far as Prime needs it: its Cards are still those of g.
func (g *Graph) Follow(changes []source.Change, now *snapshot.Snapshot) (Fed, *Graph, error) {
	altered := alteredBy(changes)
	suspects := map[string]bool{} // source files that may import something else now; true if that is worth knowing
	for _, change := range changes {
		if card.IsSource(change.Path) {
			suspects[change.Path] = change.Link
		}
	}
	for file, imports := range g.Imports {
		if len(imports.Inputs.Causes(altered)) > 0 {
			suspects[file] = true
		}
	}
	g.markNeighbors(suspects)
	files := slices.Sorted(maps.Keys(suspects))
	states, err := parallel.Map(source.Context(now.Files), files, func(file string) (sourceState, error) {
		return stateOf(now, file, suspects[file])
	})
	if err != nil {
		return nil, nil, err
	}
	next := *g
	next.Searched, next.Imports = maps.Clone(g.Searched), maps.Clone(g.Imports)
	for i, file := range files {
		for _, imported := range slices.Concat(g.Imports[file].Files, states[i].imports.Files) {
			altered[imported] = file
		}
		delete(next.Searched, file)
		delete(next.Imports, file)
		if states[i].searched {
			next.Searched[file] = true
		}
		if states[i].imports.Inputs != nil {
			next.Imports[file] = states[i].imports
		}
	}
	fed := Fed{}
	for file, inputs := range g.Cards {
		if causes := inputs.Causes(altered); len(causes) > 0 {
			fed[file] = causes
		}
	}
	return fed, &next, nil
}

// alteredBy maps each question whose answer the changes alter to one of the changed files that do so.
func alteredBy(changes []source.Change) map[project.Key]string {
	altered := map[project.Key]string{}
	for _, change := range changes {
		file := change.Path
		altered[project.Content.About(file)] = file
		if !change.Added && !change.Deleted && !change.Link {
			continue
		}
		altered[project.Listing.About(path.Dir(file))] = file
		for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
			altered[project.Below.About(dir)] = file
		}
	}
	return altered
}

// markNeighbors marks the files that lie where some card looks for its importers.
func (g *Graph) markNeighbors(files map[string]bool) {
	folders := map[project.Key]string{}
	for file := range files {
		for _, dir := range project.Around(path.Dir(file)) {
			folders[project.Neighbors.About(dir)] = dir
		}
	}
	asked := map[string]bool{}
	for _, inputs := range g.Cards {
		for _, dir := range inputs.Causes(folders) {
			asked[dir] = true
		}
	}
	for file, marked := range files {
		files[file] = marked || slices.ContainsFunc(project.Around(path.Dir(file)), func(dir string) bool {
			return asked[dir]
		})
	}
}

// sourceState is what a graph keeps of any source file.
type sourceState struct {
	searched bool
	imports  project.Imports // zero if it does not matter
}

func stateOf(s *snapshot.Snapshot, file string, wantsImports bool) (state sourceState, err error) {
	t := s.Target(file)
	data, readErr := t.Bytes()
	refusal, err := reader.RefusalOf(readErr)
	if readErr != nil && refusal == "" {
		return state, err
	}
	state.searched = t.Interest >= snapshot.AllCards && (refusal != "" || reader.MayHoldCard(data))
	if state.searched || wantsImports {
		state.imports, err = s.Project.ImportsOf(file)
	}
	return state, err
}

// advance gives the graph of the version that the changes lead to.
func (g *Graph) advance(changes []source.Change, now *snapshot.Snapshot) (*Graph, error) {
	fed, next, err := g.Follow(changes, now)
	if err != nil {
		return nil, err
	}
	next.Prime(now)
	var changed []string
	for _, change := range changes {
		changed = append(changed, change.Path)
	}
	files, err := now.PinnedSources(changed)
	if err != nil {
		return nil, err
	}
	files = slices.AppendSeq(files, maps.Keys(fed))
	for file := range next.Searched {
		if next.Cards[file] == nil {
			files = append(files, file)
		}
	}
	for _, file := range changed { // a pin may have been there before its card
		if t := now.Target(file); card.IsSource(file) && t.Interest == snapshot.PinnedCards {
			pinned, err := now.ChecksAnyOf(t)
			if err != nil {
				return nil, err
			}
			if pinned {
				files = append(files, file)
			}
		}
	}
	return next, next.read(now, files)
}
