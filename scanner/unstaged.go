package scanner

import (
	"bytes"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"cardscan/rules"
	"cardscan/rules/safetext"
	"cardscan/scanner/internal/config"
	"cardscan/scanner/internal/source"
)

// differsOnDisk reports whether the disk has a file, and it is not what the index has.
func differsOnDisk(index, disk source.Source, path string) bool {
	if !filepath.IsLocal(path) {
		return false
	}
	staged, stagedErr := source.Read(index, path, rules.MaxPinSize)
	onDisk, diskErr := source.Read(disk, path, rules.MaxPinSize)
	return diskErr == nil && (stagedErr != nil || !bytes.Equal(staged, onDisk))
}

// adviseStaging says which files to stage, if the copies on disk would block less.
func (s *Session) adviseStaging(ctx context.Context, j *job, staged *Result) []string {
	const mostFiles = 200 // advice is not worth a second scan of a large commit
	disk, p := s.disk(ctx), j.now.policy
	involved := p.Files()
	blocking := map[string]int{} // by file
	var rescan []string
	for _, f := range staged.Findings {
		if !staged.blocks(f) || len(blocking) == mostFiles {
			continue
		}
		blocking[f.Path]++
		involved = append(involved, f.Path, j.now.pins.Path(idOf(f)), config.TwinOf(f.Path))
		isCard := slices.ContainsFunc(staged.Cards, func(card CardResult) bool { return card.Path == f.Path })
		if exists, _ := source.Exists(disk, f.Path); exists && isCard {
			rescan = append(rescan, filepath.Join(s.paths.Root, filepath.FromSlash(f.Path)))
		}
	}
	slices.Sort(involved)
	unstaged := slices.DeleteFunc(slices.Compact(involved), func(path string) bool {
		return !differsOnDisk(j.now.files, disk, path)
	})
	if len(unstaged) == 0 || len(rescan) == 0 || !s.diskBlocksLess(ctx, rescan, blocking) {
		return nil
	}
	for i, path := range unstaged {
		unstaged[i] = safetext.ShellWord(s.paths.Local(path))
	}
	command := "git add " + strings.Join(unstaged, " ")
	return []string{"what is staged was judged, and the copies on disk do better; run: " + command}
}

// diskBlocksLess reports whether any of the files has fewer blocking findings on disk than it has in the index.
func (s *Session) diskBlocksLess(ctx context.Context, files []string, blocking map[string]int) bool {
	options := s.options
	options.Staged = false
	options.Changed = false
	options.Progress = nil
	if options.Base == "" {
		options.Base, _ = s.repo.HeadCommit(ctx) // before the first commit there is nothing to compare with
	}
	onDisk, err := s.with(options).Scan(ctx, files...)
	if err != nil {
		return false
	}
	for _, f := range onDisk.Findings {
		if onDisk.blocks(f) {
			blocking[f.Path]--
		}
	}
	return slices.ContainsFunc(onDisk.Cards, func(card CardResult) bool { return blocking[card.Path] > 0 })
}
