package sdk

import (
	"slices"
	"strings"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/extract/eval"
	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/logic"
	"cardscan/rules/internal/extract/term"
	"cardscan/rules/internal/jsontree"
)

// script follows @a2a-js/sdk 1.3.0. Its handler is JSON.stringify, so the in-memory form of a oneof goes out as it is.
func script() *library {
	provider := argument{-1, "agentCardProvider"}
	return &library{
		servers: map[string]server{
			"DefaultRequestHandler": {card: argument{0, "agentCard"}, extended: argument{6, "extendedAgentCard"}, holds: true},
			"agentCardHandler":      {card: provider, compat: argument{-1, "legacyCompat"}},
			"legacyAgentCardRouter": {card: provider, isCompat: true},
			"A2AExpressApp":         {card: argument{0, "requestHandler"}},
		},
		legacy: SDK{Serve: serveScript},
		modern: SDK{IsModern: true, Serve: serveScript, Encode: encodeScript1, HasPlainCards: true},
	}
}

// encodedPrefix marks the type of what toJSON returns.
const encodedPrefix = "@a2a-js/sdk.toJSON."

func serveScript(n *jsontree.Node, at Site) {
	switch {
	case at.AsWritten:
		unwrapCase(n)
	case strings.HasPrefix(at.Object.Type, encodedPrefix):
		unwrapCases(n)
		isOwn := func(member term.Entry) bool { return !member.Inherited }
		if o := at.Object; o.Base != nil && o.Base.Type != o.Type && !slices.ContainsFunc(o.Entries, isOwn) { // unchanged
			omitDefaults(n, at.Key)
			eachPart(n, at.Key, func(_ string, part *jsontree.Node) { omitUnknown(part) })
		}
	case at.IsSDK && at.Model == "SecurityScheme": // only fromJSON makes a value of the SDK's type
		encase(n, "scheme")
	case at.IsSDK && at.Model == Card:
		for _, scheme := range n.Get("securitySchemes").Members() {
			encase(scheme, "scheme")
		}
		fill(n, "", false, requiredOfCard(), alwaysWritten{
			"supportedInterfaces": "url protocolBinding protocolVersion", "extensions": "uri",
		})
	}
}

func encodeScript1(card *jsontree.Node, at Site) {
	switch {
	case at.WithCompat:
		unwrapCases(card)
		encodeScriptCompat(card)
	case !at.IsSent || card.Open(): // code that is not seen may convert it
		unwrapCases(card)
	}
}

// encodeScriptCompat gives the card that a request with no A2A-Version gets: one of 0.3, with supportedInterfaces.
// What has no place in that card stays, such as a deviceCode flow, since a request for 1.0 gets it.
func encodeScriptCompat(card *jsontree.Node) {
	if !addEndpoints03(card, isLegacyVersion) {
		return
	}
	addSecurity03(card)
	for _, owner := range cardAndSkills(card) {
		if security := owner.Get("security"); security.Implied() {
			for part := range security.All() { // it is all that is left of what was written
				part.Origin.Implied, part.Origin.Repeats = false, false
			}
			security.Origin.Texts = owner.Get("securityRequirements").Origin.Texts
		}
		owner.Items = slices.DeleteFunc(owner.Items, func(member *jsontree.Node) bool {
			return member.Key == "securityRequirements"
		})
	}
	eachWrapper(card, func(scheme, body *jsontree.Node, kind *a2a.SchemeType) {
		replace(scheme, typedForm(body, kind))
	})
	const optional = "documentationUrl iconUrl securitySchemes signatures extensions examples inputModes outputModes " +
		"bearerFormat refreshUrl oauth2MetadataUrl"
	eachPart(card, "", func(name string, part *jsontree.Node) {
		for _, member := range part.Items {
			isOptional := ir.Listed(member.Key, optional) ||
				member.Key == "description" && name != "" && name != "skills"
			member.Origin.Omitted = member.Omitted() || isOptional && isZero(member)
		}
	})
}

