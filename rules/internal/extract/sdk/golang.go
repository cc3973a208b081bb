package sdk

import (
	"strings"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/jsontree"
)

const goModule = "github.com/a2aproject/a2a-go/"

// golang follows a2a-go 0.3.15 and 2.7.0.
func golang() *library {
	card := argument{0, "card"}
	compat := server{card: card, holds: true, isCompat: true}
	renamed := map[string]string{"Org": "organization"}
	return &library{
		servers: map[string]server{
			"NewStaticAgentCardHandler": {card: card}, "NewAgentCardHandler": {card: card},
			"NewStaticAgentCardProducer": compat, "NewAgentCardProducer": compat,
			"WithExtendedAgentCard": {extended: card}, "WithExtendedAgentCardProducer": {extended: card},
		},
		legacy: SDK{Renamed: renamed, OmitsEmpty: goOmitsEmpty, Serve: addSchemeType, Encode: encodeGo03},
		modern: SDK{IsModern: true, Renamed: renamed, OmitsEmpty: go1OmitsEmpty, Serve: serveGo1, Encode: encodeGo1},
	}
}

func encodeGo03(card *jsontree.Node, _ Site) {
	fill(card, "", true, requiredOfCard(), requiredOfSchemes(), alwaysWritten{
		"": "url protocolVersion", "additionalInterfaces": "url transport", "extensions": "uri",
	})
}

func go1OmitsEmpty(model, key string) bool {
	return goOmitsEmpty(model, key) && key != "streaming" && key != "pushNotifications"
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
		if kind, isFlow := strings.CutSuffix(at.Model, "OAuthFlow"); isFlow {
			wrap(n, ir.LowerFirst(kind))
		}
	default:
		wrapScheme(n, at)
	}
}

func encodeGo1(card *jsontree.Node, at Site) {
	fill(card, "", true, requiredOfCard(), requiredOfSchemes(), alwaysWritten{
		"": "supportedInterfaces", "supportedInterfaces": "url protocolBinding protocolVersion",
		"capabilities": "streaming pushNotifications",
	})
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
	imply(card, "protocolVersion", jsontree.NewString("0.3"))
	fill(card, "", true, alwaysWritten{"": "url"})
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
