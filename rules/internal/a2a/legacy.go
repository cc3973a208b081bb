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
	repeated := c.repeatedEndpoints()
	add(root.Get("url"), repeated.top)
	transport := root.Get("preferredTransport")
	add(transport, repeated.top && (root.Get("url") != nil || c.offers(transport.Str())))
	additional := root.Get("additionalInterfaces")
	add(additional, repeated.additional && additional.Is(jsontree.Array))
	version, ok := VersionOf(root.Get("protocolVersion"))
	add(root.Get("protocolVersion"), repeated.top && ok && repeated.versions[version.String()])
	if old := root.Get("supportsAuthenticatedExtendedCard"); old != nil {
		add(old, old.Is(jsontree.Bool) && old.True() == root.Get("capabilities").Get("extendedAgentCard").True())
	}
	for _, owner := range append([]*jsontree.Node{root}, c.Skills()...) {
		if old := owner.Get("security"); old != nil {
			current := owner.Get("securityRequirements")
			add(old, convertible(old) && describeRequirements(old) == describeRequirements(current))
		}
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

func (c *Card) offers(binding string) bool {
	return binding != "" && slices.ContainsFunc(c.Endpoints(), func(e Endpoint) bool {
		return !e.Legacy && e.Binding.Str() == binding
	})
}

// repetition says which of the old endpoints supportedInterfaces holds.
type repetition struct {
	top, additional bool            // the top-level url; every additional interface
	versions        map[string]bool // those that the interfaces speak
}

func (c *Card) repeatedEndpoints() repetition {
	type offer struct{ url, binding, version string }
	offered := map[offer]bool{}
	repeated := repetition{top: true, additional: true, versions: map[string]bool{}}
	for _, e := range c.Endpoints() {
		key := offer{e.URL.Str(), e.Binding.Str(), e.Speaks()}
		switch {
		case !e.Legacy:
			repeated.versions[key.version] = true
			offered[key] = true
			offered[offer{key.url, key.binding, ""}] = true
		case e.Owner == c.Root:
			key.binding = cmp.Or(key.binding, JSONRPC)
			repeated.top = offered[key]
		default:
			repeated.additional = repeated.additional && offered[key] && len(e.Owner.Items) == 2
		}
	}
	return repeated
}

// DropLegacy returns the file without the old fields that its 1.0 shape carries on.
func DropLegacy(c *Card) ([]byte, []Leftover) {
	if c.Generation < Dual {
		return c.Apply(nil), nil
	}
	var left []Leftover
	doomed := map[*jsontree.Node]bool{}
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
			doomed[field.Node] = true
		}
	}
	if gone := c.Root.Get("capabilities").Get("stateTransitionHistory"); gone != nil {
		doomed[gone] = true
	}
	if old := c.Root.Get("authentication"); old != nil {
		if c.CarriesAuthentication(old) {
			doomed[old] = true
		} else {
			left = append(left, Leftover{old, "it says more than securitySchemes does, so it stays"})
		}
	}
	return c.Apply(jsontree.Remove(doomed)), left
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
