package eval

import (
	"slices"
	"strings"

	"cardscan/rules/internal/extract/beans"
	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/logic"
	"cardscan/rules/internal/extract/term"
)

// What a framework injects. In Java that depends on every provider of the type, and on their annotations.

// injected returns what a framework gives a field or a parameter, or nil.
func injected(m *Machine, n *ir.Node) *term.Term {
	hasBeans, typeName := m.frame.file.Language.FieldsAreVariables, n.TypeName
	if hasBeans { // of a collection, take the items' type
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
		var own beans.Declared
		if class != nil {
			own = beans.Declared{File: class.frame.file, Node: class.Node}
		}
		return provided(m, m.finder.Providers(m.frame.file, ir.LastSegment(typeName), own, !isOne), class != nil && isOne, n)
	case class != nil && class.derivesFrom("Settings"):
		return class.anyInstance()
	}
	return nil
}

// provided returns one of the values of some providers, or else a value that depends on them all.
func provided(m *Machine, found []beans.Declared, isOne bool, n *ir.Node) (chosen *term.Term) {
	const mostFollowed = 8
	var values, shown []*term.Term
	causes := annotations(m, m.frame, n)
	for _, d := range found {
		value, own := provide(m, d, len(found) <= mostFollowed || m.Host.Matters(d.Node))
		values, causes = append(values, value), append(causes, m.Operation("provider", "", d.Node.Span, own...))
		if m.Host.Matters(d.Node) {
			shown = append(shown, value) // only its text is known to be meant for a card
		}
		if !strings.ContainsAny(n.TypeName, "<[") || strings.Contains(n.TypeName, "Map<") { // a name may pick or be a key
			causes = append(causes, term.Text(d.Node.Name+" "+n.Kids[0].Name, ir.Span{}))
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

// declaredValue returns the class, or the method with its overloads; or else the whole file.
func declaredValue(m *Machine, d beans.Declared) (value *term.Term) {
	if outer := d.Node.Enclosing(ir.Class); outer == nil {
		value = load(m, []string{d.File.Source.Path}, logic.True).read(d.Node.Name)
	} else if class := codeOf[*Class](declaredValue(m, beans.Declared{File: d.File, Node: outer})); class != nil {
		value = class.own(d.Node.Enclosing(ir.Assign).Kids[0].Name)
	}
	if value == nil {
		return Whole(d.File, d.Node.Span)
	}
	return value
}

// provide returns what a provider makes, and the annotations that decide whether and where that is used.
func provide(m *Machine, d beans.Declared, isFollowed bool) (value *term.Term, causes []*term.Term) {
	if !isFollowed {
		return Whole(d.File, d.Node.Span), nil
	}
	value = declaredValue(m, d)
	switch code := value.Code.(type) {
	case *Class:
		return code.anyInstance(), annotations(m, code.frame, d.Node)
	case *Closure:
		if at := slices.IndexFunc(code.overloads, func(f *Closure) bool { return f.Node == d.Node }); at >= 0 {
			class := code.receiverClass()
			return class.bean(d.Node, code.overloads[at].Handle), annotations(m, class.frame, d.Node, class.Node)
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
			if f := codeOf[*Closure](owner.own(name)); f != nil && beans.IsCallback(f.Node) {
				runs := m.Fact(m.Operation("runs", "", ir.Span{}, annotations(m, owner.frame, f.Node)...), term.Yes)
				m.Branch(runs, func() { (&Closure{f.function, bean}).run(fromOutside(m, f.Node)) }, nil)
			}
		}
	}
}

// annotations evaluates the annotations of some declarations.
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
	uses := m.Inputs(c)
	for _, key := range beans.Keys(n, slices.Concat(c.Args, c.Keywords)) {
		uses = append(uses, evalSetting(m, ir.Named(ir.Setting, key, n.Span)))
	}
	if strings.Contains(n.Name, "Profile") {
		uses = append(uses, profiles(m))
	}
	return m.Operation(term.OpChanged, n.Name, n.Span, uses...)
}

// profiles stands for the settings and the code that say which profiles are active.
func profiles(m *Machine) *term.Term {
	var uses []*term.Term
	settings, methods := m.finder.Profiles(m.frame.file)
	for _, written := range settings {
		uses = append(uses, Whole(&ir.File{Body: written}, written.Span))
	}
	for _, method := range methods {
		uses = append(uses, declaredValue(m, method))
	}
	return m.Operation(term.OpChanged, "profiles", ir.Span{}, uses...)
}
