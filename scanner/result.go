package scanner

import (
	"cmp"
	"path/filepath"
	"slices"

	"cardscan/rules"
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

	Ignored, Baselined int      // findings that would have been reported
	Notes              []string // printable advice about the run

	root, dir string
}

// CardResult is what a scan learnt of one file.
type CardResult struct {
	Path       string
	Generation string // "1.0", "dual", "0.3", "0.2", "0.1" or "none"
	Digest     string // empty for an unreadable card, and unless Options.Digests is set
	Pin        string // "match", "mismatch" or "none"
	Signature  string // "none", "unchecked", "verified", "partial" or "invalid"
}

// Omission counts the findings past the 100 that one rule shows for one card.
type Omission struct {
	Path, Rule string
	Severity   rules.Severity
	Count      int
}

// Local returns a path of the result as it is reached from Options.Dir.
func (r *Result) Local(path string) string { return localPath(r.root, r.dir, path) }

func localPath(root, dir, path string) string {
	if root == dir || path == stdinName {
		return filepath.FromSlash(path)
	}
	absolute := filepath.Join(root, filepath.FromSlash(path))
	if relative, err := filepath.Rel(dir, absolute); err == nil {
		return relative
	}
	return absolute
}

func (w *workspace) result(outcomes []*outcome, stale []rules.Finding) *Result {
	r := &Result{Verdict: Pass, Block: w.block, Cards: make([]CardResult, 0, len(outcomes)), root: w.root, dir: w.dir}
	count := len(stale)
	for _, o := range outcomes {
		count += len(o.findings)
	}
	r.Findings = append(make([]rules.Finding, 0, count), stale...)
	for _, o := range outcomes {
		r.Cards, r.Findings, r.Omitted = append(r.Cards, o.card), append(r.Findings, o.findings...), append(r.Omitted, o.omitted...)
		r.Ignored, r.Baselined, o.findings = r.Ignored+o.ignored, r.Baselined+o.baselined, nil
	}
	if len(stale) > 0 { // the rest is in order already
		slices.SortStableFunc(r.Findings, compareFindings)
	}
	if slices.ContainsFunc(r.Findings, func(f rules.Finding) bool { return f.Severity >= w.block }) {
		r.Verdict = Fail
	} else if len(r.Findings) > 0 {
		r.Verdict = Warn
	}
	return r
}

func compareFindings(a, b rules.Finding) int {
	return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(b.Severity, a.Severity), cmp.Compare(a.Rule, b.Rule),
		cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
}
