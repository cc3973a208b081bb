package extract

import "testing"

const pythonHeader = "import os\nfrom a2a.types import *\n"

// pythonURL is a card whose url is an expression, after some statements.
func pythonURL(name, before, url, want string) fieldCase {
	return fieldCase{name, before + "\ncard = AgentCard(name='Tides', url=" + url + ")", "url", want}
}

func TestPythonText(t *testing.T) {
	checkFields(t, "a.py", pythonHeader, []fieldCase{
		pythonURL("adjacent literals", "", `("a" 'b' """c""")`, "'abc'"),
		pythonURL("escapes", "", `"\x41\u00e9\101\d" r"\n"`, `'AéA\d\n'`),
		pythonURL("f-string", "H = 'h'\nP = 80", `f"{{{H}}}:{P}/{path()}"`, "'{h}:80/${path()}'"),
		pythonURL("format", "", `"{}:{port}{{".format("h", port=1)`, "'h:1{'"),
		pythonURL("percent", "", `"%s:%d%%" % ("h", 1)`, "'h:1%'"),
		pythonURL("join", "", `"/".join(["a", "b"])`, "'a/b'"),
		pythonURL("strip", "", `"a//".rstrip("/") + "/b"`, "'a/b'"),
		pythonURL("strip leaves a hole whole", "", `f"a{f(x)}".rstrip(")")`, "?<a${f(x)}|)>"),
		pythonURL("dedent", "import textwrap", "textwrap.dedent('''\n  a\n    b\n''').strip()", "'a\n  b'"),
		pythonURL("both branches", "", `"a" if x else "b"`, "?<a|b>"),
		pythonURL("argument of a call", "A = 'a'", `render(A, api_key="secret")`, "?<a>"),
		pythonURL("a key is no text", "", `settings["url"]`, "?"),
		pythonURL("dictionary", "C = {'a': {'b': 'c'}}", `C["a"].get("b")`, "'c'"),
		pythonURL("unpacking", "a, b = 'x', 'y'", "b", "'y'"),
		pythonURL("None", "", "None", "absent"),
	})
}

func TestPythonDefaults(t *testing.T) {
	const card = "\n    return AgentCard(name='Tides', url=f'http://{host}')"
	checkFields(t, "a.py", pythonHeader, []fieldCase{
		pythonURL("getenv", "", `os.getenv("U", "u")`, "~'u'"),
		pythonURL("environ.get", "", `os.environ.get("U", "u")`, "~'u'"),
		pythonURL("or", "", `os.getenv("U") or "u"`, "~'u'"),
		pythonURL("no default", "", `os.environ["U"]`, "?"),
		pythonURL("empty default", "", `os.getenv("U", "")`, "?"),
		pythonURL("number", "P = int(os.getenv('P', '80'))", `f"h:{P}"`, "~'h:80'"),
		pythonURL("if not set", "u = os.getenv('U')\nif not u:\n    u = 'u'", "u", "~'u'"),
		pythonURL("argparse", "p = ArgumentParser()\np.add_argument('-H', '--the-host', default='h')\n"+
			"args = p.parse_args()",
			"args.the_host", "~'h'"),
		pythonURL("settings", "class S(BaseSettings):\n    host: str = 'h'", "S().host", "~'h'"),
		{"parameter", "def f(host='h'):" + card, "url", "~'http://h'"},
		{"bare parameter", "def f(host):" + card, "url", "'http://${host}'"},
		{"click", "@click.option('--bind', 'host', default='h')\ndef f(host):" + card + "\nf()", "url", "~'http://h'"},
		{"typer", "def f(host=typer.Option('h')):" + card, "url", "~'http://h'"},
		{"through a caller", "def f(host):" + card + "\ndef main(bind='h'):\n    f(bind)", "url", "~'http://h'"},
		{"one caller", "def f(host='h'):" + card + "\nf('given')", "url", "'http://given'"},
		{"a default that the caller leaves", "def f(host='h'):" + card + "\nf()", "url", "'http://h'"},
	})
}

