package a2a

import (
	"cmp"
	"slices"
	"strings"

	"cardscan/rules/internal/jsontree"
)

// Leftover is a part of a card that a conversion could not carry over.
type Leftover struct {
	Node *jsontree.Node
	Why  string
}

// Migrate returns the file with the 1.0 shape added beside the old fields.
func Migrate(c *Card) ([]byte, []Leftover) {
	m := migration{Card: c}
	if c.Generation.Legacy() && !m.interfaces() {
		return c.Apply(nil), m.left
	}
	if c.Generation == V01 {
		m.authentication()
		for _, name := range [...]string{"defaultInputModes", "defaultOutputModes"} {
			if c.Root.Field(name) == nil { // 0.1 took text for granted
				m.edits = append(m.edits, c.Append(c.Root, jsontree.NewArray(jsontree.NewString("text/plain")).As(name)))
			}
		}
	} else if old := c.Root.Get("authentication"); !old.Empty() && c.Root.Get("securitySchemes") == nil {
		m.leave(old, "clients of this card's generation never read authentication; declare securitySchemes by hand")
	}
	m.requirements(m.schemes())
	capabilities := c.Root.Get("capabilities")
	if old := c.Root.Get("supportsAuthenticatedExtendedCard"); old.Is(jsontree.Bool) && capabilities.Field("extendedAgentCard") == nil {
		if capabilities.Is(jsontree.Object) {
			m.edits = append(m.edits, c.Append(capabilities, old.As("extendedAgentCard")))
		} else {
			m.leave(old, "capabilities is not an object, so extendedAgentCard has no place")
		}
	}
	return c.Apply(m.edits), m.left
}

type migration struct {
	*Card
	edits []jsontree.Edit
	left  []Leftover
}

func (m *migration) leave(n *jsontree.Node, why string) { m.left = append(m.left, Leftover{n, why}) }

func (m *migration) interfaces() bool {
	url, claimed := m.Root.Get("url"), m.Root.Field("protocolVersion")
	if url.Str() == "" || m.Root.Field("supportedInterfaces") != nil {
		m.leave(cmp.Or(url, m.Root), "the card has no url to make an interface from")
		return false
	}
	version := m.Generation.String()
	switch v, ok := VersionOf(claimed); {
	case ok:
		version = v.String()
	case !claimed.Empty():
		m.leave(claimed, "protocolVersion is not a version, so what the server speaks is unknown")
		return false
	default:
		m.leave(m.Root, "it names no protocolVersion, so its interfaces say "+version+", from its shape; check that against the server")
	}
	list, seen := jsontree.NewArray(), map[[2]string]bool{}
	for _, e := range m.Endpoints() {
		key := [2]string{e.URL.Str(), e.Protocol()}
		switch {
		case key[0] == "" || key[1] == "":
			m.leave(e.Owner, "the interface lacks a url or a transport")
		case !seen[key]:
			seen[key] = true
			list.Items = append(list.Items, jsontree.NewObject(
				e.URL.As("url"), jsontree.NewString(key[1]).As("protocolBinding"), jsontree.NewString(version).As("protocolVersion")))
		}
	}
	m.edits = append(m.edits, m.InsertAfter(url, list.As("supportedInterfaces")))
	return true
}

// authentication converts 0.1's list of scheme names. Only HTTP schemes say enough to be converted.
func (m *migration) authentication() {
	old := m.Root.Get("authentication")
	if old.Empty() || m.Root.Get("securitySchemes") != nil || m.Root.Get("security") != nil || m.Root.Get("securityRequirements") != nil {
		return
	}
	if !old.Get("schemes").Is(jsontree.Array) {
		m.leave(old, "authentication has no list of schemes")
		return
	}
	schemes, requirements, seen := jsontree.NewObject(), jsontree.NewArray(), map[string]bool{}
	for _, item := range old.Get("schemes").Items {
		name := strings.ToLower(item.Str())
		switch {
		case seen[name]:
		case name == "bearer" || name == "basic":
			scheme := jsontree.NewString(name).As("scheme")
			schemes.Items = append(schemes.Items,
				jsontree.NewObject(jsontree.NewString("http").As("type"), scheme, jsontree.NewObject(scheme).As("httpAuthSecurityScheme")).As(name))
			requirements.Items = append(requirements.Items, jsontree.NewObject(jsontree.NewArray().As(name)))
		case isAnonymous(name):
			requirements.Items = append(requirements.Items, jsontree.NewObject())
		default:
			m.leave(item, "0.1 gives too little of this scheme to convert it; declare it in securitySchemes by hand")
		}
		seen[name] = true
	}
	if len(schemes.Items) > 0 {
		m.edits = append(m.edits, m.InsertAfter(old,
			schemes.As("securitySchemes"), requirements.As("security"), nestRequirements(requirements.Items).As("securityRequirements")))
	}
}

