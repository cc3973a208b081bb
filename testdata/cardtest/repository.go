package cardtest

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
)

// Repository is files in memory, for the reader of cards in code.
// A text that starts with "!" is why it may not be read.
type Repository struct {
	Texts   map[string]string
	Imports func(name string) []string
	Reads   map[string]bool // the files that were read, if it is not nil
}

// ReadFile returns a file.
func (r *Repository) ReadFile(name string) ([]byte, error) {
	text, exists := r.Texts[name]
	switch {
	case !exists:
		return nil, fs.ErrNotExist
	case strings.HasPrefix(text, "!"):
		return nil, fs.ErrPermission
	case r.Reads != nil:
		r.Reads[name] = true
	}
	return []byte(text), nil
}

// ReadDir returns the names of the files directly in a folder.
func (r *Repository) ReadDir(dir string) (names []string, _ error) {
	for _, name := range slices.Sorted(maps.Keys(r.Texts)) {
		if path.Dir(name) == dir {
			names = append(names, path.Base(name))
		}
	}
	return names, nil
}

// Importers returns the files that import one.
func (r *Repository) Importers(imported string) (names []string, _ error) {
	reads := r.Reads
	r.Reads = nil // a scan has an index of imports
	for _, name := range slices.Sorted(maps.Keys(r.Texts)) {
		if slices.Contains(r.Imports(name), imported) {
			names = append(names, name)
		}
	}
	r.Reads = reads
	return names, nil
}

// Digest returns a file's own text.
func (r *Repository) Digest(name string) (string, error) {
	text, _ := r.ReadFile(name)
	return string(text), nil
}
