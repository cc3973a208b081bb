package clients

import (
	"slices"

	"cardscan/rules/internal/jsontree"
)

// The card types of the typed SDKs. Each is written as its difference from the spec's shape.

func sharedCard() *shape {
	extension := object(
		should("uri", text), may("description", text), may("required", boolean), may("params", anyObject))
	capabilities := object(
		may("streaming", boolean), may("pushNotifications", boolean), may("extensions", listOf(extension)))
	signature := object(should("protected", text), should("signature", text), may("header", anyObject))
	return object(
		should("name", text), should("description", text), should("version", text),
		may("documentationUrl", text), may("iconUrl", text),
		may("provider", object(should("organization", text), should("url", text))),
		should("capabilities", capabilities),
		should("defaultInputModes", texts), should("defaultOutputModes", texts),
		may("signatures", listOf(signature)))
}

func sharedSkill() *shape {
	return object(
		should("id", text), should("name", text), should("description", text), should("tags", texts),
		may("examples", texts), may("inputModes", texts), may("outputModes", texts))
}

func security03() field { return may("security", listOf(mapOf(texts))) }

func endpointFields03() []field {
	return []field{
		should("url", text), may("preferredTransport", text), may("protocolVersion", text),
		may("additionalInterfaces", listOf(object(should("url", text), should("transport", text)))),
	}
}

func card03(scheme *shape) *shape {
	card := sharedCard()
	return card.with(endpointFields03()...).with(
		should("capabilities", card.of("capabilities").with(may("stateTransitionHistory", boolean))),
		should("skills", listOf(sharedSkill().with(security03()))),
		may("supportsAuthenticatedExtendedCard", boolean),
		may("securitySchemes", mapOf(scheme)),
		security03())
}

func scopeList() *shape { return object(may("list", texts)) }

func requirements10(scopes *shape) field {
	return may("securityRequirements", listOf(object(may("schemes", mapOf(scopes)))))
}

func card10(scheme, scopes *shape) *shape {
	card := sharedCard()
	agentInterface := object(
		should("url", text), should("protocolBinding", text), should("protocolVersion", text), may("tenant", text))
	return card.with(
		should("supportedInterfaces", listOf(agentInterface)),
		should("capabilities", card.of("capabilities").with(may("extendedAgentCard", boolean))),
		should("skills", listOf(sharedSkill().with(requirements10(scopes)))),
		may("securitySchemes", mapOf(scheme)),
		requirements10(scopes))
}

func flow(urls ...string) *shape {
	s := object(may("refreshUrl", text), should("scopes", mapOf(text)))
	for _, name := range urls {
		s = s.with(should(name, text))
	}
	return s
}

func flows03() *shape {
	return object(
		may("authorizationCode", flow("authorizationUrl", "tokenUrl")), may("clientCredentials", flow("tokenUrl")),
		may("implicit", flow("authorizationUrl")), may("password", flow("tokenUrl")))
}

func flows10() *shape {
	flows := flows03()
	return flows.with(
		may("authorizationCode", flows.of("authorizationCode").with(may("pkceRequired", boolean))),
		may("deviceCode", flow("deviceAuthorizationUrl", "tokenUrl")))
}

// typedSchemes has one field for each value of "type". keyPlace and flows are where the SDKs differ.
func typedSchemes(keyPlace, flows field) *shape {
	base := object(may("description", text))
	return object(
		may("apiKey", base.with(should("name", text), keyPlace)),
		may("http", base.with(should("scheme", text), may("bearerFormat", text))),
		may("oauth2", base.with(flows, may("oauth2MetadataUrl", text))),
		may("openIdConnect", base.with(should("openIdConnectUrl", text))),
		may("mutualTLS", base))
}

// wrappedScheme is a scheme in the 1.0 form.
func wrappedScheme(keyPlace, flows field) *shape {
	typed := typedSchemes(keyPlace, flows)
	return object(
		may("apiKeySecurityScheme", typed.of("apiKey")),
		may("httpAuthSecurityScheme", typed.of("http")),
		may("oauth2SecurityScheme", typed.of("oauth2")),
		may("openIdConnectSecurityScheme", typed.of("openIdConnect")),
		may("mtlsSecurityScheme", typed.of("mutualTLS")))
}

func keyPlaces() *shape { return oneOf("query", "header", "cookie") }

// pydanticScheme gives "type" a default, so a scheme without one is read as whichever kind its fields fit.
func pydanticScheme(types *shape) *shape {
	u := union{types: types.fields}
	for _, t := range types.fields {
		u.untyped = append(u.untyped, t.shape.with(may("type", oneOf(t.name).strictly())))
	}
	return byType(u)
}

func pydanticTypes() *shape {
	return typedSchemes(should("in", keyPlaces()), should("flows", flows03()))
}

