// Package history compares two versions of the root. It gives three values, each made from the one before: what
// changed (Diff), which files that affects (Reach), and what became of each card in them (History).
package history

import (
	"cmp"
	"path/filepath"
	"slices"

	"cardscan/rules/analysis"
	"cardscan/scanner/internal/changes"
	"cardscan/scanner/internal/policy"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/snapshot"
	"cardscan/scanner/internal/source"
	"cardscan/scanner/internal/workspace"
)

// FileVisitor is shown both versions of a changed file while they are in memory. Several goroutines call it.
type FileVisitor func(r *Reach, file string, was, is snapshot.Contents) error

// History is what a change does to each card.
type History struct {
	*Reach
	Fates  []changes.Change
	merged []mergedBranch // the other parents, if the change is a merge

	Origins   map[reader.ID]reader.ID // where each moved card was
	movedAway map[reader.ID]bool      // the values of origins
	Added     map[reader.ID]bool
	Dropped   map[string][]string // by file, the anchors of the pinned cards that scans stop checking
	LeftScope map[string]bool     // the files to which a card has moved from inside the scope
	FreedPins []string            // the pins of the cards that moved or are gone
}

// Trace works out which files a change affects, and what became of the cards in them. now is where the change leads.
func Trace(
	w *workspace.Workspace, change *Pending, now *snapshot.Snapshot, scope *snapshot.Scope, options policy.Options,
) (*History, error) {
	configIn := func(files source.Source) *policy.Policy { return w.ConfigIn(files, options) }
	d, err := diffOf(change, now, scope.Listing)
	if err == nil {
		err = d.loadEarlierConfig(configIn, options.From != "")
	}
	if err != nil {
		return nil, err
	}
	h := &History{
		Origins: map[reader.ID]reader.ID{}, movedAway: map[reader.ID]bool{}, Added: map[reader.ID]bool{},
		Dropped: map[string][]string{}, LeftScope: map[string]bool{},
	}
	if h.Reach, err = reachOf(d, w.Repo, scope.Named); err != nil {
		return nil, err
	}
	if h.Fates, err = h.findFates(); err != nil {
		return nil, err
	}
	mayBeMerge := len(h.Affected) > 0 && d.Index != nil && d.Base == ""
	if mayBeMerge && (len(h.Fates) > 0 || h.ConfigChanged || h.touchesPins()) {
		if h.merged, err = mergedBranches(source.Context(now.Files), w.Repo, configIn); err != nil {
			return nil, err
		}
	}
	return h, cmp.Or(h.recordFates(scope), h.findUnpinnedUnseen())
}

// Adjust returns the cards of a file that are to be judged, and the others. The receiver may be nil.
//
// A pinned card that scans stop checking is judged one last time. A lost card that has moved is judged where it is now.
func (h *History) Adjust(file string, c snapshot.Contents) (judged, strays []snapshot.Entry) {
	if h == nil {
		return append(c.Checked, c.Lost...), c.Strays
	}
	judged = c.Checked
	for _, e := range c.Lost {
		if !h.movedAway[e.ID] {
			judged = append(judged, e)
		}
	}
	for _, e := range c.Strays {
		if slices.Contains(h.Dropped[file], e.ID.Anchor) {
			judged = append(judged, e)
		} else {
			strays = append(strays, e)
		}
	}
	for _, anchor := range h.Dropped[file] {
		if anchor != "" && !slices.ContainsFunc(judged, func(e snapshot.Entry) bool { return e.ID.Anchor == anchor }) {
			judged = append(judged, c.StandIn(reader.ID{Path: file, Anchor: anchor}))
		}
	}
	return judged, strays
}

// AddEarlier gives the rules a card's earlier version and pin.
// elsewhere is the earlier version for a card that has come from another file; see Snapshot.Apart.
func (h *History) AddEarlier(in *analysis.Input, id reader.ID, elsewhere *snapshot.Snapshot) (err error) {
	if !filepath.IsLocal(id.Path) {
		return nil
	}
	was, moved := h.Origins[id]
	if moved {
		in.EarlierPath = was.String()
	} else {
		was = id
	}
	in.Added = h.Added[id]
	// A card in code that only its pin kept in the scans has simply lost that pin, which says more.
	onlyUnpinned := id.Anchor != "" && !moved && in.Card.Err() == nil && h.Now.Watches(id.Path)
	in.Dropped = slices.Contains(h.Dropped[id.Path], id.Anchor) && !onlyUnpinned
	before := h.Before
	if was.Path != id.Path {
		before = elsewhere
	}
	if in.Earlier, err = before.Card(was); err != nil {
		return err
	}
	if in.EarlierPin, err = h.Before.PinOf(was); err == nil && in.EarlierPin == nil && moved {
		in.EarlierPin, err = h.Before.PinOf(id)
	}
	if err != nil {
		return err
	}
	return h.forgetMerged(in, was, id)
}

// recordFates notes what the rules need to know of each card's fate.
func (h *History) recordFates(scope *snapshot.Scope) error {
	for _, fate := range h.Fates {
		was, id := reader.ParseID(fate.Before.ID), reader.ParseID(fate.After.ID)
		switch fate.Kind {
		case changes.Added:
			h.Added[id] = true
			continue
		case changes.Moved:
			h.Origins[id] = was
			h.movedAway[was] = true
			if scope.Selects(was.Path) && !scope.Selects(id.Path) {
				h.LeftScope[id.Path] = true
			}
		case changes.Changed:
			if !fate.After.Stray {
				continue
			}
		case changes.Removed:
		}
		if err := h.leavePin(was, id, fate.After.Stray); err != nil {
			return err
		}
	}
	return nil
}

// leavePin notes that a card has left its pin. If the card lives on unchecked, it is judged one last time.
func (h *History) leavePin(was, id reader.ID, unchecked bool) error {
	pin, err := h.Before.PinOf(was)
	if pin == nil || err != nil {
		return err
	}
	h.FreedPins = append(h.FreedPins, pin.Path)
	if !unchecked {
		return nil
	}
	if was == id && id.Anchor != "" && h.Now.Watches(id.Path) {
		if kept, err := h.Now.Pins.Of(id); kept != nil || err != nil { // its pin reports it as lost
			return err
		}
	}
	merged, err := h.unpinnedByMerge(was, id)
	if !merged {
		h.Dropped[id.Path] = append(h.Dropped[id.Path], id.Anchor)
	}
	return err
}

// Removed returns the agents that the change removes from the scope's folders.
func (h *History) Removed(scope *snapshot.Scope) ([]analysis.RemovedCard, error) {
	var removed []analysis.RemovedCard
	for _, fate := range h.Fates {
		id := reader.ParseID(fate.Before.ID)
		if fate.Kind != changes.Removed || !scope.Selects(id.Path) || h.Unseen[id.Path] != "" {
			continue
		}
		card, cardErr := h.Before.Card(id)
		merged, mergedErr := h.removedByMerge(id)
		if err := cmp.Or(cardErr, mergedErr); err != nil {
			return nil, err
		}
		if card != nil && card.IsCard() && !merged {
			name, _ := card.Name()
			removed = append(removed, analysis.RemovedCard{Path: id.Path, Anchor: id.Anchor, Name: name})
		}
	}
	return removed, nil
}
