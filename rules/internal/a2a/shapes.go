package a2a

import (
	"slices"
	"sync"

	"cardscan/rules/internal/jsontree"
)

// Shape is what the spec says a value looks like.
type Shape struct {
	Kind   jsontree.Kind
	Name   string   // an object's name in a message
	Fields []*Field // of an object with fixed members
	Elem   *Shape   // of a list's elements or a map's values
	Enum   []string

	// pick chooses the shape of a value that has several forms.
	pick func(*jsontree.Node) *Shape
}

// Need is how badly a client needs a field.
type Need uint8

// The needs. A client copes without a Required field, but not without an Essential one.
const (
	Optional Need = iota
	Required
	Essential
)

// Field is one member of an object shape.
type Field struct {
	Name  string
	Shape *Shape
	Need  Need

	explicit bool     // a proto `optional`: its default value is signed too
	aliases  []string // other names that people give it
}

// field returns the shape's field of that exact name.
func (s *Shape) field(name string) *Field {
	for _, f := range s.Fields {
		if f.Name == name {
			return f
		}
	}
	return nil
}

// with returns the shape with fields added or replaced.
func (s *Shape) with(fields ...*Field) *Shape {
	changed := s.without()
	for _, f := range fields {
		changed.Fields = append(slices.DeleteFunc(changed.Fields, func(old *Field) bool { return old.Name == f.Name }), f)
	}
	return changed
}

func (s *Shape) without(dropped ...string) *Shape {
	changed := *s
	changed.Fields = slices.DeleteFunc(slices.Clone(s.Fields), func(f *Field) bool {
		return slices.Contains(dropped, f.Name)
	})
	return &changed
}

func object(name string, fields ...*Field) *Shape {
	return &Shape{Kind: jsontree.Object, Name: name, Fields: fields}
}
func listOf(elem *Shape) *Shape { return &Shape{Kind: jsontree.Array, Elem: elem} }
func mapOf(elem *Shape) *Shape  { return &Shape{Kind: jsontree.Object, Elem: elem} }

func optional(name string, s *Shape) *Field  { return &Field{Name: name, Shape: s} }
func explicit(name string, s *Shape) *Field  { return &Field{Name: name, Shape: s, explicit: true} }
func required(name string, s *Shape) *Field  { return &Field{Name: name, Shape: s, Need: Required} }
func essential(name string, s *Shape) *Field { return &Field{Name: name, Shape: s, Need: Essential} }

// oftenCalled adds the other names that people give the field.
func (f *Field) oftenCalled(aliases ...string) *Field {
	f.aliases = aliases
	return f
}

var (
	text     = &Shape{Kind: jsontree.String}
	texts    = &Shape{Kind: jsontree.Array, Elem: text}
	flag     = &Shape{Kind: jsontree.Bool}
	anything = &Shape{Kind: jsontree.Object}
	keyPlace = &Shape{Kind: jsontree.String, Enum: []string{"query", "header", "cookie"}}
)

// shapes holds the card shape of each generation, each written as its difference from the one before.
var shapes = sync.OnceValue(func() []*Shape {
	v01 := shape01()
	v02 := shape02(v01)
	v03 := shape03(v02)
	v10 := shape10(v03)
	return []*Shape{V01: v01, V02: v02, V03: v03, Dual: shapeDual(v10, v03), V10: v10}
})

func shape01() *Shape {
	provider := object("the provider",
		required("organization", text).oftenCalled("name", "org", "company", "organizationName"),
		optional("url", text))
	capabilities := object("capabilities",
		explicit("streaming", flag).oftenCalled("supportsStreaming"),
		explicit("pushNotifications", flag).oftenCalled("supportsPushNotifications"),
		optional("stateTransitionHistory", flag))
	authentication := object("authentication", required("schemes", texts), optional("credentials", text))
	skill := object("the skill",
		essential("id", text), essential("name", text), optional("description", text), optional("tags", texts),
		optional("examples", texts), optional("inputModes", texts), optional("outputModes", texts))
	signature := object("the signature",
		required("protected", text), required("signature", text), optional("header", anything))
	return object("the card",
		essential("name", text), optional("description", text), essential("url", text), required("version", text),
		optional("documentationUrl", text).oftenCalled("docsUrl"),
		optional("provider", provider),
		required("capabilities", capabilities),
		optional("authentication", authentication),
		optional("defaultInputModes", texts), optional("defaultOutputModes", texts),
		required("skills", listOf(skill)),
		// These came later, but today's clients read them on a card of any age.
		optional("protocolVersion", text),
		optional("securitySchemes", mapOf(&Shape{Kind: jsontree.Object, pick: schemeShape})),
		optional("security", listOf(&Shape{Kind: jsontree.Object, pick: requirementShape})),
		optional("signatures", listOf(signature)),
	)
}

