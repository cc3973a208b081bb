package framework

import (
	"cardscan/rules/internal/extract/eval"
	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/term"
)

// owner is the agent whose skills are being added.
type owner struct {
	*derivation
	adk        release
	agent      *term.Term
	name       value
	isSubAgent bool
}

// addADKAgent adds the skills of an agent and, if that is the root, those of its direct sub-agents.
func addADKAgent(d *derivation, agent value, isSubAgent bool) {
	kind := adkKind(agent.Value)
	if kind == "" {
		d.addUnknownSkills(agent)
		return
	}
	o := &owner{d, d.release(adkPackage), agent.Value, d.field(agent.Value, "name"), isSubAgent}
	d.noteHandling(agent.Value)
	if kind == llmAgent {
		o.addModel()
	} else {
		o.addWorkflow(kind)
	}
	if !isSubAgent {
		d.eachItem(o.children(), func(child value) { addADKAgent(d, child, true) })
	}
}

// add adds a skill, whose id is the agent's name with a suffix.
func (o *owner) add(suffix, name, description value, tags []string, more ...value) *term.Object {
	id := o.concat(o.name, suffix)
	var items []value
	if o.isSubAgent {
		id, name = o.concat(o.name, o.text("_"), id), o.concat(o.name, o.text(": "), name)
		items = append(items, o.concat(o.text("sub_agent:"), o.name))
	}
	for _, tag := range tags {
		items = append(items, o.text(tag))
	}
	return o.addSkill(id, name, description, o.list(items...), more...)
}

func (o *owner) addModel() {
	description := o.description(o.agent)
	instructions := o.publishedInstructions()
	for _, instruction := range instructions {
		if instruction.Value.Code != nil && o.isSubAgent {
			return // ADK fails on a function, and goes on with the next agent
		}
	}
	var argument ir.Span
	for _, instruction := range instructions {
		if instruction.Value.Code == nil {
			description = o.withSpace(description, o.inFirstPerson(instruction))
			argument = o.notePrompt(instruction, argument)
		}
	}
	if description = o.orText(description, "An LLM-based agent"); argument.File != nil {
		description.KeySpan = argument
	}
	outputModes := o.absent()
	o.Each(o.field(o.agent, "generate_content_config").Value, func(config *term.Term) {
		if config.Kind != term.Null {
			outputModes = o.choose(o.Path, o.field(config, "response_modalities"), outputModes)
		}
	})
	o.add(o.text(""), o.text("model"), description, []string{llmAgent},
		keyed("examples", o.examples()), keyed("outputModes", implied(outputModes)))
	if class := eval.ClassOf(o.agent.Object); class != nil && class.Declaration("canonical_tools") != nil {
		o.addUnknownSkills(o.of(o.agent))
	} else {
		o.eachItem(o.field(o.agent, "tools"), o.addTool)
	}
	o.Branch(o.isFilled(o.field(o.agent, "planner")), func() {
		o.add(o.text("-planner"), o.text("planning"), o.text("Can think about the tasks to do and make plans"),
			[]string{llmAgent, "planning"})
	}, nil)
	o.Branch(o.isFilled(o.field(o.agent, "code_executor")), func() {
		o.add(o.text("-code-executor"), o.text("code-execution"), o.text("Can execute code"),
			[]string{llmAgent, "code_execution"})
	}, nil)
}

// description returns that of an agent, which is no prompt even if one quotes it.
func (o *owner) description(agent *term.Term) value {
	description := o.field(agent, "description")
	o.otherTexts = append(o.otherTexts, o.placesOfText(description.Value)...)
	return description
}

// withSpace joins two texts, of which each may be missing.
func (s site) withSpace(first, second value) value {
	joined := second
	s.Branch(s.isFilled(first), func() {
		both := first
		s.Branch(s.isFilled(second), func() { both = s.concat(first, s.text(" "), second) }, nil)
		joined = s.choose(s.isFilled(second), both, first)
	}, nil)
	return s.choose(s.isFilled(first), joined, second)
}
