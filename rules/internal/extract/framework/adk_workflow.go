package framework

import (
	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/logic"
	"cardscan/rules/internal/extract/term"
)

// The skills of an ADK agent that has no model.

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
		o.Append(summaries, o.concat(name, o.text(": "), o.orText(description, "No description")))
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
	o.add(o.text(""), o.text(name), o.orText(description, fallback[kind]), []string{kind})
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
	description = o.trimEnd(description, ".")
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
	most := o.orText(o.field(o.agent, "max_iterations"), "unlimited")
	return o.concat(all, o.text(" in a loop (max "), most, o.text(" iterations)."))
}

// sentence joins the items of a list, with one text before the first, one before the last, and one before the others.
func (s site) sentence(op string, list *term.Object, first, middle, last string) value {
	return s.of(s.lift(op, s.span, list.Term(), func(list *term.Term) *term.Term {
		items, isCertain := s.Exactly(list)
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
