package a2a

import (
	"slices"
	"strings"

	"cardscan/rules/internal/jsontree"
)

// Rewrap rewrites a type-style or $case scheme in the 1.0 form. It returns nothing when there is more than one way.
func (c *Card) Rewrap(scheme Scheme) []jsontree.Edit {
	if len(scheme.Bodies) != 1 || len(scheme.Bodies[0].Flows()) > 1 || scheme.Node.Get(scheme.Bodies[0].Type.Wrapper) != nil {
		return nil
	}
	body := scheme.Bodies[0]
	moved := []*jsontree.Node{scheme.Node.Get("scheme")}
	if body.Form == Typed {
		moved = append(body.fields(), scheme.Node.Field("type"))
	}
	others := slices.DeleteFunc(slices.Clone(scheme.Node.Items), func(member *jsontree.Node) bool { return slices.Contains(moved, member) })
	if slices.ContainsFunc(others, func(member *jsontree.Node) bool { return member.Misspelt() }) {
		return nil // the name is mended first
	}
	return []jsontree.Edit{c.Replace(scheme.Node, jsontree.NewObject(append([]*jsontree.Node{body.wrappedWith(body.Flows()...)}, others...)...))}
}

// Renest rewrites a list of requirements in the 1.0 form. It returns nothing when that would lose a value.
func (c *Card) Renest(list *jsontree.Node) []jsontree.Edit {
	if !convertible(list) {
		return nil
	}
	var edits []jsontree.Edit
	if list.Key == "security" {
		if current := list.Parent.Field("securityRequirements"); current != nil {
			if describeRequirements(current) != describeRequirements(list) {
				return nil
			}
			return jsontree.Remove(map[*jsontree.Node]bool{list: true})
		}
		edits = append(edits, jsontree.Rename(list, "securityRequirements"))
	}
	for _, requirement := range list.Items {
		if Bare(requirement) {
			edits = append(edits, c.Replace(requirement, nestRequirement(requirement)))
		}
	}
	return edits
}

// DropLegacy returns the file without the old fields that its 1.0 shape carries on.
func DropLegacy(c *Card) ([]byte, []Leftover) {
	if c.Generation < Dual {
		return c.Apply(nil), nil
	}
	var left []Leftover
	doomed, split := map[*jsontree.Node]bool{}, c.splitSchemes()
	fields := c.LegacyFields()
	// The old endpoint's fields only make sense together.
	ofEndpoint := func(n *jsontree.Node) bool {
		return n.Parent == c.Root && slices.Contains([]string{"url", "protocolVersion", "preferredTransport", "additionalInterfaces"}, n.Key)
	}
	endpointStays := slices.ContainsFunc(fields, func(field LegacyField) bool { return ofEndpoint(field.Node) && !field.Repeated })
	for _, field := range fields {
		switch {
		case field.Repeated && ofEndpoint(field.Node) && endpointStays:
		case field.Repeated || split[field.Node.Parent] || widened(field.Node):
			doomed[field.Node] = true
		default:
			left = append(left, Leftover{field.Node, "the 1.0 shape does not say the same, so it stays"})
		}
	}
	if gone := c.Root.Get("capabilities").Get("stateTransitionHistory"); gone != nil {
		doomed[gone] = true
	}
	if old := c.Root.Get("authentication"); old != nil {
		if c.carriesAuthentication(old) {
			doomed[old] = true
		} else {
			left = append(left, Leftover{old, "it says more than securitySchemes does, so it stays"})
		}
	}
	return c.Apply(jsontree.Remove(doomed)), left
}

// splitSchemes finds the old OAuth schemes whose flows all live on, one to a 1.0 scheme.
func (c *Card) splitSchemes() map[*jsontree.Node]bool {
	wrappedFlows, split := map[string]bool{}, map[*jsontree.Node]bool{}
	for _, scheme := range c.Schemes() {
		if body, ok := scheme.In(Wrapped); ok {
			wrappedFlows[jsontree.Canonical(jsontree.NewObject(body.Node.As(body.Type.Wrapper)))] = true
		}
	}
	for _, scheme := range c.Schemes() {
		if body, ok := scheme.In(Typed); ok && len(scheme.Bodies) > 1 && len(body.Flows()) > 1 {
			split[scheme.Node] = !slices.ContainsFunc(body.Flows(), func(flow *jsontree.Node) bool {
				return !wrappedFlows[jsontree.Canonical(jsontree.NewObject(body.wrappedWith(flow)))]
			})
		}
	}
	return split
}

// widened reports whether securityRequirements has every alternative of an old list.
func widened(old *jsontree.Node) bool {
	if old.Key != "security" || !convertible(old) {
		return false
	}
	current := alternativesOf(old.Parent.Get("securityRequirements"))
	slices.Sort(current)
	return !slices.ContainsFunc(alternativesOf(old), func(alternative string) bool {
		_, found := slices.BinarySearch(current, alternative)
		return !found
	})
}

func (c *Card) carriesAuthentication(old *jsontree.Node) bool {
	return old.Empty() || old.Get("schemes").Is(jsontree.Array) &&
		!slices.ContainsFunc(old.Items, func(member *jsontree.Node) bool { return member.Key != "schemes" && !member.Empty() }) &&
		!slices.ContainsFunc(old.Get("schemes").Items, func(item *jsontree.Node) bool {
			name := strings.ToLower(item.Str())
			return !isAnonymous(name) && c.Root.Get("securitySchemes").Get(name) == nil
		})
}

// isAnonymous reports whether a 0.1 scheme name stands for no authentication.
func isAnonymous(name string) bool { return name == "none" || name == "public" }

// AsksForCredentials reports whether 0.1's "authentication" names a scheme.
func AsksForCredentials(authentication *jsontree.Node) bool {
	return slices.ContainsFunc(authentication.Get("schemes").Elements(), func(item *jsontree.Node) bool {
		return !isAnonymous(strings.ToLower(item.Str()))
	})
}
