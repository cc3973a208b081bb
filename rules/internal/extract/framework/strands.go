package framework

import (
	"slices"
	"strings"

	"cardscan/rules/internal/extract/eval"
	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/logic"
	"cardscan/rules/internal/extract/sdk"
	"cardscan/rules/internal/extract/term"
)

// Strands Agents for Python.

const (
	strandsPackage = "strands-agents"
	strandsTool    = "strands.AgentTool" // the type of a tool that has its name and description
)

func callStrands(s site, symbol string, c *eval.Call) *term.Term {
	switch name := ir.LastSegment(symbol); {
	case !isDirect(name, c):
	case name == "Agent":
		agent := s.construct(symbol, c, "model messages tools")
		given := s.field(agent.Term(), "tools")
		tools := s.NewList(c.Node, s.Items(given.Value))
		s.Set(agent, value{Key: "tools", Value: tools.Term(), Expr: given.Expr})
		s.host.parts[agent] = strandsAgent{s, agent, tools}.part()
		return agent.Term()
	case name == "tool" && c.Arg(0) != nil:
		return newStrandsTool(s, c.Args[0], c)
	case name == "A2AServer":
		return newStrandsServer(s, s.construct(symbol, c, "agent"), c)
	}
	return nil
}

// strandsAgent is an agent, and also stands for its registry of tools.
type strandsAgent struct {
	site
	agent, tools *term.Object
}

func (a strandsAgent) part() part { return part{a.call, a.member} }

func (a strandsAgent) member(name string) *term.Term {
	if name != "tool_registry" {
		return nil
	}
	registry := a.Construct("strands.ToolRegistry", &eval.Call{Node: a.node})
	a.host.parts[registry] = a.part()
	return registry.Term()
}

func (a strandsAgent) call(method string, c *eval.Call) *term.Term {
	switch {
	case method == "as_tool":
		tool := a.construct(strandsTool, c, "")
		for _, key := range []string{"name", "description"} {
			a.Set(tool, keyed(key, a.or(a.field(tool.Term(), key), a.field(a.agent.Term(), key))))
		}
		return tool.Term()
	case c.Receiver.Object == a.agent || strings.HasPrefix(method, "get_"):
		return nil
	case ir.Listed(method, "process_tools register_tool register_dynamic_tool") && len(c.Args) == 1:
		a.Append(a.tools, c.Args[0])
	default:
		a.Widen(a.tools, a.Operation(term.OpMethod, method, c.Node.Span, a.Inputs(c)...), c.Node)
	}
	return a.Operation("tool names", "", c.Node.Span)
}

// strandsServer is an A2AServer. Its object has the attributes from which the card is made, which code may change.
type strandsServer struct {
	site
	object       *term.Object
	hasPublicURL logic.Cond
	// A program may take the card, and serve that in its own way.
	isCardTaken, isStarted bool
}

func newStrandsServer(s site, object *term.Object, c *eval.Call) *term.Term {
	self := object.Term()
	server := &strandsServer{site: s, object: object, hasPublicURL: s.isFilled(s.field(self, "http_url"))}
	s.host.parts[object] = part{server.call, server.member}
	if factory := object.Get("agent_factory"); factory != nil && object.Get("agent") == nil {
		s.Set(object, keyed("agent", s.of(s.CallValue(factory, c.With(s.Operation(term.OpParameter, "context", s.span))))))
	}
	agent, defaultHost := s.field(self, "agent").Value, "127.0.0.1"
	if !s.release(strandsPackage).mayBeFrom("1.4") {
		defaultHost = "0.0.0.0"
	}
	s.Set(object, keyed("host", s.orDefault(s.field(self, "host"), s.text(defaultHost))))
	s.Set(object, keyed("port", s.orDefault(s.field(self, "port"), s.of(term.Integer(9000, s.span)))))
	publicURL := s.absent()
	s.Branch(server.hasPublicURL, func() {
		publicURL = s.concat(s.trimEnd(s.field(self, "http_url"), "/"), s.text("/"))
	}, nil)
	for _, attribute := range []value{
		keyed("http_url", s.choose(server.hasPublicURL, publicURL, server.listenURL())),
		keyed("name", s.orText(s.field(agent, "name"), "Strands Agents")),
		keyed("description", s.orText(s.field(agent, "description"), "")),
		keyed("version", s.orDefault(s.field(self, "version"), s.text("0.0.1"))),
		keyed("agent_skills", s.field(self, "skills")),
		keyed("capabilities", s.model("AgentCapabilities", keyed("streaming", s.flag(true)))),
	} {
		if !attribute.Value.Undefined {
			s.Set(object, attribute)
		}
	}
	s.Later(func() {
		if server.isStarted || !server.isCardTaken {
			s.host.Serve(server.card(), sdk.Public, "A2AServer", c)
		}
	})
	return self
}

