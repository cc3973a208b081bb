// Package gate gives a verdict. It also makes the second scans that only serve advice.
package gate

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"cardscan/rules/safetext"
	"cardscan/scanner/internal/scan"
	"cardscan/scanner/internal/snapshot"
	"cardscan/scanner/internal/workdir"
	"cardscan/scanner/internal/workspace"
)

// Scan checks the selected cards. An error means that there is no verdict.
func Scan(ctx context.Context, w *workspace.Workspace, request scan.Request) (*scan.Result, error) {
	s, err := scan.Select(ctx, w, request)
	if err != nil {
		return nil, err
	}
	result, err := scan.Run(ctx, s)
	if err == nil && len(result.Cards)+len(result.Findings) == 0 && hasNothingToCompare(ctx, s) {
		return scanEverything(ctx, w, request)
	}
	if err == nil {
		err = checkCount(s, result)
	}
	if request.Policy.From != "" {
		err = weighProposal(ctx, s, result, err)
	} else if err == nil && request.Staged && result.Verdict == scan.Fail {
		result.Notes = append(result.Notes, adviseStaging(ctx, s, result)...)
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

func scanEverything(ctx context.Context, w *workspace.Workspace, request scan.Request) (*scan.Result, error) {
	request.Changed, request.AllowEmpty, request.Base = false, true, cmp.Or(request.Base, "HEAD")
	if len(request.Paths) == 0 {
		request.Paths = []string{w.Paths.Root}
	}
	result, err := Scan(ctx, w, request)
	if err == nil {
		result.Notes = append(result.Notes, "there is no change to compare with "+safetext.Printable(request.Base)+
			", so every card was checked")
	}
	return result, err
}

// checkCount refuses a scan that would pass because it looked at nothing, or at more than was meant.
func checkCount(s *scan.Selection, result *scan.Result) error {
	mayBeEmpty := s.Request.AllowEmpty || s.Request.OnlyAffected() || result.Verdict == scan.Fail
	switch {
	case len(result.Cards) == 0 && !mayBeEmpty:
		return snapshot.NoCardsError(uncheckedOf(result, s.Workspace.Paths))
	case len(result.Cards) != 1 && s.Request.Pinned != "":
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
