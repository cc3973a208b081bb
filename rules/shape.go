package rules

import (
	"fmt"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/jsontree"
)

// guardianOf names the rule that reports a required field when it is missing.
func guardianOf(issue a2a.Issue) string {
	switch name := issue.Field.Name; {
	case name == "supportedInterfaces":
		return "CARD-001"
	case name == "protocolVersion":
		return "CARD-002"
	case name == "url" && issue.Field.Need == a2a.Essential:
		return "CARD-003"
	case name == "protected" || name == "signature":
		return "CARD-007"
	case name == "skills":
		return "CARD-011"
	case issue.Field.Need == a2a.Essential:
		return "CARD-013"
	}
	return "CARD-014"
}

// reportMissing reports the missing, empty and misspelt fields that the running rule guards. harm ends each message.
func (p *pass) reportMissing(harm string) {
	for _, issue := range p.tree.Issues {
		lacks := issue.Problem == a2a.Missing || issue.Problem == a2a.Misspelt && issue.Field.Need != a2a.Optional ||
			issue.Problem == a2a.WrongType && issue.Field != nil && !p.yieldsTo("CARD-015")
		if !lacks || guardianOf(issue) != p.rule.ID {
			continue
		}
		n, name := issue.Node, issue.Field.Name
		switch {
		case issue.Problem == a2a.Misspelt:
			p.report(note{
				at: n.Parent, cause: name, edits: []jsontree.Edit{jsontree.Rename(n, name)}, help: fmt.Sprintf("rename it to %q", name),
				message: fmt.Sprintf("%s has %s where it needs %q; %s", p.label(n.Parent), p.quote(n.Key), name, harm),
			})
		case n.Kind != jsontree.Object:
			p.report(note{at: n, message: fmt.Sprintf("%s is empty; %s", p.label(n), harm)})
		case n == p.root && (name == "url" || name == "protocolVersion") && p.lostItsInterfaces():
		default:
			p.report(note{at: n, cause: name, message: fmt.Sprintf("%s has no %q; %s", p.label(n), name, harm)})
		}
	}
}

// lostItsInterfaces reports whether CARD-001 already says that the card names no endpoint in any generation's way.
func (p *pass) lostItsInterfaces() bool {
	return p.root.Field("url") == nil && p.tooOld() && p.yieldsTo("CARD-001")
}

// modern reports whether the card has the 1.0 shape, be it with a misspelt name.
func (p *pass) modern() bool { return p.root.Field("supportedInterfaces") != nil }

// replaceWith is the edit that puts a string in a value's place.
func (p *pass) replaceWith(n *jsontree.Node, text string) []jsontree.Edit {
	return []jsontree.Edit{p.tree.Replace(n, jsontree.NewString(text))}
}
