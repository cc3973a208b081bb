package scanner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"cardscan/rules"
	"cardscan/scanner/internal/source"
)

// Diff says what changed between two cards. Each side is a card, a pin, REV:path, or "-" for options.Stdin.
func Diff(options Options, old, current string) ([]rules.Change, error) {
	if old == "-" && current == "-" {
		return nil, errors.New("only one side can be standard input")
	}
	var sides [2]*rules.Pin
	for i, name := range [...]string{old, current} {
		var err error
		if sides[i], err = readSide(options, name); err != nil {
			return nil, fmt.Errorf("%s: %w", rules.Printable(name), err)
		}
	}
	switch a, b := sides[0], sides[1]; {
	case a.Digest == b.Digest:
		return nil, nil
	case a.Snapshot == nil || b.Snapshot == nil:
		return []rules.Change{{Class: "other", Text: fmt.Sprintf("digest: %s → %s (a pin with no snapshot cannot say more)", a.Digest, b.Digest)}}, nil
	}
	return rules.Diff(sides[0].Snapshot, sides[1].Snapshot), nil
}

// Digest returns the digest of a card, which is named as a side of Diff is.
func Digest(options Options, name string) (string, error) {
	data, err := readSpec(options, name)
	card := rules.Parse(data)
	if err = cmp.Or(err, card.Err()); err != nil {
		return "", fmt.Errorf("%s: %w", rules.Printable(name), err)
	}
	return card.Digest(), nil
}

// readSide gives a card as the pin that it would have.
func readSide(options Options, name string) (*rules.Pin, error) {
	data, err := readSpec(options, name)
	if err != nil {
		return nil, err
	}
	card := rules.Parse(data)
	if pin := rules.ParsePin(name, data); !card.IsCard() && pin.Digest != "" {
		return pin, pin.Err
	}
	return &rules.Pin{Digest: card.Digest(), Snapshot: card}, card.Err()
}

func readSpec(options Options, name string) ([]byte, error) {
	if name == "-" {
		return source.ReadStream(options.Stdin, rules.MaxPinSize)
	}
	file := name
	if !filepath.IsAbs(name) {
		file = filepath.Join(options.Dir, name)
	}
	data, err := source.ReadFile(file, rules.MaxPinSize)
	revision, path, isSpec := strings.Cut(name, ":")
	if !errors.Is(err, fs.ErrNotExist) || !isSpec || revision == "" {
		return data, err
	}
	w, err := locate(Options{Dir: options.Dir})
	if err != nil {
		return nil, err
	}
	defer w.close()
	if w.repo == nil {
		return nil, errors.New("no such file, and REV:path needs a git repository")
	}
	commit, err := w.repo.Commit(context.TODO(), revision)
	if err != nil {
		return nil, err
	}
	if strings.HasPrefix(path, "./") || strings.HasPrefix(path, "../") { // as in git
		path, _ = w.fromRoot(w.absolute(path))
	}
	return source.Read(w.repo.Revision(context.TODO(), commit), path, rules.MaxPinSize)
}
