package rules

import (
	"cmp"
	"fmt"
	"strings"

	"cardscan/rules/internal/custom"
	"cardscan/rules/internal/jsontree"
	"cardscan/rules/safetext"
)

// Custom describes a rule of the user's own. It reads nothing but the card, and its work on one card is limited.
type Custom struct {
	ID       string
	Severity Severity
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

// Rule makes the rule, for [RuleSet.With]. An error is a [CustomError].
func (c Custom) Rule() (Rule, error) {
	path, err := custom.ParsePath(c.Given)
	if err != nil {
		return Rule{}, CustomError{"given", err}
	}
	schema, err := custom.ParseSchema(c.Schema)
	if err != nil {
		return Rule{}, CustomError{"schema", err}
	}
	given := safetext.Printable(c.Given)
	message := safetext.Printable(strings.Join(strings.Fields(c.Message), " "))
	message = cmp.Or(message, "A value at "+given+" does not meet the rule's schema.")
	return Rule{
		ID: c.ID, Name: c.ID, Severity: c.Severity,
		Summary: message,
		Why: "This is a custom rule from the config. Each value at `" + given + "` must meet the JSON Schema `" +
			safetext.Printable(string(c.Schema)) + "`.",
		Remedy: "change the value so that it meets the rule's JSON Schema",
		run: func(p *pass) {
			if c.AppliesTo == nil || c.AppliesTo(p.Path, p.Card.Anchor()) {
				reportOutcome(p, customDocument.Of(p).Check(path, schema))
			}
		},
	}, nil
}

var customDocument = Result[*custom.Document]{Compute: func(p *pass) *custom.Document {
	return custom.NewDocument(p.root)
}}

func reportOutcome(p *pass, outcome custom.Outcome) {
	for _, value := range outcome.Failed {
		p.report(note{
			at: value, proof: byRule, cause: customCause(value),
			message: strings.TrimSuffix(p.rule.Summary, "."),
			details: describeValue(p, value),
		})
	}
	for _, value := range outcome.Unknown {
		p.cannotCheck("this rule", value)
	}
	if outcome.TooCostly {
		p.report(note{
			at: p.root, proof: byRule, cause: "too costly " + p.Card.Digest(),
			message: "this rule is past its limit of work on this card, so the card is not fully checked",
			help:    `make the rule's "given" narrower or its schema simpler, or make the card smaller`,
		})
	}
}

// customCause is empty for a scalar, whose fingerprint then follows its value.
// A list or an object is known by a hash, so that findings do not keep copies of the card.
func customCause(value *jsontree.Node) string {
	if len(value.Items) == 0 {
		return ""
	}
	return identify(jsontree.Canonical(value)).String()
}

func describeValue(p *pass, value *jsontree.Node) []string {
	switch {
	case value.Parent == nil:
		return nil
	case value.Is(jsontree.String):
		return []string{p.label(value) + " is " + p.quote(value.Text)}
	}
	return []string{"at " + p.label(value)}
}
