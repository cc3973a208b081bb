// Package scanner finds the Agent Cards in a tree, checks them against its .cardlint.yaml, and compares them with
// their pins.
//
// [Scan] and [Lint] do that once. A [Session] stays open for many scans, can be cancelled, and also does the work of
// the commands that write: pinning, fixing, signing and the baseline. Nothing here opens a network connection.
package scanner

import (
	"context"
	"io"

	"cardscan/rules"
	"cardscan/scanner/internal/edit"
	"cardscan/scanner/internal/gate"
	"cardscan/scanner/internal/review"
	"cardscan/scanner/internal/source"
	"cardscan/scanner/internal/workspace"
)

// Options says what to scan. The zero value scans the current folder. Each field is the flag of the same name.
type Options struct {
	Dir   string   // what relative paths start from; "" is the current folder
	Paths []string // files, folders, ids of cards in code, or "-" for Stdin

	Stdin     io.Reader
	StdinPath string
	Live      map[string]LiveCard // cards that the caller has downloaded, by the URL that stands for each in Paths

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

// Scan checks the cards that the options select. An error means that there is no verdict.
func Scan(options Options) (*Result, error) {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	var early *source.Early
	if options.Staged && options.Base == "" && options.StdinPath == "" && len(options.Paths) == 0 {
		early = source.AskEarly(ctx, options.Dir)
	}
	s, err := Open(ctx, options)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	if early != nil {
		s.root.Repo.Use(early)
	}
	return s.Scan(ctx)
}

// Lint checks one card in memory, and touches no file. To check it against a pin and keys too, see package rules.
//
// cardlint is the text of a .cardlint.yaml, and may be nil. path selects its overrides and ignores,
// and tells the language of a card in code.
func Lint(path string, card, cardlint []byte) (*Result, error) {
	return gate.LintAlone(context.Background(), path, card, cardlint)
}

// Diff says what changed between two cards. Each side is a card, a pin, REV:path, or "-" for options.Stdin.
// A card in code is named by its id, or by its file if that has only one.
func Diff(options Options, old, current string) ([]rules.Change, error) {
	return review.Diff(context.Background(), options.inputs(), old, current)
}

func (o Options) inputs() review.Inputs {
	return review.Inputs{Dir: o.Dir, Stdin: o.Stdin, Live: o.Live}
}

// Digest returns the digest of a card, which is named as a side of Diff is.
func Digest(options Options, name string) (string, error) {
	return review.Digest(context.Background(), options.inputs(), name)
}

// CheckOutput returns an error if a report of that name would replace a file that a scan with these options may read.
func CheckOutput(ctx context.Context, options Options, name string) error {
	s, err := Open(ctx, options)
	if err != nil {
		return err
	}
	defer s.Close()
	inputs := append([]string{options.Config, options.JWKS, options.Pinned, options.StdinPath}, options.Paths...)
	return edit.CheckOutput(ctx, s.root, s.policy(), inputs, name)
}

// ReadCard reads a file, and refuses one that is larger than a card may be or is not a regular file.
func ReadCard(name string) ([]byte, error) {
	return workspace.ReadFile(context.Background(), name, rules.MaxCardSize)
}

// StreamReport writes a file by rename, so that an interrupted run leaves the old file or the new one.
// A path that starts under the current root cannot be led out of it by a symlink. write may be called twice.
func StreamReport(name string, write func(io.Writer) error) error {
	ctx := context.Background()
	w, err := workspace.Open(ctx, "", ".")
	if err != nil {
		return err
	}
	defer w.Close()
	return w.Write(ctx, name, write)
}
