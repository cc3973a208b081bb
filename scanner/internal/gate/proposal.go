package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"cardscan/rules"
	"cardscan/rules/analysis"
	"cardscan/rules/checks"
	"cardscan/rules/safetext"
	"cardscan/scanner/internal/policy"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/scan"
	"cardscan/scanner/internal/snapshot"
)

// weighProposal completes a scan whose policy came from a revision, if the tree has a policy of its own.
//
// That policy cannot excuse anything in its own pull request. But it will be in force once the change is merged,
// so what would block then blocks now.
func weighProposal(ctx context.Context, s *scan.Selection, result *scan.Result, scanErr error) error {
	inForce := s.Now.Policy
	if inForce.IsCurrent(s.Now.Files, s.Workspace.Paths) {
		return scanErr
	}
	if errors.Is(scanErr, snapshot.ErrNoCards) {
		return &policy.Error{
			Path: inForce.ConfigPath, Message: scanErr.Error(), Revision: s.Request.Policy.From, Err: scanErr,
		}
	}
	if scanErr != nil {
		return scanErr
	}
	if result.Verdict == scan.Fail {
		result.Notes = append(result.Notes, sayWherePolicyCameFrom(inForce, s.Request.Policy.From))
	}
	if s.History == nil {
		return nil
	}
	proposes, err := s.History.TouchesAny(inForce.Files())
	if err != nil || !proposes {
		return err
	}
	err = addFindingsOnceMerged(ctx, s, result)
	scan.Collect(result, nil)
	return err
}

func sayWherePolicyCameFrom(inForce *policy.Policy, revision string) string {
	origin := "the config, baseline and keys are those of " + safetext.Printable(revision)
	if !inForce.HasConfig {
		origin += ", which has no config"
	}
	return origin + ", and the tree has others; merge those first in a change of their own, " +
		"or review them and judge this change with --policy-from HEAD"
}

// addFindingsOnceMerged scans the tree again by its own policy, as CI will after the merge.
func addFindingsOnceMerged(ctx context.Context, s *scan.Selection, result *scan.Result) error {
	request := s.Request
	if slices.Contains(request.Paths, snapshot.StdinArg) {
		return nil
	}
	request.Policy.From, request.Changed, request.Digests, request.Progress = "", false, false, nil
	if !request.Staged {
		request.Base = ""
	}
	merged, scanErr := Scan(ctx, s.Workspace, request)
	if err := ctx.Err(); err != nil {
		return err
	}
	unguarded, err := unguardedOnceMerged(s)
	if err != nil {
		return err
	}
	scan.Collect(result, scan.JudgeTree(s.Now.Policy, analysis.Tree{Mistakes: unguarded}, nil))
	if scanErr != nil {
		result.Findings = append(result.Findings, noScanOnceMerged(s.Now.Policy, scanErr))
		return nil
	}

	blocksNow := map[string]bool{}
	for _, f := range result.Findings {
		blocksNow[f.Fingerprint] = result.Blocks(f)
	}
	for _, f := range merged.Findings {
		if !merged.Blocks(f) || blocksNow[f.Fingerprint] {
			continue
		}
		blocksNow[f.Fingerprint] = true
		f.Severity = max(f.Severity, min(result.Block, rules.High))
		f.Message = "once this change's own config, baseline and keys are merged, this blocks: " + f.Message
		result.Findings = append(result.Findings, f)
	}
	result.Findings = slices.DeleteFunc(result.Findings, func(f rules.Finding) bool {
		return blocksNow[f.Fingerprint] && !result.Blocks(f) && result.Block <= rules.High // it is said twice
	})
	for _, rule := range merged.Rules {
		if !slices.ContainsFunc(result.Rules, func(other rules.Rule) bool { return other.ID == rule.ID }) {
			result.Rules = append(result.Rules, rule)
		}
	}
	return nil
}

// noScanOnceMerged blocks whatever the policy says about its rule: after the merge, every scan would fail.
func noScanOnceMerged(inForce *policy.Policy, cause error) (finding rules.Finding) {
	mistake := analysis.ConfigMistake{
		Path:    inForce.ConfigPath,
		Message: "once this change is merged, no scan will run: " + cause.Error(),
	}
	if fault := new(policy.Error); errors.As(cause, &fault) {
		mistake.Path = fault.Path
		mistake.Line = fault.Line
	}
	tree := analysis.Tree{Mistakes: []analysis.ConfigMistake{mistake}}
	checks.Builtin().CheckTree(tree, func(f rules.Finding) { finding = f })
	finding.Severity = rules.High
	finding.Help = "fix that before the merge"
	return finding
}

// unguardedOnceMerged names the pinned cards that the tree's own configuration would part from their pins.
func unguardedOnceMerged(s *scan.Selection) ([]analysis.ConfigMistake, error) {
	now, before, own := s.Now, s.History.Before, s.Workspace.ConfigIn(s.Now.Files, s.Request.Policy)
	if own == nil || own.SameConfig(now.Policy) || own.SameConfig(before.Policy) {
		return nil, nil
	}
	merged := snapshot.New(now.Files, own)
	cards, err := pinnableCards(now)
	if err != nil {
		return nil, err
	}
	var mistakes []analysis.ConfigMistake
	for _, id := range cards {
		if !before.Watches(id.Path) {
			continue
		}
		pin, pinErr := now.Guard(id)
		next, nextErr := merged.Guard(id)
		if err := cmp.Or(pinErr, nextErr); err != nil {
			return nil, err
		}
		if pin != nil && (next == nil || next.Digest != pin.Digest) {
			message := fmt.Sprintf("once this change is merged, the pin %s will no longer guard %s",
				safetext.Quote(pin.Path), safetext.Quote(id.String()))
			mistakes = append(mistakes, analysis.ConfigMistake{Path: now.Policy.ConfigPath, Message: message})
		}
	}
	return mistakes, nil
}

// pinnableCards lists the JSON cards of the whole root, and the cards in code that have a pin.
func pinnableCards(s *snapshot.Snapshot) ([]reader.ID, error) {
	files, filesErr := s.Documents.Paths(s.MayBeJSONCard)
	pins, pinsErr := s.ListedPins()
	if err := cmp.Or(filesErr, pinsErr); err != nil {
		return nil, err
	}
	inCode, err := s.CodeCardsOf(pins)
	var cards []reader.ID
	slices.Sort(files)
	for _, file := range files {
		cards = append(cards, reader.ID{Path: file})
	}
	slices.Sort(pins)
	for _, pin := range pins {
		if id, found := inCode[pin]; found {
			cards = append(cards, id)
		}
	}
	return cards, err
}
