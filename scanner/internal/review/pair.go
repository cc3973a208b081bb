package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strings"

	"cardscan/rules"
	"cardscan/rules/card"
	"cardscan/rules/pin"
	"cardscan/rules/safetext"
	"cardscan/scanner/internal/config"
	"cardscan/scanner/internal/policy"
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
	data, revision, err := readSpec(ctx, in, id.Path)
	if err != nil {
		return nil, nil, err
	}
	if asJSON := rules.Parse(data); !card.IsSource(id.Path) || asJSON.Err() == nil && id.Anchor == "" {
		return asJSON, data, nil
	}
	file, err := readCode(ctx, in, id.Path, revision, data)
	if err != nil {
		return nil, nil, err
	}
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

// readSpec reads a file, standard input or REV:path. revision is empty for the first two.
func readSpec(ctx context.Context, in Inputs, name string) (data []byte, revision string, err error) {
	if name == snapshot.StdinArg && in.Stdin == nil {
		return nil, "", snapshot.ErrNoStdin
	}
	if name == snapshot.StdinArg {
		data, err = source.ReadStream(in.Stdin, pin.MaxSize)
		return data, "", err
	}
	file := name
	if !filepath.IsAbs(name) {
		file = filepath.Join(in.Dir, name)
	}
	data, err = workspace.ReadFile(ctx, file, pin.MaxSize)
	revision, _, hasRevision := strings.Cut(name, ":")
	if !errors.Is(err, fs.ErrNotExist) || !hasRevision || revision == "" {
		return data, "", err
	}
	w, files, path, err := openVersion(ctx, in, name, revision)
	if err != nil {
		return nil, "", err
	}
	defer w.Close()
	data, err = source.Read(files, path, pin.MaxSize)
	return data, revision, err
}

// readCode reads a source file with the other files of its version.
func readCode(ctx context.Context, in Inputs, name, revision string, data []byte) (*card.File, error) {
	w, files, path, err := openVersion(ctx, in, name, revision)
	if err != nil {
		return nil, err
	}
	defer w.Close()
	version := snapshot.New(files, cmp.Or(w.ConfigIn(files, policy.Options{}), policy.FromConfig(config.Default())))
	reading, err := version.ReadCode(version.Target(path), data)
	return reading.File, err
}

// openVersion finds the files among which a name lies, and its path there. The caller closes the workspace.
// As in git, the path of REV:path starts at the root unless it starts with "./" or "../".
func openVersion(
	ctx context.Context, in Inputs, name, revision string,
) (w *workspace.Workspace, files source.Source, path string, err error) {
	if revision == "" {
		if w, err = workspace.Open(ctx, in.Dir, name); err != nil {
			return nil, nil, "", err
		}
		path, _ = w.Paths.FromRoot(name)
		return w, w.Disk(ctx), path, nil
	}
	if w, err = workspace.Open(ctx, in.Dir, "."); err != nil {
		return nil, nil, "", err
	}
	if files, err = w.Revision(ctx, revision); errors.Is(err, workspace.ErrNeedsGit) {
		err = errors.New("no such file, and REV:path needs a git repository")
	}
	if err != nil {
		w.Close()
		return nil, nil, "", err
	}
	if path = name[len(revision)+1:]; strings.HasPrefix(path, "./") || strings.HasPrefix(path, "../") {
		path, _ = w.Paths.FromRoot(path)
	}
	return w, files, path, nil
}
