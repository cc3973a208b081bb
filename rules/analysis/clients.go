package analysis

import (
	"slices"
	"strings"

	"cardscan/rules/card"
	"cardscan/rules/internal/clients"
	"cardscan/rules/internal/jsontree"
)

// Spot is a place in a card that both a finding and a client's problem can be about.
// A member is known by its object and its name, so that it is the same spot when it is absent, empty or misspelt.
type Spot struct {
	Node  *jsontree.Node
	Field string
}

func spotOf(n *jsontree.Node) Spot {
	if n != nil && n.Parent.Is(jsontree.Object) {
		return Spot{n.Parent, n.Name()}
	}
	return Spot{Node: n}
}

func spotOfCause(cause clients.Cause) Spot {
	if cause.Fault == clients.Missing {
		return Spot{cause.Node, cause.Name}
	}
	return spotOf(cause.Node)
}

// FieldSpot is the spot of an object's field, be it there or not, for [Note.About].
func FieldSpot(object *jsontree.Node, field string) []Spot { return []Spot{{object, field}} }

// Spots is for [Note.About].
func Spots(values ...*jsontree.Node) []Spot {
	list := make([]Spot, len(values))
	for i, value := range values {
		list[i] = spotOf(value)
	}
	return list
}

// trouble is what a spot does to one client.
type trouble struct {
	client string
	stops  bool
}

// Verdicts is what each official client does with the card. A card with no findings does not need it.
var Verdicts = Result[[]clients.Verdict]{Compute: func(p *Pass) []clients.Verdict { return clients.Judge(p.Tree) }}

// troubled lists the clients that each spot troubles. A client that the card's generation rules out is left out
// everywhere else, since no other change would help it.
var troubled = Result[map[Spot][]trouble]{Compute: func(p *Pass) map[Spot][]trouble {
	bySpot := map[Spot][]trouble{}
	for _, v := range Verdicts.Of(p) {
		problems := v.Problems
		if !v.Client.MadeFor(p.Tree.Generation) {
			problems = ChiefProblems(v)
		}
		for _, problem := range problems {
			at := spotOfCause(problem.Cause)
			stops := problem.Stops || problem.Fault == clients.BadAddress
			bySpot[at] = append(bySpot[at], trouble{v.Client.ID, stops})
		}
	}
	return bySpot
}}

// ChiefProblems returns a client's problems. If it does not find the field that has the address in its own generation,
// that is the only one: the others follow from it, or wait for it.
func ChiefProblems(v clients.Verdict) []clients.Problem {
	for i, problem := range v.Problems {
		at := spotOfCause(problem.Cause)
		if at.Node != nil && at.Node.Parent == nil && (at.Field == "url" || at.Field == "supportedInterfaces") {
			return v.Problems[i : i+1]
		}
	}
	return v.Problems
}

// clientsNotice ends the message of a finding with the clients that it affects. It is empty if there are none.
func (p *Pass) clientsNotice(about []Spot) string {
	if len(about) == 0 {
		return ""
	}
	var stopped, misled []string
	for _, client := range clients.All() {
		has := func(stops bool) bool {
			return slices.ContainsFunc(about, func(at Spot) bool {
				return slices.Contains(troubled.Of(p)[at], trouble{client.ID, stops})
			})
		}
		if has(true) {
			stopped = append(stopped, client.ID)
		} else if has(false) {
			misled = append(misled, client.ID)
		}
	}
	var parts []string
	if len(stopped) > 0 {
		parts = append(parts, "stops "+card.NameClients(stopped))
	}
	if len(misled) > 0 {
		parts = append(parts, "misleads "+card.NameClients(misled))
	}
	if len(parts) == 0 {
		return ""
	}
	return " (" + strings.Join(parts, "; ") + ")"
}

// Explains returns the level of the most severe finding so far about a client's problem, or zero.
func (p *Pass) Explains(problem clients.Problem) Severity {
	return p.explained[spotOfCause(problem.Cause)]
}
