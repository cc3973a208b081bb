package sdk

import (
	"cmp"
	"slices"
	"strings"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/extract/eval"
	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/term"
	"cardscan/rules/internal/jsontree"
)

// Call calls a constructor, a builder or a helper that makes a part of a card, or a server that gets one.
func (h *Host) Call(symbol string, c *eval.Call) *term.Term {
	m := h.Machine
	holder, last := splitName(symbol)
	isOfficial := IsOfficial(symbol)
	if Model(holder) != "" {
		if made := h.callStatic(holder, last, c); made != nil {
			return made
		}
	}
	if served := h.callServer(symbol, c); served != nil {
		return served
	}
	first := c.Arg(0)
	switch {
	case Model(last) != "" && (c.Node.Op == ir.New || m.File().Language.CallsTypes):
		return h.construct(symbol, c)
	case ir.Listed(last, "ParseDict Parse") && len(c.Args) >= 2 && c.Arg(1).Kind == term.Map && IsSDK(c.Arg(1).Object):
		if last == "Parse" {
			first = eval.ParseData(m, "json", first, c.Node)
		}
		h.fill(c.Arg(1).Object, first, c)
		return c.Arg(1)
	case last == "duplicateInterfacesForLegacy" && len(c.Args) == 2 && first.Kind == term.List:
		return h.withLegacyInterfaces(c)
	case last == "NewAgentInterface" && len(c.Args) == 2 && isOfficial:
		made := m.Construct(holder+".AgentInterface",
			&eval.Call{Node: c.Node, Keywords: named(c.Args, "url protocolBinding")})
		m.Set(made, term.Entry{Key: "protocolVersion", Value: term.Text("1.0", c.Node.Span), Implied: true})
		made.IsStruct = false // it is a pointer
		return made.Term()
	case isOfficial && c.Node.Op == ir.Call && first != nil &&
		ir.Listed(last,
			"TransportProtocol ProtocolVersion SecuritySchemeName In AgentCardProducerFn agent_card_to_dict"):
		return first
	case isOfficial && c.Node.Op == ir.New && len(c.Args)+len(c.Keywords) == 0 &&
		ir.ContainsAny(last, "Scopes", "Options"):
		return m.NewList(c.Node, nil).Term()
	case c.Node.Op == ir.Call && isCardHelper(last):
		return h.cardFromHelper(symbol, c)
	case isOfficial && c.Node.Op == ir.Call:
		return h.unknownCall(symbol, c)
	}
	return nil
}

// unknownCall returns the result of a call that is not followed.
func (h *Host) unknownCall(symbol string, c *eval.Call) *term.Term {
	m := h.Machine
	inputs := append([]*term.Term{m.Symbol(symbol, c.Node)}, m.Inputs(c)...)
	return m.Operation(term.OpCall, "", c.Node.Span, inputs...)
}

func (h *Host) callStatic(typeName, method string, c *eval.Call) *term.Term {
	first := c.Arg(0)
	switch {
	case ir.Listed(method, "builder Builder newBuilder"):
		return h.newBuilder(typeName, first, c)
	case method == "model_construct":
		return h.construct(typeName, c)
	case first == nil:
	case ir.Listed(method, "model_validate_json parse_raw"):
		return h.convert(typeName, eval.ParseData(h.Machine, "json", first, c.Node), c)
	case ir.Listed(method, "model_validate parse_obj from_dict fromJSON fromPartial create parse"):
		return h.convert(typeName, first, c)
	case method == "toJSON" && IsOfficial(typeName):
		return h.toJSON(typeName, first, c)
	case method == "toJSON":
		return first
	}
	return nil
}

func isCardHelper(name string) bool {
	name = ir.Fold(name)
	return strings.HasSuffix(name, "agentcard") &&
		ir.HasAnyPrefix(name, "create", "build", "make", "generate", "define", "new")
}

// named gives arguments the keys in a list with spaces between them.
func named(args []term.Entry, keys string) []term.Entry {
	members := slices.Clone(args)
	for i, key := range strings.Fields(keys)[:len(args)] {
		members[i].Key = key
	}
	return members
}

