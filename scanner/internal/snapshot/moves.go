package snapshot

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"cardscan/rules"
	"cardscan/rules/card"
	"cardscan/scanner/internal/changes"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/source"
)

// MatchPins gives cards that have no pin the abandoned pins of the same agents. The result is by the card's id.
func MatchPins(abandoned []Orphan, cards []changes.Card) map[string]Orphan {
	var before []changes.Card
	byID := map[string]Orphan{}
	for i, o := range abandoned {
		card := o.traits()
		// The id keeps the card's folder, which tells alike cards apart, and is that of no card of today.
		card.ID = fmt.Sprintf("%s (pin %d)", o.Card, i)
		before = append(before, card)
		byID[card.ID] = o
	}
	matches := map[string]Orphan{}
	for _, fate := range changes.Compare(before, cards) {
		if fate.Kind == changes.Moved {
			matches[fate.After.ID] = byID[fate.Before.ID]
		}
	}
	return matches
}

// traits describes the card that the pin records.
func (o Orphan) traits() changes.Card {
	var card changes.Card
	if o.Pin.Snapshot != nil {
		card = TraitsOf(Entry{Card: o.Pin.Snapshot}, false)
	}
	card.ID, card.Digest = o.Card, o.Pin.Digest
	return card
}

// Whereabouts finds the cards of abandoned pins where no scan judges them: in the folder that the card was in, or in
// a file of the same name. It returns the cards that may be those, for MatchPins.
func (s *Snapshot) Whereabouts(abandoned []Orphan) ([]changes.Card, error) {
	var lost []changes.Card
	names, folders := map[string]bool{}, map[string]bool{}
	for _, o := range abandoned {
		lost = append(lost, o.traits())
		file := reader.ParseID(o.Card).Path
		names[path.Base(file)], folders[path.Dir(file)] = true, true
	}
	hasSameName := func(file source.File) bool { return names[path.Base(file.Path)] }
	files, err := s.Documents.Paths(hasSameName)
	if err == nil && slices.ContainsFunc(abandoned, func(o Orphan) bool { return reader.ParseID(o.Card).Anchor != "" }) {
		var sources []string
		sources, err = s.Sources.Paths(hasSameName)
		files = append(files, sources...)
	}
	if err != nil {
		return nil, err
	}
	for dir := range folders {
		children, err := source.Children(s.Files, dir)
		if err != nil {
			return nil, err
		}
		for _, child := range children {
			files = append(files, path.Join(dir, child))
		}
	}
	slices.Sort(files)
	var found []changes.Card
	for _, file := range slices.Compact(files) {
		cards, err := s.unjudgedIn(file, lost)
		if err != nil {
			return nil, err
		}
		found = append(found, cards...)
	}
	return found, nil
}

func (s *Snapshot) unjudgedIn(file string, lost []changes.Card) (cards []changes.Card, err error) {
	if s.Policy.Config.Excludes(file) || s.Policy.Config.MayBePin(file) {
		return nil, nil
	}
	c, err := s.Read(s.Target(file))
	for _, e := range c.Strays {
		if e.Card.IsCard() {
			cards = append(cards, TraitsOf(e, true))
		}
	}
	if err != nil || len(cards)+len(c.Checked) > 0 {
		return cards, err
	}
	return s.Disguised(file, lost)
}

// Disguised returns a lost card that a file holds in a form which scans do not read, if there is one:
// server.py has become the script bin/server, or card.json has become card.jsonc with a comment.
// Only a source file has anchors, so the card's id is the file's path.
func (s *Snapshot) Disguised(file string, lost []changes.Card) ([]changes.Card, error) {
	if card.IsSource(file) {
		return nil, nil
	}
	data, readErr := source.Read(s.Files, file, rules.MaxCardSize)
	if _, err := reader.RefusalOf(readErr); err != nil || !reader.MayHoldCard(data) {
		return nil, err
	}
	inLanguage := map[string][]*rules.Card{} // by extension
	for _, card := range lost {
		was := reader.ParseID(card.ID)
		if was.Anchor == "" {
			if isRenamedJSON(was.Path, file) && card.Name != "" && bytes.Contains(data, []byte(`"`+card.Name+`"`)) {
				return []changes.Card{{ID: file, Name: card.Name, Stray: true}}, nil
			}
			continue
		}
		extension := path.Ext(was.Path)
		if _, read := inLanguage[extension]; !read {
			as, err := s.ReadCode(s.Target(file+extension), data)
			if err != nil {
				return nil, err
			}
			inLanguage[extension] = as.Cards
		}
		for _, candidate := range inLanguage[extension] {
			if arrival := TraitsOf(Entry{reader.ID{Path: file}, candidate}, true); arrival.Resembles(card) {
				return []changes.Card{arrival}, nil
			}
		}
	}
	return nil, nil
}

// isRenamedJSON keeps a page that only quotes a card from being taken for it.
func isRenamedJSON(was, is string) bool {
	stem := func(file string) string {
		name, _, _ := strings.Cut(path.Base(file), ".")
		return name
	}
	extension := strings.ToLower(path.Ext(is))
	return extension == ".jsonc" || extension == ".json5" || extension != ".md" && stem(was) == stem(is)
}
