package sdk

import (
	"slices"
	"strings"

	"cardscan/rules/internal/extract/eval"
	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/term"
)

// What a program's own route returns at a well-known path is a card.

// isCardPath reports whether a text is the path of a route for a card.
func isCardPath(text string) bool {
	const longest = 120
	return len(text) <= longest && !ir.ContainsAny(text, "://", "\n") &&
		ir.ContainsAny(text, ".well-known/agent.json", ".well-known/agent-card.json") ||
		text == "/agent-card.json" || text == "/agent.json"
}

// IsAnnotated reports whether the text of one of a function's annotations holds one of some parts.
func IsAnnotated(function *ir.Node, parts ...string) bool {
	return slices.ContainsFunc(function.Annotations, func(n *ir.Node) bool {
		return ir.ContainsAny(n.Span.Text(), parts...)
	})
}

// isRouteMethod reports whether an annotation, or the path of its file, makes a function the route for a card.
func isRouteMethod(function *ir.Node) bool {
	return function.Name == "GET" && isCardPath(function.Span.File.Path) ||
		slices.ContainsFunc(function.Annotations, func(n *ir.Node) bool { return isCardPath(n.Span.Text()) })
}

// Escaped looks for the handler of a route, and for what such a handler sends.
func (h *Host) Escaped(name string, c *eval.Call) {
	m := h.Machine
	if strings.HasPrefix(name, "ListenAndServe") || strings.HasPrefix(c.Node.Span.Text(), "uvicorn.run(") {
		m.AwaitShutdown()
	}
	args := term.Values(slices.Concat(c.Args, c.Keywords))
	if h.replies != nil {
		*h.replies = append(*h.replies, args...)
	}
	hasPath := false
	var handler *eval.Closure
	for _, arg := range args {
		sources(arg, func(t *term.Term) bool {
			if closure, isClosure := t.Code.(*eval.Closure); isClosure && hasPath {
				handler = closure // the last one; those before it are middleware
			}
			hasPath = hasPath || slices.ContainsFunc(t.Pieces, func(piece term.Piece) bool { return isCardPath(piece.Text) })
			return t.Op == term.OpCall && len(t.Args) == 2 || t.Cases != nil || t.HasHoles()
		})
	}
	if handler != nil {
		handler.IsCalled = true
		m.Later(func() { h.handle(handler.Handle, c) })
	}
}

// Entered looks at what a framework gets from a function that an annotation marks.
func (h *Host) Entered(function *eval.Closure, run func() *term.Term) {
	switch {
	case isRouteMethod(function.Node):
		h.handle(run, &eval.Call{Node: function.Node})
	case IsAnnotated(function.Node, "@PublicAgentCard"):
		h.Serve(run(), Public, "PublicAgentCard", nil)
	case IsAnnotated(function.Node, "@ExtendedAgentCard"):
		h.Serve(run(), Extended, "ExtendedAgentCard", nil)
	default:
		run()
	}
}

func (h *Host) handle(run func() *term.Term, route *eval.Call) {
	m := h.Machine
	var replies []*term.Term
	outer := h.replies
	h.replies = &replies
	result := run()
	h.replies = outer
	before := len(h.Servings)
	isFile := false
	for _, reply := range append([]*term.Term{result}, replies...) {
		m.Each(reply, func(reply *term.Term) {
			sources(reply, func(t *term.Term) bool {
				text, _ := t.KnownText()
				isFile = isFile || strings.HasSuffix(text, ".json") && !isCardPath(text) ||
					t.Span.File != nil && strings.HasSuffix(t.Span.File.Path, ".json")
				o := t.Object
				isCard := t.Kind == term.Map && (o.Class == nil && Field(o, "name") != nil && len(o.Entries) > 2 ||
					ModelOf(o) == Card || Field(o, "skills") != nil && o.IsStruct)
				isNew := !slices.ContainsFunc(h.Servings[before:], func(s Serving) bool { return s.Card == o })
				if isCard && isNew {
					h.Serve(t, Public, "", route)
				}
				return !isCard
			})
		})
	}
	if len(h.Servings) == before && !isFile && !IsFromCaller(result) && !slices.ContainsFunc(replies, IsFromCaller) {
		h.Unread = append(h.Unread, route.Node)
	}
}
