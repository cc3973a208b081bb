package eval

import (
	"path"
	"slices"
	"strings"

	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/logic"
	"cardscan/rules/internal/extract/term"
)

// What a framework injects. In Java that depends on every provider of the type, and on their annotations.

// injected returns what a framework gives a field or a parameter, or nil.
func injected(m *Machine, n *ir.Node) *term.Term {
	hasBeans, typeName := m.frame.file.Language.FieldsAreVariables, n.TypeName
	if hasBeans { // that of the items
		typeName = strings.TrimRight(typeName[strings.LastIndexAny(typeName, "<, ")+1:], "[]>")
	}
	if typeName == "" || m.injecting > 3 || m.Host.Matters(&ir.Node{Op: ir.Param, TypeName: typeName}) &&
		(!hasBeans || m.Host.Matters(ir.Named(ir.Name, typeName, n.Span))) {
		return nil
	}
	m.injecting++
	defer func() { m.injecting-- }()
	switch class, isOne := classNamed(m, typeName, n), typeName == n.TypeName; {
	case hasBeans && (class != nil || m.frame.class != nil && m.frame.class.Node.Annotations != nil):
		return provided(m, providers(m, class, ir.LastSegment(typeName), !isOne), class != nil && isOne, n)
	case class != nil && class.derivesFrom("Settings"):
		return class.anyInstance()
	}
	return nil
}

// provided returns one of the values of some providers, or else a value that depends on them all.
func provided(m *Machine, found []declared, isOne bool, n *ir.Node) (chosen *term.Term) {
	const mostFollowed = 8
	var values, shown []*term.Term
	causes := annotations(m, m.frame, n)
	for _, d := range found {
		value, own := d.provide(m, len(found) <= mostFollowed || m.Host.Matters(d.node))
		values, causes = append(values, value), append(causes, own...)
		if m.Host.Matters(d.node) {
			shown = append(shown, value) // only its text is known to be meant for a card
		}
		if !strings.ContainsAny(n.TypeName, "<[") || strings.Contains(n.TypeName, "Map<") { // a name may pick or be a key
			causes = append(causes, term.Text(d.node.Name+" "+n.Kids[0].Name, ir.Span{}))
		}
	}
	if !isOne && len(found) > 0 {
		all := m.Operation(term.OpChanged, "", n.Span, append(causes, values...)...)
		return m.Operation("injected", "", n.Span, append(shown, all)...)
	}
	for _, value := range values {
		if chosen != nil {
			value = m.Choose(m.Fact(m.Operation("injects", "", n.Span, causes...), term.Unsettled), value, chosen)
		}
		chosen = value
	}
	return chosen
}

// declared is a class or a method in a file that may not have run.
type declared struct {
	file *ir.File
	node *ir.Node
}

// providers returns the subtypes of a type, the methods that make one of those, and its own class, which may be nil.
func providers(m *Machine, class *Class, name string, isCollection bool) []declared {
	near, names := []*ir.File{m.frame.file}, []string{name}
	var found []declared
	if class != nil {
		near = append(near, class.frame.file)
		found = search(m, near, names, func(n *ir.Node) bool {
			isSubtype := n.Op == ir.Class && n != class.Node &&
				slices.ContainsFunc(n.AllButLast(), func(base *ir.Node) bool { return base.LastName() == name })
			if isSubtype {
				names = append(names, n.Name)
			}
			return isSubtype
		})
	}
	found = append(found, search(m, near, names, func(n *ir.Node) bool {
		return isProvider(n) && (isCollection || !strings.Contains(n.TypeName, "<")) &&
			slices.ContainsFunc(ir.Words(n.TypeName), func(word string) bool { return slices.Contains(names, word) })
	})...)
	if class != nil && (len(found) == 0 || isComponent(class.Node)) {
		found = append(found, declared{class.frame.file, class.Node})
	}
	return found
}

func isProvider(method *ir.Node) bool {
	marker := method.Annotation("Bean Produces") // that of JAX-RS has arguments
	return marker != nil && (marker.Name == "Bean" || len(marker.Kids) == 0)
}

// IsProvided reports whether an object was made while a framework ran a provider.
func IsProvided(o *term.Object) bool {
	trail := o.Trail
	for trail != nil && !isProvider(trail.Call) {
		trail = trail.Outer
	}
	return trail != nil
}

// search finds classes and methods of the application, in the files that hold one of some words.
func search(m *Machine, near []*ir.File, words []string, isWanted func(*ir.Node) bool) (found []declared) {
	var paths []string
	for _, file := range near {
		paths = append(paths, application(m, file)...)
	}
	slices.Sort(paths)
	for _, name := range slices.Compact(paths) {
		if source, err := m.Project.Source(name); err != nil || !ir.ContainsAny(source.Text, words...) {
			continue
		}
		file, err := m.Project.Lowered(name)
		if err != nil {
			m.Unread = append(m.Unread, m.Operation(term.OpUnreadable, name, ir.Span{}))
			continue
		}
		file.Body.Walk(func(n *ir.Node) bool {
			if (n.Op == ir.Class || n.Op == ir.Func) && isWanted(n) {
				found = append(found, declared{file, n})
			}
			return n.Op == ir.Block || n.Op == ir.Assign || n.Op == ir.Class || n.Op == ir.Overloads
		})
	}
	return found
}

