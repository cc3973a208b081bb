// Package gate gives a verdict. It also makes the second scans that only serve advice.
package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"cardscan/rules"
	"cardscan/rules/pin"
	"cardscan/rules/safetext"
	"cardscan/scanner/internal/scan"
	"cardscan/scanner/internal/snapshot"
	"cardscan/scanner/internal/workdir"
	"cardscan/scanner/internal/workspace"
)

// Options says what to scan, and how.
type Options struct {
	scan.Request
	Pinned   string // a file that stands for the pin of the one card; may be empty
	Digests  bool
	Progress func(done int)
}

// Scan checks the selected cards. An error means that there is no verdict.
func Scan(ctx context.Context, w *workspace.Workspace, options Options) (*scan.Result, error) {
	s, err := scan.Select(ctx, w, options.Request)
	if err != nil {
		return nil, err
	}
	result, err := run(ctx, s, options)
	if err == nil && len(result.Cards)+len(result.Findings) == 0 && hasNothingToCompare(ctx, s) {
		return scanEverything(ctx, w, options)
	}
	if err == nil {
		err = checkCount(result, w.Paths, options)
	}
	if options.Policy.From != "" {
		err = weighProposal(ctx, s, options, result, err)
	} else if err == nil && options.Staged && result.Verdict == scan.Fail {
		result.Notes = append(result.Notes, adviseStaging(ctx, s, options, result)...)
	}
	if err != nil {
		return nil, err
	}
	return result, nil
}

// hasNothingToCompare reports whether --changed is run on the base itself, or with no base on a clean tree.
func hasNothingToCompare(ctx context.Context, s *scan.Selection) bool {
	if !s.Scope.Changed || s.Scope.Staged {
		return false
	}
	if s.History.Base == "" {
		return len(s.History.Changed) == 0
	}
	head, _ := s.Workspace.Repo.HeadCommit(ctx) // in doubt, everything is checked
	return head == "" || head == s.History.Commit
}

func scanEverything(ctx context.Context, w *workspace.Workspace, options Options) (*scan.Result, error) {
	options.Changed, options.AllowEmpty, options.Base = false, true, cmp.Or(options.Base, "HEAD")
	if len(options.Paths) == 0 {
		options.Paths = []string{w.Paths.Root}
	}
	result, err := Scan(ctx, w, options)
	if err == nil {
		result.Notes = append(result.Notes, "there is no change to compare with "+safetext.Printable(options.Base)+
			", so every card was checked")
	}
	return result, err
}

func run(ctx context.Context, s *scan.Selection, options Options) (*scan.Result, error) {
	judging := scan.Options{Digests: options.Digests, Progress: options.Progress}
	if options.Pinned != "" {
		data, err := s.Scope.Workdir.Read(s.Now.Files, options.Pinned, pin.MaxSize)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", safetext.Printable(options.Pinned), err)
		}
		path, _ := s.Scope.Workdir.FromRoot(options.Pinned)
		judging.Pinned = rules.ParsePin(path, data)
	}
	return scan.Run(ctx, s, judging)
}

// checkCount refuses a scan that would pass because it looked at nothing, or at more than was meant.
func checkCount(result *scan.Result, paths workdir.Paths, options Options) error {
	mayBeEmpty := options.AllowEmpty || options.OnlyAffected() || result.Verdict == scan.Fail
	switch {
	case len(result.Cards) == 0 && !mayBeEmpty:
		return snapshot.NoCardsError(uncheckedOf(result, paths))
	case len(result.Cards) != 1 && options.Pinned != "":
		return errors.New("a named pin is compared with one card; name the card")
	}
	return nil
}

// uncheckedRule reports the cards that no scan checks.
const uncheckedRule = "CARD-034"

// uncheckedOf lists, in words, the cards and the submodules that the scan could not check.
func uncheckedOf(r *scan.Result, paths workdir.Paths) []string {
	var unchecked []string
	for _, f := range r.Findings {
		if f.Rule == uncheckedRule {
			unchecked = append(unchecked, paths.Show(f.Path)+": "+f.Message)
		}
	}
	for _, note := range r.Notes {
		if strings.HasSuffix(note, scan.CardsNotChecked) {
			unchecked = append(unchecked, note)
		}
	}
	return unchecked
}
