package checks

import (
	"cmp"
	"slices"
	"strings"

	"cardscan/rules/analysis"
	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/endpoint"
	"cardscan/rules/internal/jsontree"
)

const requirementExample = "// .cardlint.yaml:\nrequire:\n  hosts: [\"*.example.com\"]\n" +
	"  fields: [provider.organization]\n// the card:\n"

var requirement = analysis.Rule{
	ID: "CARD-037", Name: "requirement", Severity: analysis.High,
	Summary: "The card does not meet the config's `require`: its hosts, its authentication or its fields.",
	Why: "Whoever runs many agents may demand more than A2A does: only their own domains, no agent open to all, " +
		"an owner on every card. A value that a card in code does not show cannot meet a requirement; " +
		"that is reported at MED.",
	Remedy:      "change the card so that it meets the requirement",
	FalseAlarms: "A partner's card, or an agent that is meant to be public: set its `require` under `overrides`.",
	Bad:         requirementExample + `"provider": {"organization": "", "url": "https://example.com"}`,
	Good:        requirementExample + `"provider": {"organization": "Ferries Ltd", "url": "https://example.com"}`,
	Run: func(p *analysis.Pass) {
		if len(p.Require.Hosts) > 0 {
			requireHosts(p)
		}
		if len(p.Require.Auth) > 0 {
			requireAuth(p)
		}
		for _, field := range p.Require.Fields {
			field = field.In(p.Tree.Generation)
			if p.First("field " + field.String()) {
				requireField(p, field, p.Root, field.Steps())
			}
		}
	},
}

// cannotCheck reports, at MED or lower, a value of a card in code that a check needs and the source does not show.
func cannotCheck(p *analysis.Pass, check string, at *jsontree.Node) {
	state := " is not known"
	switch at.Certainty {
	case jsontree.Default:
		state = " is only a default"
	case jsontree.Partial:
		state = " is only partly known"
	}
	p.Report(analysis.Note{
		At: at, Limit: analysis.Med, Proof: analysis.ByRule, Cause: "unknown " + check,
		Message: check + " cannot be checked, because " + p.Label(at) + state,
		Help:    `write the value in this file, or check the card as it is served with "cardscan fetch --check"`,
	})
}

func requireHosts(p *analysis.Pass) {
	const check = "require.hosts"
	declared := p.Tree.EndpointsWithTwins()
	if len(declared) == 0 && p.Root.Open() {
		cannotCheck(p, check, p.Root)
	}
	lists := append(a2a.BothSpellings(p.Root, "supportedInterfaces"), a2a.BothSpellings(p.Root, "additionalInterfaces")...)
	for _, list := range lists {
		if list.Certainty != jsontree.Known {
			cannotCheck(p, check, list)
		}
		for _, item := range list.Elements() {
			if item.Is(jsontree.Opaque) {
				cannotCheck(p, check, item)
			}
		}
	}
	for _, d := range declared {
		if d.URL.Is(jsontree.Opaque) || d.URL == nil && d.Owner.Open() {
			cannotCheck(p, check, cmp.Or(d.URL, d.Owner))
		}
	}
	for _, e := range endpoints.Of(p) {
		if p.First("url " + e.Address()) {
			requireHost(p, e)
		}
	}
}

func requireHost(p *analysis.Pass, e endpoint.Endpoint) {
	listed := e.Parsed.Matches(p.Require.Hosts)
	ambiguous := strings.Contains(e.URL.Text, `\`) // clients disagree on where its host ends
	var n analysis.Note
	switch {
	case e.HasHoles() && e.Parsed.Host == "", e.LoopbackByDefault(), listed && e.HostIsDefault():
		cannotCheck(p, "require.hosts", e.URL)
		return
	case e.Parsed.Host == "" || ambiguous:
		n = noteOnAddress(e, p.Quote(e.URL.Text)+" has no clear host, so it cannot meet require.hosts")
		n.Cause = "url " + e.Address()
	case !listed:
		n = noteOnHost(e, "the host "+p.Quote(e.Parsed.Host)+" is not one of require.hosts")
		n.Cause = "host " + e.Parsed.Host
	default:
		return
	}
	n.Anywhere = true
	n.Help = "serve the agent on a host that require.hosts lists, or give this card its own list under overrides"
	p.Report(n)
}

// requireField follows the rest of a field's path from a value that is there.
func requireField(p *analysis.Pass, field analysis.Field, n *jsontree.Node, steps []string) {
	const check = "require.fields"
	switch {
	case len(steps) == 0 && n.Certainty != jsontree.Known && !showsContent(n):
		cannotCheck(p, check+" "+field.String(), n)
	case len(steps) == 0:
		if isBlank(n) {
			reportField(p, field, n, p.Label(n)+" is empty")
		}
	case steps[0] == a2a.EachItem:
		if n.Certainty != jsontree.Known {
			cannotCheck(p, check+" "+field.String(), n)
		}
		for _, item := range n.Items {
			requireField(p, field, item, steps[1:])
		}
	case n.Get(steps[0]) != nil && !n.Get(steps[0]).Unset():
		requireField(p, field, n.Get(steps[0]), steps[1:])
		if twin := a2a.Twin(n, steps[0]); twin != nil {
			requireField(p, field, twin, steps[1:])
		}
	case n.Certainty != jsontree.Known:
		cannotCheck(p, check+" "+field.String(), n)
	case !slices.Contains(steps, a2a.EachItem): // a list that is missing has no item to break the requirement
		reportField(p, field, n, p.Label(n)+" has no "+p.Quote(steps[0]))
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

func reportField(p *analysis.Pass, field analysis.Field, at *jsontree.Node, fault string) {
	p.Report(analysis.Note{
		At: at, Proof: analysis.ByRule, Cause: "field " + field.In(a2a.V10).String(),
		Message: fault + ", but require.fields has " + field.String(),
		Help:    "give " + field.String() + " a value",
	})
}