func shape02(v01 *Shape) *Shape {
	additional := object("the interface",
		essential("url", text), essential("transport", text).oftenCalled("protocolBinding"))
	extension := object("the extension",
		required("uri", text), optional("description", text), optional("required", flag), optional("params", anything))
	provider := v01.field("provider").Shape.with(required("url", text).oftenCalled("website", "homepage"))
	skill := v01.field("skills").Shape.Elem.with(required("description", text), required("tags", texts))
	return v01.without("authentication").with(
		required("description", text), required("protocolVersion", text),
		explicit("iconUrl", text).oftenCalled("logoUrl"),
		required("defaultInputModes", texts), required("defaultOutputModes", texts),
		optional("preferredTransport", text),
		optional("additionalInterfaces", listOf(additional)),
		optional("provider", provider),
		required("capabilities", v01.field("capabilities").Shape.with(optional("extensions", listOf(extension)))),
		required("skills", listOf(skill)),
		optional("supportsAuthenticatedExtendedCard", flag).oftenCalled(
			"supportsExtendedAgentCard", "supportsExtendedCard", "supportsAuthenticatedExtendedAgentCard"),
	)
}

func shape03(v02 *Shape) *Shape {
	return v02.with(required("skills", listOf(v02.field("skills").Shape.Elem.with(v02.field("security")))))
}

// legacyFields are the card's own 0.3 fields that 1.0 dropped.
var legacyFields = []string{
	"url", "protocolVersion", "preferredTransport", "additionalInterfaces", "security",
	"supportsAuthenticatedExtendedCard",
}

func shape10(v03 *Shape) *Shape {
	requirements := optional("securityRequirements", v03.field("security").Shape)
	capabilities := v03.field("capabilities").Shape.without("stateTransitionHistory")
	extension := capabilities.field("extensions").Shape.Elem.with(optional("uri", text))
	extendedCard := explicit("extendedAgentCard", flag).oftenCalled(
		"supportsExtendedAgentCard", "supportsAuthenticatedExtendedCard", "authenticatedExtendedCard", "extendedCard")
	return v03.without(legacyFields...).with(
		essential("supportedInterfaces", listOf(object("the interface",
			essential("url", text), essential("protocolBinding", text).oftenCalled("transport", "binding"),
			required("protocolVersion", text), optional("tenant", text)))),
		explicit("documentationUrl", text).oftenCalled("docsUrl"),
		required("capabilities", capabilities.with(extendedCard, optional("extensions", listOf(extension)))),
		required("skills", listOf(v03.field("skills").Shape.Elem.without("security").with(requirements))),
		requirements,
	)
}

func shapeDual(v10, v03 *Shape) *Shape {
	dual := v10.with(
		required("capabilities", v10.field("capabilities").Shape.with(optional("stateTransitionHistory", flag))),
		required("skills", listOf(v10.field("skills").Shape.Elem.with(v03.field("security")))),
	)
	for _, name := range legacyFields {
		dual = dual.with(optional(name, v03.field(name).Shape))
	}
	return dual
}

// SchemeType is one kind of security scheme, in its 0.3 and 1.0 spellings.
type SchemeType struct {
	Type    string // 0.3: the value of "type"
	Wrapper string // 1.0: the member that holds the scheme

	typed, wrapped *Shape
}

