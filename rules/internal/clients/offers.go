package clients

import (
	"net/url"
	"slices"
	"strings"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/jsontree"
)

// source says where a client finds the interfaces. The zero value is supportedInterfaces.
type source struct {
	kind sourceKind

	assumesJSONRPC      absence // when preferredTransport counts as JSONRPC
	assumes03           absence // when protocolVersion counts as 0.3
	exactKeys           bool    // it does not read the fields through its decoder, so no other spelling counts
	additionalAre03     bool    // additional interfaces count as 0.3, whatever the card says
	skipsRepeatedURL    bool    // it drops an additional interface that has the top-level url
	crashesOnWrongTypes bool    // one interface without a binding in text, or no list at all, loses every interface
	crashesOnNull       bool    // and so does one that is null
}

type sourceKind uint8

const (
	supportedInterfaces sourceKind = iota
	urlAndAdditional
	urlAlone // called with JSON-RPC, whatever the card says
)

// absence says which values count as not given. Each includes those before it.
type absence uint8

const (
	never absence = iota
	ifAbsent
	ifNull
	ifEmpty
)

func (a absence) covers(n *jsontree.Node) bool {
	return a >= ifAbsent && n == nil || a >= ifNull && isNull(n) || a == ifEmpty && isFalsyInJS(n)
}

// offer is an interface as one client sees it.
type offer struct {
	owner                 *jsontree.Node // the interface, or the card for its top-level url
	url, binding, version setting
}

// setting is one value of an offer.
type setting struct {
	name   string
	node   *jsontree.Node // nil when the card does not give it
	text   string         // as the client reads or assumes it
	isText bool           // or the client has made it text
}

// picker is how a client chooses among the offers.
type picker struct {
	bindings         []string
	anyLetterCase    bool
	firstBindingOnly bool // it compares only the offers of the first binding that it has
	rate             func(version setting) rating

	// What it does when it cannot set up a transport for the offer that it chose. Either may be nil.
	skipsURL   func(offer) bool // it goes on to another binding
	failsOnURL func(offer) bool // it gives up
}

// rating is what a client makes of an offer's version.
type rating struct {
	rank     int // the highest wins; zero is unusable
	wire     string
	lastWins bool // among equals
	throws   bool // the client fails if it chooses the offer
}

func (t *trial) find(owner *jsontree.Node, name string) *jsontree.Node {
	if t.source.exactKeys {
		return owner.Get(name)
	}
	return t.decoder.keys.find(owner, name)
}

func (t *trial) setting(owner *jsontree.Node, name string) setting {
	s := setting{name: name, node: t.find(owner, name)}
	s.text = s.node.Str()
	s.isText = isText(s.node) || t.decoder.stringifies
	if t.decoder.stringifies {
		s.text = stringInJS(s.node)
	}
	return s
}

// offers appends the interfaces that the client sees. ok is false if listing them fails.
func (t *trial) offers(offers []offer) (_ []offer, ok bool) {
	card := t.card.Root
	if t.source.kind == supportedInterfaces {
		list, ok := t.interfaceList("supportedInterfaces")
		for _, item := range list {
			binding := t.setting(item, "protocolBinding")
			offers = append(offers, offer{item, t.setting(item, "url"), binding, t.setting(item, "protocolVersion")})
		}
		return offers, ok
	}
	binding := t.setting(card, "preferredTransport")
	main := offer{card, t.setting(card, "url"), binding, t.setting(card, "protocolVersion")}
	if t.source.kind == urlAlone {
		main.binding = setting{text: a2a.JSONRPC}
		return append(offers, main), true
	}
	if t.isAssumed(main.binding, t.source.assumesJSONRPC) {
		main.binding = setting{text: a2a.JSONRPC}
	}
	if t.isAssumed(main.version, t.source.assumes03) {
		main.version = setting{text: "0.3"}
	}
	if !t.source.skipsRepeatedURL || main.url.text != "" || isUnknown(main.url.node) {
		offers = append(offers, main)
	}
	version := main.version
	if t.source.additionalAre03 {
		version = setting{text: "0.3"}
	}
	list, ok := t.interfaceList("additionalInterfaces")
	for _, item := range list {
		additional := offer{item, t.setting(item, "url"), t.setting(item, "transport"), version}
		if !t.source.skipsRepeatedURL || additional.url.text != main.url.text || isUnknown(additional.url.node) {
			offers = append(offers, additional)
		}
	}
	return offers, ok
}

func (t *trial) isAssumed(s setting, when absence) bool {
	mayBeGiven := s.node == nil && t.card.Root.Open()
	return !mayBeGiven && when.covers(s.node)
}

func (t *trial) interfaceList(name string) (items []*jsontree.Node, ok bool) {
	list := t.find(t.card.Root, name)
	if list.Open() {
		t.moreOffers = true
	} else if t.source.crashesOnWrongTypes && !isNull(list) && !isList(list) {
		t.stop(Cause{WrongType, list, jsontree.Array.String()})
		return nil, false
	}
	return list.Elements(), true
}

