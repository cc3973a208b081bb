package framework

import (
	"slices"

	"cardscan/rules/internal/extract/eval"
	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/sdk"
	"cardscan/rules/internal/extract/term"
)

// derivation is the making of one card.
type derivation struct {
	site
	framework     string
	addressRemedy string
	skills        *term.Object

	prompts                 []prompt
	promptTexts, otherTexts []ir.Span
}

// prompt is the argument that gives an instruction which is published.
type prompt struct {
	argument ir.Span
	message  string
}

func (s site) derive(framework, addressRemedy string) *derivation {
	return &derivation{site: s, framework: framework, addressRemedy: addressRemedy, skills: s.NewList(s.node, nil)}
}

// card makes the card, of the SDK's type unless the model is "".
func (d *derivation) card(model string, members ...[]value) *term.Term {
	card := d.model(model, slices.Concat(members...)...).Value
	term.Watch(card)
	d.host.derived[card.Object] = d
	return card
}

// shape says which generations a card may be of, by the releases that the project allows.
type shape struct{ mayBeLegacy, mayBeModern bool }

// endpoint returns the members that give a card's address. Where either shape may be served, only the address is known.
func (d *derivation) endpoint(url value, shape shape, legacy ...value) []value {
	if !shape.mayBeLegacy && shape.mayBeModern {
		only := d.model("AgentInterface",
			keyed("url", url), keyed("protocolBinding", d.text("JSONRPC")), keyed("protocolVersion", d.text("1.0")))
		return []value{keyed("supportedInterfaces", d.list(only))}
	}
	members := append([]value{keyed("url", url)}, legacy...)
	if shape.mayBeModern {
		members = append(members, keyed("supportedInterfaces", d.byRelease()))
	}
	return members
}

// byRelease is a value that differs between the releases which the project allows.
func (s site) byRelease() value {
	return value{Value: s.unknown("release").Value, Expr: &ir.Node{Op: ir.Name, Name: "depends_on_release", Span: s.span}}
}

func (d *derivation) modes(mode string) []value {
	return []value{
		keyed("defaultInputModes", implied(d.list(d.text(mode)))), keyed("defaultOutputModes", implied(d.list(d.text(mode)))),
	}
}

// addSkill adds a skill on the present path.
func (d *derivation) addSkill(id, name, description, tags value, more ...value) *term.Object {
	members := []value{keyed("id", id), keyed("name", name), keyed("description", description), keyed("tags", tags)}
	skill := d.model(sdk.Skill, append(members, more...)...)
	skill.Value.Object.Consumed = true // it is no skill that its file declares
	d.Append(d.skills, skill)
	return skill.Value.Object
}

// addUnknownSkills adds those that come from something which is not known. The docstrings of the functions in it may
// be their descriptions; other text, such as the address and the key of an MCP server, is not published.
func (d *derivation) addUnknownSkills(source value, more ...*term.Term) {
	inputs := []*term.Term{d.unknown("skills", append(more, source.Value)...).Value}
	walk(source.Value, func(t *term.Term) bool {
		if _, isFunction := t.Code.(*eval.Closure); isFunction && t.Span != (ir.Span{}) {
			inputs = append(inputs, d.Attr(t, "__doc__", d.node))
		}
		return t.Kind != term.Map && t.Op != term.OpMember && t.Op != term.OpMethod
	})
	d.Append(d.skills, value{
		Value: d.Operation("skills", "", source.Value.Span, inputs...), Expr: source.Expr, IsSpread: true,
	})
}

// nameAndDoc returns what a library reads from a function.
func (s site) nameAndDoc(function value) (name, doc value) {
	name, doc = function, function
	name.Value, doc.Value = s.Attr(function.Value, "__name__", s.node), s.Attr(function.Value, "__doc__", s.node)
	return name, s.primitive("clean doc", doc)
}

// noteDecorators pins the decorators of other libraries with the skill of a function, since they may rename it.
func (d *derivation) noteDecorators(skill *term.Object, function *term.Term, isKnown func(eval.Decorator) bool) {
	if closure, isClosure := function.Code.(*eval.Closure); isClosure {
		for _, decorator := range closure.Decorators {
			if isKnown == nil || !isKnown(decorator) {
				d.Note(skill, term.Change{What: decorator.Value, Expr: decorator.Call.Node})
			}
		}
	}
}

// noteHandling pins the code that is not followed, and that gets an agent with no use for a result: it may be there to
// change the agent. The agent itself is left out, or else the code of every tool would be pinned.
func (d *derivation) noteHandling(agent *term.Term) {
	if agent.Object == nil {
		return
	}
	for _, change := range agent.Object.Changes {
		if change.Expr == nil || !isForEffect(change) || change.What.Op != term.OpCall && !change.Writes {
			continue
		}
		var inputs []*term.Term
		for _, arg := range change.What.Args {
			if arg.Object != agent.Object && (arg.Op != term.OpKeyword || arg.Args[0].Object != agent.Object) {
				inputs = append(inputs, arg)
			}
		}
		what := d.unknown(change.What.Literal, inputs...).Value
		what.Span = change.What.Span
		d.Branch(change.When, func() { d.Note(d.skills, term.Change{What: what, Expr: change.Expr}) }, nil)
	}
}

// isForEffect reports whether code is a statement, or a call of a library's function whose result is only given a name.
// A class is not meant to change what it gets, and its instance is often there for other files.
func isForEffect(change term.Change) bool {
	holder := change.Expr.Parent
	for holder != nil && holder.Op == ir.Cast {
		holder = holder.Parent
	}
	if holder == nil || holder.Op != ir.Assign || !holder.IsStatement() || change.What.Op != term.OpCall {
		return change.Expr.IsStatement()
	}
	function := ir.LastSegment(change.What.Args[0].Symbol())
	return function != "" && !ir.IsCapitalized(function) && isUnused(holder.Kids[0])
}

func isUnused(target *ir.Node) bool {
	if target.Op == ir.List || target.Op == ir.Spread {
		return all(target.Kids, isUnused)
	}
	return target.Variable != nil && !target.Variable.IsUsed
}
