package checks

import (
	"cmp"
	"fmt"
	"strings"

	"cardscan/rules/analysis"
	"cardscan/rules/card"
	"cardscan/rules/internal/custom"
	"cardscan/rules/internal/jsontree"
	"cardscan/rules/safetext"
)

// Custom describes a rule of the user's own. It reads nothing but the card, and its work on one card is limited.
type Custom struct {
	ID       string
	Severity analysis.Severity
	Given    string // a JSONPath (RFC 9535) that picks values from the card, as it is written
	Schema   []byte // a JSON Schema 2020-12, in JSON, that each of them must meet
	Message  string // may be empty

	// AppliesTo chooses the cards to check. The anchor is "" for a JSON card. If it is nil, all are checked.
	AppliesTo func(path, anchor string) bool
}

// CustomError says which part of a [Custom] is wrong.
type CustomError struct {
	Part string // "given" or "schema"
	Err  error
}

func (e CustomError) Error() string { return fmt.Sprintf("bad %s: %v", e.Part, e.Err) }

// Rule makes the rule, for [analysis.Set.With]. An error is a [CustomError].
func (c Custom) Rule() (analysis.Rule, error) {
	path, err := custom.ParsePath(c.Given)
	if err != nil {
		return analysis.Rule{}, CustomError{"given", err}
	}
	schema, err := custom.ParseSchema(c.Schema)
	if err != nil {
		return analysis.Rule{}, CustomError{"schema", err}
	}
	given := safetext.Printable(c.Given)
	message := safetext.Printable(strings.Join(strings.Fields(c.Message), " "))
	message = cmp.Or(message, "A value at "+given+" does not meet the rule's schema.")
	return analysis.Rule{
		ID: c.ID, Severity: c.Severity,
		Summary: message,
		Why: "This is a custom rule from the config. Each value at `" + given + "` must meet the JSON Schema `" +
			safetext.Printable(string(c.Schema)) + "`.",
		Remedy: "change the value so that it meets the rule's JSON Schema",
		Run: func(p *analysis.Pass) {
			if c.AppliesTo == nil || c.AppliesTo(p.Path, p.Card.Anchor()) {
				reportOutcome(p, customDocument.Of(p).Check(path, schema))
			}
		},
	}, nil
}

var customDocument = analysis.Result[*custom.Document]{Compute: func(p *analysis.Pass) *custom.Document {
	return custom.NewDocument(p.Root)
}}

func reportOutcome(p *analysis.Pass, outcome custom.Outcome) {
	for _, value := range outcome.Failed {
		p.Report(analysis.Note{
			At: value, Proof: analysis.ByRule, Cause: customCause(value),
			Message: strings.TrimSuffix(p.Rule.Summary, "."),
			Details: describeValue(p, value),
		})
	}
	for _, value := range outcome.Unknown {
		cannotCheck(p, "this rule", value)
	}
	if outcome.TooCostly {
		p.Report(analysis.Note{
			At: p.Root, Proof: analysis.ByRule, Cause: "too costly " + p.Card.Digest(),
			Message: "this rule is past its limit of work on this card, so the card is not fully checked",
			Help:    `make the rule's "given" narrower or its schema simpler, or make the card smaller`,
		})
	}
}

// customCause is empty for a scalar, whose fingerprint then follows its value.
// A list or an object is known by a hash, so that findings do not keep copies of the card.
func customCause(value *jsontree.Node) string {
	if len(value.Items) == 0 {
		return ""
	}
	return analysis.Identify(jsontree.Canonical(value)).String()
}

func describeValue(p *analysis.Pass, value *jsontree.Node) []string {
	switch {
	case value.Parent == nil:
		return nil
	case value.Is(jsontree.String):
		return []string{p.Label(value) + " is " + p.Quote(card.Shown(value).Text)}
	}
	return []string{"at " + p.Label(value)}
}
