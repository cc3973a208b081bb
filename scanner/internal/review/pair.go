package review

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strings"

	"cardscan/rules"
	"cardscan/rules/safetext"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/snapshot"
	"cardscan/scanner/internal/source"
	"cardscan/scanner/internal/workspace"
)

// Inputs says where the cards come from that the user names.
type Inputs struct {
	Dir   string
	Stdin io.Reader // may be nil
	Live  map[string]snapshot.LiveCard
}

// Diff says what changed between two cards.
func Diff(ctx context.Context, in Inputs, old, current string) ([]rules.Change, error) {
	if old == snapshot.StdinArg && current == snapshot.StdinArg {
		return nil, errors.New("only one side can be standard input")
	}
	before, err := readSide(ctx, in, old)
	if err != nil {
		return nil, err
	}
	after, err := readSide(ctx, in, current)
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
func Digest(ctx context.Context, in Inputs, name string) (string, error) {
	card, _, err := readNamedCard(ctx, in, name)
	if err == nil {
		err = card.Err()
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", safetext.Printable(name), err)
	}
	return card.Digest(), nil
}

// readSide gives a card as the pin that it would have.
func readSide(ctx context.Context, in Inputs, name string) (*rules.Pin, error) {
	card, data, err := readNamedCard(ctx, in, name)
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

func readNamedCard(ctx context.Context, in Inputs, name string) (*rules.Card, []byte, error) {
	if live, found := in.Live[name]; found {
		return rules.Parse(live.Data), live.Data, nil
	}
	id := reader.ParseID(name)
	data, err := readSpec(ctx, in, id.Path)
	if err != nil {
		return nil, nil, err
	}
	if card := rules.Parse(data); !rules.IsSource(id.Path) || card.Err() == nil && id.Anchor == "" {
		return card, data, nil
	}
	file := snapshot.ReadCode(id.Path, data)
	var anchors []string
	for _, card := range file.Cards {
		if card.Anchor() == id.Anchor || id.Anchor == "" && len(file.Cards) == 1 {
			return card, data, nil
		}
		anchors = append(anchors, safetext.Printable("#"+card.Anchor()))
	}
	switch trouble := snapshot.TroubleIn(file); {
	case len(anchors) > 0:
		return nil, nil, fmt.Errorf("name one of its cards: %s", strings.Join(anchors, ", "))
	case trouble != "":
		return nil, nil, errors.New(trouble)
	}
	return nil, nil, errors.New("the file has no card")
}

func readSpec(ctx context.Context, in Inputs, name string) ([]byte, error) {
	if name == snapshot.StdinArg && in.Stdin == nil {
		return nil, snapshot.ErrNoStdin
	}
	if name == snapshot.StdinArg {
		return source.ReadStream(in.Stdin, rules.MaxPinSize)
	}
	file := name
	if !filepath.IsAbs(name) {
		file = filepath.Join(in.Dir, name)
	}
	data, err := workspace.ReadFile(ctx, file, rules.MaxPinSize)
	revision, path, hasRevision := strings.Cut(name, ":")
	if !errors.Is(err, fs.ErrNotExist) || !hasRevision || revision == "" {
		return data, err
	}
	w, err := workspace.Open(ctx, in.Dir, ".")
	if err != nil {
		return nil, err
	}
	defer w.Close()
	return readAt(ctx, w, revision, path)
}

// readAt reads REV:path. As in git, the path starts at the root unless it starts with "./" or "../".
func readAt(ctx context.Context, w *workspace.Workspace, revision, path string) ([]byte, error) {
	if w.Repo == nil {
		return nil, errors.New("no such file, and REV:path needs a git repository")
	}
	files, err := w.Revision(ctx, revision)
	if err != nil {
		return nil, err
	}
	if strings.HasPrefix(path, "./") || strings.HasPrefix(path, "../") {
		path, _ = w.Paths.FromRoot(path)
	}
	return source.Read(files, path, rules.MaxPinSize)
}
