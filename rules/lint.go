package rules

import (
	"cmp"
	"slices"

	"cardscan/rules/analysis"
	"cardscan/rules/checks"
)

// Options is what [Lint] checks a card against. The zero value runs the rules with their defaults.
type Options struct {
	Pin  *Pin  // if set, a card that differs from it does not pass
	Keys *Keys // if set, a card that none of them has signed does not pass
	Settings

	Path string // names the card in findings; may be empty
}

// Report is what [Lint] found.
type Report struct {
	Card      *Card
	Findings  []Finding // the most severe first
	Pin       string    // PinNone, PinMatch or PinMismatch
	Signature string    // SignatureNone, SignatureVerified and so on
}

// Passed reports whether no finding is HIGH.
func (r *Report) Passed() bool {
	return !slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Severity >= High })
}

// Lint checks the bytes of a JSON card with cardscan's own rules. It never fails: bytes that are not a card
// get a HIGH finding. Goroutines may call it at the same time, with the same Options.
func Lint(data []byte, options Options) *Report {
	report := &Report{Card: Parse(data)}
	in := analysis.Input{
		Path: options.Path, Card: report.Card, Settings: options.Settings,
		Pin: options.Pin, Keys: options.Keys,
	}
	summary := checks.Builtin().Check(in, func(f Finding) {
		f.Excerpt = f.ExcerptFrom(report.Card)
		report.Findings = append(report.Findings, f)
	})
	slices.SortStableFunc(report.Findings, func(a, b Finding) int { return cmp.Compare(b.Severity, a.Severity) })
	report.Pin = summary.Pin
	report.Signature = summary.Signature
	return report
}
