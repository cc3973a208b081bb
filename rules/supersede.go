package rules

import (
	"slices"

	"cardscan/rules/internal/jsontree"
)

// standIn names a finding that reports the same cause as a note: its rule, and the value that it is at.
// It counts only if the note's rule lists that rule under supersededBy.
type standIn struct {
	rule *Rule
	at   *jsontree.Node
}

// supersession keeps superseded notes until it is known whether the caller ignores their stand-ins.
type supersession struct {
	waiting []supersededNote
	ignored map[standIn]bool
}

type supersededNote struct {
	note
	rule *Rule
}

// supersedes reports whether another rule's finding can stand in for one of the running rule.
// It cannot once the configuration has lowered that rule below the running one.
func (p *pass) supersedes(s standIn) bool {
	other := s.rule
	return slices.Contains(p.rule.supersededBy, other) && p.level(other) >= min(other.Severity, p.level(p.rule))
}

// covered reports whether a finding that is not ignored stands in for the note.
func (p *pass) covered(n note) bool {
	return slices.ContainsFunc(n.standIns, func(s standIn) bool {
		return p.supersedes(s) && !p.supersession.ignored[s]
	})
}

func (p *pass) setAside(n note) {
	if p.Ignored != nil {
		p.supersession.waiting = append(p.supersession.waiting, supersededNote{n, p.rule})
	}
}

// noteIfIgnored reports whether the caller will ignore a finding.
func (p *pass) noteIfIgnored(f Finding, n note) bool {
	if p.Ignored == nil || !p.Ignored(f) {
		return false
	}
	if p.supersession.ignored == nil {
		p.supersession.ignored = map[standIn]bool{}
	}
	p.supersession.ignored[standIn{p.rule, n.at}] = true
	return true
}

// reportUncovered reports the notes whose stand-ins are all ignored. They are MED at most, since the configuration
// has accepted their cause. One of them may be ignored in turn, and so uncover another.
func (p *pass) reportUncovered() {
	for progress := len(p.supersession.ignored) > 0; progress; {
		waiting := p.supersession.waiting
		p.supersession.waiting = nil
		for _, n := range waiting {
			p.rule = n.rule
			if p.covered(n.note) {
				p.setAside(n.note)
			} else {
				p.reportAtMost(Med, n.note)
			}
		}
		progress = len(p.supersession.waiting) < len(waiting)
	}
}
