package eval

import (
	"slices"
	"strings"

	"cardscan/rules/internal/extract/beans"
	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/term"
)

const (
	maxInstances = 8 // of a class, on which its methods run when nothing calls them
	maxAncestors = 32
	// OpField is the declaration of a field of a dataclass or a model, with its keywords.
	OpField = "field"
)

// Class is a class or a struct of the repository.
type Class struct {
	Node       *ir.Node
	Decorators []Decorator

	machine      *Machine
	frame        *frame
	lineage      []*Class // itself, and then its ancestors
	outsideBases []string
	members      map[string]*ir.Node // the declarations
	names        []string            // of the members, in order
	added        extras
	instances    []*term.Term
	isMaking     bool
	hasHooks     bool
}

// ClassOf returns the class of an instance, or nil. The object may be nil.
func ClassOf(o *term.Object) *Class {
	if o == nil {
		return nil
	}
	class, _ := o.Class.(*Class)
	return class
}

// OutsideBases returns the full names of the ancestors that other libraries declare.
func (c *Class) OutsideBases() []string { return c.outsideBases }

// Declaration returns the statement that declares a member, or nil.
func (c *Class) Declaration(name string) *ir.Node {
	_, declaration := c.find(name)
	return declaration
}

func evalClass(m *Machine, n *ir.Node) *term.Term {
	c := &Class{Node: n, machine: m, members: map[string]*ir.Node{}}
	c.lineage = []*Class{c}
	value := &term.Term{Span: n.Span, Code: c}
	c.frame = m.inner(n, m.frame)
	c.frame.class, c.frame.this, c.frame.isBrief, c.frame.caller = c, nil, false, nil
	n.Last().Walk(func(statement *ir.Node) bool {
		if statement.Op == ir.Assign && statement.Kids[0].Variable != nil {
			name := strings.TrimPrefix(statement.Kids[0].Name, ".")
			if c.members[name] == nil {
				c.names = append(c.names, name)
			}
			c.members[name] = statement
		}
		return statement.Op == ir.Block || statement.Op == ir.If
	})
	if n.Parent != nil && n.Parent.Op == ir.Assign && n.Parent.Kids[0].Op == ir.Name {
		m.assign(n.Parent.Kids[0], value, n.Parent) // its own code may use the name
	}
	options := &Call{Node: n}
	for _, written := range n.AllButLast() {
		switch written.Op {
		case ir.Index: // Base[T]
			written = written.Kids[0]
		case ir.Field:
			option := term.Entry{Key: written.Kids[0].Text(), Value: m.Eval(written.Kids[1]), Expr: written}
			if options.Keywords = append(options.Keywords, option); option.Key == "metaclass" && option.Value.Code != nil {
				m.Doubt(&term.Term{Code: &Partial{Given: options, Inputs: []*term.Term{option.Value, value}}})
			}
			continue
		}
		base := m.Eval(written)
		if class, isClass := base.Code.(*Class); isClass && class != c && len(c.lineage) < maxAncestors {
			isShared := func(ancestor *Class) bool { return slices.Contains(class.lineage, ancestor) }
			c.lineage = append(slices.DeleteFunc(c.lineage, isShared), class.lineage...)
			c.outsideBases = append(c.outsideBases, class.outsideBases...)
		} else if base.Symbol() != "" {
			c.outsideBases = append(c.outsideBases, base.Symbol())
		}
	}
	c.hasHooks = slices.ContainsFunc(strings.Fields(hooks), func(name string) bool { return c.Declaration(name) != nil })
	if c.frame.file.Language.HasPrototypes {
		c.frame.this = value // in static code
	}
	m.in(c.frame, func() { m.exec(n.Last()) })
	c.frame.this = nil
	for _, ancestor := range c.lineage[1:] {
		if hook := ancestor.own("__init_subclass__"); hook != nil {
			if closure, isClosure := hook.Code.(*Closure); isClosure {
				m.CallValue(closure.Bind(value), options)
			}
			break
		}
	}
	isPerInstance := func(field *ir.Node) bool { return field.Role == ir.PerInstance }
	if m.matter[n] && slices.ContainsFunc(n.Last().Kids, isPerInstance) && !c.frame.file.Language.StructsAreValues {
		m.Later(func() { // its fields may make something
			if len(c.instances) == 0 {
				c.anyInstance()
			}
		})
	}
	return value
}

func (c *Class) find(name string) (*Class, *ir.Node) {
	for _, class := range c.lineage {
		if declaration := class.members[name]; declaration != nil {
			return class, declaration
		}
	}
	return nil, nil
}

