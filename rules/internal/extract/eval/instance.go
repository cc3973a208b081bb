package eval

import (
	"cmp"
	"slices"
	"strings"

	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/term"
)

func (c *Class) instantiate(call *Call) *term.Term {
	m := c.machine
	if c.derivesFrom("Enum") && len(call.Args) == 1 {
		return call.Arg(0)
	}
	if c.derivesFrom("TypedDict") {
		return m.CallPrimitive("map of", call)
	}
	o := m.NewMap(call.Node, nil)
	o.Class, o.Type, o.Trail = c, cmp.Or(c.Node.Name, "class"), m.Trail()
	o.IsStruct = c.frame.file.Language.StructsAreValues
	isFromOutside := call.Node.Op == ir.Func
	o.Consumed, o.Open = isFromOutside, isFromOutside
	instance := o.Term()
	for _, class := range c.lineage {
		if len(class.instances) < maxInstances && (!o.IsStruct || len(call.Args)+len(call.Keywords) > 0) {
			class.instances = append(class.instances, instance)
		}
	}
	early, late := c.aroundConstructor(c.lineage)
	c.initialize(o, early)
	if constructor := c.constructor(); constructor != nil {
		m.CallValue(constructor.Bind(instance), call)
	} else {
		c.fill(o, call)
		c.tellBases(call)
	}
	c.initialize(o, late)
	m.Host.Made(o)
	return instance
}

func (c *Class) constructor() *Closure {
	for _, name := range []string{"__init__", "constructor"} {
		if method := c.Get(name); method != nil {
			return codeOf[*Closure](method)
		}
	}
	return nil
}

// aroundConstructor returns the classes whose fields are set before the first constructor among them runs, and after.
// In JavaScript a class sets its fields once its base is made, so callSuper sets those that are left out here.
func (c *Class) aroundConstructor(classes []*Class) (early, late []*Class) {
	at := slices.IndexFunc(classes, (*Class).hasConstructor)
	switch {
	case at < 0 || c.frame.file.Language.FieldsAreVariables:
		return classes, nil
	case slices.ContainsFunc(classes[at+1:], (*Class).hasConstructor):
		return nil, classes[:at]
	}
	return classes[at:], classes[:at]
}

func (c *Class) hasConstructor() bool { return c.members["constructor"] != nil }

// initialize gives an instance the fields that some classes declare. Zero values wait until they are read.
func (c *Class) initialize(o *term.Object, classes []*Class) {
	m := c.machine
	for _, class := range slices.Backward(classes) {
		if class.isMaking || o.IsStruct {
			continue
		}
		class.isMaking = true
		f := m.inner(nil, class.frame)
		f.owner, f.this = &ir.Node{}, o.Term()
		for _, name := range class.names {
			if field := class.members[name]; field.Role == ir.PerInstance && field.Kids[1].Op != ir.Unset && name != "" {
				m.in(f, func() {
					value := m.Eval(field.Kids[1])
					m.Set(o, term.Entry{Key: name, KeySpan: field.Kids[0].Span, Value: value, Expr: field})
					setter := "set" + strings.ToUpper(name[:1]) + name[1:]
					if written := field.Kids[1]; c.Get(setter+"()") != nil && written.Op == ir.Setting && written.Name != "" {
						m.CallMethod(f.this, setter, (&Call{Node: field}).With(value)) // as Spring does
					}
				})
			}
		}
		class.isMaking = false
	}
}

// fields returns the names of the members that hold data, those of the ancestors first.
func (c *Class) fields() []string {
	var fields []string
	for _, class := range slices.Backward(c.lineage) {
		for _, name := range class.names {
			declaration := class.members[name]
			form := declaration.Kids[1].Op
			isData := declaration.Role != ir.Function || class.frame.file.Language.CallsTypes &&
				form != ir.Func && form != ir.Class && form != ir.Decorate && name != "model_config"
			if isData && !slices.Contains(fields, name) && len(fields) < term.MaxEntries/8 {
				fields = append(fields, name)
			}
		}
	}
	return fields
}

