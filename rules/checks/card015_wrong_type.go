package checks

import (
	"fmt"
	"slices"
	"strings"

	"cardscan/rules/analysis"
	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/jsontree"
)

var wrongType = analysis.Rule{
	ID: "CARD-015", Name: "wrong-type", Severity: analysis.High,
	Summary:     "A value has the wrong JSON type, a scheme's type is unknown, or a 1.0 scheme has two OAuth flows.",
	Why:         "Typed clients fail on the whole card. `null` in an optional field is fine.",
	Remedy:      "write the value as the spec has it",
	FalseAlarms: "None known.",
	Bad:         `"capabilities": {"streaming": "True"}`,
	Good:        `"capabilities": {"streaming": true}`,
	Run: func(p *analysis.Pass) {
		for _, issue := range p.Tree.Issues {
			switch issue.Problem {
			case a2a.WrongType:
				reportWrongType(p, issue.Node, issue.Shape.Kind)
			case a2a.BadChoice:
				reportBadChoice(p, issue.Node, issue.Shape.Enum)
			default:
			}
		}
		for _, scheme := range schemes.Of(p) {
			checkSchemeType(p, scheme)
		}
	},
}

func reportWrongType(p *analysis.Pass, value *jsontree.Node, want jsontree.Kind) {
	n := analysis.Note{
		At: value, About: analysis.Spots(value), Proof: analysis.ByShape,
		Edits: retype(p, value, want), Help: "make it " + want.String(),
		Message: fmt.Sprintf("%s is %s where the spec has %s; typed clients fail on the card",
			p.Label(value), value.Kind, want),
	}
	if inLooseAuthentication(p, value) {
		n.StandIns = []analysis.StandIn{{Rule: &mixedGeneration, At: p.Root.Get("authentication")}}
	}
	p.Report(n)
}

func reportBadChoice(p *analysis.Pass, value *jsontree.Node, choices []string) {
	n := analysis.Note{
		At: value, About: analysis.Spots(value), Help: "use one of " + strings.Join(choices, ", "),
		Message: fmt.Sprintf("%s is %s, which clients do not know", p.Label(value), p.Quote(value.Text)),
	}
	if plain := strings.ToLower(strings.TrimSpace(value.Text)); slices.Contains(choices, plain) {
		n.Edits = replaceWith(p, value, plain)
	}
	p.Report(n)
}

// retype fixes the wrong types that have one reading.
func retype(p *analysis.Pass, n *jsontree.Node, want jsontree.Kind) []jsontree.Edit {
	word := strings.ToLower(strings.TrimSpace(n.Str()))
	if want == jsontree.Bool && (word == "true" || word == "false") {
		return []jsontree.Edit{p.Tree.Replace(n, jsontree.NewLiteral(jsontree.Bool, word))}
	}
	if want != jsontree.String || n.Kind != jsontree.Number {
		return nil
	}
	// A version of A2A that does not exist is only a hint as text, so that fix would hide the fault.
	version, _ := a2a.VersionOf(n)
	if n.Name() == "version" || n.Name() == "protocolVersion" && isKnownVersion(version) {
		return replaceWith(p, n, n.Text)
	}
	return nil
}

func checkSchemeType(p *analysis.Pass, scheme a2a.Scheme) {
	name := scheme.Node.Field("type")
	n := analysis.Note{At: name}
	switch bodies := scheme.Bodies; {
	case len(bodies) == 0 && name.Str() != "":
		n.Message = p.Quote(name.Text) + " is no type of security scheme; clients fail on the card"
		n.Help = "use one of " + schemeKinds(p)
	case len(bodies) == 0:
		return
	case bodies[0].Form == a2a.Typed && name.Text != bodies[0].Type.Type:
		meant := bodies[0].Type.Type
		n.Message = fmt.Sprintf("%s is a near miss of the scheme type %q; clients fail on the card",
			p.Quote(name.Text), meant)
		n.Help = fmt.Sprintf("write %q", meant)
		n.Edits = replaceWith(p, name, meant)
	case len(bodies) > 1 && bodies[1].Form == a2a.Wrapped:
		n.At = scheme.Node
		n.Message = p.Label(n.At) + " is two kinds of scheme at once; clients fail on the card"
		n.Help = "declare one scheme for each kind"
	case bodies[0].Form == a2a.Wrapped && len(bodies[0].Flows()) > 1:
		n.At = bodies[0].Node.Field("flows")
		n.Message = p.Label(n.At) + " has several flows where 1.0 allows one; clients fail on the card or keep only one"
		n.Help = "declare one scheme for each flow"
	default:
		return
	}
	n.About = analysis.Spots(n.At)
	p.Report(n)
}