// pick finds the interface that the client calls. If there is none, it notes why.
func (t *trial) pick(p *picker) (chosen offer, wire string) {
	var room [4]offer
	offers, ok := t.offers(room[:0])
	if !ok || t.crashes(offers) {
		return offer{}, ""
	}
	var refused []offer
	for {
		best, rating := t.best(p, offers)
		if rating.rank == 0 {
			t.explainNoTransport(p, offers, refused)
			return offer{}, ""
		}
		applies := func(test func(offer) bool) bool { return test != nil && !best.isUnknown(best.url) && test(best) }
		if !applies(p.skipsURL) {
			if applies(p.failsOnURL) {
				t.stop(best.causeAt(best.url, BadAddress))
			} else if rating.throws && !best.isUnknown(best.version) {
				t.stop(best.causeAt(best.version, UnusedVersion))
			}
			return best, rating.wire
		}
		refused = append(refused, best)
		offers = slices.DeleteFunc(offers, func(o offer) bool { return p.same(o.binding.text, best.binding.text) })
	}
}

func (t *trial) crashes(offers []offer) bool {
	for _, o := range offers {
		lacksBinding := o.binding.text == "" && !o.binding.isText && !o.isUnknown(o.binding)
		if t.source.crashesOnWrongTypes && lacksBinding || t.source.crashesOnNull && isNull(o.owner) {
			t.stop(o.causeAt(o.binding, UnusedBinding))
			return true
		}
	}
	return false
}

func (t *trial) best(p *picker, offers []offer) (best offer, highest rating) {
	for _, o := range offers {
		if o.isUnknown(o.binding) {
			t.undecided = true
		}
		laterBinding := highest.rank > 0 && !p.same(o.binding.text, best.binding.text)
		if !p.has(o.binding.text) || laterBinding && p.firstBindingOnly {
			continue
		}
		r := p.rate(o.version)
		if o.isUnknown(o.version) && p.rate(setting{text: "0.2"}) != p.rate(setting{text: "1.1"}) {
			t.undecided = true
		}
		if r.rank > highest.rank || r.rank == highest.rank && r.lastWins {
			best = o
			highest = r
		}
	}
	return best, highest
}

// isUnknown reports whether a value of a card in code is not known, or may be among those that are not listed.
func (o offer) isUnknown(s setting) bool {
	return isUnknown(s.node) || s.node == nil && s.name != "" && o.owner.Open()
}

func (p *picker) same(a, b string) bool { return a == b || p.anyLetterCase && strings.EqualFold(a, b) }

func (p *picker) has(binding string) bool {
	return slices.ContainsFunc(p.bindings, func(known string) bool { return p.same(known, binding) })
}

// explainNoTransport names the offers that came closest: those that only an address or a version rules out.
func (t *trial) explainNoTransport(p *picker, offers, refused []offer) {
	if t.undecided || t.moreOffers || len(offers) == 0 && t.card.Root.Open() {
		t.undecided = true
		return
	}
	for _, o := range refused {
		t.stop(o.causeAt(o.url, BadAddress))
	}
	supported := len(refused) > 0
	for _, o := range offers {
		if p.has(o.binding.text) {
			supported = true
			t.stop(o.causeAt(o.version, UnusedVersion))
		}
	}
	root := t.card.Root
	switch {
	case supported:
	case len(offers) == 0 && (t.source.kind == supportedInterfaces || t.card.Root.Get("url") == nil):
		t.stop(Cause{Missing, root, "supportedInterfaces"})
	case len(offers) == 0, len(offers) == 1 && offers[0].owner == root && offers[0].url.node == nil:
		t.stop(Cause{Missing, root, "url"})
	default:
		for _, o := range offers {
			t.stop(o.causeAt(o.binding, UnusedBinding))
		}
	}
}

// causeAt blames a setting: for its absence, for its type, or else for the given fault.
func (o offer) causeAt(s setting, fault Fault) Cause {
	switch {
	case o.owner.Kind != jsontree.Object:
		return Cause{WrongType, o.owner, jsontree.Object.String()}
	case s.node == nil:
		return Cause{Missing, o.owner, s.name}
	case isNull(s.node) || isText(s.node) && s.node.Text == "":
		return Cause{Missing, s.node.Parent, s.name}
	case !isText(s.node):
		return Cause{WrongType, s.node, jsontree.String.String()}
	}
	return Cause{Fault: fault, Node: s.node}
}

func isEmptyURL(o offer) bool { return o.url.text == "" && isFalsyInJS(o.url.node) }

// jsCannotTrimURL holds for HTTP+JSON only, whose transport calls a string's method on the URL.
func jsCannotTrimURL(o offer) bool {
	return strings.EqualFold(o.binding.text, a2a.HTTPJSON) && !o.url.isText
}

// goCannotParseURL holds for HTTP+JSON only: the JSON-RPC transport first looks at its URL when it calls.
func goCannotParseURL(o offer) bool {
	if o.binding.text != a2a.HTTPJSON {
		return false
	}
	_, err := url.Parse(o.url.text)
	return err != nil
}

// dotnetCannotParseURL follows System.Uri, which wants a scheme but takes a path for a file's address.
func dotnetCannotParseURL(o offer) bool {
	address := strings.TrimSpace(o.url.text)
	parsed, err := url.Parse(address)
	return (err != nil || parsed.Scheme == "") && !strings.HasPrefix(address, "/")
}
