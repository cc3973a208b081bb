package extract

import (
	"slices"
	"strings"
)

// callSymbol calls a function or a type of another file. It knows those of the standard libraries that cards use.
func (e *evaluator) callSymbol(name string, c *call) *term {
	if value := e.callModel(name, c); value != nil {
		return value
	}
	e.applyModifiers(c)
	// The last two parts of the name, whatever the package: "net/url.JoinPath" is "url.JoinPath".
	short := name[strings.LastIndexAny(name[:max(0, strings.LastIndexByte(name, '.'))], "./")+1:]
	for _, builtin := range []func(string, *call) *term{e.callSetting, e.callCollection, e.callText} {
		if value := builtin(short, c); value != nil {
			return value
		}
	}
	if c.node.op == opNew || e.language.callsTypes && isCapitalized(lastSegment(name)) {
		return e.construct(name, c)
	}
	e.escape(c)
	return c.unknown()
}

func firstOf(terms ...*term) *term {
	for _, t := range terms {
		if t != nil {
			return t
		}
	}
	return nil
}

// callSetting knows the functions that read a setting and may have a default.
func (e *evaluator) callSetting(name string, c *call) *term {
	var fallback *term
	switch last := lastSegment(name); {
	case strings.Contains(fold(last), "getenv"), last == "LookupEnv", last == "getProperty", name == "environ.get",
		name == "env.get", name == "decouple.config", fold(last) == "envor":
		fallback = firstOf(c.arg(1), c.keyword("default"))
	case last == "get" || last == "getOrDefault":
		fallback = e.fallbackOf(last, c)
		if fallback == nil {
			return nil
		}
	case name == "getattr" && len(c.args) >= 2:
		value := e.at(c.arg(0), c.arg(1), c.node)
		if c.arg(2) == nil {
			return value
		}
		return e.or(value, c.arg(2))
	case name == "typer.Option", name == "typer.Argument", name == "pydantic.Field", name == "dataclasses.field":
		fallback = firstOf(c.arg(0), c.keyword("default"))
		if factory := c.keyword("default_factory"); factory != nil {
			fallback = e.callValue(factory, &call{node: c.node})
		}
	case (name == "cmp.Or" || name == "Objects.requireNonNullElse") && len(c.args) == 2:
		return e.or(c.arg(0), c.arg(1))
	default:
		return nil
	}
	if fallback == nil {
		return &term{span: c.node.span, fromOutside: true}
	}
	return fallback.asDefault()
}

// fallbackOf returns the default of a lookup, or nil. Outside Python, an object given to get holds options.
func (e *evaluator) fallbackOf(method string, c *call) *term {
	fallback := firstOf(c.arg(1), c.keyword("default"))
	if fallback != nil && fallback.isObject() && method == "get" && !e.language.callsTypes {
		return nil
	}
	return fallback
}

func (e *evaluator) listOf(site *node, items []entry, c *call) *term {
	list := e.newList(site, slices.Clone(items))
	if c.keywords.open {
		list.object.reopen(site, c.keywords.flows...)
	}
	return list
}

// callCollection knows the functions that make, copy and change lists and maps.
func (e *evaluator) callCollection(name string, c *call) *term {
	first := c.arg(0)
	switch name {
	case "List.of", "Set.of", "Arrays.asList", "Collections.singletonList", "Collections.singleton",
		"Collections.emptyList", "Stream.of", "ImmutableList.of", "Lists.newArrayList", "Map.entry":
		return e.listOf(c.node, c.args, c)
	case "Map.of", "Collections.singletonMap", "Collections.emptyMap", "ImmutableMap.of":
		made := e.newObject(Object, c.node).term()
		for pair := range slices.Chunk(c.args, 2) {
			e.putPair(made, pair, c)
		}
		return made
	case "Map.ofEntries":
		made := e.newObject(Object, c.node).term()
		for _, arg := range c.args {
			pair := []entry{arg}
			if arg.value.isList() {
				pair = arg.value.object.entries
			}
			e.putPair(made, pair, c)
		}
		return made
	case "list", "tuple", "util.ArrayList", "ArrayList", "util.LinkedList", "List.copyOf", "Array.from", "slices.Clone":
		return e.merged(List, c.args[:min(1, len(c.args))], c)
	case "slices.Concat":
		return e.merged(List, c.args, c)
	case "dict", "util.HashMap", "HashMap", "util.LinkedHashMap", "LinkedHashMap", "Map.copyOf", "maps.Clone":
		return e.merged(Object, c.args, c)
	}
	if first == nil {
		return nil
	}
	switch name {
	case "append":
		list := e.merged(List, c.args[:1], c)
		list.object.entries = append(list.object.entries, c.args[1:]...)
		return list
	case "copy.copy", "copy.deepcopy", "structuredClone", "dataclasses.replace":
		return e.copyWith(first, c.keywords, c)
	case "Object.assign":
		for _, arg := range c.args[1:] {
			e.eachObject(first, func(o *object) { e.update(o, arg.value, c.node) })
		}
		return first
	case "setattr":
		if len(c.args) == 3 {
			e.storeAt(first, c.arg(1), c.arg(2), c.node)
		}
		return c.unknown()
	case "delete":
		key := firstOf(c.arg(1), first)
		e.storeAt(first, key, &term{kind: Null, span: key.span, undefined: true}, c.node)
		return c.unknown()
	case "copy", "clear", "maps.Copy", "slices.Reverse", "slices.Sort", "slices.SortFunc", "sort.Slice", "sort.Strings",
		"Collections.addAll", "Collections.sort", "Collections.reverse", "random.shuffle":
		e.eachObject(first, func(o *object) { e.forget(o, c.node, c.arguments()[1:]...) })
		return c.unknown()
	case "Object.freeze", "Collections.unmodifiableList", "Collections.unmodifiableMap", "Promise.resolve",
		"Optional.of", "Optional.ofNullable", "dataclasses.asdict", "json_format.MessageToDict":
		return first
	case "typing.cast":
		return e.cast(c.args[len(c.args)-1].value, lastSegment(first.symbol))
	case "Object.values", "Object.entries", "Object.keys":
		return e.view(first, lastSegment(name), c)
	}
	// ptr("text"), boolPtr(true), proto.Bool(true)
	if strings.HasSuffix(fold(name), "ptr") || hasAnyPrefix(name, "ptr.", "proto.Bool", "proto.String") {
		return first
	}
	return nil
}

