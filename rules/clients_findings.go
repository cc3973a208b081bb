package rules

import (
	"cmp"
	"slices"
	"strings"

	"cardscan/rules/internal/clients"
	"cardscan/rules/internal/jsontree"
)

// spot is a place in a card that both a finding and a client's problem can be about.
// A member is known by its object and its name, so that it is the same spot when it is absent, empty or misspelt.
type spot struct {
	node  *jsontree.Node
	field string
}

func spotOf(n *jsontree.Node) spot {
	if n != nil && n.Parent.Is(jsontree.Object) {
		return spot{n.Parent, n.Name()}
	}
	return spot{node: n}
}

func spotOfCause(cause clients.Cause) spot {
	if cause.Fault == clients.Missing {
		return spot{cause.Node, cause.Name}
	}
	return spotOf(cause.Node)
}

// spots is for note.about.
func spots(values ...*jsontree.Node) []spot {
	list := make([]spot, len(values))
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

// judged is what each official client does with the card. A card with no findings does not need it.
var judged = Result[[]clients.Verdict]{Compute: func(p *pass) []clients.Verdict { return clients.Judge(p.tree) }}

// troubled lists the clients that each spot troubles. A client that the card's generation rules out is left out
// everywhere else, since no other change would help it.
var troubled = Result[map[spot][]trouble]{Compute: func(p *pass) map[spot][]trouble {
	bySpot := map[spot][]trouble{}
	for _, v := range judged.Of(p) {
		problems := v.Problems
		if i := slices.IndexFunc(problems, isGenerationGap); i >= 0 && !v.Client.MadeFor(p.tree.Generation) {
			problems = problems[i : i+1]
		}
		for _, problem := range problems {
			at := spotOfCause(problem.Cause)
			stops := problem.Stops || problem.Fault == clients.BadAddress
			bySpot[at] = append(bySpot[at], trouble{v.Client.ID, stops})
		}
	}
	return bySpot
}}

// isGenerationGap reports whether a client does not find the field that has the address in its own generation.
func isGenerationGap(problem clients.Problem) bool {
	at := spotOfCause(problem.Cause)
	return at.node != nil && at.node.Parent == nil && (at.field == "url" || at.field == "supportedInterfaces")
}

// clientsNotice ends the message of a finding with the clients that it affects. It is empty if there are none.
func (p *pass) clientsNotice(about []spot) string {
	if len(about) == 0 {
		return ""
	}
	var stopped, misled []string
	for _, client := range clients.All() {
		has := func(stops bool) bool {
			return slices.ContainsFunc(about, func(at spot) bool {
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
		parts = append(parts, "stops "+nameClients(stopped))
	}
	if len(misled) > 0 {
		parts = append(parts, "misleads "+nameClients(misled))
	}
	if len(parts) == 0 {
		return ""
	}
	return " (" + strings.Join(parts, "; ") + ")"
}

func nameClients(ids []string) string {
	if len(ids) == len(clients.All()) {
		return "every official client"
	}
	return strings.Join(ids, ", ")
}

// noteExplained records that a finding, which the caller does not ignore, says what is wrong with some spots.
func (p *pass) noteExplained(f Finding, n note) {
	if len(n.about) == 0 {
		return
	}
	if p.explained == nil {
		p.explained = map[spot]Severity{}
	}
	for _, at := range n.about {
		p.explained[at] = max(p.explained[at], f.Severity)
	}
}

// explains returns the level of the most severe finding so far about a client's problem, or zero.
func (p *pass) explains(problem clients.Problem) Severity {
	return p.explained[spotOfCause(problem.Cause)]
}

// sharedCause is a cause with the clients that have it.
type sharedCause struct {
	clients.Cause
	stopped, misled []string
}

// groupByCause lists each cause of some verdicts once, in the order of the file.
func groupByCause(verdicts []clients.Verdict) []*sharedCause {
	var list []*sharedCause
	byCause := map[clients.Cause]*sharedCause{}
	for _, v := range verdicts {
		for _, problem := range v.Problems {
			shared := byCause[problem.Cause]
			if shared == nil {
				shared = &sharedCause{Cause: problem.Cause}
				byCause[problem.Cause] = shared
				list = append(list, shared)
			}
			if problem.Stops || problem.Fault == clients.BadAddress {
				shared.stopped = append(shared.stopped, v.Client.ID)
			} else {
				shared.misled = append(shared.misled, v.Client.ID)
			}
		}
	}
	slices.SortStableFunc(list, func(a, b *sharedCause) int {
		return cmp.Compare(a.Node.Span.Start, b.Node.Span.Start)
	})
	return list
}

// noteOnCause is a note about a client's cause. The effect ends its message.
func (p *pass) noteOnCause(cause clients.Cause, effect string) note {
	message, help := p.Card.describe(cause)
	n := note{
		at: cause.Node, message: message + "; " + effect, help: help, proof: byShape,
		cause: string(cause.Fault) + " " + cause.Name + " " + cause.Node.Str(),
	}
	if cause.Node.Implied() || cause.Node.Open() {
		n.proof = byRule // the verdict has allowed for what is not known
	}
	return n
}

// effect says what a cause does to its clients.
func (c *sharedCause) effect() string {
	var parts []string
	if len(c.stopped) > 0 {
		parts = append(parts, nameClients(c.stopped)+" cannot call the agent")
	}
	switch {
	case len(c.misled) == 0:
	case c.Fault == clients.WrongWire || c.Fault == clients.WrongBinding:
		parts = append(parts, "the server will not understand "+nameClients(c.misled))
	default:
		parts = append(parts, nameClients(c.misled)+" will not see how to authenticate")
	}
	return strings.Join(parts, ", and ")
}

// lostClients returns the verdicts of the clients that could call a card before, and cannot now.
func lostClients(before, after []clients.Verdict) []clients.Verdict {
	var lost []clients.Verdict
	for i, v := range after {
		if before[i].Status == clients.Calls && v.Status.Fails() {
			lost = append(lost, v)
		}
	}
	return lost
}

// reportLostClients is the part of CARD-029 that compares what the clients do with the earlier card and with this one.
func (p *pass) reportLostClients() {
	lost := lostClients(clients.Judge(p.Earlier.tree), judged.Of(p))
	for i, v := range lost {
		// For a client of another generation, that is the one cause that matters.
		first := max(0, slices.IndexFunc(v.Problems, isGenerationGap))
		lost[i].Problems = v.Problems[first : first+1]
	}
	for _, cause := range groupByCause(lost) {
		effect := nameClients(cause.stopped) + " could call the earlier card, and cannot call this one"
		p.report(p.noteOnCause(cause.Cause, effect))
	}
}
