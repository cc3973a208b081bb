package framework

import (
	"slices"
	"strings"

	"cardscan/rules/internal/extract/eval"
	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/sdk"
	"cardscan/rules/internal/extract/term"
)

// wiring is how a program puts its server together from the parts of an official SDK.
type wiring struct {
	calls       []*sdkCall
	makers      map[*term.Term]*sdkCall // by result
	isAtOldPath map[*eval.Call]bool
}

type sdkCall struct {
	*eval.Call
	symbol, name string
	result       *term.Term
}

func (w *wiring) note(symbol string, c *eval.Call, result *term.Term) {
	if result.IsOperation() {
		call := &sdkCall{c, symbol, ir.LastSegment(symbol), result}
		w.calls, w.makers[result] = append(w.calls, call), call
		w.notePath(c)
	}
}

const oldPath = ".well-known/agent.json"

// notePath notes a call that gets the old well-known path, and the servers that it gets with it.
func (w *wiring) notePath(c *eval.Call) {
	isOld := func(arg value) bool {
		text, _ := arg.Value.KnownText()
		return strings.TrimPrefix(strings.TrimPrefix(text, "GET "), "/") == oldPath
	}
	if !slices.ContainsFunc(c.Args, isOld) && !slices.ContainsFunc(c.Keywords, isOld) {
		return
	}
	w.isAtOldPath[c] = true
	for _, t := range append(term.Values(c.Args), c.Receiver) {
		if maker := w.makers[t]; maker != nil && (t != c.Receiver || c.Keyword("agent_card_url") != nil) {
			w.isAtOldPath[maker.Call] = true
		}
	}
}

// named returns the calls with one of some names.
func (w *wiring) named(names string) []*sdkCall {
	return slices.DeleteFunc(slices.Clone(w.calls), func(c *sdkCall) bool { return !ir.Listed(c.name, names) })
}

// argument returns one by position, by keyword, or by its name in an object of options; or nil.
func (c *sdkCall) argument(position int, name string) *term.Term {
	if options := c.Arg(0); len(c.Args) == 1 && options.Kind == term.Map && options.Object.Type == "" {
		if options.Object.Open {
			return options
		}
		return options.Object.Get(name)
	}
	return c.Named(position, name).Value
}

// lacks reports whether the call certainly does not get an argument, or gets it switched off.
func (c *sdkCall) lacks(position int, name string) bool {
	return len(c.Rest) == 0 && isOff(c.argument(position, name))
}

func isOff(t *term.Term) bool {
	return t == nil || !t.MayBe(func(t *term.Term) bool {
		if o := t.Object; o != nil && !o.Open && o.Type == "" && o.Get("enabled") != nil {
			return !isOff(o.Get("enabled"))
		}
		return t.Kind != term.Null && (t.Kind != term.Bool || t.Literal != "false")
	})
}

const requestHandlers = "DefaultRequestHandler DefaultRequestHandlerV2 LegacyRequestHandler NewHandler"

// handlersOf returns the handlers that answer the requests for a card. It returns nil unless all of them are the SDK's
// own, as it made them.
func handlersOf(h *Host, card Written) []*sdkCall {
	var results []*term.Term
	for _, serving := range card.Servings {
		switch {
		case serving.Role != sdk.Public || serving.Call == nil:
		case ir.Listed(serving.Server, "A2AStarletteApplication A2AFastAPIApplication A2ARESTFastAPIApplication"):
			results = append(results, serving.Call.Named(1, "http_handler").Value)
		case ir.Listed(serving.Server, "NewStaticAgentCardHandler NewAgentCardHandler"): // Go's handler gets no card
			for _, transport := range h.wiring.named("NewJSONRPCHandler NewRESTHandler") {
				results = append(results, transport.Arg(0))
			}
		}
	}
	for _, held := range h.Servings {
		for _, handler := range h.wiring.calls {
			if held.Role == sdk.Held && held.Call == handler.Call && card.Object.IsMadeFrom(held.Card) {
				results = append(results, handler.result)
			}
		}
	}
	var handlers []*sdkCall
	for _, result := range results {
		if result == nil {
			return nil
		}
		for _, option := range result.Options() {
			handler := h.wiring.makers[option.Value]
			if handler == nil || !ir.Listed(handler.name, requestHandlers) || !isDirect(handler.name, handler.Call) ||
				len(h.Machine.Stored(handler.result).Entries) > 0 {
				return nil
			}
			handlers = append(handlers, handler)
		}
	}
	return handlers
}

// lacksOption reports whether a handler of Go certainly gets no option whose name starts so.
func (w *wiring) lacksOption(handler *sdkCall, prefix string) bool {
	return len(handler.Rest) == 0 && len(handler.Args) > 0 &&
		!slices.ContainsFunc(handler.Args[1:], func(option value) bool {
			return w.makers[option.Value] == nil || strings.HasPrefix(w.makers[option.Value].name, prefix)
		})
}

// isOnlyUse reports whether a call makes a value for one argument, and it goes nowhere else.
func isOnlyUse(arg value) bool {
	if arg.Value.Op != term.OpCall || arg.Expr == nil {
		return false
	}
	variable := arg.Expr.Variable
	if arg.Expr.Op != ir.Name || variable == nil {
		return arg.Expr.Span == arg.Value.Span
	}
	uses, isMadeHere := 0, false
	file := arg.Expr
	for file.Parent != nil {
		file = file.Parent
	}
	file.Walk(func(n *ir.Node) bool {
		if n.Variable == variable && n != arg.Expr {
			uses++
			isMadeHere = n.Parent.Op == ir.Assign && n.Parent.Last().Uncast().Span == arg.Value.Span
		}
		return true
	})
	return uses == 1 && isMadeHere
}

// namesNewPath reports whether any code of the program names the path that 0.3 brought, and so may serve it.
func namesNewPath(h *Host) (found bool) {
	const file = "agent-card"
	for _, source := range h.Machine.Files {
		source.Body.Walk(func(n *ir.Node) bool {
			found = found || n.Op == ir.String && strings.Contains(n.Text(), file) || sdk.IsAnnotated(n, file) ||
				ir.Listed(n.LastName(), "AGENT_CARD_PATH AGENT_CARD_WELL_KNOWN_PATH WellKnownAgentCardPath")
			return !found
		})
	}
	return found
}
