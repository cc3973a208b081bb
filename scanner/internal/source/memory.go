package source

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"path"
	"slices"
)

// fileTree is a set of files by path, with the folders that hold them.
type fileTree struct {
	entries map[string]entry
	names   map[string][]string // by folder
}

func newFileTree() fileTree {
	return fileTree{entries: map[string]entry{}, names: map[string][]string{}}
}

func (t fileTree) add(name string, e entry) {
	if _, known := t.entries[name]; known || name == "" {
		return
	}
	dir := parent(name)
	t.entries[name] = e
	t.names[dir] = append(t.names[dir], path.Base(name))
	t.add(dir, entry{kind: folder})
}

func (t fileTree) stat(name string) (entry, error) {
	if e, known := t.entries[name]; known {
		return e, nil
	}
	return entry{}, fs.ErrNotExist
}

type memory struct {
	setting
	fileTree
}

// Memory is a source of the given files, by path.
func Memory(files map[string][]byte) Source {
	m := &memory{setting{ctx: context.Background()}, newFileTree()}
	for name, data := range files {
		m.add(name, inMemory(regular, data))
	}
	return m
}

func inMemory(k kind, data []byte) entry {
	return entry{kind: k, read: func(limit int) ([]byte, error) {
		if len(data) > limit {
			return nil, tooLarge(int64(len(data)), limit)
		}
		return data, nil
	}}
}

func (m *memory) list(query Query, found func(File)) error {
	for _, name := range slices.Sorted(maps.Keys(m.entries)) {
		if m.entries[name].kind == folder || !query.covers(name) {
			continue
		}
		file := File{Path: name}
		if query.maySearch(name) && !query.Search.skips(name) {
			file.Matched, _ = query.Search.matches(m, name) // memory cannot fail
		}
		if query.selects(file) {
			found(file)
		}
	}
	return nil
}

func (m *memory) children(dir string) ([]string, error) { return slices.Clone(m.names[dir]), nil }
func (m *memory) unseen(string) (string, error)         { return "", nil }

type overlay struct {
	Source // underneath
	top    Source
}

// Overlay is the files of under, with the given ones added or put in their place.
func Overlay(files map[string][]byte, under Source) Source { return &overlay{under, Memory(files)} }

func (o *overlay) list(query Query, found func(File)) error {
	return cmp.Or(o.top.list(query, found), o.Source.list(query, func(file File) {
		if e, _ := o.top.stat(file.Path); e.kind != regular {
			found(file)
		}
	}))
}

func (o *overlay) stat(name string) (entry, error) {
	top, _ := o.top.stat(name)
	if top.kind == regular {
		return top, nil
	}
	under, err := o.Source.stat(name)
	if top.kind == folder && (err != nil || under.kind != link) { // it must not hide where a link underneath leads
		return top, nil
	}
	return under, err
}

func (o *overlay) children(dir string) ([]string, error) {
	top, _ := o.top.children(dir) // memory cannot fail
	under, err := o.Source.children(dir)
	return append(top, under...), err
}
