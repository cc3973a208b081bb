package clients

import (
	"slices"
	"strconv"
	"strings"

	"cardscan/rules/internal/jsontree"
)

// The JS SDKs validate nothing. These shapes say where their conversions throw.

// jsObject is a value whose properties are read, which throws only for null.
func jsObject(fields ...field) *shape { return object(fields...).or(isNotNull) }

// jsList is converted if it is a list, and otherwise ignored.
func jsList(elem *shape) *shape { return listOf(elem).or(isNotNull) }

// jsMap is converted if it is an object or a list, and otherwise ignored.
func jsMap(elem *shape) *shape {
	s := mapOf(elem).or(isNotNull)
	s.listToo = true
	return s
}

func jsProtobufCard(interfaces, requirements string, scheme *shape) *shape {
	security := may(requirements, jsList(jsObject()))
	return object(
		may(interfaces, jsList(jsObject())),
		may("capabilities", jsObject(may("extensions", jsList(jsObject())))),
		may("securitySchemes", jsMap(scheme)),
		may("skills", jsList(jsObject(security))),
		may("signatures", jsList(jsObject())),
		security)
}

func js10ProtobufModel() *shape {
	return jsProtobufCard("supportedInterfaces", "securityRequirements", jsObject())
}

// jsFlows must have one of the 0.3 flows. The first is used.
func jsFlows() *shape {
	flows := object(
		may("authorizationCode", nil), may("clientCredentials", nil), may("implicit", nil), may("password", nil))
	return flows.choosing(choice{none: NoFlow})
}

func js03ProtobufModel() *shape {
	scheme := object(
		may("apiKeySecurityScheme", nil), may("httpAuthSecurityScheme", nil),
		may("oauth2SecurityScheme", object(must("flows", jsFlows()))),
		may("openIdConnectSecurityScheme", nil), may("mtlsSecurityScheme", nil))
	return jsProtobufCard("additionalInterfaces", "security", scheme.choosing(choice{none: NoWrapper}))
}

func jsLegacyModel() *shape {
	mapped := func(elem *shape) *shape { return listOf(elem).or(isFalsyInJS) }
	iterable := listOf(nil).or(isText)
	copied := listOf(nil).or(func(n *jsontree.Node) bool { return isText(n) || isFalsyInJS(n) })
	security := may("security", mapped(jsMap(iterable)))
	schemes := jsMap(byType(union{types: []field{
		may("apiKey", nil), may("http", nil), may("oauth2", object(must("flows", jsFlows()))),
		may("openIdConnect", nil), may("mutualTLS", nil),
	}}))
	skill := object(
		should("tags", listOf(nil)), may("examples", copied), may("inputModes", copied), may("outputModes", copied),
		security)
	return object(
		may("additionalInterfaces", listOf(jsObject())),
		should("capabilities", object(may("extensions", mapped(jsObject()))).or(isList)),
		may("securitySchemes", schemes.or(func(n *jsontree.Node) bool { return n.Str() == "" })),
		should("defaultInputModes", listOf(nil)), should("defaultOutputModes", listOf(nil)),
		should("skills", listOf(skill)),
		may("signatures", mapped(jsObject())),
		security)
}

// jsTakesForProtobuf reports whether the resolver decodes the card as protobuf's JSON. It looks at first items only.
func jsTakesForProtobuf(card *jsontree.Node) bool {
	if schemes := card.Get("securitySchemes"); schemes != nil && len(schemes.Items) > 0 {
		first := schemes.Items[0]
		if isList(first) || first.Is(jsontree.Object) && first.Get("type") == nil {
			return true
		}
	}
	return hasNestedSecurity(card) || slices.ContainsFunc(card.Get("skills").Elements(), hasNestedSecurity)
}

func hasNestedSecurity(owner *jsontree.Node) bool {
	list := owner.Get("security").Elements()
	return len(list) > 0 && list[0].Get("schemes") != nil
}

// jsTakesForLegacy reports whether legacyCompat converts the card from the 0.3 shape.
func jsTakesForLegacy(card *jsontree.Node) bool {
	interfaces := card.Get("supportedInterfaces")
	if len(interfaces.Elements()) > 0 || interfaces.Open() {
		return false
	}
	version := card.Get("protocolVersion")
	return isText(card.Get("url")) && interfaces == nil ||
		card.Get("preferredTransport") != nil ||
		card.Get("additionalInterfaces") != nil ||
		card.Get("supportsAuthenticatedExtendedCard") != nil ||
		isText(version) && isLegacyInJS(version.Text)
}

// stringInJS is JavaScript's String, with "" for null.
func stringInJS(n *jsontree.Node) string {
	switch {
	case isNull(n):
		return ""
	case n.Kind == jsontree.Object:
		return "[object Object]"
	case n.Kind != jsontree.Array:
		return n.Text
	}
	var elements []string
	for _, element := range n.Items {
		elements = append(elements, stringInJS(element))
	}
	return strings.Join(elements, ",")
}

func isNotNull(n *jsontree.Node) bool { return !isNull(n) }
func isText(n *jsontree.Node) bool    { return n.Is(jsontree.String) }
func isList(n *jsontree.Node) bool    { return n.Is(jsontree.Array) }

func isFalsyInJS(n *jsontree.Node) bool {
	switch {
	case isNull(n):
		return true
	case n.Kind == jsontree.Number:
		number, _ := strconv.ParseFloat(n.Text, 64) // the parser has checked it
		return number == 0
	case n.Kind == jsontree.Bool:
		return !n.True()
	}
	return n.Kind == jsontree.String && n.Text == ""
}
