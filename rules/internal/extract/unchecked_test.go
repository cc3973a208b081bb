package extract

import (
	"strings"
	"testing"

	"cardscan/rules/internal/extract/ir"
)

func TestUnchecked(t *testing.T) {
	const sound = "ABOUT = 'a'\ncard = AgentCard(name='T', description=ABOUT)\n"
	_, words := Search()
	for _, c := range []struct {
		name, file, source, why string
		cards                   int
	}{
		{"C#", "A.cs", `var c = new AgentCard { Name = "T" };`, "C#", 0},
		{"C# with no type", "A.cs", `AgentCard Card() => new() { Name = "T" };`, "C#", 0},
		{"C# client", "A.cs", "public class AgentCard { }\nAgentCard c = await r.GetAgentCardAsync();", "", 0},
		{"Kotlin", "A.kt", `val c = AgentCard(name = "T")`, "Kotlin", 0},
		{"Kotlin client", "A.kt", `fun f(): AgentCard { return get() }`, "", 0},
		{"notebook", "a.ipynb", `{"source": ["c = AgentCard(\n", " name=\"T\")"]}`, "notebooks", 0},
		{"template", "a.json.j2", `{"name": "Tides", "url": "{{ u }}", "skills": []}`, "templates", 0},
		{"C# property", "A.cs", "class S { public AgentCard? AgentCard { get; set; } }", "", 0},
		{"C# property with a card", "A.cs", `public AgentCard Card { get; } = new() { Name = "T" };`, "C#", 0},
		{"C# argument", "A.cs", `app.MapA2A(agent, "/a", agentCard: new() { Name = "T" });`, "C#", 0},
		{"C# comment", "A.cs", "// new AgentCard { Name = n }\n/* AgentCard(x) */ Log(\"AgentCard(s)\");", "", 0},
		{"C# after a URL", "A.cs", `F("https://a.test", new AgentCard { Name = n });`, "C#", 0},
		{"C# route", "A.cs", `app.MapGet("/.well-known/agent-card.json", () => Describe());`, "C#", 0},
		{"C# route to a file", "A.cs", `app.MapGet("/.well-known/agent.json", () => File("card.json"));`, "", 0},
		{"C# request", "A.cs", `await http.GetAsync("/.well-known/agent-card.json");`, "", 0},
		{"Kotlin class", "A.kt", "data class AgentCard(val name: String, val url: String, val skills: List<S>)", "", 0},
		{"Rust", "a.rs", "fn card() -> AgentCard {\n AgentCard { name: n(), ..Default::default() } }", "Rust", 0},
		{"Rust type", "a.rs", "pub struct AgentCard { name: String, url: String, skills: Vec<S> }\n" +
			"impl Show for a2a::AgentCard { fn f<'a>(c: &'a C) { let AgentCard { name, .. } = c; } }", "", 0},
		{"Rust test", "a.rs", "#[cfg(test)]\nmod t { fn f() { g(\"}\"); } fn c() { AgentCard { name } } }", "", 0},
		{"Rust after a test", "a.rs", "#[test]\nfn t() { }\nfn c() { serve(AgentCard { name }) }", "Rust", 0},
		{"Rust route", "a.rs", `Router::new().route("/.well-known/agent-card.json", get(card))`, "Rust", 0},
		{"Rust request", "a.rs", `client.get("/.well-known/agent-card.json").send()`, "", 0},
		{"a2a-rs", "a.rs", "use a2a_rs::adapter::SimpleAgentInfo;\nSimpleAgentInfo::new(n, u)", "SimpleAgentInfo", 0},
		{"Ruby route", "a.rb", "get '/.well-known/agent.json' do\n  describe\nend", "Ruby", 0},
		{"Ruby comment", "a.rb", "# AgentCard.new(name: 'T')", "", 0},
		{"PHP array", "a.php", `return ['name' => 'T', 'url' => $u, 'skills' => []];`, "PHP", 0},
		{"tile", "a.dart", "import 'package:flutter/material.dart';\nf() => AgentCard(name: n);", "", 0},
		{"ADK", "a.ts", "import { toA2a } from '@google/adk';\nconst app = toA2a(creditCardAgent)", "toA2a", 0},
		{"own function", "a.py", "def to_a2a(m): return m\nto_a2a(message)", "", 0},
		{"Mastra", "a.ts", "import { Mastra } from '@mastra/core/mastra';\n" +
			"export function make() { return new Mastra({ agents: { a } }); }", "Mastra", 0},
		{"Mastra with no agent", "a.ts", "import { Mastra } from '@mastra/core';\nnew Mastra({ workflows })", "", 0},
		{"VoltAgent", "a.ts", "import { A2AServer as S } from '@voltagent/a2a-server';\nnew S({})", "A2AServer", 0},
		{"Agent Stack", "a.py", "from agentstack_sdk.server import Server\nserver = Server()", "Agent Stack", 0},
		{"other server", "a.py", "import agentstack_sdk\nfrom uvicorn import Server\nServer(c)", "", 0},
		{"CrewAI", "a.py", "from crewai.a2a import A2AServerConfig\nAgent(a2a=A2AServerConfig())", "A2AServerConfig", 0},
		{"LangGraph", "app/langgraph.json", `{"graphs": {"a": "./a.py:graph"}}`, "LangGraph", 0},
		{"LangGraph without A2A", "langgraph.json", `{"graphs": {}, "http": {"disable_a2a": true}}`, "", 0},
		{"NeMo", "a.yml", "general:\n  front_end:\n    _type: a2a", "NeMo", 0},
		{"NeMo client", "a.yml", "peer:\n  _type: a2a_client\n# _type: a2a", "", 0},
		{"annotation", "A.java", "@EnableAgent\nclass A { }", "@EnableAgent", 0},
		{"other annotation", "A.java", "@EnableAgents\nclass A { } // @EnableAgent", "", 0},
		{"own server in Go", "a.go", "package p\nfunc New() any { return &A2AServer{port: 1} }", "", 0},
		{"a subclass of FastA2A", "a.py", "from fasta2a import FastA2A\nclass A(FastA2A): pass\nA()", "FastA2A", 0},
		{"ADK with a card", "a.py", "app = to_a2a(agent, agent_card=path)", "", 0},
		{"BeeAI", "a.py", "from beeai_framework.adapters.a2a import A2AServer, A2AServerConfig\n" +
			"A2AServer(config=A2AServerConfig(port=1)).serve()", "A2AServer", 0},
		{"subclass", "a.py", "from python_a2a import A2AServer\nclass A(A2AServer):\n    pass", "A2AServer", 0},
		{"Agno", "a.py", "app = AgentOS(agents=[a], a2a_interface=True)", "AgentOS", 0},
		{"own server", "a.py", "from server import A2AServer\nA2AServer(a)", "", 0},
		{"JSON in a string", "a.go", "package p\nconst c = `{\"name\": \"Tides\", \"url\": \"u\", \"skills\": []}`",
			"string", 0},
		{"JSON in a ConfigMap", "a.yaml", "data:\n  c: |\n    {\"name\": \"Tides\", \"url\": \"u\", \"skills\": []}",
			"string", 0},
		{"error in the card", "a.py", "card = AgentCard(name='T', url=, version='1')", "syntax", 0},
		{"card is not closed", "a.py", "card = AgentCard(name='T',\n\ndef f():\n    pass", "syntax", 0},
		{"error in a constant", "a.py", "ABOUT = 'b' $ 'c'\n" + sound[len("ABOUT = 'a'\n"):], "syntax", 0},
		{"error in a change", "a.py", sound + "card.url = = 'u'", "syntax", 0},
		{"error elsewhere", "a.py", sound + "\ndef f():\n    return 1 +* 2", "", 1},
		{"error in a client", "a.py", "def f(card: AgentCard):\n    return 1 +* 2", "", 0},
		{"TypeScript", "a.ts", "const c: AgentCard = { name: 'T' url: 'u' };", "syntax", 0},
		{"Java", "A.java", `class A { Object o = AgentCard.builder().name("T".build(); }`, "syntax", 0},
		{"Go", "a.go", "package p\nvar c = a2a.AgentCard{Name: `T` URL: `u`}", "syntax", 0},
		{"Go with no package", "a.go", "var c = a2a.AgentCard{Name: `T`}", "syntax", 0},
		{"Go elsewhere", "a.go", "package p\nvar c = a2a.AgentCard{Name: `T`}\n\nfunc f() { 1 + }", "", 1},
		{"Go in Latin-1", "a.go", "package p\n// caf\xe9\nvar c = a2a.AgentCard{Name: \"Caf\xe9\"}", "UTF-8", 0},
		{"YAML in Latin-1", "a.yaml", "name: Caf\xe9\nurl: u\nskills: []", "UTF-8", 0},
		{"YAML", "a.yaml", "name: T\nurl: u\nskills: [", "syntax", 0},
		{"later YAML document", "a.yaml", "name: T\nurl: u\nskills: []\n---\na: [", "", 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			file := readAlone(t, c.file, c.source+"\n")
			if len(file.Cards) != c.cards {
				t.Errorf("got %d cards, want %d", len(file.Cards), c.cards)
			}
			switch {
			case c.why == "" && len(file.Unchecked) == 0:
			case c.why == "" || len(file.Unchecked) != 1 || !strings.Contains(file.Unchecked[0].Why, c.why):
				t.Errorf("got %v, want %q", file.Unchecked, c.why)
			case !ir.ContainsAny(c.source, words...):
				t.Error("the search misses the file")
			case !ir.Listed(c.why, "syntax UTF-8") && !strings.Contains(file.Unchecked[0].Remedy, "cardscan URL"):
				t.Errorf("the remedy is %q", file.Unchecked[0].Remedy)
			}
		})
	}
}
