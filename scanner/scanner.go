// Package scanner finds the Agent Cards in a tree, checks them against its .cardlint.yaml, and compares them with
// their pins.
//
// [Scan] and [Lint] do that once. A [Session] stays open for many scans, can be cancelled, and also does the work of
// the commands that write: pinning, fixing, signing and the baseline. Nothing here opens a network connection.
package scanner

import (
	"context"
	"errors"
	"io"
	"path/filepath"

	"cardscan/rules"
	"cardscan/scanner/internal/config"
	"cardscan/scanner/internal/policy"
	"cardscan/scanner/internal/source"
)

// Options says what to scan. The zero value scans the current folder. Each field is the flag of the same name.
type Options struct {
	Dir   string   // what relative paths start from; "" is the current folder
	Paths []string // files, folders, ids of cards in code, or "-" for Stdin

	Stdin     io.Reader
	StdinPath string

	Staged, Changed  bool
	Base, PolicyFrom string // git revisions

	Config, JWKS, Pinned string // files

	Block, Report rules.Severity // zero leaves them to the configuration
	AllowHosts    []string       // in addition to those of the configuration

	Code                   bool // check the cards in source files, whatever the configuration says
	AllowEmpty, NoBaseline bool

	Digests  bool           // fill in CardResult.Digest and CardResult.Outline, which takes time and memory
	Progress func(done int) // called after each card, from several goroutines; may be nil
}

// onlyAffected reports whether a scan leaves out the cards that the change does not affect.
func (o Options) onlyAffected() bool { return o.Staged || o.Changed }

// comparesVersions reports whether a scan has an earlier version to compare with.
func (o Options) comparesVersions() bool { return o.onlyAffected() || o.Base != "" }

// Scan checks the cards that the options select. An error means that there is no verdict.
func Scan(options Options) (*Result, error) {
	return once(options, func(ctx context.Context, s *Session) (*Result, error) { return s.Scan(ctx) })
}

// once does one piece of work in a session of its own.
func once[T any](options Options, work func(context.Context, *Session) (T, error)) (T, error) {
	ctx := context.Background()
	s, err := Open(ctx, options)
	if err != nil {
		var none T
		return none, err
	}
	defer s.Close()
	return work(ctx, s)
}

// Lint checks one card in memory, and touches no file. To check it against a pin and keys too, see package rules.
//
// cardlint is the text of a .cardlint.yaml, and may be nil. path selects its overrides and ignores,
// and tells the language of a card in code.
func Lint(path string, card, cardlint []byte) (*Result, error) {
	c, err := config.Parse(config.Name, cardlint)
	if err != nil {
		return nil, err
	}
	if len(c.Keys) > 0 {
		return nil, errors.New("keys name files, which Lint does not read; use Scan, or rules.Check with rules.ParseKeys")
	}
	ctx := context.Background()
	j := &job{
		options: Options{Digests: true},
		now:     newSnapshot(ctx, source.Empty(), policy.FromConfig(c), codeChecked),
		scope:   scope{named: []target{inMemory(path, card)}},
		alone:   true,
	}
	return j.scan(ctx)
}

// ReadCard reads a file, and refuses one that is larger than a card may be or is not a regular file.
func ReadCard(name string) ([]byte, error) { return readNamedFile(name, rules.MaxCardSize) }

// readNamedFile also follows a link that git has checked out as text.
func readNamedFile(name string, limit int) ([]byte, error) {
	data, err := source.ReadFile(name, limit)
	if err != nil || !source.MayBeLinkAsText(data) {
		return data, err
	}
	return once(Options{Dir: filepath.Dir(name)}, func(ctx context.Context, s *Session) ([]byte, error) {
		path, inside := s.paths.FromRoot(filepath.Base(name))
		if !inside {
			return data, nil
		}
		return source.Read(s.disk(ctx), path, limit)
	})
}

// StreamReport writes a file by rename, so that an interrupted run leaves the old file or the new one.
// A path that starts under the current root cannot be led out of it by a symlink. write may be called twice.
func StreamReport(name string, write func(io.Writer) error) error {
	_, err := once(Options{}, func(ctx context.Context, s *Session) (struct{}, error) {
		return struct{}{}, s.streamNamed(ctx, name, write)
	})
	return err
}
