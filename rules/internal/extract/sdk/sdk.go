// Package sdk is what the official A2A SDKs do: their types, the calls that give a server its card, and what they
// change in a card when they serve it. Each SDK and version is one table.
package sdk

import (
	"strings"
	"sync"

	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/term"
	"cardscan/rules/internal/jsontree"
)

// SDK is one official SDK in one generation.
type SDK struct {
	Name      string
	Languages string // as ir.Language names them, with spaces between
	IsModern  bool   // its cards have the shape of 1.0
	Packages  []string

	// Servers holds the calls that hand a card over, by their last name.
	Servers map[string]Server
	// Constructors holds, for each type, the fields that each of its constructors takes in order.
	Constructors map[string][]string
	// Renamed holds the JSON name of a field, by "Type.field" or "field", where it is not the field's own.
	Renamed map[string]string
	// OmitsEmpty reports whether a field of a type is left out when it has its zero value. It may be nil.
	OmitsEmpty func(model, key string) bool
	// Serve makes the other changes between an object and its JSON. It may be nil.
	Serve func(n *jsontree.Node, at Site)
	// Encode makes the changes that need the whole card. It may be nil, and is not used for a card as it is written.
	Encode func(card *jsontree.Node, at Site)
}

// Site is an object of a card that is being served.
type Site struct {
	Object    *term.Object
	Model     string // of its type, or ""
	IsSDK     bool   // its type is the SDK's, so its defaults are known
	Key       string // the member that holds it, or the list that it is in
	ParentKey string
	Sending
}

// Sending is what is known of the code that sends a card.
type Sending struct {
	AsWritten  bool // nothing is wanted but the types' own JSON; pins of older releases are compared with that
	IsSent     bool // a handler or a route is seen to send it
	WithCompat bool // the SDK's support for A2A 0.3 gets it
}

// Server says which arguments of a call are cards. A position of -1 means that there is only the keyword.
type Server struct {
	Card, Extended             Argument
	Modifier, ExtendedModifier Argument
	// Holds means that the call only keeps the card, for another that serves it.
	Holds bool
	// The call adds the fields of A2A 0.3: always, or if the options in an argument enable that.
	IsCompat bool
	Compat   Argument
}

// Argument is one by position, by keyword, or by its name in an object of options. The zero value is none.
type Argument struct {
	Position int
	Name     string
}

// All returns the tables. Of two that share their packages, the shape of a card tells which it is of.
var All = sync.OnceValue(func() []*SDK {
	return []*SDK{python03(), python1(), script03(), script1(), go1(), go03(), java03(), java1()}
})

// For returns the table for a card in a language, or nil. Its type decides, if that is of only one SDK.
func For(language, typeName string, isModern bool) *SDK {
	var byShape *SDK
	var byPackage []*SDK
	for _, sdk := range All() {
		if !ir.Listed(language, sdk.Languages) {
			continue
		}
		if sdk.IsModern == isModern {
			byShape = sdk
		}
		if ir.HasAnyPrefix(typeName, sdk.Packages...) {
			byPackage = append(byPackage, sdk)
		}
	}
	if len(byPackage) == 1 {
		return byPackage[0]
	}
	return byShape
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

// constant returns the value of a constant or a member of an enum of the SDKs.
func constant(name string) (string, bool) {
	last := ir.LastSegment(name)
	holder := strings.TrimSuffix(strings.TrimSuffix(name, last), ".")
	if holder == "" {
		return "", false
	}
	switch short := ir.Fold(strings.TrimSuffix(ir.LastSegment(holder), "_v0_3") + "." + last); {
	case strings.Contains(short, "transportprotocol"):
		bindings := map[string]string{"jsonrpc": "JSONRPC", "grpc": "GRPC", "httpjson": "HTTP+JSON"}
		value, isKnown := bindings[strings.TrimPrefix(ir.Fold(last), "transportprotocol")]
		return value, isKnown
	case ir.HasAnyPrefix(short, "in.", "location.") || strings.HasPrefix(last, "APIKeySecurityScheme"):
		for _, place := range []string{"header", "query", "cookie"} {
			if strings.HasSuffix(short, place) {
				return place, true
			}
		}
	case !IsOfficial(name):
	case last == "Version":
		versions := map[string]string{"v2/a2a": "1.0", "v2/a2acompat/a2av0": "0.3", "a2a": "0.3.0"}
		value, isKnown := versions[strings.TrimPrefix(holder, "github.com/a2aproject/a2a-go/")]
		return value, isKnown
	case ir.Listed(last, "PROTOCOL_VERSION_1_0 PROTOCOL_VERSION_CURRENT CURRENT_PROTOCOL_VERSION A2A_PROTOCOL_VERSION"):
		return "1.0", true
	case ir.Listed(last, "PROTOCOL_VERSION_0_3 A2A_LEGACY_PROTOCOL_VERSION"):
		return "0.3", true
	case ir.Listed(last, "AGENT_CARD_WELL_KNOWN_PATH WellKnownAgentCardPath"):
		return "/.well-known/agent-card.json", true
	case last == "AGENT_CARD_PATH":
		return ".well-known/agent-card.json", true
	case last == "PREV_AGENT_CARD_WELL_KNOWN_PATH":
		return "/.well-known/agent.json", true
	}
	return "", false
}
