package rules_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"cardscan/rules"
	"cardscan/rules/analysis"
	"cardscan/rules/card"
	"cardscan/rules/checks"
)

func TestParseClients(t *testing.T) {
	for entry, want := range map[string]string{
		"Go-0.3": "go-0.3",
		"js":     "js-0.3 js-1.0 js-1.0-compat",
		"ADK":    "adk",
		"0.3":    "python-0.3 js-0.3 go-0.3",
	} {
		if ids, err := rules.ParseClients(entry); err != nil || strings.Join(ids, " ") != want {
			t.Errorf("%q: %v, %v", entry, ids, err)
		}
	}
	for _, entry := range []string{"", "rust", "go-0.2", "1"} {
		if _, err := rules.ParseClients(entry); err == nil || !strings.Contains(err.Error(), "python-0.2") {
			t.Errorf("%q: %v", entry, err)
		}
	}
}

func cardInCode(t *testing.T, path, source string) *rules.Card {
	t.Helper()
	file := card.Read(path, []byte(source), nil)
	if errors.Is(file.Err, card.ErrLanguageNotBuilt) {
		t.Skip("this build reads no", card.LanguageOf(path))
	}
	if file.Err != nil || len(file.Cards) != 1 {
		t.Fatalf("%d cards, %v", len(file.Cards), file.Err)
	}
	return file.Cards[0]
}

func TestCallsOfCardsInCode(t *testing.T) {
	typescript := func(interfaces, more string) string {
		return `import { AgentCard } from '@a2a-js/sdk';
			const card: AgentCard = {
				name: 'Ferry', description: describe(), supportedInterfaces: ` + interfaces + `, capabilities: {},
				defaultInputModes: modes(), defaultOutputModes: [], skills: [], ` + more + `};`
	}
	const (
		sound      = `[{url: base() + '/a2a', protocolBinding: 'JSONRPC', protocolVersion: '1.0'}]`
		noVersion  = `[{url: base(), protocolBinding: 'JSONRPC', protocolVersion: version()}]`
		noBinding  = `[{url: base(), protocolBinding: binding(), protocolVersion: '1.0'}]`
		onlyREST   = `[{url: base(), protocolBinding: 'HTTP+JSON', protocolVersion: '1.0'}]`
		restOrMore = `[{url: base(), protocolBinding: 'HTTP+JSON', protocolVersion: '1.0'}, ...more()]`
	)
	const golang = `package main
		import "github.com/a2aproject/a2a-go/v2/a2a"
		var card = a2a.AgentCard{Name: "Ferry", SupportedInterfaces: []*a2a.AgentInterface{
			{URL: "https://ferry.example.com/a2a", ProtocolBinding: "JSONRPC", ProtocolVersion: "1.0"}}}`
	for _, c := range []struct{ path, source, client, want string }{
		{"a.ts", typescript(sound, "version: '1'"), "dotnet-1.0", rules.ClientCalls},
		{"a.ts", typescript(sound, ""), "dotnet-1.0", rules.ClientUnreadable},
		{"a.ts", typescript(sound, ""), "js-0.3", rules.ClientNoTransport},
		{"a.ts", typescript(sound, "securitySchemes: schemes()"), "go-1.0", rules.ClientUnknown},
		{"a.ts", typescript(noVersion, ""), "go-1.0", rules.ClientUnknown},
		{"a.ts", typescript(noVersion, ""), "js-1.0", rules.ClientCalls},
		{"a.ts", typescript(noBinding, ""), "js-1.0", rules.ClientUnknown},
		{"a.ts", typescript(onlyREST, ""), "python-1.0", rules.ClientNoTransport},
		{"a.ts", typescript(restOrMore, ""), "python-1.0", rules.ClientUnknown},
		{"a.ts", typescript("interfaces()", ""), "go-1.0-compat", rules.ClientUnknown},
		{"a.go", golang, "dotnet-1.0", rules.ClientCalls},
	} {
		card := cardInCode(t, c.path, c.source)
		calls := card.Calls()
		call := calls[slices.IndexFunc(calls, func(call rules.Call) bool { return call.Client == c.client })]
		blocked := false
		in := analysis.Input{Card: card, Settings: rules.Settings{Clients: []string{c.client}}}
		checks.Builtin().Check(in, func(f rules.Finding) {
			blocked = blocked || f.Rule == "CARD-036"
		})
		fails := c.want == rules.ClientUnreadable || c.want == rules.ClientNoTransport
		if call.Status != c.want || blocked != fails {
			t.Errorf("%+v, CARD-036 %v; want %s for\n%s", call, blocked, c.want, c.source)
		}
	}
}

func TestWhatCodeDoesNotShowIsNoObstacle(t *testing.T) {
	const rest = `{url: 'https://ferry.example.com', protocolBinding: 'HTTP+JSON', protocolVersion: '1.0'}`
	const rpc = `{url: 'https://ferry.example.com', protocolBinding: 'JSONRPC', protocolVersion: '1.0'}`
	for _, c := range []struct{ interfaces, platform, want string }{
		{"[" + rest + "]", "agentcore", card.PlatformObstacle},
		{"[" + rest + ", ...more()]", "agentcore", card.PlatformUnknown},
		{"[" + rpc + ", ...more()]", "agentcore", card.PlatformClear},
		{"[first(), " + rpc + "]", "agent-engine", card.PlatformUnknown},
		{"[{..." + rpc + ", protocolVersion: version()}]", "watsonx", card.PlatformUnknown},
		{"[{..." + rpc + ", url: base()}]", "servicenow", card.PlatformUnknown},
		{"[" + rest + ", {..." + rpc + ", url: base()}]", "adk", card.PlatformUnknown},
	} {
		fits := cardInCode(t, "a.ts", `import { AgentCard } from '@a2a-js/sdk';
			const card: AgentCard = {name: 'Ferry', skills: [], supportedInterfaces: `+c.interfaces+`};`).Fits()
		fit := fits[slices.IndexFunc(fits, func(fit card.Fit) bool { return fit.Platform == c.platform })]
		if fit.Status != c.want {
			t.Errorf("%s: %+v, want %s", c.interfaces, fit, c.want)
		}
	}
}
