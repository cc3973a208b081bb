package framework_test

import (
	"slices"
	"strings"
	"testing"
)

func pythonCard(members string) string {
	return "import os; from a2a.types import *; from a2a.server.apps import A2AStarletteApplication as App; " +
		"from a2a.server.request_handlers import DefaultRequestHandler as Handler; from a2a.server import routes, tasks\n" +
		"card = AgentCard(name='Ferry', description='Books.', version='1.0.0', default_input_modes=['text/plain'], " +
		"default_output_modes=['text/plain'], skills=[AgentSkill(id='a', name='A', description='Books.', tags=['a'])], " +
		members + ")\n"
}

func TestAHostReplacesTheURL(t *testing.T) {
	const local = "capabilities=AgentCapabilities(), url='http://localhost:9/'"
	const vertex = "from vertexai.preview.reasoning_engines import A2aAgent\nA2aAgent(agent_card=card)"
	checkFindings(t, []findingCase{
		{"Vertex", pythonCard(local) + vertex, ""},
		{"AgentCore", pythonCard(local) + "from bedrock_agentcore.runtime import serve_a2a\nserve_a2a(executor, card)", ""},
		{"an interface", pythonCard("capabilities=AgentCapabilities(), supported_interfaces=[AgentInterface("+
			"url='http://localhost:9/', protocol_binding='HTTP+JSON', protocol_version='1.0')]") + vertex, ""},
		{
			"another library", pythonCard(local) + "from fleet import A2aAgent\nA2aAgent(agent_card=card)", "HIGH 004 main.py:2",
		},
	})
}

