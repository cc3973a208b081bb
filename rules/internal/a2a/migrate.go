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
	m := migration{Card: c, splitOld: map[string][]string{}, splitNew: map[string][]string{}}
	if c.Generation.Legacy() && !m.addInterfaces() {
		return c.Apply(nil), m.left
	}
	m.addPreferredTransport()
	if c.Generation == V01 {
		m.convertAuthentication()
		m.addDefaultModes()
	} else if old := c.Root.Get("authentication"); !old.Empty() && c.Root.Get("securitySchemes") == nil {
		m.leave(old, "clients of this card's generation never read authentication; declare securitySchemes by hand")
	}
	m.convertSchemes()
	m.convertRequirements()
	m.addExtendedCard()
	return c.Apply(m.edits), m.left
}

type migration struct {
	*Card
	edits []jsontree.Edit
	left  []Leftover

	// The schemes that were split off from a scheme, by its name: those that "security" must also offer,
	// and those that "securityRequirements" must.
	splitOld, splitNew map[string][]string
}

func (m *migration) edit(edits ...jsontree.Edit) { m.edits = append(m.edits, edits...) }

func (m *migration) leave(n *jsontree.Node, why string) { m.left = append(m.left, Leftover{n, why}) }

// assumedVersion is what the SDKs take a card with no protocolVersion for. Python cannot call anything older.
const assumedVersion = "0.3"

func (m *migration) addInterfaces() bool {
	url := m.Root.Get("url")
	if url.Str() == "" || m.Root.Field("supportedInterfaces") != nil {
		m.leave(cmp.Or(url, m.Root), "the card has no url to make an interface from")
		return false
	}
	version := assumedVersion
	claimed := m.Root.Field("protocolVersion")
	switch v, ok := VersionOf(claimed); {
	case ok:
		version = v.String()
	case !claimed.Empty():
		m.leave(claimed, "protocolVersion is not a version, so what the server speaks is unknown")
		return false
	default:
		m.leave(m.Root, "it names no protocolVersion, so its interfaces say "+version+
			", as clients assume; check that against the server")
	}
	type offer struct{ url, binding string }
	list := jsontree.NewArray()
	seen := map[offer]bool{}
	for _, e := range m.Endpoints() {
		key := offer{e.URL.Str(), e.Protocol()}
		switch {
		case key.url == "" || key.binding == "":
			m.leave(e.Owner, "the interface lacks a url or a transport")
		case !seen[key]:
			seen[key] = true
			list.Items = append(list.Items, jsontree.NewObject(
				e.URL.As("url"),
				jsontree.NewString(key.binding).As("protocolBinding"),
				jsontree.NewString(version).As("protocolVersion")))
		}
	}
	m.edit(m.InsertAfter(url, list.As("supportedInterfaces")))
	return true
}

// addPreferredTransport writes out the default, which the Go SDK lacks.
func (m *migration) addPreferredTransport() {
	if m.Root.Get("url").Str() == "" || !m.Root.Field("preferredTransport").Empty() {
		return
	}
	if top, _ := m.repeatedEndpoints(); top || m.Generation.Legacy() {
		m.edit(m.SetPreferredTransport(JSONRPC))
	}
}

// SetPreferredTransport is the edit that gives a card with a url that field, or a new value for it.
func (c *Card) SetPreferredTransport(binding string) jsontree.Edit {
	value := jsontree.NewString(binding)
	if given := c.Root.Field("preferredTransport"); given != nil {
		return c.Replace(given, value)
	}
	return c.InsertAfter(c.Root.Field("url"), value.As("preferredTransport"))
}

// addDefaultModes writes out what 0.1 took for granted.
func (m *migration) addDefaultModes() {
	for _, name := range [...]string{"defaultInputModes", "defaultOutputModes"} {
		if m.Root.Field(name) == nil {
			m.edit(m.Append(m.Root, jsontree.NewArray(jsontree.NewString("text/plain")).As(name)))
		}
	}
}

func (m *migration) addExtendedCard() {
	capabilities := m.Root.Get("capabilities")
	old := m.Root.Get("supportsAuthenticatedExtendedCard")
	switch {
	case !old.Is(jsontree.Bool) || capabilities.Field("extendedAgentCard") != nil:
	case capabilities.Is(jsontree.Object):
		m.edit(m.Append(capabilities, old.As("extendedAgentCard")))
	default:
		m.leave(old, "capabilities is not an object, so extendedAgentCard has no place")
	}
}

