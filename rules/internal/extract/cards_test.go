package extract

import (
	"errors"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/syntax"
)

func TestWhatIsACard(t *testing.T) {
	const peer = "c = AgentCard(name='Peer', url='u'); post(c.url)"
	for _, c := range []struct{ name, file, source, anchors string }{
		{"parameter", "a.py", "def f(card: AgentCard):\n    return card.name", ""},
		{"client", "a.py", "card: AgentCard = await resolver.get_agent_card()", ""},
		{"configured", "a.py", "card = AgentCard(**json.load(f))", "card"},
		{"received", "a.py", "card = AgentCard(**httpx.get(u).json())", ""},
		{"parsed for a caller", "a.py", "def parse(data):\n    return AgentCard(**data)", ""},
		{"for a client", "a.py", "def f():\n    c = AgentCard(name='Peer', url='u')\n    A2AClient(agent_card=c)", ""},
		{"for a client and more", "a.py", "def f():\n    c = AgentCard(name='T', url='u')\n" +
			"    A2AClient(agent_card=c)\n    publish(c)", "c"},
		{"only an address", "a.py", "def f():\n    " + peer, ""},
		{"an address in a script", "a.ts", "function f() { const c: AgentCard = {name: 'P', url: 'u'}; post(c.url) }", ""},
		{"an address that others can import", "a.py", peer, "c"},
		{"an address in a global", "a.py", "def f():\n    global c\n    " + peer, "c"},
		{"an address with two names", "a.py", "def f():\n    all.c = " + peer, "c"},
		{"an address that is returned", "a.py", "def f():\n    " + peer + "\n    return lambda: c", "c"},
		{"an address that is used further up", "a.ts", "function f() { (async () => { await up; publish(c) })();\n" +
			"const c: AgentCard = {name: 'P', url: 'u'}; post(c.url) }", "c"},
		{"an address in an annotation", "a.py", "def f():\n    " + peer +
			"\n    def me(x: Annotated[T, Depends(lambda: c)]): return x\n    route(me)", "c"},
		{"an address and a name", "a.py", "def f():\n    " + peer + "\n    post(c.name)", "c"},
		{"an address and reflection", "a.py", "def f():\n    " + peer + "\n    post(locals())", "c"},
		{"an address of another library", "a.py", "from lib import AgentCard\ndef f():\n    " + peer, "c"},
		{"an address with a method", "a.ts",
			"function f() { const c: AgentCard = {name: 'P', get url() { serve(this) }}; post(c.url) }", "c"},
		{"an address in a builder", "A.java",
			"class A { Object f() { var c = AgentCard.builder(); return c.url(\"u\").name(\"P\"); } }", "c"},
		{"an address in a named result", "a.go", "package p\nimport \"github.com/a2aproject/a2a-go/a2a\"\n" +
			"func F() (c a2a.AgentCard) { c = a2a.AgentCard{Name: \"P\", URL: \"u\"}; post(c.URL); return }", "c"},
		{"provider", "a.ts", "import { agentCardHandler } from '@a2a-js/sdk/server/express';\n" +
			"const c: AgentCard = { name: 'T' };\nconst p = { getAgentCard: () => c };\n" +
			"agentCardHandler({ agentCardProvider: p });", "c"},
		{"skill that a route reaches", "a.py", "@app.get('/.well-known/agent.json')\ndef card():\n" +
			"    return wrap({'name': 'T', 'url': 'u', 'skills': []}, {'id': 'a', 'name': 'A', 'tags': []})", "card"},
		{"posted", "a.ts", "export async function POST(request) { const c = await request.json();\n" +
			"const made: AgentCard = { name: c.name, url: c.url, skills: c.skills }; store(made); }", "made"},
		{"reply of MCP", "a.ts", "const r = { name: 'x', protocolVersion: '2025-06-18', capabilities: {} }", ""},
		{
			"from another object", "a.ts", "const f = (card): AgentCard => ({ name: card.name, url, skills: card.skills })", "f",
		},
		{"conversion", "a.py", "def f(old: AgentCard):\n    return AgentCard(name=old.name, version='1.0')", ""},
		{"class", "a.py", "class AgentCard(BaseModel):\n    name: str = 'An agent'", ""},
		{"listing", "a.py", "row = {'name': a.name, 'url': a.url, 'skills': a.skills}", ""},
		{"schema", "a.ts", "const AgentCardSchema = z.object({ name: z.string(), url: z.string(), " +
			"skills: z.array() })", ""},
		{"interface", "a.ts", "interface AgentCard { name: 'a'; url: string; skills: string[] }", ""},
		{"component", "a.tsx", "const v = <AgentCard name='Tides' url='u' skills={[]} />", ""},
		{"registry", "a.js", "const all = [{ name: 'Tides', url: 'u', capabilities: ['a'] }]", ""},
		{"struct", "a.go", "package p\ntype AgentCard struct{ Name string }\n" +
			"func f() AgentCard { return AgentCard{} }", ""},
		{"OpenAPI", "a.yaml", "properties: {name: {type: string}, url: {}, skills: {}}", ""},
		{"own builder", "A.java", "record AgentCard() { Object build() { return new AgentCard(name, about, url); } }",
			""},
		{"placeholder", "a.py", "run(AgentCard(name='For the UI', url=''))", ""},
		{"from settings", "a.py", "card = AgentCard(name=settings.name)", "card"},
		{"status page", "a.py", "c = AgentCard(name='T')\ns = {'name': c.name, 'url': 'u', 'skills': []}", "c"},
		{"copy", "a.py", "a = AgentCard(name='A')\nb = a.model_copy()", "a"},
		{"copy with text", "a.py", "a = AgentCard(name='A')\nb = a.model_copy(update={'name': 'B'})", "a b"},
		{"copy of an import", "a.ts", "const b = { ...baseAgentCard, description: 'More.' }", "b"},
		{"import with text", "a.py", "c: AgentCard = load()\nc.description = 'More.'", "c"},
		{"function", "a.py", "def make():\n    return AgentCard(name='A')", "make"},
		{"attribute", "a.py", "class A:\n    def __init__(self):\n        self.card = AgentCard(name='A')", "card"},
		{"repeats", "a.py", "card = AgentCard(name='A')\nCard = [AgentCard(name='B'), AgentCard(name='C')]",
			"card Card~2 Card~3"},
		{"arrow", "a.mts", "export const $make = (): AgentCard => ({ name: 'A' })", "make"},
		{"keys", "a.yml", "a: {name: A, url: u, skills: []}\nb/c: [{name: B, url: u, skills: []}]", "a b_c"},
	} {
		t.Run(c.name, func(t *testing.T) {
			file := readAlone(t, c.file, c.source+"\n")
			var anchors []string
			for _, card := range file.Cards {
				anchors = append(anchors, card.Anchor)
			}
			if got := strings.Join(anchors, " "); got != c.anchors || len(file.Unchecked) > 0 {
				t.Errorf("got cards %q and %v, want %q", got, file.Unchecked, c.anchors)
			}
			if c.anchors != "" && !isFoundBySearch(c.source) {
				t.Error("the search misses the file")
			}
		})
	}
}

