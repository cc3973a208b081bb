package scanner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"sync"

	"cardscan/rules"
	"cardscan/scanner/internal/source"
)

const stdinName = "<stdin>"

// target is a file to be judged as a card.
type target struct {
	path  string // from the root
	named bool   // named outright, so a card whatever the globs say

	files source.Source // that holds it; for a file outside the root, its own folder
	local string        // its path there
	read  func() ([]byte, error)
}

// scope is what the path arguments select.
type scope struct {
	whole   bool
	folders []string // under the root
	outside []string // folders outside it, absolute
	named   []target
}

func (s scope) holds(file string) bool {
	return s.whole || len(s.folders) > 0 && within(s.folders, file)
}

func (t target) bytes() ([]byte, error) {
	if t.read != nil {
		return t.read()
	}
	return source.Read(t.files, t.local, rules.MaxCardSize)
}

func (w *workspace) resolveScope() error {
	args := w.Paths
	if len(args) == 0 && (w.Staged || w.Changed) {
		args = []string{w.root} // a commit is of the whole repository, wherever it is made
	} else if len(args) == 0 {
		args = []string{"."}
	}
	for _, arg := range args {
		if err := w.addToScope(arg); errors.Is(err, fs.ErrNotExist) && w.Staged {
			return fmt.Errorf(`%s: no such file or folder in the index; "git add" it first`, rules.Printable(arg))
		} else if errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%s: no such file or folder", rules.Printable(arg))
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (w *workspace) addToScope(arg string) error {
	if arg == "-" {
		t := target{path: stdinName, named: true, files: source.Empty()}
		if w.StdinPath != "" {
			name, inside := w.fromRoot(w.absolute(w.StdinPath))
			if inside && source.IsFolder(w.files, name) {
				return fmt.Errorf("--stdin-path %s is a folder; name the card's file", rules.Printable(w.StdinPath))
			}
			t.path = w.knownAs(name)
			t.files, t.local = w.files, t.path
		}
		t.read = sync.OnceValues(func() ([]byte, error) { return source.ReadStream(w.Stdin, rules.MaxCardSize) })
		w.scope.named = append(w.scope.named, t)
		return nil
	}
	absolute := w.absolute(arg)
	info, statErr := os.Stat(absolute)
	isFolder := statErr == nil && info.IsDir()
	if isFolder {
		absolute = nearestFolder(absolute)
	}
	name, inside := w.fromRoot(absolute)
	switch {
	case arg == "":
		return errors.New("a path is empty")
	case inside && name == "":
		w.scope.whole = true
	case inside && (isFolder || statErr != nil && source.IsFolder(w.files, name)):
		w.scope.folders = append(w.scope.folders, name)
	case inside:
		if exists, err := source.Exists(w.files, name); err != nil || !exists {
			return cmp.Or(err, fs.ErrNotExist)
		}
		name = w.knownAs(name)
		w.scope.named = append(w.scope.named, target{path: name, named: true, files: w.files, local: name})
	case w.Staged || w.Changed:
		return fmt.Errorf("%s is outside the repository", rules.Printable(arg))
	case isFolder:
		w.scope.outside = append(w.scope.outside, absolute)
	case statErr != nil:
		return statErr
	default:
		folder := source.NewDisk(context.TODO(), nearestFolder(filepath.Dir(absolute)), nil)
		w.scope.named = append(w.scope.named, target{path: name, named: true, files: folder, local: filepath.Base(absolute)})
	}
	return nil
}

// knownAs is the path that scans find a named card by, and so that of its pin and settings.
// A card that is pinned by a path through a linked folder keeps that path.
func (w *workspace) knownAs(name string) string {
	unlinked := source.Unlinked(w.files, name)
	if unlinked != name {
		path, _ := w.config.PinFor(name)
		if pin, err := readPin(w.files, path); pin != nil || err != nil { // the error comes again when the card is judged
			return name
		}
	}
	return unlinked
}

// targets passes each card to found once, as soon as it is known.
func (w *workspace) targets(found func(target)) error {
	seen := map[string]bool{}
	offer := func(t target) {
		if !seen[t.path] && (w.history == nil || !w.Staged && !w.Changed || w.history.affected[t.path]) {
			seen[t.path] = true
			found(t)
		}
	}
	for _, t := range w.scope.named {
		offer(t)
	}
	for _, dir := range w.scope.outside {
		prefix, _ := w.fromRoot(dir)
		folder := source.NewDisk(context.TODO(), dir, nil)
		query := source.Query{Suffixes: []string{w.config.Suffix()}, Prune: func(name string) bool { return w.config.ExcludesAll(path.Join(prefix, name)) }}
		err := folder.List(context.TODO(), query, func(file source.File) {
			name, inside := w.fromRoot(filepath.Join(dir, file.Path))
			if inside && w.isCard(name) { // the folder holds the root
				offer(target{path: name, files: w.files, local: name})
			} else if w.isCard(name) {
				offer(target{path: name, files: folder, local: file.Path})
			}
		})
		if err != nil {
			return err
		}
	}
	return w.listScope(func(file source.File) {
		if w.config.MayBePin(file.Path) {
			w.listedPins = append(w.listedPins, file.Path)
		}
		if w.isCard(file.Path) || w.history != nil && w.history.dropped[file.Path] {
			offer(target{path: file.Path, files: w.files, local: file.Path})
		}
	})
}

func (w *workspace) listScope(found func(source.File)) error {
	switch {
	case w.history != nil: // it has listed the root already
		files, err := w.everything()
		for _, file := range files {
			if w.scope.holds(file.Path) {
				found(file)
			}
		}
		for dropped := range w.history.dropped {
			if w.scope.holds(dropped) {
				found(source.File{Path: dropped})
			}
		}
		return err
	case w.scope.whole:
		var files []source.File
		err := w.list(nil, func(file source.File) {
			files = append(files, file)
			found(file)
		})
		w.listed.Store(&files)
		return err
	case len(w.scope.folders) > 0:
		return w.list(w.scope.folders, found)
	}
	return nil
}
