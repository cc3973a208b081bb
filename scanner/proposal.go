package scanner

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"cardscan/rules"
	"cardscan/rules/safetext"
	"cardscan/scanner/internal/policy"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/source"
)

// weighProposal completes a scan whose policy came from a revision, if the tree has a policy of its own.
//
// That policy cannot excuse anything in its own pull request. But it will be in force once the change is merged,
// so what would block then blocks now.
func (s *Session) weighProposal(ctx context.Context, j *job, result *Result, scanErr error) (*Result, error) {
	inForce := j.now.policy
	if inForce.IsCurrent(j.now.files, s.paths) {
		return orError(result, scanErr)
	}
	if errors.Is(scanErr, ErrNoCards) {
		return nil, &PolicyError{
			Path: inForce.ConfigPath, Message: scanErr.Error(), Revision: s.options.PolicyFrom, Err: scanErr,
		}
	}
	if scanErr != nil {
		return nil, scanErr
	}
	if result.Verdict == Fail {
		result.Notes = append(result.Notes, s.sayWherePolicyCameFrom(inForce))
	}
	if j.history == nil {
		return result, nil
	}
	proposes, err := j.history.touchesAny(inForce.Files())
	if err != nil || !proposes {
		return orError(result, err)
	}
	if err := s.addFindingsOnceMerged(ctx, j, result); err != nil {
		return nil, err
	}
	slices.SortStableFunc(result.Findings, policy.CompareFindings)
	result.settle()
	return result, nil
}

func orError(result *Result, err error) (*Result, error) {
	if err != nil {
		return nil, err
	}
	return result, nil
}

func (s *Session) sayWherePolicyCameFrom(inForce *policy.Policy) string {
	origin := "the config, baseline and keys are those of " + safetext.Printable(s.options.PolicyFrom)
	if !inForce.HasConfig {
		origin += ", which has no config"
	}
	return origin + ", and the tree has others; merge those first in a change of their own, " +
		"or review them and judge this change with --policy-from HEAD"
}

// addFindingsOnceMerged scans the tree again by its own policy, as CI will after the merge.
func (s *Session) addFindingsOnceMerged(ctx context.Context, j *job, result *Result) error {
	options := j.options
	options.PolicyFrom = ""
	options.Progress = nil
	options.Digests = false
	options.Changed = false
	if !options.Staged {
		options.Base = ""
	}
	if slices.Contains(options.Paths, stdinArg) {
		return nil
	}
	merged, scanErr := s.with(options).Scan(ctx)
	if err := ctx.Err(); err != nil {
		return err
	}
	unguarded, err := s.unguardedOnceMerged(ctx, j)
	if err != nil {
		return err
	}
	for _, o := range j.judgeTree(rules.Tree{Mistakes: unguarded}, nil) {
		result.add(o)
	}
	if scanErr != nil {
		result.Findings = append(result.Findings, noScanOnceMerged(j.now.policy, scanErr))
		return nil
	}

	blocksNow := map[string]bool{}
	for _, f := range result.Findings {
		blocksNow[f.Fingerprint] = result.blocks(f)
	}
	for _, f := range merged.Findings {
		if !merged.blocks(f) || blocksNow[f.Fingerprint] {
			continue
		}
		blocksNow[f.Fingerprint] = true
		f.Severity = max(f.Severity, min(result.Block, rules.High))
		f.Message = "once this change's own config, baseline and keys are merged, this blocks: " + f.Message
		result.Findings = append(result.Findings, f)
	}
	result.Findings = slices.DeleteFunc(result.Findings, func(f rules.Finding) bool {
		return blocksNow[f.Fingerprint] && !result.blocks(f) && result.Block <= rules.High // it is said twice
	})
	result.Rules = withRules(result.Rules, merged.Rules)
	return nil
}

func withRules(known, more []rules.Rule) []rules.Rule {
	for _, rule := range more {
		if !slices.ContainsFunc(known, func(other rules.Rule) bool { return other.ID == rule.ID }) {
			known = append(known, rule)
		}
	}
	return known
}

// noScanOnceMerged blocks whatever the policy says about its rule: after the merge, every scan would fail.
func noScanOnceMerged(inForce *policy.Policy, cause error) (finding rules.Finding) {
	mistake := rules.ConfigMistake{
		Path:    inForce.ConfigPath,
		Message: "once this change is merged, no scan will run: " + cause.Error(),
	}
	if fault := new(PolicyError); errors.As(cause, &fault) {
		mistake.Path = fault.Path
		mistake.Line = fault.Line
	}
	rules.Builtin().CheckTree(rules.Tree{Mistakes: []rules.ConfigMistake{mistake}}, func(f rules.Finding) { finding = f })
	finding.Severity = rules.High
	finding.Help = "fix that before the merge"
	return finding
}

// unguardedOnceMerged names the pinned cards that the tree's own configuration would part from their pins.
func (s *Session) unguardedOnceMerged(ctx context.Context, j *job) ([]rules.ConfigMistake, error) {
	now := j.now
	own := s.lenientConfig(now.files)
	if own == nil || own.SameConfig(now.policy) || own.SameConfig(j.history.before.policy) {
		return nil, nil
	}
	merged := newSnapshot(ctx, now.files, own, codeModeOf(own, s.options))
	cards, err := pinnableCards(now)
	if err != nil {
		return nil, err
	}
	var mistakes []rules.ConfigMistake
	for _, id := range cards {
		if j.history.before.target(id.Path).interest == noInterest {
			continue
		}
		pin, err := now.guard(id)
		if err != nil {
			return nil, err
		}
		next, err := merged.guard(id)
		if err != nil {
			return nil, err
		}
		if pin != nil && (next == nil || next.Digest != pin.Digest) {
			message := fmt.Sprintf("once this change is merged, the pin %s will no longer guard %s",
				safetext.Quote(pin.Path), safetext.Quote(id.String()))
			mistakes = append(mistakes, rules.ConfigMistake{Path: now.policy.ConfigPath, Message: message})
		}
	}
	return mistakes, nil
}

// pinnableCards lists the JSON cards of the whole root, and the cards in code that have a pin.
func pinnableCards(s *snapshot) ([]reader.ID, error) {
	files, err := s.documents.paths(func(file source.File) bool { return s.policy.IsCard(file.Path) })
	if err != nil {
		return nil, err
	}
	pins, err := s.listedPins()
	if err != nil {
		return nil, err
	}
	inCode, err := s.codeCardsOf(pins)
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
