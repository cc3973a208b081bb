package sdk

import (
	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/jsontree"
)

// python03 follows a2a-sdk 0.3.26, whose models ignore a keyword that they do not know.
func python03() *SDK {
	application := Server{
		Card: Argument{0, "agent_card"}, Extended: Argument{2, "extended_agent_card"},
		Modifier: Argument{4, "card_modifier"}, ExtendedModifier: Argument{5, "extended_card_modifier"},
	}
	return &SDK{
		Name: "python-0.3", Languages: "python", Packages: []string{"a2a."},
		Servers: map[string]Server{
			"A2AStarletteApplication": application, "A2AFastAPIApplication": application,
			"A2ARESTFastAPIApplication": application, "RESTAdapter": application,
			"GrpcHandler": {Card: Argument{0, "agent_card"}, Holds: true},
		},
		Serve: func(n *jsontree.Node, at Site) {
			addDefaults03(n, at)
			addSchemeType(n, at)
			if at.IsSDK && !at.AsWritten && !at.Object.IsDump && IsOfficial(at.Object.Type) {
				omitUnknown(n)
			}
		},
	}
}

// python1 follows a2a-sdk 1.1.0: agent_card_to_dict and to_compat_agent_card.
func python1() *SDK {
	handler := Server{
		Card: Argument{2, "agent_card"}, Extended: Argument{-1, "extended_agent_card"},
		ExtendedModifier: Argument{-1, "extended_card_modifier"}, Holds: true,
	}
	return &SDK{
		Name: "python-1", Languages: "python", IsModern: true, Packages: []string{"a2a."},
		Servers: map[string]Server{
			"create_agent_card_routes": {Card: Argument{0, "agent_card"}, Modifier: Argument{1, "card_modifier"}},
			"DefaultRequestHandler":    handler, "DefaultRequestHandlerV2": handler, "LegacyRequestHandler": handler,
		},
		Serve: addSchemeType, Encode: encodePython1,
	}
}

func encodePython1(card *jsontree.Node, at Site) {
	if !at.IsSDK || card.Get("url") != nil { // its message has no url, so this is a model of another kind
		return
	}
	omitDefaults(card, "")
	if at.Object.IsDump || !addEndpoints03(card, isLegacyVersion) {
		return
	}
	requiredOfCard().with(alwaysWritten{"extensions": "uri required"}).fill(card, "", false)
	addSecurity03(card)
	eachWrapper(card, func(scheme, body *jsontree.Node, kind *a2a.SchemeType) {
		typed := withoutNewFlows(typedForm(repeated(body, ""), kind))
		scheme.Items = append(scheme.Items, typed.Items...)
		if typed.Open() {
			scheme.Certainty = jsontree.Partial
		}
	})
}

// withoutNewFlows drops what OAuth has only in 1.0 from a scheme in the 0.3 form, and adds what 0.3 requires.
func withoutNewFlows(typed *jsontree.Node) *jsontree.Node {
	eachPart(typed, "", func(_ string, part *jsontree.Node) {
		for _, member := range part.Items {
			member.Origin.Omitted = member.Omitted() || member.Key == "deviceCode" || member.Key == "pkceRequired"
		}
	})
	requiredOfSchemes().fill(typed, typed.Get("type").Str(), false)
	return typed
}
