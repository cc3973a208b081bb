package extract

import (
	"slices"
	"strconv"
	"strings"
)

const maxEvalDepth = 5000

func (e *evaluator) eval(n *node) *term {
	e.steps++
	if e.depth > maxEvalDepth {
		e.steps += maxSteps
	}
	if e.exhausted() {
		return unknown(n.span)
	}
	e.depth++
	value := e.evalForm(n)
	e.depth--
	if len(value.pieces) > 0 {
		e.steps += len(value.pieces)/16 + len(value.pieces[0].Text)/4096
	}
	return value
}

func (e *evaluator) evalForm(n *node) *term {
	switch n.op {
	case opString:
		return &term{kind: String, span: n.span, pieces: n.pieces}
	case opNumber:
		return number(n.name, n.span)
	case opBool:
		return &term{kind: Bool, span: n.span, literal: n.name}
	case opNull, opUndefined:
		return &term{kind: Null, span: n.span, undefined: n.op == opUndefined}
	case opName:
		return e.evalName(n)
	case opImport:
		return symbol(n.name, n.span)
	case opAttr:
		return e.attr(e.eval(n.kids[0]), n.name, n)
	case opIndex:
		return e.at(e.eval(n.kids[0]), e.eval(n.kids[1]), n)
	case opCall, opNew:
		return e.evalCall(n)
	case opList:
		return e.evalList(n)
	case opObject:
		return e.evalObject(n)
	case opConcat:
		return e.concat(n.span, e.evalParts(n.kids))
	case opAdd:
		return e.add(n)
	case opOr:
		return e.or(e.eval(n.kids[0]), e.eval(n.kids[1]))
	case opCond:
		e.eval(n.kids[0])
		var a, b *term
		e.branch(func() { a = e.eval(n.kids[1]) }, func() { b = e.eval(n.kids[2]) })
		return join(a, b)
	case opCast:
		return e.evalCast(n)
	case opSetting:
		if len(n.kids) == 0 {
			return &term{span: n.span, fromOutside: true}
		}
		return e.eval(n.kids[0]).asDefault()
	case opAddress:
		return e.address(n)
	case opDeref:
		value := *e.eval(n.kids[0])
		value.byValue = value.isObject()
		return &value
	case opFunc:
		return e.evalFunc(n)
	case opClass:
		return e.evalClass(n)
	case opAssign:
		return e.execAssign(n)
	case opBlock, opIf, opLoop, opReturn, opThrow, opJump, opGlobal:
		e.exec(n)
		return unknown(n.span)
	}
	flows := make([]*term, len(n.kids))
	for i, kid := range n.kids {
		flows[i] = e.eval(kid)
	}
	return unknown(n.span, flows...)
}

func number(written string, span Span) *term {
	written = strings.ReplaceAll(written, "_", "")
	if whole, err := strconv.ParseInt(written, 0, 64); err == nil {
		return &term{kind: Number, span: span, literal: strconv.FormatInt(whole, 10)}
	}
	value, err := strconv.ParseFloat(written, 64)
	if err != nil || value-value != 0 {
		return unknown(span)
	}
	literal := strconv.FormatFloat(value, 'g', -1, 64)
	if !containsAny(literal, ".", "e") {
		literal += ".0"
	}
	return &term{kind: Number, span: span, literal: literal}
}

func text(value string, span Span) *term {
	return &term{kind: String, span: span, pieces: []Piece{{Text: value, Span: span}}}
}

// symbol returns something that another file declares.
func symbol(name string, span Span) *term {
	if len(name) > maxSymbol {
		return unknown(span)
	}
	if value, known := sdkConstant(name); known {
		return text(value, span)
	}
	holder := name[:max(0, strings.LastIndexByte(name, '.'))]
	return &term{span: span, symbol: name, fromOutside: isEnvironment(holder)}
}

const maxSymbol = 300

func isEnvironment(symbol string) bool {
	name := lastSegment(symbol)
	return name == "environ" || name == "env"
}

