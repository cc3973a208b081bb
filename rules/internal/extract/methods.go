package extract

import (
	"slices"
	"strings"
)

// changesReceiver reports whether a method of this name changes what it is called on.
func changesReceiver(method string) bool {
	switch method {
	case "append", "extend", "insert", "push", "unshift", "shift", "splice", "pop", "popitem", "put", "putAll",
		"putIfAbsent", "update", "sort", "reverse", "CopyFrom", "MergeFrom", "ParseFromString", "WriteString":
		return true
	}
	return hasAnyPrefix(strings.ToLower(method), "add", "set", "remove", "clear", "delete")
}

// callMethod calls a method that this file does not declare.
func (e *evaluator) callMethod(name string, c *call) *term {
	receiver := c.receiver
	if o := receiver.object; o != nil && o.builder {
		return e.callBuilder(name, c)
	}
	if changesReceiver(name) {
		e.eachObject(receiver, func(o *object) { e.mutate(o, name, c) })
		if receiver.isObject() && hasAnyPrefix(name, "set", "add", "append") && name != "setdefault" && name != "add" {
			return receiver // setters may be chained
		}
		if name == "setdefault" && len(c.args) > 0 {
			return e.at(receiver, c.arg(0), c.node)
		}
		return c.unknown()
	}
	switch name {
	case "get", "getOrDefault", "getProperty":
		if len(c.args) == 0 {
			break
		}
		value := e.at(receiver, c.arg(0), c.node)
		if fallback := e.fallbackOf(name, c); fallback != nil {
			return e.or(value, fallback)
		}
		return value
	case "orElse":
		if len(c.args) == 1 {
			return e.or(receiver, c.arg(0))
		}
	case "copy", "model_copy", "clone":
		changes := contents{}
		if update := c.keyword("update"); update != nil {
			e.spread(&changes, Object, update, c.node)
			if update.object != nil {
				update.object.consumed = true
			}
		}
		return e.copyWith(receiver, changes, c)
	case "model_dump", "dict", "to_dict", "stream", "toList", "collect":
		if receiver.object != nil {
			return receiver
		}
	case "toBuilder":
		return e.newBuilder("", receiver, c)
	case "items", "values", "keys":
		return e.view(receiver, name, c)
	case "map", "forEach", "ifPresent":
		if callback := c.arg(0); callback != nil && callback.closure != nil {
			return e.mapList(callback.closure, c)
		}
	case "concat":
		if receiver.isList() && !slices.ContainsFunc(c.args, func(arg entry) bool { return arg.value.isObject() }) {
			return e.merged(List, append([]entry{{value: receiver, exprs: c.node.kids[:1]}}, c.args...), c)
		}
	case "join":
		if receiver.kind == String {
			return e.joinList(c.arg(0), receiver, c)
		}
		return e.joinList(receiver, c.arg(0), c)
	}
	if receiver.kind == String {
		return e.stringMethod(name, c)
	}
	if o := receiver.object; o != nil && len(c.args) == 0 && modelOf(o.typeName) != "" {
		if value := o.get(strings.TrimPrefix(name, "get")); value != nil {
			return value
		}
	}
	e.escape(c)
	return c.unknown()
}

func (e *evaluator) mapList(callback *closure, c *call) *term {
	results := &contents{}
	exact := e.forEach(c.receiver, true, func(item *term) {
		value := e.callClosure(callback, &call{node: c.node, args: []entry{{value: item, exprs: c.node.kids[:1]}}})
		results.entries = append(results.entries, entry{value: value, exprs: []*node{c.node}})
	})
	list := e.newList(c.node, results.entries)
	if !exact {
		return unknown(c.node.span, list)
	}
	return list
}

