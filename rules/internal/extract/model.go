package extract

import (
	"slices"
	"strings"
)

// callModel calls a constructor, a builder or a helper that makes a part of a card. It returns nil for other names.
func (e *evaluator) callModel(name string, c *call) *term {
	last := lastSegment(name)
	holder := strings.TrimSuffix(strings.TrimSuffix(name, last), ".")
	first := c.arg(0)
	switch {
	case modelOf(lastSegment(holder)) != "" && (last == "builder" || last == "Builder" || last == "newBuilder"):
		return e.newBuilder(holder, first, c)
	case modelOf(lastSegment(holder)) != "" && first != nil && isConversion(last):
		return e.convert(holder, first, c)
	case modelOf(lastSegment(holder)) != "" && last == "model_construct":
		return e.construct(holder, c)
	case last == "ParseDict" && len(c.args) >= 2 && c.arg(1).isObject() && c.arg(1).object.sdk:
		if c.args[1].exprs[0].op == opName {
			e.update(c.arg(1).object, first, c.node)
			if first.isObject() {
				first.object.consumed = true
			}
			return c.arg(1)
		}
		return e.convert("a2a.types."+c.arg(1).object.typeName, first, c)
	case last == "NewAgentInterface" && len(c.args) == 2 && e.isSDK(name):
		made := e.typed(holder+".AgentInterface", c.node)
		made.entries = named(c.args, "url", "protocolBinding")
		made.versioned = true
		return made.term()
	case c.node.op == opCall && first != nil && e.isSDK(name) && isStringType(last):
		return first
	case c.node.op == opCall && isCardHelper(last):
		return e.cardFromHelper(name, c)
	}
	return nil
}

func isConversion(method string) bool {
	switch method {
	case "model_validate", "parse_obj", "from_dict", "fromJSON", "fromPartial", "create", "parse":
		return true
	}
	return false
}

func isStringType(name string) bool {
	return name == "TransportProtocol" || name == "ProtocolVersion" || name == "SecuritySchemeName" || name == "In"
}

func isCardHelper(name string) bool {
	name = fold(name)
	return strings.HasSuffix(name, "agentcard") &&
		hasAnyPrefix(name, "create", "build", "make", "generate", "define", "new")
}

func named(args []entry, keys ...string) []entry {
	members := slices.Clone(args)
	for i := range members {
		members[i].key = keys[i]
	}
	return members
}

func (e *evaluator) typed(name string, site *node) *object {
	o := e.newObject(Object, site)
	o.typeName = lastSegment(name)
	o.sdk = e.isSDK(name) && modelOf(o.typeName) != ""
	o.foreign = !o.sdk && e.structs[name] == nil
	o.keywords = true
	return o
}

// construct makes a value of a type that another file declares, or of a struct.
func (e *evaluator) construct(name string, c *call) *term {
	first := c.arg(0)
	model := modelOf(lastSegment(name))
	if root := firstOf(c.keyword("root"), first); model == "SecurityScheme" && root != nil {
		return root
	}
	if len(c.args) == 1 && first.isObject() && first.object.typeName == "" && model != "SecurityRequirement" {
		if model != "" {
			return e.convert(name, first, c)
		}
		c = &call{node: c.node, keywords: *first.object.contents} // new Agent({name: ...})
	}
	o := e.typed(name, c.node)
	o.contents = &contents{
		entries: withoutRepeats(c.keywords.entries),
		open:    c.keywords.open,
		flows:   slices.Clip(c.keywords.flows),
		causes:  slices.Clip(c.keywords.causes),
	}
	if keys := e.positionalFields(o, len(c.args)); len(keys) > 0 {
		o.entries = append(named(c.args, keys...), o.entries...)
	} else {
		rest := c.args
		if o.isCard() && len(rest) > 2 { // every library starts with these two
			o.entries = append(named(rest[:2], "name", "description"), o.entries...)
			rest = rest[2:]
		}
		for _, arg := range rest {
			o.reopen(arg.exprs[0], arg.value)
		}
	}
	if o.isCard() {
		hold(o.term())
	}
	return &term{object: o, span: c.node.span, byValue: e.language.structsAreValues}
}

