package extract

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"cardscan/rules/internal/jsontree"
)

func textsOf(archive string) map[string]string {
	texts := map[string]string{}
	for _, file := range txtar.Parse([]byte(archive)).Files {
		texts[file.Name] = string(file.Data)
	}
	return texts
}

const pythonCard = `from a2a.types import AgentCard
card = AgentCard(name="Ferry", description=about, url="https://ferry.example.com", skills=[])
`

const pythonServer = "from a2a.server.apps import A2AStarletteApplication as App\n"

// projects have one card each. An edit is the text to find in any file, and what replaces it.
var projects = []struct {
	name, files string
	id, want    string // the card, and the sketch of its description
	changes     [][2]string
	keeps       [][2]string
}{
	{
		name: "constant through a package", id: "app/card.py#card", want: "'Lists sailings.'",
		files: "-- app/card.py --\nfrom .texts import ABOUT as about\n" + pythonCard +
			"-- app/texts/__init__.py --\nfrom .en import *\n-- app/texts/en.py --\nABOUT = 'Lists sailings.'\nLOG = 1\n",
		changes: [][2]string{{"Lists", "Sells"}, {"import *\n", "import *\nABOUT += '!'\n"}},
		keeps:   [][2]string{{"LOG = 1", "LOG = 2"}, {"ABOUT", "TEXT"}, {"'Lists sailings.'", "'Lists ' 'sailings.'"}},
	},
	{
		name: "settings class", id: "card.py#card", want: "~'Lists sailings.'",
		files: "-- card.py --\nfrom settings import settings\nabout = settings.about\n" + pythonCard + `-- settings.py --
from pydantic_settings import BaseSettings
class Settings(BaseSettings):
    about: str = "Lists sailings."
    workers: int = 4
settings = Settings()
`,
		changes: [][2]string{{"Lists", "Sells"}, {"Settings()", "Settings(about='x')"}},
		keeps:   [][2]string{{"= 4", "= 8"}},
	},
	{
		name: "data file", id: "card.py#card", want: "'Lists sailings.'",
		files: "-- card.py --\nimport yaml, pathlib\n" +
			"about = yaml.safe_load((pathlib.Path(__file__).parent / 'conf/a.yaml').read_text())['about']\n" + pythonCard +
			"-- conf/a.yaml --\nabout: Lists sailings.\nworkers: 4\n",
		changes: [][2]string{{"Lists", "Sells"}},
		keeps:   [][2]string{{": 4", ": 8"}},
	},
	{
		name: "docstring", id: "card.py#card", want: "'Lists sailings.'",
		files: "-- card.py --\nimport agent\nabout = agent.Ferry.__doc__\n" + pythonCard +
			"-- agent.py --\nclass Ferry:\n    '''Lists sailings.'''\n    def run(self): return 1\n",
		changes: [][2]string{{"Lists", "Sells"}},
		keeps:   [][2]string{{"return 1", "return 2"}},
	},
	{
		name: "changed by the file that serves it", id: "card.py#card", want: "'Lists sailings. Beta.'",
		files: "-- card.py --\nabout = 'Lists sailings.'\n" + pythonCard + "-- main.py --\n" + pythonServer +
			"from card import card\ndef mark(c): c.description += ' Beta.'\nmark(card)\nApp(agent_card=card)\n",
		changes: [][2]string{{"Beta", "Final"}, {"mark(card)\n", ""}, {"agent_card=card", "agent_card=load()"}},
		keeps:   [][2]string{{"mark", "label"}, {"mark(card)\n", "mark(card)\nprint(card.name)\n"}},
	},
	{
		name: "code that is not understood", id: "card.py#card", want: "?<Lists sailings.>",
		files: "-- card.py --\nfrom texts import about\n" + pythonCard + `-- texts.py --
import banner
WIDTH = 72
def wrapped(text):
    return banner.fill(text, WIDTH)
about = wrapped("Lists sailings.")
`,
		changes: [][2]string{{"72", "73"}, {"fill", "cut"}, {"import banner", "import poster as banner"}},
		keeps:   [][2]string{{"WIDTH", "COLUMNS"}, {"text,", "text,\n"}, {"wrapped", "fitted"}},
	},
	{
		name: "context manager", id: "card.py#card", want: "?<Lists sailings.| >",
		files: "-- card.py --\nfrom texts import about\n" + pythonCard + `-- texts.py --
from contextlib import contextmanager
parts = []
@contextmanager
def section():
    yield parts
with section() as words:
    words += ["Lists sailings."]
about = " ".join(parts)
`,
		changes: [][2]string{{"words +=", "words = words +"}, {"Lists", "Sells"}},
	},
	{
		name: "import cycle", id: "card.py#card", want: "?",
		files: "-- card.py --\nfrom a import about\n" + pythonCard +
			"-- a.py --\nimport b\nabout = b.TEXT\n-- b.py --\nimport a, card\nTEXT = 'Lists sailings.'\n",
		changes: [][2]string{{"Lists", "Sells"}},
	},
	{
		name: "broken module", id: "card.py#card", want: "?",
		files:   "-- card.py --\nfrom a import about\n" + pythonCard + "-- a.py --\nabout = 'Lists.'\nabout ?= one\n",
		changes: [][2]string{{"?= one", "?= two"}},
	},
	{
		name: "name that a module makes up", id: "card.py#card", want: "?",
		files:   "-- card.py --\nfrom a import about\n" + pythonCard + "-- a.py --\nexec('about = 1')\n",
		changes: [][2]string{{"= 1", "= 2"}},
	},
	{
		name: "missing module", id: "card.py#card", want: "?",
		files:   "-- card.py --\nfrom .gone import about\n" + pythonCard,
		changes: [][2]string{{".gone", ".other"}, {"skills=[])\n", "skills=[])\n-- gone.py --\nabout = 'x'\n"}},
	},
	{
		name: "TypeScript", id: "src/card.ts#card", want: "'Lists sailings. 2.0.0'",
		files: `-- src/card.ts --
import { about } from "./texts/index.js";
import pkg from "../package.json";
export const card: AgentCard = { name: "Ferry", description: about + " " + pkg.version, skills: [] };
-- src/texts/index.ts --
export { text as about } from "./en";
-- src/texts/en.ts --
export const text = "Lists sailings.";
-- package.json --
{"version": "2.0.0", "private": true}
`,
		changes: [][2]string{{"Lists", "Sells"}, {"2.0.0", "2.0.1"}},
		keeps:   [][2]string{{"true", "false"}, {"const text =", "const text: string ="}},
	},
	{
		name: "entries of a Map", id: "card.ts#card", want: "'bus=1,tram=2'",
		files: `-- card.ts --
import * as lines from "./lines";
const all = new Map(Object.entries(lines));
const about = [];
for (const [name, line] of all) about.push(name + "=" + line);
export const card: AgentCard = { name: "Ferry", description: about.join(","), skills: [] };
-- lines.ts --
export const tram = 2;
export * from "./bus";
-- bus.ts --
export const bus = 1;
`,
		changes: [][2]string{{"= 1", "= 3"}, {"const bus", "const van"}},
		keeps:   [][2]string{{"export * from", "export { bus } from"}},
	},
	{
		name: "package of a workspace", id: "apps/a/card.ts#card", want: "'Lists sailings.'",
		files: `-- apps/a/card.ts --
import { about } from "@ferry/texts";
export const card: AgentCard = { name: "Ferry", description: about, skills: [] };
-- package.json --
{"workspaces": ["apps/*", "libs/*"]}
-- libs/texts/package.json --
{"name": "@ferry/texts", "exports": {".": {"import": "./dist/index.js"}}}
-- libs/texts/src/index.ts --
export const about = "Lists sailings.";
`,
		changes: [][2]string{{"Lists", "Sells"}},
	},
	{
		name: "project beside it", id: "agent/card.py#card", want: "'Lists sailings.'",
		files: "-- agent/card.py --\nfrom ferry_texts import about\n" + pythonCard +
			"-- agent/pyproject.toml --\n[tool.uv.sources]\nferry-texts = { path = \"../texts\" }\n" +
			"-- texts/src/ferry_texts/__init__.py --\nabout = 'Lists sailings.'\n",
		changes: [][2]string{{"Lists", "Sells"}},
	},
	{
		name: "decorator of TypeScript", id: "card.ts#card", want: "'Ferry.list: Lists sailings.'",
		files: `-- card.ts --
import { offered } from "./tools";
export const card: AgentCard = { name: "Ferry", description: offered.join(), skills: [] };
-- tools.ts --
export const offered = [];
const Offer = (text) => (target, key) => { offered.push(target.constructor.name + "." + key + ": " + text) };
export class Ferry { @Offer("Lists sailings.") list() { return 1 } }
`,
		changes: [][2]string{{"Lists", "Sells"}, {"list()", "sell()"}},
		keeps:   [][2]string{{"return 1", "return 2"}},
	},
	{
		name: "file that a library reads", id: "card.py#card", want: "?",
		files: "-- card.py --\nimport configparser\nini = configparser.ConfigParser()\nini.read('a.ini')\n" +
			"about = ini['agent']['about']\n" + pythonCard + "-- a.ini --\n[agent]\nabout = Lists sailings.\n",
		changes: [][2]string{{"Lists", "Sells"}},
	},
	{
		name: "import by a computed name", id: "card.py#card", want: `?<texts.${os.environ["L"]}>`,
		files: "-- card.py --\nimport importlib, os\nabout = importlib.import_module('texts.' + os.environ['L']).ABOUT\n" +
			pythonCard + "-- texts/en.py --\nABOUT = 'Lists sailings.'\n",
		changes: [][2]string{{"Lists", "Sells"}, {"en.py", "de.py"}},
	},
	{
		name: "switch in properties", id: "src/main/java/app/Cards.java#card", want: "~'Lists.'<Sells.>",
		files: `-- src/main/java/app/Cards.java --
package app;
class Cards {
  @ConfigProperty(name = "sells") boolean sells;
  AgentCard card() { return new AgentCard.Builder().name("Ferry").description(sells ? "Sells." : "Lists.").build(); }
}
-- src/main/resources/application.properties --
sells=false
`,
		changes: [][2]string{{"=false", "=true"}},
	},
	{
		name: "Go", id: "cmd/card.go#card", want: "'Lists sailings. Beta.'",
		files: `-- go.mod --
module ferry
-- cmd/card.go --
package main
import ("ferry/texts"; "github.com/a2aproject/a2a-go/a2a")
var card = &a2a.AgentCard{Name: "Ferry", Description: texts.About}
-- cmd/beta.go --
package main
func init() { card.Description += " Beta." }
-- texts/texts.go --
package texts
const About, Workers = "Lists sailings.", 4
`,
		changes: [][2]string{{"Lists", "Sells"}, {"Beta", "Final"}, {"func init()", "func unused()"}},
		keeps:   [][2]string{{", 4", ", 8"}, {"About", "Text"}},
	},
	{
		name: "Java", id: "src/main/java/app/Cards.java#card", want: "~'Lists sailings. Beta.'",
		files: `-- src/main/java/app/Cards.java --
package app;
import io.a2a.spec.AgentCard;
class Cards {
  @Value("${about}") String about;
  AgentCard card() { return new AgentCard.Builder().name("Ferry").description(Texts.LEAD + about).build(); }
}
-- src/main/java/app/Texts.java --
package app;
class Texts { static final String LEAD = "Lists sailings. "; static final int WORKERS = 4; }
-- src/main/resources/application.properties --
about=Beta.
server.port=8080
`,
		changes: [][2]string{{"Lists", "Sells"}, {"Beta", "Final"}},
		keeps:   [][2]string{{"= 4", "= 8"}, {"8080", "8081"}, {"LEAD", "START"}},
	},
}

