// Package pins knows where the pins of one version of a repository are, and whose they are.
package pins

import (
	"path"
	"strings"

	"cardscan/rules"
	"cardscan/rules/pin"
	"cardscan/scanner/internal/config"
	"cardscan/scanner/internal/parallel"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/source"
)

// Store reads the pins of a source. It is safe for concurrent use.
type Store struct {
	files  source.Source
	config *config.Config

	namesIn  func(dir string) ([]string, error)
	isAbsent func(dir string) bool // it spares a repository without pins a search for the pin of each card
}

// NewStore returns the pins in files, at the places that the configuration gives.
func NewStore(files source.Source, c *config.Config) *Store {
	namesIn := func(dir string) ([]string, error) { return source.Children(files, dir) }
	isAbsent := func(dir string) bool {
		exists, unseen, err := source.Look(files, dir)
		return !exists && unseen == "" && err == nil
	}
	return &Store{files, c, parallel.MemoErr(namesIn), parallel.Memo(isAbsent)}
}

// Path is where the card's pin is or would be. It is "" if the card can have none.
func (s *Store) Path(card reader.ID) string {
	pin, _ := s.config.PinOf(card.Path, card.Anchor)
	return pin
}

// Of returns the card's pin, or nil if it has none.
func (s *Store) Of(card reader.ID) (*rules.Pin, error) { return s.Read(s.Path(card)) }

// Read returns the pin at a path, or nil if there is none. A pin that cannot be read or looked for has an Err.
func (s *Store) Read(path string) (*rules.Pin, error) {
	if top, _, hasFolder := strings.Cut(path, "/"); path == "" || hasFolder && s.isAbsent(top) {
		return nil, nil
	}
	data, readErr := source.Read(s.files, path, pin.MaxSize)
	if readErr == nil {
		return rules.ParsePin(path, data), nil
	}
	refusal, err := reader.RefusalOf(readErr)
	if err != nil {
		return nil, err
	}
	if refusal != "" {
		return &rules.Pin{Path: path, Err: source.Refusal(refusal)}, nil
	}
	why, err := source.Unseen(s.files, path)
	if why == "" {
		return nil, err
	}
	return &rules.Pin{Path: path, Err: UnseenError(why)}, nil
}

// UnseenError says why it cannot be told whether there is a pin.
type UnseenError string

func (e UnseenError) Error() string { return string(e) }

// Remedy replaces the usual advice of CARD-009, since pinning again would not help.
func (UnseenError) Remedy() string { return `run "git submodule update --init"` }

// Anchors lists the pinned cards of a source file. It reads neither that file nor the pins.
func (s *Store) Anchors(file string) ([]string, error) {
	dir, anchorOf := s.config.CodePins(file)
	if anchorOf == nil {
		return nil, nil
	}
	names, err := s.namesIn(dir)
	var anchors []string
	for _, name := range names {
		if anchor, isPin := anchorOf(name); isPin {
			anchors = append(anchors, anchor)
		}
	}
	return anchors, err
}

// SourceFiles lists the source files whose cards have these pins, which are named like pins of cards in code.
//
// A pin records its card. For a pin that is damaged or was moved by hand, allSources is called to search by name.
func (s *Store) SourceFiles(codePins []string, allSources func() ([]string, error)) ([]string, error) {
	var files []string
	folders := map[string]bool{} // of the pins whose record does not explain them
	for _, name := range codePins {
		pin, err := s.Read(name)
		switch {
		case err != nil:
			return nil, err
		case pin == nil:
		case s.Path(reader.ParseID(pin.CardPath)) == name:
			files = append(files, reader.ParseID(pin.CardPath).Path)
		default:
			folders[path.Dir(name)] = true
		}
	}
	if len(folders) == 0 {
		return files, nil
	}
	candidates, err := allSources()
	if err != nil {
		return nil, err
	}
	for _, file := range candidates {
		if dir, _ := s.config.CodePins(file); !folders[path.Clean(dir)] {
			continue
		}
		anchors, err := s.Anchors(file)
		if err != nil {
			return nil, err
		}
		if len(anchors) > 0 {
			files = append(files, file)
		}
	}
	return files, nil
}

// AnyInFolders reports whether there is a pin in the fixed folders that the pin patterns start with.
// It stops at the first, and lists nothing else of the root.
func (s *Store) AnyInFolders() (bool, error) {
	visited := map[string]bool{} // links can make a loop
	for next := s.config.PinFolders(); len(next) > 0; {
		name := next[len(next)-1]
		next = next[:len(next)-1]
		if s.config.MayBePin(name) {
			if pin, err := s.Read(name); err != nil || pin != nil && pin.Digest != "" {
				return err == nil, err
			}
		}
		place := source.Unlinked(s.files, name)
		if visited[place] {
			continue
		}
		visited[place] = true
		children, err := source.Children(s.files, name)
		if err != nil {
			return false, err
		}
		for _, child := range children {
			next = append(next, name+"/"+child)
		}
	}
	return false, nil
}
