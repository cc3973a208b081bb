package rules

import (
	"fmt"
	"slices"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/jsontree"
)

var generationsDisagree = Rule{
	ID: "CARD-005", Name: "generations-disagree", Severity: Med,
	Summary: "The top-level url or protocolVersion disagrees with supportedInterfaces.",
	Why: "Old clients read the top-level fields and new ones the interfaces, so they would reach different servers or expect different versions. " +
		"The url should be that of the first interface of the top-level version, or of the first interface if none has it.",
	Remedy:      "make the top-level url and protocolVersion repeat one of the interfaces",
	FalseAlarms: "An old endpoint kept on purpose: list it among the interfaces, with its version.",
	Bad:         `"url": "https://old.example.com/a2a"`,
	Good:        `"url": "https://ferry.example.com/a2a"`,
	run: func(p *pass) {
		interfaces := slices.DeleteFunc(p.tree.Endpoints(), func(e a2a.Endpoint) bool { return e.Legacy })
		if len(interfaces) == 0 || slices.ContainsFunc(interfaces, func(e a2a.Endpoint) bool { return e.Address() == "" }) {
			return
		}
		list := p.root.Field("supportedInterfaces")
		url, claimed := p.root.Get("url"), p.root.Get("protocolVersion")
		address := a2a.Endpoint{URL: url}.Address()
		version, known := a2a.VersionOf(claimed)
		speaker := slices.IndexFunc(interfaces, func(e a2a.Endpoint) bool { return known && e.Speaks() == version.String() })
		if known && speaker < 0 && !slices.ContainsFunc(interfaces, func(e a2a.Endpoint) bool { return e.Speaks() == "" }) {
			p.report(note{at: claimed, given: []*jsontree.Node{list}, message: fmt.Sprintf(
				"protocolVersion is %s, which no interface speaks; old and new clients expect different versions", version)})
		}
		// When a version is at fault, a url that some interface has is not a second fault.
		blameless := !claimed.Empty() && speaker < 0 && slices.ContainsFunc(interfaces, func(e a2a.Endpoint) bool { return e.Address() == address })
		if expected := interfaces[max(0, speaker)]; address != "" && address != expected.Address() && !blameless {
			p.report(note{at: url, given: []*jsontree.Node{list, claimed}, message: fmt.Sprintf(
				"url is %s but %s is %s; old and new clients call different addresses",
				p.quote(url.Text), p.label(expected.URL), p.quote(expected.URL.Text))})
		}
	},
}
