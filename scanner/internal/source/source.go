// Package source reads a tree of files: the working tree, the index, a revision, or bytes in memory.
// Paths are relative to the root, with forward slashes.
//
// A source serves one scan. It remembers what it has seen, and it stops working when its context ends.
// A Repo remembers nothing that can change, so it may stay open for as long as the program runs.
package source

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// Source is a tree of files. It is safe for concurrent use.
type Source interface {
	list(query Query, found func(File)) error
	stat(name string) (entry, error)       // follows no link; fs.ErrNotExist if the name is missing
	children(dir string) ([]string, error) // in any order, and maybe twice
	unseen(dir string) (string, error)     // why the source cannot look into this very folder, or ""
	about() *setting
}

// setting is what every source has beside its files.
type setting struct {
	ctx  context.Context
	root string // where the root is on disk; "" if it is nowhere
	repo *Repo  // may be nil
}

func (s *setting) about() *setting { return s }

// Context is that of the scan which a source serves.
func Context(s Source) context.Context { return s.about().ctx }

// Refusal is why a file that exists is not read.
// Any other error but fs.ErrNotExist means that the source itself failed.
type Refusal string

func (r Refusal) Error() string { return string(r) }

const (
	errFolder     = Refusal("it is a folder")
	errConflicted = Refusal("it has an unresolved merge conflict")
	errSpecial    = Refusal("it is a device, pipe or socket, not a regular file")
)

func isRefusal(err error) bool { return errors.As(err, new(Refusal)) }

const tooLargePrefix = "it is larger than the limit of "

// IsTooLarge reports whether a file was refused for its size.
func IsTooLarge(err error) bool {
	refusal, _ := errors.AsType[Refusal](err)
	return strings.HasPrefix(string(refusal), tooLargePrefix)
}

// tooLarge names the size, unless that is 0 for unknown. A fingerprint has nothing else of a file that is not read.
func tooLarge(size int64, limit int) error {
	cause := fmt.Sprintf(tooLargePrefix+"%d MiB", limit>>20)
	if limit < 1<<20 {
		cause = fmt.Sprintf(tooLargePrefix+"%d KiB", limit>>10)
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

// entry is what a source holds under a name.
type entry struct {
	kind kind
	read func(limit int) ([]byte, error) // the content of a file, or the target of a link
	blob blob                            // zero unless the content comes from git
}

// blob is a file's content in a repository.
type blob struct {
	repo *Repo
	hash string
}

// Read returns a file of at most limit bytes, following links that stay under the root.
// The caller must not change the bytes.
func Read(s Source, name string, limit int) ([]byte, error) {
	found, err := resolve(s, name)
	if err != nil {
		return nil, err
	}
	return found.content(limit)
}

// Locate is Trail and Read in one walk. read takes a folder for a missing file.
func Locate(s Source, name string) (trail []string, read func(limit int) ([]byte, error)) {
	r := resolver{source: s}
	found, err := r.resolve(name)
	if err == nil && found.kind == folder {
		err = fs.ErrNotExist
	}
	return append(r.links, name, r.last), func(limit int) ([]byte, error) {
		if err != nil {
			return nil, err
		}
		return found.content(limit)
	}
}

func (found resolved) content(limit int) ([]byte, error) {
	switch found.kind {
	case folder:
		return nil, errFolder
	case conflicted:
		return nil, errConflicted
	case special:
		return nil, errSpecial
	default:
		return found.read(limit)
	}
}

// Exists reports whether there is anything of that name, readable or not.
func Exists(s Source, name string) (bool, error) {
	_, err := resolve(s, name)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return true, sourceFailure(err)
}

// IsFolder reports whether name leads to a folder.
func IsFolder(s Source, name string) bool {
	found, err := resolve(s, name)
	return err == nil && found.kind == folder
}

// Unlinked is name with the links among its folders resolved, or name itself if they lead nowhere.
func Unlinked(s Source, name string) string {
	dir, err := resolve(s, parent(name))
	if err != nil || dir.kind != folder {
		return name
	}
	return join(dir.path, path.Base(name))
}

// Trail lists the paths that decide what reading name gives: each link on the way, name itself, and where it leads.
func Trail(s Source, name string) ([]string, error) {
	r := resolver{source: s}
	_, err := r.resolve(name)
	return append(r.links, name, r.last), sourceFailure(err)
}

// IsLinked reports whether a trail has more than the name itself and where it leads.
func IsLinked(trail []string) bool { return len(trail) > 2 }

// Children lists the names in one folder, in order. It returns none if there is no such folder.
func Children(s Source, dir string) ([]string, error) {
	found, err := resolve(s, dir)
	if err != nil || found.kind != folder {
		return nil, sourceFailure(err)
	}
	names, err := s.children(found.path)
	slices.Sort(names)
	return slices.Compact(names), err
}

// Unseen says why the source cannot tell what is at name, as in a submodule that is not checked out.
// Reading there gives fs.ErrNotExist, but the file may well exist. Unseen returns "" for any other place.
func Unseen(s Source, name string) (why string, err error) {
	r := resolver{source: s}
	found, err := r.resolve(name)
	if failure := sourceFailure(err); failure != nil || err == nil && found.kind != folder {
		return "", failure
	}
	for dir := r.last; dir != ""; dir = parent(dir) {
		if why, err := s.unseen(dir); why != "" || err != nil {
			return why, err
		}
	}
	return "", nil
}

// Look is Exists, with the answer of Unseen for a name that is missing.
func Look(s Source, name string) (exists bool, unseen string, err error) {
	if exists, err = Exists(s, name); !exists {
		unseen, err = Unseen(s, name)
	}
	return exists, unseen, err
}

// sourceFailure drops an error that is about one file only.
func sourceFailure(err error) error {
	if errors.Is(err, fs.ErrNotExist) || isRefusal(err) {
		return nil
	}
	return err
}
