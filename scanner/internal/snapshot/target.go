package snapshot

import (
	"fmt"
	"path"
	"slices"

	"cardscan/rules"
	"cardscan/rules/safetext"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/source"
	"cardscan/scanner/internal/workdir"
)

// Target is a file that may hold cards.
type Target struct {
	Path     string // from the root
	Interest interest
	anchors  []string // if there are any, only these cards of the file are wanted

	Files source.Source // that holds it; for a file outside the root, its own folder
	Local string        // its path there

	Named    bool   // the user named it, so it is a card even where a pin would be
	InMemory bool   // its bytes are not those of any file
	isolated bool   // no other file lies beside it
	Refusal  string // why its bytes cannot be had, if that is known before it is read

	Live *LiveCard // nil unless its bytes come from a server
}

// interest says which cards of a file a scan checks.
type interest uint8

// The kinds of interest, from least to most.
const (
	NoInterest  interest = iota // none
	PinnedCards                 // those that have a pin
	AllCards                    // all that it turns out to hold
	CardFile                    // all: the configuration or the user says that the file holds a card
)

// Bytes reads the file.
func (t Target) Bytes() ([]byte, error) {
	if t.Refusal != "" {
		return nil, source.Refusal(t.Refusal)
	}
	return source.Read(t.Files, t.Local, rules.MaxCardSize)
}

// ChecksAnyOf reports, without reading the file, whether a scan would have anything to say about a card in it.
func (s *Snapshot) ChecksAnyOf(t Target) (bool, error) {
	if t.Interest != PinnedCards {
		return t.Interest != NoInterest, nil
	}
	if reader.IsJSON(t.Path) {
		return s.hasOwnPin(t.Path)
	}
	anchors, err := s.Pins.Anchors(t.Path)
	return len(anchors) > 0, err
}

// hasOwnPin reports whether a JSON file is pinned. The pattern may give other files the same place.
func (s *Snapshot) hasOwnPin(file string) (bool, error) {
	path, unique := s.Policy.Config.PinOf(file, "")
	pin, err := s.Pins.Read(path)
	return pin != nil && (pin.CardPath == file || pin.Digest != "" && pin.CardPath == "" && unique), err
}

// isAsListed reports whether the target is the snapshot's own file of that path.
func (t Target) isAsListed() bool { return !t.InMemory && t.Refusal == "" && t.Local == t.Path }

func namedTarget(path string, files source.Source, local string) Target {
	return Target{Path: path, Interest: CardFile, Named: true, Files: files, Local: local}
}

// InMemory is a card that has no other file beside it.
func InMemory(path string, data []byte) Target {
	const local = "card"
	t := namedTarget(path, source.Memory(map[string][]byte{local: data}), local)
	t.InMemory, t.isolated = true, true
	return t
}

// UnsavedTarget lays bytes over the file that a path argument names.
func UnsavedTarget(paths workdir.Paths, now *Snapshot, arg string, data []byte) (Target, error) {
	name, inside := paths.FromRoot(arg)
	if !inside {
		return InMemory(name, data), nil
	}
	if source.IsFolder(now.Files, name) {
		return Target{}, fmt.Errorf("%s is a folder; name the card's file", safetext.Printable(arg))
	}
	name = knownAs(now, name)
	local := source.Unlinked(now.Files, name)
	t := namedTarget(name, source.Overlay(map[string][]byte{local: data}, now.Files), local)
	t.InMemory = true
	return t, nil
}

// knownAs is the path by which scans find a named file, and so the one that its pin and settings follow.
// A card that was pinned by a path through a linked folder keeps that path.
func knownAs(now *Snapshot, name string) string {
	unlinked := source.Unlinked(now.Files, name)
	if unlinked == name {
		return name
	}
	if pin, err := now.Pins.Of(reader.ID{Path: name}); pin != nil || err != nil { // the check meets the error again
		return name
	}
	return unlinked
}

// IsForAnotherTool reports whether a file that the user did not name is an agent.json that is no A2A card.
func IsForAnotherTool(t Target, card *rules.Card) bool {
	return !card.IsCard() && card.Err() == nil && !t.Named && path.Base(t.Path) == "agent.json"
}

// WithoutLinkTargets drops each unpinned JSON file of another name that a card among the targets is a link to.
func (s *Snapshot) WithoutLinkTargets(targets []Target) ([]Target, error) {
	isFound := func(t Target) bool { return t.Interest == AllCards && reader.IsJSON(t.Path) }
	if !slices.ContainsFunc(targets, isFound) {
		return targets, nil
	}
	linkedTo := map[string]bool{}
	for _, t := range targets {
		if t.Interest != CardFile || !t.isAsListed() {
			continue
		}
		end, err := Destination(s.Files, t.Path)
		if err == nil && end != t.Path {
			var pinned bool
			pinned, err = s.hasOwnPin(end)
			linkedTo[end] = !pinned
		}
		if err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(targets, func(t Target) bool { return isFound(t) && linkedTo[t.Path] }), nil
}
