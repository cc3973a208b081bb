package source

import (
	"cmp"
	"context"
	"errors"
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

type memory struct{ fileTree }

// Memory is a source of the given files, by path.
func Memory(files map[string][]byte) Source {
	m := memory{newFileTree()}
	for name, data := range files {
		m.add(name, inMemory(regular, data))
	}
	return m
}

// Empty is a source with no files.
func Empty() Source { return Memory(nil) }

func inMemory(k kind, data []byte) entry {
	return entry{kind: k, read: func(limit int) ([]byte, error) {
		if len(data) > limit {
			return nil, tooLarge(int64(len(data)), limit)
		}
		return data, nil
	}}
}

func (m memory) List(ctx context.Context, query Query, found func(File)) error {
	for _, name := range slices.Sorted(maps.Keys(m.entries)) {
		if err := ctx.Err(); err != nil {
			return err
		}
		if m.entries[name].kind == folder || !query.covers(name) {
			continue
		}
		file := File{Path: name}
		if query.maySearch(name) && !query.Search.skips(name) {
			file.Matched, _ = query.Search.matches(m, name) // memory cannot fail
		}
		if file.Matched || query.selectsName(name) {
			found(file)
		}
	}
	return nil
}

func (m memory) children(dir string) ([]string, error) { return slices.Clone(m.names[dir]), nil }

func (memory) unseen(string) (string, error) { return "", nil }
func (memory) root() string                  { return "" }
func (memory) context() context.Context      { return context.Background() }
func (memory) repository() *Repo             { return nil }

type overlay struct{ top, under Source }

// Overlay is the files of under, with those of top added or put in their place.
func Overlay(top, under Source) Source { return &overlay{top, under} }

func (o *overlay) List(ctx context.Context, query Query, found func(File)) error {
	onTop := map[string]bool{}
	if err := o.top.List(ctx, Query{}, func(file File) { onTop[file.Path] = true }); err != nil {
		return err
	}
	if err := o.top.List(ctx, query, found); err != nil {
		return err
	}
	return o.under.List(ctx, query, func(file File) {
		if !onTop[file.Path] {
			found(file)
		}
	})
}

func (o *overlay) stat(name string) (entry, error) {
	top, err := o.top.stat(name)
	if errors.Is(err, fs.ErrNotExist) {
		return o.under.stat(name)
	}
	if err == nil && top.kind == folder {
		// A folder on top only holds files. It must not hide where a link underneath leads.
		if under, err := o.under.stat(name); err == nil && under.kind == link {
			return under, nil
		}
	}
	return top, err
}

func (o *overlay) children(dir string) ([]string, error) {
	top, topErr := o.top.children(dir)
	under, underErr := o.under.children(dir)
	return append(top, under...), cmp.Or(topErr, underErr)
}

func (o *overlay) unseen(dir string) (string, error) { return o.under.unseen(dir) }
func (o *overlay) root() string                      { return o.under.root() }
func (o *overlay) context() context.Context          { return o.under.context() }
func (o *overlay) repository() *Repo                 { return o.under.repository() }
