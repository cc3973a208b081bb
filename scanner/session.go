package scanner

import (
	"context"
	"sync"

	"cardscan/rules"
	"cardscan/rules/analysis"
	"cardscan/rules/checks"
	"cardscan/scanner/internal/feeds"
	"cardscan/scanner/internal/gate"
	"cardscan/scanner/internal/inventory"
	"cardscan/scanner/internal/policy"
	"cardscan/scanner/internal/review"
	"cardscan/scanner/internal/scan"
	"cardscan/scanner/internal/snapshot"
	"cardscan/scanner/internal/workspace"
)

// Session is an open root. Each call sees the files as they are then, and calls may run at the same time.
//
// A method that takes paths uses those of the options when it is given none.
type Session struct {
	options Options
	root    *workspace.Workspace
	recent  feeds.Recent
}

// warmUp has the rules build their tables while git is being asked for the root.
var warmUp = sync.OnceFunc(func() {
	card := rules.Parse([]byte(`{"supportedInterfaces": [], "name": "Plans your route."}`))
	go checks.Builtin().Check(analysis.Input{Card: card}, func(rules.Finding) {})
})

// Open finds the root: the top of the git repository that holds the first path, or else the nearest folder with a
// configuration. It reads nothing there yet.
func Open(ctx context.Context, options Options) (*Session, error) {
	warmUp()
	first := "."
	if len(options.Paths) > 0 && options.Paths[0] != snapshot.StdinArg && !snapshot.IsURL(options.Paths[0]) {
		first = options.Paths[0]
	} else if options.StdinPath != "" {
		first = options.StdinPath
	}
	root, err := workspace.Open(ctx, options.Dir, first)
	if err != nil {
		return nil, err
	}
	if root.Repo == nil && (options.Staged || options.Changed || options.Base != "" || options.PolicyFrom != "") {
		return nil, ErrNeedsGit
	}
	return &Session{options: options, root: root}, nil
}

// policy is what the options say about the policy.
func (s *Session) policy() policy.Options {
	o := s.options
	return policy.Options{
		Config: o.Config, JWKS: o.JWKS, Block: o.Block, Report: o.Report, AllowHosts: o.AllowHosts,
		Code: o.Code, From: o.PolicyFrom, NoBaseline: o.NoBaseline,
	}
}

// request selects the cards under the paths.
func (s *Session) request(paths []string, p policy.Options) scan.Request {
	o := s.options
	if len(paths) == 0 {
		paths = o.Paths
	}
	args := snapshot.Args{
		Paths: paths, Stdin: o.Stdin, StdinPath: o.StdinPath, Live: o.Live,
		Staged: o.Staged, Changed: o.Changed, AllowEmpty: o.AllowEmpty,
	}
	return scan.Request{Args: args, Base: o.Base, Policy: p, Pinned: o.Pinned, Digests: o.Digests, Progress: o.Progress}
}

// Close ends the git processes that the session keeps.
func (s *Session) Close() { s.root.Close() }

// Root is the absolute path of the folder that the paths in results start from.
func (s *Session) Root() string { return s.root.Paths.Root }

// Local returns a path or a card's id from a result as it is reached from Options.Dir.
func (s *Session) Local(path string) string { return snapshot.LocalPath(s.root.Paths, path) }

// Rules returns the rules in force, the configuration's custom ones included.
func (s *Session) Rules(ctx context.Context) (*analysis.Set, error) {
	p, err := s.root.Policy(ctx, s.root.Disk(ctx), s.policy().ConfigOnly())
	if err != nil {
		return nil, err
	}
	return p.Config.Rules, nil
}

// Scan checks the cards under the paths. An error means that there is no verdict.
func (s *Session) Scan(ctx context.Context, paths ...string) (*Result, error) {
	return gate.Scan(ctx, s.root, s.request(paths, s.policy()))
}

// Lint checks bytes in memory as the card or the source file at path, by that path's pin, keys and settings.
// It does not notice when another card has the same pin.
func (s *Session) Lint(ctx context.Context, path string, data []byte) (*Result, error) {
	return gate.Lint(ctx, s.root, map[string][]byte{path: data}, s.request(nil, s.policy()))
}

// LintLive is Lint for the cards of running servers, by the paths of their copies. It gives one result.
func (s *Session) LintLive(ctx context.Context, cards map[string]LiveCard) (*Result, error) {
	contents := map[string][]byte{}
	for path, card := range cards {
		contents[path] = card.Data
	}
	options := s.request(nil, s.policy())
	options.Live = cards
	return gate.Lint(ctx, s.root, contents, options)
}

// LintBuffer says what a scan would report for a file if an editor's buffers, by their paths, were saved.
// The result also has the cards in code that read the file.
//
// Unlike Lint, it gives no finding for a file that a scan would pass over. It takes the configuration too: a mistake
// in that is a *PolicyError.
func (s *Session) LintBuffer(ctx context.Context, path string, buffers map[string][]byte) (*Result, error) {
	return gate.LintUnsaved(ctx, s.root, &s.recent, path, buffers, s.request(nil, s.policy()))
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
	selected, err := scan.Select(ctx, s.root, s.request(paths, s.policy().ConfigOnly()))
	if err != nil {
		return err
	}
	return scan.EachCard(ctx, selected, func(_ snapshot.Target, e snapshot.Entry) error {
		return visit(Entry{e.ID.String(), e.ID.Path, e.Card, selected.Now.Policy.SettingsFor(e.ID)})
	})
}

// List describes the cards under the paths, and runs no rule on them. If it finds nothing, that is ErrNoCards.
//
// With a revision, it takes the cards, the configuration, the pins and the keys from there, and not from the disk.
func (s *Session) List(ctx context.Context, revision string, paths ...string) (*Inventory, error) {
	request := s.request(paths, s.reading())
	if revision != "" {
		args := snapshot.Args{Paths: request.Paths, AllowEmpty: request.AllowEmpty}
		request = scan.Request{Args: args, Policy: request.Policy}
	}
	return inventory.List(ctx, s.root, request, revision)
}

// reading is the part of the policy that says how cards are found and read.
func (s *Session) reading() policy.Options {
	return policy.Options{Config: s.options.Config, JWKS: s.options.JWKS, Code: s.options.Code, NoBaseline: true}
}

// ReviewSince compares the files on disk with the merge base of HEAD and a revision.
// Each side is read by its own configuration.
func (s *Session) ReviewSince(ctx context.Context, base string) (*Review, error) {
	return review.Since(ctx, s.root, s.reading(), base)
}

// ReviewBetween compares two revisions, each read by its own configuration.
func (s *Session) ReviewBetween(ctx context.Context, from, to string) (*Review, error) {
	return review.Between(ctx, s.root, s.reading(), from, to)
}

// HasRevision reports whether git knows a commit by this name.
func (s *Session) HasRevision(ctx context.Context, name string) bool {
	_, err := s.root.Revision(ctx, name)
	return err == nil
}