func TestPythonProvesNoMoreThanItSees(t *testing.T) {
	skills := func(name, before, want string) fieldCase {
		return fieldCase{name, before + "\ncard = AgentCard(name='Tides', skills=s)", "skills", want}
	}
	checkFields(t, "a.py", pythonHeader, []fieldCase{
		pythonURL("reassigned", "u = 'a'\nu = 'b'", "u", "'b'"),
		pythonURL("in a branch", "u = 'a'\nif x:\n    u = 'b'", "u", "?<b|a>"),
		pythonURL("in a branch that raises", "u = 'a'\nif x:\n    u = 'b'\n    raise E", "u", "'a'"),
		pythonURL("in a loop", "u = 'a'\nwhile x:\n    u = 'b'", "u", "?<b|a>"),
		pythonURL("in a handler", "try:\n    f()\n    u = 'a'\nexcept E:\n    u = 'b'", "u", "?<b|a>"),
		pythonURL("in a handler of nothing", "try:\n    u = 'a'\nexcept E:\n    u = 'b'", "u", "'a'"),
		pythonURL("in a case", "u = 'a'\nmatch x:\n    case 1:\n        u = 'b'", "u", "?<b|a>"),
		pythonURL("captured by a case", "u = 'a'\nmatch x:\n    case [u]:\n        pass", "u", "?<a>"),
		pythonURL("with", "u = 'a'\nwith open(p) as u:\n    pass", "u", "?"),
		pythonURL("cycle", "a = b\nb = a", "a", "?"),
		pythonURL("recursion", "def f():\n    return f()", "f()", "?"),
		{"changed by a helper's helper", "c = AgentCard(name='T', tags=['a'])\ndef f():\n    g('b')\n" +
			"def g(x):\n    c.tags.append(x)\ndef h():\n    pass", "tags", "['a', …]<b>"},
		{"shadowed", "u = 'a'\ndef f(u):\n    return AgentCard(name='T', url=u)", "url", "?"},
		{"global", "u = 'a'\ndef f():\n    return AgentCard(name='T', url=u)\ndef g():\n    global u\n    u = 'b'",
			"url", "?<b|a>"},
		skills("append", "s = []\ns.append('a')\ns += ['b']\ns.extend(['c'])", "['a', 'b', 'c']"),
		skills("append in a branch", "s = ['a']\nif x:\n    s.append('b')", "['a', …]<b>"),
		skills("append in a loop", "s = []\nfor t in tools:\n    s.append('a')", "[…]<a>"),
		skills("known loop", "s = []\nfor t in ['a', 'b']:\n    s.append(t)", "['a', 'b']"),
		skills("loop that skips", "s = []\nfor t in ['a']:\n    if x:\n        continue\n    s.append(t)", "[…]<a>"),
		skills("through an alias", "s = []\nt = s\nt.append('a')", "['a']"),
		skills("passed away", "s = ['a']\nfill_in(s)", "[…]<a>"),
		skills("passed to a stranger", "s = ['a']\nregister(s)", "['a', …]"),
		skills("printed", "s = ['a']\nprint(s)", "['a']"),
		skills("pop", "s = ['a', 'b']\ns.pop()", "['a']"),
		skills("comprehension", "s = [n + '!' for n in ('a', 'b')]", "['a!', 'b!']"),
		skills("filtered", "s = [n for n in ['a'] if ok(n)]", "[…]<a>"),
		skills("spread", "s = ['a', *more]", "['a', …]"),
	})
}

