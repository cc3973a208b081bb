package framework

import (
	"net/url"
	"slices"
	"strings"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/sdk"
	"cardscan/rules/internal/jsontree"
)

// claims tests a card against the code of its server. Each test is silent unless the arguments of the SDK's own calls
// prove it.
type claims struct {
	Written
	host     *Host
	language string
	handlers []*sdkCall
	found    []a2a.Contradiction
}

func contradictions(h *Host, card Written) []a2a.Contradiction {
	if len(card.Servings) == 0 {
		return nil
	}
	c := &claims{Written: card, host: h, language: h.Machine.File().Language.Name, handlers: handlersOf(h, card)}
	c.testPush()
	c.testExtendedCard()
	c.testVersions()
	c.testPath()
	return c.found
}

func (c *claims) report(claim *jsontree.Node, cause, message, remedy string) {
	c.found = append(c.found, a2a.Contradiction{Pointer: claim.Pointer(), Message: message, Remedy: remedy, Cause: cause})
}

func isTrue(n *jsontree.Node) bool { return n.True() && n.Known() }

// all reports whether there are items, and a test holds for each.
func all[T any](items []T, holds func(T) bool) bool {
	return len(items) > 0 && !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}

func (c *claims) publicServings() []sdk.Serving {
	return slices.DeleteFunc(slices.Clone(c.Servings), func(s sdk.Serving) bool { return s.Role != sdk.Public })
}

func (c *claims) isOnlyServedBy(server string) bool {
	return all(c.publicServings(), func(s sdk.Serving) bool {
		return s.Server == server && c.host.servers[s.Call] && s.Call.Keyword("push_sender") == nil
	})
}

func (c *claims) testPush() {
	claim := c.Root.Get("capabilities").Get("pushNotifications")
	if !isTrue(claim) {
		return
	}
	report := func(fault, remedy string) {
		c.report(claim, "push", "the card promises push notifications, but "+fault, remedy+", or set the capability to false")
	}
	// The place of these arguments differs between releases, and 0.2 has push_notifier for both.
	lacks := func(handler *sdkCall, name string) bool {
		return c.language == "python" && len(handler.Args) <= 3 && handler.lacks(-1, name) &&
			handler.lacks(-1, "push_notifier")
	}
	switch {
	case c.isOnlyServedBy("to_a2a"):
		report("to_a2a has no push sender, so no webhook is ever called", "serve the agent with a handler of your own")
	case c.isOnlyServedBy("serve_a2a"):
		report("serve_a2a has no push config store", "serve the agent with a handler of your own")
	case c.language == "go":
		if all(c.handlers, func(handler *sdkCall) bool { return c.host.wiring.lacksOption(handler, "WithPushNotif") }) {
			report("its handler refuses them", "give NewHandler the option WithPushNotifications")
		}
	case all(c.handlers, func(handler *sdkCall) bool { return lacks(handler, "push_config_store") }):
		report("its request handler has no push_config_store, and refuses them",
			"give the handler a push_config_store= and a push_sender=")
	case all(c.handlers, func(handler *sdkCall) bool { // other code that has the store may send by itself
		store := handler.Named(-1, "push_config_store")
		return lacks(handler, "push_sender") && (isOff(store.Value) || isOnlyUse(store))
	}):
		report("its request handler has no push_sender, so no webhook is ever called", "give the handler a push_sender=")
	}
}

func (c *claims) testExtendedCard() {
	claim := c.Root.Get("capabilities").Get("extendedAgentCard")
	if !isTrue(claim) {
		claim = c.Root.Get("supportsAuthenticatedExtendedCard")
	}
	remedy := "give DefaultRequestHandler the extended card as its seventh argument"
	lacks := func(handler *sdkCall) bool { return handler.lacks(6, "extendedAgentCard") }
	switch c.language {
	case "go":
		remedy = "give NewHandler the option WithExtendedAgentCard"
		lacks = func(handler *sdkCall) bool { return c.host.wiring.lacksOption(handler, "WithExtendedAgentCard") }
	case "python": // that of 0.3, which gets no card, answers with the public one
		remedy = "give the request handler an extended_agent_card="
		lacks = func(handler *sdkCall) bool {
			return c.Root.Get("supportedInterfaces") != nil && handler.argument(2, "agent_card") != nil &&
				len(handler.Args) <= 3 && handler.lacks(-1, "extended_agent_card")
		}
	}
	if isTrue(claim) && all(c.handlers, lacks) {
		c.report(claim, "extended card", "the card promises an extended card, but its request handler is given none",
			remedy+", or set the claim to false")
	}
}

