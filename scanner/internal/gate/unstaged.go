package gate

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"cardscan/rules/safetext"
	"cardscan/scanner/internal/config"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/scan"
	"cardscan/scanner/internal/snapshot"
	"cardscan/scanner/internal/source"
	"cardscan/scanner/internal/workspace"
)

// adviseStaging says which files to stage, if the copies on disk would block less.
func adviseStaging(ctx context.Context, s *scan.Selection, staged *scan.Result) []string {
	const mostFiles = 200 // advice is not worth a second scan of a large commit
	w, index, disk := s.Workspace, s.Now, s.Workspace.Disk(ctx)
	involved := index.Policy.Files()
	blocking := map[string]int{} // by file
	var rescan []string
	for _, f := range staged.Findings {
		if !staged.Blocks(f) || len(blocking) == mostFiles {
			continue
		}
		blocking[f.CardPath()]++
		involved = append(involved, f.Path, f.CardPath(), index.Pins.Path(reader.IDOf(f)), config.TwinOf(f.CardPath()))
		isCard := slices.ContainsFunc(staged.Cards, func(card scan.CardResult) bool { return card.Path == f.CardPath() })
		if exists, _ := source.Exists(disk, f.CardPath()); exists && isCard {
			rescan = append(rescan, filepath.Join(w.Paths.Root, filepath.FromSlash(f.CardPath())))
		}
	}
	for _, card := range staged.Cards {
		if blocking[card.Path] > 0 {
			involved = append(involved, card.Reads...)
		}
	}
	slices.Sort(involved)
	unstaged := slices.DeleteFunc(slices.Compact(involved), func(path string) bool {
		return !workspace.DiffersOnDisk(index.Files, disk, path)
	})
	if len(unstaged) == 0 || len(rescan) == 0 || !diskBlocksLess(ctx, s, rescan, blocking) {
		return nil
	}
	for i, path := range unstaged {
		unstaged[i] = safetext.ShellWord(w.Paths.Local(path))
	}
	command := "git add " + strings.Join(unstaged, " ")
	return []string{"only what is staged was checked, and fewer findings block with your unstaged changes; " +
		"run: " + command}
}

// diskBlocksLess reports whether any of the files has fewer blocking findings on disk than it has in the index.
func diskBlocksLess(ctx context.Context, s *scan.Selection, files []string, blocking map[string]int) bool {
	request := scan.Request{Args: snapshot.Args{Paths: files}, Policy: s.Request.Policy, Pinned: s.Request.Pinned}
	request.Base = cmp.Or(s.Request.Base, s.History.Commit) // before the first commit there is nothing to compare with
	onDisk, err := Scan(ctx, s.Workspace, request)
	if err != nil {
		return false
	}
	for _, f := range onDisk.Findings {
		if onDisk.Blocks(f) {
			blocking[f.CardPath()]--
		}
	}
	return slices.ContainsFunc(onDisk.Cards, func(card scan.CardResult) bool { return blocking[card.Path] > 0 })
}
