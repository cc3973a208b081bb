package scanner

import (
	"context"
	"path"
	"strings"
	"sync"

	"cardscan/rules"
	"cardscan/scanner/internal/config"
	"cardscan/scanner/internal/pins"
	"cardscan/scanner/internal/policy"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/source"
)

// snapshot is one version of the root: its files, and the policy that says which of them are cards and pins.
type snapshot struct {
	files  source.Source
	policy *policy.Policy
	pins   *pins.Store
	code   codeMode

	// Listings of the whole root. Each is made only if it is needed, since it costs as much as the root is large.
	documents *listing // at least the files that may be JSON cards or pins
	sources   *listing // the source files
	owners    func() (pins.Owners, error)

	searchesCode func(path string) bool
	ignoredPins  []string // the pins that git ignores, laid over the index
}

func newSnapshot(ctx context.Context, files source.Source, p *policy.Policy, code codeMode) *snapshot {
	s := &snapshot{files: files, policy: p, pins: pins.NewStore(files, p.Config), code: code}
	s.documents = newListing(ctx, files, source.Query{Suffixes: s.documentSuffixes()})
	sourceSuffixes, _ := rules.CodeSearch()
	s.sources = newListing(ctx, files, source.Query{Suffixes: sourceSuffixes})
	s.owners = sync.OnceValues(s.findOwners)
	s.searchesCode = p.Config.SearchesCode
	if p.Config.Code == config.CodeOff && code != codeOff { // the options overrule the configuration
		defaults := config.Default()
		s.searchesCode = func(path string) bool { return defaults.SearchesCode(path) && !p.Config.Excludes(path) }
	}
	return s
}

// codeMode says which cards in source files a scan checks. Each mode does all that the ones before it do.
type codeMode uint8

const (
	codeOff     codeMode = iota
	codePinned           // those that have a pin
	codeFlagged          // and the others are flagged as unchecked
	codeChecked          // all
)

func codeModeOf(p *policy.Policy, options Options) codeMode {
	switch {
	case options.Code || p.Config.Code == config.CodeOn:
		return codeChecked
	case p.Config.Code == config.CodeOff:
		return codeOff
	case p.HasConfig:
		return codePinned
	}
	return codeFlagged
}

// target says what a scan wants of the file at path.
func (s *snapshot) target(path string) target {
	t := target{path: path, files: s.files, local: path}
	switch {
	case s.policy.IsCard(path):
		t.interest = cardFile
	case s.code == codeOff || !rules.IsSource(path) || s.policy.IsPolicyFile(path):
		t.interest = noInterest
	case s.code == codePinned || !s.searchesCode(path):
		t.interest = pinnedCards
	case s.code == codeFlagged:
		t.interest = pinnedOrFlaggedCards
	default:
		t.interest = allCards
	}
	return t
}

// mayBeStrayJSON reports whether the file is worth a look for a card that no scan checks.
func (s *snapshot) mayBeStrayJSON(path string) bool {
	c := s.policy.Config
	return reader.IsJSON(path) && !c.MayBePin(path) && !c.Excludes(path) && !s.policy.IsPolicyFile(path)
}

// namedLikeCard picks the JSON files that a whole scan looks into, beside those that are cards by their name.
func namedLikeCard(file string) bool {
	name := strings.ToLower(path.Base(file))
	return strings.Contains(name, "agent") || strings.Contains(name, "card")
}

func (s *snapshot) documentSuffixes() []string {
	if suffix := s.policy.Config.Suffix(); suffix != "" {
		return []string{suffix}
	}
	return nil
}

// search is the part of a query that finds the source files which may hold a card. It is nil if none matters.
func (s *snapshot) search(within func(path string) bool) *source.Search {
	if s.code < codeFlagged {
		return nil
	}
	suffixes, words := rules.CodeSearch()
	skip := func(path string) bool { return !within(path) || !s.searchesCode(path) }
	return &source.Search{Suffixes: suffixes, Words: words, Skip: skip}
}

func (s *snapshot) findOwners() (pins.Owners, error) {
	files, err := s.documents.all()
	var cards []reader.ID
	for _, file := range files {
		if s.policy.IsCard(file.Path) {
			cards = append(cards, reader.ID{Path: file.Path})
		}
	}
	return s.pins.Owners(cards), err
}

// listedPins lists the files of the whole root that are where a pin would be.
func (s *snapshot) listedPins() ([]string, error) {
	return s.documents.paths(func(file source.File) bool { return s.policy.Config.MayBePin(file.Path) })
}

// pinnedSources lists the source files whose cards have any of these pins. The files need not exist.
func (s *snapshot) pinnedSources(pins []string) ([]string, error) {
	var codePins []string
	for _, pin := range pins {
		if s.policy.Config.MayBeCodePin(pin) {
			codePins = append(codePins, pin)
		}
	}
	return s.pins.SourceFiles(codePins, func() ([]string, error) {
		return s.sources.paths(func(source.File) bool { return true })
	})
}

// listing is a list of files that is made at most once.
type listing struct {
	list func(found func(source.File)) error

	mu    sync.Mutex
	made  bool
	files []source.File
	err   error
}

func newListing(ctx context.Context, files source.Source, query source.Query) *listing {
	return &listing{list: func(found func(source.File)) error { return files.List(ctx, query, found) }}
}

// each passes the files to found. The first call does so while they are still being listed.
func (l *listing) each(found func(source.File)) error {
	l.mu.Lock()
	if !l.made {
		defer l.mu.Unlock()
		l.made = true
		l.err = l.list(func(file source.File) {
			l.files = append(l.files, file)
			found(file)
		})
		return l.err
	}
	l.mu.Unlock()
	for _, file := range l.files {
		found(file)
	}
	return l.err
}

func (l *listing) all() ([]source.File, error) {
	err := l.each(func(source.File) {})
	return l.files, err
}

func (l *listing) paths(keep func(source.File) bool) ([]string, error) {
	var paths []string
	err := l.each(func(file source.File) {
		if keep(file) {
			paths = append(paths, file.Path)
		}
	})
	return paths, err
}