// fill gives an instance of a class with no constructor its fields, as a struct, a record or a dataclass does.
func (c *Class) fill(o *term.Object, call *Call) {
	m := c.machine
	fields := c.fields()
	for i, arg := range call.Args {
		if i < len(fields) {
			arg.Key = fields[i]
			m.Set(o, arg)
		} else {
			m.Widen(o, arg.Value, arg.Expr)
		}
	}
	for _, keyword := range call.Keywords {
		m.Set(o, keyword)
	}
	if c.frame.file.Language.CallsTypes {
		for _, name := range fields {
			c.fillDefault(o, name, call)
		}
	}
	for _, more := range call.Rest {
		if call.Node.Op != ir.Func {
			m.Widen(o, more.Value, more.Expr)
		}
	}
	c.Validate(o, call)
}

func (c *Class) fillDefault(o *term.Object, name string, call *Call) {
	m := c.machine
	declared := c.Get(name)
	option := func(keys ...string) *term.Term {
		for i := 0; declared != nil && declared.Op == OpField && i < len(declared.Args); i++ {
			if arg := declared.Args[i]; arg.Op == term.OpKeyword && slices.Contains(keys, arg.Literal) {
				return arg.Args[0]
			}
		}
		return nil
	}
	given := o.Get(name)
	if alias, isKnown := option("alias").KnownText(); isKnown && given == nil {
		given = o.Get(alias)
	}
	if given != nil && m.Present(given) == term.Constant(true) {
		if o.Get(name) == nil {
			m.Set(o, term.Entry{Key: name, KeySpan: given.Span, Value: given, Expr: call.Node, Implied: true})
		}
		return
	}
	_, declaration := c.find(name)
	value := declared
	switch factory := option("default_factory"); {
	case given == nil && declared != nil && declared.Op != OpField && declaration.Kids[1].Op != ir.Cast &&
		len(c.outsideBases)+len(call.Rest) == 0:
		return // with no type it is no field, and the class keeps it
	case factory != nil:
		value = m.CallValue(factory, &Call{Node: declaration})
	case declared != nil && declared.Op == OpField:
		value = option("default")
	case declared != nil && len(c.outsideBases) > 0: // pydantic copies a default
		value = m.Clone(declared, nil, func(t *term.Term) bool { return t.Object.Type == "" })
	}
	if c.derivesFrom("Settings") {
		key := []*term.Term{term.Text(strings.ToLower(name), declaration.Span), c.settingsOption("env_prefix")}
		if alias := option("alias", "validation_alias", "env"); alias != nil {
			key = []*term.Term{alias}
		}
		for _, source := range strings.Fields("env_file json_file toml_file yaml_file") {
			if file := c.settingsOption(source); !file.IsEmpty() {
				key = append(key, withNamedFiles(m, []*term.Term{file})...)
			}
		}
		for _, variable := range Environment(m).Entries { // that the program itself sets
			if strings.HasSuffix(ir.Fold(variable.Key), ir.Fold(name)) {
				key = append(key, variable.Value)
			}
		}
		setting := Setting(m, "", declaration.Span, key...)
		if value == nil {
			value = setting
		}
		value = m.Fallback(m.Exists(setting), setting, value)
	}
	switch {
	case value == nil:
		return
	case given != nil:
		value = m.Choose(m.Present(given), given, value)
	case len(call.Rest) > 0 && call.Node.Op != ir.Func:
		value = m.Weaken(value, call.Rest[0].Value)
	}
	m.Set(o, term.Entry{Key: name, KeySpan: declaration.Kids[0].Span, Value: value, Expr: declaration, Inherited: true})
}

// settingsOption returns an option of a settings class of pydantic, in either of its two forms.
func (c *Class) settingsOption(name string) *term.Term {
	for _, holder := range []string{"model_config", "Config"} {
		if options := c.Get(holder); options != nil {
			if value := ownMember(c.machine, options, name, c.Node); value != nil {
				return value
			}
		}
	}
	return term.Text("", ir.Span{})
}