func (e *evaluator) evalName(n *node) *term {
	if n.variable == nil {
		return symbol(n.name, n.span)
	}
	value := e.read(n.variable, e.frame)
	if value == nil {
		return unknown(n.span)
	}
	// What is imported has no text in this file, so it stands where it is used.
	if imported := n.imported(); imported != nil {
		return symbol(imported.name, n.span)
	}
	return value
}

// attr returns a field of a value.
func (e *evaluator) attr(of *term, name string, n *node) *term {
	switch {
	case of.symbol != "":
		return symbol(of.symbol+"."+name, n.span)
	case of.class != nil:
		if value := e.classAttr(of.class, name); value != nil {
			return value
		}
		return unknown(n.span)
	case of.kind == String && name == "value", name == "__dict__": // of an enum, of an instance
		return of
	case of.isObject():
		return of.part(e.member(of, name, n))
	case len(of.options) > 0:
		var value *term
		for _, option := range of.options {
			if option.isObject() {
				value = join(value, e.attr(option, name, n))
			} else {
				value = join(value, unknown(n.span, option))
			}
		}
		if len(of.flows) > 0 {
			value = join(value, unknown(n.span, of.flows...))
		}
		return value
	}
	return &term{span: n.span, flows: []*term{of}, field: name}
}

func (e *evaluator) member(of *term, name string, n *node) *term {
	o := of.object
	e.steps += len(o.entries) / 8
	if value := o.get(name); value != nil {
		return value
	}
	if o.class != nil {
		if value := e.classAttr(o.class, name); value != nil {
			if value.closure != nil && value.closure.function.role == roleProperty {
				return e.callClosure(value.closure, &call{node: n, receiver: of})
			}
			if value.isEmpty() && o.open { // a subclass in another file fills it in
				return unknown(n.span, value)
			}
			return value
		}
	}
	switch {
	case o.foreign || o.open:
		return &term{span: n.span, flows: []*term{of}, field: name}
	case o.typeName != "" && kindOfField(name) == List:
		return e.newList(n, nil)
	case o.typeName != "":
		return unknown(n.span)
	}
	return &term{kind: Null, span: n.span, undefined: true}
}

// at returns an item of a list, or a field by a key that is computed.
func (e *evaluator) at(of, key *term, n *node) *term {
	if name, known := key.knownText(); known {
		return e.attr(of, name, n)
	}
	if i, err := strconv.Atoi(key.literal); err == nil && !key.defaulted {
		return e.item(of, i, n)
	}
	return anyEntry(of, n)
}

func anyEntry(of *term, n *node) *term {
	value := unknown(n.span, of)
	if of.object != nil && len(of.object.entries) <= maxOptions {
		value.options = of.object.values()
	}
	return value
}

func (e *evaluator) item(of *term, i int, n *node) *term {
	switch {
	case of.isList() && !of.object.open && i >= 0 && i < len(of.object.entries):
		return of.part(of.object.entries[i].value)
	case of.fromOutside && i == 0: // value, found := os.LookupEnv(key)
		return of
	}
	return anyEntry(of, n)
}

func (e *evaluator) evalList(n *node) *term {
	state := &contents{}
	for _, kid := range n.kids {
		if kid.op == opSpread {
			e.spread(state, List, e.eval(kid.kids[0]), kid)
		} else {
			state.entries = append(state.entries, entry{value: e.eval(kid), exprs: []*node{kid}})
		}
	}
	list := e.newObject(List, n)
	list.contents = state
	return list.term()
}

func (e *evaluator) evalObject(n *node) *term {
	state := &contents{}
	var base *object
	typeName := ""
	for _, kid := range n.kids {
		if kid.op == opField {
			e.addField(state, kid)
			continue
		}
		from := e.eval(kid.last())
		if from.object == nil && from.kind != Null || from.object != nil && from.object.open {
			e.charge(state)
			state.weakenFor(from)
		}
		if from.isUnknown() && isAgentCardName(kid.last()) {
			typeName = "AgentCard"
		}
		first := len(state.entries)
		e.spread(state, Object, from, kid)
		if from.isObject() && base == nil {
			base = from.object
			for i := first; i < len(state.entries); i++ {
				state.entries[i].inherited = true
			}
		}
	}
	o := e.newObject(Object, n)
	state.entries = withoutRepeats(state.entries)
	o.contents = state
	o.typeName = typeName
	if base != nil {
		o.inherit(base)
	}
	if o.isCard() || o.get("name") != nil && (o.get("skills") != nil || o.get("capabilities") != nil) {
		hold(o.term())
	}
	return o.term()
}

