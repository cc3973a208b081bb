package rules

import (
	"fmt"
	"slices"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/jsontree"
)

var generationsDisagree = Rule{
	ID: "CARD-005", Name: "generations-disagree", Severity: Med,
	Summary: "The top-level url, preferredTransport or protocolVersion disagrees with the list of interfaces.",
	Why: "Some clients read the top-level fields and others the interfaces, so they would reach different servers, " +
		"or expect different bindings or versions. The url should be that of the first interface of the top-level " +
		"version, or of the first interface if none has it.",
	Remedy: "make the top-level url, preferredTransport and protocolVersion repeat one of the interfaces",
	FalseAlarms: "An old endpoint kept on purpose: list it among the interfaces, with its version. " +
		"One address that serves two bindings: list it once for each.",
	Bad:  `"url": "https://old.example.com/a2a"`,
	Good: `"url": "https://ferry.example.com/a2a"`,
	run: func(p *pass) {
		if p.root.Get("url") == nil && p.root.Get("protocolVersion") == nil {
			return
		}
		p.compareWithInterfaces()
		p.compareBindingOfURL()
	},
}

func (p *pass) compareWithInterfaces() {
	interfaces := slices.DeleteFunc(p.tree.Endpoints(), func(e a2a.Endpoint) bool { return e.Legacy })
	hasAddress := func(address string) bool {
		return slices.ContainsFunc(interfaces, func(e a2a.Endpoint) bool { return e.Address() == address })
	}
	speakerOf := func(version string) int {
		return slices.IndexFunc(interfaces, func(e a2a.Endpoint) bool { return e.Speaks() == version })
	}
	if len(interfaces) == 0 || hasAddress("") {
		return
	}
	list := p.root.Field("supportedInterfaces")
	top := a2a.Endpoint{URL: p.root.Get("url"), Version: p.root.Get("protocolVersion")}
	speaker := -1
	if top.Speaks() != "" {
		speaker = speakerOf(top.Speaks())
	}
	if top.Speaks() != "" && speaker < 0 && speakerOf("") < 0 {
		p.report(note{at: top.Version, given: []*jsontree.Node{list}, message: fmt.Sprintf(
			"protocolVersion is %s, which no interface speaks; old and new clients expect different versions",
			top.Speaks())})
	}
	// When a version is at fault, a url that some interface has is not a second fault.
	excused := !top.Version.Empty() && speaker < 0 && hasAddress(top.Address())
	if expected := interfaces[max(0, speaker)]; top.Address() != "" && top.Address() != expected.Address() && !excused {
		p.report(note{at: top.URL, given: []*jsontree.Node{list, top.Version}, message: fmt.Sprintf(
			"url is %s but %s is %s; old and new clients call different addresses",
			p.quote(top.URL.Text), p.label(expected.URL), p.quote(expected.URL.Text))})
	}
}

// compareBindingOfURL reports a url that the interfaces list only under another binding.
func (p *pass) compareBindingOfURL() {
	other, found := p.otherBindingOfURL()
	if !found {
		return
	}
	top := a2a.Endpoint{Owner: p.root, URL: p.root.Field("url"), Binding: p.root.Field("preferredTransport")}
	p.report(note{
		at: other.Binding, cause: "binding " + other.Binding.Text,
		given:   []*jsontree.Node{other.Owner.Parent, top.URL, top.Binding},
		related: []relatedValue{{top.URL, "the top-level url is here"}},
		help:    "set preferredTransport to the binding that url serves, or list the address once for each binding",
		message: fmt.Sprintf("url has the binding %s, but %s lists it as %s; clients disagree on how to call it",
			p.quote(top.Protocol()), p.label(other.Owner), p.quote(other.Binding.Text)),
	})
}

// otherBindingOfURL finds an interface with the top-level url, if none of those has the preferred transport.
func (p *pass) otherBindingOfURL() (other endpoint, found bool) {
	i := slices.IndexFunc(endpoints.Of(p), func(e endpoint) bool { return e.Owner == p.root })
	if i < 0 || endpoints.Of(p)[i].Binding == nil && p.root.Open() {
		return endpoint{}, false
	}
	top := endpoints.Of(p)[i]
	for _, e := range endpoints.Of(p) {
		switch {
		case e.Owner == p.root || e.Address() != top.Address():
		case e.Protocol() == top.Protocol() || e.Protocol() == "" || top.Protocol() == "":
			return endpoint{}, false
		case !found:
			other = e
			found = true
		}
	}
	return other, found
}
