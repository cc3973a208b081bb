package checks

import (
	"fmt"
	"slices"

	"cardscan/rules/analysis"
	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/endpoint"
	"cardscan/rules/internal/jsontree"
)

var generationsDisagree = analysis.Rule{
	ID: "CARD-005", Name: "generations-disagree", Severity: analysis.Med,
	Summary: "The top-level url, preferredTransport or protocolVersion disagrees with the list of interfaces.",
	Why: "Some clients read the top-level fields and others the interfaces, so they would reach different servers, " +
		"or expect different bindings or versions. The url should be that of the first interface of the top-level " +
		"version, or of the first interface if none has it.",
	Remedy: "make the top-level url, preferredTransport and protocolVersion repeat one of the interfaces",
	FalseAlarms: "An old endpoint kept on purpose: list it among the interfaces, with its version. " +
		"One address that serves two bindings: list it once for each.",
	Bad:  `"url": "https://old.example.com/a2a"`,
	Good: `"url": "https://ferry.example.com/a2a"`,
	Run: func(p *analysis.Pass) {
		if p.Root.Get("url") == nil && p.Root.Get("protocolVersion") == nil {
			return
		}
		compareWithInterfaces(p)
		compareBindingOfURL(p)
	},
}

func compareWithInterfaces(p *analysis.Pass) {
	interfaces := slices.DeleteFunc(p.Tree.Endpoints(), func(e a2a.Endpoint) bool { return e.Legacy })
	hasAddress := func(address string) bool {
		return slices.ContainsFunc(interfaces, func(e a2a.Endpoint) bool { return e.Address() == address })
	}
	speakerOf := func(version string) int {
		return slices.IndexFunc(interfaces, func(e a2a.Endpoint) bool { return e.Speaks() == version })
	}
	if len(interfaces) == 0 || hasAddress("") {
		return
	}
	list := p.Root.Field("supportedInterfaces")
	top := a2a.Endpoint{URL: p.Root.Get("url"), Version: p.Root.Get("protocolVersion")}
	speaker := -1
	if top.Speaks() != "" {
		speaker = speakerOf(top.Speaks())
	}
	if top.Speaks() != "" && speaker < 0 && speakerOf("") < 0 {
		p.Report(analysis.Note{At: top.Version, Given: []*jsontree.Node{list}, Message: fmt.Sprintf(
			"protocolVersion is %s, which no interface speaks; old and new clients expect different versions",
			top.Speaks())})
	}
	// When a version is at fault, a url that some interface has is not a second fault.
	excused := !top.Version.Empty() && speaker < 0 && hasAddress(top.Address())
	if expected := interfaces[max(0, speaker)]; top.Address() != "" && top.Address() != expected.Address() && !excused {
		p.Report(analysis.Note{At: top.URL, Given: []*jsontree.Node{list, top.Version}, Message: fmt.Sprintf(
			"url is %s but %s is %s; old and new clients call different addresses",
			p.Quote(top.URL.Text), p.Label(expected.URL), p.Quote(expected.URL.Text))})
	}
}

// compareBindingOfURL reports a url that the interfaces list only under another binding.
func compareBindingOfURL(p *analysis.Pass) {
	top, other := otherBindingOfURL(p)
	if other == nil {
		return
	}
	p.Report(analysis.Note{
		At: other.Binding, Cause: "binding " + other.Binding.Text,
		Given:   []*jsontree.Node{other.Owner.Parent, top.URL, top.Binding},
		Related: []analysis.RelatedValue{{At: top.URL, Message: "the top-level url is here"}},
		Help:    "set preferredTransport to the binding that url serves, or list the address once for each binding",
		Message: fmt.Sprintf("url has the binding %s, but %s lists it as %s; clients disagree on how to call it",
			p.Quote(top.Protocol()), p.Label(other.Owner), p.Quote(other.Binding.Text)),
	})
}

// otherBindingOfURL finds an interface with the top-level url, if none of those has the preferred transport.
func otherBindingOfURL(p *analysis.Pass) (top, other *endpoint.Endpoint) {
	all := endpoints.Of(p)
	i := slices.IndexFunc(all, func(e endpoint.Endpoint) bool { return e.Owner == p.Root })
	if i < 0 || all[i].Binding == nil && p.Root.Open() {
		return nil, nil
	}
	top = &all[i]
	for i, e := range all {
		switch {
		case e.Owner == p.Root || e.Address() != top.Address():
		case e.Protocol() == top.Protocol() || e.Protocol() == "" || top.Protocol() == "":
			return nil, nil
		case other == nil:
			other = &all[i]
		}
	}
	return top, other
}
