package gate

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"cardscan/rules/safetext"
	"cardscan/scanner/internal/config"
	"cardscan/scanner/internal/policy"
	"cardscan/scanner/internal/scan"
	"cardscan/scanner/internal/snapshot"
	"cardscan/scanner/internal/source"
	"cardscan/scanner/internal/workspace"
)

// Lint checks cards in memory, by their paths as the user types them.
func Lint(ctx context.Context, w *workspace.Workspace, cards map[string][]byte, options Options) (*scan.Result, error) {
	s, err := selectNothing(ctx, w, w.Disk(ctx), options.Policy)
	if err != nil {
		return nil, err
	}
	fromRoot := map[string][]byte{}
	for path, data := range cards {
		if name, inside := w.Paths.FromRoot(path); inside && !source.IsFolder(s.Now.Files, name) {
			fromRoot[name] = data
		}
	}
	together := *s.Now // so that twins are compared with each other, and not with their older copies
	together.Files = source.Overlay(source.Memory(fromRoot), s.Now.Files)
	for _, path := range slices.Sorted(maps.Keys(cards)) {
		t, err := snapshot.UnsavedTarget(w.Paths, &together, path, cards[path])
		if err != nil {
			return nil, err
		}
		if live, found := options.Live[path]; found {
			t.Live = &live
		}
		s.Scope.Named = append(s.Scope.Named, t)
	}
	return run(ctx, s, options)
}

// LintUnsaved says what a scan would report for a file if it held data.
func LintUnsaved(ctx context.Context, w *workspace.Workspace, path string, data []byte, options Options) (*scan.Result, error) {
	name, inside := w.Paths.FromRoot(path)
	if !inside {
		return nil, fmt.Errorf("%s is outside the root", safetext.Printable(path))
	}
	files := source.Overlay(source.Memory(map[string][]byte{name: data}), w.Disk(ctx))
	s, err := selectNothing(ctx, w, files, options.Policy)
	if err != nil {
		return nil, err
	}
	if t := s.Now.Target(name); t.Interest != snapshot.NoInterest || s.Now.MayBeStrayJSON(name) {
		s.Scope.Named = []snapshot.Target{t}
	}
	s.Scope.OpenFile = name
	return run(ctx, s, options)
}

// selectNothing starts a scan that lists no files. The caller names the ones to look at.
func selectNothing(ctx context.Context, w *workspace.Workspace, files source.Source, options policy.Options) (*scan.Selection, error) {
	p, err := w.Policy(ctx, files, options)
	if err != nil {
		return nil, err
	}
	return &scan.Selection{Workspace: w, Now: snapshot.New(ctx, files, p), Scope: &snapshot.Scope{Workdir: w.Paths, Alone: true}}, nil
}

// LintAlone checks one card by the text of a configuration, and touches no file.
func LintAlone(ctx context.Context, path string, card, cardlint []byte) (*scan.Result, error) {
	c, err := config.Parse(config.Name, cardlint)
	if err != nil {
		return nil, err
	}
	if len(c.Keys) > 0 {
		return nil, errors.New("keys name files, which Lint does not read; use Scan, or rules.Lint with rules.ParseKeys")
	}
	s := &scan.Selection{
		Now:   snapshot.New(ctx, source.Empty(), policy.FromConfig(c)),
		Scope: &snapshot.Scope{Named: []snapshot.Target{snapshot.InMemory(path, card)}, Alone: true},
	}
	return scan.Run(ctx, s, scan.Options{Digests: true})
}
