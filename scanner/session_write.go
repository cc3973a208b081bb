package scanner

import (
	"context"

	"cardscan/scanner/internal/edit"
	"cardscan/scanner/internal/pinning"
	"cardscan/scanner/internal/policy"
	"cardscan/scanner/internal/scan"
	"cardscan/scanner/internal/snapshot"
)

// locked selects cards for write. Until that returns, no other run writes under the root or at the named files.
func locked[R any](
	ctx context.Context, s *Session, request scan.Request, write func(*scan.Selection) (R, error), named ...string,
) (none R, err error) {
	unlock, err := s.root.Lock(ctx, named...)
	if err != nil {
		return none, err
	}
	defer unlock()
	selected, err := scan.Select(ctx, s.root, request)
	if err != nil {
		return none, err
	}
	return write(selected)
}

// wholeRoot selects every card, by the configuration alone.
func (s *Session) wholeRoot(p policy.Options) scan.Request {
	return scan.Request{Args: snapshot.Args{Paths: []string{s.Root()}, AllowEmpty: true}, Policy: p.ConfigOnly()}
}

// Pin records the cards under the paths as reviewed. Changing a pin needs a reason.
// A card that has moved takes its pin along. A card that is refused does not stop the others.
//
// With Options.Staged it pins the cards that the next commit affects, as they are staged.
// The pins are written to the disk in either case.
func (s *Session) Pin(ctx context.Context, reason string, paths ...string) ([]PinnedCard, error) {
	pin := func(cards *scan.Selection) ([]PinnedCard, error) { return pinning.Pin(ctx, cards, reason) }
	return locked(ctx, s, s.request(paths, s.policy()), pin)
}

// PrunePins removes the pins of the whole root that have no card. It keeps those whose card it could not look at.
func (s *Session) PrunePins(ctx context.Context) ([]PrunedPin, error) {
	prune := func(cards *scan.Selection) ([]PrunedPin, error) { return pinning.Prune(ctx, cards) }
	return locked(ctx, s, s.wholeRoot(s.reading()), prune)
}

// Fix applies the fixes that have one right answer to the cards under the paths, in place.
// It returns the cards of which there is something to say. One that fails does not stop the others.
func (s *Session) Fix(ctx context.Context, options FixOptions, paths ...string) ([]FixedCard, error) {
	fix := func(cards *scan.Selection) ([]FixedCard, error) { return edit.Fix(ctx, cards, options) }
	return locked(ctx, s, s.request(paths, s.policy().ConfigOnly()), fix)
}

// Sign adds a signature over the whole card to each JSON card under the paths, in place of any by the same key id.
// A card that fails does not stop the others.
func (s *Session) Sign(ctx context.Context, options SignOptions, paths ...string) (*SignResult, error) {
	signer, err := edit.ReadSigner(s.root, options) // first, so that a wrong key does not wait for the lock
	if err != nil {
		return nil, err
	}
	sign := func(cards *scan.Selection) (*SignResult, error) { return edit.Sign(ctx, cards, signer, options) }
	return locked(ctx, s, s.request(paths, s.policy().ConfigOnly()), sign, options.JWKSOut)
}

// Baseline accepts the findings that a scan of the whole root reports today, so that only new ones count.
// It also drops what PruneBaseline drops.
func (s *Session) Baseline(ctx context.Context) (*BaselineResult, error) {
	return s.baseline(ctx, true)
}

// PruneBaseline drops the entries whose findings are gone, and accepts nothing.
// It keeps the entries of a card that it could not look at, and those of a rule that is off.
func (s *Session) PruneBaseline(ctx context.Context) (*BaselineResult, error) {
	return s.baseline(ctx, false)
}

func (s *Session) baseline(ctx context.Context, accept bool) (*BaselineResult, error) {
	o, p := s.options, s.policy()
	p.NoBaseline = false
	args := snapshot.Args{Paths: []string{s.Root()}, Staged: o.Staged, Changed: o.Changed, AllowEmpty: o.AllowEmpty}
	write := func(cards *scan.Selection) (*BaselineResult, error) { return edit.Baseline(ctx, cards, accept) }
	return locked(ctx, s, scan.Request{Args: args, Base: o.Base, Policy: p}, write)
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
	save := func(root *scan.Selection) ([]SavedCard, error) { return edit.SaveCards(ctx, root, cards), nil }
	return locked(ctx, s, s.wholeRoot(s.policy()), save)
}
