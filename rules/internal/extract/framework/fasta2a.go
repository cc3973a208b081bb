package framework

import (
	"slices"
	"strings"

	"cardscan/rules/internal/extract/eval"
	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/sdk"
	"cardscan/rules/internal/extract/term"
)

// FastA2A, and pydantic-ai, which serves an agent with it.

func callFastA2A(s site, symbol string, c *eval.Call) *term.Term {
	switch name := ir.LastSegment(symbol); {
	case !isDirect(name, c):
	case name == "Agent":
		return s.construct(symbol, c, "model").Term()
	case name == "FastA2A":
		return serveFastA2A(s, term.Absent(s.span), c)
	case name == "agent_to_a2a" && c.Named(0, "agent").Value != nil:
		return serveFastA2A(s, c.Named(0, "agent").Value, c)
	case name == "Skill" && len(c.Args) == 0: // a dict with no defaults
		return s.construct("a2a.types."+sdk.Skill, c, "").Term()
	}
	return nil
}

const pydanticAI = "pydantic_ai"

// isPydanticAgent reports whether the receiver of to_a2a is an agent of that library. Where its type is not known,
// the imports of the file tell.
func isPydanticAgent(h *Host, agent *term.Term) bool {
	return isFromPydanticAI(agent) ||
		agent.IsOperation() && agent.Symbol() == "" && strings.Contains(h.Machine.File().Source.Text, pydanticAI)
}

func isFromPydanticAI(value *term.Term) (isFrom bool) {
	walk(value, func(t *term.Term) bool {
		isFrom = isFrom || slices.ContainsFunc(append(slices.Clip(typesOf(t)), t.Symbol()), func(symbol string) bool {
			return strings.HasPrefix(symbol, pydanticAI+".")
		})
		return t.IsOperation()
	})
	return isFrom
}

// serveFastA2A makes the app. The agent is absent if there is none.
func serveFastA2A(s site, agent *term.Term, c *eval.Call) *term.Term {
	app := s.construct("fasta2a.FastA2A", c, "").Term()
	for _, attribute := range []value{
		keyed("name", s.or(s.field(app, "name"), s.orText(nameOfAgent(s, agent), "My Agent"))),
		keyed("url", s.orDefault(s.field(app, "url"), s.text("http://localhost:8000"))),
		keyed("version", s.orDefault(s.field(app, "version"), s.text("1.0.0"))),
		keyed("skills", s.or(s.field(app, "skills"), s.list())),
	} {
		s.Set(app.Object, attribute)
	}
	s.Later(func() { s.host.Serve(deriveFastA2A(s, app), sdk.Public, "FastA2A", c) }) // at the first request
	return app
}

// nameOfAgent also knows Agent[Deps, Output](name=...), which is a call of an unknown value.
func nameOfAgent(s site, agent *term.Term) value {
	if agent.Op != term.OpCall || agent.Args[0].Symbol() != "" || !isFromPydanticAI(agent.Args[0]) {
		return s.field(agent, "name")
	}
	for _, arg := range agent.Args {
		if arg.Op == term.OpKeyword && arg.Literal == "name" {
			return s.of(arg.Args[0])
		}
	}
	return s.absent()
}

func deriveFastA2A(s site, app *term.Term) *term.Term {
	d := s.derive("FastA2A", "pass the address that clients call as url=; FastA2A never learns the real one")
	skills := s.field(app, "skills")
	s.eachItem(skills, func(skill value) {
		if skill.IsSpread = skill.Value.IsOperation(); skill.Value.Kind == term.Map && skill.Value.Object.Type == "" {
			skill.Value = s.Copy(skill.Value.Object, skill.Value.Object.Site).Term()
			skill.Value.Object.Type = "a2a.types." + sdk.Skill // so that its keys are served in camel case
		}
		s.Append(d.skills, skill)
	})
	for _, list := range skills.Value.Options() {
		if list.Value.Object != nil {
			d.skills.Changes = append(d.skills.Changes, list.Value.Object.Changes...)
		}
	}
	release := s.release("fasta2a")
	protocol, streaming := s.text("0.3.0"), s.flag(false)
	if !release.mayBeFrom("0.6") {
		protocol = s.text("0.2.5")
	} else if release.mayBeBelow("0.6") {
		protocol = s.byRelease()
	}
	mayBeModern := release.mayBeFrom("0.7") // the first release with the shape of 1.0 is not known
	if mayBeModern {
		streaming = s.byRelease()
	}
	capabilities := s.model("", keyed("streaming", streaming), keyed("pushNotifications", implied(s.flag(false))),
		keyed("stateTransitionHistory", implied(s.flag(false))), keyed("extensions", givenOnly(s, app, "extensions")))
	return d.card("", []value{
		keyed("name", s.field(app, "name")),
		keyed("description", s.orText(s.field(app, "description"), "An AI agent exposed as an A2A agent.")),
		keyed("version", s.field(app, "version")),
	}, d.endpoint(s.field(app, "url"), shape{true, mayBeModern}, keyed("protocolVersion", protocol)),
		d.modes("application/json"), []value{
			keyed("capabilities", capabilities),
			keyed("skills", value{Value: d.skills.Term(), Expr: skills.Expr}),
			keyed("provider", givenOnly(s, app, "provider")),
			keyed("securitySchemes", givenOnly(s, app, "security_schemes")),
			keyed("securityRequirements", givenOnly(s, app, "security_requirements")),
		})
}

// givenOnly returns an argument, which is absent where it is None.
func givenOnly(s site, args *term.Term, name string) value {
	return s.or(s.field(args, name), s.absent())
}
