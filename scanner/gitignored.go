package scanner

import (
	"context"
	"path/filepath"
	"slices"

	"cardscan/rules"
	"cardscan/scanner/internal/pins"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/source"
)

// addIgnoredPins lays the pins of changed files that git ignores over the index, and over the earlier version.
// Such a pin can never be staged, so without this the hook would take its card for one with no pin.
func (s *Session) addIgnoredPins(ctx context.Context, index *snapshot, pending *pendingChange) (*snapshot, error) {
	disk := s.disk(ctx)
	onDisk := pins.NewStore(disk, index.policy.Config)
	var unstaged []string
	changed := map[string]bool{}
	for _, change := range pending.paths {
		changed[change.Path] = true
		paths, err := pinPaths(onDisk, index.target(change.Path))
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			if existsOnlyIn(disk, index.files, path) {
				unstaged = append(unstaged, path)
			}
		}
	}
	if len(unstaged) == 0 {
		return index, nil
	}
	ignored, err := s.repo.Ignored(ctx, unstaged)
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for _, path := range ignored {
		if !changed[path] { // else the change itself takes the pin out of git
			files[path], _ = source.Read(disk, path, rules.MaxPinSize) // an empty pin blocks, as a broken one should
		}
	}
	pending.before = source.Overlay(source.Memory(files), pending.before)
	overlaid := newSnapshot(ctx, source.Overlay(source.Memory(files), index.files), index.policy, index.code)
	overlaid.ignoredPins = ignored
	return overlaid, nil
}

// pinPaths lists where the pins of a file's cards are or would be.
func pinPaths(store *pins.Store, t target) ([]string, error) {
	if t.interest == noInterest {
		return nil, nil
	}
	if !rules.IsSource(t.path) {
		return []string{store.Path(reader.ID{Path: t.path})}, nil
	}
	anchors, err := store.Anchors(t.path)
	var paths []string
	for _, anchor := range anchors {
		paths = append(paths, store.Path(reader.ID{Path: t.path, Anchor: anchor}))
	}
	return paths, err
}

// existsOnlyIn takes an error for "no": the scan meets it again when it reads the pin.
func existsOnlyIn(disk, index source.Source, path string) bool {
	onDisk, _ := source.Exists(disk, path)
	if path == "" || !onDisk {
		return false
	}
	inIndex, err := source.Exists(index, path)
	return !inIndex && err == nil
}

// unlistedCodePins finds the pins of cards in code that git does not list: it ignores them, or their folder is a link.
// Only its pin tells that such a card is to be checked.
func (j *job) unlistedCodePins(ctx context.Context) ([]string, error) {
	if j.now.code == codeOff || !slices.ContainsFunc(j.now.policy.Config.PinFolders(), j.now.hasFolder) {
		return nil, nil
	}
	p := j.now.policy
	listed, err := j.scope.listing.all()
	if err != nil {
		return nil, err
	}
	known := map[string]bool{}
	for _, file := range listed {
		known[file.Path] = true
	}
	var unlisted []string
	for _, dir := range p.Config.PinFolders() {
		holdsCard := func(file source.File) bool { return isUnder(dir, file.Path) && p.IsCard(file.Path) }
		if !j.now.hasFolder(dir) || slices.ContainsFunc(listed, holdsCard) { // that may be all the sources
			continue
		}
		target, err := destination(j.now.files, dir)
		if err != nil {
			return nil, err
		}
		folder := source.NewDisk(ctx, filepath.Join(j.paths.Root, filepath.FromSlash(target)), nil)
		err = folder.List(ctx, source.Query{}, func(file source.File) {
			if pin := dir + "/" + file.Path; !known[pin] && p.Config.MayBeCodePin(pin) {
				unlisted = append(unlisted, pin)
			}
		})
		if err != nil {
			return nil, err
		}
	}
	return unlisted, nil
}

func (s *snapshot) hasFolder(dir string) bool { return source.IsFolder(s.files, dir) }

// gitIgnoredPins finds the pins of the cards that git ignores, and that CI and other clones therefore never see.
func (j *job) gitIgnoredPins(ctx context.Context, cards []*outcome) ([]string, error) {
	if j.scope.listing == nil || j.repo == nil {
		return j.now.ignoredPins, nil
	}
	unlisted := map[string]bool{}
	for _, o := range cards {
		if filepath.IsLocal(o.summary.PinPath) && j.pinned == nil {
			unlisted[o.summary.PinPath] = true
		}
	}
	if err := j.scope.listing.each(func(file source.File) { delete(unlisted, file.Path) }); err != nil {
		return nil, err
	}
	if len(unlisted) == 0 {
		return nil, nil
	}
	var paths []string
	for path := range unlisted {
		paths = append(paths, source.Unlinked(j.now.files, path))
	}
	slices.Sort(paths)
	return j.repo.Ignored(ctx, paths)
}
