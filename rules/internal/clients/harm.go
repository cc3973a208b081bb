package clients

import (
	"cmp"
	"slices"
	"strings"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/address"
	"cardscan/rules/internal/jsontree"
)

// What can go wrong for a client that does send a request.

// authReader is what a client understands of a card's authentication.
type authReader struct {
	lists          []string // the names of the requirements; it reads the first that is there
	skipsEmptyList bool     // an empty list counts as not there
	nestedOnly     bool     // it wants the 1.0 form under the 0.3 name
	bareScopes     bool     // it reads a bare list of scopes in the 1.0 form

	typed, wrapped bool // the forms of scheme that it reads
	lacksFlows     []string
}

func (t *trial) checkAddress(o offer) {
	if o.isUnknown(o.url) {
		return
	}
	a := address.Parse(o.url.text)
	usable := a.Scheme == "https" || a.Scheme == "http"
	if o.binding.text == a2a.GRPC {
		usable = a.Scheme == ""
	}
	if !usable || a.Flaw != "" || a.Template {
		t.harm(o.causeAt(o.url, BadAddress))
	}
}

// checkProtocol compares what the client speaks with what the card says of that address, in any of its fields.
func (t *trial) checkProtocol(o offer, wire string) {
	var mismatch Cause
	for _, e := range t.card.Endpoints() {
		sameAddress := e.Owner == o.owner || !isUnknown(e.URL) && e.Address() == strings.TrimRight(o.url.text, "/")
		switch {
		case !sameAddress:
		case isUnknown(e.Binding) || isUnknown(e.Version):
			return
		case !strings.EqualFold(e.Protocol(), o.binding.text):
			if e.Owner == o.owner && e.Binding != nil {
				mismatch = cmp.Or(mismatch, Cause{WrongBinding, e.Binding, o.binding.text})
			}
		case wireOf(e.Speaks()) == wire:
			return
		case e.Speaks() != "" && (mismatch.Fault == "" || e.Owner == o.owner):
			mismatch = Cause{WrongWire, e.Version, wire}
		}
	}
	if mismatch.Fault != "" {
		t.harm(mismatch)
	}
}

// wireOf is the protocol of a Major.Minor version, or "" if no client speaks it.
func wireOf(version string) string {
	switch major, minor, _ := strings.Cut(version, "."); {
	case major == "1":
		return wire10
	case major == "0" && minor != "0" && minor != "1":
		return wire03
	}
	return ""
}

func (t *trial) checkAuthentication() {
	root := t.card.Root
	if root.Open() || root.Get("securitySchemes").Is(jsontree.Opaque) {
		return
	}
	schemes := t.card.Schemes()
	if old := root.Get("authentication"); len(schemes) == 0 && a2a.AsksForCredentials(old) {
		t.harm(Cause{Fault: OldAuthentication, Node: old})
	}
	for _, scheme := range schemes {
		t.checkScheme(scheme)
	}
	t.checkRequirements(root)
	for _, skill := range t.card.Skills() {
		t.checkRequirements(skill)
	}
}

func (t *trial) checkScheme(scheme a2a.Scheme) {
	if scheme.Node.Open() || isUnknown(scheme.Node.Get("type")) {
		return
	}
	i := slices.IndexFunc(scheme.Bodies, func(body a2a.Body) bool {
		if body.Form == a2a.Typed {
			return t.auth.typed && scheme.Node.Get("type").Str() == body.Type.Type
		}
		return t.auth.wrapped && body.Form == a2a.Wrapped && t.decoder.keys.matches(body.Node.Key, body.Type.Wrapper)
	})
	switch name := scheme.Node.Get("type"); {
	case i >= 0:
		lacks := func(flow *jsontree.Node) bool { return slices.Contains(t.auth.lacksFlows, flow.Name()) }
		flows := scheme.Bodies[i].Flows()
		if len(flows) > 0 && len(slices.DeleteFunc(slices.Clone(flows), lacks)) == 0 {
			t.harm(Cause{Fault: UnknownFlow, Node: flows[0]})
		}
	case t.auth.typed && name.Str() != "":
		t.harm(Cause{Fault: UnknownType, Node: name})
	case t.auth.wrapped:
		t.harm(Cause{Fault: NoWrapper, Node: scheme.Node})
	default:
		t.harm(Cause{Fault: NoType, Node: scheme.Node})
	}
}

// checkRequirements looks at the requirements of the card or of one skill.
func (t *trial) checkRequirements(owner *jsontree.Node) {
	var read *jsontree.Node
	var readAs string
	for _, name := range t.auth.lists {
		list := t.decoder.keys.find(owner, name)
		if read == nil && list != nil && (!list.Empty() || !t.auth.skipsEmptyList) {
			read = list
			readAs = name
		}
	}
	if owner.Open() || read.Open() {
		return
	}
	if !slices.ContainsFunc(read.Elements(), mayNameScheme) {
		for _, name := range [...]string{"securityRequirements", "security"} {
			if list := owner.Field(name); slices.ContainsFunc(list.Elements(), a2a.NamesScheme) {
				t.harm(Cause{UnreadRequirements, list, t.auth.lists[0]})
			}
		}
		return
	}
	wantsNested := readAs == "securityRequirements" || t.auth.nestedOnly
	for _, requirement := range read.Items {
		switch nested := a2a.Nested(requirement); {
		case !a2a.NamesScheme(requirement), requirement.Open(), requirement.Get("schemes").Is(jsontree.Opaque):
		case !nested && readAs == "security" && wantsNested:
			// The client chose this way of reading because of the first scheme's form.
			t.harm(Cause{Fault: NoType, Node: firstScheme(t.card.Root, read)})
		case nested != wantsNested:
			t.harm(Cause{Fault: RequirementForm, Node: read})
		case nested && !t.auth.bareScopes && slices.ContainsFunc(a2a.Demands(requirement), hasBareScopes):
			t.harm(Cause{Fault: BareScopes, Node: read})
		}
	}
}

func firstScheme(card, otherwise *jsontree.Node) *jsontree.Node {
	if schemes := card.Get("securitySchemes").Members(); len(schemes) > 0 {
		return schemes[0]
	}
	return otherwise
}

func mayNameScheme(requirement *jsontree.Node) bool {
	return a2a.NamesScheme(requirement) || requirement.Open() || requirement.Get("schemes").Open()
}

func hasBareScopes(demand *jsontree.Node) bool { return len(demand.Elements()) > 0 }
