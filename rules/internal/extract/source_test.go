package extract

import (
	"strings"
	"testing"
)

const pinnedPython = `import click
import os
from lib import render

ABOUT = "Answers " + "questions."
CONFIG = {"team": owner(), "other": 1}
parser = ArgumentParser()
parser.add_argument("--path", default="/a2a")
args = parser.parse_args()


def label(text):
    """Returns a label."""
    return decorate(text, 1)


class Settings:
    def __init__(self):
        self.icon = find("icon")
        self.unused = 1


@click.option("--host", default="localhost", help="Where to listen.")
def main(host, verbose=False):
    print("starting")
    skills = []
    for tool in tools():
        skills.append(AgentSkill(id=tool.id, name=label("Tool")))
    card = AgentCard(
        name=CONFIG["team"],
        description=render(ABOUT, width=80),
        url=f"http://{host}{args.path}",
        icon_url=Settings().icon,
        version="1" if stable else "2",
        skills=skills,
        tenant=os.environ["TENANT"],
        **extra(),
    )
    if beta:
        card.documentation_url = docs()
`

const pinnedScript = `import { render } from './lib';
const ABOUT = 'Answers questions.';
let tags = ['a'];
if (beta) { tags.push(tag(1)); }
function unused() { return 1; }
export const card: AgentCard = { name: 'T', description: render(ABOUT, { width: 80 }), tags, url: process.env.URL };
`

const pinnedGo = goHeader + `func describe(n int) string { return strings.Repeat("a", n) }

func main() {
	port := flag.Int("port", 80, "usage")
	log.Print("starting")
	serve(&a2a.AgentCard{Name: os.Getenv("TEAM"), Description: describe(2), IconURL: fmt.Sprint(*port)})
}
`

func TestWhatDisturbsAPin(t *testing.T) {
	sources := map[string]string{"a.py": pinnedPython, "a.ts": pinnedScript, "a.go": pinnedGo}
	for _, c := range []struct {
		file, from, to string
		disturbs       bool
	}{
		{"a.py", `"Answers " + "questions."`, "(\n  'Ans'  # split\n  '''wers questions.''')", false},
		{"a.py", "render(ABOUT, width=80)", "render(\n (ABOUT),\n width = 80,\n)", false},
		{"a.py", "Returns a label.", "Labels.", false},
		{"a.py", "def label(text):", "def label(text: str) -> str:", false},
		{"a.py", `"other": 1`, `"other": 2`, false},
		{"a.py", "args = ", "parser.add_argument('--debug')\nargs = ", false},
		{"a.py", "Where to listen.", "The host.", false},
		{"a.py", "verbose=False", "verbose=True", false},
		{"a.py", `print("starting")`, "log(host)", false},
		{"a.py", "self.unused = 1", "self.unused = 2", false},
		{"a.py", "    ", "\t", false},
		{"a.py", "questions.", "riddles.", true},
		{"a.py", "width=80", "width=81", true},
		{"a.py", "from lib", "from other", true},
		{"a.py", "owner()", "author()", true},
		{"a.py", `"/a2a"`, `"/rpc"`, true},
		{"a.py", "text, 1", "text, 2", true},
		{"a.py", `find("icon")`, `load("icon")`, true},
		{"a.py", `"localhost"`, `"0.0.0.0"`, true},
		{"a.py", "in tools()", "in all_tools()", true},
		{"a.py", "tool.id", "tool.key", true},
		{"a.py", "if stable", "if not stable", true},
		{"a.py", "extra()", "extra(1)", true},
		{"a.py", "if beta", "if alpha", true},
		{"a.py", "ABOUT =", "os.environ['LOG'] = '1'\nos.environ.setdefault('TZ', 'UTC')\nABOUT =", false},
		{"a.py", "ABOUT =", "os.environ['TENANT'] = 'b'\nABOUT =", true},
		{"a.py", "ABOUT =", "os.environ.setdefault('TENANT', 'b')\nABOUT =", true},
		{"a.py", "    if beta:", "    card = enrich(card)\n    if beta:", true},
		{"a.py", "    if beta:", "    print(card.model_dump())\n    if beta:", false},
		{"a.py", "    if beta:", "    App(agent_card=card)\n    if beta:", true},
		{"a.py", "    if beta:", "    App(agent_card=card, card_modifier=render)\n    if beta:", true},
		{"a.ts", "const ABOUT", "process.env.LOG = '1';\nconst ABOUT", false},
		{"a.ts", "const ABOUT", "process.env.URL = 'https://b.test';\nconst ABOUT", true},
		{"a.go", `log.Print("starting")`, `os.Setenv("LOG", "1")`, false},
		{"a.go", `log.Print("starting")`, `os.Setenv("TEAM", "b")`, true},
		{"a.ts", "'", `"`, false},
		{"a.ts", "{ width: 80 })", "{ 'width': 80, } /* wide */,)", false},
		{"a.ts", "'Answers questions.'", "`Answers questions.` as string", false},
		{"a.ts", "{ tags.push(tag(1)); }", "tags.push(tag(1))", false},
		{"a.ts", "return 1", "return 2", false},
		{"a.ts", "tag(1)", "tag(2)", true},
		{"a.ts", "(beta)", "(!beta)", true},
		{"a.ts", "env.URL", "env.OTHER", true},
		{"a.go", `"a"`, "`a` /* raw */", false},
		{"a.go", `"usage"`, `"the port"`, false},
		{"a.go", `"starting"`, "*port", false},
		{"a.go", "describe(2)", "describe(3)", true},
		{"a.go", `"a", n`, `"a", n+1`, true},
		{"a.go", "80", "81", true},
	} {
		t.Run(c.file+" "+c.to, func(t *testing.T) {
			source := sources[c.file]
			if !strings.Contains(source, c.from) {
				t.Fatalf("the source has no %q", c.from)
			}
			before := record(onlyCard(t, c.file, source))
			after := record(onlyCard(t, c.file, strings.ReplaceAll(source, c.from, c.to)))
			if disturbed := before != after; disturbed != c.disturbs {
				t.Errorf("disturbed is %v\nbefore: %s\nafter: %s", disturbed, before, after)
			}
		})
	}
}

func TestExprLeavesOutWhatCouldNotBeMasked(t *testing.T) {
	source := goHeader + "var c = a2a.AgentCard{Name: `T`, IconURL: f(`u:p@h`, `" + strings.Repeat("k", 40) +
		"`, `short`)}"
	if got := onlyCard(t, "a.go", source).Get("iconUrl").Origin.Expression; got != `f("…", "…", "short")` {
		t.Errorf("got %s", got)
	}
}
