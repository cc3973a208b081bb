package rules

import (
	"fmt"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/jsontree"
	"cardscan/rules/internal/spelling"
)

// reportMissing reports the missing, empty and misspelt fields that the running rule owns. harm ends each message.
// rootStandIns supersede a finding about a field that the card itself lacks.
func (p *pass) reportMissing(harm string, rootStandIns ...standIn) {
	for _, issue := range p.tree.Issues {
		if !lacksField(issue) || p.ownerOf(issue.Field) != p.rule {
			continue
		}
		value := issue.Node
		name := issue.Field.Name
		n := note{at: value, about: spots(value), proof: byShape}
		switch {
		case issue.Problem == a2a.Misspelt:
			n.at = value.Parent
			if p.Card.inCode() {
				n.span = value.KeySpan // the object may be built far from where the key is written
			}
			n.cause = name
			n.edits = renameIfSound(value, name)
			n.help = fmt.Sprintf("rename it to %q", spellFor(value, name))
			n.message = fmt.Sprintf("%s has %s where it needs %q; %s",
				p.label(value.Parent), p.quote(value.Key), spellFor(value, name), harm)
		case value.Kind != jsontree.Object:
			n.message = fmt.Sprintf("%s is empty; %s", p.label(value), harm)
			if issue.Problem == a2a.WrongType {
				n.standIns = []standIn{{&wrongType, value}}
			}
		default:
			n.cause = name
			n.about = []spot{{value, name}}
			n.message = fmt.Sprintf("%s has no %q; %s", p.label(value), name, harm)
			if value == p.root {
				n.standIns = rootStandIns
			}
		}
		p.report(n)
	}
}

// renameIfSound is the edit that corrects a key. There is none for a binding that no client knows:
// under the right key that is only a hint, so the fix would hide a fault and not remove it.
func renameIfSound(member *jsontree.Node, name string) []jsontree.Edit {
	isBinding := name == "protocolBinding" || name == "transport" || name == "preferredTransport"
	if isBinding && a2a.CoreBinding(member.Str()) == "" && !a2a.IsURI(member.Str()) {
		return nil
	}
	return []jsontree.Edit{jsontree.Rename(member, name)}
}

// lacksField reports whether an issue leaves a required field without a value.
func lacksField(issue a2a.Issue) bool {
	return issue.Problem == a2a.Missing ||
		issue.Problem == a2a.Misspelt && issue.Field.Need != a2a.Optional ||
		issue.Problem == a2a.WrongType && issue.Field != nil
}

// noEndpointAtAll returns CARD-001's finding if that says that the card names no endpoint in any generation's way.
func (p *pass) noEndpointAtAll() []standIn {
	if p.root.Field("url") == nil && p.tooOld() {
		return []standIn{{&noInterfaces, p.root}}
	}
	return nil
}

// spellFor writes a field's name as the member's key must be written: a Python keyword is in snake_case.
func spellFor(member *jsontree.Node, name string) string {
	if member.Origin != nil && member.Origin.Keyword {
		return spelling.SnakeCase(name)
	}
	return name
}

// modern reports whether the card has the 1.0 shape, be it with a misspelt name.
func (p *pass) modern() bool { return p.root.Field("supportedInterfaces") != nil }

// replaceWith is the edit that puts a string in a value's place.
func (p *pass) replaceWith(n *jsontree.Node, text string) []jsontree.Edit {
	return []jsontree.Edit{p.tree.Replace(n, jsontree.NewString(text))}
}
