package sdk

import (
	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/jsontree"
)

// python follows a2a-sdk 0.3.26 and 1.1.0.
func python() *library {
	card := argument{0, "agent_card"}
	application := server{
		card: card, extended: argument{2, "extended_agent_card"},
		modifier: argument{4, "card_modifier"}, extendedModifier: argument{5, "extended_card_modifier"},
	}
	handler := server{
		card: argument{2, "agent_card"}, extended: argument{-1, "extended_agent_card"},
		extendedModifier: argument{-1, "extended_card_modifier"}, holds: true,
	}
	return &library{
		servers: map[string]server{
			"A2AStarletteApplication": application, "A2AFastAPIApplication": application,
			"A2ARESTFastAPIApplication": application, "RESTAdapter": application,
			"GrpcHandler":              {card: card, holds: true},
			"create_agent_card_routes": {card: card, modifier: argument{1, "card_modifier"}},
			"DefaultRequestHandler":    handler, "DefaultRequestHandlerV2": handler, "LegacyRequestHandler": handler,
		},
		legacy: SDK{Serve: servePython03},
		modern: SDK{IsModern: true, Serve: addSchemeType, Encode: encodePython1},
	}
}

// servePython03 follows the models, which ignore a keyword that they do not know.
func servePython03(n *jsontree.Node, at Site) {
	serve03(n, at)
	if at.IsSDK && !at.AsWritten && !at.Object.IsDump && IsOfficial(at.Object.Type) {
		omitUnknown(n)
	}
}

// encodePython1 follows agent_card_to_dict and to_compat_agent_card.
func encodePython1(card *jsontree.Node, at Site) {
	if card.Get("url") != nil { // its message has no url, so this is a model of another kind
		return
	}
	omitDefaults(card, "")
	if at.Object.IsDump || !addEndpoints03(card, isLegacyVersion) {
		return
	}
	fill(card, "", false, requiredOfCard(), alwaysWritten{"extensions": "uri required"})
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
	fill(typed, typed.Get("type").Str(), false, requiredOfSchemes())
	return typed
}
