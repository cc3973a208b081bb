// Package framework is what agent frameworks and hosts do with cards. It derives the card that a framework makes of an
// agent, as terms, so that it is judged and pinned like a written one. It also finds the claims that a server's code
// does not keep.
package framework

import (
	"strings"

	"cardscan/rules/internal/extract/eval"
	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/sdk"
	"cardscan/rules/internal/extract/term"
)

// Host adds the frameworks to the host of the SDKs.
type Host struct {
	*sdk.Host

	servers  map[*eval.Call]bool          // the calls of frameworks and hosts that may be given a card
	derived  map[*term.Object]*derivation // by card
	parts    map[*term.Object]part
	releases map[releaseKey]release
	wiring   wiring
}

// part is an object of a framework that does more than hold its arguments.
type part interface {
	// call and member return nil for a name that they do not know.
	call(method string, c *eval.Call) *term.Term
	member(name string) *term.Term
}

// NewHost returns a host that wraps another.
func NewHost(sdks *sdk.Host) *Host {
	return &Host{
		Host: sdks, servers: map[*eval.Call]bool{}, derived: map[*term.Object]*derivation{},
		parts: map[*term.Object]part{}, releases: map[releaseKey]release{},
		wiring: wiring{makers: map[*term.Term]*sdkCall{}, isAtOldPath: map[*eval.Call]bool{}},
	}
}

// Matters is that of eval.Host.
func (h *Host) Matters(n *ir.Node) bool { return Matters(n) || h.Host.Matters(n) }

// Matters reports whether a node names a call of a framework that makes or serves a card.
func Matters(n *ir.Node) bool {
	if n.Op != ir.Name && n.Op != ir.Attr {
		return false
	}
	switch importedName(n) {
	case "to_a2a", "agent_to_a2a", "AgentCardBuilder", "A2AServer", "FastA2A", "A2aAgent", "serve_a2a":
		return n.Op == ir.Attr || n.Variable == nil || n.Imported() != nil
	}
	return false
}

func importedName(n *ir.Node) string {
	if imported := n.Imported(); imported != nil && imported.Member != "" {
		return imported.Member
	}
	return n.LastName()
}

// isDirect tells a call of a class from that of a subclass, which may do anything.
func isDirect(name string, c *eval.Call) bool {
	return (c.Node.Op == ir.Call || c.Node.Op == ir.New) && importedName(c.Node.Kids[0]) == name
}

// Call is that of eval.Host.
func (h *Host) Call(symbol string, c *eval.Call) *term.Term {
	var value *term.Term
	name := ir.LastSegment(symbol)
	switch library, _, _ := strings.Cut(symbol, "."); {
	case h.Machine.File().Language.Name != "python":
	case strings.HasPrefix(symbol, adkModule):
		value = callADK(h, symbol, c)
	case library == "strands":
		value = callStrands(h, symbol, c)
	case library == "fasta2a", library == pydanticAI:
		value = callFastA2A(h, symbol, c)
	case ir.Listed(library, "vertexai agentplatform bedrock_agentcore"):
		value = callPlatform(h, name, c)
	}
	if value == nil {
		value = h.Host.Call(symbol, c)
	}
	if value != nil && sdk.IsOfficial(symbol) {
		h.wiring.note(symbol, c, value)
	}
	return value
}

// Method is that of eval.Host.
func (h *Host) Method(name string, c *eval.Call) *term.Term {
	if part := h.parts[c.Receiver.Object]; part != nil {
		if value := part.call(name, c); value != nil {
			return value
		}
	}
	switch {
	case name == "to_a2a" && isPydanticAgent(h, c.Receiver):
		return serveFastA2A(h, c.Receiver, c)
	case name == "clone" && adkKind(c.Receiver) != "":
		return cloneADKAgent(h, c)
	}
	return h.Host.Method(name, c)
}

// Missing is that of eval.Host.
func (h *Host) Missing(o *term.Object, key string, n *ir.Node) *term.Term {
	if part := h.parts[o]; part != nil {
		if value := part.member(key); value != nil {
			return value
		}
	}
	return h.Host.Missing(o, key, n)
}

// Escaped is that of eval.Host.
func (h *Host) Escaped(name string, c *eval.Call) {
	h.wiring.notePath(c)
	h.Host.Escaped(name, c)
}
