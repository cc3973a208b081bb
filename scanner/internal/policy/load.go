package policy

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"time"

	"cardscan/rules"
	"cardscan/rules/safetext"
	"cardscan/rules/signature"
	"cardscan/scanner/internal/config"
	"cardscan/scanner/internal/source"
	"cardscan/scanner/internal/workdir"
)

// Options is what the caller says about the policy, over and above its files.
type Options struct {
	Config, JWKS  string // path arguments; may be empty
	Block, Report rules.Severity
	AllowHosts    []string
	Code          bool // cards in code are checked, whatever the configuration says

	From string // the revision that the caller takes the policy's files from; may be empty

	NoBaseline, NoKeys bool
	OptionalConfig     bool // a named configuration that is missing is the default one
}

// ConfigOnly is for a command that must not fail on the baseline or a key set, since it may be about to write one.
func (o Options) ConfigOnly() Options {
	o.NoBaseline, o.NoKeys = true, true
	return o
}

// Error is a fault that the configuration, the baseline or a key set causes.
type Error struct {
	Path    string // from the root
	Line    int    // 0 if the fault has no line
	Message string // the fault without its place

	Revision string // not empty if the policy was read from this revision, and the tree has another
	Unstaged bool   // the file was read from the index, and the copy on disk differs

	Err error // it names the file as the user would
}

func (e *Error) Error() string { return e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

func faultIn(path string, err error) error { return &Error{Path: path, Message: err.Error(), Err: err} }

// input is a file as the policy read it.
type input struct {
	data    []byte
	missing bool
	limit   int
}

type loader struct {
	*Policy
	files source.Source
	paths workdir.Paths
}

// Load reads the policy from files. A file outside the root comes from the disk.
func Load(files source.Source, paths workdir.Paths, options Options) (_ *Policy, err error) {
	p := &Policy{ForcesCode: options.Code, today: today(), inputs: map[string]input{}, keys: map[string]*rules.Keys{}}
	l := loader{p, files, paths}
	if err := l.loadConfig(options); err != nil {
		return nil, err
	}
	p.Block = cmp.Or(options.Block, p.Config.Block)
	p.Report = min(cmp.Or(options.Report, p.Config.Report), p.Block) // what blocks is always reported
	for _, text := range options.AllowHosts {
		host, err := rules.ParseHost(text)
		if err != nil {
			return nil, fmt.Errorf("%s is %w", safetext.Quote(text), err)
		}
		p.hosts = append(p.hosts, host)
	}
	if !options.NoBaseline {
		if p.Baseline, err = decodeBaseline(l.read(BaselineName, maxBaselineSize)); err != nil {
			return nil, faultIn(BaselineName, fmt.Errorf("%s: %w", paths.Show(BaselineName), err))
		}
	}
	if !options.NoKeys {
		if err := l.loadKeys(options); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// FromConfig is the policy of a configuration alone.
func FromConfig(c *config.Config) *Policy {
	return &Policy{
		Config: c, ConfigPath: config.Name, HasConfig: true, today: today(),
		Block: c.Block, Report: min(c.Report, c.Block),
	}
}

// IsCurrent reports whether loading the policy from files would give the same one. It parses nothing.
func (p *Policy) IsCurrent(files source.Source, paths workdir.Paths) bool {
	for path, was := range p.inputs {
		data, err := readFile(files, paths, path, was.limit)
		missing := errors.Is(err, fs.ErrNotExist)
		if err != nil && !missing || missing != was.missing || !bytes.Equal(data, was.data) {
			return false
		}
	}
	return p.today == today()
}

func today() string { return time.Now().UTC().Format(time.DateOnly) }

func readFile(files source.Source, paths workdir.Paths, path string, limit int) ([]byte, error) {
	switch native := filepath.FromSlash(path); {
	case filepath.IsLocal(native) || path == "":
		return source.Read(files, path, limit)
	case filepath.IsAbs(native):
		return source.ReadFile(native, limit)
	default:
		return source.ReadFile(filepath.Join(paths.Root, native), limit)
	}
}

func (l loader) read(path string, limit int) ([]byte, error) {
	data, err := readFile(l.files, l.paths, path, limit)
	l.inputs[path] = input{data, errors.Is(err, fs.ErrNotExist), limit}
	return data, err
}

func (l loader) loadConfig(options Options) error {
	l.ConfigPath = config.Name
	if options.Config != "" {
		l.ConfigPath, _ = l.paths.FromRoot(options.Config)
	}
	data, err := l.read(l.ConfigPath, config.MaxSize)
	l.HasConfig = err == nil
	switch missing := errors.Is(err, fs.ErrNotExist); {
	case missing && options.OptionalConfig:
	case missing && options.Config == "":
		if err := l.refuseNearMiss(); err != nil {
			return err
		}
	case err != nil:
		return faultIn(l.ConfigPath, fmt.Errorf("%s: %w", l.paths.Show(l.ConfigPath), err))
	}

	l.Config, err = config.Load(l.ConfigPath, data, func(path string) ([]byte, error) {
		return l.read(path, config.MaxSize)
	})
	if mistake, found := errors.AsType[config.Error](err); found {
		path := mistake.File
		mistake.File = l.paths.Show(path)
		return &Error{Path: path, Line: mistake.Line, Message: mistake.Message, Err: mistake}
	}
	return err
}

// refuseNearMiss keeps a configuration with the other usual extension from being passed over in silence.
func (l loader) refuseNearMiss() error {
	const nearMiss = ".cardlint.yml"
	exists, err := source.Exists(l.files, nearMiss)
	if exists && err == nil {
		return faultIn(config.Name, fmt.Errorf("%s is not read; rename it to %s", l.paths.Show(nearMiss), config.Name))
	}
	return err
}

func (l loader) loadKeys(options Options) error {
	sets := l.Config.Keys
	if options.JWKS != "" {
		l.keysOfAll, _ = l.paths.FromRoot(options.JWKS)
		sets = []config.KeySet{{JWKS: l.keysOfAll}}
	}
	for _, set := range sets {
		if l.keys[set.JWKS] != nil {
			continue
		}
		data, err := l.read(set.JWKS, signature.MaxKeysSize)
		if err == nil {
			l.keys[set.JWKS], err = rules.ParseKeys(data)
		}
		if err != nil {
			return faultIn(set.JWKS, fmt.Errorf("the key set %s: %w", l.paths.Show(set.JWKS), err))
		}
	}
	return nil
}
