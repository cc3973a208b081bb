package scanner

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"cardscan/rules"
	"cardscan/rules/safetext"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/source"
)

// Diff says what changed between two cards. Each side is a card, a pin, REV:path, or "-" for options.Stdin.
// A card in code is named by its id, or by its file if that has only one.
func Diff(options Options, old, current string) ([]rules.Change, error) {
	if old == stdinArg && current == stdinArg {
		return nil, errors.New("only one side can be standard input")
	}
	before, err := readSide(options, old)
	if err != nil {
		return nil, err
	}
	after, err := readSide(options, current)
	if err != nil {
		return nil, err
	}
	switch {
	case before.Digest == after.Digest, before.Matches(after.Snapshot), after.Matches(before.Snapshot):
		return nil, nil
	case before.Snapshot == nil || after.Snapshot == nil:
		text := fmt.Sprintf("digest: %s → %s (a pin with no snapshot cannot say more)", before.Digest, after.Digest)
		return []rules.Change{{Class: "other", Text: text}}, nil
	}
	return rules.Diff(before.Snapshot, after.Snapshot), nil
}

// Digest returns the digest of a card, which is named as a side of Diff is.
func Digest(options Options, name string) (string, error) {
	card, _, err := readNamedCard(options, name)
	if err == nil {
		err = card.Err()
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", safetext.Printable(name), err)
	}
	return card.Digest(), nil
}

// readSide gives a card as the pin that it would have.
func readSide(options Options, name string) (*rules.Pin, error) {
	card, data, err := readNamedCard(options, name)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", safetext.Printable(name), err)
	}
	side := rules.ParsePin(name, data)
	if card.IsCard() || side.Digest == "" {
		side = &rules.Pin{Digest: card.Digest(), Snapshot: card, Err: card.Err()}
	}
	if side.Err != nil {
		return nil, fmt.Errorf("%s: %w", safetext.Printable(name), side.Err)
	}
	return side, nil
}

func readNamedCard(options Options, name string) (*rules.Card, []byte, error) {
	id := reader.ParseID(name)
	data, err := readSpec(options, id.Path)
	if err != nil {
		return nil, nil, err
	}
	if card := rules.Parse(data); !rules.IsSource(id.Path) || card.Err() == nil && id.Anchor == "" {
		return card, data, nil
	}
	file := rules.Read(id.Path, data)
	var anchors []string
	for _, card := range file.Cards {
		if card.Anchor() == id.Anchor || id.Anchor == "" && len(file.Cards) == 1 {
			return card, data, nil
		}
		anchors = append(anchors, safetext.Printable("#"+card.Anchor()))
	}
	switch trouble := troubleIn(file); {
	case len(anchors) > 0:
		return nil, nil, fmt.Errorf("name one of its cards: %s", strings.Join(anchors, ", "))
	case trouble != "":
		return nil, nil, errors.New(trouble)
	}
	return nil, nil, errors.New("the file has no card")
}

func readSpec(options Options, name string) ([]byte, error) {
	if name == stdinArg && options.Stdin == nil {
		return nil, errNoStdin
	}
	if name == stdinArg {
		return source.ReadStream(options.Stdin, rules.MaxPinSize)
	}
	file := name
	if !filepath.IsAbs(name) {
		file = filepath.Join(options.Dir, name)
	}
	data, err := readNamedFile(file, rules.MaxPinSize)
	revision, path, hasRevision := strings.Cut(name, ":")
	if !errors.Is(err, fs.ErrNotExist) || !hasRevision || revision == "" {
		return data, err
	}
	return once(Options{Dir: options.Dir}, func(ctx context.Context, s *Session) ([]byte, error) {
		return s.readAt(ctx, revision, path)
	})
}

// readAt reads REV:path. As in git, the path starts at the root unless it starts with "./" or "../".
func (s *Session) readAt(ctx context.Context, revision, path string) ([]byte, error) {
	if s.repo == nil {
		return nil, errors.New("no such file, and REV:path needs a git repository")
	}
	commit, err := s.repo.Commit(ctx, revision)
	if err != nil {
		return nil, err
	}
	if strings.HasPrefix(path, "./") || strings.HasPrefix(path, "../") {
		path, _ = s.paths.FromRoot(path)
	}
	return source.Read(s.repo.Revision(ctx, commit), path, rules.MaxPinSize)
}
