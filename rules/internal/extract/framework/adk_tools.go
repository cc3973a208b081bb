package framework

import (
	"strings"

	"cardscan/rules/internal/extract/eval"
	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/term"
)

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
		name, description = s.field(agent, "name"), s.orText(s.field(agent, "description"), "")
	default:
		return nil
	}
	s.Set(tool, keyed("name", name))
	s.Set(tool, keyed("description", description))
	return tool.Term()
}

func (s site) describeFunction(function value) (name, description value) {
	name, description = s.nameAndDoc(function)
	return name, s.orText(description, "Call self as a function.")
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
		name, description = o.field(t, "name"), o.orText(o.field(t, "description"), "")
		t = o.field(t, "func").Value
	default:
		o.addUnknownSkills(tool, o.name.Value)
		return
	}
	o.otherTexts = append(o.otherTexts, o.placesOfText(description.Value)...)
	o.noteDecorators(o.add(o.concat(o.text("-"), name), name, description, []string{llmAgent, "tools"}), t, nil)
}
