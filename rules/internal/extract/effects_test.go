package extract

import (
	"strings"
	"testing"
)

// edited is a program with edits that change its pin, and others that keep it.
// An edit is the text to find in any file, and what replaces it.
type edited struct {
	name, files    string
	changes, keeps [][2]string
}

// effects are programs whose card depends on something that a line does on the side, or on when it does that.
var effects = []edited{
	{
		name: "flags of Go",
		files: `-- main.go --
package main
import ("flag"; "github.com/a2aproject/a2a-go/v2/a2a")
var team string
func main() {
	about := flag.String("about", "Lists sailings.", "")
	flag.StringVar(&team, "team", "Ferry", "")
	workers := flag.Int("workers", 4, "")
	flag.Parse()
	name := team
	text := *about
	start(*workers)
	serve(&a2a.AgentCard{Name: name, Description: text})
}
`,
		changes: [][2]string{
			{"flag.Parse()", ""},
			{"flag.Parse()", "if isLocal() { flag.Parse() }"},
			{"flag.Parse()\n\tname := team", "name := team\n\tflag.Parse()"},
			{"flag.Parse()\n\tname := team\n\ttext := *about", "text := *about\n\tflag.Parse()\n\tname := team"},
		},
		keeps: [][2]string{
			{"flag.Parse()", "print(*workers)\n\tflag.Parse()"},
			{"flag.Parse()", "if isBroken() { return }\n\tflag.Parse()"},
		},
	},
	{
		name: "this at the top of a file of CommonJS",
		files: `-- texts.js --
exports.about = 'Lists sailings.';
this.workers = 4;
-- card.js --
const texts = require('./texts');
exports.card = { name: 'Ferry', description: texts.about, url: 'https://a.test', skills: [], capabilities: {} };
`,
		changes: [][2]string{
			{"this.workers = 4", "this.about = 'Sells.'"},
			{"this.workers = 4", "Object.assign(this, {about: 'Sells.'})"},
		},
		keeps: [][2]string{
			{"= 4", "= 8"},
			{"exports.about", "this.about"},
		},
	},
	{
		name: "this at the top of a module",
		files: `-- texts.js --
const helper = this && this.helper;
export const about = 'Lists sailings.';
-- card.js --
import { about } from './texts.js';
export const card = { name: 'Ferry', description: about, url: 'https://a.test', skills: [], capabilities: {} };
`,
		changes: [][2]string{{"Lists", "Sells"}},
	},
	{
		name: "the __init__.py of a package",
		files: `-- app/__init__.py --
import os
from . import texts
os.environ["ABOUT"] = "Lists sailings."
os.environ["WORKERS"] = "4"
texts.STAGE = " Beta."
-- app/texts.py --
STAGE = ""
-- app/card.py --
import os
from .texts import STAGE
about = os.getenv("ABOUT", "") + STAGE
` + pythonCard,
		changes: [][2]string{
			{"Lists", "Sells"},
			{"Beta", "Final"},
		},
		keeps: [][2]string{{"\"4\"", "\"8\""}},
	},
	{
		name: "the default_map of click",
		files: `-- texts.py --
DEFAULTS = {"about": "Sells sailings."}
-- card.py --
import click
from a2a.types import AgentCard
from texts import DEFAULTS
@click.command(context_settings={"default_map": DEFAULTS})
@click.option("--about", default="Lists sailings.")
def main(about):
    serve(AgentCard(name="Ferry", description=about, url="https://a.test", skills=[]))
main()
`,
		changes: [][2]string{
			{"Sells", "Books"},
			{"context_settings={\"default_map\": DEFAULTS}", ""},
			{"main()\n", "main(default_map={'about': 'Books.'})\n"},
		},
		keeps: [][2]string{{"main()\n", "main()  # starts\n"}},
	},
	{
		name: "the set_defaults of argparse",
		files: `-- card.py --
import argparse
parser = argparse.ArgumentParser()
parser.add_argument("--about", default="Lists sailings.")
parser.set_defaults(workers=4)
about = parser.parse_args().about
` + pythonCard,
		changes: [][2]string{
			{"workers=4", "about='Sells.'"},
			{"workers=4", "**load()"},
		},
		keeps: [][2]string{{"=4", "=8"}},
	},
	{
		name: "__post_init__ after replace",
		files: `-- card.py --
import copy, dataclasses
@dataclasses.dataclass
class Texts:
    about: str
    workers: int = 1
    def __post_init__(self): self.about += "!"
texts = Texts("Lists sailings")
about = dataclasses.replace(texts, workers=4).about
` + pythonCard,
		changes: [][2]string{{"dataclasses.replace(texts, workers=4)", "copy.copy(texts)"}},
		keeps:   [][2]string{{"=4", "=8"}},
	},
	{
		name: "a read that adds a key",
		files: `-- card.py --
from collections import defaultdict
class Table(dict):
    def __missing__(self, key): return self.setdefault(key, [])
ports, routes, unused = defaultdict(list), Table(), defaultdict(list)
print(ports["north"], routes["east"], unused["south"])
about = " ".join(ports) + " ".join(routes)
` + pythonCard,
		changes: [][2]string{
			{"north", "west"},
			{"east", "west"},
			{"ports[\"north\"], ", ""},
		},
		keeps: [][2]string{{"south", "west"}},
	},
	{
		name: "a write before a line that fails",
		files: `-- card.py --
import lib
stage, texts, words, workers = "", {"lead": ""}, [], 1
try:
    lib.connect()
    stage = "Beta"
    texts["lead"] = "Lists"
    lib.check()
    words.append("sailings")
    workers = 4
    lib.load()
except OSError:
    pass
about = stage + texts["lead"] + " ".join(words)
` + pythonCard,
		changes: [][2]string{
			{"lib.connect()\n    stage = \"Beta\"", "stage = \"Beta\"\n    lib.connect()"},
			{"words.append(\"sailings\")\n    workers = 4\n    lib.load()", "lib.load()\n    words.append(\"sailings\")"},
			{"texts[\"lead\"] = \"Lists\"\n    lib.check()", "lib.check()\n    texts[\"lead\"] = \"Lists\""},
		},
		keeps: [][2]string{{"workers = 4\n    lib.load()", "lib.load()\n    workers = 4"}},
	},
	{
		name: "a number that does not parse",
		files: `-- card.py --
import os
try:
    port = int(os.getenv("PORT", "80"))
except ValueError:
    port = 8080
about = f"Listens on {port}."
` + pythonCard,
		changes: [][2]string{{"8080", "9090"}},
	},
	{
		name: "a script in a package",
		files: `-- app/__init__.py --
import os
os.environ["ABOUT"] = "Lists sailings."
-- app/card.py --
import os
about = os.getenv("ABOUT", "Closed.")
` + pythonCard,
		changes: [][2]string{{"Lists", "Sells"}, {"Closed", "Open"}},
	},
	{
		name: "many levels of try",
		files: "-- card.py --\nimport lib\nlog = []\ndef work(): pass\n" + strings.Repeat(`
def logged(inner):
    def call():
        try:
            log.append(lib.now()); lib.check(); inner(); lib.check()
        except KeyError:
            pass
    return call
work = logged(work)
`, 20) + "work()\nabout = 'Lists sailings.'\n" + pythonCard,
		changes: [][2]string{{"Lists", "Sells"}},
	},
	{
		name: "what stands beside the types of a handler",
		files: `-- card.py --
import contextlib, lib
about = "Lists sailings."
try:
    with contextlib.suppress(KeyError), lib.open() as stream:
        about = stream.read()
except (OSError,  # no Exception
        TypeError):
    about = "Closed."
except ValueError:
    about = "Broken."
` + pythonCard,
		changes: [][2]string{{"KeyError", "IndexError"}, {"TypeError", "NameError"}},
		keeps:   [][2]string{{"stream", "file"}, {"no Exception", "rare"}},
	},
	{
		name: "fields of Java that only look hidden",
		files: `-- Card.java --
record AgentCard(String name, @JsonIgnore String about, @JsonProperty("_meta") String notes, List<String> skills) {
  @JsonProperty public String getAbout() { return about; }
}
class Card {
  AgentCard card() { return new AgentCard("Ferry", "Lists sailings.", "Beta", List.of()); }
}
`,
		changes: [][2]string{{"Lists", "Sells"}, {"Beta", "Final"}},
	},
	{
		name: "which handler catches",
		files: `-- card.py --
import lib
try:
    about = lib.load()
except KeyError:
    about = "Lists sailings."
except (OSError, ValueError) as error:
    about = "Closed."
` + pythonCard,
		changes: [][2]string{{"KeyError", "FileNotFoundError"}},
		keeps:   [][2]string{{"as error", "as problem"}, {"OSError, ValueError", "ValueError, OSError"}},
	},
	{
		name: "a failure that the inner handler lets pass",
		files: `-- card.py --
import lib
def load():
    try:
        return lib.load()
    except KeyError:
        return "Lists sailings."
try:
    about = load()
except Exception:
    about = "Closed."
` + pythonCard,
		changes: [][2]string{{"Closed", "Open"}, {"KeyError", "OSError"}, {"KeyError", "Exception"}},
	},
	{
		name: "the clauses of a loop and of a try in Java",
		files: `-- Card.java --
import io.a2a.spec.AgentCard;
class Card {
  AgentCard card() {
    String about = "";
    int i, j;
    for (i = 0, j = 5; i < 2; i++, j += 3) about += j;
    try { about += Lib.load(); }
    catch (IOException e) { about += "a"; }
    catch (RuntimeException e) { about += "b"; }
    return new AgentCard.Builder().name("Ferry").description(about).url("https://a.test").build();
  }
}
`,
		changes: [][2]string{{"j = 5", "j = 6"}, {"j += 3", "j += 4"}, {"IOException", "IllegalStateException"}},
		keeps:   [][2]string{{"Exception e", "Exception problem"}},
	},
	{
		name: "the JSON names of a class in Java",
		files: `-- Card.java --
record AgentCard(String name, @JsonProperty("description") String about, @JsonProperty(value = "url") String address,
    @JsonIgnore String notes, List<String> skills) {}
class Card {
  AgentCard card() { return new AgentCard("Ferry", "Lists sailings.", "https://a.test", "Beta", List.of()); }
}
`,
		changes: [][2]string{{`"description"`, `"summary"`}, {`"url"`, `"iconUrl"`}, {"@JsonIgnore ", ""}},
		keeps:   [][2]string{{"String about", "String text"}, {"Beta", "Final"}},
	},
	{
		name: "the import and export assignments of TypeScript",
		files: `-- texts.ts --
const texts = { about: 'Lists sailings.', workers: 4 };
export = texts;
-- card.ts --
import texts = require('./texts');
export const card = { name: 'Ferry', description: texts.about, url: 'https://a.test', skills: [], capabilities: {} };
`,
		changes: [][2]string{{"Lists", "Sells"}},
		keeps:   [][2]string{{"4", "8"}},
	},
	{
		name: "the arguments that argparse is given",
		files: `-- card.py --
import argparse
parser = argparse.ArgumentParser()
parser.add_argument("--about", default="Lists sailings.")
known, rest = parser.parse_known_args(["--about", "Sells sailings."])
about = known.about
` + pythonCard,
		changes: [][2]string{{"Sells", "Books"}},
	},
	{
		name: "a search that stops early",
		files: `-- card.js --
const seen = [];
['bus', 'ferry', 'tram'].find((kind) => { seen.push(kind); return kind === 'bus'; });
['bus', 'ferry', 'tram'].some((kind) => { seen.push(kind); return kind !== 'bus'; });
export const card = { name: 'Ferry', description: seen.join(), url: 'https://a.test', skills: [], capabilities: {} };
`,
		changes: [][2]string{
			{"=== 'bus'", "=== 'tram'"},
			{"!== 'bus'", "!== 'tram'"},
		},
		keeps: [][2]string{{"'tram'", "'taxi'"}},
	},
	{
		name: "a module that raises in a try",
		files: `-- tickets.py --
import os
WORKERS = 4
if os.getenv("TILL") != "open":
    raise RuntimeError("closed")
-- audit.py --
pass
-- card.py --
import audit
try:
    import tickets
    about = "Sells sailings."
except RuntimeError:
    about = "Lists sailings."
` + pythonCard,
		changes: [][2]string{{"TILL", "SHOP"}, {"!=", "=="}, {"Lists", "Shows"}},
		keeps:   [][2]string{{"= 4", "= 8"}},
	},
	{
		name: "a module that raises for its second importer",
		files: `-- tickets.py --
import os
if os.getenv("TILL") != "open":
    raise RuntimeError("closed")
-- audit.py --
try:
    import tickets
except RuntimeError:
    pass
-- card.py --
import audit
try:
    import tickets
    about = "Sells sailings."
except RuntimeError:
    about = "Lists sailings."
` + pythonCard,
		changes: [][2]string{{"TILL", "SHOP"}, {"Lists", "Shows"}},
	},
	{
		name: "a module that raises where it is not imported",
		files: `-- tickets.py --
import os
if os.getenv("ABOUT") is None:
    raise RuntimeError("closed")
-- card.py --
import os
if os.getenv("TILL"):
    import tickets
about = os.getenv("ABOUT", "Lists sailings.")
` + pythonCard,
		changes: [][2]string{{"Lists", "Shows"}},
	},
	{
		name: "a cached property",
		files: `-- card.py --
import functools, os
class Texts:
    verb = "Lists"
    @functools.cached_property
    def about(self): return self.verb + " sailings."
texts, other = Texts(), Texts()
print(other.about)
texts.verb = "Sells"
about = texts.about
` + pythonCard,
		changes: [][2]string{
			{"other.about", "texts.about"},
			{"print(other.about)", "if os.getenv('DEBUG'): print(texts.about)"},
		},
		keeps: [][2]string{{"print(other.about)", ""}, {"print(other.about)", "print(texts.about)\ndel texts.about"}},
	},
	{
		name: "a cached property that is dropped",
		files: `-- card.py --
from functools import cached_property
class Texts:
    verb = "Lists"
    @cached_property
    def about(self): return self.verb + " sailings."
texts = Texts()
print(texts.about)
texts.__dict__.pop("about", None)
texts.verb = "Sells"
about = texts.about
` + pythonCard,
		changes: [][2]string{{"Sells", "Books"}},
	},
	{
		name: "the docstring of an instance's type",
		files: `-- card.py --
class Ferry:
    "Lists sailings."
    def workers(self): return 4
about = type(Ferry()).__doc__
` + pythonCard,
		changes: [][2]string{{"Lists", "Sells"}},
		keeps:   [][2]string{{"4", "8"}},
	},
	{
		name: "a producer of Go",
		files: `-- main.go --
package main
import ("net/http"; "github.com/a2aproject/a2a-go/v2/a2a"; "github.com/a2aproject/a2a-go/v2/a2asrv")
type ferry struct { about string; workers int; card *a2a.AgentCard }
func (f *ferry) Card(any) (*a2a.AgentCard, error) {
	if f.card == nil { f.card = &a2a.AgentCard{Name: "Ferry", Description: f.about} }
	return f.card, nil
}
func main() {
	f := &ferry{}
	handler := a2asrv.NewAgentCardHandler(f)
	f.about, f.workers = "Lists sailings.", 4
	http.ListenAndServe(":80", handler)
	f.about = "Closed."
}
`,
		changes: [][2]string{{"Lists", "Sells"}},
		keeps:   [][2]string{{", 4", ", 8"}},
	},
	{
		name: "a modifier of Python",
		files: `-- card.py --
import uvicorn
from a2a.server.apps import A2AStarletteApplication
from a2a.types import AgentCard, AgentSkill
state, skills = {"workers": 4}, []
def finish(card): return card.model_copy(update={"description": state["about"], "skills": skills})
def modify(card): return finish(card)
def start(): skills.append(AgentSkill(id="times", name="Times"))
card = AgentCard(name="Ferry", url="https://a.test", skills=[])
app = A2AStarletteApplication(card, None, card_modifier=modify).build(on_start=start)
state["about"] = "Lists sailings."
card.version = "1.0"
uvicorn.run(app)
state.clear()
`,
		changes: [][2]string{{"Lists", "Sells"}, {"1.0", "2.0"}, {"Times", "Fares"}},
		keeps:   [][2]string{{"finish", "complete"}},
	},
	{
		name: "a provider of JavaScript",
		files: `-- card.js --
import { agentCardHandler } from '@a2a-js/sdk/server/express';
let about = '', workers = 1;
const agentCardProvider = async () => ({ name: 'Ferry', description: about, url: 'https://a.test', skills: [] });
app.use(agentCardHandler({ agentCardProvider }));
about = 'Lists sailings.';
workers = 4;
`,
		changes: [][2]string{{"Lists", "Sells"}},
		keeps:   [][2]string{{"= 4", "= 8"}},
	},
	{
		name: "a route that reads what is set after it",
		files: `-- card.js --
let about = '';
app.get('/.well-known/agent-card.json', (_, reply) => reply.json({ name: 'Ferry', description: about, skills: [] }));
about = 'Lists sailings.';
`,
		changes: [][2]string{{"Lists", "Sells"}},
	},
	{
		name: "dotenv in Python",
		files: `-- card.py --
import os
from dotenv import load_dotenv
load_dotenv()
about = os.getenv("ABOUT", "Lists sailings.")
` + pythonCard,
		changes: [][2]string{
			{"load_dotenv()", ""},
			{"load_dotenv()", "load_dotenv(override=True)"},
			{"load_dotenv()", "if os.getenv('LOCAL'): load_dotenv()"},
		},
		keeps: [][2]string{{"load_dotenv()", "load_dotenv()\nload_dotenv()"}, {".\")\n", ".\")\nload_dotenv('b.env')\n"}},
	},
	{
		name: "dotenv in JavaScript",
		files: `-- card.js --
import 'dotenv/config';
import dotenv from 'dotenv';
dotenv.config({ path: 'a.env' });
export const card = { name: 'Ferry', description: process.env.ABOUT, url: 'https://a.test', skills: [] };
`,
		changes: [][2]string{{"import 'dotenv/config';", ""}, {"a.env", "b.env"}},
	},
	{
		name: "dotenv in Go",
		files: `-- main.go --
package main
import ("flag"; "os"; "github.com/joho/godotenv"; "github.com/a2aproject/a2a-go/v2/a2a")
import _ "github.com/joho/godotenv/autoload"
func main() {
	godotenv.Load("a.env")
	about := flag.String("about", "Lists sailings.", "")
	flag.Parse()
	serve(&a2a.AgentCard{Name: os.Getenv("NAME"), Description: *about})
}
`,
		changes: [][2]string{{"Load", "Overload"}, {`import _ "github.com/joho/godotenv/autoload"`, ""}},
	},
}

func TestAPinCoversSideEffects(t *testing.T) { checkEdits(t, effects) }

func checkEdits(t *testing.T, programs []edited) {
	for _, p := range programs {
		t.Run(p.name, func(t *testing.T) {
			pinOf := func(files string) string {
				for _, card := range allCards(t, textsOf(files)) {
					return record(card)
				}
				t.Fatalf("there is no card in\n%s", files)
				return ""
			}
			for i, edit := range append(p.changes, p.keeps...) {
				if !strings.Contains(p.files, edit[0]) {
					t.Fatalf("no file has %q", edit[0])
				}
				edited := strings.ReplaceAll(p.files, edit[0], edit[1])
				if isSame := pinOf(edited) == pinOf(p.files); isSame != (i >= len(p.changes)) {
					t.Errorf("after the edit %q, is the pin the same? %v", edit, isSame)
				}
			}
		})
	}
}
