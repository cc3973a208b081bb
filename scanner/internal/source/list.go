package source

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"strings"
)

const (
	modeFolder    = "40000"
	modeLink      = "120000"
	modeSubmodule = "160000"
	modeNone      = "000000"
)

func kindOf(mode string) kind {
	switch mode {
	case modeNone:
		return absent
	case modeLink:
		return link
	case modeFolder, modeSubmodule:
		return folder
	}
	return regular
}

// indexEntry is a line of git ls-files. Its parts are only valid during the call that it is passed to.
type indexEntry struct {
	skipped          bool // outside a sparse checkout
	mode, hash, path []byte
}

func (r *Repo) listIndex(each func(indexEntry), pathspec ...string) error {
	var previous []byte
	return r.records(func(line []byte) { // "H 100644 <hash> 0\t<path>"
		head, path, _ := bytes.Cut(line, []byte{'\t'})
		if len(head) > 11 && !bytes.Equal(path, previous) { // a conflict has several lines
			previous = append(previous[:0], path...)
			each(indexEntry{head[0] == 'S', head[2:8], head[9 : len(head)-2], path})
		}
	}, append([]string{"ls-files", "-z", "-t", "--stage", "--"}, pathspec...)...)
}

// mayEndIn is the test that most of a large repository's paths fail, so it makes no string.
func mayEndIn(path []byte, suffix string) bool {
	return len(path) >= len(suffix) && strings.EqualFold(string(path[len(path)-len(suffix):]), suffix)
}

// listWorktree finds the tracked files while git is still looking for untracked ones, which takes it far longer.
func (r *Repo) listWorktree(prefix string, query Query, found func(File)) error {
	var untracked, nested []string
	searched := make(chan error, 1)
	go func() {
		args := []string{"ls-files", "-z", "--others", "--exclude-standard", "--"}
		for _, dir := range query.Under {
			args = append(args, ":(literal)"+dir)
		}
		searched <- r.records(func(path []byte) {
			if mayEndIn(path, query.Suffix) || bytes.HasSuffix(path, []byte{'/'}) {
				untracked = append(untracked, string(path))
			}
		}, args...)
	}()
	err := r.listIndex(func(e indexEntry) {
		if string(e.mode) == modeSubmodule {
			nested = append(nested, string(e.path))
		} else if mayEndIn(e.path, query.Suffix) {
			found(File{Path: prefix + string(e.path), Link: string(e.mode) == modeLink})
		}
	})
	if err := cmp.Or(err, <-searched); err != nil {
		return err
	}
	for _, path := range untracked {
		if dir, isRepo := strings.CutSuffix(path, "/"); isRepo {
			nested = append(nested, dir)
		} else {
			found(File{Path: prefix + path, Untracked: true})
		}
	}
	query.Under = nil
	for _, dir := range nested {
		if query.Prune(prefix + dir) {
			continue
		}
		sub, err := r.submodule(dir)
		if sub != nil {
			err = sub.listWorktree(prefix+dir+"/", query, found)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// outsideCheckout has the files that a sparse checkout keeps off the disk, and their folders.
func (r *Repo) outsideCheckout() (map[string]entry, error) {
	if _, err := os.Lstat(filepath.Join(r.gitDir, "info", "sparse-checkout")); os.IsNotExist(err) {
		return nil, nil
	}
	hidden := map[string]entry{}
	return hidden, r.listIndex(func(e indexEntry) {
		if e.skipped {
			hidden[string(e.path)] = entry{kind: kindOf(string(e.mode)), objects: r.objects, hash: string(e.hash)}
			addFolders(hidden, string(e.path))
		}
	})
}

func addFolders(entries map[string]entry, path string) {
	for dir := parent(path); dir != "" && entries[dir].kind != folder; dir = parent(dir) {
		entries[dir] = entry{kind: folder}
	}
}
