package checks

import (
	"cardscan/rules/analysis"
	"cardscan/rules/internal/a2a"
)

var noProtocolVersion = analysis.Rule{
	ID: "CARD-002", Name: "no-protocol-version", Severity: analysis.Med,
	Summary: "An interface, or a 0.2 or 0.3 card, has no protocolVersion.",
	Why: "Clients must guess what the server speaks. For an interface, the Python SDK assumes 1.0, " +
		"and the Go SDK cannot use it.",
	Remedy:      `add "protocolVersion" with the A2A version that the server speaks`,
	FalseAlarms: "The field became required in A2A 0.2.5, so an earlier 0.2 card was right without it.",
	Bad:         ferryInterface + `"protocolBinding": "JSONRPC"}]`,
	Good:        soundInterfaces,
	OwnsField:   func(f *a2a.Field) bool { return f.Name == "protocolVersion" },
	Run: func(p *analysis.Pass) {
		reportMissing(p, "clients must guess which A2A version to speak", noEndpointAtAll(p)...)
	},
}
