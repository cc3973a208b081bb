package sdk

import (
	"slices"
	"strings"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/extract/eval"
	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/term"
	"cardscan/rules/internal/jsontree"
)

// Host tells the evaluator of one program about the SDKs, and records what its servers are given.
type Host struct {
	Machine  *eval.Machine
	Servings []Serving
	// Unread holds the routes and servers that get a card which cannot be read.
	Unread []*ir.Node

	builders map[*term.Object]bool
	keyed    map[*term.Object]bool // the maps of a protobuf message, which make an entry when it is read
	compat   map[*term.Object]bool // the cards that the support for A2A 0.3 gets
	holders  map[*term.Term]*term.Term
	replies  *[]*term.Term // what the running handler of a route hands to other code
}

// NewHost returns the host of a machine.
func NewHost(m *eval.Machine) *Host {
	return &Host{
		Machine: m, builders: map[*term.Object]bool{}, compat: map[*term.Object]bool{},
		keyed: map[*term.Object]bool{}, holders: map[*term.Term]*term.Term{},
	}
}

// Owns is that of eval.Host.
func (h *Host) Owns(module string) bool { return IsOfficial(module) }

// Exports is that of eval.Host.
func (h *Host) Exports(module, name string) bool {
	return IsOfficial(module+".") && (Model(name) != "" || serverNamed(name) != nil ||
		ir.Listed(name, "TransportProtocol In Compat03Fields"))
}

// IsMap is that of eval.Host.
func (h *Host) IsMap(symbol string) bool {
	return ir.Listed(ir.LastSegment(symbol), "SecurityRequirements NamedSecuritySchemes H Map")
}

// Constant is that of eval.Host.
func (h *Host) Constant(symbol string, span ir.Span) *term.Term {
	if value := constant(symbol); value != "" {
		return term.Text(value, span)
	}
	return nil
}

// Made is that of eval.Host.
func (h *Host) Made(o *term.Object) {
	if o.Type == "" && o.Open && slices.ContainsFunc(o.Site.Kids, func(part *ir.Node) bool {
		return part.Op == ir.Spread && h.Matters(part) // a copy of a card that other code has made
	}) {
		o.Type = Card
	}
	if ModelOf(o) == Card ||
		o.Type == "" && o.Get("name") != nil && (o.Get("skills") != nil || o.Get("capabilities") != nil) {
		term.Watch(o.Term())
	}
}

// Missing gives a field of a model that was never set its zero value.
func (h *Host) Missing(o *term.Object, key string, n *ir.Node) *term.Term {
	m := h.Machine
	if h.keyed[o] {
		entry := m.NewMap(n, nil)
		entry.Type = anyMessage
		m.Set(o, term.Entry{Key: key, KeySpan: n.Span, Value: entry.Term(), Expr: n})
		return entry.Term()
	}
	field := a2a.FieldCalled(key)
	if field == nil || o.Open || !IsSDK(o) {
		return nil
	}
	switch {
	case field.Shape.Kind == jsontree.Array:
		return m.NewPart(o, key, term.List, n).Term()
	case field.Shape.Kind != jsontree.Object:
		return m.Operation("unset", field.Name, n.Span)
	}
	part := m.NewPart(o, key, term.Map, n)
	if !hasFreeKeys(field.Name) {
		part.Type = anyMessage
	}
	h.keyed[part] = m.File().Language.CallsTypes && ir.Listed(field.Name, "securitySchemes schemes")
	if o.IsStruct && part.Type != "" {
		part.Type = strings.TrimSuffix(o.Type, ir.LastSegment(o.Type)) + anyMessage
	}
	return part.Term()
}

