// Package scanner finds the Agent Cards in a tree, lints them against its .cardlint.yaml, and compares them with their pins.
//
// Scan and Lint judge. Pin, Fix, Sign, Init, Baseline and Diff do the work of the commands of those names.
// Nothing here opens a network connection.
package scanner

import (
	"errors"
	"io"
	"sync"

	"cardscan/rules"
	"cardscan/scanner/internal/config"
	"cardscan/scanner/internal/source"
)

// Options says what to scan. The zero value scans the current folder; each field is the flag of the same name.
type Options struct {
	Dir   string   // what relative paths start from; "" is the current folder
	Paths []string // files, folders, or "-" for Stdin

	Stdin     io.Reader
	StdinPath string

	Staged, Changed  bool
	Base, PolicyFrom string // git revisions

	Config, JWKS, Pinned string // files

	Block, Report rules.Severity // zero leaves them to the configuration
	AllowHosts    []string       // in addition to those of the configuration

	AllowEmpty, NoBaseline bool

	Digests  bool           // fill in CardResult.Digest, which takes time
	Progress func(done int) // called after each card, from several goroutines; may be nil
}

var errNoCards = errors.New(`no card was found; name a file, run "cardscan init" to look for cards under other names, or pass --allow-empty`)

// warmUp has the rules build their tables while git is being asked for the root.
var warmUp = sync.OnceFunc(func() {
	go rules.Check(rules.Input{Card: rules.Parse([]byte(`{"supportedInterfaces": [], "name": "Plans your route."}`))}, func(rules.Finding) {})
})

// Scan lints the cards that the options select. An error means that there is no verdict.
func Scan(options Options) (*Result, error) {
	warmUp()
	w, err := open(options)
	if err != nil {
		return nil, err
	}
	defer w.close()
	result, err := w.scan()
	switch {
	case err != nil:
		return nil, err
	case len(result.Cards) == 0 && !options.AllowEmpty && !options.Staged && !options.Changed:
		return nil, errNoCards
	case options.Pinned != "" && len(result.Cards) != 1:
		return nil, errors.New("--pinned checks one card against one pin; name the card")
	case options.Staged && result.Verdict == Fail:
		result.Notes = append(result.Notes, w.adviseAdding(result)...)
	}
	return result, nil
}

// Lint judges one card in memory, as a gateway or registry would; it touches no file.
// path selects the overrides and ignores of cardlint, which is the text of a .cardlint.yaml and may be nil.
func Lint(path string, card, cardlint []byte) (*Result, error) {
	settings, err := config.Parse(config.Name, cardlint)
	if err != nil {
		return nil, err
	}
	if len(settings.Keys) > 0 {
		return nil, errors.New("keys name files, which Lint does not read; use Scan, or rules.Check with rules.ParseKeys")
	}
	w := &workspace{Options: Options{Digests: true}, files: source.Empty(), policy: policy{config: settings}}
	w.setLevels()
	judged, err := w.lint(target{path: path, local: path, files: w.files, named: true, read: func() ([]byte, error) { return card, nil }}, nil)
	if err != nil {
		return nil, err
	}
	return w.result([]*outcome{judged}, nil), nil
}

// ReadCard reads a file, and refuses one that is larger than a card may be or is not a regular file.
func ReadCard(name string) ([]byte, error) { return source.ReadFile(name, rules.MaxCardSize) }

// WriteReport writes by rename, so that an interrupted run leaves the old file or the new one.
// A path that starts under the current root cannot be led out of it by a symlink.
func WriteReport(name string, data []byte) error {
	w, err := locate(Options{})
	if err != nil {
		return err
	}
	defer w.close()
	return w.writeNamed(name, data)
}

func (w *workspace) scan() (*Result, error) {
	outcomes, err := w.lintAll()
	if err != nil {
		return nil, err
	}
	if err := w.relintSharers(outcomes); err != nil {
		return nil, err
	}
	stale, err := w.stalePolicy(outcomes)
	if err != nil {
		return nil, err
	}
	result := w.result(outcomes, stale)
	result.Notes = w.unchecked(outcomes)
	return result, nil
}
