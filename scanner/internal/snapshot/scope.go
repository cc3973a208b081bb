package snapshot

import (
	"cmp"
	"errors"
	"fmt"
	"io"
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

// How standard input is named.
const (
	StdinArg  = "-"
	StdinName = "<stdin>" // the path of a card on standard input that stands for no file
)

// Args says which files a command is to look at. Each field is the flag of the same name.
type Args struct {
	Paths     []string
	Stdin     io.Reader
	StdinPath string
	Live      map[string]LiveCard // by the URL that stands for it in Paths

	Staged, Changed bool
	AllowEmpty      bool
}

// OnlyAffected reports whether the cards that the change does not affect are left out.
func (a Args) OnlyAffected() bool { return a.Staged || a.Changed }

func (a Args) checkStdin() error {
	usesStdin := slices.Contains(a.Paths, StdinArg)
	switch {
	case a.StdinPath != "" && !usesStdin:
		return errors.New(`standard input has been given a path, but is not read; add "-" to the paths`)
	case usesStdin && a.OnlyAffected():
		return errors.New("staged and changed cards come from git, not from standard input")
	case usesStdin && a.Stdin == nil:
		return ErrNoStdin
	}
	return nil
}

// ErrNoStdin is the error for "-" when the caller has given no reader.
var ErrNoStdin = errors.New("there is no standard input to read")

// Scope is what the path arguments select.
type Scope struct {
	Args
	Workdir workdir.Paths

	Alone    bool // only the named files are looked at, and nothing is listed
	Whole    bool
	folders  []string // under the root
	Outside  []string // folders outside the root, absolute
	Named    []Target
	OpenFile string // the file that an editor shows; may be empty

	Listing  Listing           // has at least the files in the folders; nil if there are none
	OnListed func(source.File) // is told of each file while a listing of the whole root is made; may be nil
	Unseen   map[string]string // why the listing could not look into some submodules, by folder
}

// Holds reports whether a file is in one of the scope's folders.
func (s *Scope) Holds(file string) bool {
	return s.Whole || slices.ContainsFunc(s.folders, func(dir string) bool { return IsUnder(dir, file) })
}

// Selects also takes the files that were named.
func (s *Scope) Selects(file string) bool {
	return s.Holds(file) || slices.ContainsFunc(s.Named, func(t Target) bool { return t.Path == file })
}

// SeesAll reports whether every card of the root is judged.
func (s *Scope) SeesAll() bool { return s.Whole && !s.OnlyAffected() }

// IsUnder reports whether a file lies in a folder, at any depth.
func IsUnder(dir, file string) bool {
	return len(file) > len(dir) && file[len(dir)] == '/' && strings.HasPrefix(file, dir)
}

type scopeBuilder struct {
	Scope
	now    *Snapshot
	places map[string]int // of each file in named
}

// ResolveScope works out what the arguments select in a snapshot.
func ResolveScope(options Args, paths workdir.Paths, now *Snapshot) (*Scope, error) {
	if err := options.checkStdin(); err != nil {
		return nil, err
	}
	args := options.Paths
	if len(args) == 0 && options.OnlyAffected() {
		args = []string{paths.Root} // a commit is of the whole repository, wherever it is made
	} else if len(args) == 0 {
		args = []string{"."}
	}
	b := scopeBuilder{Scope: Scope{Args: options, Workdir: paths}, now: now, places: map[string]int{}}
	for _, arg := range args {
		err := b.add(arg, "")
		if id := reader.ParseID(arg); errors.Is(err, fs.ErrNotExist) && id.Anchor != "" {
			err = b.add(id.Path, id.Anchor)
		}
		switch missing := errors.Is(err, fs.ErrNotExist); {
		case missing && options.Staged:
			return nil, fmt.Errorf(
				`%s: no such file or folder in the index; "git add" it first`, safetext.Printable(arg))
		case missing:
			return nil, fmt.Errorf("%s: no such file or folder", safetext.Printable(arg))
		case err != nil:
			return nil, err
		}
	}
	return &b.Scope, nil
}

func (b *scopeBuilder) add(arg, anchor string) error {
	switch arg {
	case "":
		return errors.New("a path is empty")
	case StdinArg:
		return b.addStdin()
	}
	if live, found := b.Live[arg]; found {
		t := InMemory(arg, live.Data)
		t.Live = &live
		b.addNamed(t, "")
		return nil
	}
	absolute := b.Workdir.Absolute(arg)
	info, statErr := os.Stat(absolute)
	isFolder := statErr == nil && info.IsDir()
	if isFolder {
		absolute = workdir.NearestFolder(absolute)
	}
	name, inside := b.Workdir.FromRoot(absolute)
	switch {
	case inside && name == "":
		b.Whole = true
	case inside && (isFolder || statErr != nil && source.IsFolder(b.now.Files, name)):
		b.folders = append(b.folders, name)
	case inside:
		return b.addFile(name, anchor)
	case b.OnlyAffected():
		return fmt.Errorf("%s is outside the repository", safetext.Printable(arg))
	case isFolder:
		b.Outside = append(b.Outside, absolute)
	case statErr != nil:
		return statErr
	default:
		folder := source.NewDisk(source.Context(b.now.Files), workdir.NearestFolder(filepath.Dir(absolute)), nil)
		b.addNamed(namedTarget(name, folder, filepath.Base(absolute)), anchor)
	}
	return nil
}

func (b *scopeBuilder) addFile(name, anchor string) error {
	exists, unseen, err := source.Look(b.now.Files, name)
	if unseen != "" {
		return fmt.Errorf("%s: %s", b.Workdir.Show(name), unseen)
	}
	if err != nil || !exists {
		return cmp.Or(err, fs.ErrNotExist)
	}
	name = knownAs(b.now, name)
	b.addNamed(namedTarget(name, b.now.Files, name), anchor)
	return nil
}

// addNamed merges the arguments that name one file, or cards in it.
func (b *scopeBuilder) addNamed(t Target, anchor string) {
	i, seen := b.places[t.Path]
	switch {
	case !seen && anchor != "":
		t.anchors = []string{anchor}
		fallthrough
	case !seen:
		b.places[t.Path] = len(b.Named)
		b.Named = append(b.Named, t)
	case anchor == "":
		b.Named[i].anchors = nil
	case len(b.Named[i].anchors) > 0:
		b.Named[i].anchors = append(b.Named[i].anchors, anchor)
	}
}

func (b *scopeBuilder) addStdin() error {
	if slices.ContainsFunc(b.Named, func(t Target) bool { return t.InMemory && t.Live == nil }) {
		return nil
	}
	data, readErr := source.ReadStream(b.Stdin, rules.MaxCardSize)
	refusal, err := reader.RefusalOf(readErr)
	if err != nil {
		return err
	}
	t := InMemory(StdinName, data)
	if b.StdinPath != "" {
		if t, err = UnsavedTarget(b.Workdir, b.now, b.StdinPath, data); err != nil {
			return err
		}
	}
	t.Refusal = refusal
	b.addNamed(t, "")
	return nil
}

// LocalPath returns a path or an id as the user would type it.
func LocalPath(paths workdir.Paths, path string) string {
	if path == StdinName || IsURL(path) {
		return path
	}
	return paths.Local(path)
}
