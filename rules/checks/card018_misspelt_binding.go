package checks

import (
	"fmt"
	"strings"

	"cardscan/rules/analysis"
	"cardscan/rules/internal/a2a"
)

var misspeltBinding = analysis.Rule{
	ID: "CARD-018", Name: "misspelt-binding", Severity: analysis.High,
	Summary:     "A binding is a near miss of JSONRPC, GRPC or HTTP+JSON.",
	Why:         "The Go and Python SDKs compare the name exactly, and find no transport that they can use.",
	Remedy:      "use JSONRPC, GRPC or HTTP+JSON, or a URI for a custom binding",
	Hints:       "A custom binding that is not a URI.",
	FalseAlarms: "A REST API of your own that is not A2A's HTTP+JSON binding: name it with a URI.",
	Bad:         ferryInterface + `"protocolBinding": "REST", "protocolVersion": "1.0"}]`,
	Good:        ferryInterface + `"protocolBinding": "HTTP+JSON", "protocolVersion": "1.0"}]`,
	Run: func(p *analysis.Pass) {
		// A dual card names one endpoint's binding twice. That is one finding, and its fix changes both.
		type offer struct{ address, binding string }
		var notes []*analysis.Note
		byOffer := map[offer]*analysis.Note{}
		for _, e := range p.Tree.Endpoints() {
			name := e.Binding.Str()
			core := a2a.CoreBinding(name)
			if core == "" && strings.TrimSpace(name) != "" && !a2a.IsURI(name) && p.First(name) {
				p.Hint(e.Binding, "",
					"%s is no core binding and no URI; only clients made for it can call this interface", p.Quote(name))
			}
			if core == "" || core == name {
				continue
			}
			key := offer{e.Address(), name}
			n := byOffer[key]
			if n == nil {
				n = &analysis.Note{At: e.Binding, Help: fmt.Sprintf("write %q", core), Message: fmt.Sprintf(
					"%s is a near miss of %q; clients find no transport that they know", p.Quote(name), core)}
				byOffer[key] = n
				notes = append(notes, n)
			}
			n.About = append(n.About, analysis.Spots(e.Binding)...)
			n.Edits = append(n.Edits, replaceWith(p, e.Binding, core)...)
		}
		for _, n := range notes {
			p.Report(*n)
		}
	},
}
