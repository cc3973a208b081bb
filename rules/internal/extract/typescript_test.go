package extract

import "testing"

func scriptURL(name, before, url, want string) fieldCase {
	return fieldCase{name, before + "\nconst card: AgentCard = { name: 'Tides', url: " + url + " };", "url", want}
}

func TestTypeScriptValues(t *testing.T) {
	checkFields(t, "a.ts", "", []fieldCase{
		scriptURL("template", "const h = 'h', p = 80;", "`${h}:${p}\\u{41}\\ud83d\\ude00\\q${f()}`", "'h:80A😀q${f()}'"),
		scriptURL("environment", "", "process.env.URL ?? 'u'", "~'u'"),
		scriptURL("number", "const p = Number(process.env.P || 80);", "'h:' + p", "~'h:80'"),
		scriptURL("destructured", "const { H = 'h' } = process.env;", "H", "~'h'"),
		scriptURL("configuration", "const c = { a: { b: 'u' } } as const;", "c.a?.b!", "'u'"),
		scriptURL("enum", "enum E { A = 'u' }", "E.A", "'u'"),
		scriptURL("static", "class C { static readonly U = 'u'; }", "C.U", "'u'"),
		scriptURL("hoisted", "const u = f('a');\nfunction f(x: string) { return x + 'b'; }", "u", "'ab'"),
		scriptURL("shadowed in a block", "let u = 'a';\n{ let u = 'b'; }", "u", "'a'"),
		scriptURL("var leaves its block", "var u = 'a';\nif (x) { var u = 'b'; }", "u", "?<b|a>"),
		scriptURL("switch", "let u = 'a';\nswitch (x) { case 1: u = 'b'; break; }", "u", "?<b|a>"),
		scriptURL("undefined", "", "undefined", "absent"),
		scriptURL("null", "", "null", "null"),
		scriptURL("map", "", "['a', 'b'].map((id) => ({ id }))", "[{id: 'a'}, {id: 'b'}]"),
		scriptURL("push", "const s = ['a'];\ns.push('b');", "s", "['a', 'b']"),
		scriptURL("constant of the SDK", "import { A2A_PROTOCOL_VERSION as V } from '@a2a-js/sdk';", "V", "'1.0'"),
	})
}

func TestTypeScriptCards(t *testing.T) {
	checkFields(t, "a.ts", "", []fieldCase{
		{"satisfies", "export default { name: 'T' } satisfies AgentCard", "name", "'T'"},
		{"assertion", "const c = <AgentCard>{ name: 'T' }", "name", "'T'"},
		{"return type", "async function f(): Promise<AgentCard> { return { name: 'T' } }", "name", "'T'"},
		{"partial", "const c: Partial<AgentCard> = { name: 'T', url: 'u' }", "", "{name: 'T', url: 'u', …}"},
		{"own format", "const c: AgentCard = { name: 'T', endpoint: 'u' }", "", "{name: 'T', endpoint: 'u', …}"},
		{"spread after", "const c: AgentCard = { name: 'T', ...options }", "", "{name: ~'T', …}"},
		{"spread before", "const c: AgentCard = { ...options, name: 'T' }", "", "{name: 'T', …}"},
		{"spread of a condition", "const c: AgentCard = { name: 'T', ...(x && { url: 'u' }) }", "",
			"{name: 'T', url: ?<u>}"},
		{"shared part", "const base = { name: 'T', skills: [], capabilities: {} }\nconst c = { ...base, url: u }", "",
			"{name: 'T', skills: [], capabilities: {}, url: ?}"},
		{"delete", "const c: AgentCard = { name: 'T', url: 'u' }\ndelete c.url", "", "{name: 'T'}"},
		{"assign", "const c: AgentCard = { name: 'T' }\nObject.assign(c, { url: 'u' })", "url", "'u'"},
		{"field", "class A { n = 'T'; constructor(private u = 'u') {} " +
			"card(): AgentCard { return { name: this.n, url: this.u } } }",
			"", "{name: 'T', url: ~'u'}"},
		{"base class", "class A { constructor(n) { this.c = { name: n, url: 'u', skills: [] } } }\n" +
			"class B extends A { x = 1 }\nnew B('T')", "name", "'T'"},
		{"settings", "const c: AgentConfig = { name: 'T', url: 'u', skills: [] }", "",
			"{name: 'T', url: 'u', skills: [], …}"},
		{"for a framework", "createAgent({ name: 'T', url: 'u', skills: [] })", "",
			"{name: 'T', url: 'u', skills: [], …}"},
		{"named so", "const agentCard = { name: 'T', skills: [{ name: 's', capabilities: [] }] }", "name", "'T'"},
	})
	checkFields(t, "a.JSX", "", []fieldCase{
		{"in a handler", "app.get('/', (q, r) => r.json({ name: 'T', url: 'u', skills: [] }));\nconst v = <a b={1} />",
			"", "{name: 'T', url: 'u', skills: []}"},
	})
}