// positionalFields returns the fields that the arguments of a constructor of the Java SDK set, or nil.
func (e *evaluator) positionalFields(o *object, count int) []string {
	if !o.sdk || count == 0 || e.language.callsTypes {
		return nil
	}
	var forms []string
	switch modelOf(o.typeName) {
	case "AgentInterface":
		forms = []string{"protocolBinding url", "protocolBinding url tenant",
			"protocolBinding url tenant protocolVersion"}
	case "AgentProvider":
		forms = []string{"organization url"}
	case "AgentExtension":
		forms = []string{"description params required uri"}
	case "AgentSkill":
		const shared = "id name description tags examples inputModes outputModes"
		forms = []string{shared, shared + " security"}
	case "AgentCapabilities":
		forms = []string{"streaming pushNotifications stateTransitionHistory extensions"}
	case "SecurityRequirement":
		forms = []string{"schemes"}
	case "ClientCredentialsOAuthFlow", "PasswordOAuthFlow":
		forms = []string{"refreshUrl scopes tokenUrl"}
	case "AuthorizationCodeOAuthFlow":
		const shared = "authorizationUrl refreshUrl scopes tokenUrl"
		forms = []string{shared, shared + " pkceRequired"}
	}
	for _, form := range forms {
		if keys := strings.Fields(form); len(keys) == count {
			return keys
		}
	}
	return nil
}

// convert notes that a plain object is read into a model, which fills in its defaults.
func (e *evaluator) convert(name string, value *term, c *call) *term {
	o := value.object
	switch {
	case !value.isObject() && modelOf(lastSegment(name)) == "AgentCard":
		return e.cardFrom(value, c.node)
	case !value.isObject():
		return c.unknown()
	case o.class == nil && !o.foreign:
		o.typeName = lastSegment(name)
		o.sdk = e.isSDK(name)
		o.foreign = !o.sdk
		o.keywords = true
		hold(value)
	}
	return value
}

func (e *evaluator) newBuilder(name string, original *term, c *call) *term {
	if original != nil && original.isObject() {
		copied := e.copyOf(original, c.node)
		copied.object.builder = true
		return copied
	}
	if name == "" {
		return c.unknown()
	}
	builder := e.typed(name, c.node)
	builder.builder = true
	if original != nil {
		builder.reopen(c.node, original)
	}
	return builder.term()
}

func (e *evaluator) callBuilder(method string, c *call) *term {
	builder := c.receiver.object
	keySpan := nameSpan(c.node.kids[0])
	switch {
	case method == "build":
		builder.consumed = true
		built := e.newObject(Object, c.node)
		built.inherit(builder)
		built.base = builder.base
		built.contents = builder.contents
		if built.isCard() {
			hold(built.term())
		}
		return built.term()
	case method == "scheme" && len(c.args) == 2:
		if builder.get("schemes") == nil {
			e.set(builder, entry{"schemes", keySpan, e.newObject(Object, c.node).term(), []*node{c.node}, false})
		}
		e.putPair(builder.get("schemes"), c.args, c)
	case len(c.args) != 1 || strings.HasPrefix(method, "add") && fieldName(method) == "":
		e.addThroughMethod(builder, method, c)
	case kindOfField(method) == List && c.arg(0).object == nil && !c.arg(0).isUnknown() && c.arg(0).kind != Null:
		e.set(builder, entry{method, keySpan, e.listOf(c.node, c.args, c), c.args[0].exprs, false})
	default:
		key := lowerFirst(strings.TrimPrefix(strings.TrimPrefix(method, "set"), "with"))
		exprs := c.args[0].exprs
		if c.node.parent.op == opBlock {
			exprs = []*node{c.node}
		}
		e.set(builder, entry{key, keySpan, c.arg(0), exprs, false})
	}
	return c.receiver
}

// cardFromHelper reads a call such as create_agent_card(agent_name=...), whose function is in another file.
// The function may reshape its arguments, so only plain text and skills count as fields.
func (e *evaluator) cardFromHelper(name string, c *call) *term {
	given := c.keywords.entries
	args := c.args
	switch {
	case strings.HasPrefix(name, "vertexai.") && len(args) <= 2:
		given = append(named(args, "name", "description"), given...)
		args = nil
	case len(args) == 1 && args[0].value.isObject() && args[0].value.object.typeName == "":
		options := args[0].value.object
		options.consumed = true
		given = options.entries
		args = nil
	}
	card := e.newObject(Object, c.node)
	card.typeName = "AgentCard"
	card.foreign = true
	card.keywords = true
	card.flows = slices.Clone(c.keywords.flows)
	card.causes = slices.Clone(c.keywords.causes)
	for _, member := range slices.Concat(given, args) {
		key := fieldName(strings.TrimPrefix(fold(member.key), "agent"))
		isText := key == "name" || key == "description" || key == "version" || key == "url"
		if isText || key == "skills" && member.value.isList() && allModels(member.value.object.values()) {
			member.key = key
			card.entries = append(card.entries, member)
		} else if !isPrivateKey(member.key) {
			card.flows = append(card.flows, member.value)
		}
	}
	card.reopen(c.node)
	return card.term()
}

func allModels(values []*term) bool {
	return !slices.ContainsFunc(values, func(t *term) bool { return t.kind != Opaque })
}
