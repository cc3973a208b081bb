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

// part is what an object of a framework does beyond holding its arguments. Each function may be nil, and returns nil
// for a name that it does not know.
type part struct {
	call   func(method string, c *eval.Call) *term.Term
	member func(name string) *term.Term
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
	switch n.ImportedName() {
	case "to_a2a", "agent_to_a2a", "AgentCardBuilder", "A2AServer", "FastA2A", "A2aAgent", "serve_a2a":
		return n.Op == ir.Attr || n.Variable == nil || n.Imported() != nil
	}
	return false
}

// isDirect tells a call of a class from that of a subclass, which may do anything.
func isDirect(name string, c *eval.Call) bool {
	return (c.Node.Op == ir.Call || c.Node.Op == ir.New) && c.Node.Kids[0].ImportedName() == name
}

// Call is that of eval.Host.
func (h *Host) Call(symbol string, c *eval.Call) *term.Term {
	var value *term.Term
	switch library, _, _ := strings.Cut(symbol, "."); {
	case h.Machine.File().Language.Name != "python":
	case strings.HasPrefix(symbol, adkModule):
		value = callADK(siteOf(h, c), symbol, c)
	case library == "strands":
		value = callStrands(siteOf(h, c), symbol, c)
	case library == "fasta2a", library == pydanticAI:
		value = callFastA2A(siteOf(h, c), symbol, c)
	case ir.Listed(library, "vertexai agentplatform bedrock_agentcore"):
		value = callPlatform(siteOf(h, c), ir.LastSegment(symbol), c)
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
	if call := h.parts[c.Receiver.Object].call; call != nil {
		if value := call(name, c); value != nil {
			return value
		}
	}
	switch {
	case name == "to_a2a" && isPydanticAgent(h, c.Receiver):
		return serveFastA2A(siteOf(h, c), c.Receiver, c)
	case name == "clone" && adkKind(c.Receiver) != "":
		return cloneADKAgent(h, c)
	}
	return h.Host.Method(name, c)
}

// Missing is that of eval.Host.
func (h *Host) Missing(o *term.Object, key string, n *ir.Node) *term.Term {
	if member := h.parts[o].member; member != nil {
		if value := member(key); value != nil {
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
