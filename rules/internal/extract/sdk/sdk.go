// Package sdk is what the official A2A SDKs do: their types, the calls that give a server its card, and what they
// change in a card when they serve it. Each SDK and version is one table.
package sdk

import (
	"strings"
	"sync"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/term"
	"cardscan/rules/internal/extract/tree"
	"cardscan/rules/internal/jsontree"
)

// library is the official SDK of one language.
type library struct {
	servers        map[string]server // the calls that hand a card over, by their last name
	legacy, modern SDK
}

// SDK is one official SDK in one generation.
type SDK struct {
	IsModern bool // its cards have the shape of 1.0

	// Constructors holds, for each type, the fields that each of its constructors takes in order.
	Constructors map[string][]string
	// Renamed holds the JSON name of a field, by "Type.field" or "field", where it is not the field's own.
	Renamed map[string]string
	// OmitsEmpty reports whether a field of a type is left out when it has its zero value. It may be nil.
	OmitsEmpty func(model, key string) bool
	// Serve makes the other changes between an object and its JSON.
	Serve func(n *jsontree.Node, at Site)
	// Encode makes the changes that need a whole card of the SDK's type. It may be nil, and is not used for a card as
	// it is written.
	Encode func(card *jsontree.Node, at Site)
	// HasPlainCards means that the SDK's types are only declared, so that Encode gets any card.
	HasPlainCards bool
}

// Site is an object of a card that is being served.
type Site struct {
	Object *term.Object
	Model  string // of its type, or ""
	IsSDK  bool   // its type is the SDK's, so its defaults are known
	tree.Place
	Sending
}

// Sending is what is known of the code that sends a card.
type Sending struct {
	AsWritten  bool // nothing is wanted but the types' own JSON; pins of older releases are compared with that
	IsSent     bool // a handler or a route is seen to send it
	WithCompat bool // the SDK's support for A2A 0.3 gets it
}

// libraries holds them by the names that ir.Language has.
var libraries = sync.OnceValue(func() map[string]*library {
	return map[string]*library{
		"python": python(), "typescript": script(), "javascript": script(), "go": golang(), "java": java(),
	}
})

// For returns the table for a card in a language, or nil. The first releases for 1.0 had the packages of 0.3, so the
// card's shape decides, unless its type is in a package that came later.
func For(language, typeName string, hasModernShape bool) *SDK {
	switch library := libraries()[language]; {
	case library == nil:
		return nil
	case hasModernShape, language == "java" && strings.HasPrefix(typeName, "org.a2aproject."),
		language == "go" && strings.HasPrefix(typeName, goModule) && !strings.HasPrefix(typeName, goModule+"a2a"):
		return &library.modern
	default:
		return &library.legacy
	}
}

// IsOfficial reports whether a module or a full name is of an official SDK.
func IsOfficial(name string) bool {
	if rest, isPython := strings.CutPrefix(name, "a2a."); isPython { // many projects have a package of that name
		top, _, _ := strings.Cut(rest, ".")
		return ir.Listed(top, "types server client utils grpc compat helpers extensions auth")
	}
	return ir.HasAnyPrefix(name, "io.a2a.", "org.a2aproject.", "github.com/a2aproject/a2a-go", "@a2a-js/")
}

// Model returns the part of a card that a type of this name holds, or "".
func Model(typeName string) string {
	name := strings.TrimPrefix(strings.TrimSuffix(ir.LastSegment(typeName), "_v0_3"), "Legacy_0_3_")
	switch name {
	case "AgentCapabilities", "AgentInterface", "AgentProvider", "AgentExtension", "AgentAuthentication",
		"AgentCardSignature", "SecurityRequirement", "StringList", "OAuthFlows", anyMessage:
		return name
	case "Skill", "Capabilities", "Provider", "Authentication": // in other libraries
		return name
	}
	switch {
	case !ir.IsCapitalized(name):
		return ""
	case strings.HasSuffix(name, Card):
		return Card
	case strings.HasSuffix(name, Skill):
		return Skill
	case strings.HasSuffix(name, "SecurityScheme"), strings.HasSuffix(name, "OAuthFlow"):
		return name
	}
	return ""
}

// The models that other packages ask for.
const (
	Card  = "AgentCard"
	Skill = "AgentSkill"

	anyMessage = "A2AMessage" // a part of a card whose type is not written
)

// splitName takes a.b.c apart at its last dot.
func splitName(symbol string) (holder, last string) {
	last = ir.LastSegment(symbol)
	return strings.TrimSuffix(strings.TrimSuffix(symbol, last), "."), last
}

// constant returns the value of a constant or a member of an enum of the SDKs, or "".
func constant(name string) string {
	holder, last := splitName(name)
	if holder == "" {
		return ""
	}
	switch short := ir.Fold(strings.TrimSuffix(ir.LastSegment(holder), "_v0_3") + "." + last); {
	case strings.Contains(short, "transportprotocol"):
		bindings := map[string]string{"jsonrpc": a2a.JSONRPC, "grpc": a2a.GRPC, "httpjson": a2a.HTTPJSON}
		return bindings[strings.TrimPrefix(ir.Fold(last), "transportprotocol")]
	case ir.HasAnyPrefix(short, "in.", "location.") || strings.HasPrefix(last, "APIKeySecurityScheme"):
		for _, place := range []string{"header", "query", "cookie"} {
			if strings.HasSuffix(short, place) {
				return place
			}
		}
	case !IsOfficial(name):
	case last == "Version":
		versions := map[string]string{"v2/a2a": "1.0", "v2/a2acompat/a2av0": "0.3", "a2a": "0.3.0"}
		return versions[strings.TrimPrefix(holder, goModule)]
	case ir.Listed(last, "PROTOCOL_VERSION_1_0 PROTOCOL_VERSION_CURRENT CURRENT_PROTOCOL_VERSION A2A_PROTOCOL_VERSION"):
		return "1.0"
	case ir.Listed(last, "PROTOCOL_VERSION_0_3 A2A_LEGACY_PROTOCOL_VERSION"):
		return "0.3"
	case ir.Listed(last, "AGENT_CARD_WELL_KNOWN_PATH WellKnownAgentCardPath"):
		return "/.well-known/agent-card.json"
	case last == "AGENT_CARD_PATH":
		return ".well-known/agent-card.json"
	case last == "PREV_AGENT_CARD_WELL_KNOWN_PATH":
		return "/.well-known/agent.json"
	}
	return ""
}