// Typed notes that a value is declared to be a card, a skill, or a collection of them.
func (h *Host) Typed(value *term.Term, typeName string, n *ir.Node) *term.Term {
	if typeName == "" && strings.Contains(ir.Fold(ir.Short(n)), "card") { // a copy of a value that is not known
		return h.changedCopy(value, n)
	}
	if !ir.ContainsAny(typeName, Card, Skill) || ir.ContainsAny(typeName, `["`, `['`, "=>", "{") {
		return value
	}
	if value.IsOperation() && typeName == Card && n.Op == ir.Cast && n.Parent.Op == ir.Assign &&
		h.CardsIn(value) == nil {
		return h.cardFrom(value, n).Term()
	}
	words := ir.Words(typeName)
	model := slices.IndexFunc(words, func(word string) bool { return Model(word) != "" })
	if model < 0 || h.Machine.File().Language.CallsTypes {
		return value
	}
	isCollection := ir.ContainsAny(typeName, "[]", "Array<", "Record<", "Map<", "list[", "List[", "dict[", "Dict[")
	for _, option := range value.Options() {
		targets := []*term.Term{option.Value}
		if o := option.Value.Object; isCollection && o != nil {
			targets = term.Values(o.Entries)
		}
		for _, target := range targets {
			if o := target.Object; target.Kind == term.Map && o.Type == "" {
				o.Type = words[model]
				o.Open = o.Open || n.Op != ir.Param && ir.ContainsAny(typeName, "Partial<", "Omit<", "Pick<")
				h.Made(o)
			}
		}
	}
	return value
}

// cardFrom returns a card that other code has made.
func (h *Host) cardFrom(value *term.Term, site *ir.Node) *term.Object {
	card := h.Machine.NewMap(site, nil)
	card.Type, card.Trail, card.Watched = "other."+Card, h.Machine.Trail(), true
	h.Machine.Widen(card, value, site)
	return card
}

// changedCopy returns a card for the copy of one that other code has made.
func (h *Host) changedCopy(copied *term.Term, site *ir.Node) *term.Term {
	card := h.cardFrom(copied, site)
	for _, arg := range copied.Args {
		if arg.Op == term.OpKeyword && arg.Literal == "update" {
			h.Machine.Update(card, arg.Args[0], site, false)
		}
	}
	return card.Term()
}

// Matters reports whether a node may make a card or a skill, or serve one.
func (h *Host) Matters(n *ir.Node) bool {
	switch n.Op {
	case ir.Cast:
		return ir.ContainsAny(n.TypeName, Card, Skill)
	case ir.Func:
		return ir.ContainsAny(n.TypeName, Card, Skill) || isRouteMethod(n)
	case ir.Param:
		return strings.Contains(n.TypeName, Card)
	case ir.Spread:
		return strings.HasSuffix(ir.Fold(n.Kids[0].LastName()), "agentcard")
	case ir.Field:
		return isTellingKey(n.Kids[0].Text()) && (len(n.Parent.Kids) > 16 || n.Parent.Op == ir.New ||
			n.Parent.Keyword("name") != nil || n.Parent.Keyword("description") != nil ||
			n.Parent.Kids[0].Op == ir.Spread)
	case ir.String: // card.put("skills", skills)
		return len(n.Pieces) == 1 &&
			(isCardPath(n.Text()) || n.Parent.Op == ir.Call && n != n.Parent.Last() && isTellingKey(n.Text()))
	case ir.Assign:
		return n.Kids[0].Op != ir.Name && isTellingKey(n.Kids[0].LastName())
	case ir.Name, ir.Attr, ir.Import:
		name := n.ImportedName()
		return ir.ContainsAny(name, "Card", "Skill", "_card", "A2A") &&
			(Model(name) == Card || Model(name) == Skill || isCardHelper(name) || serverNamed(name) != nil) ||
			name == "model_copy"
	}
	return false
}

func isTellingKey(key string) bool {
	const longest = len("supported_interfaces")
	return len(key) <= longest &&
		ir.Listed(ir.Fold(key), "skills capabilities supportedinterfaces protocolversion defaultinputmodes tags")
}