func (c *Class) own(name string) *term.Term {
	if value := c.added.get(c.machine, name); value != nil {
		return value
	}
	if declaration := c.members[name]; declaration != nil {
		return c.machine.read(declaration.Kids[0].Variable, c.frame)
	}
	if c.frame.file.Language.FolderIsModule { // a method stands beside its type
		return c.frame.module.read(c.Node.Name + "." + name)
	}
	return nil
}

// Get returns a member of the class or of an ancestor, or nil.
func (c *Class) Get(name string) *term.Term {
	for _, class := range c.lineage {
		c.machine.Steps++
		if value := class.own(name); value != nil {
			return value
		}
	}
	return nil
}

func (c *Class) set(member term.Entry) {
	if declaration := c.members[member.Key]; declaration != nil {
		c.machine.write(declaration.Kids[0].Variable, c.frame, member.Value)
	} else {
		c.added.set(c.machine, c.frame.Scope, c.Node, member)
	}
}

func (c *Class) derivesFrom(suffix string) bool {
	return slices.ContainsFunc(c.outsideBases, func(base string) bool { return strings.HasSuffix(base, suffix) })
}

// attr returns a member of the class, or of an instance that has none of that name itself; or nil.
func (c *Class) attr(of *term.Term, name string, n *ir.Node) *term.Term {
	m := c.machine
	isClass := of.Kind == term.Unknown && of.Label == ""
	switch name {
	case "__doc__":
		return docOf(m, c.Node.Doc, n)
	case "__name__":
		return term.Located(c.Node.Name, c.Node.Span)
	case "__class__":
		return &term.Term{Span: n.Span, Code: c}
	case "prototype":
		return of
	}
	owner, declaration := c.find(name)
	if declaration != nil && of.Object != nil && (declaration.Role == ir.PerInstance || declaration.Role == ir.Embedded) {
		return owner.unset(of.Object, name, declaration)
	}
	value := c.Get(name)
	if c.frame.file.Language.HasPrototypes {
		if name == "constructor" && n.Op == ir.Attr {
			return c.attr(of, "__class__", n)
		}
		if name == "name" && value == nil && isClass {
			return c.attr(of, "__name__", n)
		}
	}
	if value == nil {
		return c.embedded(of, name, n)
	}
	return m.Apply(value, func(value *term.Term) *term.Term {
		closure, isClosure := value.Code.(*Closure)
		switch {
		case isClosure && closure.receiver != nil:
		case isClosure && closure.Node.Role == ir.ClassMethod:
			return closure.Bind(&term.Term{Span: n.Span, Code: c})
		case isClosure && !isClass && (closure.Node.Role == ir.Property || closure.Node.Role == ir.Cached):
			result := m.CallValue(closure.Bind(of), &Call{Node: n})
			if closure.Node.Role == ir.Cached && of.Kind == term.Map {
				m.Set(of.Object, term.Entry{Key: name, KeySpan: n.NameSpan(), Value: result, Expr: n})
			}
			return result
		case isClosure && !isClass && (closure.Node.Role != ir.Function || len(closure.overloads) > 1):
			return closure.Bind(of)
		case isClosure && !isClass && closure.frame.owner != c.Node && closure.Node.Parent.Op != ir.Decorate &&
			closure.receiverClass() == nil && c.frame.file.Language.CallsTypes: // a function that was made a method
			return &term.Term{Span: n.Span, Code: &Partial{value, (&Call{Node: n}).With(of), []*term.Term{value, of}}}
		case !isClosure && isClass && c.derivesFrom("Flag"):
			return m.Pure("flag", name, n.Span, value)
		case !isClosure && isClass && c.derivesFrom("Enum"):
			return c.constant(value, name)
		case value.IsEmpty() && of.Object != nil && of.Object.Open: // a subclass that is not seen fills it in
			return m.Operation(term.OpMember, name, n.Span)
		}
		return value
	})
}

// unset returns a field that has not been given a value.
func (c *Class) unset(o *term.Object, name string, declaration *ir.Node) *term.Term {
	m := c.machine
	var value *term.Term
	m.in(m.inner(nil, c.frame), func() {
		if o.Open || beans.IsComponent(c.Node) {
			if m.beans[declaration] == nil {
				m.Within(c.frame.Scope, func() { m.beans[declaration] = injected(m, declaration) })
			}
			if value = m.Resolve(m.beans[declaration]); value == nil {
				value = missingKey(m, o, name, declaration)
			}
			return
		}
		if value = m.Eval(declaration.Kids[1]); value.Object != nil { // a struct in a struct, which may be changed in place
			part := m.NewPart(o, name, value.Kind, declaration)
			value.Object.Consumed = true
			part.Inherit(value.Object)
			part.Base, value = nil, part.Term()
		}
	})
	return value
}

