package a2a

import (
	"cmp"
	"slices"

	"cardscan/rules/internal/jsontree"
	"cardscan/rules/internal/spelling"
)

// Break is a change that can fail a client of the earlier card.
type Break struct {
	What     string         // such as "skill"
	Name     string         // card text that says which one; may be empty
	Old, New string         // card text; Old is empty for something added and New for something gone
	At       *jsontree.Node // the nearest place in the new card

	Certainty jsontree.Certainty // Known, or Default if it turns on a default in source code
}

// promise is something that a client may rely on, stated the same way in every generation.
type promise struct {
	claim
	node   *jsontree.Node
	demand bool // adding it breaks clients too
}

type claim struct {
	subject
	value string
}

type subject struct{ what, name string }

// Breaks compares what two cards promise, so that a migration, a reorder or an addition breaks nothing.
// It leaves out what the source of a card in code does not prove.
func Breaks(old, current *Card) []Break {
	var breaks []Break
	add := func(s subject, was string, now promise) {
		b := Break{What: s.what, Name: s.name, Old: was, New: now.value, At: cmp.Or(now.node, current.Root)}
		for _, path := range s.restsOn() {
			b.Certainty = max(b.Certainty, certaintyAt(old.Root, path...), certaintyAt(current.Root, path...))
		}
		breaks = append(breaks, b)
	}
	before, after := old.promises(), current.promises()
	added := onlyIn(after, before)
	replacement := map[subject]promise{}
	for _, p := range slices.Backward(added) { // the first counts
		replacement[p.subject] = p
	}
	for _, p := range onlyIn(before, after) {
		add(p.subject, p.value, replacement[p.subject])
		delete(replacement, p.subject)
	}
	for _, p := range added {
		if p.demand && replacement[p.subject] == p {
			add(p.subject, "", p)
		}
	}
	breaks = append(breaks, skillBreaks(old, current)...)
	return slices.DeleteFunc(breaks, func(b Break) bool { return b.Certainty > jsontree.Default })
}

// onlyIn lists the promises that are not among the others, each once.
func onlyIn(promises, others []promise) (only []promise) {
	seen := map[claim]bool{}
	for i, p := range slices.Concat(others, promises) {
		if i >= len(others) && !seen[p.claim] {
			only = append(only, p)
		}
		seen[p.claim] = true
	}
	return only
}

// restsOn lists the paths to the values that both cards must show for a break to be proven.
func (s subject) restsOn() [][]string {
	switch s.what {
	case "interface", "tenant of interface":
		return [][]string{
			{"supportedInterfaces"}, {"url"}, {"preferredTransport"}, {"additionalInterfaces"}, {"protocolVersion"},
		}
	case "capability":
		if s.name == "extendedAgentCard" {
			return [][]string{{"capabilities", s.name}, {"supportsAuthenticatedExtendedCard"}}
		}
		return [][]string{{"capabilities", s.name}}
	case "extension", "required extension":
		return [][]string{{"capabilities", "extensions"}}
	case "security scheme":
		return [][]string{{"securitySchemes", s.name}}
	case "input mode":
		return [][]string{{"defaultInputModes"}}
	case "output mode":
		return [][]string{{"defaultOutputModes"}}
	}
	return [][]string{{"securityRequirements"}, {"security"}, {"authentication"}}
}

// certaintyAt says how well the value at a path is known, or its absence.
func certaintyAt(n *jsontree.Node, path ...string) jsontree.Certainty {
	for _, name := range path {
		if n.Field(name) == nil {
			return n.Certainty
		}
		n = n.Field(name)
	}
	return n.LeastCertain()
}

func (c *Card) promises() []promise {
	var all []promise
	add := func(what, name, value string, n *jsontree.Node, demand bool) {
		if value != "" {
			all = append(all, promise{claim{subject{what, name}, value}, n, demand})
		}
	}
	for _, e := range c.Endpoints() {
		version := e.Speaks()
		if version == "" && c.Generation.Legacy() {
			version = c.Generation.String()
		}
		if version != "" || !e.Legacy {
			add("interface", e.Protocol()+" "+cmp.Or(version, "1.0"), e.Address(), e.URL, false)
		}
		tenant := e.Owner.Field("tenant")
		add("tenant of interface", e.Protocol()+" "+version, tenant.Str(), tenant, false)
	}
	capabilities := c.Root.Field("capabilities")
	for name, n := range map[string]*jsontree.Node{
		"streaming":         capabilities.Field("streaming"),
		"pushNotifications": capabilities.Field("pushNotifications"),
		"extendedAgentCard": cmp.Or(
			capabilities.Field("extendedAgentCard"), c.Root.Field("supportsAuthenticatedExtendedCard")),
	} {
		if n.True() {
			add("capability", name, name, n, false)
		}
	}
	for _, extension := range capabilities.Field("extensions").Elements() {
		uri := extension.Field("uri").Str()
		if extension.Field("required").True() {
			params := jsontree.Canonical(cmp.Or(extension.Field("params"), jsontree.NewObject()))
			add("required extension", uri, uri+" "+params, extension, true)
		} else {
			add("extension", uri, uri, extension, false)
		}
	}
	for _, scheme := range c.Schemes() {
		if len(scheme.Bodies) > 0 {
			add("security scheme", scheme.Node.Key, describeScheme(scheme.Bodies[0]), scheme.Node, false)
		}
	}
	if list := requirementsOf(c.Root); list != nil {
		add("authentication", "", describeRequirements(list), list, true)
	} else if names := c.Root.Get("authentication").Get("schemes"); !names.Empty() {
		add("authentication", "", jsontree.Canonical(names), names, true)
	}
	for _, side := range modeSides {
		for _, mode := range c.Root.Field(side.card).Elements() {
			add(side.what, MediaType(mode.Str()), MediaType(mode.Str()), mode, false)
		}
	}
	slices.SortStableFunc(all, func(a, b promise) int {
		return cmp.Or(cmp.Compare(a.what, b.what), cmp.Compare(a.name, b.name))
	})
	return all
}

var modeSides = [...]struct{ what, card, skill string }{
	{"input mode", "defaultInputModes", "inputModes"}, {"output mode", "defaultOutputModes", "outputModes"},
}

func requirementsOf(owner *jsontree.Node) *jsontree.Node {
	return cmp.Or(owner.Field("securityRequirements"), owner.Field("security"))
}

// describeScheme leaves out what a client does not act on: prose, hints and the list of scopes.
func describeScheme(body Body) string {
	parts := []string{
		body.KeyPlace().Str(),
		body.Node.Field("name").Str(),
		spelling.Squash(body.Node.Field("scheme").Str()),
		body.Node.Field("openIdConnectUrl").Str(),
	}
	for _, flow := range body.Flows() {
		parts = append(parts, flow.Name(), flow.Field("authorizationUrl").Str(),
			flow.Field("deviceAuthorizationUrl").Str(), flow.Field("tokenUrl").Str())
	}
	description := body.Type.Type
	for _, part := range parts {
		if part != "" {
			description += " " + part
		}
	}
	return description
}
