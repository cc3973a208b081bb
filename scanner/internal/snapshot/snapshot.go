// Package snapshot is one version of the root: which of its files hold cards, the cards in them, and which files the
// path arguments select.
package snapshot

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

// Snapshot is one version of the root: its files, and the policy that says which of them are cards and pins.
type Snapshot struct {
	Files  source.Source
	Policy *policy.Policy
	Pins   *pins.Store
	Code   codeMode

	// Listings of the whole root. Each is made only if it is needed, since it costs as much as the root is large.
	Documents Listing // at least the files that may be JSON cards or pins
	Sources   Listing // the source files
	Owners    func() (pins.Owners, error)

	SearchesCode func(path string) bool
	IgnoredPins  []string // the pins that git ignores, laid over the index
}

// New reads nothing yet.
func New(ctx context.Context, files source.Source, p *policy.Policy) *Snapshot {
	return newInMode(ctx, files, p, codeModeOf(p))
}

// WithFiles returns other files, read by the same policy.
func (s *Snapshot) WithFiles(ctx context.Context, files source.Source) *Snapshot {
	return newInMode(ctx, files, s.Policy, s.Code)
}

func newInMode(ctx context.Context, files source.Source, p *policy.Policy, code codeMode) *Snapshot {
	s := &Snapshot{Files: files, Policy: p, Pins: pins.NewStore(files, p.Config), Code: code}
	s.Documents = newListing(ctx, files, source.Query{Suffixes: s.DocumentSuffixes()})
	sourceSuffixes, _ := rules.CodeSearch()
	s.Sources = newListing(ctx, files, source.Query{Suffixes: sourceSuffixes})
	s.Owners = sync.OnceValues(s.findOwners)
	s.SearchesCode = p.Config.SearchesCode
	if p.Config.Code == config.CodeOff && code != CodeOff { // the options overrule the configuration
		defaults := config.Default()
		s.SearchesCode = func(path string) bool { return defaults.SearchesCode(path) && !p.Config.Excludes(path) }
	}
	return s
}

// codeMode says which cards in source files a scan checks. Each mode does all that the ones before it do.
type codeMode uint8

const (
	CodeOff     codeMode = iota
	codePinned           // those that have a pin
	CodeFlagged          // and the others are flagged as unchecked
	CodeChecked          // all
)

func codeModeOf(p *policy.Policy) codeMode {
	switch {
	case p.ForcesCode || p.Config.Code == config.CodeOn:
		return CodeChecked
	case p.Config.Code == config.CodeOff:
		return CodeOff
	case p.HasConfig:
		return codePinned
	}
	return CodeFlagged
}

// Target says what a scan wants of the file at path.
func (s *Snapshot) Target(path string) Target {
	t := Target{Path: path, Files: s.Files, Local: path}
	switch {
	case s.Policy.IsCard(path):
		t.Interest = CardFile
	case s.Code == CodeOff || !rules.IsSource(path) || s.Policy.IsPolicyFile(path):
		t.Interest = NoInterest
	case s.Code == codePinned || !s.SearchesCode(path):
		t.Interest = PinnedCards
	case s.Code == CodeFlagged:
		t.Interest = PinnedOrFlaggedCards
	default:
		t.Interest = AllCards
	}
	return t
}

// MayBeStrayJSON reports whether the file is worth a look for a card that no scan checks.
func (s *Snapshot) MayBeStrayJSON(path string) bool {
	c := s.Policy.Config
	return reader.IsJSON(path) && !c.MayBePin(path) && !c.Excludes(path) && !s.Policy.IsPolicyFile(path)
}

// NamedLikeCard picks the JSON files that a whole scan looks into, beside those that are cards by their name.
func NamedLikeCard(file string) bool {
	name := strings.ToLower(path.Base(file))
	return strings.Contains(name, "agent") || strings.Contains(name, "card")
}

func (s *Snapshot) DocumentSuffixes() []string {
	if suffix := s.Policy.Config.Suffix(); suffix != "" {
		return []string{suffix}
	}
	return nil
}

// Search is the part of a query that finds the source files which may hold a card. It is nil if none matters.
func (s *Snapshot) Search(within func(path string) bool) *source.Search {
	if s.Code < CodeFlagged {
		return nil
	}
	return s.SearchAnyway(within)
}

// SearchAnyway is search for a caller that also wants the cards which scans pass over.
func (s *Snapshot) SearchAnyway(within func(path string) bool) *source.Search {
	suffixes, words := rules.CodeSearch()
	skip := func(path string) bool { return !within(path) || !s.SearchesCode(path) }
	return &source.Search{Suffixes: suffixes, Words: words, Skip: skip}
}

func (s *Snapshot) findOwners() (pins.Owners, error) {
	files, err := s.Documents()
	var cards []reader.ID
	for _, file := range files {
		if s.Policy.IsCard(file.Path) {
			cards = append(cards, reader.ID{Path: file.Path})
		}
	}
	return s.Pins.Owners(cards), err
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
	return s.Pins.SourceFiles(codePins, func() ([]string, error) {
		return s.Sources.Paths(func(source.File) bool { return true })
	})
}
