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
	"cardscan/scanner/internal/workspace"
)

// addIgnoredPins lays the pins of changed and fed files that git ignores over the index, and over the earlier version.
// Such a pin can never be staged, so without this the hook would take its card for one with no pin.
func addIgnoredPins(
	ctx context.Context, w *workspace.Workspace, index *snapshot.Snapshot, pending *history.Pending, fed feeds.Fed,
) (*snapshot.Snapshot, error) {
	disk := w.Disk(ctx)
	onDisk := pins.NewStore(disk, index.Policy.Config)
	var unstaged []string
	changed := map[string]bool{}
	for _, change := range pending.Paths {
		changed[change.Path] = true
	}
	for _, file := range slices.AppendSeq(slices.Collect(maps.Keys(changed)), maps.Keys(fed)) {
		paths, err := snapshot.PinPaths(onDisk, index.Target(file))
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			if existsOnlyIn(disk, index.Files, path) {
				unstaged = append(unstaged, path)
			}
		}
	}
	if len(unstaged) == 0 {
		return index, nil
	}
	slices.Sort(unstaged)
	ignored, err := w.Repo.Ignored(ctx, slices.Compact(unstaged))
	if err != nil || len(ignored) == 0 {
		return index, err
	}
	files := map[string][]byte{}
	for _, path := range ignored {
		if !changed[path] { // else the change itself takes the pin out of git
			files[path], _ = source.Read(disk, path, pin.MaxSize) // an empty pin blocks, as a broken one should
		}
	}
	pending.Before = source.Overlay(source.Memory(files), pending.Before)
	overlaid := snapshot.New(ctx, source.Overlay(source.Memory(files), index.Files), index.Policy)
	overlaid.IgnoredPins = slices.Compact(slices.Sorted(slices.Values(append(ignored, index.IgnoredPins...))))
	return overlaid, nil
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
func unlistedCodePins(ctx context.Context, now *snapshot.Snapshot, scope *snapshot.Scope) ([]string, error) {
	isThere := func(dir string) bool { return source.IsFolder(now.Files, dir) }
	if !now.ChecksCode() || !slices.ContainsFunc(now.Policy.Config.PinFolders(), isThere) {
		return nil, nil
	}
	p := now.Policy
	listed, err := scope.Listing()
	if err != nil {
		return nil, err
	}
	known := map[string]bool{}
	for _, file := range listed {
		known[file.Path] = true
	}
	var unlisted []string
	for _, dir := range p.Config.PinFolders() {
		holdsCard := func(file source.File) bool { return snapshot.IsUnder(dir, file.Path) && p.IsCard(file.Path) }
		if !isThere(dir) || slices.ContainsFunc(listed, holdsCard) { // that may be all the sources
			continue
		}
		target, err := snapshot.Destination(now.Files, dir)
		if err != nil {
			return nil, err
		}
		folder := source.NewDisk(ctx, filepath.Join(scope.Workdir.Root, filepath.FromSlash(target)), nil)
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

// gitIgnoredPins finds the pins of the cards that git ignores, and that CI and other clones therefore never see.
func gitIgnoredPins(
	ctx context.Context, now *snapshot.Snapshot, scope *snapshot.Scope, repo *source.Repo, cards []analysis.Summary,
) ([]string, error) {
	if scope.Listing == nil || repo == nil {
		return now.IgnoredPins, nil
	}
	unlisted := map[string]bool{}
	for _, card := range cards {
		if filepath.IsLocal(card.PinPath) {
			unlisted[card.PinPath] = true
		}
	}
	listed, err := scope.Listing()
	for _, file := range listed {
		delete(unlisted, file.Path)
	}
	if len(unlisted) == 0 || err != nil {
		return nil, err
	}
	var paths []string
	for path := range unlisted {
		paths = append(paths, source.Unlinked(now.Files, path))
	}
	slices.Sort(paths)
	return repo.Ignored(ctx, paths)
}