// construct makes a value of a model.
func (h *Host) construct(typeName string, c *eval.Call) *term.Term {
	m := h.Machine
	model, first := Model(typeName), c.Arg(0)
	if root := c.Named(0, "root").Value; model == "SecurityScheme" && root != nil {
		return root
	}
	if len(c.Args) == 1 && first.Kind == term.Map && first.Object.Type == "" && model != "SecurityRequirement" {
		return h.convert(typeName, first, c)
	}
	given := *c
	given.Keywords = slices.Clone(c.Keywords)
	if keys := h.constructor(typeName, len(c.Args)); keys != "" {
		given.Args, given.Keywords = nil, append(named(c.Args, keys), c.Keywords...)
	} else if model == Card && len(c.Args) > 2 { // every library starts with these two
		given.Args, given.Keywords = c.Args[2:], append(named(c.Args[:2], "name description"), c.Keywords...)
	}
	if m.File().Language.CallsTypes { // a model keeps its own copy of a list or a dict
		for i, keyword := range given.Keywords {
			given.Keywords[i].Value = m.Clone(keyword.Value, nil,
				func(t *term.Term) bool { return t.Object.Type == "" })
			if o := given.Keywords[i].Value.Object; o != nil && o.Type == "" &&
				ir.Listed(FieldName(keyword.Key), "securitySchemes schemes") {
				h.keyed[o] = true
			}
		}
	}
	made := m.Construct(typeName, &given)
	if c.Spread != nil && c.Spread.Type != "" {
		made.Base = c.Spread
	} else if c.Spread != nil {
		c.Spread.Consumed = true
	}
	h.Made(made)
	return made.Term()
}

// constructor returns the fields that so many arguments of a type's constructor set, or "".
func (h *Host) constructor(typeName string, count int) string {
	const fieldsOfJavaCard1 = 17 // the packages of its first releases do not tell the generation
	sdk := For(h.Machine.File().Language.Name, typeName, count == fieldsOfJavaCard1)
	if sdk == nil || strings.Contains(typeName, ".") && !IsOfficial(typeName) {
		return ""
	}
	for _, keys := range sdk.Constructors[Model(typeName)] {
		if strings.Count(keys, " ")+1 == count {
			return keys
		}
	}
	return ""
}

// convert reads a plain object into a model, which fills in its defaults.
func (h *Host) convert(typeName string, value *term.Term, c *eval.Call) *term.Term {
	if value.Kind == term.Map && value.Object.Type != "" && !value.Object.IsDump && !isCast(value.Object) {
		return value
	}
	made := h.Machine.Construct(typeName, &eval.Call{Node: c.Node})
	h.fill(made, value, c)
	if value.Kind == term.Map && value.Object.Type != "" {
		made.Base = value.Object
	}
	return made.Term()
}

func (h *Host) fill(model *term.Object, value *term.Term, c *eval.Call) {
	h.Machine.Update(model, value, c.Node, false)
	for _, option := range value.Options() {
		if o := option.Value.Object; o != nil && !o.IsDump {
			o.Consumed = true
		}
	}
	h.Made(model)
}

// Method calls a method of a builder or of a protobuf list.
func (h *Host) Method(name string, c *eval.Call) *term.Term {
	m := h.Machine
	switch o := c.Receiver.Object; {
	case h.holders[c.Receiver] != nil && name == "getAgentCard":
		return h.holders[c.Receiver]
	case o == nil:
	case h.builders[o]:
		return h.callBuilder(o, name, c)
	case name == "toBuilder" && o.Kind == term.Map:
		return h.newBuilder(o.Type, c.Receiver, c)
	case name == "add" && o.Kind == term.List && len(c.Args) == 0 && m.File().Language.CallsTypes:
		item := h.construct(anyMessage, c)
		m.Append(o, term.Entry{Value: item, Expr: c.Node})
		return item
	case name == "SetInParent" && o.Kind == term.Map:
		m.Note(o, term.Change{What: m.Operation("set", "", c.Node.Span), Expr: c.Node})
		return term.Absent(c.Node.Span)
	case name == "get_or_create" && h.keyed[o] && len(c.Args) == 1:
		return m.At(c.Receiver, c.Arg(0), c.Node)
	}
	return nil
}

