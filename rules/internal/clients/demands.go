package clients

import (
	"cmp"
	"fmt"
	"slices"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/address"
	"cardscan/rules/internal/jsontree"
)

// Fit is what stands between a card and one platform.
type Fit struct {
	Platform  *Platform
	Obstacles []Cause
	Undecided bool // there may be others: a value in code is not known, or the sources do not say
}

// specJSON reads a card as a JSON schema does.
var specJSON = reader{decoder: decoder{keys: exactKeys, checksRequired: true}}

// Judge holds a card against each demand of the platform.
func (p *Platform) Judge(card *a2a.Card) Fit {
	if card.Root == nil {
		return Fit{Platform: p, Obstacles: []Cause{{Fault: NotJSON}}}
	}
	t := trial{card: card, reader: &specJSON}
	for _, check := range p.demands {
		check(&t)
	}
	fit := Fit{Platform: p, Undecided: t.undecided}
	for _, problem := range t.problems {
		fit.Obstacles = append(fit.Obstacles, problem.Cause)
	}
	return fit
}

// endpoints returns the card's endpoints, and whether code may add others.
func (t *trial) endpoints() (list []a2a.Endpoint, open bool) {
	root := t.card.Root
	open = root.Open()
	for _, interfaces := range []*jsontree.Node{root.Field("supportedInterfaces"), root.Field("additionalInterfaces")} {
		open = open || interfaces.Open() || slices.ContainsFunc(interfaces.Elements(), (*jsontree.Node).Open)
	}
	return t.card.Endpoints(), open
}

// requireOne stops unless an endpoint suits, or may. It blames the first value that the decision rests on.
// Given a binding, it looks only at the endpoints that have it. That there is none is left to another demand.
func (t *trial) requireOne(cause Cause, binding string, judge func(a2a.Endpoint) (value *jsontree.Node, suits bool)) {
	endpoints, open := t.endpoints()
	if binding != "" && !slices.ContainsFunc(endpoints, func(e a2a.Endpoint) bool { return hasBinding(e, binding) }) {
		return
	}
	for _, e := range endpoints {
		switch value, suits := judge(e); {
		case binding != "" && isUnknown(e.Binding):
			open = true
		case binding != "" && !hasBinding(e, binding):
		case isUnknown(value):
			open = true
		case suits:
			return
		default:
			cause.Node = cmp.Or(cause.Node, value, e.Owner)
		}
	}
	if open {
		t.undecided = true
		return
	}
	cause.Node = cmp.Or(cause.Node, t.card.Root)
	t.stop(cause)
}

// hasBinding wants the exact name, since nothing says that a platform forgives another spelling.
func hasBinding(e a2a.Endpoint, binding string) bool {
	return e.Protocol() == binding && (e.Binding.Empty() || e.Binding.Str() == binding)
}

func offersJSONRPC(t *trial) {
	t.requireOne(Cause{Fault: NoBinding, Name: a2a.JSONRPC}, "", func(e a2a.Endpoint) (*jsontree.Node, bool) {
		return e.Binding, hasBinding(e, a2a.JSONRPC)
	})
}

func offersJSONRPCOverHTTPS(t *trial) {
	t.requireOne(Cause{Fault: NotHTTPS, Name: a2a.JSONRPC}, a2a.JSONRPC, func(e a2a.Endpoint) (*jsontree.Node, bool) {
		return e.URL, address.Parse(e.URL.Str()).Scheme == "https"
	})
}

func offersRESTIn10(t *trial) {
	if !t.card.Generation.Legacy() {
		t.requireOne(Cause{Fault: Not10, Name: a2a.HTTPJSON}, a2a.HTTPJSON, func(e a2a.Endpoint) (*jsontree.Node, bool) {
			return e.Version, e.Version.Str() == wire10
		})
	}
}

// offers03 takes a top-level url with no version for 0.3, as the SDKs do.
func offers03(t *trial) {
	t.requireOne(Cause{Fault: Not03}, "", func(e a2a.Endpoint) (*jsontree.Node, bool) {
		return e.Version, wireOf(e.Speaks()) == wire03 || e.Legacy && e.Version.Empty()
	})
}

