package rules

import (
	"fmt"
	"strings"

	"cardscan/rules/internal/a2a"
)

var misspeltBinding = Rule{
	ID: "CARD-018", Name: "misspelt-binding", Severity: High,
	Summary:     "A binding is a near miss of JSONRPC, GRPC or HTTP+JSON.",
	Why:         "The Go and Python SDKs compare the name exactly, and find no transport that they can use.",
	Remedy:      "use JSONRPC, GRPC or HTTP+JSON, or a URI for a custom binding",
	Hints:       "A custom binding that is not a URI.",
	FalseAlarms: "A REST API of your own that is not A2A's HTTP+JSON binding: name it with a URI.",
	Bad:         `"supportedInterfaces": [{"url": "https://ferry.example.com/a2a", "protocolBinding": "REST", "protocolVersion": "1.0"}]`,
	Good:        `"supportedInterfaces": [{"url": "https://ferry.example.com/a2a", "protocolBinding": "HTTP+JSON", "protocolVersion": "1.0"}]`,
	run: func(p *pass) {
		// A dual card names one endpoint's binding twice: one finding, whose fix mends both.
		var notes []*note
		byEndpoint := map[[2]string]*note{}
		for _, e := range p.tree.Endpoints() {
			name := e.Binding.Str()
			core, key := a2a.CoreBinding(name), [2]string{e.Address(), name}
			switch {
			case name == core || strings.TrimSpace(name) == "":
			case core == "":
				if !strings.Contains(name, ":") && p.first(name) {
					p.hint(e.Binding, "", "%s is no core binding and no URI; only clients made for it can call this interface", p.quote(name))
				}
			case byEndpoint[key] != nil:
				byEndpoint[key].edits = append(byEndpoint[key].edits, p.replaceWith(e.Binding, core)...)
			default:
				byEndpoint[key] = &note{at: e.Binding, edits: p.replaceWith(e.Binding, core), help: fmt.Sprintf("write %q", core),
					message: fmt.Sprintf("%s is a near miss of %q; clients find no transport that they know", p.quote(name), core)}
				notes = append(notes, byEndpoint[key])
			}
		}
		for _, n := range notes {
			p.report(*n)
		}
	},
}
