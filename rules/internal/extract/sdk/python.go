package sdk

import "cardscan/rules/internal/jsontree"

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
		},
	}
}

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
		Serve: addSchemeType,
	}
}