func (s *strandsServer) listenURL() value {
	self := s.object.Term()
	return s.concat(s.text("http://"), s.field(self, "host"), s.text(":"), s.field(self, "port"), s.text("/"))
}

func (s *strandsServer) member(name string) *term.Term {
	switch name {
	case "public_agent_card":
		s.isCardTaken = true
		return s.card()
	case "agent_skills":
		return s.skills().skills.Term()
	}
	return nil
}

func (s *strandsServer) call(method string, c *eval.Call) *term.Term {
	if !ir.Listed(method, "serve to_starlette_app to_fastapi_app") {
		return nil
	}
	s.isStarted = true
	if method == "serve" && (c.Keyword("host") != nil || c.Keyword("port") != nil || len(c.Rest) > 0) {
		args := s.construct("strands.serve", c, "app_type").Term()
		s.Branch(s.And(s.Not(s.hasPublicURL), s.isFrom(strandsPackage, "1.25")), func() {
			for _, key := range []string{"host", "port"} {
				s.Set(s.object, keyed(key, s.or(s.field(args, key), s.field(s.object.Term(), key))))
			}
			s.Set(s.object, keyed("http_url", s.listenURL()))
		}, nil)
	}
	return s.Operation("server", method, c.Node.Span)
}

func (s *strandsServer) card() *term.Term {
	self := s.object.Term()
	d, given := s.skills(), s.field(self, "agent_skills")
	isGiven := s.Where(given.Value, func(t *term.Term) logic.Cond { return term.Constant(t.Kind != term.Null) })
	return d.card(sdk.Card, []value{
		keyed("name", s.field(self, "name")), keyed("description", s.field(self, "description")),
		keyed("url", s.field(self, "http_url")), keyed("version", s.field(self, "version")),
		keyed("protocolVersion", implied(s.text("0.3.0"))), keyed("preferredTransport", implied(s.text("JSONRPC"))),
		keyed("capabilities", s.field(self, "capabilities")),
	}, d.modes("text"), []value{keyed("skills", s.choose(isGiven, given, s.of(d.skills.Term())))})
}

// skills starts a card with the skills of the agent's tools.
func (s *strandsServer) skills() *derivation {
	d := s.derive("Strands", "give A2AServer the http_url= that clients call; host= and port= are where it listens")
	agents := s.field(s.object.Term(), "agent")
	s.Each(agents.Value, func(agent *term.Term) {
		if !isStrandsAgent(agent) {
			d.addUnknownSkills(value{Value: agent, Expr: agents.Expr})
			return
		}
		d.noteHandling(agent)
		s.eachItem(s.field(agent, "tools"), func(tool value) { addStrandsTool(d, tool, 0) })
		s.Branch(s.isFilled(s.field(agent, "load_tools_from_directory")), func() {
			files := s.concat(s.text("tools/"), s.unknown("file"), s.text(".py"))
			d.addUnknownSkills(s.primitive("read", files))
		}, nil)
		if plugins := s.field(agent, "plugins"); !plugins.Value.IsEmpty() { // each may bring tools
			d.addUnknownSkills(plugins)
		}
	})
	return d
}

func isStrandsAgent(t *term.Term) bool {
	return slices.ContainsFunc(typesOf(t), func(symbol string) bool {
		return strings.HasPrefix(symbol, "strands.") && strings.HasSuffix(symbol, ".Agent")
	})
}

