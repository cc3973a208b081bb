package rules

import (
	"slices"

	"cardscan/rules/internal/card"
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
		interfaces := slices.DeleteFunc(slices.Clone(p.endpoints), func(e endpoint) bool { return e.Legacy })
		if len(interfaces) == 0 {
			return
		}
		expected := interfaces[0]
		claimed := p.root.Get("protocolVersion")
		if version, ok := card.VersionOf(claimed); ok {
			if i := slices.IndexFunc(interfaces, func(e endpoint) bool { return e.Speaks() == version.String() }); i >= 0 {
				expected = interfaces[i]
			} else if !slices.ContainsFunc(interfaces, func(e endpoint) bool { return e.Speaks() == "" }) {
				p.flag(claimed, "protocolVersion is %s, which no interface speaks; old and new clients expect different versions", version)
			}
		}
		if url := p.root.Get("url"); url.Str() != "" && (card.Endpoint{URL: url}).Address() != expected.Address() {
			p.flag(url, "url is %s but %s is %s; old and new clients call different addresses",
				p.quote(url.Text), p.label(expected.URL), p.quote(expected.URL.Text))
		}
	},
}
