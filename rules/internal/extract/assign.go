package extract

import (
	"slices"
	"strings"
)

func (e *evaluator) execAssign(n *node) *term {
	target := n.kids[0]
	if v := target.variable; v != nil && v.hoisted == n {
		if e.frame.done[n] {
			return unknown(n.span)
		}
		if e.frame.done == nil {
			e.frame.done = map[*node]bool{}
		}
		e.frame.done[n] = true
	}
	value := e.eval(n.kids[1])
	switch n.kids[1].uncast().op {
	case opUnset:
		return value
	case opFunc:
		if v := target.variable; v != nil && e.language.fieldsAreVariables && n.declares {
			c, _ := e.cellOf(v, e.frame)
			value = join(c.value, value) // overloads that differ only in their types
		}
	case opName, opDeref, opAttr, opIndex:
		if value.byValue {
			value = e.deepCopy(value, n.kids[1], 0)
		}
	}
	e.assign(target, value, n)
	return value
}

func (e *evaluator) assign(target *node, value *term, statement *node) {
	switch target.op {
	case opName:
		if target.variable != nil {
			c, _ := e.cellOf(target.variable, e.frame)
			e.noteReplaced(c.value, value, statement)
			e.write(c, value, nil)
		}
	case opAttr:
		member := entry{key: target.name, keySpan: nameSpan(target), value: value, exprs: []*node{statement}}
		e.store(e.place(target.kids[0]), member)
	case opIndex:
		e.storeAt(e.place(target.kids[0]), e.eval(target.kids[1]), value, statement)
	case opDeref, opCast:
		if field := e.eval(target.kids[0]).pointsTo; field != nil && target.op == opDeref {
			e.store(field.holder, entry{key: field.name, keySpan: target.span, value: value, exprs: []*node{statement}})
		}
		e.assign(target.kids[0], value, statement)
	case opOr:
		e.assign(target.kids[0], e.or(value, e.eval(target.kids[1])), statement)
	case opList:
		for i, part := range target.kids {
			e.assign(part, e.item(value, i, part), statement)
		}
	case opObject:
		for _, part := range target.kids {
			if part.op == opField {
				e.assign(part.kids[1], e.attr(value, part.kids[0].text(), part), statement)
			} else {
				e.assign(part, value, statement)
			}
		}
	case opSpread:
		e.assign(target.kids[0], unknown(target.span, value), statement)
	}
}

// nameSpan returns where the name of an opAttr is written.
func nameSpan(attr *node) Span {
	return Span{max(attr.span.Start, attr.span.End-len(attr.name)), attr.span.End}
}

// eachObject calls visit for the object that a value is, or, as a branch, for each that it may be.
func (e *evaluator) eachObject(t *term, visit func(*object)) {
	if t.object != nil {
		visit(t.object)
	}
	for _, option := range t.options {
		if option.object != nil {
			e.maybe(func() { visit(option.object) })
		}
	}
	if t.field == "" {
		return
	}
	for _, item := range e.cardItemsIn(t) { // such as card.skills.find(...).tags
		if part := item.get(t.field); part != nil && part.object != nil {
			e.maybe(func() { visit(part.object) })
		}
	}
}

func (e *evaluator) store(into *term, member entry) {
	if into.class != nil {
		if v := into.class.variables[member.key]; v != nil {
			c, _ := e.cellOf(v, into.class.frame)
			e.write(c, member.value, nil)
		}
	}
	e.eachObject(into, func(o *object) { e.set(o, member) })
	if into.isUnknown() && len(into.options) == 0 { // such as card.skills.find(...)
		for _, item := range e.cardItemsIn(into) {
			e.maybe(func() { e.set(item, member) })
		}
	}
}

// cardItemsIn returns the items of a card's lists that an unknown value was made from, and so may be.
func (e *evaluator) cardItemsIn(value *term) []*object {
	var items []*object
	queue := []*term{value}
	for i := 0; i < min(len(queue), maxOptions); i++ {
		t := queue[i]
		queue = slices.Concat(queue, t.flows[:min(len(t.flows), maxOptions)])
		if !t.isList() {
			continue
		}
		e.charge(t.object.contents)
		for _, item := range t.object.values() {
			for _, chosen := range append([]*term{item}, item.flows...) { // a filter makes each item unknown
				if chosen.isObject() && chosen.object.held && !chosen.object.isCard() {
					items = append(items, chosen.object)
				}
			}
		}
	}
	e.steps += len(queue)
	return items
}

// address returns a pointer. It is the value itself, but one to a field remembers the field.
func (e *evaluator) address(n *node) *term {
	of := n.kids[0]
	if of.op != opAttr {
		pointer := *e.eval(of)
		pointer.byValue = false
		return &pointer
	}
	holder := e.eval(of.kids[0])
	pointer := *e.attr(holder, of.name, of)
	pointer.byValue = false
	pointer.pointsTo = &fieldOf{holder, of.name}
	return &pointer
}

func (e *evaluator) storeAt(into, key, value *term, statement *node) {
	if name, known := key.knownText(); known && name != "" {
		e.store(into, entry{key: name, keySpan: key.span, value: value, exprs: []*node{statement}})
		return
	}
	e.eachObject(into, func(o *object) { e.forget(o, statement, key, value) })
}

// place evaluates something that is about to be changed. A field of a model that was never set gets its zero value.
func (e *evaluator) place(n *node) *term {
	if n.op != opAttr && n.op != opIndex || n.lastName() == "" {
		return e.eval(n)
	}
	holder := e.place(n.kids[0])
	key := n.lastName()
	if o := holder.object; o != nil && o.find(key) < 0 && (modelOf(o.typeName) != "" || o.held) {
		if kind := kindOfField(key); kind != Opaque {
			zero := e.newObject(kind, n)
			zero.open = o.open
			zero.keywords = o.typeName != ""
			if kind == Object && o.typeName != "" && !hasFreeKeys(fieldName(key)) {
				zero.typeName = "Agent" + strings.ToUpper(key[:1]) + key[1:]
				zero.sdk = o.sdk
			}
			e.set(o, entry{key: key, keySpan: nameSpan(n), value: zero.term(), exprs: []*node{n}})
		}
	}
	return e.attr(holder, key, n)
}
