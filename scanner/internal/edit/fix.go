// Package edit does the work of the commands that write, apart from pinning: fix, sign, fetch, baseline and init.
package edit

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"cardscan/rules"
	"cardscan/rules/fix"
	"cardscan/scanner/internal/pins"
	"cardscan/scanner/internal/scan"
	"cardscan/scanner/internal/snapshot"
)

// FixOptions says how far Fix goes.
type FixOptions struct {
	Migrate    bool // add the 1.0 shape to older cards
	DropLegacy bool // migrate, then remove the old fields
	Force      bool // edit signed cards too
	Diff       bool // make patches, and write nothing
}

// FixedCard says what Fix did with one card.
type FixedCard struct {
	Card string
	fix.Result
	Err error // why the card could not be fixed or written

	Changed bool // the file was written, or Patch has what would be
	InCode  bool // the card was left alone, because it is declared in a source file
	Remote  bool // it was left alone, because it is the copy of a card that is published elsewhere
	Signed  bool // so it was left alone, or with FixOptions.Force its signature no longer holds

	Patch    string // with FixOptions.Diff; printable, with credentials masked
	Output   []byte // for standard input: the card to print in its place, changed or not
	StalePin string // the path of the card's pin, if the change has made that stale
}

// Fix applies the fixes that have one right answer to the selected cards, in place.
// It returns the cards of which there is something to say. One that fails does not stop the others.
func Fix(ctx context.Context, s *scan.Selection, options FixOptions) ([]FixedCard, error) {
	isRemote := remoteCopies(s.Now)
	var results []FixedCard
	err := scan.EachCard(ctx, s, func(t snapshot.Target, e snapshot.Entry) error {
		result := FixedCard{Card: e.ID.String(), InCode: e.ID.Anchor != "", Remote: isRemote(t), Signed: e.Card.Signed()}
		if !result.InCode {
			result.Err = fixCard(s, t, e, options, &result)
		}
		if result.Err != nil || result.InCode || result.Data != nil || len(result.Left) > 0 {
			results = append(results, result)
		}
		return nil
	})
	stdin := slices.IndexFunc(s.Scope.Named, func(t snapshot.Target) bool { return t.InMemory })
	if stdin < 0 || err != nil && !errors.Is(err, snapshot.ErrNoCards) {
		return results, err
	}
	return withOutput(results, s.Scope.Named[stdin]), nil
}

// withOutput makes sure that standard input comes back exactly once, as it was if it has not been fixed.
func withOutput(results []FixedCard, stdin snapshot.Target) []FixedCard {
	data, err := stdin.Bytes()
	isSaid := func(card FixedCard) bool {
		return card.Card == stdin.Path && (card.Output != nil || card.Err != nil && err != nil)
	}
	if slices.ContainsFunc(results, isSaid) {
		return results
	}
	return append(results, FixedCard{Card: stdin.Path, Output: data, Err: err})
}

func fixCard(s *scan.Selection, t snapshot.Target, e snapshot.Entry, options FixOptions, result *FixedCard) error {
	if err := e.Card.Err(); err != nil {
		return fmt.Errorf("cannot be fixed: %w", err)
	}
	p := s.Now.Policy
	result.Result = fix.Card(e.Card, p.SettingsFor(e.ID), fix.Options{
		Migrate: options.Migrate || options.DropLegacy, DropLegacy: options.DropLegacy, Skip: p.Filter(e.ID).Ignores,
	})
	if result.Data == nil || result.Remote || result.Signed && !options.Force {
		return nil
	}
	fixed := rules.Parse(result.Data)
	switch {
	case options.Diff:
		name := filepath.ToSlash(s.Scope.Workdir.Show(t.Path))
		result.Patch = udiff.Unified("a/"+name, "b/"+name, e.Card.Listing(), fixed.Listing())
		result.Changed = true
		return nil
	case t.InMemory:
		result.Output = result.Data
	default:
		if err := rewrite(t, e.Card, result.Data); err != nil {
			return err
		}
	}
	result.Changed = true
	var err error
	result.StalePin, err = stalePin(s.Now.Pins, e, fixed)
	return err
}

// stalePin returns the path of the card's pin, if that matched the card and does not match its new version.
func stalePin(store *pins.Store, old snapshot.Entry, rewritten *rules.Card) (string, error) {
	pin, err := store.Of(old.ID)
	if pin.Matches(old.Card) && !pin.Matches(rewritten) {
		return pin.Path, nil
	}
	return "", err
}