// application returns the files of a file's source root that speak of cards, or lie in its folder or above it.
func application(m *Machine, file *ir.File) []string {
	if m.applications[file] == nil {
		root := file.Language.Resolve(file.Source, ir.Application, m.Project)[0]
		paths, _ := m.Project.Importers(root) // the project itself reports a failure
		for dir := range ir.Folders(file.Source.Path) {
			if paths = append(paths, sourcesIn(m, dir, file.Language)...); dir == path.Dir(root) {
				break
			}
		}
		m.applications[file] = append(paths, file.Source.Path)
	}
	return m.applications[file]
}

// value returns the class, or the method with its overloads; or else the whole file.
func (d declared) value(m *Machine) (value *term.Term) {
	if outer := d.node.Enclosing(ir.Class); outer == nil {
		value = load(m, []string{d.file.Source.Path}, logic.True).read(d.node.Name)
	} else if class := codeOf[*Class](declared{d.file, outer}.value(m)); class != nil {
		value = class.own(d.node.Enclosing(ir.Assign).Kids[0].Name)
	}
	if value == nil {
		return Whole(d.file, d.node.Span)
	}
	return value
}

// provide returns what a provider makes, and the annotations that decide whether and where that is used.
func (d declared) provide(m *Machine, isFollowed bool) (value *term.Term, causes []*term.Term) {
	if !isFollowed {
		return Whole(d.file, d.node.Span), nil
	}
	value = d.value(m)
	switch code := value.Code.(type) {
	case *Class:
		return code.anyInstance(), annotations(m, code.frame, d.node)
	case *Closure:
		if at := slices.IndexFunc(code.overloads, func(f *Closure) bool { return f.Node == d.node }); at >= 0 {
			class := code.receiverClass()
			return class.bean(d.node, code.overloads[at].Handle), annotations(m, class.frame, d.node, class.Node)
		}
	}
	return value, nil
}

// bean returns the one value of a provider, which is the class or one of its methods, once the callbacks have run.
func (c *Class) bean(provider *ir.Node, create func() *term.Term) *term.Term {
	m := c.machine
	if m.beans[provider] == nil {
		m.Within(c.frame.Scope, func() {
			m.in(&frame{Scope: m.NewScope(), file: c.frame.file, module: c.frame.module}, func() {
				m.beans[provider] = create()
				m.Each(m.beans[provider], func(bean *term.Term) { runCallbacks(m, bean) })
			})
		})
	}
	return m.Resolve(m.beans[provider])
}

func runCallbacks(m *Machine, bean *term.Term) {
	class := ClassOf(bean.Object)
	for i := 0; class != nil && i < len(class.lineage); i++ {
		owner := class.lineage[len(class.lineage)-1-i]
		for _, name := range owner.names {
			if f := codeOf[*Closure](owner.own(name)); f != nil && isCallback(f.Node) {
				runs := m.Fact(m.Operation("runs", "", ir.Span{}, annotations(m, owner.frame, f.Node)...), term.Yes)
				m.Branch(runs, func() { (&Closure{f.function, bean}).run(fromOutside(m, f.Node)) }, nil)
			}
		}
	}
}

// isCallback reports whether a framework calls a method on what it has made.
func isCallback(method *ir.Node) bool {
	const marks = "PostConstruct Inject Autowired Resource Value Startup EventListener Scheduled"
	return method.Role == ir.Method && (method.Annotation(marks) != nil || method.Kids[0].Annotation("Observes") != nil ||
		method.Name == "afterPropertiesSet")
}

// annotations returns those of some declarations, as values.
func annotations(m *Machine, f *frame, declarations ...*ir.Node) (values []*term.Term) {
	for _, declaration := range declarations {
		for _, annotation := range declaration.Annotations {
			values = append(values, evalIn(m, f, annotation))
		}
	}
	return values
}

// evalAnnotation depends on the arguments, and on the settings that their texts may name.
func evalAnnotation(m *Machine, n *ir.Node) *term.Term {
	c := evalArgs(m, ir.Invoke(n.Span, n, n.Kids...))
	uses, prefix := m.Inputs(c), ""
	if text, isKnown := c.Keyword("prefix").KnownText(); isKnown && len(n.Kids) > 1 {
		prefix = strings.TrimSuffix(text, ".") + "."
	}
	for _, arg := range slices.Concat(c.Args, c.Keywords) {
		if !ir.ContainsAny(n.Name, "Propert", "Value", "Expression") {
			break
		}
		for _, item := range append(m.Items(arg.Value), arg) {
			text, _ := item.Value.KnownText()
			for key := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune("${}:' ", r) }) {
				uses = append(uses, evalSetting(m, ir.Named(ir.Setting, prefix+key, n.Span)))
			}
		}
	}
	if strings.Contains(n.Name, "Profile") {
		uses = append(uses, profiles(m))
	}
	return m.Operation(term.OpChanged, n.Name, n.Span, uses...)
}

// profiles stands for the settings and the code that say which profiles are active.
func profiles(m *Machine) *term.Term {
	const keys = "spring.profiles spring.config quarkus.profile quarkus.config mp.config.profile"
	words := strings.Fields(keys + " AdditionalProfiles setActiveProfiles addActiveProfile setDefaultProfiles .profiles(")
	file := m.frame.file
	var uses []*term.Term
	for key := range strings.FieldsSeq(keys) {
		for _, written := range file.Language.Configured(file.Source, key, m.Project) {
			if written != nil {
				uses = append(uses, Whole(&ir.File{Body: written}, written.Span))
			}
		}
	}
	for _, d := range search(m, []*ir.File{file}, words, func(n *ir.Node) bool {
		return n.Op == ir.Func && ir.ContainsAny(n.Span.Text(), words...)
	}) {
		uses = append(uses, d.value(m))
	}
	return m.Operation(term.OpChanged, "profiles", ir.Span{}, uses...)
}
