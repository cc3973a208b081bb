package scanner

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"cardscan/rules"
	"cardscan/scanner/internal/config"
	"cardscan/scanner/internal/source"
)

// history is the earlier version of the tree, and what the change from it does to each card.
type history struct {
	files   source.Source
	config  *config.Config
	changed map[string]source.Change

	configChanged bool   // the change brings the config that is in force
	proposed      []byte // the config that it brings, when --policy-from keeps that out of force
	proposes      bool
	affected      map[string]bool   // the cards that the change bears on
	origins       map[string]string // where a moved card was
	dropped       map[string]bool   // pinned cards that live on where scans do not look
	vacated       map[string]bool   // the pins of cards that are gone
}

func (w *workspace) openHistory() (err error) {
	commit, err := w.repo.HeadCommit(context.TODO())
	if err != nil {
		return err
	}
	if w.Base != "" {
		if commit, err = w.repo.MergeBase(context.TODO(), w.Base); err != nil {
			return err
		}
	}
	base := w.repo.Revision(context.TODO(), commit)
	var changes []source.Change
	if w.Staged {
		var index *source.Index
		if index, err = w.repo.Index(context.TODO(), commit); err != nil {
			return err
		}
		base = index.Base
		w.files, changes = index, index.Changes
	} else {
		changes, err = w.repo.Changes(context.TODO(), commit)
	}
	w.history = &history{
		files: base, changed: map[string]source.Change{},
		affected: map[string]bool{}, origins: map[string]string{}, dropped: map[string]bool{}, vacated: map[string]bool{},
	}
	for _, change := range changes {
		w.history.record(change)
	}
	return err
}

// record merges a path that is listed twice, as one that left the index but not the disk is.
func (h *history) record(change source.Change) {
	if other, seen := h.changed[change.Path]; seen {
		change.Added, change.Deleted, change.Link = change.Added && other.Added, change.Deleted && other.Deleted, change.Link || other.Link
	}
	h.changed[change.Path] = change
}

// touches reports whether the change alters what reading a path gives, through links too.
func (w *workspace) touches(path string) (bool, error) {
	if path == "" {
		return false, nil
	}
	trail, err := source.Trail(w.files, path)
	return slices.ContainsFunc(trail, w.history.has), err
}

func (h *history) has(path string) bool {
	_, changed := h.changed[path]
	return changed
}

func (h *history) pinInQuestion(pin string) bool {
	return h.configChanged || h.has(pin) || h.vacated[pin]
}

func (w *workspace) traceHistory() error {
	if err := w.loadEarlierConfig(); err != nil {
		return err
	}
	files, err := w.everything()
	if err != nil {
		return err
	}
	for _, file := range files {
		if file.Untracked {
			w.history.record(source.Change{Path: file.Path, Added: true, Link: file.Link})
		}
	}
	if err := w.traceMoves(files); err != nil {
		return err
	}
	return w.findAffected(files)
}

// loadEarlierConfig finds where the cards and pins were, so that a new config cannot part them unseen.
func (w *workspace) loadEarlierConfig() error {
	h := w.history
	h.config = w.config
	if !filepath.IsLocal(w.configPath) {
		return nil
	}
	before, err := readIfAny(h.files, w.configPath)
	now := w.configText
	if w.PolicyFrom != "" && err == nil {
		now, err = readIfAny(w.files, w.configPath)
	}
	if err != nil {
		return err
	}
	if !bytes.Equal(before, now) {
		h.configChanged = bytes.Equal(now, w.configText)
		h.proposes, h.proposed = !h.configChanged, now
	}
	if !bytes.Equal(before, w.configText) {
		if earlier, err := config.Parse(w.configPath, before); err == nil { // the commit that mends a config must pass
			h.config = earlier
		}
	}
	return nil
}

// readIfAny takes a config that is missing or refused for an empty one.
func readIfAny(files source.Source, path string) ([]byte, error) {
	data, err := source.Read(files, path, config.MaxSize)
	if errors.Is(err, fs.ErrNotExist) || errors.As(err, new(source.Refusal)) {
		return nil, nil
	}
	return data, err
}