// Validate runs the methods that pydantic and dataclasses call on a new instance.
func (c *Class) Validate(o *term.Object, call *Call) {
	m := c.machine
	for _, class := range slices.Backward(c.lineage) {
		for _, name := range class.names {
			if form := class.members[name].Kids[1].Op; form != ir.Func && form != ir.Decorate {
				continue
			}
			if closure := codeOf[*Closure](c.Get(name)); closure != nil && ir.Listed(name, "__post_init__ model_post_init") {
				m.CallValue(closure.Bind(o.Term()), &Call{Node: call.Node})
			} else if closure != nil {
				c.applyValidator(o, closure, call)
			}
		}
	}
}

func (c *Class) applyValidator(o *term.Object, validator *Closure, call *Call) {
	m := c.machine
	for _, decorator := range validator.Decorators {
		mode, _ := decorator.Call.Keyword("mode").KnownText()
		switch kind := ir.LastSegment(decorator.Name); {
		case kind == "model_validator" && mode == "after":
			(&Closure{validator.function, o.Term()}).run(&Call{Node: call.Node})
		case kind == "field_validator" || kind == "validator":
			for _, arg := range decorator.Call.Args {
				name, _ := arg.Value.KnownText()
				if at := o.Find(name); at >= 0 {
					member := o.Entries[at]
					member.Value = (&Closure{validator.function, &term.Term{Code: c}}).run(call.With(member.Value))
					m.Set(o, member)
				}
			}
		case strings.Contains(kind, "validator"):
			m.Disturb(o, &term.Term{Span: validator.Node.Span, Code: validator}, validator.Node)
		}
	}
}

// tellBases lets the host see the arguments that a constructor of another library gets.
func (c *Class) tellBases(call *Call) {
	for _, base := range c.outsideBases {
		if made := c.machine.Host.Call(base, call); made != nil && made.Object != nil {
			made.Object.Consumed = true
		}
	}
}

// callSuper calls a method of the ancestors of the class whose code is running.
func callSuper(m *Machine, name string, call *Call) *term.Term {
	class, this := m.frame.class, m.frame.this
	if class == nil || this == nil {
		return m.Unknown(m.Symbol("super", call.Node), name, call)
	}
	lineage, own := class.lineage, ClassOf(this.Object)
	if own != nil && slices.Contains(own.lineage, class) { // it may have other bases too
		lineage = own.lineage[slices.Index(own.lineage, class):]
	}
	if name == "constructor" && this.Object != nil && !class.frame.file.Language.FieldsAreVariables &&
		slices.ContainsFunc(lineage[1:], (*Class).hasConstructor) {
		early, late := class.aroundConstructor(lineage[1:])
		class.initialize(this.Object, early)
		defer class.initialize(this.Object, append([]*Class{class}, late...))
	}
	for _, ancestor := range lineage[1:] {
		for _, declared := range []string{name, name + "()"} {
			if method := ancestor.own(declared); method != nil {
				if closure, isClosure := method.Code.(*Closure); isClosure {
					if own != nil && closure.Node.Role == ir.ClassMethod {
						this = &term.Term{Span: this.Span, Code: own}
					}
					method = closure.Bind(this)
				}
				return m.CallValue(method, call)
			}
		}
	}
	if this.Kind == term.Map && ir.Listed(name, "__init__ constructor") {
		class.fill(this.Object, &Call{Node: call.Node, Keywords: call.Keywords, Rest: slices.Concat(call.Args, call.Rest)})
		class.tellBases(call)
		return this
	}
	return m.Unknown(m.Symbol("super", call.Node), name, call)
}

// anyInstance makes an instance as code that is not seen may. Of a class with annotations, a framework makes only one.
func (c *Class) anyInstance() *term.Term {
	create := func() *term.Term {
		return c.instantiate(fromOutside(c.machine, &ir.Node{Op: ir.Func, Span: c.Node.Span}))
	}
	if c.Node.Annotations != nil {
		return c.bean(c.Node, create)
	}
	return create()
}

func classNamed(m *Machine, typeName string, n *ir.Node) *Class {
	parts := strings.Split(strings.Trim(typeName, `*"'`), ".")
	f := m.frame
	value := lookUp(m, parts[0], f, n)
	if v := f.file.Globals[parts[0]]; v != nil {
		value = m.read(v, f)
	}
	if value != nil && len(parts) == 2 {
		value = ownMember(m, value, parts[1], n)
	}
	if len(parts) > 2 {
		return nil
	}
	return codeOf[*Class](value)
}
