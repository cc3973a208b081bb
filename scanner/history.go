package scanner

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"cardscan/rules"
	"cardscan/scanner/internal/changes"
	"cardscan/scanner/internal/pins"
	"cardscan/scanner/internal/policy"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/source"
)

// pendingChange is what git says about a change, before any card is read.
type pendingChange struct {
	before source.Source
	paths  []source.Change
	index  *source.Index // nil unless the change is the staged one
	onRead fileVisitor   // may be nil
}

// fileVisitor is shown both versions of a changed file while they are in memory. Several goroutines call it.
type fileVisitor func(h *history, file string, was, is contents) error

// openChange compares the index or the disk with HEAD, or with the merge base of HEAD and Options.Base.
func (s *Session) openChange(ctx context.Context) (*pendingChange, error) {
	commit, err := s.baseCommit(ctx)
	if err != nil {
		return nil, err
	}
	if !s.options.Staged {
		paths, err := s.repo.Changes(ctx, commit)
		return &pendingChange{before: s.repo.Revision(ctx, commit), paths: paths}, err
	}
	index, err := s.repo.Index(ctx, commit)
	if err != nil {
		return nil, err
	}
	return &pendingChange{before: index.Base, paths: index.Changes, index: index}, nil
}

func (s *Session) baseCommit(ctx context.Context) (string, error) {
	if s.options.Base != "" {
		return s.repo.MergeBase(ctx, s.options.Base)
	}
	return s.repo.HeadCommit(ctx)
}

// history is the earlier version of the root, and what the change from it does to each card.
type history struct {
	before, now *snapshot
	changed     map[string]source.Change // by path, as git lists them
	merged      []mergedBranch           // the other parents, if the change is a merge
	onRead      fileVisitor              // may be nil

	configChanged bool        // the change brings the configuration that is in force
	oldPlaces     *pins.Store // today's files, read by the earlier pin patterns; nil unless those still count

	touched  map[string]bool // the changed paths, and the links that lead to them
	affected map[string]bool // those, and the files whose cards' pin, twin, keys or settings changed

	fates     []changes.Change
	origins   map[reader.ID]reader.ID // where each moved card was
	movedAway map[reader.ID]bool      // the values of origins
	added     map[reader.ID]bool
	dropped   map[string][]string // by file, the anchors of the pinned cards that scans stop checking
	leftScope map[string]bool     // the files to which a card has moved from inside the scope
	unseen    map[string]string   // the files of pinned cards in a changed submodule that cannot be read, and why
	freedPins []string            // the pins of the cards that moved or are gone

	mayHaveMoved map[string]string // the removed submodules that may have moved to where they cannot be read, and why
}

// traceHistory works out which files the change affects, and what became of the cards in them.
func (s *Session) traceHistory(ctx context.Context, j *job, change *pendingChange) (*history, error) {
	h := &history{
		now: j.now, changed: map[string]source.Change{}, touched: map[string]bool{}, affected: map[string]bool{},
		origins: map[reader.ID]reader.ID{}, movedAway: map[reader.ID]bool{}, added: map[reader.ID]bool{},
		dropped: map[string][]string{}, leftScope: map[string]bool{}, unseen: map[string]string{},
		onRead: change.onRead,
	}
	for _, path := range change.paths {
		h.changed[path.Path] = path
	}
	if j.scope.listing != nil {
		if err := cmp.Or(h.addUntracked(j.scope.listing), j.fallBackToCode()); err != nil {
			return nil, err
		}
	}
	if err := s.loadEarlierConfig(ctx, h, change.before); err != nil {
		return nil, err
	}
	if err := h.markAffected(ctx, j.scope.named, j.index != nil); err != nil {
		return nil, err
	}
	if err := h.compare(ctx); err != nil {
		return nil, err
	}
	if len(h.affected) > 0 && j.index != nil && s.options.Base == "" {
		var err error
		if h.merged, err = s.mergedBranches(ctx, h); err != nil {
			return nil, err
		}
	}
	return h, cmp.Or(h.recordFates(&j.scope), h.findUnpinnedUnseen())
}

