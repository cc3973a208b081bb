package scan

import (
	"slices"

	"cardscan/rules"
	"cardscan/rules/card"
	"cardscan/scanner/internal/policy"
	"cardscan/scanner/internal/snapshot"
	"cardscan/scanner/internal/workdir"
)

// The verdicts.
const (
	Pass = "PASS" // nothing is reported
	Warn = "WARN" // findings, but none at the block level
	Fail = "FAIL"
)

// Result is the outcome of a scan. Its paths are relative to the root, with forward slashes.
type Result struct {
	Verdict  string
	Block    rules.Severity  // the level at which a finding fails the scan
	Cards    []CardResult    // by path
	Findings []rules.Finding // by path, level, rule and position; those that block have an Excerpt
	Omitted  []Omission
	Rules    []rules.Rule // every rule in force, custom ones included

	Ignored, Baselined int      // findings that would have been reported
	Notes              []string // printable advice about the run

	paths workdir.Paths
}

// CardResult is what a scan learnt of one card.
type CardResult struct {
	Path       string
	Generation string // rules.Generation10 and so on
	Digest     string // empty for an unreadable card, and unless Options.Digests is set
	Pin        string // rules.PinNone and so on
	Signature  string // rules.SignatureNone and so on

	ID       string   // the path, with #ANCHOR for a card in code
	Language string   // as card.LanguageOf names it
	Line     int      // where the card starts
	Outline  *Outline // nil unless Options.Digests is set

	NotChecked NotChecked
	Reads      []string           // the other files from which the cards of its source file are read
	Claims     []card.TestedClaim // nil unless its server was probed
}

// Outline says which agent a card is for. Its text has credentials masked, but is not escaped.
type Outline struct {
	Name    *string  // nil unless it is wholly known
	Skills  []string // the ids, in order; nil unless they are wholly known
	Unknown []string // the JSON pointers of the values that are not wholly known
}

func outlineOf(card *rules.Card) *Outline {
	outline := &Outline{Unknown: card.Unknown()}
	outline.Skills, _ = card.SkillIDs()
	if name, known := card.Name(); known {
		outline.Name = &name
	}
	return outline
}

// Omission counts the findings past the 100 that one rule shows for one card.
type Omission = policy.Omission

// Local returns a path of the result as it is reached from Options.Dir.
func (r *Result) Local(path string) string { return snapshot.LocalPath(r.paths, path) }

// Collect adds outcomes to a result, puts its findings in order and gives the verdict.
func Collect(r *Result, outcomes []*Outcome) {
	r.Cards = slices.Grow(r.Cards, len(outcomes))
	r.Findings = slices.Grow(r.Findings, CountFindings(outcomes))
	for _, o := range outcomes {
		if o.IsCard() {
			card := o.card
			card.ID, card.Pin, card.Signature = o.summary.ID, o.summary.Pin, o.summary.Signature
			r.Cards = append(r.Cards, card)
		}
		r.Findings = append(r.Findings, o.Findings...)
		r.Omitted = append(r.Omitted, o.Omitted...)
		r.Ignored += o.Ignored
		r.Baselined += o.Baselined
	}
	slices.SortStableFunc(r.Findings, policy.CompareFindings)
	switch {
	case slices.ContainsFunc(r.Findings, r.Blocks):
		r.Verdict = Fail
	case len(r.Findings) > 0:
		r.Verdict = Warn
	default:
		r.Verdict = Pass
	}
}

// Blocks reports whether a finding fails the scan.
func (r *Result) Blocks(f rules.Finding) bool { return f.Severity >= r.Block }