// outrun reports whether the revision of --policy-from has changed the config since the change's base.
func (w *workspace) outrun() bool {
	return w.history != nil && w.history.config != w.config && !w.history.configChanged
}

// findAffected picks the cards that changed, and those whose pin, twin, keys, baseline entries or config did.
func (w *workspace) findAffected(files []source.File) error {
	h := w.history
	reached, err := w.changedThroughLinks(files)
	if err != nil {
		return err
	}
	rebased, err := w.baselineChanges()
	if err != nil {
		return err
	}
	keysChanged := map[string]bool{}
	for name := range w.keys {
		if path := cmp.Or(name, w.keysPath); w.PolicyFrom == "" && filepath.IsLocal(path) {
			if keysChanged[name], err = w.touches(path); err != nil {
				return err
			}
		}
	}
	cards := slices.DeleteFunc(slices.Clone(files), func(file source.File) bool { return !w.isCard(file.Path) })
	for _, t := range w.scope.named {
		cards = append(cards, source.File{Path: t.path})
	}
	for _, card := range cards {
		pin, _ := w.pinOf(card.Path)
		affected := h.configChanged || rebased[card.Path] || keysChanged[""] || keysChanged[w.config.KeysFor(card.Path)]
		paths := []string{card.Path, pin, config.TwinOf(card.Path)}
		if w.outrun() {
			earlierPin, _ := h.config.PinFor(card.Path)
			paths = append(paths, earlierPin)
		}
		for _, path := range paths {
			if !affected {
				if affected, err = reached(path); err != nil {
					return err
				}
			}
		}
		if affected {
			h.affected[card.Path] = true
		}
	}
	return nil
}

// changedThroughLinks returns a test like touches that follows only the paths which may lead through a link.
func (w *workspace) changedThroughLinks(files []source.File) (func(string) (bool, error), error) {
	links, anywhere := map[string]bool{}, false
	for _, file := range files {
		if file.Link {
			links[file.Path] = true
		}
	}
	for _, change := range w.history.changed {
		anywhere = anywhere || change.Link
	}
	for _, dir := range w.config.PinFolders() {
		trail, err := source.Trail(w.files, dir)
		if err != nil {
			return nil, err
		}
		anywhere = anywhere || len(trail) > 2
	}
	return func(path string) (bool, error) {
		if anywhere || links[path] {
			return w.touches(path)
		}
		return w.history.has(path), nil
	}, nil
}

// baselineChanges lists the files whose baseline entries the change adds or removes.
func (w *workspace) baselineChanges() (map[string]bool, error) {
	if touched, err := w.touches(baselineName); !touched || err != nil || w.PolicyFrom != "" || w.NoBaseline {
		return nil, err
	}
	earlier, _ := readBaseline(w.history.files) // a broken one excused nothing
	paths := map[string]bool{}
	for _, pair := range [...][2]baseline{{earlier, w.baseline}, {w.baseline, earlier}} {
		for entry := range pair[0] {
			if !pair[1][entry] {
				paths[entry.Path] = true
			}
		}
	}
	return paths, nil
}

// addEarlier gives the rules a card's earlier version and pin.
func (w *workspace) addEarlier(in *rules.Input) (err error) {
	h := w.history
	if h == nil || in.Path == stdinName || !h.affected[in.Path] && w.StdinPath == "" || !filepath.IsLocal(in.Path) {
		return nil
	}
	in.EarlierPath, in.Dropped = h.origins[in.Path], h.dropped[in.Path]
	if in.Earlier, err = readCard(h.files, cmp.Or(in.EarlierPath, in.Path)); err != nil || w.pinned != nil {
		return err
	}
	for _, card := range [...]string{in.EarlierPath, in.Path} {
		if card != "" && in.EarlierPin == nil && err == nil {
			in.EarlierPin, err = h.pinOf(card)
		}
	}
	return err
}

func (h *history) pinOf(card string) (*rules.Pin, error) {
	path, _ := h.config.PinFor(card)
	return readPin(h.files, path)
}
