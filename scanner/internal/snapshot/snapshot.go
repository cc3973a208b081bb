// Package snapshot is one version of the root: which of its files hold cards, the cards in them, and which files the
// path arguments select.
package snapshot

import (
	"slices"
	"sync"

	"cardscan/rules/card"
	"cardscan/scanner/internal/config"
	"cardscan/scanner/internal/parallel"
	"cardscan/scanner/internal/pins"
	"cardscan/scanner/internal/policy"
	"cardscan/scanner/internal/project"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/source"
)

// Snapshot is one version of the root: its files, and the policy that says which of them are cards and pins.
type Snapshot struct {
	Files   source.Source
	Policy  *policy.Policy
	Pins    *pins.Store
	Project *project.Project

	// Listings of the whole root. Each is made only if it is needed, since it costs as much as the root is large.
	Documents Listing // at least the files that may be JSON cards or pins
	Sources   Listing // the source files
	Owners    pins.Owners
	HasPins   func() (bool, error)

	IsProject func(dir string) bool // whether the folder is the root or holds a manifest, such as go.mod

	IgnoredPins []string // the pins that git ignores, laid over the index

	renames *memo[map[string]string] // by source file; see pinsOfRenamed
	parsed  *memo[*parsedFile]       // by source file; only the latest few
}

// New reads nothing yet.
func New(files source.Source, p *policy.Policy) *Snapshot {
	s := &Snapshot{
		Files: files, Policy: p, Pins: pins.NewStore(files, p.Config),
		renames: &memo[map[string]string]{}, parsed: &memo[*parsedFile]{limit: keptFiles},
	}
	s.IsProject = parallel.Memo(s.isProject)
	s.Documents = newListing(files, source.Query{Suffixes: s.DocumentSuffixes()}, anyFile)
	sourceSuffixes, _ := card.CodeSearch()
	s.Sources = newListing(files, source.Query{Suffixes: sourceSuffixes}, anyFile)
	s.Project = project.New(files, func(path string) bool { return p.Config.IsOwn(path, s.IsProject) })
	s.Project.Search = sync.OnceValues(func() ([]string, error) { return s.SearchCode(nil) })
	s.Owners = s.Pins.Owners(func() ([]string, error) { return s.Documents.Paths(s.MayBeJSONCard) }, s.IsJSONCard)
	s.HasPins = sync.OnceValues(s.hasPins)
	return s
}

// ChecksCode reports whether scans look at source files at all.
func (s *Snapshot) ChecksCode() bool {
	return s.Policy.ForcesCode || s.Policy.Config.Code != config.CodeOff
}

// Target says what a scan wants of the file at path.
func (s *Snapshot) Target(path string) Target {
	t := Target{Path: path, Files: s.Files, Local: path}
	c := s.Policy.Config
	var searched bool
	switch {
	case s.Policy.IsCard(path):
		t.Interest = CardFile
		return t
	case s.Policy.IsPolicyFile(path):
		return t
	case reader.IsJSON(path) && !c.SetsInclude && !c.Excludes(path) && !c.MayBePin(path):
		searched = c.SearchesJSON(path, s.IsProject)
	case card.IsSource(path) && s.ChecksCode():
		searched = c.SearchesCode(path, s.IsProject)
	default:
		return t
	}
	t.Interest = PinnedCards
	if searched {
		t.Interest = AllCards
	}
	return t
}

// Watches reports whether a scan would check any card in the file, at least if that card had a pin.
func (s *Snapshot) Watches(path string) bool { return s.Target(path).Interest != NoInterest }

func (s *Snapshot) isProject(dir string) bool {
	return dir == "" || slices.ContainsFunc(config.Manifests[:], func(name string) bool {
		exists, err := source.Exists(s.Files, dir+"/"+name)
		return exists && err == nil // in doubt, the folder is searched
	})
}

