package java

import (
	"cmp"
	"slices"
	"strings"

	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/lang/data"
	"cardscan/rules/internal/extract/syntax"
)

// class lowers a class. A method is declared as "name()", to tell it from a field, with all its overloads.
func (l lowering) class(s, body *syntax.Node) *ir.Node {
	class := ir.Named(ir.Class, s.Child("name").Text(), s.Span)
	class.Annotations = l.annotations(s)
	if base := s.Child("superclass").FirstNamed(); base != nil {
		class.Kids = append(class.Kids, l.expr(base))
	}
	class.Kids = append(class.Kids, syntax.Each(s.Child("interfaces").FirstNamed().Named(), l.expr)...)
	block := ir.Make(ir.Block, body.Place())
	properties := l.propertiesAnnotation(s)
	for _, component := range s.Child("parameters").Named() { // of a record
		block.Kids = append(block.Kids, l.variable(component, component, properties))
	}
	overloads := map[string]*ir.Node{}
	for _, member := range slices.Concat(body.Named(), body.Find("enum_body_declarations").Named()) {
		switch member.Kind {
		case "enum_body_declarations":
		case "enum_constant":
			name := member.Child("name")
			made := l.creation(member, s.Child("name").AsName())
			constant := ir.InvokePrimitive("constant", member.Span, made, ir.Literal(name.Text(), name.Place()))
			block.Kids = append(block.Kids, ir.Declare(member.Span, name.AsName(), constant))
		case "field_declaration", "constant_declaration":
			block.Kids = append(block.Kids, l.variables(member, properties)...)
		case "method_declaration", "constructor_declaration", "compact_constructor_declaration":
			name, method := l.method(member, s, properties)
			if overloads[name] == nil {
				overloads[name] = ir.Make(ir.Overloads, member.Span)
				block.Kids = append(block.Kids, ir.DeclareName(name, member.Span, overloads[name]))
			}
			overloads[name].Kids = append(overloads[name].Kids, method)
		case "block": // it runs for each instance, as in new HashMap<>() {{ put(…); }}
			initializer := ir.DeclareName("{}", member.Span, ir.Immediately(member.Span, l.block(member)))
			initializer.Role = ir.PerInstance
			block.Kids = append(block.Kids, initializer)
		default:
			block.Kids = append(block.Kids, l.statements(member)...)
		}
	}
	hasGetter := slices.ContainsFunc(body.All("method_declaration"), func(method *syntax.Node) bool {
		return ir.ContainsAny(method.Find("modifiers").Text(), "JsonProperty", "JsonGetter")
	})
	for _, field := range block.Kids {
		if hasGetter && field.Member == ignoredTag { // Jackson writes what that getter returns
			field.Member = ""
		}
	}
	class.Kids = append(class.Kids, block)
	return class
}

func (l lowering) method(s, class *syntax.Node, properties *ir.Node) (string, *ir.Node) {
	method := l.function(s, s.Child("parameters"))
	method.Annotations = l.annotations(s)
	method.Role = ir.Method
	method.TypeName = s.Child("type").Text()
	switch {
	case s.Kind == "compact_constructor_declaration": // it gets the components, and then they are stored
		method = l.function(s, class.Child("parameters"))
		for _, param := range method.AllButLast() {
			method.Last().Kids = append(method.Last().Kids, syntax.StoreParameter(param))
		}
		fallthrough
	case s.Kind == "constructor_declaration":
		for _, param := range method.AllButLast() {
			if properties != nil && len(param.Kids) == 1 {
				param.Kids = append(param.Kids, property(properties, param))
			}
		}
		method.Role = ir.Constructor
		return "constructor", method
	case s.Find("modifiers").Find("static") != nil:
		method.Role = ir.Function
	}
	return method.Name + "()", method
}

// annotations lowers the annotations of a declaration, except those that only a compiler reads.
func (l lowering) annotations(s *syntax.Node) (lowered []*ir.Node) {
	for _, annotation := range s.Find("modifiers").Named() {
		name := ir.LastSegment(annotation.Child("name").Text())
		if !ir.Listed(name, "Override SuppressWarnings Deprecated") {
			lowered = append(lowered, ir.Named(ir.Annotation, name, annotation.Span, l.arguments(annotation)...))
		}
	}
	return lowered
}

// propertiesAnnotation returns the annotation by which Spring fills a class from the settings, or nil.
func (l lowering) propertiesAnnotation(class *syntax.Node) *ir.Node {
	return (&ir.Node{Annotations: l.annotations(class)}).Annotation("ConfigurationProperties")
}

