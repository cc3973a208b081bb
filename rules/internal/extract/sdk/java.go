package sdk

import "cardscan/rules/internal/jsontree"

// A server of the Java SDK gets its card from the method that an annotation marks.

func javaConstructors(skillSecurity, thirdCapability string) map[string][]string {
	const skill = "id name description tags examples inputModes outputModes"
	const authorizationCode = "authorizationUrl refreshUrl scopes tokenUrl"
	return map[string][]string{
		"AgentProvider":              {"organization url"},
		"AgentExtension":             {"description params required uri"},
		Skill:                        {skill, skill + " " + skillSecurity},
		"AgentCapabilities":          {"streaming pushNotifications " + thirdCapability + " extensions"},
		"SecurityRequirement":        {"schemes"},
		"ClientCredentialsOAuthFlow": {"refreshUrl scopes tokenUrl"},
		"PasswordOAuthFlow":          {"refreshUrl scopes tokenUrl"},
		"AuthorizationCodeOAuthFlow": {authorizationCode, authorizationCode + " pkceRequired"},
		"AgentInterface":             {"protocolBinding url", "protocolBinding url tenant", "protocolBinding url tenant protocolVersion"},
	}
}

func java03() *SDK {
	return &SDK{
		Name: "java-0.3", Languages: "java", Packages: []string{"io.a2a."},
		Constructors: javaConstructors("security", "stateTransitionHistory"),
		Renamed:      map[string]string{"location": "in"},
		Serve: func(n *jsontree.Node, at Site) {
			addDefaults03(n, at)
			addSchemeType(n, at)
		},
	}
}

func java1() *SDK {
	return &SDK{
		// Its first releases had the package of 0.3.
		Name: "java-1", Languages: "java", IsModern: true, Packages: []string{"org.a2aproject.", "io.a2a."},
		Constructors: javaConstructors("securityRequirements", "extendedAgentCard"),
		Renamed: map[string]string{
			Skill + ".security": "securityRequirements", "stateTransitionHistory": "extendedAgentCard",
		},
		Serve: serveJava1,
	}
}

func serveJava1(n *jsontree.Node, at Site) {
	switch {
	case !at.IsSDK:
	case at.Model == Card && n.Get("url") != nil:
		Imply(n, "preferredTransport", jsontree.NewString("JSONRPC"))
	case at.Model == "AgentInterface" && at.Key == "supportedInterfaces":
		Imply(n, "protocolVersion", jsontree.NewString("1.0"))
	case at.Model == "SecurityRequirement" && n.Get("schemes") != nil:
		wrapScopes(n.Get("schemes"))
	default:
		wrapScheme(n, at)
	}
}