// unwrapCase turns {scheme: {$case: "x", value: y}} into {x: y}.
func unwrapCase(n *jsontree.Node) {
	for i, member := range n.Items {
		which, value := member.Get("$case"), member.Get("value")
		if ir.Listed(member.Key, "scheme flow") && value != nil && which.Str() != "" && !isUnknown(which) {
			value.Key, value.KeySpan = which.Text, which.Span
			n.Items[i] = value
		}
	}
}

func unwrapCases(n *jsontree.Node) {
	eachPart(n, "", func(_ string, part *jsontree.Node) { unwrapCase(part) })
}

// encase is the reverse of unwrapCase, for a scheme or its flows.
func encase(n *jsontree.Node, key string) {
	if len(n.Members()) != 1 || !strings.HasSuffix(n.Items[0].Key, "SecurityScheme") && key == "scheme" {
		return
	}
	body := n.Items[0]
	if flows := body.Get("flows"); flows != nil {
		encase(flows, "flow")
	}
	which := place(jsontree.NewString(body.Key).As("$case"), body.KeySpan)
	n.Items[0] = place(jsontree.NewObject(which, body.As("value")).As(key), body.Span)
}

// toJSON returns a copy of a message that is marked as converted.
func (h *Host) toJSON(typeName string, message *term.Term, c *eval.Call) *term.Term {
	return h.Machine.Apply(message, func(message *term.Term) *term.Term {
		if message.Kind != term.Map {
			return message
		}
		converted := h.Machine.Copy(message.Object, c.Node)
		converted.Type, converted.IsDump = encodedPrefix+Model(typeName), true
		h.Made(converted)
		return converted.Term()
	})
}

// withLegacyInterfaces is duplicateInterfacesForLegacy.
// What it adds is unknown unless every binding and version is known.
func (h *Host) withLegacyInterfaces(c *eval.Call) *term.Term {
	m := h.Machine
	interfaces, bindings := c.Arg(0), c.Arg(1)
	result := m.Copy(interfaces.Object, c.Node)
	first, hasLegacy, isKnown := map[string]*term.Object{}, map[string]bool{}, bindings.Kind == term.List
	for _, item := range interfaces.Object.Entries {
		binding, isBindingKnown := textOf(item, "protocolBinding")
		version, isVersionKnown := textOf(item, "protocolVersion")
		isKnown = isKnown && isBindingKnown && isVersionKnown
		hasLegacy[binding] = hasLegacy[binding] || isLegacyVersion(version)
		if first[binding] == nil {
			first[binding] = item.Value.Object
		}
	}
	var copies []term.Entry
	for i := 0; isKnown && i < len(bindings.Object.Entries); i++ {
		var binding string
		binding, isKnown = textOf(bindings.Object.Entries[i], "")
		if first[binding] != nil && !hasLegacy[binding] {
			copied := m.Copy(first[binding], c.Node)
			m.Set(copied, term.Entry{Key: "protocolVersion", Value: term.Text("0.3", c.Node.Span), Expr: c.Node})
			copies = append(copies, term.Entry{Value: copied.Term(), Expr: c.Node})
		}
	}
	if !isKnown {
		copies = []term.Entry{{Value: m.Operation("legacy", "", c.Node.Span, bindings), Expr: c.Node, IsSpread: true}}
	}
	m.Append(result, copies...)
	return result.Term()
}

// textOf returns the text of an item of a list, or of its member if there is a key. An absent member is "".
func textOf(item term.Entry, key string) (text string, isKnown bool) {
	value := item.Value
	if item.IsSpread || item.When != logic.True || key != "" && (value.Kind != term.Map || value.Object.Open) {
		return "", false
	}
	if key != "" {
		if value = Field(value.Object, key); value == nil {
			return "", true
		}
	}
	return value.KnownText()
}
