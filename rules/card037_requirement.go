package rules

import (
	"cmp"
	"slices"
	"strings"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/jsontree"
)

const requirementExample = "// .cardlint.yaml:\nrequire:\n  hosts: [\"*.example.com\"]\n" +
	"  fields: [provider.organization]\n// the card:\n"

var requirement = Rule{
	ID: "CARD-037", Name: "requirement", Severity: High,
	Summary: "The card does not meet the config's `require`: its hosts, its authentication or its fields.",
	Why: "Whoever runs many agents may demand more than A2A does: only their own domains, no agent open to all, " +
		"an owner on every card. A value that a card in code does not show cannot meet a requirement; " +
		"that is reported at MED.",
	Remedy:      "change the card so that it meets the requirement",
	FalseAlarms: "A partner's card, or an agent that is meant to be public: set its `require` under `overrides`.",
	Bad:         requirementExample + `"provider": {"organization": "", "url": "https://example.com"}`,
	Good:        requirementExample + `"provider": {"organization": "Ferries Ltd", "url": "https://example.com"}`,
	run: func(p *pass) {
		if len(p.Require.Hosts) > 0 {
			requireHosts(p)
		}
		if len(p.Require.Auth) > 0 {
			requireAuth(p)
		}
		for _, field := range p.Require.Fields {
			field = field.In(p.tree.Generation)
			if p.first("field " + field.String()) {
				requireField(p, field, p.root, field.Steps())
			}
		}
	},
}

// cannotCheck reports, at MED or lower, a value of a card in code that a check needs and the source does not show.
func (p *pass) cannotCheck(check string, at *jsontree.Node) {
	state := " is not known"
	switch at.Certainty {
	case jsontree.Default:
		state = " is only a default"
	case jsontree.Partial:
		state = " is only partly known"
	case jsontree.Known, jsontree.Unknown:
	}
	p.reportAtMost(Med, note{
		at: at, proof: byRule, cause: "unknown " + check,
		message: check + " cannot be checked, because " + p.label(at) + state,
		help:    `write the value in this file, or check the card as it is served with "cardscan fetch --check"`,
	})
}

func requireHosts(p *pass) {
	const check = "require.hosts"
	declared := p.tree.Endpoints()
	if len(declared) == 0 && p.root.Open() {
		p.cannotCheck(check, p.root)
	}
	for _, name := range [...]string{"supportedInterfaces", "additionalInterfaces"} {
		list := p.root.Field(name)
		if list != nil && list.Certainty != jsontree.Known {
			p.cannotCheck(check, list)
		}
		for _, item := range list.Elements() {
			if item.Is(jsontree.Opaque) {
				p.cannotCheck(check, item)
			}
		}
	}
	for _, d := range declared {
		if d.URL.Is(jsontree.Opaque) || d.URL == nil && d.Owner.Open() {
			p.cannotCheck(check, cmp.Or(d.URL, d.Owner))
		}
	}
	for _, e := range endpoints.Of(p) {
		if p.first("url " + e.Address()) {
			requireHost(p, e)
		}
	}
}

func requireHost(p *pass, e endpoint) {
	listed := e.parsed.Matches(p.Require.Hosts)
	ambiguous := strings.Contains(e.URL.Text, `\`) // clients disagree on where its host ends
	var n note
	switch {
	case e.hasHoles() && e.parsed.Host == "", e.loopbackByDefault(), listed && e.hostIsDefault():
		p.cannotCheck("require.hosts", e.URL)
		return
	case e.parsed.Host == "" || ambiguous:
		n = e.noteOnAddress(p.quote(e.URL.Text) + " has no clear host, so it cannot meet require.hosts")
		n.cause = "url " + e.Address()
	case !listed && p.first("host "+e.parsed.Host):
		n = e.noteOnHost("the host " + p.quote(e.parsed.Host) + " is not one of require.hosts")
		n.cause = "host " + e.parsed.Host
	default:
		return
	}
	n.anywhere = true
	n.help = "serve the agent on a host that require.hosts lists, or give this card its own list under overrides"
	p.report(n)
}

// requireField follows the rest of a field's path from a value that is there.
func requireField(p *pass, field Field, n *jsontree.Node, steps []string) {
	const check = "require.fields"
	switch {
	case len(steps) == 0 && n.Certainty != jsontree.Known && !showsContent(n):
		p.cannotCheck(check+" "+field.String(), n)
	case len(steps) == 0:
		if isBlank(n) {
			reportField(p, field, n, p.label(n)+" is empty")
		}
	case steps[0] == a2a.EachItem:
		if n.Certainty != jsontree.Known {
			p.cannotCheck(check+" "+field.String(), n)
		}
		for _, item := range n.Items {
			requireField(p, field, item, steps[1:])
		}
	case n.Get(steps[0]) != nil:
		requireField(p, field, n.Get(steps[0]), steps[1:])
	case n.Certainty != jsontree.Known:
		p.cannotCheck(check+" "+field.String(), n)
	case !slices.Contains(steps, a2a.EachItem): // a list that is missing has no item to break the requirement
		reportField(p, field, n, p.label(n)+" has no "+p.quote(steps[0]))
	}
}

func isBlank(n *jsontree.Node) bool {
	return n.Empty() || n.Is(jsontree.String) && strings.TrimSpace(n.Text) == ""
}

// showsContent reports whether a value that is only partly known is sure not to be empty.
func showsContent(n *jsontree.Node) bool {
	if n.Certainty != jsontree.Partial {
		return false
	}
	return len(n.Items) > 0 || strings.TrimSpace(n.TextWith("", jsontree.Default)) != ""
}

func reportField(p *pass, field Field, at *jsontree.Node, fault string) {
	p.report(note{
		at: at, proof: byRule, cause: "field " + field.In(a2a.V10).String(),
		message: fault + ", but require.fields has " + field.String(),
		help:    "give " + field.String() + " a value",
	})
}
