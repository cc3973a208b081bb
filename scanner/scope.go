package scanner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cardscan/rules"
	"cardscan/rules/safetext"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/source"
	"cardscan/scanner/internal/workdir"
)

const (
	stdinArg  = "-"
	stdinName = "<stdin>" // the path of a card on standard input that stands for no file
)

// scope is what the path arguments select.
type scope struct {
	whole    bool
	folders  []string // under the root
	outside  []string // folders outside the root, absolute
	named    []target
	openFile string // the file that an editor shows; may be empty

	listing *listing          // has at least the files in the folders; nil if there are none
	unseen  map[string]string // why the listing could not look into some submodules, by folder
}

// holds reports whether a file is in one of the scope's folders.
func (s *scope) holds(file string) bool {
	return s.whole || slices.ContainsFunc(s.folders, func(dir string) bool { return isUnder(dir, file) })
}

// selects also takes the files that were named.
func (s *scope) selects(file string) bool {
	return s.holds(file) || slices.ContainsFunc(s.named, func(t target) bool { return t.path == file })
}

func isUnder(dir, file string) bool {
	return len(file) > len(dir) && file[len(dir)] == '/' && strings.HasPrefix(file, dir)
}

type scopeBuilder struct {
	scope
	options Options
	paths   workdir.Paths
	now     *snapshot
	places  map[string]int // of each file in named
}

func resolveScope(ctx context.Context, options Options, paths workdir.Paths, now *snapshot) (scope, error) {
	args := options.Paths
	if len(args) == 0 && options.onlyAffected() {
		args = []string{paths.Root} // a commit is of the whole repository, wherever it is made
	} else if len(args) == 0 {
		args = []string{"."}
	}
	b := scopeBuilder{options: options, paths: paths, now: now, places: map[string]int{}}
	for _, arg := range args {
		err := b.add(ctx, arg, "")
		if id := reader.ParseID(arg); errors.Is(err, fs.ErrNotExist) && id.Anchor != "" {
			err = b.add(ctx, id.Path, id.Anchor)
		}
		switch missing := errors.Is(err, fs.ErrNotExist); {
		case missing && options.Staged:
			return scope{}, fmt.Errorf(
				`%s: no such file or folder in the index; "git add" it first`, safetext.Printable(arg))
		case missing:
			return scope{}, fmt.Errorf("%s: no such file or folder", safetext.Printable(arg))
		case err != nil:
			return scope{}, err
		}
	}
	return b.scope, nil
}

func (b *scopeBuilder) add(ctx context.Context, arg, anchor string) error {
	switch arg {
	case "":
		return errors.New("a path is empty")
	case stdinArg:
		return b.addStdin()
	}
	absolute := b.paths.Absolute(arg)
	info, statErr := os.Stat(absolute)
	isFolder := statErr == nil && info.IsDir()
	if isFolder {
		absolute = workdir.NearestFolder(absolute)
	}
	name, inside := b.paths.FromRoot(absolute)
	switch {
	case inside && name == "":
		b.whole = true
	case inside && (isFolder || statErr != nil && source.IsFolder(b.now.files, name)):
		b.folders = append(b.folders, name)
	case inside:
		return b.addFile(name, anchor)
	case b.options.onlyAffected():
		return fmt.Errorf("%s is outside the repository", safetext.Printable(arg))
	case isFolder:
		b.outside = append(b.outside, absolute)
	case statErr != nil:
		return statErr
	default:
		folder := source.NewDisk(ctx, workdir.NearestFolder(filepath.Dir(absolute)), nil)
		b.addNamed(namedTarget(name, folder, filepath.Base(absolute)), anchor)
	}
	return nil
}

func (b *scopeBuilder) addFile(name, anchor string) error {
	exists, err := source.Exists(b.now.files, name)
	if err != nil {
		return err
	}
	if !exists {
		why, err := source.Unseen(b.now.files, name)
		if why != "" {
			return fmt.Errorf("%s: %s", b.paths.Show(name), why)
		}
		return cmp.Or(err, fs.ErrNotExist)
	}
	name = knownAs(b.now, name)
	b.addNamed(namedTarget(name, b.now.files, name), anchor)
	return nil
}

// addNamed merges the arguments that name one file, or cards in it.
func (b *scopeBuilder) addNamed(t target, anchor string) {
	i, seen := b.places[t.path]
	switch {
	case !seen && anchor != "":
		t.anchors = []string{anchor}
		fallthrough
	case !seen:
		b.places[t.path] = len(b.named)
		b.named = append(b.named, t)
	case anchor == "":
		b.named[i].anchors = nil
	case len(b.named[i].anchors) > 0:
		b.named[i].anchors = append(b.named[i].anchors, anchor)
	}
}

func (b *scopeBuilder) addStdin() error {
	if slices.ContainsFunc(b.named, func(t target) bool { return t.inMemory }) {
		return nil
	}
	data, readErr := source.ReadStream(b.options.Stdin, rules.MaxCardSize)
	refusal, err := reader.RefusalOf(readErr)
	if err != nil {
		return err
	}
	t := inMemory(stdinName, data)
	if b.options.StdinPath != "" {
		if t, err = unsavedTarget(b.paths, b.now, b.options.StdinPath, data); err != nil {
			return err
		}
	}
	t.refusal = refusal
	b.addNamed(t, "")
	return nil
}

func namedTarget(path string, files source.Source, local string) target {
	return target{path: path, interest: cardFile, named: true, files: files, local: local}
}

// inMemory is a card that has no other file beside it.
func inMemory(path string, data []byte) target {
	const local = "card"
	t := namedTarget(path, source.Memory(map[string][]byte{local: data}), local)
	t.inMemory = true
	return t
}

// unsavedTarget lays bytes over the file that a path argument names.
func unsavedTarget(paths workdir.Paths, now *snapshot, arg string, data []byte) (target, error) {
	name, inside := paths.FromRoot(arg)
	if !inside {
		return inMemory(name, data), nil
	}
	if source.IsFolder(now.files, name) {
		return target{}, fmt.Errorf("%s is a folder; name the card's file", safetext.Printable(arg))
	}
	name = knownAs(now, name)
	local := source.Unlinked(now.files, name)
	t := namedTarget(name, source.Overlay(source.Memory(map[string][]byte{local: data}), now.files), local)
	t.inMemory = true
	return t, nil
}

// knownAs is the path by which scans find a named file, and so the one that its pin and settings follow.
// A card that was pinned by a path through a linked folder keeps that path.
func knownAs(now *snapshot, name string) string {
	unlinked := source.Unlinked(now.files, name)
	if unlinked == name {
		return name
	}
	if pin, err := now.pins.Of(reader.ID{Path: name}); pin != nil || err != nil { // the check meets the error again
		return name
	}
	return unlinked
}
