package sdk

import (
	"slices"
	"strings"

	"cardscan/rules/internal/extract/eval"
	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/term"
)

// What a program's own route returns at a well-known path is a card.

// IsCardPath reports whether a text is the path of a route for a card.
func IsCardPath(text string) bool {
	const longest = 120
	return len(text) <= longest && !ir.ContainsAny(text, "://", "\n") &&
		ir.ContainsAny(text, ".well-known/agent.json", ".well-known/agent-card.json") ||
		text == "/agent-card.json" || text == "/agent.json"
}

// isRouteMethod reports whether an annotation, or the path of its file, makes a function the route for a card.
func isRouteMethod(function *ir.Node) bool {
	isFileRoute := function.Name == "GET" && IsCardPath(function.Span.File.Path)
	return isFileRoute || slices.ContainsFunc(function.Annotations, func(annotation ir.Span) bool {
		return IsCardPath(annotation.Text())
	})
}

// Escaped looks for the handler of a route, and for what such a handler sends.
func (h *Host) Escaped(_ string, c *eval.Call) {
	m := h.Machine
	args := term.Values(slices.Concat(c.Args, c.Keywords))
	if h.replies != nil {
		*h.replies = append(*h.replies, args...)
	}
	var path string
	var handler *eval.Closure
	for _, arg := range args {
		sources(arg, func(t *term.Term) bool {
			if closure, isClosure := t.Code.(*eval.Closure); isClosure && path != "" {
				handler = closure // the last one; those before it are middleware
			}
			for _, piece := range t.Pieces {
				if path == "" && IsCardPath(piece.Text) {
					path = piece.Text
				}
			}
			return t.Op == term.OpCall && len(t.Args) == 2 || t.Cases != nil || t.HasHoles()
		})
	}
	if handler != nil {
		handler.IsCalled = true
		h.Routes = append(h.Routes, path)
		m.Later(func() { h.handle(handler.Handle, c) })
	}
}

// Entered looks at what a framework gets from a function that an annotation marks.
func (h *Host) Entered(function *eval.Closure, run func() *term.Term) {
	has := func(names ...string) bool {
		return slices.ContainsFunc(function.Node.Annotations, func(annotation ir.Span) bool {
			return ir.ContainsAny(annotation.Text(), names...)
		})
	}
	switch {
	case isRouteMethod(function.Node):
		h.handle(run, &eval.Call{Node: function.Node})
	case has("@PublicAgentCard"):
		h.Serve(run(), Public, "PublicAgentCard", nil)
	case has("@ExtendedAgentCard"):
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
				isFile = isFile || strings.HasSuffix(text, ".json") && !IsCardPath(text) ||
					t.Span.File != nil && strings.HasSuffix(t.Span.File.Path, ".json")
				isCard := t.Kind == term.Map && t.Object.Class == nil &&
					Field(t.Object, "name") != nil && len(t.Object.Entries) > 2 ||
					t.Kind == term.Map &&
						(ModelOf(t.Object) == Card || Field(t.Object, "skills") != nil && t.Object.IsStruct)
				isNew := !slices.ContainsFunc(h.Servings[before:], func(s Serving) bool { return s.Card == t.Object })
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