// weakenFor says that a spread may replace entries. A spread of one of several known objects replaces only their keys.
func (c *contents) weakenFor(spread *term) {
	isBounded := len(spread.options) > 0 && len(spread.flows) == 0
	for _, option := range spread.options {
		isBounded = isBounded && (option.kind != Opaque || option.isObject() && !option.object.open)
	}
	for i, member := range c.entries {
		if !isBounded || slices.ContainsFunc(spread.options, func(option *term) bool {
			return option.isObject() && option.object.get(member.key) != nil
		}) {
			c.entries[i].value = member.value.asDefault()
		}
	}
}

func (e *evaluator) addField(state *contents, field *node) {
	key := e.eval(field.kids[0])
	value := e.eval(field.kids[1])
	name, known := key.knownText()
	if key.kind == Number && !key.defaulted {
		name = key.literal
		known = true
	}
	if !known || name == "" {
		state.reopen(field, key, value)
		return
	}
	member := entry{key: name, keySpan: field.kids[0].span, value: value, exprs: field.kids[1:]}
	state.entries = append(state.entries, member)
}

func (e *evaluator) add(n *node) *term {
	parts := e.evalParts(n.kids)
	a := parts[0].value
	b := parts[1].value
	switch {
	case a.kind == String || b.kind == String:
		return e.concat(n.span, parts)
	case a.isList() || b.isList():
		sum := e.newObject(List, n)
		e.spread(sum.contents, List, a, n.kids[0])
		e.spread(sum.contents, List, b, n.kids[1])
		return sum.term()
	}
	return unknown(n.span, a, b)
}

// or returns a, or b if a is not there.
func (e *evaluator) or(a, b *term) *term {
	switch {
	case a.kind == Null:
		return b
	case a.isUnknown() || a.isEmpty() || a.literal == "false" || a.literal == "0":
		return b.asDefault(a)
	case a.defaulted || certaintyOf(a.pieces) != Known:
		either := *a
		either.flows = append(bundle(a.flows), b)
		return &either
	}
	return a
}

func (e *evaluator) evalCast(n *node) *term {
	value := e.eval(n.kids[0])
	if value.isUnknown() && len(value.options) == 0 && n.parent.op == opAssign && n.typeName == "AgentCard" {
		return e.cardFrom(value, n)
	}
	return e.cast(value, n.typeName)
}

// cardFrom returns a card that other code has made. It counts only if this file gives it text.
func (e *evaluator) cardFrom(value *term, site *node) *term {
	card := e.newObject(Object, site)
	card.typeName = "AgentCard"
	card.keywords = true
	card.reopen(site, value)
	return card.term()
}

// cast notes that a value is declared to be a card, a skill, or a collection of them.
func (e *evaluator) cast(value *term, typeName string) *term {
	if !containsAny(typeName, "AgentCard", "AgentSkill") {
		return value
	}
	parts := words(typeName)
	at := slices.IndexFunc(parts, func(part string) bool { return modelOf(part) != "" })
	if at < 0 || containsAny(typeName, `["`, `['`, "=>", "{") {
		return value
	}
	isCollection := containsAny(typeName, "[]", "Array<", "Record<", "Map<", "list[", "List[", "dict[", "Dict[")
	isPart := containsAny(typeName, "Partial<", "Omit<", "Pick<")
	for _, option := range append([]*term{value}, value.options...) {
		targets := []*term{option}
		if isCollection && option.object != nil {
			targets = option.object.values()
		}
		for _, target := range targets {
			if o := target.object; target.isObject() && o.typeName == "" {
				o.typeName = parts[at]
				hold(target)
				if isPart {
					e.change(o, func(c *contents) { c.open = true })
				}
			}
		}
	}
	return value
}
