package sdk

import (
	"slices"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/extract/tree"
	"cardscan/rules/internal/jsontree"
)

// The steps by which an SDK of A2A 1.0 adds the fields of 0.3 to a card.

// repeated returns a copy of a value that a library writes a second time.
func repeated(n *jsontree.Node, key string) *jsontree.Node {
	origin := *n.Origin
	origin.Implied, origin.Repeats, origin.Texts = true, true, nil
	copied := n.As(key)
	copied.Origin, copied.Items = &origin, nil
	for _, item := range n.Items {
		if !item.Omitted() {
			copied.Items = append(copied.Items, repeated(item, item.Key))
		}
	}
	return copied
}

// repeat gives an object a copy of a value, or an empty string if there is none.
func repeat(n *jsontree.Node, key string, value *jsontree.Node) {
	if value == nil {
		imply(n, key, jsontree.NewString(""))
	} else if n.Get(key) == nil {
		n.Items = append(n.Items, repeated(value, key))
	}
}

// isLegacyVersion holds for no version at all, and from 0.3 up to 1.0.
func isLegacyVersion(text string) bool {
	version, isVersion := a2a.VersionOf(jsontree.NewString(text))
	return text == "" || isVersion && version.Major == 0 && version.Minor >= 3
}

// addEndpoints03 repeats the interfaces of some versions as url and additionalInterfaces. It reports whether there may
// be any. If that is not known, neither are the fields.
func addEndpoints03(card *jsontree.Node, isLegacy func(version string) bool) bool {
	interfaces := card.Get("supportedInterfaces")
	var legacy []*jsontree.Node
	mayHaveOthers := interfaces.Open() && !interfaces.Origin.IsSettled
	for _, item := range interfaces.Elements() {
		if version := item.Get("protocolVersion"); version == nil && item.Open() || isUnknown(version) {
			mayHaveOthers = true
		} else if isLegacy(version.Str()) {
			legacy = append(legacy, item)
		}
	}
	if legacy == nil {
		if mayHaveOthers {
			for _, key := range []string{"url", "preferredTransport", "protocolVersion"} {
				repeat(card, key, tree.Unknown(interfaces.Span, "…"))
			}
		}
		return mayHaveOthers
	}
	repeat(card, "url", memberOf(legacy[0], "url"))
	repeat(card, "preferredTransport", memberOf(legacy[0], "protocolBinding"))
	if version := legacy[0].Get("protocolVersion"); !version.Empty() {
		repeat(card, "protocolVersion", version)
	}
	imply(card, "protocolVersion", jsontree.NewString("0.3"))
	if len(legacy) > 1 {
		imply(card, "additionalInterfaces", jsontree.NewArray())
		additional := card.Get("additionalInterfaces")
		for _, item := range legacy[1:] {
			entry := repeated(place(jsontree.NewObject(), item.Span), "")
			repeat(entry, "url", memberOf(item, "url"))
			repeat(entry, "transport", memberOf(item, "protocolBinding"))
			additional.Items = append(additional.Items, entry)
		}
	}
	return true
}

func isUnknown(n *jsontree.Node) bool { return n != nil && n.Certainty >= jsontree.Partial }

// memberOf is Get, but the member is unknown if other code may add it.
func memberOf(n *jsontree.Node, key string) *jsontree.Node {
	if n.Get(key) == nil && n.Open() {
		return tree.Unknown(n.Span, "…")
	}
	return n.Get(key)
}

// addSecurity03 repeats the requirements of a card and its skills, and the flag for an extended card.
func addSecurity03(card *jsontree.Node) {
	for _, owner := range cardAndSkills(card) {
		requirements := owner.Get("securityRequirements")
		if requirements.Empty() || owner.Get("security") != nil {
			continue
		}
		security := repeated(requirements, "security")
		for _, requirement := range security.Items {
			flatten(requirement)
		}
		owner.Items = append(owner.Items, security)
	}
	if extended := card.Get("capabilities").Get("extendedAgentCard"); extended.True() || isUnknown(extended) {
		repeat(card, "supportsAuthenticatedExtendedCard", extended)
	}
}

func cardAndSkills(card *jsontree.Node) []*jsontree.Node {
	return append([]*jsontree.Node{card}, card.Get("skills").Elements()...)
}

// flatten turns {"schemes": {NAME: {"list": […]}}} into {NAME: […]}.
func flatten(requirement *jsontree.Node) {
	schemes := requirement.Get("schemes")
	if schemes == nil {
		return
	}
	replace(requirement, schemes)
	for _, scopes := range requirement.Items {
		if list := scopes.Get("list"); list != nil {
			replace(scopes, list)
		} else if scopes.Empty() {
			scopes.Kind = jsontree.Array
		}
	}
}

// eachWrapper visits the schemes that are in the 1.0 form.
func eachWrapper(card *jsontree.Node, visit func(scheme, body *jsontree.Node, kind *a2a.SchemeType)) {
	for _, scheme := range card.Get("securitySchemes").Members() {
		for _, kind := range a2a.SchemeTypes() {
			if body := scheme.Get(kind.Wrapper); body != nil && scheme.Get("type") == nil {
				visit(scheme, body, kind)
			}
		}
	}
}

// typedForm turns the body of a wrapper into a scheme in the 0.3 form.
func typedForm(body *jsontree.Node, kind *a2a.SchemeType) *jsontree.Node {
	name := place(jsontree.NewString(kind.Type).As("type"), body.Span)
	name.Origin.Implied = body.Implied()
	body.Kind, body.Certainty = jsontree.Object, min(body.Certainty, jsontree.Partial)
	body.Items = slices.Insert(body.Items, 0, name)
	if location := body.Get("location"); location != nil {
		location.Key = "in"
	}
	return body
}

// replace puts a value in the place of the one that holds it. What is not known of that one stays so.
func replace(n, inner *jsontree.Node) {
	outer := *n
	*n = *inner
	n.Key, n.KeySpan = outer.Key, outer.KeySpan
	if outer.Uncertain() {
		n.Certainty, n.Origin = max(n.Certainty, outer.Certainty), outer.Origin
	}
}
