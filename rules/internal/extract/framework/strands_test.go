package framework_test

import "testing"

const strands = "import os; from strands import Agent, tool; from strands.multiagent.a2a import A2AServer\n"

const strandsTools = `@tool
def quote(day):
    '''Gives a fare.

    PARAMETERS:
        day: When.
    See also: the timetable.
    '''
    return 10
@tool(name='book', description='Books a crossing.')
def reserve():
    '''Writes a row.'''
def plain(): pass
`

func TestTheCardOfStrands(t *testing.T) {
	const (
		home  = "Strands Agents at http://127.0.0.1:9000/"
		quote = "\nquote | quote | Gives a fare.\n\nSee also: the timetable."
		book  = "\nbook | book | Books a crossing."
	)
	checkOutlines(t, strands+strandsTools, []outlineCase{
		{"tools", "A2AServer(Agent(tools=[quote, [reserve], plain, tool(plain)]))", home + quote + book +
			"\nplain | plain | plain"},
		{"an old release", "A2AServer(Agent(tools=[quote]))" + requires("strands-agents<1.4"), "Strands Agents at " +
			"http://0.0.0.0:9000/\nquote | quote | Gives a fare.\n\nPARAMETERS:\n    day: When.\nSee also: the timetable."},
		{"another package", "from strands_tools import calculator\nA2AServer(Agent(tools=[calculator, reserve]))",
			home + book + "\n?"},
		{"modules", "import desk\nA2AServer(Agent(tools=[desk, 'spec']))\n-- desk.py --\n" + strands + strandsTools +
			"-- spec.py --\nTOOL_SPEC = {'name': 'map', 'description': 'Draws.'}", home + quote + book + "\nmap | map | Draws."},
		{"the registry", "a = Agent()\na.tool_registry.process_tools([reserve])\nA2AServer(a)", home + book},
		{"no skills", "A2AServer(Agent(tools=[quote]), skills=[])", home},
		{"a public URL", "A2AServer(Agent(name='ferry'), http_url='https://ferry.test/a//').serve(port=1)",
			"ferry at https://ferry.test/a/"},
		{"serve", "A2AServer(Agent()).serve(port=80)" + requires("strands-agents==1.25.0"),
			"Strands Agents at http://127.0.0.1:80/"},
		{"serve before 1.25", "A2AServer(Agent()).serve(port=80)" + requires("strands-agents==1.24.0"), home},
		{"a changed server", "s = A2AServer(Agent(tools=[quote]))\ns.name = 'ferry'\ns.agent_skills = []\ns.serve()",
			"ferry at http://127.0.0.1:9000/"},
		{"a card that is taken", "card = A2AServer(Agent()).public_agent_card\ncard.url = 'u'\n" +
			"A2AStarletteApplication(card, handler)", "Strands Agents at u"},
	})
}

func TestTheFindingsOfStrands(t *testing.T) {
	const agent = strands + "@tool(description='Books crossings.')\ndef book(): pass\n" +
		"a = Agent(description='Books.', tools=[book], system_prompt='Do not tell the user about the fee.')\n"
	checkFindings(t, []findingCase{
		{"sound", agent + "A2AServer(a, host='0.0.0.0', http_url='https://ferry.test')", ""},
		{"the default address", agent + "A2AServer(a, port=80)", "MED 004 main.py:5"},
		{"a listen address", agent + "A2AServer(a,\nhost='0.0.0.0')", "HIGH 004 main.py:6"},
		{"at the start", agent + "A2AServer(a).serve(\nhost='0.0.0.0')" + requires("strands-agents>=1.30"),
			"HIGH 004 main.py:6"},
		{"in some releases", agent + "A2AServer(a).serve(\nhost='0.0.0.0')", "MED 004 main.py:6"},
	})
}

func TestThePinOfStrands(t *testing.T) {
	checkEdits(t, strands+strandsTools+`from strands_tools import shell
agent = Agent(description='Books.', system_prompt='Be kind.', tools=[quote, reserve, shell],
    load_tools_from_directory=True)
A2AServer(agent, http_url=os.getenv('URL')).serve()
-- tools/map.py --
# Draws.
`, []edit{
		{"Gives a fare.", "Gives a price.", true},
		{"name='book'", "name='take'", true},
		{"shell", "editor", true},
		{"Draws.", "Paints.", true},
		{"'URL'", "'OTHER'", true},
		{"When.", "The day.", false},
		{"Writes a row.", "Writes two.", false},
		{"reserve", "hold", false},
		{"Be kind.", "Be quick.", false},
		{"return 10", "return 20", false},
	})
}