// MayBeStrayJSON reports whether the file is worth a look for a card that the configuration's include leaves out.
func (s *Snapshot) MayBeStrayJSON(path string) bool {
	c := s.Policy.Config
	return c.SetsInclude && reader.IsJSON(path) && !s.Policy.IsCard(path) && !s.Policy.IsPolicyFile(path) &&
		c.SearchesJSON(path, s.IsProject)
}

// DocumentSuffixes is what the names of JSON cards and pins end in. None means that they may end in anything.
func (s *Snapshot) DocumentSuffixes() []string {
	if suffix := s.Policy.Config.Suffix(); suffix != "" {
		return []string{suffix}
	}
	return nil
}

// Search is the part of a query that finds, by their content, the JSON and source files which may hold a card.
func (s *Snapshot) Search(within func(path string) bool) *source.Search {
	search := &source.Search{Suffixes: []string{".json"}, Words: reader.CardWords(), Skip: func(path string) bool {
		if !within(path) {
			return true
		}
		if !reader.IsJSON(path) {
			return s.Target(path).Interest < AllCards
		}
		return s.Target(path).Interest != AllCards && !s.MayBeStrayJSON(path)
	}}
	if s.ChecksCode() {
		suffixes, _ := card.CodeSearch()
		search.Suffixes = append(search.Suffixes, suffixes...)
	}
	return search
}

// SearchCode lists the source files of the whole root that may hold a card. unseen is Query.Unseen.
func (s *Snapshot) SearchCode(unseen func(dir, why string)) ([]string, error) {
	if !s.ChecksCode() {
		return nil, nil
	}
	query := source.Query{Suffixes: []string{".json"}, Search: s.Search(card.IsSource), Unseen: unseen}
	query.Search.Suffixes, _ = card.CodeSearch()
	query.Prune = func(dir string) bool {
		_, err := source.Children(s.Files, dir) // outside git, the root may hold other people's folders
		return err != nil || s.Policy.Config.ExcludesAll(dir)
	}
	return newListing(s.Files, query, anyFile).Paths(isMatchedSource)
}

func isMatchedSource(file source.File) bool { return file.Matched && card.IsSource(file.Path) }

// MayBeJSONCard reports whether scans take the file for one card by its name, or would if it held one.
func (s *Snapshot) MayBeJSONCard(file source.File) bool {
	return s.Policy.IsCard(file.Path) || reader.IsJSON(file.Path) && s.Watches(file.Path)
}

// IsJSONCard reports whether scans judge the file as one card. git also lists files that are gone from the disk.
func (s *Snapshot) IsJSONCard(id reader.ID) (bool, error) {
	t := s.Target(id.Path)
	if t.Interest == CardFile {
		return source.Exists(s.Files, id.Path)
	}
	c, err := s.Read(t)
	return len(c.Checked) > 0, err
}

func (s *Snapshot) hasPins() (bool, error) {
	if !s.Policy.Config.PinsLieAnywhere() {
		return s.Pins.AnyInFolders()
	}
	listed, err := s.ListedPins()
	for _, path := range listed {
		if pin, err := s.Pins.Read(path); err != nil || pin != nil && pin.Digest != "" {
			return err == nil, err
		}
	}
	return false, err
}

// ListedPins lists the files of the whole root that are where a pin would be.
func (s *Snapshot) ListedPins() ([]string, error) {
	return s.Documents.Paths(func(file source.File) bool { return s.Policy.Config.MayBePin(file.Path) })
}

// PinnedSources lists the source files whose cards have any of these pins. The files need not exist.
func (s *Snapshot) PinnedSources(pins []string) ([]string, error) {
	var codePins []string
	for _, pin := range pins {
		if s.Policy.Config.MayBeCodePin(pin) {
			codePins = append(codePins, pin)
		}
	}
	return s.Pins.SourceFiles(codePins, func() ([]string, error) { return s.Sources.Paths(anyFile) })
}
