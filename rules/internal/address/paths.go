package address

import "strings"

// pathEndsIn returns the first ending that the path has, in any letter case and with or without a final slash.
func (a Address) pathEndsIn(endings ...string) string {
	path := strings.ReplaceAll(strings.TrimRight(a.Path, "/"), "%3A", ":")
	for _, ending := range endings {
		if len(path) >= len(ending) && strings.EqualFold(path[len(path)-len(ending):], ending) {
			return ending
		}
	}
	return ""
}

// CardFile reports whether the path is one at which a card is served.
func (a Address) CardFile() bool {
	return a.pathEndsIn(
		"/agent.json", "/agent-card.json", "/agent_card.json", "/agentcard.json", "/agent-card", "/.well-known",
		"/v1/card", "/extendedAgentCard", "/authenticatedExtendedCard",
	) != ""
}

// Method returns the A2A method that the path ends in, if any. Clients add that part themselves.
func (a Address) Method() string {
	return strings.TrimPrefix(a.pathEndsIn(
		"/message:send", "/message:stream", "/message/send", "/message/stream",
		"/tasks/send", "/tasks/sendSubscribe", "/tasks/get", "/tasks/cancel", "/tasks/resubscribe",
		"/SendMessage", "/SendStreamingMessage",
	), "/")
}

// Resource returns the resource of the HTTP+JSON binding that the path ends in, if any. Clients add that part too.
func (a Address) Resource() string {
	if a.pathEndsIn("/agents/message", "/agent/message") != "" { // an agent that is named message
		return ""
	}
	return strings.TrimPrefix(a.pathEndsIn("/v1/message", "/v1/messages", "/v1/tasks", "/message"), "/")
}

// OtherService names what the path usually serves, if that is not A2A.
func (a Address) OtherService() string {
	switch {
	case a.pathEndsIn("/a2a/mcp", "/agents/mcp", "/agent/mcp") != "": // an agent that is named mcp
		return ""
	case a.pathEndsIn("/mcp", "/mcp/sse", "/mcp/messages", "/mcp/stream", "/mcp/v1") != "":
		return "an MCP server"
	case a.pathEndsIn("/chat/completions") != "":
		return "a chat completions API"
	case a.pathEndsIn("/openapi.json", "/openapi.yaml", "/swagger.json") != "":
		return "an API description"
	}
	return ""
}
