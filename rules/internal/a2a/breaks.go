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
}

// promise is something that a client may rely on, stated the same way in every generation.
type promise struct {
	what, name, value string
	node              *jsontree.Node
	demand            bool // adding it breaks clients too
}

// Breaks compares what two cards promise, so that a migration, a reorder or an addition breaks nothing.
func Breaks(old, current *Card) []Break {
	type key struct{ what, name string }
	was, now := old.promises(), current.promises()
	kept, replacement := map[promise]bool{}, map[key]promise{}
	for _, p := range was {
		kept[p.bare()] = false
	}
	for _, p := range now {
		if _, existed := kept[p.bare()]; existed {
			kept[p.bare()] = true
		} else if _, taken := replacement[key{p.what, p.name}]; !taken {
			replacement[key{p.what, p.name}] = p
		}
	}
	var breaks []Break
	for _, p := range was {
		if !kept[p.bare()] {
			kept[p.bare()] = true
			next := replacement[key{p.what, p.name}]
			delete(replacement, key{p.what, p.name})
			breaks = append(breaks, Break{p.what, p.name, p.value, next.value, cmp.Or(next.node, current.Root)})
		}
	}
	for _, p := range now {
		if p.demand && replacement[key{p.what, p.name}] == p {
			breaks = append(breaks, Break{p.what, p.name, "", p.value, p.node})
		}
	}
	return slices.Concat(breaks, skillBreaks(old, current))
}

func (p promise) bare() promise {
	p.node = nil
	return p
}

func (c *Card) promises() []promise {
	var all []promise
	add := func(what, name, value string, n *jsontree.Node, demand bool) {
		if value != "" {
			all = append(all, promise{what, name, value, n, demand})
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
		add("tenant of interface", e.Protocol()+" "+version, e.Owner.Field("tenant").Str(), e.Owner.Field("tenant"), false)
	}
	capabilities := c.Root.Field("capabilities")
	for name, n := range map[string]*jsontree.Node{
		"streaming": capabilities.Field("streaming"), "pushNotifications": capabilities.Field("pushNotifications"),
		"extendedAgentCard": cmp.Or(capabilities.Field("extendedAgentCard"), c.Root.Field("supportsAuthenticatedExtendedCard")),
	} {
		if n.True() {
			add("capability", name, name, n, false)
		}
	}
	for _, extension := range capabilities.Field("extensions").Elements() {
		uri := extension.Field("uri").Str()
		if extension.Field("required").True() {
			add("required extension", uri, uri+" "+jsontree.Canonical(cmp.Or(extension.Field("params"), jsontree.NewObject())), extension, true)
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
	slices.SortStableFunc(all, func(a, b promise) int { return cmp.Or(cmp.Compare(a.what, b.what), cmp.Compare(a.name, b.name)) })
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
	parts := []string{body.KeyPlace().Str(), body.Node.Field("name").Str(), spelling.Squash(body.Node.Field("scheme").Str()), body.Node.Field("openIdConnectUrl").Str()}
	for _, flow := range body.Flows() {
		parts = append(parts, flow.Name(), flow.Field("authorizationUrl").Str(), flow.Field("deviceAuthorizationUrl").Str(), flow.Field("tokenUrl").Str())
	}
	description := body.Type.Type
	for _, part := range parts {
		if part != "" {
			description += " " + part
		}
	}
	return description
}

func skillBreaks(old, current *Card) []Break {
	byID := map[string]*jsontree.Node{}
	for _, skill := range current.Skills() {
		byID[skill.Field("id").Str()] = skill
	}
	var breaks []Break
	var stayed [][2]*jsontree.Node
	for _, was := range old.Skills() {
		id := was.Field("id").Str()
		now, found := byID[id]
		byID[id] = nil // a repeated id is judged once
		switch {
		case id == "" || found && now == nil:
		case !found:
			breaks = append(breaks, Break{"skill", id, id, "", cmp.Or(current.Root.Field("skills"), current.Root)})
		default:
			stayed = append(stayed, [2]*jsontree.Node{was, now})
			if before, after := describeRequirements(requirementsOf(was)), describeRequirements(requirementsOf(now)); before != after {
				breaks = append(breaks, Break{"authentication of skill", id, before, after, cmp.Or(requirementsOf(now), now)})
			}
		}
	}
	for _, side := range modeSides {
		oldDefault, newDefault := modeSet(old.Root.Field(side.card)), modeSet(current.Root.Field(side.card))
		for _, pair := range stayed {
			before, after := modeSet(pair[0].Field(side.skill)), modeSet(pair[1].Field(side.skill))
			if len(before)+len(after) == 0 {
				continue // a lost default is reported for the card
			}
			if lost := firstLost(orDefault(before, oldDefault), orDefault(after, newDefault)); lost != "" {
				breaks = append(breaks, Break{side.what + " of skill", pair[1].Field("id").Str(), lost, "", pair[1]})
			}
		}
	}
	return breaks
}

func modeSet(list *jsontree.Node) []string {
	var modes []string
	for _, mode := range list.Elements() {
		modes = append(modes, MediaType(mode.Str()))
	}
	slices.Sort(modes)
	return slices.Compact(modes)
}

func orDefault(own, fallback []string) []string {
	if len(own) == 0 {
		return fallback
	}
	return own
}

func firstLost(before, after []string) string {
	for _, mode := range before {
		if _, found := slices.BinarySearch(after, mode); !found {
			return mode
		}
	}
	return ""
}
