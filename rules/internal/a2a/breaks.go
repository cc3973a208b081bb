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
			breaks = append(breaks, p.broken(p.value, next.value, cmp.Or(next.node, current.Root)))
		}
	}
	for _, p := range now {
		if p.demand && replacement[key{p.what, p.name}] == p {
			breaks = append(breaks, p.broken("", p.value, p.node))
		}
	}
	if !old.Root.Known() || !current.Root.Known() {
		for i, b := range breaks {
			for _, path := range b.restsOn() {
				breaks[i].Certainty = max(breaks[i].Certainty, certaintyAt(old.Root, path...), certaintyAt(current.Root, path...))
			}
		}
	}
	breaks = append(breaks, skillBreaks(old, current)...)
	return slices.DeleteFunc(breaks, func(b Break) bool { return b.Certainty > jsontree.Default })
}

func (p promise) broken(old, current string, at *jsontree.Node) Break {
	return Break{What: p.what, Name: p.name, Old: old, New: current, At: at}
}

// restsOn lists the paths to the values that both cards must show for a break to be proven.
func (b Break) restsOn() [][]string {
	switch b.What {
	case "interface", "tenant of interface":
		return [][]string{
			{"supportedInterfaces"}, {"url"}, {"preferredTransport"}, {"additionalInterfaces"}, {"protocolVersion"},
		}
	case "capability":
		if b.Name == "extendedAgentCard" {
			return [][]string{{"capabilities", b.Name}, {"supportsAuthenticatedExtendedCard"}}
		}
		return [][]string{{"capabilities", b.Name}}
	case "extension", "required extension":
		return [][]string{{"capabilities", "extensions"}}
	case "security scheme":
		return [][]string{{"securitySchemes", b.Name}}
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

// certaintyOfSkillIDs says how well it is known that the card has no other skills than it shows.
func (c *Card) certaintyOfSkillIDs() jsontree.Certainty {
	list := c.Root.Field("skills")
	certainty := cmp.Or(list, c.Root).Certainty
	for _, skill := range list.Elements() {
		certainty = max(certainty, certaintyAt(skill, "id"))
	}
	return certainty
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

// skillPair is one skill in two versions of a card.
type skillPair struct{ old, current *jsontree.Node }

func (p skillPair) certaintyAt(field string) jsontree.Certainty {
	return max(certaintyAt(p.old, field), certaintyAt(p.current, field))
}

func skillBreaks(old, current *Card) []Break {
	byID := map[string]*jsontree.Node{}
	for _, skill := range current.Skills() {
		byID[skill.Field("id").Str()] = skill
	}
	var breaks []Break
	var stayed []skillPair
	allIDs := current.certaintyOfSkillIDs()
	for _, was := range old.Skills() {
		id := was.Field("id").Str()
		now, found := byID[id]
		byID[id] = nil // a repeated id is judged once
		switch {
		case id == "" || found && now == nil:
		case !found:
			breaks = append(breaks, Break{
				What: "skill", Name: id, Old: id, At: cmp.Or(current.Root.Field("skills"), current.Root),
				Certainty: max(allIDs, certaintyAt(was, "id")),
			})
		default:
			stayed = append(stayed, skillPair{was, now})
			breaks = append(breaks, skillPair{was, now}.authenticationBreaks(id)...)
		}
	}
	return append(breaks, skillModeBreaks(old, current, stayed)...)
}

func (p skillPair) authenticationBreaks(id string) []Break {
	before := describeRequirements(requirementsOf(p.old))
	after := describeRequirements(requirementsOf(p.current))
	if before == after {
		return nil
	}
	return []Break{{
		What: "authentication of skill", Name: id, Old: before, New: after,
		At:        cmp.Or(requirementsOf(p.current), p.current),
		Certainty: max(p.certaintyAt("securityRequirements"), p.certaintyAt("security")),
	}}
}

func skillModeBreaks(old, current *Card, stayed []skillPair) []Break {
	var breaks []Break
	for _, side := range modeSides {
		oldDefault := modeSet(old.Root.Field(side.card))
		newDefault := modeSet(current.Root.Field(side.card))
		defaults := max(certaintyAt(old.Root, side.card), certaintyAt(current.Root, side.card))
		for _, pair := range stayed {
			before := modeSet(pair.old.Field(side.skill))
			after := modeSet(pair.current.Field(side.skill))
			if len(before)+len(after) == 0 {
				continue // a lost default is reported for the card
			}
			certainty := pair.certaintyAt(side.skill)
			if len(before) == 0 || len(after) == 0 {
				certainty = max(certainty, defaults)
			}
			if lost := firstLost(orDefault(before, oldDefault), orDefault(after, newDefault)); lost != "" {
				breaks = append(breaks, Break{
					What: side.what + " of skill", Name: pair.current.Field("id").Str(), Old: lost,
					At: pair.current, Certainty: certainty,
				})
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
