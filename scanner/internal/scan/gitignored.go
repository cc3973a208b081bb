package scan

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"cardscan/rules/analysis"
	"cardscan/rules/pin"
	"cardscan/scanner/internal/feeds"
	"cardscan/scanner/internal/history"
	"cardscan/scanner/internal/pins"
	"cardscan/scanner/internal/snapshot"
	"cardscan/scanner/internal/source"
)

// addIgnoredPins lays the pins of changed and fed files that git ignores over the index, and over the earlier version.
// Such a pin can never be staged, so without this the hook would take its card for one with no pin.
func (s *Selection) addIgnoredPins(ctx context.Context, pending *history.Pending, fed feeds.Fed) error {
	index, disk := s.Now, s.Workspace.Disk(ctx)
	onDisk := pins.NewStore(disk, index.Policy.Config)
	var unstaged []string
	changed := map[string]bool{}
	for _, change := range pending.Paths {
		changed[change.Path] = true
	}
	for _, file := range slices.AppendSeq(slices.Collect(maps.Keys(changed)), maps.Keys(fed)) {
		paths, err := snapshot.PinPaths(onDisk, index.Target(file))
		if err != nil {
			return err
		}
		for _, path := range paths {
			if existsOnlyIn(disk, index.Files, path) {
				unstaged = append(unstaged, path)
			}
		}
	}
	ignored, err := s.Workspace.Repo.Ignored(ctx, unstaged)
	if err != nil || len(ignored) == 0 {
		return err
	}
	files := map[string][]byte{}
	for _, path := range ignored {
		if !changed[path] { // else the change itself takes the pin out of git
			files[path], _ = source.Read(disk, path, pin.MaxSize) // an empty pin blocks, as a broken one should
		}
	}
	pending.Earlier = source.Overlay(files, pending.Earlier)
	s.Now = snapshot.New(source.Overlay(files, index.Files), index.Policy)
	s.Now.IgnoredPins = slices.Compact(slices.Sorted(slices.Values(append(ignored, index.IgnoredPins...))))
	return nil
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

// addUnlistedCodePins adds the pins of cards in code that git does not list: it ignores them, or their folder is
// a link. Only its pin tells that such a card is to be checked.
func (s *Selection) addUnlistedCodePins(ctx context.Context, pins map[string]bool, listed []source.File) error {
	p := s.Now.Policy
	for _, dir := range p.Config.PinFolders() {
		holdsCard := func(file source.File) bool { return snapshot.IsUnder(dir, file.Path) && p.IsCard(file.Path) }
		if !source.IsFolder(s.Now.Files, dir) || slices.ContainsFunc(listed, holdsCard) { // that may be all the sources
			continue
		}
		target, err := snapshot.Destination(s.Now.Files, dir)
		if err != nil {
			return err
		}
		folder := source.NewDisk(ctx, filepath.Join(s.Scope.Workdir.Root, filepath.FromSlash(target)), nil)
		err = source.List(folder, source.Query{}, func(file source.File) {
			if pin := dir + "/" + file.Path; p.Config.MayBeCodePin(pin) {
				pins[pin] = true
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// gitIgnoredPins finds the pins of the cards that git ignores, and that CI and other clones therefore never see.
func (s *Selection) gitIgnoredPins(ctx context.Context, cards []analysis.Summary) ([]string, error) {
	if s.Scope.Listing == nil || s.Workspace.Repo == nil {
		return s.Now.IgnoredPins, nil
	}
	unlisted := map[string]bool{}
	for _, card := range cards {
		if filepath.IsLocal(card.PinPath) {
			unlisted[card.PinPath] = true
		}
	}
	listed, err := s.Scope.Listing()
	for _, file := range listed {
		delete(unlisted, file.Path)
	}
	if len(unlisted) == 0 || err != nil {
		return nil, err
	}
	var paths []string
	for path := range unlisted {
		paths = append(paths, source.Unlinked(s.Now.Files, path))
	}
	slices.Sort(paths)
	return s.Workspace.Repo.Ignored(ctx, paths)
}
