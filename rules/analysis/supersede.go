package analysis

import (
	"slices"

	"cardscan/rules/internal/jsontree"
)

// StandIn names a finding that reports the same cause as a note: its rule, and the value that it is at.
type StandIn struct {
	Rule *Rule
	At   *jsontree.Node
}

type supersededNote struct {
	Note
	rule *Rule
}

// supersedes reports whether another rule's finding can stand in for one of the running rule.
// It cannot once the configuration has lowered that rule below the running one.
func (p *Pass) supersedes(s StandIn) bool {
	return p.Level(s.Rule) >= min(s.Rule.Severity, p.Level(p.Rule))
}

// reportUncovered reports the notes whose stand-ins are all ignored. They are MED at most, since the configuration
// has accepted their cause. One of them may be ignored in turn, and so uncover another.
func (p *Pass) reportUncovered() {
	covers := func(s StandIn) bool { return p.supersedes(s) && !p.ignored[s] }
	for progress := len(p.ignored) > 0; progress; {
		waiting := p.superseded
		p.superseded = nil
		for _, n := range waiting {
			p.Rule = n.rule
			if slices.ContainsFunc(n.StandIns, covers) {
				p.superseded = append(p.superseded, n)
			} else {
				n.Limit = Med
				p.report(n.Note)
			}
		}
		progress = len(p.superseded) < len(waiting)
	}
}
