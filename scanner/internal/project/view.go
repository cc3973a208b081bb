package project

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"cardscan/rules"
	"cardscan/rules/card"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/source"
)

const (
	errOutside = source.Refusal("it lies outside the root")
	errDotEnv  = source.Refusal("it holds the settings of one machine")
)

// view is the read-only file system of one reading. One goroutine uses it.
type view struct {
	project *Project
	files   source.Source

	// showsIgnored is set if git ignores the file that is being read. Otherwise a card on disk must not depend on
	// a file that no commit will hold, or it would never match its pin in the hook.
	showsIgnored bool

	asked   map[Key]bool
	read    map[string]bool
	digests map[string]string
	failure error // of the source itself; the reading then counts for nothing
}

func (p *Project) newView(files source.Source, path string) *view {
	v := &view{project: p, files: files, asked: map[Key]bool{}, read: map[string]bool{}, digests: map[string]string{}}
	v.showsIgnored, v.failure = source.IsIgnored(files, path)
	return v
}

func (v *view) inputs() Inputs { return slices.Sorted(maps.Keys(v.asked)) }

// ReadFile gives fs.ErrNotExist for a missing file or a folder. Any other error is a refusal.
func (v *view) ReadFile(name string) ([]byte, error) { return v.readUpTo(name, rules.MaxCardSize) }

// Digest lets a pin cover a file that is too large for ReadFile. Line ends do not count, since git may change them.
func (v *view) Digest(name string) (string, error) {
	const limit = 128 << 20
	if v.digests[name] == "" {
		data, err := v.readUpTo(name, limit)
		if source.IsTooLarge(err) {
			return "", err
		} else if err == nil {
			v.digests[name] = fmt.Sprintf("%x", sha256.Sum256(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))))
		}
	}
	return v.digests[name], nil
}

func (v *view) readUpTo(name string, limit int) ([]byte, error) {
	if name = path.Clean(name); !filepath.IsLocal(name) {
		return nil, errOutside
	}
	trail, read := source.Locate(v.files, name)
	v.noteTrail(trail)
	switch {
	case slices.ContainsFunc(trail, isInstalled):
		return nil, fs.ErrNotExist
	case slices.ContainsFunc(trail, isDotEnv):
		return nil, errDotEnv
	}
	data, readErr := read(limit)
	refusal, err := reader.RefusalOf(readErr)
	v.fail(err)
	if (readErr == nil || refusal != "") && v.hides(name) {
		return nil, fs.ErrNotExist
	}
	if readErr == nil {
		v.read[name] = true
	} else if refusal != "" || v.isUnseen(name) {
		v.project.mu.Lock()
		defer v.project.mu.Unlock()
		v.project.unreadable[name] = true
	}
	return data, readErr
}

// ReadDir lists the names of the files in a folder, in order. The root is ".".
func (v *view) ReadDir(dir string) ([]string, error) {
	if dir = path.Clean(dir); !filepath.IsLocal(dir) {
		return nil, errOutside
	}
	trail, _ := source.Locate(v.files, dir)
	v.noteTrail(trail)
	v.asked[Listing.About(dir)] = true
	if slices.ContainsFunc(trail, isInstalled) || !source.IsFolder(v.files, dir) {
		return nil, fs.ErrNotExist
	}
	names, err := source.Children(v.files, dir)
	v.fail(err)
	return slices.DeleteFunc(names, func(name string) bool {
		file := path.Join(dir, name)
		return isDotEnv(file) || source.IsFolder(v.files, file) || card.IsSource(file) && v.hides(file)
	}), err
}

// Importers lists the files that import a source file: those that hold a word of cards, and those around its folder
// and each one above it.
func (v *view) Importers(file string) ([]string, error) {
	file = path.Clean(file)
	if !filepath.IsLocal(file) {
		return nil, errOutside
	}
	var folders []string
	for dir := file; dir != "."; {
		dir = path.Dir(dir)
		folders = append(folders, dir)
		v.asked[Neighbors.About(dir)] = true
	}
	v.asked[Importers.About(file)] = true
	importers, err := v.project.importers(file, folders)
	v.fail(err)
	return importers, err
}

// noteTrail records the way to a path. A folder on it counts too, since a link or a submodule can take its place.
func (v *view) noteTrail(trail []string) {
	for _, step := range trail {
		for ; step != "" && step != "." && !v.asked[Content.About(step)]; step = path.Dir(step) {
			v.asked[Content.About(step)] = true
		}
	}
	if source.IsLinked(trail) {
		v.asked[Below.About(trail[len(trail)-1])] = true
	}
}

func (v *view) fail(err error) { v.failure = cmp.Or(v.failure, err) }

func (v *view) hides(name string) bool {
	if v.showsIgnored {
		return false
	}
	ignored, err := source.IsIgnored(v.files, name)
	v.fail(err)
	return ignored
}

// isUnseen reports whether a missing file may be in a submodule that is not there.
func (v *view) isUnseen(name string) bool {
	if !v.project.hasSubmodules() {
		return false
	}
	why, err := source.Unseen(v.files, name)
	v.fail(err)
	return why != ""
}

func isDotEnv(file string) bool {
	name := strings.ToLower(path.Base(file))
	return strings.HasSuffix(name, ".env") || strings.HasPrefix(name, ".env.") || name == ".envrc"
}

// isInstalled reports whether a path lies in a folder of installed packages.
func isInstalled(file string) bool {
	for folder := range strings.SplitSeq(file, "/") {
		if folder == "node_modules" || folder == "site-packages" || folder == "dist-packages" {
			return true
		}
	}
	return false
}
