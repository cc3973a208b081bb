package card

import (
	"cmp"
	"slices"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/jsontree"
)

// Anonymous reports whether the card lets a client in with no authentication: it has no security requirement, or it
// or one of its skills has an empty one. known is false if this answer, or that of [Card.Auth], depends on a value of
// a card in code that is not known.
func (c *Card) Anonymous() (allowed, known bool) {
	root := c.tree.Root
	if c.tree.Generation == a2a.V01 && root.Get("authentication") != nil {
		names := root.Get("authentication").Get("schemes")
		known = cmp.Or(names, root.Get("authentication")).Known()
		return known && len(names.Elements()) == 0, known
	}
	known = true
	required := false
	for _, name := range [...]string{"securityRequirements", "security"} {
		list := root.Field(name)
		known = known && isShown(list)
		required = required || len(list.Elements()) > 0
	}
	if !required && root.Open() {
		known = false
	}
	allowed = known && !required
	for _, list := range c.tree.RequirementLists() {
		for _, way := range list.Items {
			isWhole := isShown(way) && isShown(way.Get("schemes"))
			known = known && isWhole
			allowed = allowed || isWhole && !a2a.NamesScheme(way)
		}
	}
	if twin := a2a.Twin(root, "securityRequirements"); twin != nil && a2a.IsTwin(twin) && twin.Known() {
		isOpen := func(way *jsontree.Node) bool { return !a2a.NamesScheme(way) }
		allowed = allowed || twin.Empty() || slices.ContainsFunc(twin.Elements(), isOpen)
	}
	return allowed, known && showsSchemeTypes(c)
}

// isShown reports whether a value is absent, or is there with all its items. What those hold may be unknown.
func isShown(n *jsontree.Node) bool { return n == nil || n.Certainty == jsontree.Known }

// showsSchemeTypes reports whether the source shows the type of every scheme that may be required.
func showsSchemeTypes(c *Card) bool {
	root := c.tree.Root
	defined := root.Field("securitySchemes")
	switch {
	case root.Known():
		return true
	case defined == nil:
		return !root.Open()
	}
	schemes := c.tree.Schemes()
	required := c.Auth()
	isInDoubt := func(scheme a2a.Scheme) bool {
		if len(scheme.Bodies) == 0 {
			return !scheme.Node.Known()
		}
		// A skill that is not known may require a scheme that the card only defines.
		return !root.Field("skills").Known() && !slices.Contains(required, scheme.Bodies[0].Type.Type)
	}
	return isShown(defined) && len(schemes) == len(defined.Items) && !slices.ContainsFunc(schemes, isInDoubt)
}