func (h *Host) newBuilder(typeName string, original *term.Term, c *eval.Call) *term.Term {
	m := h.Machine
	return m.Apply(cmp.Or(original, term.Absent(c.Node.Span)), func(original *term.Term) *term.Term {
		builder := m.Construct(typeName, &eval.Call{Node: c.Node})
		if original.Kind == term.Map {
			builder.Inherit(original.Object)
		}
		m.Update(builder, original, c.Node, true)
		h.builders[builder] = true
		return builder.Term()
	})
}

// IsBuilder reports whether an object is a builder, which other code may go on with.
func (h *Host) IsBuilder(o *term.Object) bool { return h.builders[o] }

func (h *Host) callBuilder(builder *term.Object, method string, c *eval.Call) *term.Term {
	m := h.Machine
	member := term.Entry{Key: method, KeySpan: c.Node.Kids[0].NameSpan(), Value: c.Arg(0), Expr: c.Node}
	field := a2a.FieldCalled(method)
	switch {
	case method == "build":
		builder.Consumed = true
		built := m.Copy(builder, c.Node)
		built.Entries = slices.Clone(builder.Entries)
		built.Base, built.Trail = builder.Base, m.Trail()
		if builder.Site.Span.File != c.Node.Span.File { // it is finished in another file
			built.Site, built.Trail = builder.Site, builder.Trail
		}
		h.Made(built)
		return built.Term()
	case method == "scheme" && len(c.Args) == 2:
		if builder.Get("schemes") == nil {
			m.NewPart(builder, "schemes", term.Map, c.Node.Kids[0])
		}
		m.StoreAt(builder.Get("schemes"), c.Arg(0), c.Args[1])
	case len(c.Args) != 1 || strings.HasPrefix(method, "add") && field == nil:
		m.Widen(builder, m.Operation("adds", method, c.Node.Span, m.Inputs(c)...), c.Node)
	case field != nil && field.Shape.Kind == jsontree.Array &&
		member.Value.Kind > term.Null && member.Value.Kind != term.List:
		member.Value = m.NewList(c.Node, c.Args).Term()
		m.Set(builder, member)
	default:
		member.Key = ir.LowerFirst(strings.TrimPrefix(strings.TrimPrefix(method, "set"), "with"))
		member.Expr = c.Args[0].Expr
		m.Set(builder, member)
	}
	return c.Receiver
}

// cardFromHelper reads a call such as create_agent_card(agent_name=...), whose function is in another library.
// The function may reshape its arguments, so only plain text and skills count as fields.
func (h *Host) cardFromHelper(symbol string, c *eval.Call) *term.Term {
	m := h.Machine
	given := slices.Concat(c.Keywords, c.Args, c.Rest)
	switch first := c.Arg(0); {
	case strings.HasPrefix(symbol, "vertexai.") && len(c.Args) <= 2:
		given = slices.Concat(named(c.Args, "name description"), c.Keywords, c.Rest)
	case len(c.Args) == 1 && first.Kind == term.Map && first.Object.Type == "":
		first.Object.Consumed = true
		given = first.Object.Entries
	}
	var fields []term.Entry
	others := &eval.Call{Node: c.Node}
	for _, member := range given {
		key := FieldName(strings.TrimPrefix(ir.Fold(member.Key), "agent"))
		isSkills := key == "skills" && member.Value.Kind == term.List &&
			!slices.ContainsFunc(member.Value.Object.Entries,
				func(skill term.Entry) bool { return skill.Value.Kind == term.String })
		if isSkills || ir.Listed(key, "name description version url") {
			member.Key = key
			fields = append(fields, member)
		} else {
			others.Keywords = append(others.Keywords, member)
		}
	}
	card := h.cardFrom(h.unknownCall(symbol, others), c.Node)
	for _, field := range fields {
		m.Set(card, field)
	}
	return card.Term()
}