// spec03Model is the JSON schema of A2A 0.3.
func spec03Model() *shape {
	return card03(byType(union{types: pydanticTypes().fields})).with(should("protocolVersion", text))
}

// spec10Model leaves out an extension's uri and a flow's scopes, since protobuf's JSON drops them when empty.
func spec10Model() *shape {
	card := card10(wrappedScheme(should("location", text), should("flows", anyObject)), scopeList())
	return card.with(should("capabilities", card.of("capabilities").with(may("extensions", listOf(anyObject)))))
}

func python02Model() *shape {
	card := card03(pydanticScheme(pydanticTypes().without("mutualTLS")))
	return card.without("signatures").with(should("skills", listOf(sharedSkill())))
}

func python03Model() *shape { return card03(pydanticScheme(pydanticTypes())) }

// python10Model includes the code that converts the 0.3 security fields before protobuf sees them.
func python10Model() *shape {
	flows := may("flows", flows10().choosing(choice{several: SeveralFlows}))
	scheme := byType(union{
		types:       typedSchemes(may("in", text), flows).fields,
		untyped:     []*shape{wrappedScheme(may("location", text), flows).choosing(choice{several: SeveralKinds})},
		ignoresType: true,
	})
	security := may("security", listOf(mapOf(texts.or(isNull)).strictly()).or((*jsontree.Node).Empty))
	security.unless = "securityRequirements"
	card := card10(scheme.strictly(), scopeList())
	skill := card.of("skills").elem.with(security)
	return card.with(security, may("skills", listOf(skill.strictly()).strictly()))
}

func python10LegacyModel() *shape {
	additional := object(may("url", text), may("transport", text))
	converted := object(endpointFields03()...).with(
		may("additionalInterfaces", listOf(additional.strictly()).or(isFalsyInPython)))
	for i := range converted.fields {
		converted.fields[i].exact = true
	}
	return python10Model().with(converted.fields...)
}

func go03Model() *shape {
	return card03(byType(union{types: typedSchemes(may("in", text), may("flows", flows03())).fields}).strictly())
}

// goScopes takes a bare list too.
func goScopes() *shape { return scopeList().or(isTextList) }

func goWrappers() *shape {
	flows := flows10().choosing(choice{none: NoFlow, several: SeveralFlows})
	return wrappedScheme(may("location", text), must("flows", flows))
}

func go10Model() *shape {
	return card10(goWrappers().choosing(choice{none: NoWrapper, several: SeveralKinds}).strictly(), goScopes())
}

// goCompatModel decodes the wrappers of every scheme, also of one that it then reads by its "type".
func goCompatModel() *shape {
	flows := flows10().choosing(choice{none: NoFlow, several: SeveralFlows, closed: true})
	wrappers := goWrappers()
	u := union{untyped: []*shape{wrappers.choosing(choice{none: NoWrapper})}}
	for _, t := range typedSchemes(may("in", text), must("flows", flows)).fields {
		u.types = append(u.types, may(t.name, t.shape.with(wrappers.fields...)))
	}
	card := card10(byType(u).strictly(), goScopes())
	return card.with(endpointFields03()...).with(
		may("supportsAuthenticatedExtendedCard", boolean),
		may("skills", listOf(card.of("skills").elem.with(security03()))),
		security03())
}

func dotnetModel() *shape {
	card := card10(wrappedScheme(should("location", text), should("flows", flows10())), scopeList())
	capabilities := card.of("capabilities")
	extension := capabilities.of("extensions").elem.without("params")
	return card.with(should("capabilities", capabilities.with(may("extensions", listOf(extension)))))
}

func javaModel() *shape {
	flows := flows10().choosing(choice{several: SeveralFlows})
	scheme := wrappedScheme(must("location", keyPlaces()), must("flows", flows))
	card := card10(scheme.choosing(choice{none: NoWrapper, several: SeveralKinds}), scopeList())
	return card.with(must("capabilities", card.of("capabilities")))
}

// pythonConverts reports whether Python builds the interfaces from the 0.3 fields.
func pythonConverts(card *jsontree.Node) bool {
	return card.Get("supportedInterfaces") == nil && !isFalsyInPython(card.Get("url"))
}

func goCompatConverts(card *jsontree.Node) bool {
	interfaces := anyLetterCase.find(card, "supportedInterfaces")
	return len(interfaces.Elements()) == 0 && !interfaces.Open()
}

func isNull(n *jsontree.Node) bool { return n == nil || n.Kind == jsontree.Null }

func isFalsyInPython(n *jsontree.Node) bool { return n.Empty() || isFalsyInJS(n) }

func isTextList(n *jsontree.Node) bool {
	return n.Is(jsontree.Array) && !slices.ContainsFunc(n.Items, func(item *jsontree.Node) bool {
		return item.Kind != jsontree.String && item.Kind != jsontree.Null
	})
}