// schemes wraps the type-style schemes. 1.0 allows one flow a scheme, so each further flow gets a scheme
// of its own; the result maps a scheme's name to those new names.
func (m *migration) schemes() map[string][]string {
	split, added := map[string][]string{}, map[string]bool{}
	for _, scheme := range m.Schemes() {
		if _, done := scheme.In(Wrapped); done {
			continue
		}
		body, ok := scheme.In(Typed)
		if !ok {
			m.leave(scheme.Node, "the scheme is of no type that 1.0 has")
			continue
		}
		flows := body.Flows()
		m.edits = append(m.edits, m.Append(scheme.Node, body.wrappedWith(flows[:min(1, len(flows))]...)))
		for _, flow := range flows[min(1, len(flows)):] {
			name := scheme.Node.Key + "-" + flow.Name()
			for added[name] || scheme.Node.Parent.Get(name) != nil {
				name += "-2"
			}
			wrapped := body.wrappedWith(flow)
			twin := jsontree.NewObject(slices.Concat([]*jsontree.Node{scheme.Node.Field("type")}, wrapped.Items, []*jsontree.Node{wrapped})...)
			m.edits = append(m.edits, m.InsertAfter(scheme.Node, twin.As(name)))
			added[name], split[scheme.Node.Key] = true, append(split[scheme.Node.Key], name)
		}
	}
	return split
}

func (m *migration) requirements(split map[string][]string) {
	for _, list := range m.RequirementLists() {
		old := list.Key == "security"
		if len(list.Items) == 0 || old && list.Parent.Field("securityRequirements") != nil {
			continue
		}
		if !convertible(list) {
			m.leave(list, "a requirement is not a map from scheme names to scope lists")
			continue
		}
		var further []*jsontree.Node
		for _, requirement := range list.Items {
			further = append(further, expand(Demands(requirement), split)[1:]...)
		}
		if old {
			m.edits = append(m.edits, m.InsertAfter(list, nestRequirements(slices.Concat(list.Items, further)).As("securityRequirements")))
		} else {
			m.edits = append(m.edits, m.Append(list, nestRequirements(further).Items...))
		}
	}
}

// expand returns a requirement, and then again for each other choice among the schemes that were split.
func expand(demands []*jsontree.Node, split map[string][]string) []*jsontree.Node {
	const most = 64 // the choices multiply
	alternatives := []*jsontree.Node{jsontree.NewObject(demands...)}
	for i, demand := range demands {
		for _, alternative := range alternatives {
			for _, name := range split[demand.Key] {
				if len(alternatives) < most {
					other := slices.Clone(alternative.Items)
					other[i] = demand.As(name)
					alternatives = append(alternatives, jsontree.NewObject(other...))
				}
			}
		}
	}
	return alternatives
}

func nestRequirements(requirements []*jsontree.Node) *jsontree.Node {
	list := jsontree.NewArray()
	for _, requirement := range requirements {
		list.Items = append(list.Items, nestRequirement(requirement))
	}
	return list
}

func nestRequirement(requirement *jsontree.Node) *jsontree.Node {
	schemes := jsontree.NewObject()
	for _, demand := range Demands(requirement) {
		schemes.Items = append(schemes.Items, jsontree.NewObject(jsontree.NewArray(Scopes(demand)...).As("list")).As(demand.Key))
	}
	return jsontree.NewObject(schemes.As("schemes"))
}
