package rules

import (
	"fmt"
	"slices"
	"strings"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/jsontree"
)

var wrongType = Rule{
	ID: "CARD-015", Name: "wrong-type", Severity: High,
	Summary:      "A value has the wrong JSON type, a scheme's type is unknown, or a 1.0 scheme has two OAuth flows.",
	Why:          "Typed clients fail on the whole card. `null` in an optional field is fine.",
	Remedy:       "write the value as the spec has it",
	FalseAlarms:  "None known.",
	Bad:          `"capabilities": {"streaming": "True"}`,
	Good:         `"capabilities": {"streaming": true}`,
	supersededBy: []*Rule{&mixedGeneration},
	run: func(p *pass) {
		for _, issue := range p.tree.Issues {
			switch issue.Problem {
			case a2a.WrongType:
				p.reportWrongType(issue.Node, issue.Shape.Kind)
			case a2a.BadChoice:
				p.reportBadChoice(issue.Node, issue.Shape.Enum)
			default:
			}
		}
		for _, scheme := range schemes.Of(p) {
			p.checkSchemeType(scheme)
		}
	},
}

func (p *pass) reportWrongType(value *jsontree.Node, want jsontree.Kind) {
	n := note{
		at: value, about: spots(value), proof: byShape, edits: p.retype(value, want), help: "make it " + want.String(),
		message: fmt.Sprintf("%s is %s where the spec has %s; typed clients fail on the card",
			p.label(value), value.Kind, want),
	}
	if p.inLooseAuthentication(value) {
		n.standIns = []standIn{{&mixedGeneration, p.root.Get("authentication")}}
	}
	p.report(n)
}

func (p *pass) reportBadChoice(value *jsontree.Node, choices []string) {
	n := note{
		at: value, about: spots(value), help: "use one of " + strings.Join(choices, ", "),
		message: fmt.Sprintf("%s is %s, which clients do not know", p.label(value), p.quote(value.Text)),
	}
	if plain := strings.ToLower(strings.TrimSpace(value.Text)); slices.Contains(choices, plain) {
		n.edits = p.replaceWith(value, plain)
	}
	p.report(n)
}

// retype fixes the wrong types that have one reading.
func (p *pass) retype(n *jsontree.Node, want jsontree.Kind) []jsontree.Edit {
	word := strings.ToLower(strings.TrimSpace(n.Str()))
	if want == jsontree.Bool && (word == "true" || word == "false") {
		return []jsontree.Edit{p.tree.Replace(n, jsontree.NewLiteral(jsontree.Bool, word))}
	}
	if want != jsontree.String || n.Kind != jsontree.Number {
		return nil
	}
	// A version of A2A that does not exist is only a hint as text, so that fix would hide the fault.
	version, _ := a2a.VersionOf(n)
	if n.Name() == "version" || n.Name() == "protocolVersion" && isKnownVersion(version) {
		return p.replaceWith(n, n.Text)
	}
	return nil
}

func (p *pass) checkSchemeType(scheme a2a.Scheme) {
	name := scheme.Node.Field("type")
	n := note{at: name}
	switch bodies := scheme.Bodies; {
	case len(bodies) == 0 && name.Str() != "":
		n.message = p.quote(name.Text) + " is no type of security scheme; clients fail on the card"
		n.help = "use one of " + p.schemeKinds()
	case len(bodies) == 0:
		return
	case bodies[0].Form == a2a.Typed && name.Text != bodies[0].Type.Type:
		meant := bodies[0].Type.Type
		n.message = fmt.Sprintf("%s is a near miss of the scheme type %q; clients fail on the card",
			p.quote(name.Text), meant)
		n.help = fmt.Sprintf("write %q", meant)
		n.edits = p.replaceWith(name, meant)
	case len(bodies) > 1 && bodies[1].Form == a2a.Wrapped:
		n.at = scheme.Node
		n.message = p.label(n.at) + " is two kinds of scheme at once; clients fail on the card"
		n.help = "declare one scheme for each kind"
	case bodies[0].Form == a2a.Wrapped && len(bodies[0].Flows()) > 1:
		n.at = bodies[0].Node.Field("flows")
		n.message = p.label(n.at) + " has several flows where 1.0 allows one; clients fail on the card or keep only one"
		n.help = "declare one scheme for each flow"
	default:
		return
	}
	n.about = spots(n.at)
	p.report(n)
}