// convertAuthentication converts 0.1's list of scheme names. Only HTTP schemes say enough to be converted.
func (m *migration) convertAuthentication() {
	old := m.Root.Get("authentication")
	later := cmp.Or(m.Root.Get("securitySchemes"), m.Root.Get("security"), m.Root.Get("securityRequirements"))
	if old.Empty() || later != nil {
		return
	}
	if !old.Get("schemes").Is(jsontree.Array) {
		m.leave(old, "authentication has no list of schemes")
		return
	}
	var schemes, requirements []*jsontree.Node
	seen := map[string]bool{}
	for _, item := range old.Get("schemes").Items {
		name := strings.ToLower(item.Str())
		switch {
		case seen[name]:
		case name == "bearer" || name == "basic":
			scheme := jsontree.NewString(name).As("scheme")
			wrapper := jsontree.NewObject(scheme).As("httpAuthSecurityScheme")
			kind := jsontree.NewString("http").As("type")
			schemes = append(schemes, jsontree.NewObject(kind, scheme, wrapper).As(name))
			requirements = append(requirements, jsontree.NewObject(jsontree.NewArray().As(name)))
		case isAnonymous(name):
			requirements = append(requirements, jsontree.NewObject())
		default:
			m.leave(item, "0.1 gives too little of this scheme to convert it; declare it in securitySchemes by hand")
		}
		seen[name] = true
	}
	if len(schemes) > 0 {
		m.edit(m.InsertAfter(old,
			jsontree.NewObject(schemes...).As("securitySchemes"),
			jsontree.NewArray(requirements...).As("security"),
			inForm(nested, requirements).As("securityRequirements")))
	}
}

// convertSchemes wraps the type-style schemes. Each further flow moves to a scheme of its own, in both forms:
// 1.0 allows one flow a scheme, and the 1.0 clients that read the 0.3 form refuse several there too.
func (m *migration) convertSchemes() {
	added := map[string]bool{}
	alreadySplit := m.splitSchemes()
	for _, scheme := range m.Schemes() {
		body, typed := scheme.In(Typed)
		_, wrapped := scheme.In(Wrapped)
		switch {
		case alreadySplit[scheme.Node]:
			m.finishSplit(scheme.Node, body)
		case wrapped:
		case !typed:
			m.leave(scheme.Node, "the scheme is of no type that 1.0 has")
		case len(body.Flows()) > 1:
			m.split(scheme.Node, body, added)
		default:
			m.edit(m.Append(scheme.Node, body.wrappedWith(body.Flows()...)))
		}
	}
}

func (m *migration) split(scheme *jsontree.Node, body Body, added map[string]bool) {
	flows := body.Flows()
	m.edit(m.Append(scheme, body.wrappedWith(flows[0])))
	m.edit(jsontree.Remove(flows[1:]...)...)
	for _, flow := range flows[1:] {
		name := scheme.Key + "-" + flow.Name()
		for added[name] || scheme.Parent.Get(name) != nil {
			name += "-2"
		}
		added[name] = true
		wrapper := body.wrappedWith(flow)
		members := slices.Concat([]*jsontree.Node{scheme.Field("type")}, wrapper.Items, []*jsontree.Node{wrapper})
		m.edit(m.InsertAfter(scheme, jsontree.NewObject(members...).As(name)))
		m.splitOld[scheme.Key] = append(m.splitOld[scheme.Key], name)
		m.splitNew[scheme.Key] = append(m.splitNew[scheme.Key], name)
	}
}

// finishSplit is for a scheme whose further flows have schemes of their own, and are still in its 0.3 form too.
func (m *migration) finishSplit(scheme *jsontree.Node, body Body) {
	further := body.Flows()[1:]
	var names []string
	for _, flow := range further {
		names = append(names, scheme.Key+"-"+flow.Name())
	}
	if !slices.ContainsFunc(names, func(name string) bool { return scheme.Parent.Get(name) == nil }) {
		m.edit(jsontree.Remove(further...)...)
		m.splitOld[scheme.Key] = names
	}
}

func (m *migration) convertRequirements() {
	for _, list := range m.RequirementLists() {
		switch {
		case len(list.Items) == 0:
		case !convertible(list):
			m.leave(list, "a requirement is not a map from scheme names to scope lists")
		case list.Key == "security":
			further := furtherRequirements(list, m.splitOld)
			m.edit(m.Append(list, inForm(flat, further).Items...))
			if list.Parent.Field("securityRequirements") == nil {
				m.edit(m.InsertAfter(list, inForm(nested, slices.Concat(list.Items, further)).As("securityRequirements")))
			}
		default:
			m.edit(m.Append(list, inForm(nested, furtherRequirements(list, m.splitNew)).Items...))
		}
	}
}

// furtherRequirements repeats each requirement of a list for each other choice among the schemes that were split.
func furtherRequirements(list *jsontree.Node, split map[string][]string) []*jsontree.Node {
	var further []*jsontree.Node
	for _, requirement := range list.Items {
		further = append(further, alternativesTo(Demands(requirement), split)...)
	}
	return further
}

func alternativesTo(demands []*jsontree.Node, split map[string][]string) []*jsontree.Node {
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
	return alternatives[1:]
}
