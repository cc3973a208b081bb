package gate

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"cardscan/rules/safetext"
	"cardscan/scanner/internal/config"
	"cardscan/scanner/internal/feeds"
	"cardscan/scanner/internal/policy"
	"cardscan/scanner/internal/project"
	"cardscan/scanner/internal/scan"
	"cardscan/scanner/internal/snapshot"
	"cardscan/scanner/internal/source"
	"cardscan/scanner/internal/workspace"
)

// Lint checks cards in memory, by their paths as the user types them.
func Lint(ctx context.Context, w *workspace.Workspace, cards map[string][]byte, r scan.Request) (*scan.Result, error) {
	disk := w.Disk(ctx)
	p, err := w.Policy(ctx, disk, r.Policy)
	if err != nil {
		return nil, err
	}
	s := selectNothing(w, r, disk, p)
	fromRoot := map[string][]byte{}
	for path, data := range cards {
		if name, inside := w.Paths.FromRoot(path); inside && !source.IsFolder(s.Now.Files, name) {
			fromRoot[name] = data
		}
	}
	together := *s.Now // so that twins are compared with each other, and not with their older copies
	together.Files = source.Overlay(fromRoot, s.Now.Files)
	for _, path := range slices.Sorted(maps.Keys(cards)) {
		t, err := snapshot.UnsavedTarget(w.Paths, &together, path, cards[path])
		if err != nil {
			return nil, err
		}
		if live, found := r.Live[path]; found {
			t.Live = &live
		}
		s.Scope.Named = append(s.Scope.Named, t)
	}
	return scan.Run(ctx, s)
}

// LintUnsaved says what a scan would report for a file if an editor's buffers were saved. That is for the file's own
// cards, and for those that it feeds. All paths are as the user types them.
func LintUnsaved(
	ctx context.Context, w *workspace.Workspace, recent *feeds.Recent, path string, buffers map[string][]byte,
	r scan.Request,
) (*scan.Result, error) {
	name, inside := w.Paths.FromRoot(path)
	if !inside {
		return nil, fmt.Errorf("%s is outside the root", safetext.Printable(path))
	}
	disk := w.Disk(ctx)
	p, err := w.Policy(ctx, source.Overlay(map[string][]byte{name: buffers[path]}, disk), r.Policy)
	if err != nil {
		return nil, err
	}
	unsaved := map[string][]byte{}
	var changes []source.Change
	for path, data := range buffers {
		file, inside := w.Paths.FromRoot(path)
		if file == name || inside && !p.Config.MayBePin(file) { // a pin that is half typed must not trouble its card
			unsaved[file] = data
			exists, _ := source.Exists(disk, file) // a failure shows again when a file is read
			changes = append(changes, source.Change{Path: file, Added: !exists})
		}
	}
	s := selectNothing(w, r, source.Overlay(unsaved, disk), p)
	if t := s.Now.Target(name); t.Interest != snapshot.NoInterest || s.Now.MayBeStrayJSON(name) {
		s.Scope.Named = []snapshot.Target{t}
	}
	s.Scope.OpenFile = name
	if !s.Now.ChecksCode() || s.Now.Policy.IsPolicyFile(name) {
		return scan.Run(ctx, s)
	}
	saved, err := recent.Of(ctx, func(ctx context.Context) *snapshot.Snapshot {
		return snapshot.New(w.Disk(ctx), s.Now.Policy)
	})
	if err != nil {
		return nil, err
	}
	fed, now, err := saved.Follow(changes, s.Now)
	if err != nil {
		return nil, err
	}
	now.Prime(s.Now)
	for file := range fed {
		inputs, err := s.Now.InputsOf(file) // another buffer may have made it read this one
		if err != nil {
			return nil, err
		}
		if slices.Contains(inputs, project.Content.About(name)) {
			s.Scope.Named = append(s.Scope.Named, s.Now.Target(file))
		}
	}
	return scan.Run(ctx, s)
}

// selectNothing starts a scan that selects no files. The caller names the ones to look at.
func selectNothing(w *workspace.Workspace, r scan.Request, files source.Source, p *policy.Policy) *scan.Selection {
	scope := &snapshot.Scope{Workdir: w.Paths, Alone: true}
	return &scan.Selection{Request: r, Workspace: w, Now: snapshot.New(files, p), Scope: scope}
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
	return scan.Run(ctx, &scan.Selection{
		Request: scan.Request{Digests: true},
		Now:     snapshot.New(source.Memory(nil), policy.FromConfig(c)),
		Scope:   &snapshot.Scope{Named: []snapshot.Target{snapshot.InMemory(path, card)}, Alone: true},
	})
}