func isToolDecorator(decorator eval.Decorator) bool {
	return strings.HasPrefix(decorator.Name, "strands.") && strings.HasSuffix(decorator.Name, ".tool")
}

// toolDecorator returns the @tool of a function, or nil.
func toolDecorator(t *term.Term) *eval.Call {
	if function, isFunction := t.Code.(*eval.Closure); isFunction {
		if at := slices.IndexFunc(function.Decorators, isToolDecorator); at >= 0 {
			return function.Decorators[at].Call
		}
	}
	return nil
}

func addStrandsTool(d *derivation, tool value, depth int) {
	const maxDepth = 8
	t := tool.Value
	add := func(spec *term.Term) {
		name := d.field(spec, "name")
		skill := d.addSkill(name, name, d.or(d.field(spec, "description"), d.unknown("description")), implied(d.list()))
		d.noteDecorators(skill, t, isToolDecorator)
	}
	function, isFunction := t.Code.(*eval.Closure)
	module, isModule := t.Code.(*eval.Module)
	switch path, isText := t.KnownText(); {
	case depth == maxDepth:
		d.addUnknownSkills(tool)
	case t.Kind == term.List:
		d.eachItem(tool, func(inner value) { addStrandsTool(d, inner, depth+1) })
	case toolDecorator(t) != nil:
		add(newStrandsTool(d.site, tool, toolDecorator(t)))
	case isFunction && len(function.Decorators) == 0: // Strands only warns of it
	case t.Kind == term.Map && t.Object.Type == strandsTool, isStrandsAgent(t) && t.Object.Get("name") != nil:
		add(t)
	case isModule && module.Get("TOOL_SPEC", d.node) != nil:
		add(module.Get("TOOL_SPEC", d.node))
	case isModule:
		for _, member := range module.Members() {
			if toolDecorator(member.Value) != nil {
				addStrandsTool(d, value{Value: member.Value, Expr: tool.Expr}, depth+1)
			}
		}
	case isText && strings.HasSuffix(path, ".py"):
		d.addUnknownSkills(tool, d.primitive("read", tool).Value)
	case isText:
		name, member, _ := strings.Cut(path, ":")
		addStrandsTool(d, value{Value: eval.Import(d.Machine, name, member, d.node), Expr: tool.Expr}, depth+1)
	default:
		d.addUnknownSkills(tool)
	}
}

// newStrandsTool makes the tool of a function, with the arguments of @tool.
func newStrandsTool(s site, function value, c *eval.Call) *term.Term {
	tool := s.construct(strandsTool, c, "")
	name, doc := s.nameAndDoc(function)
	if s.release(strandsPackage).mayBeFrom("1.16") {
		doc.Value = s.Apply(doc.Value, func(doc *term.Term) *term.Term {
			return s.lift("without arguments", doc.Span, doc, s.withoutArguments)
		})
	}
	s.Set(tool, keyed("description", s.or(s.field(tool.Term(), "description"), s.or(doc, name))))
	s.Set(tool, keyed("name", s.or(s.field(tool.Term(), "name"), name)))
	return tool.Term()
}

// withoutArguments drops the section of a docstring that describes them. It returns nil if the text is not known.
func (s site) withoutArguments(doc *term.Term) *term.Term {
	text, isKnown := doc.KnownText()
	if doc.Kind == term.Null {
		return doc
	} else if !isKnown {
		return nil
	}
	var kept []value
	offset, isDropped := 0, false
	for line := range strings.Lines(text) {
		switch heading, _, isHeading := strings.Cut(strings.ToLower(strings.TrimSpace(line)), ":"); {
		case !isHeading:
		case ir.Listed(heading, "args arguments parameters param params"):
			isDropped = true
		case heading == "see also", ir.Listed(heading,
			"returns return yields yield raises raise except exceptions examples example note notes seealso references ref"):
			isDropped = false
		}
		if s.Steps += 1 + len(doc.Pieces)/8; !isDropped && !s.Exhausted() {
			kept = append(kept, s.of(doc.Part(offset, offset+len(line))))
		}
		offset += len(line)
	}
	return s.primitive("trim", s.of(s.Concat(doc.Span, kept))).Value
}