// addUntracked completes the changes on disk. A file that left the index and not the disk is there on both sides.
func (h *history) addUntracked(disk *listing) error {
	return disk.each(func(file source.File) {
		if !file.Untracked {
			return
		}
		tracked, wasTracked := h.changed[file.Path]
		h.changed[file.Path] = source.Change{Path: file.Path, Added: !wasTracked, Link: file.Link || tracked.Link}
	})
}

// loadEarlierConfig finds where the cards and pins were, so that a new configuration cannot part them unseen.
func (s *Session) loadEarlierConfig(ctx context.Context, h *history, files source.Source) error {
	current := h.now.policy
	edited, err := h.touchesAny(current.ConfigFiles())
	if err != nil {
		return err
	}
	h.before = newSnapshot(ctx, files, current, h.now.code)
	if !edited && s.options.PolicyFrom == "" {
		return nil
	}
	earlier := s.lenientConfig(files)
	if earlier == nil { // the commit that fixes a broken configuration must pass
		h.configChanged = edited
		return ctx.Err()
	}
	if earlier.SameConfig(current) {
		return nil
	}
	h.before = newSnapshot(ctx, files, earlier, codeModeOf(earlier, s.options))
	h.configChanged = s.options.PolicyFrom == ""
	if own := s.lenientConfig(h.now.files); !h.configChanged && own != nil {
		h.configChanged = own.SameConfig(current)
	}
	if !h.configChanged { // the policy's revision has changed it, and this branch still has its pins where they were
		h.oldPlaces = pins.NewStore(h.now.files, earlier.Config)
	}
	return nil
}

// lenientConfig returns the configuration that files hold, or nil if it is broken.
func (s *Session) lenientConfig(files source.Source) *policy.Policy {
	options := s.policyOptions(configOnly)
	options.OptionalConfig = true
	p, _ := policy.Load(files, s.paths, options)
	return p
}

// touches reports whether the change alters what reading a path gives, through links too.
func (h *history) touches(path string) (bool, error) {
	if !filepath.IsLocal(path) {
		return false, nil
	}
	trail, err := source.Trail(h.now.files, path)
	return slices.ContainsFunc(trail, func(step string) bool {
		_, changed := h.changed[step]
		return changed
	}), err
}

func (h *history) touchesAny(paths []string) (bool, error) {
	for _, path := range paths {
		if touched, err := h.touches(path); touched || err != nil {
			return touched, err
		}
	}
	return false, nil
}

// adjust returns the cards of a file that are to be judged, and the others. The receiver may be nil.
//
// A pinned card that scans stop checking is judged one last time. A lost card that has moved is judged where it is now.
func (h *history) adjust(file string, c contents) (judged, strays []entry) {
	if h == nil {
		return append(c.checked, c.lost...), c.strays
	}
	judged = c.checked
	for _, e := range c.lost {
		if !h.movedAway[e.id] {
			judged = append(judged, e)
		}
	}
	for _, e := range c.strays {
		if slices.Contains(h.dropped[file], e.id.Anchor) {
			judged = append(judged, e)
		} else {
			strays = append(strays, e)
		}
	}
	for _, anchor := range h.dropped[file] {
		if anchor != "" && !slices.ContainsFunc(judged, func(e entry) bool { return e.id.Anchor == anchor }) {
			judged = append(judged, c.standIn(reader.ID{Path: file, Anchor: anchor}))
		}
	}
	return judged, strays
}

// addEarlier gives the rules a card's earlier version and pin.
func (h *history) addEarlier(in *rules.Input, id reader.ID) (err error) {
	if !filepath.IsLocal(id.Path) {
		return nil
	}
	was, moved := h.origins[id]
	if moved {
		in.EarlierPath = was.String()
	} else {
		was = id
	}
	in.Added = h.added[id]
	// A card in code that only its pin kept in the scans has simply lost that pin, which says more.
	onlyUnpinned := id.Anchor != "" && !moved && in.Card.Err() == nil && h.now.target(id.Path).interest != noInterest
	in.Dropped = slices.Contains(h.dropped[id.Path], id.Anchor) && !onlyUnpinned
	if in.Earlier, err = h.before.card(was); err != nil {
		return err
	}
	if in.EarlierPin, err = h.before.pins.Of(was); err != nil {
		return err
	}
	if in.EarlierPin == nil && moved {
		if in.EarlierPin, err = h.before.pins.Of(id); err != nil {
			return err
		}
	}
	return h.forgetMerged(in, was, id)
}
