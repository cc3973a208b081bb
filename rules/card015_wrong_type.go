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
			switch n := issue.Node; issue.Problem {
			case a2a.WrongType:
				found := note{at: n, proof: byShape, edits: p.retype(n, issue.Shape), help: "make it " + issue.Shape.Kind.String(),
					message: fmt.Sprintf("%s is %s where the spec has %s; typed clients fail on the card", p.label(n), n.Kind, issue.Shape.Kind)}
				if p.inLooseAuthentication(n) {
					found.standIns = []standIn{{&mixedGeneration, p.root.Get("authentication")}}
				}
				p.report(found)
			case a2a.BadChoice:
				found := note{at: n, help: "use one of " + strings.Join(issue.Shape.Enum, ", "),
					message: fmt.Sprintf("%s is %s, which clients do not know", p.label(n), p.quote(n.Text))}
				if plain := strings.ToLower(strings.TrimSpace(n.Text)); slices.Contains(issue.Shape.Enum, plain) {
					found.edits = p.replaceWith(n, plain)
				}
				p.report(found)
			default:
			}
		}
		for _, scheme := range p.schemes {
			p.checkSchemeType(scheme)
		}
	},
}

// retype mends the wrong types that have one reading.
func (p *pass) retype(n *jsontree.Node, want *a2a.Shape) []jsontree.Edit {
	var value *jsontree.Node
	switch word := strings.ToLower(strings.TrimSpace(n.Str())); {
	case want.Kind == jsontree.Bool && (word == "true" || word == "false"):
		value = jsontree.NewLiteral(jsontree.Bool, word)
	case want.Kind == jsontree.String && n.Kind == jsontree.Number && strings.HasSuffix(strings.ToLower(n.Name()), "version"):
		value = jsontree.NewString(n.Text)
	default:
		return nil
	}
	return []jsontree.Edit{p.tree.Replace(n, value)}
}

func (p *pass) checkSchemeType(scheme a2a.Scheme) {
	name := scheme.Node.Field("type")
	switch bodies := scheme.Bodies; {
	case len(bodies) == 0 && name.Str() != "":
		p.report(note{at: name, help: "use one of " + p.schemeKinds(),
			message: fmt.Sprintf("%s is no type of security scheme; clients fail on the card", p.quote(name.Text))})
	case len(bodies) == 0:
	case bodies[0].Form == a2a.Typed && name.Text != bodies[0].Type.Type:
		p.report(note{at: name, edits: p.replaceWith(name, bodies[0].Type.Type), help: fmt.Sprintf("write %q", bodies[0].Type.Type),
			message: fmt.Sprintf("%s is a near miss of the scheme type %q; clients fail on the card", p.quote(name.Text), bodies[0].Type.Type)})
	case len(bodies) > 1 && bodies[1].Form == a2a.Wrapped:
		p.report(note{at: scheme.Node, help: "declare one scheme for each kind",
			message: p.label(scheme.Node) + " is two kinds of scheme at once; clients fail on the card"})
	case bodies[0].Form == a2a.Wrapped && len(bodies[0].Flows()) > 1:
		flows := bodies[0].Node.Field("flows")
		p.report(note{at: flows, help: "declare one scheme for each flow",
			message: p.label(flows) + " has several flows where 1.0 allows one; clients fail on the card or keep only one"})
	}
}
