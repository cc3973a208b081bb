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
	Bad:         ferryInterface + `"protocolBinding": "REST", "protocolVersion": "1.0"}]`,
	Good:        ferryInterface + `"protocolBinding": "HTTP+JSON", "protocolVersion": "1.0"}]`,
	run: func(p *pass) {
		// A dual card names one endpoint's binding twice. That is one finding, and its fix changes both.
		type offer struct{ address, binding string }
		var notes []*note
		byOffer := map[offer]*note{}
		for _, e := range p.tree.Endpoints() {
			name := e.Binding.Str()
			core := a2a.CoreBinding(name)
			if name == core || strings.TrimSpace(name) == "" {
				continue
			}
			if core == "" {
				p.hintAtCustomBinding(e)
				continue
			}
			key := offer{e.Address(), name}
			n := byOffer[key]
			if n == nil {
				n = &note{at: e.Binding, help: fmt.Sprintf("write %q", core), message: fmt.Sprintf(
					"%s is a near miss of %q; clients find no transport that they know", p.quote(name), core)}
				byOffer[key] = n
				notes = append(notes, n)
			}
			n.about = append(n.about, spotOf(e.Binding))
			n.edits = append(n.edits, p.replaceWith(e.Binding, core)...)
		}
		for _, n := range notes {
			p.report(*n)
		}
	},
}

func (p *pass) hintAtCustomBinding(e a2a.Endpoint) {
	if name := e.Binding.Text; !a2a.IsURI(name) && p.first(name) {
		p.hint(e.Binding, "",
			"%s is no core binding and no URI; only clients made for it can call this interface", p.quote(name))
	}
}
