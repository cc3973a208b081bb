package a2a

import (
	"cmp"
	"slices"

	"cardscan/rules/internal/jsontree"
)

// LegacyField is a member that only clients older than 1.0 read.
type LegacyField struct {
	Node     *jsontree.Node
	Repeated bool // the 1.0 shape says the same
}

// LegacyFields lists a 1.0 or dual card's old members. They are dropped by `fix`, and need no signature, only when Repeated.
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
	top, additional, versions := c.repeatedEndpoints()
	add(root.Get("url"), top)
	add(root.Get("preferredTransport"), top && (root.Get("url") != nil || c.offers(root.Get("preferredTransport").Str())))
	add(root.Get("additionalInterfaces"), additional && root.Get("additionalInterfaces").Is(jsontree.Array))
	version, ok := VersionOf(root.Get("protocolVersion"))
	add(root.Get("protocolVersion"), top && ok && versions[version.String()])
	if old := root.Get("supportsAuthenticatedExtendedCard"); old != nil {
		add(old, old.Is(jsontree.Bool) && old.True() == root.Get("capabilities").Get("extendedAgentCard").True())
	}
	for _, owner := range append([]*jsontree.Node{root}, c.Skills()...) {
		if old := owner.Get("security"); old != nil {
			add(old, convertible(old) && describeRequirements(old) == describeRequirements(owner.Get("securityRequirements")))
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
	return slices.ContainsFunc(c.Endpoints(), func(e Endpoint) bool { return !e.Legacy && e.Binding.Str() == binding && binding != "" })
}

// repeatedEndpoints reports whether supportedInterfaces holds the top-level url and every additional interface.
func (c *Card) repeatedEndpoints() (top, additional bool, versions map[string]bool) {
	type offer struct{ url, binding, version string }
	offered := map[offer]bool{}
	top, additional, versions = true, true, map[string]bool{}
	for _, e := range c.Endpoints() {
		key := offer{e.URL.Str(), e.Binding.Str(), e.Speaks()}
		switch {
		case !e.Legacy:
			versions[key.version], offered[key], offered[offer{key.url, key.binding, ""}] = true, true, true
		case e.Owner == c.Root:
			key.binding = cmp.Or(key.binding, JSONRPC)
			top = offered[key]
		default:
			additional = additional && offered[key] && len(e.Owner.Items) == 2
		}
	}
	return top, additional, versions
}

// convertible reports whether a list of requirements holds nothing but names and scopes.
func convertible(list *jsontree.Node) bool {
	return list.Is(jsontree.Array) && !slices.ContainsFunc(list.Items, func(requirement *jsontree.Node) bool {
		return !requirement.Is(jsontree.Object) || Nested(requirement) && len(requirement.Items) > 1 ||
			slices.ContainsFunc(Demands(requirement), func(demand *jsontree.Node) bool {
				return !demand.Is(jsontree.Array) && (!demand.Is(jsontree.Object) || len(demand.Items) > 1 || len(demand.Items) == 1 && !demand.Get("list").Is(jsontree.Array))
			})
	})
}