func TestCardsThatOtherCodeCompletes(t *testing.T) {
	for name, source := range map[string]string{
		"a.ts": "export const all = [{ card: { name: 'T', protocolVersion: '0.3.0', skills: [] } }];",
		"A.java": "import io.a2a.spec.AgentCard;\nclass A { Object f(Config c) {" +
			`var b = new AgentCard.Builder().name("T"); c.apply(b); return b.build(); } }`,
	} {
		if card := onlyCard(t, name, source); !card.Open() {
			t.Errorf("%s: %s is taken to be complete", name, sketch(card))
		}
	}
}

func TestThePackageTellsTheGenerationInJava(t *testing.T) {
	for from, want := range map[string]bool{"io.a2a.spec": true, "org.a2aproject.sdk.spec": false} {
		file := readAlone(t, "A.java", "import "+from+".AgentCard;\n"+
			`class A { Object f() { return new AgentCard.Builder(Base.load()).name("T").build(); } }`)
		if len(file.Cards) != 1 || file.Cards[0].IsLegacy != want {
			t.Errorf("%s: got %+v", from, file.Cards)
		}
	}
}

func TestSkillsWithoutACard(t *testing.T) {
	file := readAlone(t, "a.go", goHeader+"var s = []a2a.AgentSkill{{ID: `a`, Name: `A`}, {Name: other.Name}}\n")
	if file.Skills == nil || sketch(file.Skills.Root) != "{skills: [{id: 'a', name: 'A'}]}" {
		t.Errorf("got %v", file.Skills)
	}
}

