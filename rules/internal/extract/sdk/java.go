package sdk

import (
	"maps"

	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/jsontree"
)

// The tables follow a2a-java 0.3.3.Final and 1.2.0.Final. A server gets its card from the method that an annotation
// marks. Both leave out null, and write false and empty lists.

const (
	javaSkill             = "id name description tags examples inputModes outputModes"
	javaAuthorizationCode = "authorizationUrl refreshUrl scopes tokenUrl"
)

// javaConstructors adds those that both generations have.
func javaConstructors(own map[string][]string) map[string][]string {
	maps.Copy(own, map[string][]string{
		"AgentProvider":              {"organization url"},
		"AgentExtension":             {"description params required uri"},
		"AgentCardSignature":         {"header protectedHeader signature"},
		"SecurityRequirement":        {"schemes"},
		"APIKeySecurityScheme":       {"location name description", "location name description type"},
		"HTTPAuthSecurityScheme":     {"bearerFormat scheme description", "bearerFormat scheme description type"},
		"MutualTLSSecurityScheme":    {"description", "description type"},
		"AuthorizationCodeOAuthFlow": {javaAuthorizationCode, javaAuthorizationCode + " pkceRequired"},
		"ClientCredentialsOAuthFlow": {"refreshUrl scopes tokenUrl"},
		"PasswordOAuthFlow":          {"refreshUrl scopes tokenUrl"},
		"ImplicitOAuthFlow":          {"authorizationUrl refreshUrl scopes"},
		"DeviceCodeOAuthFlow":        {"deviceAuthorizationUrl tokenUrl refreshUrl scopes"},
		"OAuthFlows": {
			"authorizationCode clientCredentials deviceCode", "authorizationCode clientCredentials implicit password",
		},
		"OAuth2SecurityScheme": {
			"flows description oauth2MetadataUrl", "flows description oauth2MetadataUrl type",
		},
		"OpenIdConnectSecurityScheme": {"openIdConnectUrl description", "openIdConnectUrl description type"},
		"AgentInterface": {
			"protocolBinding url", "protocolBinding url tenant", "protocolBinding url tenant protocolVersion",
		},
	})
	return own
}

func java() *library { return &library{legacy: java03(), modern: java1()} }

func java03() SDK {
	return SDK{
		Constructors: javaConstructors(map[string][]string{
			Card: {"name description url provider version documentationUrl capabilities defaultInputModes " +
				"defaultOutputModes skills supportsAuthenticatedExtendedCard securitySchemes security iconUrl " +
				"additionalInterfaces preferredTransport protocolVersion signatures"},
			Skill:               {javaSkill, javaSkill + " security"},
			"AgentCapabilities": {"streaming pushNotifications stateTransitionHistory extensions"},
		}),
		Renamed: map[string]string{"location": "in", "protectedHeader": "protected"},
		Serve:   serve03, Encode: encodeJava03,
	}
}

func encodeJava03(card *jsontree.Node, at Site) {
	fill(card, "", false, alwaysWritten{
		"":             "supportsAuthenticatedExtendedCard",
		"capabilities": "streaming pushNotifications stateTransitionHistory", "extensions": "required",
	})
	if isBuilt(at) && card.Lacks("additionalInterfaces") {
		imply(card, "additionalInterfaces", jsontree.NewArray(jsontree.NewObject()))
		only := card.Get("additionalInterfaces").Items[0]
		repeat(only, "transport", card.Get("preferredTransport"))
		repeat(only, "url", card.Get("url"))
	}
}

// isBuilt reports whether a builder made the card, which has defaults that the constructor lacks.
func isBuilt(at Site) bool { return at.Object.Site.Op != ir.New }

func java1() SDK {
	return SDK{
		Constructors: javaConstructors(map[string][]string{
			Card: {"name description provider version documentationUrl capabilities defaultInputModes " +
				"defaultOutputModes skills securitySchemes securityRequirements iconUrl supportedInterfaces " +
				"signatures url preferredTransport additionalInterfaces"},
			Skill:               {javaSkill, javaSkill + " securityRequirements"},
			"AgentCapabilities": {"streaming pushNotifications extendedAgentCard extensions"},
		}),
		Renamed: map[string]string{
			Skill + ".security": "securityRequirements", "stateTransitionHistory": "extendedAgentCard",
			"protectedHeader": "protected",
		},
		IsModern: true, Serve: serveJava1, Encode: encodeJava1,
	}
}

func serveJava1(n *jsontree.Node, at Site) {
	switch {
	case !at.IsSDK:
	case at.Model == "AgentInterface" && at.Key == "supportedInterfaces":
		imply(n, "protocolVersion", jsontree.NewString("1.0"))
	case at.Model == "SecurityRequirement" && n.Get("schemes") != nil:
		wrapScopes(n.Get("schemes"))
	default:
		wrapScheme(n, at)
	}
}

func encodeJava1(card *jsontree.Node, at Site) {
	fill(card, "", false, alwaysWritten{
		"capabilities": "streaming pushNotifications extendedAgentCard", "extensions": "required",
		"authorizationCode": "pkceRequired", "schemes": "list",
	})
	if isBuilt(at) {
		imply(card, "preferredTransport", jsontree.NewString("JSONRPC"))
	}
}
