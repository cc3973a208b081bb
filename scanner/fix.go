package scanner

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"cardscan/rules"
	"cardscan/scanner/internal/source"
)

// FixOptions says how far Session.Fix goes.
type FixOptions struct {
	Migrate    bool // add the 1.0 shape to older cards
	DropLegacy bool // migrate, then remove the old fields
	Force      bool // edit signed cards too
	Diff       bool // make patches, and write nothing
}

// FixedCard says what Session.Fix did with one card.
type FixedCard struct {
	Card string
	rules.Fixed
	Err error // why the card could not be fixed or written

	Changed bool // the file was written, or Patch has what would be
	InCode  bool // the card was left alone, because it is declared in a source file
	Signed  bool // so it was left alone, or with FixOptions.Force its signature no longer holds

	Patch    string // with FixOptions.Diff; printable, with credentials masked
	Output   []byte // for standard input: the card to print in its place, changed or not
	StalePin string // the path of the card's pin, if the change has made that stale
}

// Fix applies the fixes that have one right answer to the cards under the paths, in place.
// It returns the cards of which there is something to say. One that fails does not stop the others.
func (s *Session) Fix(ctx context.Context, options FixOptions, paths ...string) ([]FixedCard, error) {
	unlock, err := s.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	j, err := s.start(ctx, paths, configOnly)
	if err != nil {
		return nil, err
	}
	defer j.close()
	var results []FixedCard
	err = j.eachCard(ctx, func(t target, e entry) error {
		result := FixedCard{Card: e.id.String(), InCode: e.id.Anchor != "", Signed: e.card.Signed()}
		if !result.InCode {
			result.Err = j.fix(t, e, options, &result)
		}
		if result.Err != nil || result.InCode || result.Data != nil || len(result.Left) > 0 {
			results = append(results, result)
		}
		return nil
	})
	stdin := slices.IndexFunc(j.scope.named, func(t target) bool { return t.inMemory })
	if stdin < 0 || err != nil && !errors.Is(err, ErrNoCards) {
		return results, err
	}
	return withOutput(results, j.scope.named[stdin]), nil
}

// withOutput makes sure that standard input comes back exactly once, as it was if it has not been fixed.
func withOutput(results []FixedCard, stdin target) []FixedCard {
	data, err := stdin.bytes()
	isSaid := func(card FixedCard) bool {
		return card.Card == stdin.path && (card.Output != nil || card.Err != nil && err != nil)
	}
	if slices.ContainsFunc(results, isSaid) {
		return results
	}
	return append(results, FixedCard{Card: stdin.path, Output: data, Err: err})
}

func (j *job) fix(t target, e entry, options FixOptions, result *FixedCard) (err error) {
	if err := e.card.Err(); err != nil {
		return fmt.Errorf("cannot be fixed: %w", err)
	}
	p := j.now.policy
	result.Fixed = rules.Fix(e.card, p.SettingsFor(e.id), rules.FixOptions{
		Migrate: options.Migrate || options.DropLegacy, DropLegacy: options.DropLegacy, Skip: p.Filter(e.id).Ignores,
	})
	if result.Data == nil || result.Signed && !options.Force {
		return nil
	}
	fixed := rules.Parse(result.Data)
	switch {
	case options.Diff:
		name := filepath.ToSlash(j.paths.Show(t.path))
		result.Patch = udiff.Unified("a/"+name, "b/"+name, e.card.Listing(), fixed.Listing())
		result.Changed = true
		return nil
	case t.inMemory:
		result.Output = result.Data
	default:
		if err := t.rewrite(result.Data); err != nil {
			return err
		}
	}
	result.Changed = true
	result.StalePin, err = j.stalePin(e, fixed)
	return err
}

// rewrite replaces a card's file.
func (t target) rewrite(data []byte) error {
	disk, onDisk := t.files.(*source.Disk)
	if !onDisk {
		return errors.New("it is not a file that can be rewritten")
	}
	return disk.Write(t.local, data)
}

// stalePin returns the path of the card's pin, if that matched the card and does not match its new version.
func (j *job) stalePin(old entry, rewritten *rules.Card) (string, error) {
	pin, err := j.now.pins.Of(old.id)
	if pin.Matches(old.card) && !pin.Matches(rewritten) {
		return pin.Path, nil
	}
	return "", err
}