func TestTemplatesOfAGenerator(t *testing.T) {
	for _, c := range []struct {
		file, source string
		want         bool
	}{
		{"card.json.tmpl", `{"name": "{{.Name}}", "url": "u", "skills": []}`, true},
		{"main.py.j2", "name = 1\ncard = AgentCard(name='<%= n %> agent')", true},
		{"{{cookiecutter.slug}}/card.yaml", "{name: T, url: u, skills: []}", true},
		{"card.json.j2", `{"name": "Tides", "url": "{{ u }}", "skills": [{"name": "{{ s }}"}]}`, false},
	} {
		if got := readAlone(t, c.file, c.source).Generated; got != c.want {
			t.Errorf("%s: got %v", c.file, got)
		}
	}
}

func TestGeneratedFiles(t *testing.T) {
	for source, want := range map[string]bool{
		"// Code generated by protoc. DO NOT EDIT.\npackage p": true,
		"#!/bin/python\n\n# @generated\n":                      true,
		"// Serves generated images.\npackage p":               false,
		"package p\n// Code generated by x. DO NOT EDIT.":      false,
	} {
		if got := readAlone(t, "a.go", source).Generated; got != want {
			t.Errorf("%q: got %v", source, got)
		}
	}
}

// samples have text over several lines, which ends in "far".
var samples = map[string]string{
	"a.py": "def f():\n  return AgentCard(\n    name='T',\n    description=g('''é\n far'''))\n",
	"a.ts": "const c: AgentCard = {\n  name: 'T',\n  description: g(`é\n far`)};\n",
	"a.go": "package p\nvar c = a2a.AgentCard{\n  Name: `T`,\n  Description: g(`é\n far`)}\n",
	"A.java": "class A {\n  Object c = AgentCard.builder().name(\"T\")" +
		".description(g(\"\"\"\n  é\n  far\"\"\")).build(); }\n",
	"a.yaml": "name: T\nurl: u\nskills: []\ndescription: !g |-\n  é\n  far\n",
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for name, source := range samples {
		wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(source)
		if err != nil {
			t.Fatal(err)
		}
		t.Run(name, func(t *testing.T) {
			want := record(onlyCard(t, name, source))
			for _, saved := range []string{source, "\ufeff" + source, strings.ReplaceAll(source, "\n", "\r\n"), wide} {
				root := onlyCard(t, strings.ToUpper(name), saved)
				if got := record(root); got != want {
					t.Errorf("%q\ngot  %s\nwant %s", saved, got, want)
				}
				pieces := root.Get("description").Origin.Texts[0].Pieces()
				last := pieces[len(pieces)-1]
				if written := readAlone(t, name, saved).Source.Slice(last.Span); written != last.Text {
					t.Errorf("%q: the piece %q stands at %q", saved, last.Text, written)
				}
			}
		})
	}
}

func TestACardThatIsNotUTF8IsRefusedWithTheCause(t *testing.T) {
	_, err := Read("a.go", []byte("package p\nvar c = a2a.AgentCard{Name: `Caf\xe9`}\n"), nil)
	if err == nil || !strings.Contains(err.Error(), "save a.go as UTF-8") {
		t.Errorf("got %v", err)
	}
}

func TestOnlyGoAndYAMLAreAlwaysBuilt(t *testing.T) {
	_, _, parseErr := syntax.Parse(syntax.Python, &ir.Source{}, nil)
	for name, source := range samples {
		_, err := Read(name, []byte(source), nil)
		want := parseErr
		if language := LanguageOf(name); language == "go" || language == "yaml" {
			want = nil
		}
		if !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", name, err, want)
		}
	}
}
