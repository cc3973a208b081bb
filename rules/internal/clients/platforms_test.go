package clients_test

import (
	"strings"
	"testing"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/clients"
	"cardscan/testdata/cardtest"
)

func TestDemandsOfPlatforms(t *testing.T) {
	second := func(url, binding, version string) string {
		return `/supportedInterfaces/-={"url":"` + url + `","protocolBinding":"` + binding +
			`","protocolVersion":"` + version + `"}`
	}
	const (
		ferry = "https://ferry.example.com/b"
		rest  = "IF/protocolBinding=HTTP+JSON "
	)
	description := func(text string, times int) string { return "/description=" + strings.Repeat(text, times) }
	both := strings.Join(dual(), " ")
	for _, c := range []struct{ platform, want, changes string }{
		{"gemini-enterprise", "missing", ""},
		{"gemini-enterprise", "", both},
		{"gemini-enterprise", "", "@0.2"},
		{"gemini-enterprise", "missing", "@0.3 -/protocolVersion"},
		{"gemini-enterprise", "not-0.3", `@0.3 /protocolVersion="1.0"`},
		{"gemini-enterprise", "not-media-type", `@0.3 /skills/0/inputModes=["text","image/*"]`},
		{"agent-engine", "", rest},
		{"agent-engine", "not-first", second(ferry, "HTTP+JSON", "1.0")},
		{"agent-engine", "not-first", "IF/protocolBinding=http+json"},
		{"agent-engine", "not-1.0", rest + "IF/protocolVersion=1.0.0 " + second(ferry, "JSONRPC", "1.0")},
		{"agent-engine", "", rest + `IF/protocolVersion="0.3" ` + second(ferry, "HTTP+JSON", "1.0")},
		{"agent-engine", "", "@0.3 /preferredTransport=HTTP+JSON"},
		{"agent-engine", "not-first", "@0.3 -/preferredTransport"},
		{"google-agent-registry", "", "-/capabilities"},
		{"google-agent-registry", "", both},
		{"google-agent-registry", "missing", "-/skills/0/tags"},
		{"google-agent-registry", "wrong-type", "@0.3 /version=1"},
		{"google-agent-registry", "before-0.3", "@0.2"},
		{"google-agent-registry", "", description("a", 140_000)},
		{"google-agent-registry", "too-large", description("渡", 60_000)},
		{"agentcore", "no-binding", rest},
		{"agentcore", "", rest + second(ferry, "JSONRPC", "1.0")},
		{"agentcore", "", "@0.3 -/preferredTransport"},
		{"aws-agent-registry", "?", ""},
		{"aws-agent-registry", "", both},
		{"aws-agent-registry", "no-type", both + " " + wrappedScheme},
		{"aws-agent-registry", "missing", "@0.3 -/protocolVersion"},
		{"aws-agent-registry", "", "@0.3 " + description("渡", 60_000)},
		{"aws-agent-registry", "too-large", "@0.3 " + description("a", 102_400)},
		{"watsonx", "not-0.3", ""},
		{"watsonx", "", second(ferry, "JSONRPC", "0.3")},
		{"watsonx", "", "@0.2 -/protocolVersion"},
		{"servicenow", "", "/capabilities/streaming=true"},
		{"servicenow", "no-binding", rest},
		{"servicenow", "not-https", "URL=http://ferry.example.com " + second(ferry, "HTTP+JSON", "1.0")},
		{"adk", "", second("https://Ferry.example.com:443/b", "HTTP+JSON", "1.0")},
		{"adk", "", "URL=http://localhost:9999"},
		{"adk", "", "@0.3 " + twoTypedFlows},
		{"adk", "wrong-type", "/name=1"},
		{"adk", "not-https", second("ferry.example.com:443", "GRPC", "1.0")},
		{"adk", "other-origin", second("https://ferry.example.com:8443", "HTTP+JSON", "1.0")},
	} {
		card := a2a.Parse(cardtest.Card(strings.Fields(c.changes)...))
		fit := clients.JudgePlatforms(card, []string{c.platform})[0]
		got := ""
		if fit.Undecided {
			got = "?"
		}
		for _, cause := range fit.Obstacles {
			got += string(cause.Fault)
		}
		if got != c.want {
			t.Errorf("%s with %.200s: %q, want %q", c.platform, c.changes, got, c.want)
		}
	}
}
