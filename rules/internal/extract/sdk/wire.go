package sdk

import (
	"cmp"
	"slices"
	"strings"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/jsontree"
)

// What a JSON library does with empty values. A value that it adds is Implied, and one that it leaves out stays
// as Omitted. So clients see the served card, and rules see what the author wrote.

// eachPart visits the objects whose members the spec names. A part is called by the member or the list that holds it,
// a scheme in the 0.3 form by its type, and the root by "".
func eachPart(n *jsontree.Node, name string, visit func(name string, part *jsontree.Node)) {
	for _, item := range n.Elements() {
		eachPart(item, name, visit)
	}
	if n.Kind != jsontree.Object {
		return
	}
	visit(name, n)
	for _, member := range n.Items {
		if !hasFreeKeys(member.Key) {
			eachPart(member, member.Key, visit)
		} else if member.Key == "securitySchemes" || member.Key == "schemes" {
			for _, entry := range member.Members() {
				eachPart(entry, cmp.Or(entry.Get("type").Str(), member.Key), visit)
			}
		}
	}
}

// alwaysWritten holds, for each part, the fields that are in its JSON even if nothing sets them.
type alwaysWritten map[string]string

// requiredOfCard lists what both generations require, outside the schemes.
func requiredOfCard() alwaysWritten {
	return alwaysWritten{
		"":       "name description version capabilities defaultInputModes defaultOutputModes skills",
		"skills": "id name description tags", "provider": "organization url", "signatures": "protected signature",
	}
}

// requiredOfSchemes lists what the schemes of either form require.
func requiredOfSchemes() alwaysWritten {
	return alwaysWritten{
		"apiKey": "in name", "apiKeySecurityScheme": "location name",
		"http": "scheme", "httpAuthSecurityScheme": "scheme",
		"openIdConnect": "openIdConnectUrl", "openIdConnectSecurityScheme": "openIdConnectUrl",
		"oauth2":            "flows",
		"authorizationCode": "authorizationUrl tokenUrl scopes", "implicit": "authorizationUrl scopes",
		"clientCredentials": "tokenUrl scopes", "password": "tokenUrl scopes",
		"deviceCode": "deviceAuthorizationUrl tokenUrl scopes",
	}
}

// fill gives the parts in a value the fields that they lack. A list or a map is then null if it may be nil, as in Go.
func fill(n *jsontree.Node, name string, mayBeNil bool, tables ...alwaysWritten) {
	eachPart(n, name, func(name string, part *jsontree.Node) {
		for _, table := range tables {
			for key := range strings.FieldsSeq(table[name]) {
				if part.Get(key) != nil || part.Open() {
					continue
				}
				if i := slices.IndexFunc(part.Items, func(m *jsontree.Node) bool { return m.Key == key }); i >= 0 {
					part.Items[i].Origin.Omitted = false
					continue
				}
				zero := zeroOf(a2a.FieldCalled(key).Shape, mayBeNil)
				imply(part, key, zero)
				zero.Origin.Unset = zero.Kind != jsontree.Object && zero.Kind != jsontree.Bool
			}
		}
	})
}

func zeroOf(shape *a2a.Shape, mayBeNil bool) *jsontree.Node {
	switch {
	case shape.Kind == jsontree.Bool:
		return jsontree.NewLiteral(jsontree.Bool, "false")
	case shape.Elem != nil && mayBeNil:
		return jsontree.NewLiteral(jsontree.Null, "null")
	}
	return &jsontree.Node{Kind: shape.Kind}
}

// omitDefaults does what protobuf's JSON does. It keeps an empty message, and the fields that are marked optional.
func omitDefaults(n *jsontree.Node, name string) {
	const optional = "streaming pushNotifications extendedAgentCard documentationUrl iconUrl"
	eachPart(n, name, func(_ string, part *jsontree.Node) {
		// These two only wrap a requirement's parts. They go whole, so that nothing takes one for a scheme's name.
		part.Items = slices.DeleteFunc(part.Items, func(member *jsontree.Node) bool {
			return ir.Listed(member.Key, "schemes list") && isZero(member)
		})
		for _, member := range part.Items {
			isMessage := member.Kind == jsontree.Object && !ir.Listed(member.Key, "securitySchemes scopes")
			if isZero(member) && !isMessage && !ir.Listed(member.Key, optional) {
				member.Origin.Omitted = true
			}
		}
	})
}

func isZero(n *jsontree.Node) bool {
	return n.Certainty == jsontree.Known && (n.Empty() || n.Kind == jsontree.Bool && !n.True())
}

// omitUnknown leaves out the members that no generation has, as a model does that ignores them.
func omitUnknown(part *jsontree.Node) {
	for _, member := range part.Items {
		if FieldName(member.Key) == "" && !ir.Listed(member.Key, "flow $case value") { // those are of a oneof in JS
			member.Origin.Omitted = true
		}
	}
}
