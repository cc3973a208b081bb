package java

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/lang/data"
	"cardscan/rules/internal/extract/syntax"
)

// class lowers a class. A method is declared as "name()", to tell it from a field, with all its overloads.
func (l lowering) class(s, body *syntax.Node) *ir.Node {
	class := ir.Named(ir.Class, s.Child("name").Text(), s.Span)
	class.Annotations = annotations(s)
	if base := s.Child("superclass").FirstNamed(); base != nil {
		class.Kids = append(class.Kids, l.expr(base))
	}
	class.Kids = append(class.Kids, syntax.Each(s.Child("interfaces").FirstNamed().Named(), l.expr)...)
	block := ir.Make(ir.Block, body.Place())
	prefix := l.propertiesPrefix(s)
	for _, component := range s.Child("parameters").Named() { // of a record
		block.Kids = append(block.Kids, l.variable(component, component, prefix))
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
			block.Kids = append(block.Kids, l.variables(member, prefix)...)
		case "method_declaration", "constructor_declaration", "compact_constructor_declaration":
			name, method := l.method(member, s)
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
		if hasGetter && field.Member == ignored { // Jackson writes what that getter returns
			field.Member = ""
		}
	}
	class.Kids = append(class.Kids, block)
	return class
}

func (l lowering) method(s, class *syntax.Node) (string, *ir.Node) {
	method := l.function(s, s.Child("parameters"))
	method.Annotations = annotations(s)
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
		method.Role = ir.Constructor
		return "constructor", method
	case s.Find("modifiers").Find("static") != nil:
		method.Role = ir.Function
	}
	return method.Name + "()", method
}

func annotations(s *syntax.Node) []ir.Span {
	var spans []ir.Span
	for _, annotation := range s.Find("modifiers").Named() {
		spans = append(spans, annotation.Span)
	}
	return spans
}

// propertiesPrefix returns the start of the keys from which Spring fills the fields of a class, or "".
func (l lowering) propertiesPrefix(class *syntax.Node) string {
	for _, annotation := range class.Find("modifiers").Named() {
		if args := l.arguments(annotation); annotation.Child("name").Text() == "ConfigurationProperties" && len(args) > 0 {
			if args[0].Op == ir.Field {
				return args[0].Kids[1].Text() + "."
			}
			return args[0].Text() + "."
		}
	}
	return ""
}

func (l lowering) variables(s *syntax.Node, prefix string) []*ir.Node {
	return syntax.Each(s.Children("declarator"), func(d *syntax.Node) *ir.Node { return l.variable(s, d, prefix) })
}

func (l lowering) variable(s, declarator *syntax.Node, prefix string) *ir.Node {
	modifiers := s.Find("modifiers")
	name := declarator.Child("name")
	isField := ir.Listed(s.Kind, "field_declaration formal_parameter") && modifiers.Find("static") == nil
	written := syntax.Each(declarator.Children("value"), l.expr)
	value := l.injected(modifiers)
	switch {
	case value != nil:
	case isField && prefix != "":
		value = ir.Named(ir.Setting, prefix+name.Text(), declarator.Span, written...)
	case len(written) == 0:
		value = ir.Make(ir.Unset, declarator.Span)
	case isField && modifiers.Find("final") == nil && (written[0].Op == ir.String || written[0].Op == ir.Number):
		value = ir.Make(ir.Setting, written[0].Span, written...) // a framework may set the field
	default:
		value = written[0]
	}
	declaration := ir.Declare(s.Span, name.AsName(), value)
	declaration.TypeName = s.Child("type").Text()
	if isField {
		declaration.Role, declaration.Member = ir.PerInstance, l.jsonTag(modifiers)
	}
	return declaration
}

const ignored = `json:"-"`

// jsonTag says, as a tag of Go would, under which name Jackson, Gson or JSON-B writes a field.
func (l lowering) jsonTag(modifiers *syntax.Node) (tag string) {
	for _, annotation := range modifiers.Named() {
		args := ir.Make(ir.Object, annotation.Span, l.arguments(annotation)...)
		switch name := ir.LastSegment(annotation.Child("name").Text()); {
		case len(args.Kids) == 0 && ir.Listed(name, "JsonIgnore JsonbTransient"):
			return ignored
		case len(args.Kids) > 0 && ir.Listed(name, "JsonProperty SerializedName JsonbProperty"):
			tag = "json:" + strconv.Quote(cmp.Or(args.Keyword("value"), args.Kids[0]).Text())
		}
	}
	return tag
}

// injected returns the setting that Spring's @Value or MicroProfile's @ConfigProperty gives, or nil.
func (l lowering) injected(modifiers *syntax.Node) *ir.Node {
	for _, annotation := range modifiers.Named() {
		args := ir.Make(ir.Object, annotation.Span, l.arguments(annotation)...)
		switch name := ir.LastSegment(annotation.Child("name").Text()); {
		case name == "Value" && len(args.Kids) == 1 && args.Kids[0].Op == ir.String:
			if strings.Contains(args.Kids[0].Text(), "#{") {
				return ir.Named(ir.Other, "Value", annotation.Span, args.Kids[0])
			}
			return data.Placeholders(args.Kids[0])
		case name == "ConfigProperty":
			setting := ir.Named(ir.Setting, name, annotation.Span)
			if key := args.Keyword("name"); key != nil {
				setting.Name = strings.Trim(key.Span.Text(), `"`)
			}
			if fallback := args.Keyword("defaultValue"); fallback != nil {
				setting.Kids = []*ir.Node{fallback}
			}
			return setting
		}
	}
	return nil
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
			param.Annotations = annotations(written)
			param.Kids = []*ir.Node{written.Child("name").AsName()}
		}
		if setting := l.injected(written.Find("modifiers")); setting != nil {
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
