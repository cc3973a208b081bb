package source

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
)

const (
	maxLinks      = 40
	maxLinkTarget = 4 << 10

	errLeavesRoot = Refusal("a symlink leads out of the root")
	errDangling   = Refusal("a symlink leads to nothing")
	errLoop       = Refusal("its symlinks form a loop")
	errInGit      = Refusal("it lies in git's own folder")
)

// resolver follows links one step at a time, the same way in every source.
type resolver struct {
	source Source
	links  []string // the links followed
	last   string   // the last path looked at
}

// resolved is an entry, with its path free of links.
type resolved struct {
	entry
	path string
}

func resolve(s Source, name string) (resolved, error) { return (&resolver{source: s}).resolve(name) }

func (r *resolver) resolve(name string) (resolved, error) {
	if o, isOverlay := r.source.(*overlay); isOverlay {
		// A file on top is read under its own name, even if one of its folders is a link underneath.
		if found, err := resolve(o.top, name); err == nil && found.kind == regular {
			r.last = found.path
			return found, nil
		}
	}
	return r.walk("", name)
}

// walk goes from a folder whose path has no links to name.
func (r *resolver) walk(from, name string) (resolved, error) {
	at := resolved{entry{kind: folder}, from}
	for step := range strings.SplitSeq(name, "/") {
		switch {
		case at.kind != folder:
			return resolved{}, fs.ErrNotExist
		case step == "" || step == ".":
			continue
		case step == ".." && at.path == "":
			return resolved{}, errLeavesRoot
		case step == "..":
			at.path = parent(at.path)
			continue
		case strings.EqualFold(step, ".git"):
			return resolved{}, errInGit
		}
		r.last = join(at.path, step)
		next, err := r.source.stat(r.last)
		at = resolved{next, r.last}
		if err == nil && at.kind == link {
			at, err = r.follow(at)
		}
		if err != nil {
			return resolved{}, err
		}
	}
	return at, nil
}

func (r *resolver) follow(symlink resolved) (resolved, error) {
	from, target, err := r.target(symlink)
	if err != nil {
		return resolved{}, err
	}
	found, err := r.walk(from, target)
	if errors.Is(err, fs.ErrNotExist) {
		err = errDangling
	}
	return found, err
}

// target reads a link, and says which folder its target starts from.
func (r *resolver) target(symlink resolved) (from, target string, err error) {
	r.links = append(r.links, symlink.path)
	if len(r.links) > maxLinks {
		return "", "", errLoop
	}
	text, err := symlink.read(maxLinkTarget)
	if err != nil {
		return "", "", err
	}
	target = filepath.ToSlash(string(text))
	if !path.IsAbs(target) && !filepath.IsAbs(target) {
		return parent(symlink.path), target, nil
	}
	target, inside := strings.CutPrefix(target, filepath.ToSlash(r.source.about().root)+"/")
	if !inside {
		return "", "", errLeavesRoot
	}
	return "", target, nil
}

func parent(name string) string { return name[:max(0, strings.LastIndexByte(name, '/'))] }

func join(dir, name string) string {
	if dir == "" {
		return name
	}
	return dir + "/" + name
}

// relative is the path of name from dir, which holds it.
func relative(dir, name string) string {
	if dir == "" {
		return name
	}
	return name[len(dir)+1:]
}

// isBelow reports whether name lies in dir, at any depth.
func isBelow(dir, name string) bool {
	return dir == "" || len(name) > len(dir) && name[len(dir)] == '/' && strings.HasPrefix(name, dir)
}
