package framework_test

import "testing"

const (
	fastA2A   = "from fasta2a import FastA2A, Skill; from pydantic_ai import Agent\n"
	fastSkill = "Skill(id='book', name='Book', description='Books a crossing.', tags=['ferry'])"
)

func TestTheCardOfFastA2A(t *testing.T) {
	checkOutlines(t, fastA2A, []outlineCase{
		{"defaults", "FastA2A(storage=s, broker=b)", "My Agent at http://localhost:8000"},
		{"skills", "FastA2A(name='ferry', url='u', skills=[" + fastSkill + ", *more()])",
			"ferry at u\nbook | Book | Books a crossing.\n?"},
		{"the name of the agent", "Agent('model', name='ferry').to_a2a(url='u')", "ferry at u"},
		{"a name of its own", "Agent(name='bus').to_a2a(name='ferry', url='u')", "ferry at u"},
		{"a generic agent", "Agent[Deps, str](name='ferry').to_a2a(url='u')", "ferry at u"},
		{
			"the bridge", "from fasta2a.pydantic_ai import agent_to_a2a\nagent_to_a2a(Agent(name='ferry'), url='u')",
			"ferry at u",
		},
	})
}

func TestTheFindingsOfFastA2A(t *testing.T) {
	const skills = fastA2A + "FastA2A(skills=[" + fastSkill + ",\n" +
		"{'id': 'map', 'name': 'Map', 'description': 'Draws.', 'tags': ['sea'], 'input_modes': ['text/plain']}]"
	checkFindings(t, []findingCase{
		{"sound", skills + ", url='https://ferry.test')", ""},
		{"sound in 0.6", skills + ", url='https://ferry.test')" + requires("fasta2a==0.6.0"), ""},
		{"sound in 0.5", skills + ", url='https://ferry.test')" + requires("fasta2a==0.5.0"), ""},
		{"the default address", skills + ")", "MED 004 main.py:2"},
		{"a written address", skills + ", url='http://localhost:8000')", "HIGH 004 main.py:3"},
	})
}
