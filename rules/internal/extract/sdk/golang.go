package sdk

import (
	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/jsontree"
)

// The tables follow a2a-go 0.3.15 and 2.7.0.

func goServers() map[string]Server {
	card := Argument{0, "card"}
	compat := Server{Card: card, Holds: true, IsCompat: true}
	return map[string]Server{
		"NewStaticAgentCardHandler": {Card: card}, "NewAgentCardHandler": {Card: card},
		"NewStaticAgentCardProducer": compat, "NewAgentCardProducer": compat,
		"WithExtendedAgentCard": {Extended: card}, "WithExtendedAgentCardProducer": {Extended: card},
	}
}

func go03() *SDK {
	return &SDK{
		Name: "go-0.3", Languages: "go", Packages: []string{"github.com/a2aproject/a2a-go/a2a"}, Servers: goServers(),
		Renamed:    map[string]string{"Org": "organization"},
		OmitsEmpty: goOmitsEmpty,
		Serve:      addSchemeType, Encode: encodeGo03,
	}
}

func encodeGo03(card *jsontree.Node, at Site) {
	always := requiredOfCard().with(requiredOfSchemes()).with(alwaysWritten{
		"additionalInterfaces": "url transport", "extensions": "uri",
	})
	always[""] += " url protocolVersion"
	if at.IsSDK {
		always.fill(card, "", true)
	}
}

func go1() *SDK {
	return &SDK{
		// Its first releases had no /v2.
		Name: "go-1", Languages: "go", IsModern: true, Packages: []string{"github.com/a2aproject/a2a-go/"},
		Servers: goServers(), Renamed: map[string]string{"Org": "organization"},
		OmitsEmpty: func(model, key string) bool {
			return goOmitsEmpty(model, key) && key != "streaming" && key != "pushNotifications"
		},
		Serve: serveGo1, Encode: encodeGo1,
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
	case at.Key == "flows":
		wrapFlow(n, at)
	default:
		wrapScheme(n, at)
	}
}

func encodeGo1(card *jsontree.Node, at Site) {
	if !at.IsSDK {
		return
	}
	always := requiredOfCard().with(requiredOfSchemes()).with(alwaysWritten{
		"supportedInterfaces": "url protocolBinding protocolVersion", "capabilities": "streaming pushNotifications",
	})
	always[""] += " supportedInterfaces"
	always.fill(card, "", true)
	for _, owner := range cardAndSkills(card) {
		for _, requirement := range owner.Get("securityRequirements").Elements() {
			if requirement.Is(jsontree.Array) && requirement.Empty() { // {} with no type was taken for a list
				requirement.Kind = jsontree.Object
				wrap(requirement, "schemes")
			}
		}
	}
	if at.WithCompat {
		encodeGoCompat(card)
	}
}

// encodeGoCompat follows the producers of a2acompat/a2av0, whose schemes have no wrapper of 1.0.
func encodeGoCompat(card *jsontree.Node) {
	addEndpoints03(card, func(version string) bool { return version == "0.3" })
	if preferred := card.Get("preferredTransport"); preferred != nil && preferred.Empty() {
		preferred.Origin.Omitted = true
	}
	Imply(card, "protocolVersion", jsontree.NewString("0.3"))
	alwaysWritten{"": "url"}.fill(card, "", true)
	if skills := card.Get("skills"); skills.Is(jsontree.Null) {
		skills.Kind, skills.Text = jsontree.Array, ""
	}
	addSecurity03(card)
	eachWrapper(card, func(scheme, body *jsontree.Node, kind *a2a.SchemeType) {
		underOwnName := repeated(body, kind.Type)
		replace(scheme, typedForm(body, kind))
		if kind.Type != "oauth2" {
			scheme.Items = append(scheme.Items, underOwnName)
		}
	})
}
