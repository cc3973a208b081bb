package scanner

import (
	"context"

	"cardscan/scanner/internal/edit"
	"cardscan/scanner/internal/pinning"
	"cardscan/scanner/internal/scan"
	"cardscan/scanner/internal/snapshot"
)

// Pin records the cards under the paths as reviewed. Changing a pin needs a reason.
// A card that has moved takes its pin along. A card that is refused does not stop the others.
//
// With Options.Staged it pins the cards that the next commit affects, as they are staged.
// The pins are written to the disk in either case.
func (s *Session) Pin(ctx context.Context, reason string, paths ...string) ([]PinnedCard, error) {
	return pinning.Pin(ctx, s.root, s.request(paths, s.policy()), reason)
}

// PrunePins removes the pins of the whole root that have no card. It keeps those whose card it could not look at.
func (s *Session) PrunePins(ctx context.Context) ([]PrunedPin, error) {
	return pinning.Prune(ctx, s.root, s.reading())
}

// Fix applies the fixes that have one right answer to the cards under the paths, in place.
// It returns the cards of which there is something to say. One that fails does not stop the others.
func (s *Session) Fix(ctx context.Context, options FixOptions, paths ...string) ([]FixedCard, error) {
	return edit.Fix(ctx, s.root, s.request(paths, s.policy().ConfigOnly()), options)
}

// Sign adds a signature over the whole card to each JSON card under the paths, in place of any by the same key id.
// A card that fails does not stop the others.
func (s *Session) Sign(ctx context.Context, options SignOptions, paths ...string) (*SignResult, error) {
	return edit.Sign(ctx, s.root, s.request(paths, s.policy().ConfigOnly()), options)
}

// Baseline accepts the findings that a scan of the whole root reports today, so that only new ones count.
// It also drops what PruneBaseline drops.
func (s *Session) Baseline(ctx context.Context) (*BaselineResult, error) {
	return edit.Baseline(ctx, s.root, s.baselineRequest(), true)
}

// PruneBaseline drops the entries whose findings are gone, and accepts nothing.
// It keeps the entries of a card that it could not look at, and those of a rule that is off.
func (s *Session) PruneBaseline(ctx context.Context) (*BaselineResult, error) {
	return edit.Baseline(ctx, s.root, s.baselineRequest(), false)
}

func (s *Session) baselineRequest() scan.Request {
	o, p := s.options, s.policy()
	p.NoBaseline = false
	args := snapshot.Args{Paths: []string{s.Root()}, Staged: o.Staged, Changed: o.Changed, AllowEmpty: o.AllowEmpty}
	return scan.Request{Args: args, Base: o.Base, Policy: p}
}

// MergeBaseline resolves git's conflict markers in the baseline. It keeps the entries of both sides, and adds none.
func (s *Session) MergeBaseline(ctx context.Context) (*BaselineResult, error) {
	return edit.MergeBaseline(ctx, s.root)
}

// Init finds the cards under the root by their content, and writes a .cardlint.yaml that fits them.
func (s *Session) Init(ctx context.Context) (*InitResult, error) {
	return edit.Init(ctx, s.root, false)
}

// UpdateConfig adds to .cardlint.yaml what it lacks for the cards under the root, and keeps every byte that is there.
// If there is no such file, it is Init.
func (s *Session) UpdateConfig(ctx context.Context) (*InitResult, error) {
	return edit.Init(ctx, s.root, true)
}

// Remotes lists the configuration's remote cards whose copies are at or under the paths, or all of them.
func (s *Session) Remotes(ctx context.Context, paths ...string) ([]Remote, error) {
	return edit.Remotes(ctx, s.root, s.policy(), paths)
}

// SaveCards writes downloaded cards byte for byte, in order of path. One that fails does not stop the others.
// It writes only where scans take a file for a card, so never over a pin or one of the policy's files.
func (s *Session) SaveCards(ctx context.Context, cards map[string][]byte) ([]SavedCard, error) {
	return edit.SaveCards(ctx, s.root, s.policy(), cards)
}
