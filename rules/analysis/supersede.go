package analysis

import (
	"slices"

	"cardscan/rules/internal/jsontree"
)

// StandIn names a finding that reports the same cause as a note: its rule, and the value that it is at.
// It counts only if the note's rule lists that rule under SupersededBy.
type StandIn struct {
	Rule *Rule
	At   *jsontree.Node
}

// supersession keeps superseded notes until it is known whether the caller ignores their stand-ins.
type supersession struct {
	waiting []supersededNote
	ignored map[StandIn]bool
}

type supersededNote struct {
	Note
	rule *Rule
}

// supersedes reports whether another rule's finding can stand in for one of the running rule.
// It cannot once the configuration has lowered that rule below the running one.
func (p *Pass) supersedes(s StandIn) bool {
	other := s.Rule
	return slices.Contains(p.Rule.SupersededBy, other) && p.Level(other) >= min(other.Severity, p.Level(p.Rule))
}

// covered reports whether a finding that is not ignored stands in for the note.
func (p *Pass) covered(n Note) bool {
	return slices.ContainsFunc(n.StandIns, func(s StandIn) bool {
		return p.supersedes(s) && !p.supersession.ignored[s]
	})
}

func (p *Pass) setAside(n Note) {
	if p.Ignored != nil {
		p.supersession.waiting = append(p.supersession.waiting, supersededNote{n, p.Rule})
	}
}

// noteIfIgnored reports whether the caller will ignore a finding.
func (p *Pass) noteIfIgnored(f Finding, n Note) bool {
	if p.Ignored == nil || !p.Ignored(f) {
		return false
	}
	if p.supersession.ignored == nil {
		p.supersession.ignored = map[StandIn]bool{}
	}
	p.supersession.ignored[StandIn{p.Rule, n.At}] = true
	return true
}

// reportUncovered reports the notes whose stand-ins are all ignored. They are MED at most, since the configuration
// has accepted their cause. One of them may be ignored in turn, and so uncover another.
func (p *Pass) reportUncovered() {
	for progress := len(p.supersession.ignored) > 0; progress; {
		waiting := p.supersession.waiting
		p.supersession.waiting = nil
		for _, n := range waiting {
			p.Rule = n.rule
			if p.covered(n.Note) {
				p.setAside(n.Note)
			} else {
				p.ReportAtMost(Med, n.Note)
			}
		}
		progress = len(p.supersession.waiting) < len(waiting)
	}
}
