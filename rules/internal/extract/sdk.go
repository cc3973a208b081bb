package extract

import "strings"

// modelOf returns the part of a card that a type of this name holds, or "".
func modelOf(typeName string) string {
	name := strings.TrimPrefix(strings.TrimSuffix(typeName, "_v0_3"), "Legacy_0_3_")
	switch name {
	case "AgentCapabilities", "AgentInterface", "AgentProvider", "AgentExtension", "AgentAuthentication",
		"AgentCardSignature", "SecurityRequirement", "StringList", "OAuthFlows":
		return name
	case "Skill", "Capabilities", "Provider", "Authentication": // in other libraries
		return name
	}
	switch {
	case !isCapitalized(name):
		return ""
	case strings.HasSuffix(name, "AgentCard"):
		return "AgentCard"
	case strings.HasSuffix(name, "AgentSkill"):
		return "AgentSkill"
	case strings.HasSuffix(name, "SecurityScheme"), strings.HasSuffix(name, "OAuthFlow"):
		return name
	}
	return ""
}

// schemeOf returns the type that a security scheme has before 1.0, and the key that wraps it from 1.0.
func schemeOf(model string) (schemeType, wrapper string) {
	switch fold(model) {
	case "apikeysecurityscheme":
		return "apiKey", "apiKeySecurityScheme"
	case "httpauthsecurityscheme":
		return "http", "httpAuthSecurityScheme"
	case "oauth2securityscheme":
		return "oauth2", "oauth2SecurityScheme"
	case "openidconnectsecurityscheme":
		return "openIdConnect", "openIdConnectSecurityScheme"
	case "mutualtlssecurityscheme":
		return "mutualTLS", "mtlsSecurityScheme"
	}
	return "", ""
}

// fieldNames holds the fields of every part of a card, in every generation.
var fieldNames = [...]string{
	"name", "description", "url", "version", "id", "tags", "examples", "skills", "capabilities", "streaming",
	"defaultInputModes", "defaultOutputModes", "inputModes", "outputModes", "supportedInterfaces", "protocolBinding",
	"protocolVersion", "tenant", "preferredTransport", "additionalInterfaces", "transport", "provider", "organization",
	"documentationUrl", "iconUrl", "pushNotifications", "stateTransitionHistory", "extendedAgentCard", "extensions",
	"uri", "required", "params", "supportsAuthenticatedExtendedCard", "authentication", "credentials", "schemes",
	"list", "security", "securityRequirements", "securitySchemes", "type", "in", "location", "scheme", "bearerFormat",
	"apiKeySecurityScheme", "httpAuthSecurityScheme", "oauth2SecurityScheme", "openIdConnectSecurityScheme",
	"mtlsSecurityScheme", "openIdConnectUrl", "oauth2MetadataUrl", "flows", "authorizationCode", "clientCredentials",
	"deviceCode", "implicit", "password", "authorizationUrl", "deviceAuthorizationUrl", "tokenUrl", "refreshUrl",
	"scopes", "pkceRequired", "signatures", "protected", "signature", "header",
}

// fieldName returns the field that a name means, in whatever case it is written, or "".
func fieldName(name string) string {
	name = strings.ReplaceAll(name, "_", "")
	if name == "Org" {
		return "organization"
	}
	for _, field := range fieldNames {
		if len(field) == len(name) && strings.EqualFold(field, name) {
			return field
		}
	}
	return ""
}

// camelCase turns default_input_modes into defaultInputModes.
func camelCase(name string) string {
	parts := strings.Split(name, "_")
	for i, part := range parts[1:] {
		if part != "" {
			parts[i+1] = strings.ToUpper(part[:1]) + part[1:]
		}
	}
	return strings.Join(parts, "")
}

func kindOfField(name string) Kind {
	switch fieldName(name) {
	case "skills", "tags", "examples", "defaultInputModes", "defaultOutputModes", "inputModes", "outputModes", "list",
		"supportedInterfaces", "additionalInterfaces", "extensions", "security", "securityRequirements", "signatures":
		return List
	case "capabilities", "provider", "securitySchemes", "params":
		return Object
	}
	return Opaque
}

// isPrivateKey reports whether an argument of this name configures an agent, and so stays out of its card.
func isPrivateKey(name string) bool {
	return name != "" &&
		containsAny(fold(name), "instruction", "prompt", "systemmessage", "backstory", "key", "token", "secret",
			"password")
}

// isSDK reports whether a full name is one of an official SDK.
func (e *evaluator) isSDK(name string) bool {
	if !strings.Contains(name, ".") {
		return e.bareIsSDK
	}
	return hasAnyPrefix(name, "a2a.types.", "a2a.grpc.", "a2a.compat.", "io.a2a.", "org.a2aproject.",
		"github.com/a2aproject/", "@a2a-js/")
}

// sdkConstant returns the value of a constant or a member of an enum of the SDKs.
func sdkConstant(name string) (string, bool) {
	last := lastSegment(name)
	holder := strings.TrimSuffix(strings.TrimSuffix(name, last), ".")
	if holder == "" {
		return "", false
	}
	switch short := fold(strings.TrimSuffix(lastSegment(holder), "_v0_3") + "." + last); {
	case containsAny(short, "transportprotocol"):
		switch strings.TrimPrefix(fold(last), "transportprotocol") {
		case "jsonrpc":
			return "JSONRPC", true
		case "grpc":
			return "GRPC", true
		case "httpjson":
			return "HTTP+JSON", true
		}
	case hasAnyPrefix(short, "in.", "location.") || strings.HasPrefix(last, "APIKeySecurityScheme"):
		for _, place := range []string{"header", "query", "cookie"} {
			if strings.HasSuffix(short, place) {
				return place, true
			}
		}
	case strings.HasPrefix(holder, "github.com/a2aproject/") && last == "Version":
		return goSDKVersion(holder)
	case !strings.Contains(holder, "a2a"):
	case last == "PROTOCOL_VERSION_1_0", last == "PROTOCOL_VERSION_CURRENT", last == "CURRENT_PROTOCOL_VERSION",
		last == "A2A_PROTOCOL_VERSION" && strings.HasPrefix(holder, "@a2a-js/"):
		return "1.0", true
	case last == "PROTOCOL_VERSION_0_3", last == "A2A_LEGACY_PROTOCOL_VERSION":
		return "0.3", true
	}
	return "", false
}

func goSDKVersion(importPath string) (string, bool) {
	switch strings.TrimPrefix(importPath, "github.com/a2aproject/a2a-go/") {
	case "v2/a2a":
		return "1.0", true
	case "v2/a2acompat/a2av0":
		return "0.3", true
	case "a2a":
		return "0.3.0", true
	}
	return "", false
}
