package framework

import (
	"strings"

	"cardscan/rules/internal/extract/eval"
	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/logic"
	"cardscan/rules/internal/extract/term"
)

// adkDerivation makes the skills of an agent and of its direct sub-agents.
type adkDerivation struct {
	*derivation
	adk release
}

// owner is the agent whose skills are being added.
type owner struct {
	*adkDerivation
	agent      *term.Term
	name       value
	isSubAgent bool
}

// addAgent adds the skills of an agent. Only the root has no parent.
func (d *adkDerivation) addAgent(agent value, parent *owner) {
	kind := adkKind(agent.Value)
	if kind == "" {
		d.addUnknownSkills(agent)
		return
	}
	o := &owner{d, agent.Value, d.field(agent.Value, "name"), parent != nil}
	d.noteHandling(agent.Value)
	if kind == llmAgent {
		o.addModel()
	} else {
		o.addWorkflow(kind)
	}
	if parent == nil {
		d.eachItem(o.children(), func(child value) { d.addAgent(child, o) })
	}
}

// children returns the sub-agents, or the nodes of a graph.
func (o *owner) children() value {
	if adkKind(o.agent) != graphAgent {
		return o.field(o.agent, "sub_agents")
	}
	edges := o.field(o.agent, "edges")
	nodes := o.NewList(o.node, nil)
	seen := map[any]bool{} // objects and functions
	var add func(edge value, depth int)
	add = func(edge value, depth int) {
		const maxDepth = 4
		t := edge.Value
		text, _ := t.KnownText()
		switch identity := [2]any{t.Object, t.Code}; {
		case text == "START" || ir.LastSegment(t.Symbol()) == "START" || seen[identity] && !t.IsOperation():
		case t.Kind == term.List && depth < maxDepth:
			o.eachItem(edge, func(part value) { add(part, depth+1) })
		case t.Kind == term.Map && t.Object.Type == "" && !t.Object.Open && depth < maxDepth: // routes
			add(o.list(t.Object.Entries...), depth)
		default:
			seen[identity] = true
			o.Append(nodes, edge)
		}
	}
	o.eachItem(edges, func(edge value) { add(edge, 0) })
	return value{Value: nodes.Term(), Expr: edges.Expr}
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
	if description = o.or(description, o.text("An LLM-based agent")); argument.File != nil {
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
	o.eachItem(o.field(o.agent, "tools"), o.addTool)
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
	o.otherTexts = append(o.otherTexts, placesOfText(description.Value)...)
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

// isADKTool reports whether a value is of one of ADK's classes of a single tool.
func isADKTool(t *term.Term, names string) bool {
	for _, symbol := range typesOf(t) {
		if strings.HasPrefix(symbol, adkModule) && ir.Listed(ir.LastSegment(symbol), names) {
			return true
		}
	}
	return false
}

const functionTools = "FunctionTool LongRunningFunctionTool AuthenticatedFunctionTool"

// newADKTool makes a tool with its name and description, or returns nil.
func newADKTool(s site, symbol string, c *eval.Call) *term.Term {
	var tool *term.Object
	var name, description value
	switch class := ir.LastSegment(symbol); {
	case ir.Listed(class, functionTools):
		tool = s.construct(symbol, c, "func")
		name, description = s.describeFunction(s.field(tool.Term(), "func"))
	case class == "AgentTool":
		tool = s.construct(symbol, c, "agent")
		agent := s.field(tool.Term(), "agent").Value
		name, description = s.field(agent, "name"), s.or(s.field(agent, "description"), s.text(""))
	default:
		return nil
	}
	s.Set(tool, keyed("name", name))
	s.Set(tool, keyed("description", description))
	return tool.Term()
}

func (s site) describeFunction(function value) (name, description value) {
	name, description = s.nameAndDoc(function)
	return name, s.or(description, s.text("Call self as a function."))
}

// builtinTool returns the name of a tool of ADK whose description is that name too, or "".
func builtinTool(t *term.Term) string {
	switch symbol := t.Symbol(); {
	case strings.HasPrefix(symbol, adkModule) && ir.Listed(ir.LastSegment(symbol), "google_search url_context"):
		return ir.LastSegment(symbol)
	case eval.ClassOf(t.Object) != nil:
	case isADKTool(t, "GoogleSearchTool"):
		return "google_search"
	case isADKTool(t, "VertexAiSearchTool"):
		return "vertex_ai_search"
	}
	return ""
}

func (o *owner) addTool(tool value) {
	t := tool.Value
	var name, description value
	switch _, isFunction := t.Code.(*eval.Closure); {
	case isFunction:
		name, description = o.describeFunction(tool)
	case isADKTool(t, "ExampleTool"):
		return
	case builtinTool(t) != "":
		name = value{Value: term.Text(builtinTool(t), tool.Expr.Span), Expr: tool.Expr}
		description = name
	case isADKTool(t, functionTools+" AgentTool BaseTool VertexAiRagRetrieval") && t.Object.Get("name") != nil:
		name, description = o.field(t, "name"), o.or(o.field(t, "description"), o.text(""))
		t = o.field(t, "func").Value
	default:
		o.addUnknownSkills(tool, o.name.Value)
		return
	}
	o.otherTexts = append(o.otherTexts, placesOfText(description.Value)...)
	o.noteDecorators(o.add(o.concat(o.text("-"), name), name, description, []string{llmAgent, "tools"}), t, nil)
}

func (o *owner) addWorkflow(kind string) {
	children := o.children()
	steps, summaries := o.NewList(o.node, nil), o.NewList(o.node, nil)
	o.eachItem(children, func(child value) {
		if adkKind(child.Value) == "" {
			unknown := value{Value: o.unknown("agents", child.Value).Value, Expr: child.Expr, IsSpread: true}
			o.Append(steps, unknown)
			o.Append(summaries, unknown)
			return
		}
		name, description := o.field(child.Value, "name"), o.description(child.Value)
		o.Append(steps, o.step(kind, name, description))
		o.Append(summaries, o.concat(name, o.text(": "), o.or(description, o.text("No description"))))
	})
	hasChildren := logic.False
	for _, step := range steps.Entries {
		hasChildren = o.Or(hasChildren, step.When)
	}
	name, description := "workflow", o.description(o.agent)
	if kind == customAgent {
		name = "custom"
	} else {
		description = o.withSpace(description, o.choose(hasChildren, o.describeSteps(kind, steps), o.absent()))
	}
	fallback := map[string]string{
		sequentialAgent: "A sequential workflow agent", parallelAgent: "A parallel workflow agent",
		loopAgent: "A loop workflow agent", graphAgent: "A graph-based workflow agent", customAgent: "A custom agent",
	}
	o.add(o.text(""), o.text(name), o.or(description, o.text(fallback[kind])), []string{kind})
	o.Branch(hasChildren, func() {
		all := o.sentence("children", summaries, "Orchestrates: ", "; ", "; ")
		o.add(o.text("-sub-agents"), o.text("sub-agents"), all, []string{kind, "orchestration"})
	}, nil)
}

// step is what the description of a workflow says of one child.
func (o *owner) step(kind string, name, description value) value {
	if kind != graphAgent {
		return o.or(description, o.concat(o.text("execute the "), name, o.text(" agent")))
	}
	description = o.primitive("trim end", description, o.text(".").Value)
	return o.concat(name, o.text(": "), o.or(description, o.concat(o.text("execute the "), name, o.text(" node"))))
}

func (o *owner) describeSteps(kind string, steps *term.Object) value {
	switch kind {
	case sequentialAgent:
		all := o.sentence(kind, steps, "First, this agent will ", " Then, this agent will ", " Finally, this agent will ")
		return o.concat(all, o.text("."))
	case graphAgent:
		return o.concat(o.sentence(kind, steps, "This workflow orchestrates the following nodes: ", "; ", "; "), o.text("."))
	}
	all := o.sentence(kind, steps, "This agent will ", " , ", " and ")
	if kind == parallelAgent {
		return o.concat(all, o.text(" simultaneously."))
	}
	most := o.or(o.field(o.agent, "max_iterations"), o.text("unlimited"))
	return o.concat(all, o.text(" in a loop (max "), most, o.text(" iterations)."))
}

// sentence joins the items of a list, with one text before the first, one before the last, and one before the others.
func (s site) sentence(op string, list *term.Object, first, middle, last string) value {
	return s.of(s.Lift(op, s.span, []*term.Term{list.Term()}, func(args []*term.Term) *term.Term {
		items, isCertain := s.Exactly(args[0])
		if !isCertain {
			return nil
		}
		var parts []value
		for i, item := range items {
			before := middle
			if i == 0 {
				before = first
			} else if i == len(items)-1 {
				before = last
			}
			parts = append(parts, s.text(before), item)
		}
		return s.concat(parts...).Value
	}))
}
