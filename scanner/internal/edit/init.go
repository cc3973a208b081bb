package edit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"

	"cardscan/scanner/internal/config"
	"cardscan/scanner/internal/policy"
	"cardscan/scanner/internal/safefile"
	"cardscan/scanner/internal/setup"
	"cardscan/scanner/internal/source"
	"cardscan/scanner/internal/workspace"
)

// ErrConfigExists is why Init writes nothing. UpdateConfig adds to a configuration that is there.
var ErrConfigExists = errors.New("it is already there")

// InitResult says what Init or UpdateConfig wrote.
type InitResult struct {
	Path    string // of the configuration, from the root
	Created bool
	Added   []config.Addition
	Unread  []string // source files that may hold a card, in a language that this build cannot read
}

// Init writes the .cardlint.yaml at the root, whichever one scans are told to read. With update it adds to one.
func Init(ctx context.Context, w *workspace.Workspace, update bool) (*InitResult, error) {
	unlock, err := w.Lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	disk := w.Disk(ctx)
	text, err := source.Read(disk, config.Name, config.MaxSize)
	result := &InitResult{Path: config.Name, Created: errors.Is(err, fs.ErrNotExist)}
	if !result.Created && !update {
		return nil, w.FileError(config.Name, ErrConfigExists)
	}
	p, err := w.Policy(ctx, disk, policy.Options{}.ConfigOnly())
	if err != nil {
		return nil, err
	}
	found, err := setup.Survey(ctx, disk, p)
	if err != nil {
		return nil, err
	}
	result.Added, result.Unread = found.Additions(p.Config), found.Unread
	switch {
	case result.Created:
		text = found.Draft(result.Added)
	case len(result.Added) == 0:
		return result, nil
	default:
		text, err = addAll(text, result.Added)
	}
	if err = cmp.Or(err, checkConfig(w, disk, text, found)); err != nil {
		return nil, w.FileError(config.Name, fmt.Errorf("not written, because %w", err))
	}
	if err := safefile.Under(disk).Write(config.Name, text); err != nil {
		return nil, w.FileError(config.Name, err)
	}
	return result, nil
}

func addAll(text []byte, additions []config.Addition) ([]byte, error) {
	for _, addition := range additions {
		var err error
		if text, err = config.Add(text, addition); err != nil {
			return nil, fmt.Errorf("%w; add to it by hand: %s", err, addition.Summary())
		}
	}
	return text, nil
}

// checkConfig makes sure that scans will accept a new text of the configuration, and will find every card with it.
func checkConfig(w *workspace.Workspace, disk source.Source, text []byte, found *setup.Inventory) error {
	if len(text) > config.MaxSize {
		return fmt.Errorf("it would be past the limit of %d KiB; give the cards one name, or a folder of their own",
			config.MaxSize>>10)
	}
	files := source.Overlay(map[string][]byte{config.Name: text}, disk)
	p, err := policy.Load(files, w.Paths, policy.Options{}.ConfigOnly())
	if err != nil {
		return fmt.Errorf("scans would refuse it (%w)", err)
	}
	if missed := found.Missed(p.Config); missed != "" {
		return fmt.Errorf("scans would not find %s with it", w.Paths.Show(missed))
	}
	return nil
}