// property returns the setting for a field or a parameter of a class that has @ConfigurationProperties.
func property(properties, declaration *ir.Node, written ...*ir.Node) *ir.Node {
	if fallback := declaration.Annotation("DefaultValue").Argument("value"); fallback != nil {
		written = []*ir.Node{fallback}
	}
	key := cmp.Or(properties.Argument("prefix"), properties.Argument("value"), ir.Literal("", properties.Span))
	return setting(properties, key, declaration.Kids[0].Name, declaration.Span, written)
}

// setting looks up a key that is written out. Any other is left to its annotation.
func setting(annotation, key *ir.Node, field string, span ir.Span, fallback []*ir.Node) *ir.Node {
	if key.Op == ir.String {
		return ir.Named(ir.Setting, strings.Trim(key.Text()+"."+field, "."), span, fallback...)
	}
	value := ir.Named(ir.Attr, field, span, annotation)
	if len(fallback) == 0 {
		return value
	}
	return ir.Make(ir.Else, span, value, fallback[0])
}

func (l lowering) variables(s *syntax.Node, properties *ir.Node) []*ir.Node {
	return syntax.Each(s.Children("declarator"), func(d *syntax.Node) *ir.Node { return l.variable(s, d, properties) })
}

func (l lowering) variable(s, declarator *syntax.Node, properties *ir.Node) *ir.Node {
	modifiers := s.Find("modifiers")
	name := declarator.Child("name")
	isField := ir.Listed(s.Kind, "field_declaration formal_parameter") && modifiers.Find("static") == nil
	written := syntax.Each(declarator.Children("value"), l.expr)
	declaration := ir.Declare(s.Span, name.AsName(), nil)
	declaration.TypeName, declaration.Annotations = s.Child("type").Text(), l.annotations(s)
	value := injected(declaration)
	switch {
	case value != nil:
	case isField && properties != nil:
		value = property(properties, declaration, written...)
	case len(written) == 0:
		value = ir.Make(ir.Unset, declarator.Span)
	case isField && modifiers.Find("final") == nil && (written[0].Op == ir.String || written[0].Op == ir.Number):
		value = ir.Make(ir.Setting, written[0].Span, written...) // a framework may set the field
	default:
		value = written[0]
	}
	declaration.Kids[1] = value
	if isField {
		declaration.Role = ir.PerInstance
		if marker := declaration.Annotation("JsonIgnore JsonbTransient"); marker != nil && len(marker.Kids) == 0 {
			declaration.Member = ignoredTag
		}
	}
	return declaration
}

// ignoredTag marks a field that is not served, as the same tag does in Go.
const ignoredTag = `json:"-"`

// injected returns the setting that Spring's @Value or MicroProfile's @ConfigProperty gives, or nil.
func injected(declaration *ir.Node) *ir.Node {
	annotation := declaration.Annotation("Value ConfigProperty")
	switch text := annotation.Argument("value"); {
	case annotation == nil:
		return nil
	case annotation.Name == "ConfigProperty":
		var fallback []*ir.Node
		if written := annotation.Keyword("defaultValue"); written != nil {
			fallback = append(fallback, written)
		}
		key := cmp.Or(annotation.Keyword("name"), ir.Literal(annotation.Name, annotation.Span))
		return setting(annotation, key, "", annotation.Span, fallback)
	case text != nil && text.Op == ir.String && !strings.Contains(text.Text(), "#{"):
		return data.Placeholders(text)
	}
	return annotation
}

func (l lowering) function(s, parameters *syntax.Node) *ir.Node {
	function := ir.Named(ir.Func, s.Child("name").Text(), s.Span)
	params := parameters.Named()
	if parameters.Is("identifier") {
		params = []*syntax.Node{parameters}
	}
	for _, written := range params {
		param := ir.Make(ir.Param, written.Span)
		switch written.Kind {
		case "identifier":
			param.Kids = []*ir.Node{written.AsName()}
		case "spread_parameter":
			param.Name = "*"
			param.Kids = []*ir.Node{written.Find("variable_declarator").Child("name").AsName()}
		default:
			param.TypeName = written.Child("type").Text()
			param.Annotations = l.annotations(written)
			param.Kids = []*ir.Node{written.Child("name").AsName()}
		}
		if setting := injected(param); setting != nil {
			param.Kids = append(param.Kids, setting)
		}
		function.Kids = append(function.Kids, param)
	}
	body := s.Child("body")
	if s.Kind == "lambda_expression" && body != nil && body.Kind != "block" {
		return ir.Lambda(s.Span, function.Kids, l.expr(body))
	}
	function.Kids = append(function.Kids, l.block(body))
	return function
}
