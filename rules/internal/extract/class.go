package extract

import (
	"slices"
	"strings"
)

func (e *evaluator) evalClass(n *node) *term {
	c := &class{node: n, variables: map[string]*variable{}}
	for _, written := range n.allButLast() {
		base := e.eval(written)
		if c.base == nil && base.class != nil {
			c.base = base.class
			c.baseName = base.class.baseName
		} else if c.baseName == "" {
			c.baseName = base.symbol
		}
	}
	for _, statement := range n.last().kids {
		if statement.op != opAssign || statement.kids[0].variable == nil {
			continue
		}
		name := statement.kids[0]
		c.variables[strings.TrimSuffix(name.name, "()")] = name.variable
		if form := statement.kids[1].op; form != opFunc && form != opClass {
			c.fields = append(c.fields, name.name)
		}
	}
	value := &term{span: n.span, class: c}
	outer := e.frame
	c.frame = &frame{owner: n, parent: outer, caller: outer, born: e.tick(), result: value, followsCalls: true}
	if target := n.parent.kids[0]; n.parent.op == opAssign && target.op == opName {
		e.assign(target, value, n.parent) // the body may use the name
	}
	e.frame = c.frame
	e.exec(n.last())
	e.frame = outer
	return value
}

// classAttr returns an attribute or a method of a class or its bases, or nil.
func (e *evaluator) classAttr(c *class, name string) *term {
	for ; c != nil; c = c.base {
		e.steps++
		if v := c.variables[name]; v != nil {
			return e.read(v, c.frame)
		}
	}
	return nil
}

// anyInstance makes an instance as code in another file may.
func (e *evaluator) anyInstance(c *class) {
	e.maybe(func() { e.instantiate(c, &call{node: c.node, keywords: contents{open: true}}) })
}

func (e *evaluator) instantiate(c *class, args *call) *term {
	if e.language.fieldsAreVariables && len(args.args) > 0 {
		return e.construct("."+c.node.name, args) // the constructor runs on its own
	}
	o := e.newObject(Object, args.node)
	o.class = c
	o.typeName = c.node.name
	o.keywords = true
	o.consumed = args.node == c.node
	if modelOf(o.typeName) == "" && modelOf(lastSegment(c.baseName)) != "" {
		o.typeName = lastSegment(c.baseName)
	}
	// How the class is written as JSON is not known, so nothing is missing from it.
	o.open = args.keywords.open || modelOf(o.typeName) != ""
	o.flows = args.keywords.flows
	o.causes = args.keywords.causes
	instance := o.term()
	for owner := c; owner != nil; owner = owner.base {
		e.steps++
		if len(owner.instances) < maxInstances {
			owner.instances = append(owner.instances, instance)
		}
	}
	if constructor := e.constructorOf(c); constructor != nil {
		args.receiver = instance
		if args.node == c.node {
			constructor.ranAlone = true
			e.run(constructor, args, e.relevant[constructor.function])
		} else {
			e.callClosure(constructor, args)
		}
	} else {
		e.fillFields(o, args)
	}
	if o.isCard() {
		hold(instance)
	}
	return instance
}

// callSuper calls a method of the base class of the method that is running.
func (e *evaluator) callSuper(name string, c *call) *term {
	method := e.frame.owner
	if method == nil || method.role == roleFunction || method.kids[0].kids[0].variable == nil {
		return c.unknown()
	}
	c.receiver = e.read(method.kids[0].kids[0].variable, e.frame)
	if around := e.frame.parent.result; around != nil && around.class != nil {
		if inherited := e.classAttr(around.class.base, name); inherited != nil {
			return e.callValue(inherited, c)
		}
	}
	if c.receiver != nil && c.receiver.isObject() && method.role == roleConstructor {
		// A constructor in another file is taken to keep its keywords as fields.
		for _, member := range c.keywords.entries {
			e.set(c.receiver.object, member)
		}
	}
	return c.unknown()
}

func (e *evaluator) constructorOf(c *class) *closure {
	for _, name := range []string{"__init__", "constructor"} {
		if method := e.classAttr(c, name); method != nil && method.closure != nil {
			return method.closure
		}
	}
	return nil
}

// fillFields gives an instance of a class with no constructor its fields, as a dataclass or a model does.
func (e *evaluator) fillFields(o *object, args *call) {
	var fields []string
	for c := o.class; c != nil && len(fields) < maxEntries; c = c.base {
		fields = append(c.fields[:len(c.fields):len(c.fields)], fields...)
	}
	e.steps += len(fields)
	readsEnvironment := strings.HasSuffix(o.class.baseName, "Settings")
	isModel := modelOf(o.typeName) != ""
	var members []entry
	for i, name := range fields {
		if i < len(args.args) {
			member := args.args[i]
			member.key = name
			members = append(members, member)
			continue
		}
		value := e.classAttr(o.class, name)
		if value == nil || value.isUnknown() || !isModel && !readsEnvironment || name == "model_config" {
			continue
		}
		members = append(members, entry{
			key:       name,
			keySpan:   value.span,
			value:     value.asDefault(),
			exprs:     e.fields[name],
			inherited: true,
		})
	}
	o.entries = withoutRepeats(slices.Concat(args.keywords.entries, members, args.keywords.entries))
}