// SchemeTypes lists the kinds of security scheme.
var SchemeTypes = sync.OnceValue(func() []*SchemeType {
	flow := func(urls ...string) *Shape {
		shape := object("the OAuth flow", optional("refreshUrl", text), required("scopes", mapOf(text)))
		for _, name := range urls {
			shape = shape.with(essential(name, text))
		}
		return shape
	}
	flows03 := object("flows",
		optional("authorizationCode", flow("authorizationUrl", "tokenUrl")),
		optional("clientCredentials", flow("tokenUrl")),
		optional("implicit", flow("authorizationUrl")), optional("password", flow("tokenUrl")))
	flows10 := flows03.with(
		optional("authorizationCode", flow("authorizationUrl", "tokenUrl").with(optional("pkceRequired", flag))),
		optional("deviceCode", flow("deviceAuthorizationUrl", "tokenUrl")),
		optional("implicit", flow("authorizationUrl").with(optional("scopes", mapOf(text)))),
		optional("password", flow("tokenUrl").with(optional("scopes", mapOf(text)))))

	base := object("the security scheme", optional("description", text))
	both := func(name, wrapper string, fields ...*Field) *SchemeType {
		return &SchemeType{name, wrapper, base.with(fields...).with(essential("type", text)), base.with(fields...)}
	}
	apiKey := both("apiKey", "apiKeySecurityScheme", essential("name", text))
	apiKey.typed = apiKey.typed.with(essential("in", keyPlace).oftenCalled("location"))
	apiKey.wrapped = apiKey.wrapped.with(essential("location", keyPlace).oftenCalled("in"))
	oauth := both("oauth2", "oauth2SecurityScheme", optional("oauth2MetadataUrl", text))
	oauth.typed = oauth.typed.with(essential("flows", flows03))
	oauth.wrapped = oauth.wrapped.with(essential("flows", flows10))
	return []*SchemeType{
		apiKey,
		both("http", "httpAuthSecurityScheme", essential("scheme", text), optional("bearerFormat", text)),
		oauth,
		both("openIdConnect", "openIdConnectSecurityScheme", essential("openIdConnectUrl", text)),
		both("mutualTLS", "mtlsSecurityScheme"),
	}
})

var wrappedScheme = sync.OnceValue(func() *Shape {
	shape := object("the security scheme")
	for _, t := range SchemeTypes() {
		shape = shape.with(optional(t.Wrapper, t.wrapped))
	}
	return shape
})

// schemeShape gives a scheme the shape of the form that it is written in; CARD-017 judges the form.
func schemeShape(scheme *jsontree.Node) *Shape {
	if caseOf(scheme.Get("scheme")) != nil {
		return anything
	}
	wrapped := wrappedScheme()
	t := typeNamed(scheme.Get("type").Str())
	switch {
	case t == nil && (scheme.Open() || !scheme.Get("type").Known()):
		return anything
	case t == nil:
		return wrapped.with(optional("type", text))
	case scheme.Get(t.Wrapper) == nil:
		return t.typed
	}
	for _, f := range t.typed.Fields { // beside a wrapper they are only a copy for old clients
		shape := f.Shape
		old := scheme.Get(f.Name)
		if old != nil && jsontree.Equal(old, scheme.Get(t.Wrapper).Get(wrappedName(f.Name))) {
			shape = &Shape{Kind: old.Kind} // a fault in both is one fault
		}
		wrapped = wrapped.with(optional(f.Name, shape))
	}
	return wrapped
}

// wrappedName is the 1.0 name of a type-style scheme's field.
func wrappedName(name string) string {
	if name == "in" {
		return "location"
	}
	return name
}

var (
	bareRequirement = &Shape{Kind: jsontree.Object, Elem: texts}
	scopeList       = object("the scope list", optional("list", texts))
	requirement10   = object("the requirement",
		optional("schemes", mapOf(&Shape{Kind: jsontree.Object, pick: scopesShape})))
)

func requirementShape(requirement *jsontree.Node) *Shape {
	if Nested(requirement) {
		return requirement10
	}
	return bareRequirement
}

func scopesShape(scopes *jsontree.Node) *Shape {
	if scopes.Is(jsontree.Array) {
		return texts
	}
	return scopeList
}