func hostOf(item *jsontree.Node) string {
	if parsed, err := url.Parse(item.Get("url").Str()); err == nil && item.Get("url").Known() {
		return parsed.Host
	}
	return item.Get("url").Slice() + item.Get("url").Str()
}

// testVersions tests each interface of 0.3 that has the host of all the others. At another, another server may answer.
func (c *claims) testVersions() {
	interfaces := c.Root.Get("supportedInterfaces").Elements()
	for _, item := range interfaces {
		version, binding := item.Get("protocolVersion"), item.Get("protocolBinding").Str()
		isAtOwnHost := func(other *jsontree.Node) bool {
			return hostOf(other) == hostOf(item) || other.Get("protocolBinding").Str() == a2a.GRPC
		}
		if len(c.handlers) == 0 || !strings.HasPrefix(version.Str(), "0.3") || !item.Get("protocolBinding").Known() ||
			!version.Known() || !all(interfaces, isAtOwnHost) {
			continue
		}
		if remedy := c.switchFor(binding); remedy != "" {
			c.report(version, "version", "this interface is for A2A 0.3, but the server has 0.3 switched off and answers "+
				"such clients with an error", remedy+", or take the interface out")
		}
	}
}

// switchFor returns how 0.3 is switched on for a binding, if it certainly is off; or else "".
func (c *claims) switchFor(binding string) string {
	w := &c.host.wiring
	switch c.language {
	case "python":
		routes := map[string]string{a2a.JSONRPC: "create_jsonrpc_routes", a2a.HTTPJSON: "create_rest_routes"}[binding]
		if all(w.named(routes), func(call *sdkCall) bool {
			return len(call.Args) <= 2 && call.lacks(-1, "enable_v0_3_compat")
		}) {
			return "give " + routes + " enable_v0_3_compat=True"
		}
	case "go":
		isUsed := slices.ContainsFunc(w.calls, func(call *sdkCall) bool {
			return strings.Contains(call.symbol, "a2av0.") && strings.HasSuffix(call.name, "Handler")
		})
		if !isUsed && binding == a2a.JSONRPC && len(w.named("NewJSONRPCHandler")) > 0 {
			return "mount a handler from a2acompat/a2av0 at this path"
		}
	default:
		// The SDK of 0.3 has no such switch, and its cards have a url.
		if binding == a2a.JSONRPC && c.Root.Get("url") == nil &&
			all(w.named("jsonRpcHandler"), func(call *sdkCall) bool { return call.lacks(-1, "legacyCompat") }) {
			return "give jsonRpcHandler and agentCardHandler legacyCompat: {enabled: true}"
		}
	}
	return ""
}

func (c *claims) testPath() {
	version := c.Root.Get("protocolVersion")
	isCurrent := c.Root.Get("supportedInterfaces").Is(jsontree.Array) ||
		version.Known() && ir.HasAnyPrefix(version.Str(), "0.3", "1.")
	isAtOldPath := func(s sdk.Serving) bool {
		return s.Call != nil && (c.host.wiring.isAtOldPath[s.Call] || sdk.IsAnnotated(s.Call.Node, oldPath))
	}
	if !isCurrent || !all(c.publicServings(), isAtOldPath) || namesNewPath(c.host) {
		return
	}
	// The Python SDK fills the version in, and for its 0.2 the old path is the right one.
	if !version.Implied() || !c.host.release(c.publicServings()[0].Call.Node.Span.File.Path, "a2a-sdk").mayBeBelow("0.3") {
		c.report(c.Root, "old path",
			"the card is served only at /"+oldPath+", where clients of A2A 0.3 and later do not look",
			"serve it at /.well-known/agent-card.json too")
	}
}
