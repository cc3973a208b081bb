package ir

import (
	"errors"
	"io/fs"
	"iter"
	"path"
	"slices"
	"strings"
	"sync"
)

// No language lowers a file past these limits.
const (
	MaxNodes  = 1_000_000
	MaxDepth  = 1000
	MaxBroken = 64 // syntax errors that are told apart
)

var (
	// ErrTooComplex is returned by a language for a file that passes a limit of its parser.
	ErrTooComplex = errors.New("too complex")
	// ErrNotBuilt is returned for a language whose parser needs cgo, in a build without it.
	ErrNotBuilt = errors.New("this build has no parser for the language, because it was built without cgo")
)

// Files is one version of a repository. Paths go from its root, with slashes.
type Files interface {
	// ReadFile returns fs.ErrNotExist if there is no such file. Any other error means that it may not be read.
	ReadFile(path string) ([]byte, error)
	// ReadDir returns the names of the files directly in a folder.
	ReadDir(dir string) ([]string, error)
}

// Project is the files of a program.
type Project interface {
	Files
	// Source returns a decoded file, and Lowered a bound one.
	Source(path string) (*Source, error)
	Lowered(path string) (*File, error)
	// Importers returns the source files whose Imports hold a path.
	Importers(path string) ([]string, error)
}

// FirstFile returns the first of some paths at which there is a file, as a list of one, or nil.
func FirstFile(files Files, paths ...string) []string {
	for _, name := range paths {
		if !fs.ValidPath(name) {
			continue
		}
		if _, err := files.ReadFile(name); !errors.Is(err, fs.ErrNotExist) {
			return []string{name}
		}
	}
	return nil
}

// Folders yields the folder of a file, and then each one above it.
func Folders(file string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for dir := path.Dir(file); yield(dir) && dir != path.Dir(dir); {
			dir = path.Dir(dir)
		}
	}
}

// File is a lowered file.
type File struct {
	Source     *Source
	Language   *Language
	Body       *Node
	Doc        *Node   // its docstring
	Stars      []*Node // Imports of which every name is visible
	Broken     []Span  // the lines that did not parse
	HasExports bool    // it is a module of ECMAScript that exports a name

	Globals map[string]*Variable // set by Bind
}

// Application is a module that each Java file is taken to import, since a framework joins a source root's files.
const Application = "*"

// Language is all that is particular to one language.
type Language struct {
	Name     string
	Suffixes []string

	// Lower may leave out a function that nothing else in the file names, unless needed is nil or wants its text.
	Lower func(source *Source, needed func(text string) bool) (*File, error)
	// Resolve returns the files of a module of the repository, or nil.
	Resolve func(from *Source, module string, files Files) []string
	// Imports returns the modules that a file may import, from its text alone.
	Imports func(source *Source) []string
	// Configured returns what the project's own files give a setting: first its default, or nil, then other values.
	Configured func(from *Source, key string, files Files) []*Node
	Library    func() *Library
	// Overriders holds the names through which a library lets a program replace the default of any flag.
	Overriders []string

	ScopesByFunction   bool // a block has no variables of its own, and nothing is hoisted
	FieldsAreVariables bool // a method sees the members of its class by their bare names
	ReceiverIsParam    bool // the first parameter of a method is its receiver
	CallsTypes         bool // a constructor is called as a function is
	EmptyIsFalse       bool // an empty list or map is false
	StructsAreValues   bool // an assignment copies a struct
	HasPrototypes      bool // static code has the class as its receiver, and a loop over a map gets its entries
	FolderIsModule     bool // the files of a folder share their names
	FileIsClass        bool // to import a file gives the class of its name
	ImportsRun         bool // an import runs the module, whether or not its names are used
	ImportsCopy        bool // an imported name keeps the value that it had then
}

// SourcesIn returns the language's first files in a folder.
func (l *Language) SourcesIn(files Files, folder string) (paths []string) {
	const most = 64
	names, _ := files.ReadDir(folder) // a folder that cannot be listed holds no module
	for _, name := range slices.Sorted(slices.Values(names)) {
		if slices.Contains(l.Suffixes, path.Ext(name)) {
			paths = append(paths, path.Join(folder, name))
		}
	}
	return paths[:min(len(paths), most)]
}

// Library says which of the evaluator's primitives the names of a standard library stand for.
type Library struct {
	Functions map[string]string // by the last two parts of their full name
	Methods   map[string]string // the receiver is the first argument
}

// NewLibrary takes, for each primitive, the names that stand for it. The name of a method starts with a dot.
func NewLibrary(names func() map[string]string) func() *Library {
	return sync.OnceValue(func() *Library {
		library := &Library{Functions: map[string]string{}, Methods: map[string]string{}}
		for primitive, list := range names() {
			for name := range strings.FieldsSeq(list) {
				if method, isMethod := strings.CutPrefix(name, "."); isMethod {
					library.Methods[method] = primitive
				} else {
					library.Functions[name] = primitive
				}
			}
		}
		return library
	})
}

// Function returns the primitive for a full name, whatever its package: "net/url.JoinPath" is "url.JoinPath".
func (l *Library) Function(symbol string) string {
	holder := symbol[:max(0, strings.LastIndexByte(symbol, '.'))]
	return l.Functions[symbol[strings.LastIndexAny(holder, "./")+1:]]
}
