package scanner

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"cardscan/rules"
	"cardscan/rules/safetext"
	"cardscan/scanner/internal/policy"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/source"
	"cardscan/scanner/internal/workdir"
)

// Session is an open root. Each call sees the files as they are then, and calls may run at the same time.
//
// A method that takes paths uses those of the options when it is given none.
type Session struct {
	options Options
	paths   workdir.Paths
	repo    *source.Repo                  // nil outside git
	last    atomic.Pointer[policy.Policy] // kept for as long as its files stay the same
}

// warmUp has the rules build their tables while git is being asked for the root.
var warmUp = sync.OnceFunc(func() {
	card := rules.Parse([]byte(`{"supportedInterfaces": [], "name": "Plans your route."}`))
	go rules.Check(rules.Input{Card: card}, func(rules.Finding) {})
})

// Open finds the root: the top of the git repository that holds the first path, or else the nearest folder with a
// configuration. It reads nothing there yet.
func Open(ctx context.Context, options Options) (*Session, error) {
	warmUp()
	first := "."
	if len(options.Paths) > 0 && options.Paths[0] != stdinArg {
		first = options.Paths[0]
	} else if options.StdinPath != "" {
		first = options.StdinPath
	}
	paths, repo, err := workdir.Find(ctx, options.Dir, first)
	if err != nil {
		return nil, err
	}
	if repo == nil && (options.comparesVersions() || options.PolicyFrom != "") {
		return nil, ErrNeedsGit
	}
	return &Session{options: options, paths: paths, repo: repo}, nil
}

// with returns a session on the same root that has other options. It must not be closed.
func (s *Session) with(options Options) *Session {
	return &Session{options: options, paths: s.paths, repo: s.repo}
}

// Close ends the git processes that the session keeps.
func (s *Session) Close() { s.repo.Close() }

// Root is the absolute path of the folder that the paths in results start from.
func (s *Session) Root() string { return s.paths.Root }

// Local returns a path or a card's id from a result as it is reached from Options.Dir.
func (s *Session) Local(path string) string { return localPath(s.paths, path) }

// Rules returns the rules in force, the configuration's custom ones included.
func (s *Session) Rules(ctx context.Context) (*rules.RuleSet, error) {
	p, err := s.loadPolicy(ctx, s.disk(ctx), configOnly)
	if err != nil {
		return nil, err
	}
	return p.Config.Rules, nil
}

// Scan checks the cards under the paths. An error means that there is no verdict.
func (s *Session) Scan(ctx context.Context, paths ...string) (*Result, error) {
	j, err := s.start(ctx, paths, wholePolicy)
	if err != nil {
		return nil, err
	}
	defer j.close()
	result, err := j.scan(ctx)
	if err == nil {
		err = s.checkCount(result)
	}
	if s.options.PolicyFrom != "" {
		return s.weighProposal(ctx, j, result, err)
	}
	if err != nil {
		return nil, err
	}
	if s.options.Staged && result.Verdict == Fail {
		result.Notes = append(result.Notes, s.adviseStaging(ctx, j, result)...)
	}
	return result, nil
}

// checkCount refuses a scan that would pass because it looked at nothing, or at more than was meant.
func (s *Session) checkCount(result *Result) error {
	mayBeEmpty := s.options.AllowEmpty || s.options.onlyAffected() || result.Verdict == Fail
	switch {
	case len(result.Cards) == 0 && !mayBeEmpty:
		return noCardsError(result.unchecked())
	case len(result.Cards) != 1 && s.options.Pinned != "":
		return errors.New("a named pin is compared with one card; name the card")
	}
	return nil
}

// Lint checks bytes in memory as the card or the source file at path, by that path's pin, keys and settings.
// It lists no files, so it does not notice when another card has the same pin.
func (s *Session) Lint(ctx context.Context, path string, data []byte) (*Result, error) {
	j, err := s.startAlone(ctx, s.disk(ctx))
	if err != nil {
		return nil, err
	}
	t, err := unsavedTarget(s.paths, j.now, path, data)
	if err != nil {
		return nil, err
	}
	j.scope.named = []target{t}
	return j.scan(ctx)
}

// LintUnsaved says what a scan would report for a file if it held data, as an editor needs.
//
// Unlike Lint, it gives no finding for a file that a scan would pass over. It takes the configuration too: a mistake
// in that is a *PolicyError.
func (s *Session) LintUnsaved(ctx context.Context, path string, data []byte) (*Result, error) {
	name, inside := s.paths.FromRoot(path)
	if !inside {
		return nil, fmt.Errorf("%s is outside the root", safetext.Printable(path))
	}
	files := source.Overlay(source.Memory(map[string][]byte{name: data}), s.disk(ctx))
	j, err := s.startAlone(ctx, files)
	if err != nil {
		return nil, err
	}
	if j.now.code == codeFlagged { // with no configuration there is no gate to disturb
		j.now.code = codeChecked
	}
	if t := j.now.target(name); t.interest != noInterest || j.now.mayBeStrayJSON(name) {
		j.scope.named = []target{t}
	}
	j.scope.openFile = name
	return j.scan(ctx)
}

// Entry is a card that a scan would check.
type Entry struct {
	ID       string
	Path     string
	Card     *rules.Card // it may have an Err
	Settings rules.Settings
}

// Cards passes the cards under the paths to visit, in order of path, and checks none.
// It stops at the first error. If there is no card, that is ErrNoCards.
func (s *Session) Cards(ctx context.Context, paths []string, visit func(Entry) error) error {
	j, err := s.start(ctx, paths, configOnly)
	if err != nil {
		return err
	}
	defer j.close()
	return j.eachCard(ctx, func(_ target, e entry) error {
		return visit(Entry{e.id.String(), e.id.Path, e.card, j.now.policy.SettingsFor(e.id)})
	})
}

// writeNamed writes a file that the user named. A path under the root cannot be led out of it by a symlink.
func (s *Session) writeNamed(ctx context.Context, name string, data []byte) error {
	return s.streamNamed(ctx, name, source.Bytes(data))
}

func (s *Session) streamNamed(ctx context.Context, name string, content source.Content) (err error) {
	if path, inside := s.paths.FromRoot(name); inside {
		err = s.disk(ctx).Stream(path, content)
	} else {
		err = source.StreamFile(s.paths.Absolute(name), content)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", safetext.Printable(name), err)
	}
	return nil
}

func (s *Session) disk(ctx context.Context) *source.Disk {
	return source.NewDisk(ctx, s.paths.Root, s.repo)
}

// lock keeps other runs from writing under the root, and at the named files, until unlock is called.
func (s *Session) lock(ctx context.Context, named ...string) (unlock func(), err error) {
	paths := []string{s.paths.Root}
	for _, name := range named {
		if name != "" {
			paths = append(paths, s.paths.Absolute(name))
		}
	}
	return source.Lock(ctx, paths...)
}

// idOf is a finding's card, or else its file.
func idOf(f rules.Finding) reader.ID {
	return reader.ID{Path: f.Path, Anchor: strings.TrimPrefix(f.CardID()[len(f.Path):], "#")}
}

func (s *Session) fileError(path string, err error) error {
	return fmt.Errorf("%s: %w", s.paths.Show(path), err)
}
