// Package workdir translates between the paths that a user types and paths from the root.
package workdir

import (
	"os"
	"path/filepath"

	"cardscan/rules/safetext"
	"cardscan/scanner/internal/source"
)

// Paths knows the root and the current folder. Both are absolute, with no links in them.
type Paths struct {
	Root, Dir string
}

// NearestFolder returns the folder at or above an absolute path that exists, with its links resolved.
func NearestFolder(name string) string {
	for ; name != filepath.Dir(name); name = filepath.Dir(name) {
		if info, err := os.Stat(name); err == nil && info.IsDir() {
			break
		}
	}
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		return resolved
	}
	return name
}

// Absolute makes a path argument absolute, without any "/..." at its end.
func (p Paths) Absolute(arg string) string {
	if filepath.Base(arg) == "..." {
		arg = filepath.Dir(arg)
	}
	if filepath.IsAbs(arg) {
		return filepath.Clean(arg)
	}
	return filepath.Join(p.Dir, arg)
}

// FromRoot turns a path argument into a path from the root. That is "" for the root, and starts with "../" outside it.
func (p Paths) FromRoot(arg string) (path string, inside bool) {
	absolute := p.Absolute(arg)
	relative, err := filepath.Rel(p.Root, absolute)
	if err != nil || !filepath.IsLocal(relative) { // it may reach the root through a link
		if dir, evalErr := filepath.EvalSymlinks(filepath.Dir(absolute)); evalErr == nil {
			relative, err = filepath.Rel(p.Root, filepath.Join(dir, filepath.Base(absolute)))
		}
	}
	switch {
	case err != nil: // another drive
		return filepath.ToSlash(absolute), false
	case relative == ".":
		return "", true
	}
	return filepath.ToSlash(relative), filepath.IsLocal(relative)
}

// Local returns a path from the root as the user would type it.
func (p Paths) Local(path string) string {
	if p.Root == p.Dir {
		return filepath.FromSlash(path)
	}
	absolute := filepath.Join(p.Root, filepath.FromSlash(path))
	if relative, err := filepath.Rel(p.Dir, absolute); err == nil {
		return relative
	}
	return absolute
}

// Show is Local for a message.
func (p Paths) Show(path string) string { return safetext.Printable(p.Local(path)) }

// Read reads a file that the user named. Under the root it comes from files, which may be the index or a revision.
func (p Paths) Read(files source.Source, arg string, limit int) ([]byte, error) {
	if path, inside := p.FromRoot(arg); inside {
		return source.Read(files, path, limit)
	}
	return source.ReadFile(p.Absolute(arg), limit)
}
