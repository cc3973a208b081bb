package sdk

import (
	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/jsontree"
)

func goServers() map[string]Server {
	card := Argument{0, "card"}
	return map[string]Server{
		"NewStaticAgentCardHandler": {Card: card}, "NewAgentCardHandler": {Card: card},
		"NewStaticAgentCardProducer": {Card: card, Holds: true}, "NewAgentCardProducer": {Card: card, Holds: true},
		"WithExtendedAgentCard": {Extended: card}, "WithExtendedAgentCardProducer": {Extended: card},
	}
}

func go03() *SDK {
	return &SDK{
		Name: "go-0.3", Languages: "go", Packages: []string{"github.com/a2aproject/a2a-go/a2a"}, Servers: goServers(),
		Renamed:    map[string]string{"Org": "organization"},
		OmitsEmpty: goOmitsEmpty,
		Serve: func(n *jsontree.Node, at Site) {
			if at.Model == Card && at.IsSDK {
				Imply(n, "capabilities", jsontree.NewObject())
			}
			addSchemeType(n, at)
		},
	}
}

func go1() *SDK {
	return &SDK{
		Name: "go-1", Languages: "go", IsModern: true, Packages: []string{"github.com/a2aproject/a2a-go/"}, // its first releases had no /v2
		Servers: goServers(), Renamed: map[string]string{"Org": "organization"},
		OmitsEmpty: func(model, key string) bool {
			return goOmitsEmpty(model, key) && key != "streaming" && key != "pushNotifications"
		},
		Serve: serveGo1,
	}
}

func goOmitsEmpty(model, key string) bool {
	if key == "description" {
		return model != Card && model != Skill
	}
	return !ir.Listed(key, "name id url version skills tags capabilities defaultInputModes defaultOutputModes "+
		"supportedInterfaces protocolBinding protocolVersion transport organization scheme scopes location in flows "+
		"tokenUrl authorizationUrl deviceAuthorizationUrl openIdConnectUrl")
}

func serveGo1(n *jsontree.Node, at Site) {
	switch {
	case at.Model == "" && at.Key == "securityRequirements":
		if n.Get("schemes") == nil {
			wrapScopes(n)
			wrap(n, "schemes")
		}
	case !at.IsSDK:
	case at.Model == Card && n.Get("capabilities") == nil:
		Imply(n, "capabilities", jsontree.NewObject(
			jsontree.NewLiteral(jsontree.Bool, "false").As("streaming"),
			jsontree.NewLiteral(jsontree.Bool, "false").As("pushNotifications")))
	case at.Key == "capabilities":
		Imply(n, "streaming", jsontree.NewLiteral(jsontree.Bool, "false"))
		Imply(n, "pushNotifications", jsontree.NewLiteral(jsontree.Bool, "false"))
	case at.Key == "flows":
		wrapFlow(n, at)
	default:
		wrapScheme(n, at)
	}
}
