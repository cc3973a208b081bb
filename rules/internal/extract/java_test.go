package extract

import "testing"

func javaCard(name, members, calls, field, want string) fieldCase {
	card := `AgentCard card() { return AgentCard.builder().name("T")` + calls + ".build(); }"
	return fieldCase{name, "class C {\n" + card + "\n" + members + "\n}", field, want}
}

func TestJava(t *testing.T) {
	const interfaces = `.supportedInterfaces(List.of(new AgentInterface(TransportProtocol.GRPC.asString(), "u")))`
	checkFields(t, "C.java", "package p;\nimport io.a2a.spec.*;\n", []fieldCase{
		javaCard("defaults", "", `.url("u").iconUrl(null)`, "",
			"{name: 'T', url: 'u', protocolVersion: !'0.3.0', preferredTransport: !'JSONRPC', "+
				"supportsAuthenticatedExtendedCard: !false, "+
				"additionalInterfaces: ![!{transport: !'JSONRPC', url: !'u'}]}"),
		javaCard("constants", `static final String A = C.B + 1, B = "b";`, ".url(A)", "url", "'b1'"),
		javaCard("text block", "", ".url(\"\"\"\n    a \\\n    b\n      c\\s\n    \"\"\")", "url", "'a b\n  c \n'"),
		javaCard("format", "", `.url(String.format("%s:%d", "h", 1) + "/%s".formatted("p"))`, "url", "'h:1/p'"),
		javaCard("Spring", `@Value("${a.host:h}") String host;`, ".url(this.host)", "url", "~'h'"),
		javaCard("MicroProfile", `@ConfigProperty(name = "p", defaultValue = "80") int p;`, `.url("h:" + p)`, "url",
			"~'h:80'"),
		javaCard("constructor", `String h; C(@Value("${h:h}") String h) { this.h = h; }`, ".url(h)", "url", "~'h'"),
		javaCard("setter", `String h = "h"; void setH(String h) { this.h = h; }`, ".url(h)", "url", "?<h>"),
		javaCard("overloads", `String u() { return u("a"); } String u(String x) { return x; }`, ".url(u())", "url",
			"'a'"),
		javaCard("overloads of one arity", `String u(int x) { return "a"; } String u(String x) { return "b"; }`,
			".url(u(x))", "url", "?<b|a>"),
		javaCard("list", `List<String> t() { var t = new ArrayList<String>(); t.add("a"); return t; }`, ".skills(t())",
			"skills", "['a']"),
		javaCard("1.0 interface", "", interfaces, "supportedInterfaces",
			"[{protocolBinding: 'GRPC', url: 'u', protocolVersion: !'1.0'}]"),
		javaCard("0.3 interface", "", `.additionalInterfaces(List.of(new AgentInterface("GRPC", "u")))`,
			"additionalInterfaces", "[{transport: 'GRPC', url: 'u'}]"),
		javaCard("0.3 scheme", "",
			`.securitySchemes(Map.of("k", new HTTPAuthSecurityScheme.Builder().scheme("b").build()))`,
			"securitySchemes", "{k: {type: 'http', scheme: 'b'}}"),
		javaCard("1.0 scheme", "",
			interfaces+`.securitySchemes(Map.of("k", HTTPAuthSecurityScheme.builder().scheme("b").build()))`,
			"securitySchemes", "{k: {httpAuthSecurityScheme: {scheme: 'b'}}}"),
		javaCard("requirement", "",
			`.securityRequirements(List.of(SecurityRequirement.builder().scheme("k", List.of("r")).build()))`,
			"securityRequirements", "[{schemes: {k: {list: ['r']}}}]"),
		{"builder in steps", `class C { AgentCard f() { var b = new AgentCard.Builder().name("T"); if (x) b.url("u");
			return b.build(); } }`, "url", "?<u>"},
		{"setters", `import mine.AgentCard; class C { void f() { var c = new AgentCard(); c.setName("T");
			c.setProvider(new Provider("p")); } }`, "", "{name: 'T', provider: {…}<p>, …}"},
		{"map", `class C { Object f() { var m = new HashMap<String, Object>(); m.put("name", "T"); m.put("url", "u");
			m.put("skills", List.of()); return m; } }`, "", "{name: 'T', url: 'u', skills: []}"},
		{"Map.of", `class C { Object o = Map.of("name", "T", "url", "u", "skills", List.of()); }`, "name", "'T'"},
		{"record", `import mine.AgentCard; class C { Object o = new AgentCard("Tide Agent", "About tides.", url); }`,
			"", "{name: 'Tide Agent', description: 'About tides.', …}"},
	})
}