func TestWhatTheSourceOfAServerDisproves(t *testing.T) {
	const (
		modern = "{url: 'https://ferry.test', protocolBinding: 'JSONRPC', protocolVersion: '1.0'}"
		app    = "\nApp(card, h).build()"
		rpc    = "\nroutes.create_agent_card_routes(card)\nroutes.create_jsonrpc_routes(h, '/'"
	)
	push := pythonCard("url='https://ferry.test', capabilities=AgentCapabilities(push_notifications=True)")
	python1 := func(capabilities, oldHost string) string {
		return pythonCard("capabilities=AgentCapabilities(" + capabilities + "), supported_interfaces=[AgentInterface(" +
			"url=u, protocol_binding='JSONRPC', protocol_version=v) for u, v in [('https://ferry.test', '1.0'), ('" +
			oldHost + "', '0.3')]]")
	}
	script := func(members, handler, mounts string) string {
		return "-- main.js --\n" +
			"import { DefaultRequestHandler, agentCardHandler, jsonRpcHandler } from '@a2a-js/sdk/server';\n" +
			"const card = {name: 'Ferry', skills: [], " + members + "};\n" +
			"const h = new DefaultRequestHandler(card, store, executor" + handler + ");\n" +
			"const show = agentCardHandler({agentCardProvider: h});\n" + mounts
	}
	golang := func(capabilities, options, path string) string {
		return "-- main.go --\npackage main\nimport (\n\"github.com/a2aproject/a2a-go/v2/a2a\"\n" +
			"\"github.com/a2aproject/a2a-go/v2/a2asrv\"\n)\nfunc main() {\ncard := &a2a.AgentCard{Name: `Ferry`, " +
			"SupportedInterfaces: []*a2a.AgentInterface{a2a.NewAgentInterface(`https://ferry.test`, `JSONRPC`)}, " +
			"Capabilities: a2a.AgentCapabilities{" + capabilities + "}}\n" +
			"mux.Handle(`/`, a2asrv.NewJSONRPCHandler(a2asrv.NewHandler(executor" + options + ")))\n" +
			"mux.Handle(" + path + ", a2asrv.NewStaticAgentCardHandler(card))\n}"
	}
	both := "supportedInterfaces: [" + modern + ", " + strings.Replace(modern, "1.0", "0.3", 1) + "]"
	const goPath, oldPath = "a2asrv.WellKnownAgentCardPath", "app.use('/.well-known/agent.json', show);"
	route := func(version string) string {
		return "@app.get('/.well-known/agent.json')\ndef show():\n    return {'name': 'Ferry', 'url': 'u', 'skills': [], " +
			"'protocolVersion': '" + version + "'}"
	}
	for _, c := range []struct{ name, project, want string }{
		{"no store", push + "h = Handler(executor, store)" + app, "push"},
		{"a store of None", push + "h = Handler(executor, store, push_config_store=None)" + app, "push"},
		{"no sender", push + "s = tasks.Configs()\nh = Handler(executor, store, push_config_store=s)" + app, "push"},
		{"a shared store", push + "s = tasks.Configs()\nh = Handler(Own(s), store, push_config_store=s)" + app, ""},
		{"wired", push + "h = Handler(executor, store, push_config_store=s, push_sender=p)" + app, ""},
		{"wired later", push + "h = Handler(executor, store)\nh._push_config_store = s" + app, ""},
		{"wired at times", push + "h = Handler(e, s) if os.getenv('A') else Handler(e, s, **more())" + app, ""},
		{"the notifier of 0.2", push + "h = Handler(executor, store, push_notifier=p)" + app, ""},
		{"a subclass", push + "class Own(Handler): pass\nh = Own(executor, store)" + app, ""},
		{"no server", push + "h = Handler(executor, store)", ""},
		{"a claim from outside", strings.Replace(push, "=True", "=os.getenv('P', True)", 1) + "h = Handler(e, s)" + app, ""},
		{"push with ADK", push + adk + "to_a2a(agent, agent_card=card)", "push"},
		{"the old path in Python", push + "App(card, h).build(agent_card_url='/.well-known/agent.json')" +
			requires("a2a-sdk>=0.3"), "old path"},
		{"an SDK that may be 0.2", push + "App(card, h).build(agent_card_url='/.well-known/agent.json')", ""},

		{"no extended card", python1("extended_agent_card=True", "https://old.test") +
			"h = Handler(e, s, card)" + rpc + ")", "extended card"},
		{"an extended card", python1("extended_agent_card=True", "https://old.test") +
			"h = Handler(e, s, card, extended_agent_card=load())" + rpc + ")", ""},
		{"0.3 is off", python1("", "https://ferry.test") + "h = Handler(e, s, card)" + rpc + ")", "version"},
		{"0.3 is on", python1("", "https://ferry.test") + "h = Handler(e, s, card)" + rpc + ", enable_v0_3_compat=True)", ""},
		{"0.3 may be on", python1("", "https://ferry.test") + "h = Handler(e, s, card)" + rpc +
			", enable_v0_3_compat=os.getenv('OLD', False))", ""},

		{"push in JS", script("url: 'u', capabilities: {pushNotifications: true}", "", ""), ""},
		{"no extended card in JS", script("url: 'u', supportsAuthenticatedExtendedCard: true", "", ""), "extended card"},
		{"an extended card in JS", script("url: 'u', supportsAuthenticatedExtendedCard: true", ", a, b, c, load", ""), ""},
		{
			"0.3 is off in JS", script(both, "", "jsonRpcHandler({requestHandler: h, legacyCompat: {enabled: false}});"),
			"version",
		},
		{"0.3 is on in JS", script(both, "", "jsonRpcHandler({requestHandler: h, legacyCompat: {enabled: true}});"), ""},
		{"options in JS", script(both, "", "jsonRpcHandler({requestHandler: h, ...more()});"), ""},
		{"the old path in JS", script(both, "", oldPath), "old path"},
		{"both paths in JS", script(both, "", oldPath+"app.use('/.well-known/agent-card.json', show);"), ""},

		{"push in Go", golang("PushNotifications: true", ", a2asrv.WithLogger(l)", goPath), "push"},
		{"wired in Go", golang("PushNotifications: true", ", a2asrv.WithPushNotifications(a, b)", goPath), ""},
		{"options in Go", golang("PushNotifications: true", ", options()...", goPath), ""},
		{"no extended card in Go", golang("ExtendedAgentCard: true", "", goPath), "extended card"},
		{"the old path in Go", golang("", "", "`/.well-known/agent.json`"), "old path"},

		{"a route at the old path", route("0.3.0"), "old path"},
		{"the path of its generation", route("0.2.5"), ""},
		{"a redirect", route("0.3.0") + "\nredirect('/.well-known/agent-card.json')", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, found := read(t, c.project+"\n")
			var causes []string
			for _, contradiction := range found.Tree().Server.Contradictions {
				causes = append(causes, contradiction.Cause)
			}
			if !slices.Equal(causes, slices.DeleteFunc([]string{c.want}, func(want string) bool { return want == "" })) {
				t.Errorf("got %q, want %q", causes, c.want)
			}
		})
	}
	checkFindings(t, []findingCase{{"as a finding", push + "h = Handler(executor, store)" + app, "MED 040 main.py:2"}})
}
