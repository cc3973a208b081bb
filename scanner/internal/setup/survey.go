// Package setup works out the configuration that fits the cards under a root.
package setup

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"cardscan/rules"
	"cardscan/rules/card"
	"cardscan/scanner/internal/config"
	"cardscan/scanner/internal/policy"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/snapshot"
	"cardscan/scanner/internal/source"
)

// Inventory is what a search by content finds under a root, whatever the files are called.
type Inventory struct {
	Unread []string // source files that may hold a card, in a language that this build cannot read

	included  []string // the JSON files that scans take for cards
	strays    []string // JSON cards that they do not
	otherJSON []string
	code      []string // the source files that hold or make a card

	isProject config.IsProject

	hasOlderJSON bool     // some JSON card is older than the default allows
	oldest       string   // generation
	clients      []string // those that call every card with no problem; nil before the first card
	signed       bool
	privateHosts map[string]bool

	pinned    bool
	sharers   map[string][]string // the JSON cards that each pin's path is for
	pinOwners map[string]string   // for each pin that is there, the card that it was made for
}

type surveyor struct {
	*Inventory
	*snapshot.Snapshot
}

// Survey reads every JSON file that the policy does not exclude, and every source file that may hold a card.
func Survey(ctx context.Context, files source.Source, p *policy.Policy) (*Inventory, error) {
	now := snapshot.New(files, p)
	s := surveyor{Snapshot: now, Inventory: &Inventory{
		isProject:    now.IsProject,
		oldest:       rules.Generation10,
		privateHosts: map[string]bool{},
		sharers:      map[string][]string{},
		pinOwners:    map[string]string{},
	}}
	paths, err := s.list()
	if err != nil {
		return nil, err
	}
	for _, file := range paths {
		add := s.addJSON
		if card.IsSource(file) {
			add = s.addSource
		}
		if err := errors.Join(ctx.Err(), add(file)); err != nil {
			return nil, err
		}
	}
	return s.Inventory, nil
}

func (s surveyor) list() ([]string, error) {
	settings := s.Policy.Config
	query := source.Query{Suffixes: []string{".json"}, Prune: settings.ExcludesAll}
	if settings.Code != config.CodeOff {
		everywhere := config.Default()
		suffixes, words := card.CodeSearch()
		query.Search = &source.Search{Suffixes: suffixes, Words: words, Skip: func(file string) bool {
			return !everywhere.SearchesCode(file, s.IsProject) && !settings.SearchesCode(file, s.IsProject)
		}}
	}
	var paths []string
	err := source.List(s.Files, query, func(file source.File) {
		if !settings.Excludes(file.Path) && !s.Policy.IsPolicyFile(file.Path) {
			paths = append(paths, file.Path)
		}
	})
	slices.Sort(paths)
	return paths, err
}

func (s surveyor) addJSON(file string) error {
	card, err := reader.JSON(s.Files, file)
	switch {
	case card == nil:
		return err
	case s.Policy.IsCard(file):
		s.included = append(s.included, file)
	case card.IsCard() && s.MayBeStrayJSON(file):
		s.strays = append(s.strays, file)
	case card.IsCard() && s.Target(file).Interest == snapshot.AllCards: // it needs no entry
	default:
		s.otherJSON = append(s.otherJSON, file)
		return nil
	}
	s.hasOlderJSON = s.hasOlderJSON || strings.HasPrefix(card.Generation(), "0.") && !s.isOlderTwin(file)
	s.signed = s.signed || card.Signed()
	s.addCard(card, s.isOlderTwin(file))

	id := reader.ID{Path: file}
	pinPath := s.Pins.Path(id)
	s.sharers[pinPath] = append(s.sharers[pinPath], file)
	pin, err := s.Pins.Of(id)
	if pin == nil || pin.Digest == "" {
		return err
	}
	s.pinned = true
	madeForIt := pin.CardPath == file || pin.CardPath == "" && pin.Digest == card.Digest()
	if madeForIt || s.pinOwners[pinPath] == "" {
		s.pinOwners[pinPath] = file
	}
	return nil
}

// isOlderTwin reports whether a card is only kept for old clients, beside a newer one.
func (s surveyor) isOlderTwin(file string) bool {
	if path.Base(file) != "agent.json" {
		return false
	}
	exists, _ := source.Exists(s.Files, config.TwinOf(file)) // reading the twin reports the error
	return exists
}

func (s surveyor) addSource(name string) error {
	data, err := source.Read(s.Files, name, rules.MaxCardSize)
	if err != nil {
		_, err = reader.RefusalOf(err) // a scan says that the file is not checked
		return err
	}
	file, err := s.ReadCode(s.Target(name), data)
	if err != nil {
		return err
	}
	if errors.Is(file.Err, card.ErrLanguageNotBuilt) {
		s.Unread = append(s.Unread, name)
	}
	if file.Generated || len(file.Cards)+len(file.Unchecked) == 0 {
		return nil
	}
	s.code = append(s.code, name)
	for _, card := range file.Cards {
		s.addCard(card, false)
	}
	anchors, err := s.Pins.Anchors(name)
	s.pinned = s.pinned || len(anchors) > 0
	return err
}

func (inv *Inventory) addCard(card *rules.Card, isOlderTwin bool) {
	if !card.IsCard() {
		return
	}
	if generation := card.Generation(); strings.HasPrefix(generation, "0.") && !isOlderTwin {
		inv.oldest = min(inv.oldest, generation)
	}
	for _, host := range card.PrivateHosts() {
		inv.privateHosts[host] = true
	}
	remaining := []string{}
	for _, call := range card.Calls() {
		if call.OK() && (inv.clients == nil || slices.Contains(inv.clients, call.Client)) {
			remaining = append(remaining, call.Client)
		}
	}
	inv.clients = remaining
}
