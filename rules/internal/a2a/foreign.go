package a2a

import (
	"slices"
	"strings"

	"cardscan/rules/internal/jsontree"
	"cardscan/rules/internal/spelling"
)

// otherFormat is a kind of file that shares names or fields with cards, and how it says what it is.
type otherFormat struct {
	name, member string
	holds        string // a part of the member's text, in lower case; empty for any text
}

var otherFormats = [...]otherFormat{
	{"an ERC-8004 registration", "type", "eip-8004"},
	{"an ERC-8004 registration", "type", "erc-8004"},
	{"an ERC-8004 registration", "type", "erc8004"},
	{"an ERC-8004 registration", "$schema", "-8004"},
	{"a description of an MCP server", "$schema", "modelcontextprotocol.io"},
	{"a description of an MCP server", "mcpVersion", ""},
	{"an Agent Network Protocol description", "protocolType", "anp"},
	{"an Agent Network Protocol description", "@context", "agent-network-protocol"},
	{"a DID document", "@context", "w3.org/ns/did"},
	{"a Microsoft 365 Copilot manifest", "$schema", "microsoft.com/json-schemas/copilot"},
	{"a ChatGPT plugin manifest", "name_for_model", ""},
	{"an OpenAPI description", "openapi", "3."},
	{"an OpenAPI description", "swagger", "2."},
	{"a JSON Schema", "$schema", "json-schema.org"},
}

// OtherFormat names what a file says that it is, if that is no Agent Card and the file has no A2A endpoint.
func OtherFormat(root *jsontree.Node) string {
	for _, format := range otherFormats {
		if member := root.Get(format.member); member != nil && format.marks(member) {
			if slices.ContainsFunc(root.Items, mayHoldEndpoint) {
				return ""
			}
			return format.name
		}
	}
	return ""
}

func (f otherFormat) marks(member *jsontree.Node) bool {
	for value := range member.All() {
		if value.Str() != "" && strings.Contains(strings.ToLower(value.Text), f.holds) {
			return true
		}
	}
	return false
}

// mayHoldEndpoint takes every spelling that some client reads.
func mayHoldEndpoint(member *jsontree.Node) bool {
	return strings.EqualFold(member.Key, "url") && !member.Empty() ||
		spelling.Near(member.Key, "supportedInterfaces") ||
		spelling.Near(member.Key, "additionalInterfaces")
}
