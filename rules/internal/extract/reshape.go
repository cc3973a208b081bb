package extract

import (
	"slices"
	"strings"
)

// reshape makes the changes that an SDK makes between an object in memory and its JSON.
func (s *server) reshape(v *Value, o *object, at position) {
	model := modelOf(o.typeName)
	switch {
	case model == "AgentCard":
		s.completeCard(v, o, at)
	case !o.sdk && s.language.structsAreValues && at.modern && at.key == "securityRequirements" && o.typeName == "":
		if v.Member("schemes") == nil {
			wrapScopes(v)
			wrap(v, "schemes")
		}
	case !o.sdk:
		unwrapCase(v)
	case model == "SecurityRequirement" && s.language.fieldsAreRenamed:
		if schemes := v.Member("schemes"); schemes != nil {
			wrapScopes(schemes)
		}
	case o.versioned, model == "AgentInterface" && s.language.interfaceHasVersion && at.key == "supportedInterfaces":
		imply(v, "protocolVersion", impliedText("1.0"))
	case model == "AgentCapabilities" && s.language.structsAreValues && at.modern:
		imply(v, "streaming", &Value{Kind: Bool, Literal: "false"})
		imply(v, "pushNotifications", &Value{Kind: Bool, Literal: "false"})
	case strings.HasSuffix(model, "OAuthFlow") && at.key == "flows":
		wrap(v, lowerFirst(strings.TrimSuffix(model, "OAuthFlow")))
	default:
		s.completeScheme(v, model, at)
	}
}

func (s *server) completeCard(v *Value, o *object, at position) {
	switch {
	case s.language.structsAreValues && o.sdk:
		capabilities := &Value{Kind: Object, Span: v.Span}
		s.reshape(capabilities, &object{typeName: "AgentCapabilities", sdk: true}, at)
		imply(v, "capabilities", capabilities)
	case o.sdk && s.language.cardHasDefaults && !at.modern && v.Member("authentication") == nil:
		if !v.Open || v.Member("url") != nil {
			implyEvenIfOpen(v, "protocolVersion", impliedText("0.3.0"))
			implyEvenIfOpen(v, "preferredTransport", impliedText("JSONRPC"))
		}
	case o.sdk && s.language.interfaceHasVersion && v.Member("url") != nil:
		imply(v, "preferredTransport", impliedText("JSONRPC"))
	}
}

// completeScheme gives a security scheme the type that its constructor stands for.
func (s *server) completeScheme(v *Value, model string, at position) {
	schemeType, wrapper := schemeOf(model)
	switch {
	case schemeType == "" || at.parentKey != "securitySchemes":
	case at.modern && s.language.fieldsAreRenamed:
		wrap(v, wrapper)
	case v.Member("type") == nil:
		typeName := &Value{Kind: String, Span: v.Span, Pieces: []Piece{{Text: schemeType, Span: v.Span}}}
		v.Members = slices.Insert(v.Members, 0, Member{Key: "type", KeySpan: v.Span, Value: typeName})
	}
}

func impliedText(text string) *Value { return &Value{Kind: String, Pieces: []Piece{{Text: text}}} }

func imply(v *Value, key string, value *Value) {
	if !v.Open {
		implyEvenIfOpen(v, key, value)
	}
}

func implyEvenIfOpen(v *Value, key string, value *Value) {
	if v.Member(key) != nil {
		return
	}
	value.Implied = true
	value.Span = v.Span
	for i := range value.Pieces {
		value.Pieces[i].Span = v.Span
	}
	v.Members = append(v.Members, Member{Key: key, KeySpan: v.Span, Value: value})
}

// wrap replaces a value with an object that holds it under a key.
func wrap(v *Value, key string) {
	inner := *v
	if inner.Open {
		inner.Certainty = Partial
	}
	*v = Value{Kind: Object, Span: v.Span, origin: v.origin}
	v.Members = []Member{{Key: key, KeySpan: v.Span, Value: &inner}}
}

// wrapScopes turns each list of scopes into {"list": [...]}.
func wrapScopes(schemes *Value) {
	for _, scheme := range schemes.Members {
		scopes := scheme.Value
		if scopes.Kind == Null || scopes.Kind == List && len(scopes.Items) == 0 && !scopes.Open {
			*scopes = Value{Kind: Object, Span: scopes.Span, origin: scopes.origin}
		} else if scopes.Kind != Object {
			wrap(scopes, "list")
		}
	}
}

// unwrapCase turns the JS SDK's {scheme: {$case: "x", value: y}} into {x: y}.
func unwrapCase(v *Value) {
	for i, member := range v.Members {
		if member.Key != "scheme" && member.Key != "flow" {
			continue
		}
		which := member.Value.Member("$case")
		value := member.Value.Member("value")
		if which != nil && value != nil && which.Kind == String && which.Certainty == Known {
			v.Members[i] = Member{Key: which.Text(), KeySpan: which.Span, Value: value}
		}
	}
}
