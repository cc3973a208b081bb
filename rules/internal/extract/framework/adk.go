package framework

import (
	"slices"
	"strings"

	"cardscan/rules/internal/extract/eval"
	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/sdk"
	"cardscan/rules/internal/extract/term"
)

// Google's Agent Development Kit for Python.

const (
	adkModule  = "google.adk."
	adkPackage = "google-adk"
)

// The kinds of agent, as the tags of their skills name them.
const (
	llmAgent        = "llm"
	sequentialAgent = "sequential_workflow"
	parallelAgent   = "parallel_workflow"
	loopAgent       = "loop_workflow"
	graphAgent      = "graph_workflow"
	customAgent     = "custom_agent"
)

func adkKindOf(symbol string) string {
	if !strings.HasPrefix(symbol, adkModule) {
		return ""
	}
	return map[string]string{
		"Agent": llmAgent, "LlmAgent": llmAgent,
		"SequentialAgent": sequentialAgent, "ParallelAgent": parallelAgent, "LoopAgent": loopAgent, "Workflow": graphAgent,
		"BaseAgent": customAgent, "RemoteA2aAgent": customAgent, "LangGraphAgent": customAgent,
	}[ir.LastSegment(symbol)]
}

// adkKind returns the kind of an agent, or "" for any other value.
func adkKind(agent *term.Term) string {
	for _, symbol := range typesOf(agent) {
		if kind := adkKindOf(symbol); kind != "" {
			return kind
		}
	}
	return ""
}

func callADK(s site, symbol string, c *eval.Call) *term.Term {
	switch name := ir.LastSegment(symbol); {
	case name == "to_a2a":
		return serveADK(s, s.construct(symbol, c, "agent").Term(), c)
	case !isDirect(name, c):
	case adkKindOf(symbol) != "":
		return newADKAgent(s, symbol, c)
	case name == "AgentCardBuilder":
		return newADKBuilder(s, s.construct(symbol, c, "").Term())
	case name == "from_config": // the files that it names in turn are not followed
		return s.Operation(term.OpUnreadable, "the agent's YAML config", c.Node.Span, s.Inputs(c)...)
	default:
		return newADKTool(s, symbol, c)
	}
	return nil
}

func newADKAgent(s site, symbol string, c *eval.Call) *term.Term {
	agent := s.construct(symbol, c, "name agent_card").Term()
	for _, key := range []string{"tools", "sub_agents"} { // it keeps a list of its own
		items := s.orDefault(s.field(agent, key), s.list())
		items.Value = s.NewList(c.Node, s.Items(items.Value)).Term()
		s.Set(agent.Object, keyed(key, items))
	}
	return agent
}

func cloneADKAgent(h *Host, c *eval.Call) *term.Term {
	m := h.Machine
	clone := m.Clone(c.Receiver, c.Node, func(t *term.Term) bool { return t == c.Receiver || t.Kind == term.List })
	if update := c.Named(0, "update"); update.Value != nil {
		m.Update(clone.Object, update.Value, update.Expr, false)
	}
	return clone
}

// serveADK is to_a2a, which makes its card when the app starts.
func serveADK(s site, args *term.Term, c *eval.Call) *term.Term {
	const server = "to_a2a"
	s.host.servers[c] = true
	supplied := s.field(args, "agent_card")
	if args.Object.Find("agent_card") < 0 && supplied.Value.IsOperation() { // among options that are not known
		supplied = s.absent()
	}
	url := s.concat(
		s.orDefault(s.field(args, "protocol"), s.text("http")), s.text("://"),
		s.orDefault(s.field(args, "host"), s.text("localhost")), s.text(":"),
		s.orDefault(s.field(args, "port"), s.text("8000")))
	s.Branch(s.isFilled(supplied), func() {
		s.Each(supplied.Value, func(card *term.Term) {
			if card.Kind == term.String || card.Op == term.OpSetting {
				card = eval.ParseData(s.Machine, "json", s.primitive("read", s.of(card)).Value, c.Node)
			}
			s.host.Serve(card, sdk.Public, server, c)
		})
	}, func() {
		s.Later(func() {
			const remedy = "give to_a2a the host=, port= and protocol= that clients call; they only go into the card"
			s.host.Serve(deriveADK(s, args, url, remedy), sdk.Public, server, c)
		})
	})
	return s.Operation("server", server, c.Node.Span)
}

func newADKBuilder(s site, builder *term.Term) *term.Term {
	s.host.parts[builder.Object] = part{call: func(method string, _ *eval.Call) *term.Term {
		if method != "build" {
			return nil
		}
		url := s.trimEnd(s.orText(s.field(builder, "rpc_url"), "http://localhost:80/a2a"), "/")
		return deriveADK(s, builder, url, "give AgentCardBuilder the rpc_url= that clients call")
	}}
	return builder
}

// deriveADK makes a card for each agent that the arguments may hold.
func deriveADK(s site, args *term.Term, url value, remedy string) *term.Term {
	adk, a2a := s.release(adkPackage), s.release("a2a-sdk")
	generations := shape{a2a.mayBeBelow("1") || !adk.mayBeFrom("2.5"), a2a.mayBeFrom("1") && adk.mayBeFrom("2.5")}
	agents := s.field(args, "agent")
	return s.Apply(agents.Value, func(agent *term.Term) *term.Term {
		if agent.Kind == term.Null {
			return nil
		}
		d := s.derive("ADK", remedy)
		addADKAgent(d, value{Value: agent, Expr: agents.Expr}, false)
		members := slices.Concat([]value{
			keyed("name", s.field(agent, "name")),
			keyed("description", s.orText(s.field(agent, "description"), "An ADK Agent")),
			keyed("version", s.orText(s.field(args, "agent_version"), "0.0.1")),
		}, d.endpoint(url, generations,
			keyed("protocolVersion", implied(s.text("0.3.0"))), keyed("preferredTransport", implied(s.text("JSONRPC"))),
			keyed("supportsAuthenticatedExtendedCard", implied(s.flag(false))),
		), d.modes("text/plain"), []value{
			keyed("capabilities", s.or(s.field(args, "capabilities"), defaultCapabilities(s, adk))),
			keyed("provider", s.field(args, "provider")), keyed("securitySchemes", s.field(args, "security_schemes")),
			keyed("skills", s.of(d.skills.Term())),
		})
		if adk.mayBeFrom("2.5") {
			members = append(members, keyed("documentationUrl", s.field(args, "doc_url")))
		}
		if security := args.Object.Get("default_skill_security"); security != nil {
			s.Note(d.skills, term.Change{What: security, Expr: s.node})
		}
		return d.card(sdk.Card, members)
	})
}

func defaultCapabilities(s site, adk release) value {
	const model = "AgentCapabilities"
	switch {
	case !adk.mayBeFrom("2.5"):
		return s.model(model)
	case !adk.mayBeBelow("2.5") && !adk.mayBeFrom("2.6"):
		return s.model(model, keyed("streaming", s.flag(false)), keyed("pushNotifications", s.flag(false)))
	}
	return s.model(model, keyed("streaming", s.byRelease()))
}