func TestACardIsReadFromAllItsFiles(t *testing.T) {
	for _, p := range projects {
		t.Run(p.name, func(t *testing.T) {
			cards := allCards(t, textsOf(p.files))
			if len(cards) != 1 || cards[p.id] == nil {
				t.Fatalf("got the cards %v", slices.Collect(maps.Keys(cards)))
			}
			if got := sketch(cards[p.id].Get("description")); got != p.want {
				t.Errorf("got %s, want %s", got, p.want)
			}
			for i, edit := range slices.Concat(p.changes, p.keeps) {
				edited := strings.ReplaceAll(p.files, edit[0], edit[1])
				if edited == p.files {
					t.Fatalf("no file has %q", edit[0])
				}
				after := allCards(t, textsOf(edited))[p.id]
				if isSame := after != nil && record(after) == record(cards[p.id]); isSame != (i >= len(p.changes)) {
					t.Errorf("after the edit %q, is the card the same? %v", edit, isSame)
				}
			}
		})
	}
}

func TestAFactoryGivesACardForEachCall(t *testing.T) {
	cards := allCards(t, textsOf(`-- cards.py --
from a2a.types import AgentCard
def make(name, port): return AgentCard(name=name, url=f"https://example.com:{port}", skills=[])
-- bus.py --
`+pythonServer+`import cards
App(agent_card=cards.make("Bus", 1))
-- tram.py --
`+pythonServer+`from cards import make
App(agent_card=make(port=2, name="Tram"))
`))
	want := map[string]string{"cards.py#make-bus": "https://example.com:1", "cards.py#make-tram": "https://example.com:2"}
	got := map[string]string{}
	for id, card := range cards {
		got[id] = card.Get("url").Text
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestAFileThatMayNotBeReadIsNamed(t *testing.T) {
	for name, reads := range map[string]string{
		"texts.py":  "from texts import about\n",
		"texts.txt": "about = open('texts.txt').read()\n",
	} {
		file := readIn(t, "card.py", repository(map[string]string{"card.py": reads + pythonCard, name: "!a link"}))
		if len(file.Cards) != 1 || file.Cards[0].Root.Get("description").Kind != jsontree.Opaque {
			t.Errorf("%s: the card is not read with an unknown description", name)
		}
		if len(file.Unchecked) != 1 || !strings.Contains(file.Unchecked[0].Why, name) {
			t.Errorf("%s is not named in %v", name, file.Unchecked)
		}
	}
}

func TestAHugeDataFileIsPinnedWhole(t *testing.T) {
	recordWith := func(last string) string {
		return record(allCards(t, map[string]string{
			"card.py":  "import json\nabout = json.load(open('big.json'))['about']\n" + pythonCard,
			"big.json": `{"rows": [` + strings.Repeat("1,", 1<<20) + `1], "about": "` + last + `"}`,
		})["card.py#card"])
	}
	if recordWith("Lists") == recordWith("Sells") {
		t.Error("a change to the file is not seen")
	}
}

// chain returns a card that takes a skill from each of so many files, beside as many files that it does not need.
func chain(size int) map[string]string {
	texts := map[string]string{}
	var card strings.Builder
	card.WriteString("from a2a.types import AgentCard\nskills = []\n")
	for i := range size {
		texts[fmt.Sprintf("skill%d.py", i)] = fmt.Sprintf("SKILL = dict(id='s%d', name='S', tags=['a'])\n", i)
		texts[fmt.Sprintf("other%d.py", i)] = "import os\n"
		fmt.Fprintf(&card, "import skill%[1]d\nskills.append(skill%[1]d.SKILL)\n", i)
	}
	texts["card.py"] = card.String() + "card = AgentCard(name='Ferry', url='u', skills=skills)\n"
	return texts
}

func TestOnlyTheFilesOfACardAreRead(t *testing.T) {
	const size = 100
	files := repository(chain(size))
	files.Reads = map[string]bool{}
	if got := len(readIn(t, "card.py", files).Cards[0].Root.Get("skills").Items); got != size {
		t.Errorf("got %d skills", got)
	}
	for name := range files.Reads {
		if strings.HasPrefix(name, "other") {
			t.Fatalf("%s was read", name)
		}
	}
}

// BenchmarkFilesOfACard shows how time and memory grow with the files that a card needs.
func BenchmarkFilesOfACard(b *testing.B) {
	for _, size := range []int{100, 1000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			files := repository(chain(size))
			files.Imports = func(string) []string { return nil }
			b.ReportAllocs()
			for b.Loop() {
				loweredFiles.files = nil
				readIn(b, "card.py", files)
			}
		})
	}
}

func TestABuilderThatComesThroughAnInterfaceIsFinished(t *testing.T) {
	cards := allCards(t, textsOf(`-- Config.java --
class Config { AgentCard served(Agent a) { return a.card().url("https://ferry.example.com").build(); } }
-- Agent.java --
interface Agent { AgentCard.Builder card(); }
-- Ferry.java --
class Ferry implements Agent {
  public AgentCard.Builder card() { return new AgentCard.Builder().name("Ferry").description("Lists sailings."); }
}
`))
	if served := cards["Config.java#served"]; served == nil || sketch(served.Get("url")) != "'https://ferry.example.com'" {
		t.Errorf("got the cards %v", slices.Collect(maps.Keys(cards)))
	}
}
