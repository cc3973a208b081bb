// Package source reads a tree of files: the working tree, the index or a revision.
// Paths are relative to the root, with forward slashes.
package source

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
)

// Source is a tree of files. Its methods are safe for concurrent use.
type Source interface {
	// List calls found for the files, from one goroutine. It may call it for more than the query asks.
	List(query Query, found func(File)) error

	stat(path string) (entry, error) // follows no link; fs.ErrNotExist if there is none
	load(e entry, limit int) ([]byte, error)
	root() string
}

// Query narrows a listing.
type Query struct {
	Under  []string          // folders; none means the root
	Suffix string            // of the names that matter, in lower case
	Prune  func(string) bool // whether nothing in a folder matters

	Unchanged bool // the index lists a submodule's unchanged files too, which costs git calls
}

// File is a listed file.
type File struct {
	Path      string
	Link      bool
	Untracked bool
}

// Refusal is why a file that is there is not read. Any other error but fs.ErrNotExist means that the source itself failed.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// tooLarge gives the size, unless that is 0 for unknown: it is all that a fingerprint has of a file that is not read.
func tooLarge(size int64, limit int) error {
	cause := fmt.Sprintf("it is larger than the limit of %d MiB", limit>>20)
	if limit < 1<<20 {
		cause = fmt.Sprintf("it is larger than the limit of %d KiB", limit>>10)
	}
	if size > 0 {
		cause += fmt.Sprintf(" (it has %d bytes)", size)
	}
	return Refusal(cause)
}

type kind uint8

const (
	absent kind = iota
	regular
	folder
	link
	conflicted
	special
)

// entry is a name in a source. Its content is in a file on disk, or else in an object.
type entry struct {
	kind    kind
	file    string
	size    int64
	objects *objects
	hash    string
}

// Read returns a file of at most limit bytes, following links that stay under the root.
func Read(s Source, name string, limit int) ([]byte, error) {
	r := resolver{Source: s}
	_, e, err := r.walk("", name)
	switch {
	case err != nil:
		return nil, err
	case e.kind == folder:
		return nil, Refusal("it is a folder")
	case e.kind == conflicted:
		return nil, Refusal("it has an unresolved merge conflict")
	case e.kind == special:
		return nil, errSpecial
	}
	return s.load(e, limit)
}

const errSpecial = Refusal("it is a device, pipe or socket, not a regular file")

// Exists reports whether there is anything of that name, readable or not.
func Exists(s Source, name string) (bool, error) {
	_, _, err := (&resolver{Source: s}).walk("", name)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return true, sourceFailure(err)
}

// IsFolder reports whether name leads to a folder.
func IsFolder(s Source, name string) bool {
	_, e, err := (&resolver{Source: s}).walk("", name)
	return err == nil && e.kind == folder
}

// Unlinked is name with the links among its folders resolved, or name itself if they lead nowhere.
func Unlinked(s Source, name string) string {
	dir, e, err := (&resolver{Source: s}).walk("", parent(name))
	if err != nil || e.kind != folder {
		return name
	}
	return join(dir, path.Base(name))
}

// Trail lists the paths that decide what reading name gives: itself, each link on the way, and where they lead.
func Trail(s Source, name string) ([]string, error) {
	r := resolver{Source: s}
	_, _, err := r.walk("", name)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return append(r.trail, name, r.last), sourceFailure(err)
}

func sourceFailure(err error) error {
	if errors.As(err, new(Refusal)) {
		return nil
	}
	return err
}

// resolver follows links one step at a time, the same way in every source.
type resolver struct {
	Source
	trail []string // the links followed
	last  string   // the last path looked at
}

const errLeavesRoot = Refusal("a symlink leads out of the root")

// walk goes from the real folder at to name.
func (r *resolver) walk(at, name string) (string, entry, error) {
	e := entry{kind: folder}
	for step := range strings.SplitSeq(name, "/") {
		switch {
		case e.kind != folder:
			return "", e, fs.ErrNotExist
		case step == "" || step == ".":
			continue
		case step == ".." && at == "":
			return "", e, errLeavesRoot
		case step == "..":
			at = parent(at)
			continue
		case strings.EqualFold(step, ".git"):
			return "", e, Refusal("it lies in git's own folder")
		}
		var err error
		at = join(at, step)
		r.last = at
		if e, err = r.stat(at); err == nil && e.kind == link {
			at, e, err = r.follow(at, e)
		}
		if err != nil {
			return "", e, err
		}
	}
	return at, e, nil
}

func (r *resolver) follow(name string, e entry) (string, entry, error) {
	const maxLinks, maxTarget = 40, 4 << 10
	if r.trail = append(r.trail, name); len(r.trail) > maxLinks {
		return "", e, Refusal("its symlinks form a loop")
	}
	text, err := r.load(e, maxTarget)
	if err != nil {
		return "", e, err
	}
	from, target := parent(name), filepath.ToSlash(string(text))
	if path.IsAbs(target) || filepath.IsAbs(target) {
		inside := false
		if target, inside = strings.CutPrefix(target, filepath.ToSlash(r.root())+"/"); !inside {
			return "", e, errLeavesRoot
		}
		from = ""
	}
	at, e, err := r.walk(from, target)
	if errors.Is(err, fs.ErrNotExist) {
		err = Refusal("a symlink leads to nothing")
	}
	return at, e, err
}

func parent(name string) string { return name[:max(0, strings.LastIndexByte(name, '/'))] }

func join(dir, name string) string {
	if dir == "" {
		return name
	}
	return dir + "/" + name
}