func hasTopLevel03(t *trial) {
	root := t.card.Root
	url, version := root.Get("url"), root.Get("protocolVersion")
	switch {
	case isNull(url) || isText(url) && url.Text == "":
		t.refuseAbsence(Cause{Missing, root, "url"})
	case isUnknown(version):
		t.undecided = true
	case version.Empty():
		t.refuseAbsence(Cause{Missing, root, "protocolVersion"})
	case wireOf(a2a.Endpoint{Version: version}.Speaks()) != wire03:
		t.stop(Cause{Fault: Not03, Node: version})
	}
}

// unlessRESTIn03 skips a check for a card that the 0.3 release of Agent Engine's SDK takes.
// Fields that a 1.0 SDK adds while it serves do not count, since that card meets the 1.0 release.
func unlessRESTIn03(check demand) demand {
	return func(t *trial) {
		preferred := t.card.Root.Get("preferredTransport")
		if preferred.Str() != a2a.HTTPJSON || preferred.Implied() && !t.card.Generation.Legacy() {
			check(t)
		}
	}
}

func listsRESTFirst(t *trial) {
	endpoints, open := t.endpoints()
	interfaces := t.card.Root.Field("supportedInterfaces")
	switch {
	case len(endpoints) == 0 && !open:
		t.stop(Cause{NoBinding, t.card.Root, a2a.HTTPJSON})
	case len(endpoints) == 0, isUnknown(endpoints[0].Binding), endpoints[0].Owner.Open(),
		open && interfaces != nil: // an interface that is not known may come first
		t.undecided = true
	case !hasBinding(endpoints[0], a2a.HTTPJSON):
		t.stop(Cause{NotFirst, cmp.Or(endpoints[0].Binding, endpoints[0].Owner), a2a.HTTPJSON})
	}
}

func hasOnlyMediaTypes(t *trial) {
	for _, list := range t.card.ModeLists() {
		t.undecided = t.undecided || list.Open()
		for _, mode := range list.Elements() {
			if isUnknown(mode) {
				t.undecided = true
			} else if isText(mode) && !a2a.IsMediaType(mode.Text) {
				t.stop(Cause{Fault: NotMediaType, Node: mode})
			}
		}
	}
}

// atMost measures the card without white space, since its owner can upload it so.
func atMost(limit int, unit string, length func(string) int) demand {
	return func(t *trial) {
		if length(jsontree.Compact(t.card.Root)) > limit {
			t.stop(Cause{TooLarge, t.card.Root, fmt.Sprint(limit, " ", unit)})
		}
	}
}

// parsedByOneOf gives the causes of the last client, if none can parse the card.
func parsedByOneOf(clients ...*Client) demand {
	return func(t *trial) {
		var attempt trial
		for _, client := range clients {
			attempt = trial{card: t.card}
			if attempt.read(client); !attempt.refused {
				t.undecided = t.undecided || attempt.undecided
				return
			}
		}
		for _, problem := range attempt.problems {
			t.stop(problem.Cause)
		}
	}
}

func hasOneSecureOrigin(t *trial) {
	endpoints, open := t.endpoints()
	t.undecided = t.undecided || open
	var first string
	for _, e := range endpoints {
		a := address.Parse(e.URL.Str())
		origin := a.Scheme + "://" + a.Host + ":" + cmp.Or(a.Port, map[string]string{"http": "80", "https": "443"}[a.Scheme])
		switch {
		case isUnknown(e.URL) || e.URL == nil && e.Owner.Open():
			t.undecided = true
		case e.URL.Empty():
			t.stop(Cause{Missing, e.Owner, "url"})
		case a.Scheme != "https" && (a.Scheme != "http" || !a.IP.IsLoopback() && a.Host != "localhost"):
			t.stop(Cause{Fault: NotHTTPS, Node: e.URL})
		case !e.URL.Known(): // a default says nothing of where the others are
		case first == "":
			first = origin
		case origin != first:
			t.stop(Cause{Fault: OtherOrigin, Node: e.URL})
		}
	}
	if len(endpoints) == 0 && !open {
		t.stop(Cause{Missing, t.card.Root, "supportedInterfaces"})
	}
}
