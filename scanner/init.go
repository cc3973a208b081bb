package scanner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"

	"cardscan/scanner/internal/config"
	"cardscan/scanner/internal/policy"
	"cardscan/scanner/internal/setup"
	"cardscan/scanner/internal/source"
)

// ErrConfigExists is why Init writes nothing. UpdateConfig adds to a configuration that is there.
var ErrConfigExists = errors.New("it is already there")

// InitResult says what Init or UpdateConfig wrote.
type InitResult struct {
	Path    string // of the configuration, from the root
	Created bool
	Added   []ConfigAddition
	Unread  []string // source files that may hold a card, in a language that this build cannot read
}

// ConfigAddition is what a key of the configuration has gained.
type ConfigAddition struct {
	Key   string
	Items []string // none means that the value is true
}

// Init finds the cards under the root by their content, and writes a .cardlint.yaml that fits them.
func (s *Session) Init(ctx context.Context) (*InitResult, error) { return s.writeConfig(ctx, false) }

// UpdateConfig adds to .cardlint.yaml what it lacks for the cards under the root, and keeps every byte that is there.
// If there is no such file, it is Init.
func (s *Session) UpdateConfig(ctx context.Context) (*InitResult, error) {
	return s.writeConfig(ctx, true)
}

func (s *Session) writeConfig(ctx context.Context, update bool) (*InitResult, error) {
	unlock, err := s.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	s = s.with(Options{}) // the file at the root, whichever one scans are told to read
	disk := s.disk(ctx)
	text, err := source.Read(disk, config.Name, config.MaxSize)
	result := &InitResult{Path: config.Name, Created: errors.Is(err, fs.ErrNotExist)}
	if !result.Created && !update {
		return nil, s.fileError(config.Name, ErrConfigExists)
	}
	p, err := s.loadPolicy(ctx, disk, configOnly)
	if err != nil {
		return nil, err
	}
	found, err := setup.Survey(ctx, disk, p)
	if err != nil {
		return nil, err
	}
	additions := found.Additions(p.Config)
	result.Unread = found.Unread
	for _, addition := range additions {
		result.Added = append(result.Added, ConfigAddition{addition.Key, addition.Items})
	}
	switch {
	case result.Created:
		text = found.Draft(additions)
	case len(additions) == 0:
		return result, nil
	default:
		text, err = addAll(text, additions)
	}
	if err = cmp.Or(err, s.checkConfig(disk, text, found)); err != nil {
		return nil, s.fileError(config.Name, fmt.Errorf("not written, because %w", err))
	}
	if err := disk.Write(config.Name, text); err != nil {
		return nil, s.fileError(config.Name, err)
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
func (s *Session) checkConfig(disk source.Source, text []byte, found *setup.Inventory) error {
	if len(text) > config.MaxSize {
		return fmt.Errorf("it would be past the limit of %d KiB; give the cards one name, or a folder of their own",
			config.MaxSize>>10)
	}
	files := source.Overlay(source.Memory(map[string][]byte{config.Name: text}), disk)
	p, err := policy.Load(files, s.paths, s.policyOptions(configOnly))
	if err != nil {
		return fmt.Errorf("scans would refuse it (%w)", err)
	}
	if missed := found.Missed(p.Config); missed != "" {
		return fmt.Errorf("scans would not find %s with it", s.paths.Show(missed))
	}
	return nil
}
