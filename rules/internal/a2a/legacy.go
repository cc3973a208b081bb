package a2a

import (
	"cmp"
	"slices"
	"strings"

	"cardscan/rules/internal/jsontree"
)

// LegacyField is a member that only clients older than 1.0 read.
type LegacyField struct {
	Node     *jsontree.Node
	Repeated bool // the 1.0 shape says the same, so the member can be dropped and needs no signature
}

// LegacyFields lists the old members of a 1.0 or dual card.
func (c *Card) LegacyFields() []LegacyField {
	if c.Generation < Dual {
		return nil
	}
	var fields []LegacyField
	add := func(n *jsontree.Node, repeated bool) {
		if n != nil {
			fields = append(fields, LegacyField{n, repeated})
		}
	}
	root := c.Root
	top, allAdditional := c.repeatedEndpoints()
	interfaces := c.interfacesIn(root.Field("supportedInterfaces"), false)
	add(root.Get("url"), top)
	transport := root.Get("preferredTransport")
	offersIt := func(e Endpoint) bool { return transport.Str() != "" && e.Binding.Str() == transport.Str() }
	add(transport, top && (root.Get("url") != nil || slices.ContainsFunc(interfaces, offersIt)))
	additional := root.Get("additionalInterfaces")
	add(additional, allAdditional && additional.Is(jsontree.Array))
	version, ok := VersionOf(root.Get("protocolVersion"))
	speaksIt := func(e Endpoint) bool { return e.Speaks() == version.String() }
	add(root.Get("protocolVersion"), top && ok && slices.ContainsFunc(interfaces, speaksIt))
	extended := root.Get("supportsAuthenticatedExtendedCard")
	isExtended := root.Get("capabilities").Get("extendedAgentCard").True()
	add(extended, extended.Is(jsontree.Bool) && extended.True() == isExtended)
	for _, owner := range append([]*jsontree.Node{root}, c.Skills()...) {
		old, current := owner.Get("security"), owner.Get("securityRequirements")
		add(old, convertible(old) && describeRequirements(old) == describeRequirements(current))
	}
	for _, scheme := range c.Schemes() {
		typed, isTyped := scheme.In(Typed)
		if !isTyped {
			continue
		}
		wrapper := scheme.Node.Get(typed.Type.Wrapper)
		same := wrapper != nil && !slices.ContainsFunc(typed.wrappedWith().Items, func(old *jsontree.Node) bool {
			return !jsontree.Equal(old, wrapper.Get(old.Key))
		})
		add(scheme.Node.Get("type"), same)
		for _, member := range typed.fields() {
			add(member, same)
		}
	}
	return fields
}

// repeatedEndpoints reports whether supportedInterfaces holds the top-level url, and every additional interface.
func (c *Card) repeatedEndpoints() (top, additional bool) {
	type offer struct{ url, binding, version string }
	offered := map[offer]bool{}
	top, additional = true, true
	for _, e := range c.Endpoints() {
		key := offer{e.URL.Str(), e.Binding.Str(), e.Speaks()}
		switch {
		case !e.Legacy:
			offered[key] = true
			offered[offer{key.url, key.binding, ""}] = true
		case e.Owner == c.Root:
			key.binding = cmp.Or(key.binding, JSONRPC)
			top = offered[key]
		default:
			additional = additional && offered[key] && len(e.Owner.Items) == 2
		}
	}
	return top, additional
}

// DropLegacy returns the file without the old fields that its 1.0 shape carries on.
func DropLegacy(c *Card) ([]byte, []Leftover) {
	if c.Generation < Dual {
		return c.Apply(nil), nil
	}
	var left []Leftover
	var doomed []*jsontree.Node
	split := c.splitSchemes()
	fields := c.LegacyFields()
	ofEndpoint := func(n *jsontree.Node) bool {
		names := []string{"url", "protocolVersion", "preferredTransport", "additionalInterfaces"}
		return n.Parent == c.Root && slices.Contains(names, n.Key)
	}
	// The old endpoint's fields only make sense together, and its clients need the other old fields too.
	endpointStays := slices.ContainsFunc(fields, func(field LegacyField) bool {
		return ofEndpoint(field.Node) && !field.Repeated
	})
	servesOldClients := endpointStays && !c.Root.Get("url").Empty()
	for _, field := range fields {
		switch {
		case !field.Repeated && !split[field.Node.Parent] && !isWidened(field.Node):
			left = append(left, Leftover{field.Node, "the 1.0 shape does not say the same, so it stays"})
		case servesOldClients, endpointStays && ofEndpoint(field.Node):
		default:
			doomed = append(doomed, field.Node)
		}
	}
	if gone := c.Root.Get("capabilities").Get("stateTransitionHistory"); gone != nil {
		doomed = append(doomed, gone)
	}
	if old := c.Root.Get("authentication"); !c.CarriesAuthentication(old) {
		left = append(left, Leftover{old, "it says more than securitySchemes does, so it stays"})
	} else if old != nil {
		doomed = append(doomed, old)
	}
	return c.Apply(jsontree.Remove(doomed...)), left
}

// splitSchemes finds the dual OAuth schemes with several old flows, each of which is also a 1.0 scheme.
func (c *Card) splitSchemes() map[*jsontree.Node]bool {
	wrappers := map[string]bool{}
	for _, scheme := range c.Schemes() {
		if body, ok := scheme.In(Wrapped); ok {
			wrappers[jsontree.Canonical(jsontree.NewObject(body.Node.As(body.Type.Wrapper)))] = true
		}
	}
	split := map[*jsontree.Node]bool{}
	for _, scheme := range c.Schemes() {
		if body, ok := scheme.In(Typed); ok && len(scheme.Bodies) > 1 && len(body.Flows()) > 1 {
			split[scheme.Node] = !slices.ContainsFunc(body.Flows(), func(flow *jsontree.Node) bool {
				return !wrappers[jsontree.Canonical(jsontree.NewObject(body.wrappedWith(flow)))]
			})
		}
	}
	return split
}

// isWidened reports whether a member is a "security" whose alternatives are all in securityRequirements.
func isWidened(old *jsontree.Node) bool {
	return old.Key == "security" && convertible(old) && Includes(old.Parent.Get("securityRequirements"), old)
}

// CarriesAuthentication reports whether securitySchemes says all that 0.1's "authentication" does.
func (c *Card) CarriesAuthentication(old *jsontree.Node) bool {
	saysMore := func(member *jsontree.Node) bool { return member.Key != "schemes" && !member.Empty() }
	isUndeclared := func(item *jsontree.Node) bool {
		name := strings.ToLower(item.Str())
		return !isAnonymous(name) && c.Root.Get("securitySchemes").Get(name) == nil
	}
	return old.Empty() || old.Get("schemes").Is(jsontree.Array) &&
		!slices.ContainsFunc(old.Items, saysMore) && !slices.ContainsFunc(old.Get("schemes").Items, isUndeclared)
}

// AsksForCredentials reports whether 0.1's "authentication" names a scheme.
func AsksForCredentials(old *jsontree.Node) bool {
	return slices.ContainsFunc(old.Get("schemes").Elements(), func(item *jsontree.Node) bool {
		return !isAnonymous(strings.ToLower(item.Str()))
	})
}

// isAnonymous reports whether a 0.1 scheme name stands for no authentication.
func isAnonymous(name string) bool { return name == "none" || name == "public" }
