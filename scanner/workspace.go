package scanner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"cardscan/rules"
	"cardscan/scanner/internal/config"
	"cardscan/scanner/internal/source"
)

// workspace is a root with its sources and its policy. The modes of a scan differ only in these.
type workspace struct {
	Options
	policy
	root, dir string
	repo      *source.Repo // nil outside git
	disk      *source.Disk
	files     source.Source // under review: the disk or the index
	history   *history      // nil when there is no earlier version to compare with
	scope     scope

	everything func() ([]source.File, error) // the listing of the whole root
	listed     atomic.Pointer[[]source.File] // the same, when a scan of the root has made it
	pinOwners  func() (map[string][]string, error)
	listedPins []string            // in the scope, once the cards have been listed
	observe    func(rules.Finding) // sees what the ignores leave, from several goroutines; may be nil
}

func open(options Options) (*workspace, error) {
	w, err := locate(options)
	if err != nil {
		return nil, err
	}
	if err := w.load(); err != nil {
		w.close()
		return nil, err
	}
	return w, nil
}

// locate finds the root, and reads nothing in it.
func locate(options Options) (*workspace, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	w := &workspace{Options: options}
	var err error
	if w.dir, err = filepath.Abs(options.Dir); err != nil {
		return nil, err
	}
	if w.dir, err = filepath.EvalSymlinks(w.dir); err != nil {
		return nil, err
	}
	first := "."
	if len(options.Paths) > 0 && options.Paths[0] != "-" {
		first = options.Paths[0]
	} else if options.StdinPath != "" {
		first = options.StdinPath
	}
	if w.repo, err = source.Open(context.TODO(), nearestFolder(w.absolute(first))); err != nil {
		return nil, err
	}
	if w.repo != nil {
		w.root = w.repo.Root
	} else {
		w.root = cmp.Or(nearestConfig(w.dir), w.dir)
	}
	w.disk = source.NewDisk(context.TODO(), w.root, w.repo)
	w.files = w.disk
	w.everything = sync.OnceValues(func() (files []source.File, err error) {
		if listed := w.listed.Load(); listed != nil {
			return *listed, nil
		}
		err = w.list(nil, func(file source.File) { files = append(files, file) })
		return files, err
	})
	w.pinOwners = sync.OnceValues(w.findPinOwners)
	return w, nil
}

func (o Options) check() error {
	stdin := slices.Contains(o.Paths, "-")
	switch {
	case o.StdinPath != "" && !stdin:
		return errors.New(`--stdin-path names the card on standard input; add "-" as the path`)
	case stdin && (o.Staged || o.Changed):
		return errors.New("--staged and --changed take their cards from git, not from standard input")
	case stdin && o.Stdin == nil:
		return errors.New("there is no standard input to read")
	}
	return nil
}

func (w *workspace) close() { w.repo.Close() }

func (w *workspace) load() error {
	if w.repo == nil && (w.Staged || w.Changed || w.Base != "" || w.PolicyFrom != "") {
		return errors.New("--staged, --changed, --base and --policy-from need git and a git repository")
	}
	if w.Staged || w.Changed || w.Base != "" {
		if err := w.openHistory(); err != nil {
			return err
		}
	}
	if err := w.loadPolicy(); err != nil {
		return err
	}
	if err := w.resolveScope(); err != nil {
		return err
	}
	if w.history != nil {
		return w.traceHistory()
	}
	return nil
}

func nearestFolder(name string) string {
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

func nearestConfig(dir string) string {
	for ; ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, config.Name)); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

// absolute makes a path argument absolute, without any "/..." at its end.
func (w *workspace) absolute(arg string) string {
	if filepath.Base(arg) == "..." {
		arg = filepath.Dir(arg)
	}
	if filepath.IsAbs(arg) {
		return filepath.Clean(arg)
	}
	return filepath.Join(w.dir, arg)
}

// fromRoot gives an absolute path from the root: "" for the root itself, and starting with "../" when it is outside.
func (w *workspace) fromRoot(absolute string) (path string, inside bool) {
	relative, err := filepath.Rel(w.root, absolute)
	if err != nil || !filepath.IsLocal(relative) { // it may reach the root through a link
		if dir, evalErr := filepath.EvalSymlinks(filepath.Dir(absolute)); evalErr == nil {
			relative, err = filepath.Rel(w.root, filepath.Join(dir, filepath.Base(absolute)))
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

// show is a path from the root as a message gives it.
func (w *workspace) show(path string) string { return rules.Printable(localPath(w.root, w.dir, path)) }

// list finds the files under some folders that could be cards or pins.
func (w *workspace) list(under []string, found func(source.File)) error {
	query := source.Query{Under: under, Suffixes: []string{w.config.Suffix()}, Prune: w.config.ExcludesAll}
	if w.history != nil {
		if w.history.configChanged {
			query.Prune = nil
		}
		if w.history.config.Suffix() != w.config.Suffix() {
			query.Suffixes = nil
		}
	}
	return w.files.List(context.TODO(), query, func(file source.File) {
		if within(under, file.Path) {
			found(file)
		}
	})
}

// within takes no folders as the whole root.
func within(folders []string, path string) bool {
	return len(folders) == 0 || slices.ContainsFunc(folders, func(dir string) bool {
		return len(path) > len(dir) && path[len(dir)] == '/' && strings.HasPrefix(path, dir)
	})
}

// findPinOwners maps each pin's path to the listed cards that it would be the pin of.
func (w *workspace) findPinOwners() (map[string][]string, error) {
	files, err := w.everything()
	owners := map[string][]string{}
	for _, file := range files {
		if w.isCard(file.Path) {
			pin, _ := w.config.PinFor(file.Path)
			owners[pin] = append(owners[pin], file.Path)
		}
	}
	for _, cards := range owners {
		slices.Sort(cards)
	}
	return owners, err
}

// cardsOf lists the cards that have this pin, but for one. git also lists files that are gone.
func (w *workspace) cardsOf(pin, except string) ([]string, error) {
	owners, err := w.pinOwners()
	var cards []string
	for _, card := range owners[pin] {
		if len(cards) == 8 { // a message names only a few
			break
		}
		if card == except {
			continue
		}
		exists, existsErr := source.Exists(w.files, card)
		if err = cmp.Or(err, existsErr); exists {
			cards = append(cards, card)
		}
	}
	return cards, err
}

func (w *workspace) fileError(path string, err error) error {
	return fmt.Errorf("%s: %w", w.show(path), err)
}
