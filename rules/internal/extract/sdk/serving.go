package sdk

import (
	"cmp"
	"slices"
	"strings"

	"cardscan/rules/internal/extract/eval"
	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/logic"
	"cardscan/rules/internal/extract/term"
)

// Role is what a server takes a card for.
type Role string

// The roles.
const (
	Public   Role = "public"
	Extended Role = "extended"
	Held     Role = "held" // by a handler of requests; it is the public card unless the program serves another
)

// Serving is that a server is given a card.
type Serving struct {
	Card   *term.Object
	Role   Role
	Server string            // the last name of the call; "" for a route that the program writes itself
	Call   *eval.Call        // nil for a method that an annotation marks
	When   func() logic.Cond // once the program has run
}

// HasRole reports whether one of some servings has a role.
func HasRole(servings []Serving, role Role) bool {
	return slices.ContainsFunc(servings, func(s Serving) bool { return s.Role == role })
}

// server says which arguments of a call are cards.
type server struct {
	card, extended             argument
	modifier, extendedModifier argument
	// holds means that the call only keeps the card, for another that serves it.
	holds bool
	// The call adds the fields of A2A 0.3: always, or if the options in an argument enable that.
	isCompat bool
	compat   argument
}

// argument is one by position, by keyword, or by its name in an object of options. The zero value is none.
type argument struct {
	position int // -1 if there is only the keyword
	name     string
}

// serverNamed returns a server of any language, or nil. Those with one name agree in what they hold.
func serverNamed(name string) *server {
	for _, library := range libraries() {
		if server, isKnown := library.servers[name]; isKnown {
			return new(server)
		}
	}
	return nil
}

func (a argument) of(c *eval.Call) *term.Term {
	if a.name == "" {
		return nil
	}
	if value := c.Named(a.position, a.name).Value; value != nil || c.Arg(0) == nil || c.Arg(0).Kind != term.Map {
		return value
	}
	return c.Arg(0).Object.Get(a.name)
}

// addsCompat takes an option that is not known for one that is on.
func (s *server) addsCompat(c *eval.Call) bool {
	enabled := s.compat.of(c)
	if enabled != nil && enabled.Kind == term.Map {
		enabled = enabled.Object.Get("enabled")
	}
	return s.isCompat || enabled != nil && enabled.Kind != term.Null && enabled.Literal != "false"
}

// SendingOf returns how a card with some servings is sent.
func (h *Host) SendingOf(card *term.Object, servings []Serving) Sending {
	return Sending{WithCompat: h.compat[card], IsSent: slices.ContainsFunc(servings, func(s Serving) bool {
		server := serverNamed(s.Server)
		return s.Role == Public && (s.Server == "" || server != nil && !server.holds)
	})}
}

// callServer returns the result of a call that hands a card to a server, or nil.
func (h *Host) callServer(symbol string, c *eval.Call) *term.Term {
	m := h.Machine
	name := ir.LastSegment(symbol)
	server, isKnown := cmp.Or(libraries()[m.File().Language.Name], &library{}).servers[name]
	if !isKnown { // that of another library
		server.card, server.modifier = argument{-1, "agent_card"}, argument{-1, "card_modifier"}
		if c.Keyword("card_modifier") != nil {
			server.card.position = 0
		}
		if card := c.Named(server.card.position, "agent_card").Value; card == nil || h.CardsIn(card) == nil ||
			ir.ContainsAny(strings.ToLower(name), "client", "remote", "connection") {
			return nil
		}
	}
	result := m.Operation("server", name, c.Node.Span)
	var card *term.Term
	h.whenAsked(c, func() { card = h.servePublic(&server, result, c) }, server.card, server.modifier)
	h.whenAsked(c, func() {
		extended := h.provided(server.extended.of(c), c)
		modifier := server.extendedModifier.of(c)
		if base := cmp.Or(extended, card); base != nil && modifier != nil && modifier.Kind != term.Null {
			extended = h.modified(base, modifier, c)
		}
		if extended != nil {
			h.Serve(extended, Extended, name, c)
		}
	}, server.extended, server.extendedModifier)
	return result
}

// whenAsked runs code now or, if one of some arguments makes its card for each request, once all else has run.
func (h *Host) whenAsked(c *eval.Call, code func(), arguments ...argument) {
	isProducer := func(t *term.Term) bool {
		if method := producerOf(t); method != "" {
			t = h.Machine.Attr(t, method, c.Node)
		}
		if closure, isClosure := t.Code.(*eval.Closure); isClosure {
			closure.IsCalled = true
		}
		return t.Code != nil || t.Op == "server" && h.holders[t] == nil // a holder that waits for its own producer
	}
	if slices.ContainsFunc(arguments, func(a argument) bool { return a.of(c) != nil && a.of(c).MayBe(isProducer) }) {
		h.Machine.OnRequest(code)
	} else {
		code()
	}
}

