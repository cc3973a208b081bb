package scanner

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"cardscan/rules"
	"cardscan/scanner/internal/config"
	"cardscan/scanner/internal/source"
)

// unstaged reports whether the file on disk is not what the index has.
func (w *workspace) unstaged(path string) bool {
	if !w.Staged || path == "" || !filepath.IsLocal(path) {
		return false
	}
	staged, stagedErr := source.Read(w.files, path, rules.MaxPinSize)
	onDisk, diskErr := source.Read(w.disk, path, rules.MaxPinSize)
	return diskErr == nil && (stagedErr != nil || !bytes.Equal(staged, onDisk))
}

// withRemedy adds the likely remedy to an error about a file that was not read from the disk.
func (w *workspace) withRemedy(path string, err error) error {
	if w.PolicyFrom != "" && filepath.IsLocal(path) {
		return fmt.Errorf("%w (this is the copy at %s; judge a change that mends it with --policy-from HEAD)", err, rules.Printable(w.PolicyFrom))
	}
	if w.unstaged(path) {
		return fmt.Errorf(`%w (this is the index; the copy on disk differs, so "git add" it)`, err)
	}
	return err
}

// adviseAdding says which files to stage, if the copies on disk would block less.
func (w *workspace) adviseAdding(staged *Result) []string {
	const mostCards = 200 // advice is not worth a second scan of a large commit
	involved := []string{w.configPath, baselineName}
	options := w.Options
	options.Staged, options.Changed, options.Paths, options.Progress = false, false, nil, nil
	if options.Base == "" {
		options.Base, _ = w.repo.HeadCommit(context.TODO())
	}
	failing := map[string]int{}
	for _, f := range staged.Findings {
		if f.Severity < w.block || len(failing) == mostCards {
			continue
		}
		if failing[f.Path]++; failing[f.Path] == 1 {
			pin, _ := w.pinOf(f.Path)
			involved = append(involved, f.Path, pin, config.TwinOf(f.Path), w.config.KeysFor(f.Path))
			if exists, _ := source.Exists(w.disk, f.Path); exists && f.Rule != "CARD-031" {
				options.Paths = append(options.Paths, filepath.Join(w.root, filepath.FromSlash(f.Path)))
			}
		}
	}
	slices.Sort(involved)
	involved = slices.DeleteFunc(slices.Compact(involved), func(path string) bool { return !w.unstaged(path) })
	if len(involved) == 0 || len(options.Paths) == 0 {
		return nil
	}
	onDisk, err := Scan(options)
	if err != nil {
		return nil
	}
	for _, f := range onDisk.Findings {
		if f.Severity >= onDisk.Block {
			failing[f.Path]--
		}
	}
	if !slices.ContainsFunc(onDisk.Cards, func(card CardResult) bool { return failing[card.Path] > 0 }) {
		return nil
	}
	for i, path := range involved {
		involved[i] = shellWord(w.show(path))
	}
	return []string{"what is staged was judged, and the copies on disk do better; run: git add " + strings.Join(involved, " ")}
}

// shellWord quotes a file name in a command that the user may paste.
func shellWord(word string) string {
	if strings.HasPrefix(word, "-") {
		word = "./" + word
	}
	if strings.Trim(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-/") == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