func (c *Class) embedded(of *term.Term, name string, n *ir.Node) *term.Term {
	for _, field := range c.names {
		if c.members[field].Role == ir.Embedded && of.Object != nil && !c.isMaking {
			c.isMaking = true
			value := c.machine.Apply(c.machine.Attr(of, field, n), func(inner *term.Term) *term.Term {
				if inner.Kind == term.Map && inner.Object.Class == nil {
					return c.machine.Attr(inner, name, n)
				}
				return ownMember(c.machine, inner, name, n)
			})
			c.isMaking = false
			if value != nil && !value.Undefined {
				return value
			}
		}
	}
	return nil
}

// constant returns a member of an enum, which stands for its value.
func (c *Class) constant(value *term.Term, name string) *term.Term {
	if value.Op == term.OpCall { // auto()
		value = term.Located(strings.ToLower(name), c.members[name].Span)
	}
	member := *value
	if member.Label = name; value.IsScalar() {
		member.Code = c
	}
	return &member
}

func (c *Class) constants() []term.Entry {
	var members []term.Entry
	for _, name := range c.names {
		value := c.attr(&term.Term{Code: c}, name, c.Node)
		if value != nil && value.Label == name {
			members = append(members, term.Entry{Value: value, Expr: c.members[name]})
		}
	}
	return members
}

// callMissing calls a static method that the class does not declare.
func (c *Class) callMissing(name string, call *Call) *term.Term {
	m := c.machine
	if value := m.Host.Call(c.Node.Name+"."+name, call); value != nil {
		return value
	}
	switch {
	case name == "values" && len(call.Args) == 0:
		return m.Iterable(call.Receiver, call.Node)
	case ir.Listed(name, "model_validate parse_obj") && len(call.Args) == 1:
		keywords := &Call{Node: call.Node}
		spreadKeywords(m, keywords, call.Arg(0), call.Node)
		return c.instantiate(keywords)
	}
	return m.Unknown(nil, name, call)
}

// Parts is all the members, with their names.
func (c *Class) Parts() (shape string, span ir.Span, uses []*term.Term) {
	var text strings.Builder
	text.WriteString("class " + strings.Join(c.outsideBases, " "))
	for _, name := range c.names {
		declaration := c.members[name]
		text.WriteString(" " + name + " " + declaration.Member)
		uses = append(uses, annotations(c.machine, c.frame, declaration)...)
		if value := c.own(name); value != nil {
			uses = append(uses, value)
		} else {
			n := normalizer{frame: c.frame, machine: c.machine, within: declaration, numbers: map[*ir.Variable]int{}}
			n.write(declaration.Kids[1])
			text.WriteString(n.shape.String())
			uses = append(uses, n.uses...)
		}
	}
	for _, method := range c.machine.methodsOf[c.Node.Name] {
		if method.frame.module == c.frame.module {
			text.WriteString(" " + method.Node.Name)
			uses = append(uses, &term.Term{Code: method})
		}
	}
	for _, ancestor := range c.lineage[1:] {
		uses = append(uses, &term.Term{Code: ancestor})
	}
	for _, decorator := range c.Decorators {
		uses = append(uses, decorator.Value)
	}
	if c.Node.Doc != nil {
		text.WriteString(c.Node.Doc.Text())
	}
	return text.String(), c.Node.Span, uses
}

// Alias returns the name that one of some annotations gives a field, or "".
func (c *Class) Alias(field, annotationNames string) string {
	owner, declaration := c.find(field)
	annotation := declaration.Annotation(annotationNames)
	if annotation == nil || annotation.Argument("value") == nil {
		return ""
	}
	value := evalIn(c.machine, owner.frame, annotation.Argument("value"))
	alias, isKnown := value.KnownText()
	if !isKnown {
		c.machine.Doubts = append(c.machine.Doubts, value)
	}
	return alias
}

// FieldFor returns the first field of a struct that a test accepts by its name and its tags, or "".
func (c *Class) FieldFor(accepts func(name, tags string) bool) string {
	for _, name := range c.names {
		if accepts(name, c.members[name].Member) {
			return name
		}
	}
	return ""
}