func (e *evaluator) putPair(into *term, pair []entry, c *call) {
	if len(pair) == 2 {
		e.storeAt(into, pair[0].value, pair[1].value, pair[1].exprs[0])
	} else {
		e.forget(into.object, c.node, c.inputs()...)
	}
}

// merged returns a new collection with the entries of the sources, and the keywords of the call.
func (e *evaluator) merged(kind Kind, sources []entry, c *call) *term {
	made := e.newObject(kind, c.node)
	for _, source := range sources {
		if source.value.kind != Number { // a capacity
			e.spread(made.contents, kind, source.value, source.exprs[0])
		}
	}
	if c.keywords.open {
		made.reopen(c.node, c.keywords.flows...)
	}
	if kind == Object {
		for i := range made.entries {
			made.entries[i].inherited = true
		}
		if len(sources) > 0 && sources[0].value.isObject() {
			made.inherit(sources[0].value.object)
		}
		made.entries = withoutRepeats(append(made.entries, c.keywords.entries...))
	}
	return made.term()
}

// copyWith returns a copy of a value with some fields changed.
func (e *evaluator) copyWith(original *term, changes contents, c *call) *term {
	var copied *term
	switch {
	case original.object != nil:
		copied = e.deepCopy(original, c.node, 0)
	case original.isUnknown() && strings.Contains(fold(shortForm(c.node)), "card"):
		copied = e.cardFrom(original, c.node)
	default:
		return c.unknown()
	}
	e.update(copied.object, &term{object: &object{kind: Object, cell: cell{contents: &changes}, site: c.node}}, c.node)
	return copied
}

// update sets the fields of an object to those of another value.
func (e *evaluator) update(o *object, from *term, cause *node) {
	if !from.isObject() || from.object.open || from.defaulted {
		e.forget(o, cause, from)
	}
	if from.isObject() {
		for _, member := range from.object.entries {
			member.value = from.part(member.value)
			member.inherited = false
			e.set(o, member)
		}
	}
}

// view returns the keys, the values or the pairs of a map.
func (e *evaluator) view(of *term, which string, c *call) *term {
	if !of.isObject() || of.object.open {
		return c.unknown()
	}
	e.steps += len(of.object.entries)
	var items []entry
	for _, member := range of.object.entries {
		key := entry{value: text(member.key, member.keySpan), exprs: member.exprs}
		item := entry{value: of.part(member.value), exprs: member.exprs}
		switch which {
		case "keys":
			item = key
		case "items", "entries":
			item.value = e.newList(c.node, []entry{key, item})
		}
		items = append(items, item)
	}
	return e.newList(c.node, items)
}

// callText knows the functions that make and convert text.
func (e *evaluator) callText(name string, c *call) *term {
	first := c.arg(0)
	if first == nil {
		return nil
	}
	switch name {
	case "str", "String", "string", "String.valueOf", "Integer.toString", "strconv.Itoa", "URI.create":
		return e.concat(c.node.span, c.args[:1])
	case "int", "Number", "parseInt", "Number.parseInt", "Integer.parseInt":
		if first.kind == String && certaintyOf(first.pieces) != Partial {
			whole := number(joinPieces(first.pieces), first.span)
			whole.defaulted = certaintyOf(first.pieces) == Default
			return whole
		}
		if first.kind == Number || first.fromOutside {
			return first
		}
	case "fmt.Sprintf", "String.format":
		return e.format(first, percentSlot, c.args[1:], c)
	case "net.JoinHostPort":
		if host := joinPieces(first.pieces); len(c.args) == 2 && !strings.Contains(host, ":") {
			return e.concat(c.node.span, []entry{c.args[0], {value: text(":", c.node.span)}, c.args[1]})
		}
	case "strings.Join":
		return e.joinList(first, c.arg(1), c)
	case "String.join":
		if len(c.args) == 2 && c.arg(1).kind != String {
			return e.joinList(c.arg(1), first, c)
		}
		return e.joinList(e.listOf(c.node, c.args[1:], c), first, c)
	case "textwrap.dedent":
		return e.rewrite(first, c, func(s string) string { return dedent(s, 0) })
	case "inspect.cleandoc":
		return e.rewrite(first, c, func(s string) string { return strings.TrimSpace(dedent(s, 1)) })
	case "strings.TrimSpace", "strings.TrimRight", "strings.TrimSuffix", "strings.ToLower", "strings.ToUpper":
		return e.stringMethod(lastSegment(name), &call{node: c.node, receiver: first, args: c.args[1:]})
	}
	return nil
}
