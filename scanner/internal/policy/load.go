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

// FileError is a fault in one of the policy's files.
type FileError struct {
	Path string // from the root
	Err  error  // it names the file as the user would
}

func (e *FileError) Error() string { return e.Err.Error() }
func (e *FileError) Unwrap() error { return e.Err }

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
func Load(files source.Source, paths workdir.Paths, options Options) (*Policy, error) {
	l := loader{&Policy{inputs: map[string]input{}, keys: map[string]*rules.Keys{}}, files, paths}
	if err := l.loadConfig(options); err != nil {
		return nil, err
	}
	if err := l.applyOptions(options); err != nil {
		return nil, err
	}
	if !options.NoBaseline {
		if err := l.loadBaseline(); err != nil {
			return nil, l.fault(BaselineName, err)
		}
	}
	if !options.NoKeys {
		if err := l.loadKeys(options); err != nil {
			return nil, err
		}
	}
	return l.Policy, nil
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

func (l loader) fault(path string, err error) error {
	return &FileError{path, fmt.Errorf("%s: %w", l.paths.Show(path), err)}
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
		return l.fault(l.ConfigPath, err)
	}

	l.Config, err = config.Load(l.ConfigPath, data, func(path string) ([]byte, error) {
		return l.read(path, config.MaxSize)
	})
	var mistake config.Error
	if errors.As(err, &mistake) {
		path := mistake.File
		mistake.File = l.paths.Show(path)
		return &FileError{path, mistake}
	}
	return err
}

// refuseNearMiss keeps a configuration with the other usual extension from being passed over in silence.
func (l loader) refuseNearMiss() error {
	const nearMiss = ".cardlint.yml"
	exists, err := source.Exists(l.files, nearMiss)
	if exists && err == nil {
		return &FileError{config.Name, fmt.Errorf("%s is not read; rename it to %s", l.paths.Show(nearMiss), config.Name)}
	}
	return err
}

func (l loader) applyOptions(options Options) error {
	l.today = today()
	l.ForcesCode = options.Code
	l.Block = cmp.Or(options.Block, l.Config.Block)
	l.Report = min(cmp.Or(options.Report, l.Config.Report), l.Block) // what blocks is always reported
	for _, text := range options.AllowHosts {
		host, err := rules.ParseHost(text)
		if err != nil {
			return fmt.Errorf("%s is %w", safetext.Quote(text), err)
		}
		l.hosts = append(l.hosts, host)
	}
	return nil
}

func (l loader) loadBaseline() (err error) {
	l.Baseline, err = decodeBaseline(l.read(BaselineName, maxBaselineSize))
	return err
}

func (l loader) loadKeys(options Options) error {
	if options.JWKS != "" {
		l.keysOfAll, _ = l.paths.FromRoot(options.JWKS)
		return l.loadKeySet(l.keysOfAll)
	}
	for _, set := range l.Config.Keys {
		if err := l.loadKeySet(set.JWKS); err != nil {
			return err
		}
	}
	return nil
}

func (l loader) loadKeySet(path string) error {
	if l.keys[path] != nil {
		return nil
	}
	data, err := l.read(path, signature.MaxKeysSize)
	if err == nil {
		l.keys[path], err = rules.ParseKeys(data)
	}
	if err != nil {
		return &FileError{path, fmt.Errorf("the key set %s: %w", l.paths.Show(path), err)}
	}
	return nil
}