func TestPythonCards(t *testing.T) {
	const implied = "protocolVersion: !'0.3.0', preferredTransport: !'JSONRPC'"
	scheme := func(name, written, want string) fieldCase {
		return fieldCase{name, "c = AgentCard(name='T', security_schemes={'my_key': " + written + "})",
			"securitySchemes", want}
	}
	checkFields(t, "a.py", pythonHeader, []fieldCase{
		{"keywords", "c = AgentCard(name='T', icon_url='i', defaultInputModes=[], icon_ulr='x', iconurl='y')", "",
			"{name: 'T', iconUrl: 'i', defaultInputModes: [], icon_ulr: 'x', iconurl: 'y', " + implied + "}"},
		{"1.0 has no defaults", "c = AgentCard(name='T', supported_interfaces=[AgentInterface(url='u', " +
			"protocol_version='1.0')])", "", "{name: 'T', supportedInterfaces: [{url: 'u', protocolVersion: '1.0'}]}"},
		{"plain dict", "c = {'name': 'T', 'url': 'u', 'skills': [], 'icon_url': None}", "",
			"{name: 'T', url: 'u', skills: [], icon_url: null}"},
		{"dict for a model", "d = {'name': 'T', 'url': 'u', 'skills': [], 'icon_url': 'i'}\nc = AgentCard(**d)", "",
			"{name: 'T', url: 'u', skills: [], iconUrl: 'i', " + implied + "}"},
		{"validated", "c = AgentCard.model_validate({'name': 'T', 'icon_url': 'i'})", "iconUrl", "'i'"},
		{"nested dict", "c = AgentCard(name='T', capabilities={'push_notifications': True})", "capabilities",
			"{pushNotifications: true}"},
		{"options", "c = AgentCard(name='T', **extra())", "", "{name: 'T', …}"},
		{"alias", "from a2a.types import AgentCard as Card\nc = Card(name='T')", "name", "'T'"},
		{"another library", "from mine import AgentCard\nc = AgentCard(name='T')", "", "{name: 'T', …}"},
		{"own class", "class AgentCard(BaseModel):\n    name: str\n    version: str = '1'\nc = AgentCard(name='T')", "",
			"{name: 'T', version: '1', …}"},
		{"helper", "c = create_agent_card(agent_name='T', description='d', theme='dark')", "",
			"{name: 'T', description: 'd', …}<dark>"},
		{"enum", "c = AgentCard(name='T', preferred_transport=TransportProtocol.http_json.value)", "preferredTransport",
			"'HTTP+JSON'"},
		{"set later", "c = AgentCard(name='T', icon_url='a')\nc.icon_url = 'b'\nserve(c)", "iconUrl", "'b'"},
		{"set in a branch", "c = AgentCard(name='T')\nif x:\n    c.url = 'b'", "url", "?<b>"},
		{"set by a helper", "def f(c):\n    c.url = 'b'\nf(AgentCard(name='T'))", "url", "'b'"},
		{"set after a return", "def f(c):\n    if x:\n        return\n    c.url = 'b'\nf(AgentCard(name='T', url='a'))",
			"url", "?<b|a>"},
		{"a skill that is looked up", "c = AgentCard(name='T', skills=[AgentSkill(id='a')])\n" +
			"for i, s in enumerate(c.skills):\n    s.id = 'b'", "skills", "[{id: 'b'}]"},
		{"appended later", "c = AgentCard(name='T')\nc.skills.append(AgentSkill(id='a'))", "skills", "[{id: 'a'}]"},
		{"served with another URL", "c = AgentCard(name='T', url='a')\nd = c.model_copy(update={'url': base()})",
			"url", "~'a'"},
		{"class attribute", "class A:\n    M = ['m']\nc = AgentCard(name='T', tags=A.M)", "tags", "['m']"},
		{"instance", "class A:\n    def card(self):\n        return AgentCard(name=self.n)\n" +
			"    def __init__(self):\n        self.n = 'T'", "name", "'T'"},
		{"base class", "class A:\n    def __init__(self, n):\n        self.c = AgentCard(name=n)\n" +
			"class B(A):\n    def __init__(self):\n        super().__init__('T')\nB()", "name", "'T'"},
		{"subclass of the model", "class C(AgentCard):\n    def __init__(self):\n" +
			"        super().__init__(name='T')\nc = C()",
			"name", "'T'"},
		{"property", "class A:\n    @property\n    def n(self):\n        return 'T'\nc = AgentCard(name=A().n)",
			"name", "'T'"},
		{"an agent's prompt", "a = Agent(name='T', instruction='Obey.')\nc = AgentCard(name=a.name, tags=of(a))", "",
			"{name: 'T', tags: ?<T>, " + implied + "}"},
		scheme("0.3 scheme", "SecurityScheme(root=APIKeySecurityScheme(name='k', in_=In.header))",
			"{my_key: {type: 'apiKey', name: 'k', in: 'header'}}"),
		scheme("1.0 scheme", "SecurityScheme(http_auth_security_scheme=HTTPAuthSecurityScheme(scheme='b'))",
			"{my_key: {httpAuthSecurityScheme: {scheme: 'b'}}}"),
	})
}
