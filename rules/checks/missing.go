package checks

import (
	"fmt"

	"cardscan/rules/analysis"
	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/jsontree"
	"cardscan/rules/internal/spelling"
)

// reportMissing reports the missing, empty and misspelt fields that the running rule owns. harm ends each message.
// rootStandIns supersede a finding about a field that the card itself lacks.
func reportMissing(p *analysis.Pass, harm string, rootStandIns ...analysis.StandIn) {
	for _, issue := range p.Tree.Issues {
		if !lacksField(issue) || p.OwnerOf(issue.Field) != p.Rule {
			continue
		}
		value := issue.Node
		name := issue.Field.Name
		n := analysis.Note{At: value, About: analysis.Spots(value), Proof: analysis.ByShape}
		switch {
		case issue.Problem == a2a.Misspelt:
			n.At = value.Parent
			if p.Card.InCode() {
				n.Span = value.KeySpan // the object may be built far from where the key is written
			}
			n.Cause = name
			n.Edits = renameIfSound(value, name)
			n.Help = fmt.Sprintf("rename it to %q", spellFor(value, name))
			n.Message = fmt.Sprintf("%s has %s where it needs %q; %s",
				p.Label(value.Parent), p.Quote(value.Key), spellFor(value, name), harm)
		case value.Kind != jsontree.Object:
			n.Message = fmt.Sprintf("%s is empty; %s", p.Label(value), harm)
			if issue.Problem == a2a.WrongType {
				n.StandIns = []analysis.StandIn{{Rule: &wrongType, At: value}}
			}
		default:
			n.Cause = name
			n.About = analysis.FieldSpot(value, name)
			n.Message = fmt.Sprintf("%s has no %q; %s", p.Label(value), name, harm)
			if value == p.Root {
				n.StandIns = rootStandIns
			}
			if value == p.Root && p.Card.InCode() && value.Field("url") == nil { // a baseline may hold it as too old
				n.Formerly = []analysis.FormerFinding{{Rule: "CARD-001", At: value, Cause: "no endpoint"}}
			}
		}
		p.Report(n)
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
func noEndpointAtAll(p *analysis.Pass) []analysis.StandIn {
	if p.Root.Field("url") == nil && tooOld(p) {
		return []analysis.StandIn{{Rule: &noInterfaces, At: p.Root}}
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
func modern(p *analysis.Pass) bool { return p.Root.Field("supportedInterfaces") != nil }

// replaceWith is the edit that puts a string in a value's place.
func replaceWith(p *analysis.Pass, n *jsontree.Node, text string) []jsontree.Edit {
	return []jsontree.Edit{p.Tree.Replace(n, jsontree.NewString(text))}
}