// servePublic records the public card that the call of a server is given, and returns it unmodified, or nil.
func (h *Host) servePublic(server *server, result *term.Term, c *eval.Call) *term.Term {
	m, name := h.Machine, result.Literal
	card := h.provided(server.card.of(c), c)
	if card != nil && server.addsCompat(c) {
		for _, option := range card.Options() {
			h.compat[option.Value.Object] = true
		}
	}
	if card != nil && !server.holds {
		h.Serve(h.modified(card, server.modifier.of(c), c), Public, name, c)
	} else if card != nil {
		h.holders[result] = card
		for _, held := range card.Options() { // the Python handler of 0.3 has something else in that place
			if held.Value.Kind == term.Map {
				m.Branch(held.When, func() { h.Serve(held.Value, Held, name, c) }, nil)
			}
		}
	}
	return card
}

// provided returns the card that a value is or gives, or nil.
func (h *Host) provided(provider *term.Term, c *eval.Call) *term.Term {
	m := h.Machine
	if provider == nil || provider.Kind == term.Null {
		return nil
	}
	return m.Apply(provider, func(provider *term.Term) *term.Term {
		request := c.With(m.Operation(term.OpParameter, "request", c.Node.Span))
		switch method := producerOf(provider); {
		case h.holders[provider] != nil:
			return h.holders[provider]
		case provider.Code != nil:
			return m.CallValue(provider, request)
		case method != "":
			return m.CallMethod(provider, method, request)
		}
		return provider
	})
}

// producerOf returns the name of the method by which an object gives a card, or "".
func producerOf(t *term.Term) string {
	class := eval.ClassOf(t.Object)
	declares := func(method string) bool { return class != nil && ModelOf(t.Object) == "" && class.Get(method) != nil }
	switch {
	case t.Kind == term.Map && t.Object.Get("getAgentCard") != nil || declares("getAgentCard"):
		return "getAgentCard"
	case declares("Card"):
		return "Card"
	}
	return ""
}

// modified returns what a function that a server calls for each request makes of a copy of its card.
func (h *Host) modified(card, modifier *term.Term, c *eval.Call) *term.Term {
	if modifier == nil {
		return card
	}
	m := h.Machine
	return m.Apply(modifier, func(modifier *term.Term) *term.Term {
		if modifier.Kind == term.Null {
			return card
		}
		copied := m.Clone(card, c.Node, func(*term.Term) bool { return true })
		result := m.CallValue(modifier, c.With(copied, m.Operation(term.OpParameter, "request", c.Node.Span)))
		isNull := m.Where(result, func(t *term.Term) logic.Cond { return term.Constant(t.Kind == term.Null) })
		return m.Choose(isNull, copied, result)
	})
}

// Serve records that a server is given a value. If that is what other code makes of a card, the card is served as
// that code may have changed it.
func (h *Host) Serve(value *term.Term, role Role, server string, c *eval.Call) {
	m := h.Machine
	m.Each(value, func(value *term.Term) {
		cards := []*term.Object{value.Object}
		if value.Kind != term.Map {
			cards = h.CardsIn(value)
		}
		if cards == nil && value.IsOperation() && c != nil && role == Public && !IsFromCaller(value) {
			h.Unread = append(h.Unread, c.Node)
		}
		for _, card := range cards {
			if value.Kind != term.Map {
				card = m.Copy(card, card.Site)
				m.Disturb(card, value, &ir.Node{Op: ir.Other, Name: "…", Span: value.Span})
			}
			term.Watch(card.Term())
			h.Servings = append(h.Servings, Serving{card, role, server, c, m.Moment()})
		}
	})
}

// sources calls a function for each value from which an unknown one is made, the nearest first, until it returns false.
func sources(value *term.Term, visit func(*term.Term) bool) {
	const most = 64
	queue := []*term.Term{value}
	for i := 0; i < min(len(queue), most); i++ {
		t := queue[i]
		if !visit(t) {
			continue
		}
		parts := t.Parts()
		queue = append(queue, parts[:min(len(parts), most)]...)
		if o := t.Object; o != nil && o.Class == nil {
			queue = append(append(queue, term.Values(o.Entries[:min(len(o.Entries), most)])...), o.Writers()...)
		}
	}
}

// CardsIn returns the cards that a value is, or is made from.
func (h *Host) CardsIn(value *term.Term) (cards []*term.Object) {
	sources(value, func(t *term.Term) bool {
		isCard := t.Kind == term.Map && t.Object.Watched && (ModelOf(t.Object) == Card || t.Object.Get("skills") != nil)
		if isCard && !slices.Contains(cards, t.Object) {
			cards = append(cards, t.Object)
		}
		return !isCard
	})
	return cards
}

// IsFromCaller reports whether an unknown value is made from a parameter of a function that nothing calls.
func IsFromCaller(value *term.Term) (isFrom bool) {
	sources(value, func(t *term.Term) bool {
		isFrom = isFrom || t.Op == term.OpParameter || t.Op == term.OpMember && len(t.Args) == 0
		return true
	})
	return isFrom
}

// IsReceived reports whether an unknown value is made from the reply to a request.
func IsReceived(value *term.Term) (isReceived bool) {
	sources(value, func(t *term.Term) bool {
		name := strings.ToLower(ir.LastSegment(t.Literal))
		isReceived = isReceived || (t.Op == term.OpMethod || t.Op == term.OpSymbol) &&
			(ir.Listed(name, "json fetch urlopen request resolve") ||
				ir.ContainsAny(name, "get_agent_card", "getagentcard"))
		return true
	})
	return isReceived
}