func (e *evaluator) mutate(o *object, method string, c *call) {
	if o.kind == List {
		e.mutateList(o, method, c)
		return
	}
	first := c.arg(0)
	switch {
	case (method == "put" || method == "set") && len(c.args) == 2:
		e.storeAt(o.term(), first, c.arg(1), c.node)
	case method == "setdefault" && len(c.args) == 2:
		if key, known := first.knownText(); !known || o.get(key) == nil {
			e.storeAt(o.term(), first, c.arg(1), c.node)
		}
	case (method == "pop" || method == "remove") && first != nil:
		e.storeAt(o.term(), first, &term{kind: Null, span: first.span, undefined: true}, c.node)
	case method == "update" || method == "putAll" || method == "CopyFrom":
		e.update(o, e.merged(Object, c.args, c), c.node)
		e.objects[len(e.objects)-1].consumed = true
		if first != nil && first.isObject() && o.typeName == "" {
			o.typeName = first.object.typeName
			o.sdk = first.object.sdk
			o.keywords = first.object.keywords
		}
	case len(method) > len("set") && strings.EqualFold(method[:3], "set") && len(c.args) == 1:
		key := lowerFirst(strings.TrimPrefix(method[3:], "_"))
		e.set(o, entry{key: key, keySpan: nameSpan(c.node.kids[0]), value: first, exprs: []*node{c.node}})
	case method == "append" || method == "WriteString":
		e.change(o, func(state *contents) { state.reopen(c.node, c.arguments()...) })
	case o.typeName != "" && modelOf(o.typeName) == "": // such as app.add_route(...)
	default:
		e.addThroughMethod(o, method, c)
	}
}

// addThroughMethod follows a method such as addSkill: it opens the list that the name points to, or else the object.
func (e *evaluator) addThroughMethod(o *object, method string, c *call) {
	args := c.arguments()
	name := strings.TrimPrefix(fold(method), "add")
	for _, member := range o.entries {
		if member.value.isList() && strings.HasPrefix(fold(member.key), name) {
			e.change(member.value.object, func(state *contents) { state.reopen(c.node, args...) })
			return
		}
	}
	e.change(o, func(state *contents) { state.reopen(c.node, args...) })
}

func (e *evaluator) mutateList(list *object, method string, c *call) {
	added := contents{}
	switch {
	case c.keywords.open || len(list.entries) > maxEntries:
		added.reopen(c.node, c.arguments()...)
	case method == "push" || (method == "append" || method == "add") && len(c.args) == 1:
		for _, arg := range c.args {
			added.entries = append(added.entries, entry{value: arg.value, exprs: []*node{c.node}})
		}
	case method == "add" && len(c.args) == 0: // a repeated field of a protobuf message
		item := e.merged(Object, nil, c)
		item.object.keywords = true
		item.object.open = len(c.keywords.entries) == 0
		added.entries = []entry{{value: item, exprs: []*node{c.node}}}
	case (method == "extend" || method == "addAll") && len(c.args) == 1:
		e.spread(&added, List, c.arg(0), c.node)
		for i := range added.entries {
			added.entries[i].exprs = union([]*node{c.node}, added.entries[i].exprs)
		}
	default:
		e.forget(list, c.node, c.arguments()...)
		return
	}
	e.change(list, func(state *contents) {
		state.entries = append(state.entries, added.entries...)
		if added.open {
			state.reopen(c.node, added.flows...)
		}
	})
}

func (e *evaluator) stringMethod(name string, c *call) *term {
	value := c.receiver
	var args []string
	for _, arg := range c.args {
		if known, isKnown := arg.value.knownText(); isKnown {
			args = append(args, known)
		}
	}
	switch name {
	case "format":
		return e.format(value, braceSlot, c.args, c)
	case "formatted":
		return e.format(value, percentSlot, c.args, c)
	case "%":
		if len(c.args) == 1 && c.arg(0).isList() && !c.arg(0).object.open {
			return e.format(value, percentSlot, c.arg(0).object.entries, c)
		}
		return e.format(value, percentSlot, c.args, c)
	case "toString", "asString", "String":
		return value
	}
	if change := textChange(name, args); change != nil && len(args) == len(c.args) {
		return e.rewrite(value, c, change)
	}
	return c.unknown()
}

// textChange returns what a method of strings does, or nil.
func textChange(method string, args []string) func(string) string {
	cutset := " \t\r\n"
	if len(args) > 0 {
		cutset = args[0]
	}
	switch method {
	case "strip", "trim", "TrimSpace":
		return func(s string) string { return strings.Trim(s, cutset) }
	case "rstrip", "trimEnd", "TrimRight":
		return func(s string) string { return strings.TrimRight(s, cutset) }
	case "lstrip", "trimStart":
		return func(s string) string { return strings.TrimLeft(s, cutset) }
	case "removesuffix", "TrimSuffix":
		return func(s string) string { return strings.TrimSuffix(s, cutset) }
	case "lower", "toLowerCase", "ToLower":
		return strings.ToLower
	case "upper", "toUpperCase", "ToUpper":
		return strings.ToUpper
	}
	return nil
}

func lowerFirst(name string) string {
	if name == "" || name[0] < 'A' || name[0] > 'Z' {
		return name
	}
	return strings.ToLower(name[:1]) + name[1:]
}
