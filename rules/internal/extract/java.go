package extract

import (
	"fmt"
	"strings"
)

func java() language {
	return language{
		name:                "java",
		suffixes:            []string{".java"},
		lower:               lowerJava,
		fieldsAreVariables:  true,
		fieldsAreRenamed:    true,
		cardHasDefaults:     true,
		interfaceHasVersion: true,
	}
}

type javaFile struct {
	text    string
	methods map[string]int // how many methods have each name
}

func lowerJava(text, _ string) (*program, error) {
	root, broken, err := parse(grammarJava, text)
	if err != nil {
		return nil, err
	}
	f := javaFile{text, map[string]int{}}
	f.countMethods(root)
	bareIsSDK := root.find("package_declaration") == nil || containsAny(text, "io.a2a.spec.*", "a2aproject.sdk.spec.*")
	return &program{body: f.block(root), broken: broken, bareIsSDK: bareIsSDK}, nil
}

func (f javaFile) countMethods(s *syntax) {
	if s.kind == "method_declaration" {
		f.methods[s.child("name").source()]++
	}
	for _, kid := range s.kids {
		f.countMethods(kid)
	}
}

// methodName tells a method from a field of the same name, and from its overloads.
func (f javaFile) methodName(name *syntax, arity int) *node {
	switch f.methods[name.source()] {
	case 0:
		return namedNode(opName, name.source(), name.place())
	case 1:
		return namedNode(opName, name.source()+"()", name.place())
	}
	return namedNode(opName, fmt.Sprintf("%s(%d)", name.source(), arity), name.place())
}

func (f javaFile) block(s *syntax) *node {
	block := newNode(opBlock, s.place())
	statements := s.named()
	if s != nil && s.kind != "program" && s.kind != "block" && !strings.HasSuffix(s.kind, "_body") {
		statements = []*syntax{s}
	}
	for _, statement := range statements {
		block.kids = append(block.kids, f.statements(statement)...)
	}
	return block
}

func (f javaFile) statements(s *syntax) []*node {
	name := s.child("name")
	switch s.kind {
	case "package_declaration", "annotation_type_declaration":
		return nil
	case "import_declaration":
		if s.find("asterisk") != nil {
			return nil
		}
		full := strings.Join(words(s.firstNamed().source()), ".")
		return []*node{importNode(lastSegment(full), full, s.span)}
	case "class_declaration", "interface_declaration", "record_declaration", "enum_declaration":
		class := namedNode(opClass, name.source(), s.span, f.block(s.child("body")))
		return []*node{declareNode(s.span, namedNode(opName, name.source(), name.place()), class)}
	case "enum_body_declarations":
		var members []*node
		for _, member := range s.named() {
			members = append(members, f.statements(member)...)
		}
		return members
	case "method_declaration", "constructor_declaration", "compact_constructor_declaration":
		method := f.function(s)
		target := f.methodName(name, len(method.kids)-1)
		if s.kind != "method_declaration" {
			target.name += "(new)"
		}
		return []*node{declareNode(s.span, target, method)}
	case "field_declaration", "local_variable_declaration", "constant_declaration":
		return f.variables(s)
	}
	return []*node{f.statement(s)}
}

func (f javaFile) variables(s *syntax) []*node {
	var declarations []*node
	modifiers := s.find("modifiers")
	for _, declarator := range s.named() {
		if declarator.field != "declarator" {
			continue
		}
		value := f.injected(modifiers)
		switch written := declarator.child("value"); {
		case value != nil:
		case written == nil:
			value = newNode(opUnset, declarator.span)
		case s.kind == "field_declaration" && modifiers.find("final") == nil && modifiers.find("static") == nil:
			value = f.expr(written)
			if value.op == opString || value.op == opNumber { // a framework may set the field
				value = namedNode(opSetting, declarator.child("name").source(), written.span, value)
			}
		default:
			value = f.expr(written)
		}
		declarations = append(declarations, declareNode(s.span, f.expr(declarator.child("name")), value))
	}
	return declarations
}

// injected returns the setting that Spring's @Value or MicroProfile's @ConfigProperty gives, or nil.
func (f javaFile) injected(modifiers *syntax) *node {
	for _, annotation := range modifiers.named() {
		args := newNode(opObject, annotation.span, lowerEach(annotation.child("arguments").named(), f.expr)...)
		switch name := lastSegment(annotation.child("name").source()); {
		case name == "Value" && len(args.kids) == 1 && args.kids[0].op == opString:
			if strings.Contains(args.kids[0].text(), "#{") {
				return namedNode(opOther, "Value", annotation.span, args.kids[0])
			}
			return placeholders(args.kids[0])
		case name == "ConfigProperty":
			setting := namedNode(opSetting, name, annotation.span)
			if key := args.keyword("name"); key != nil {
				setting.name = shortForm(key)
			}
			if fallback := args.keyword("defaultValue"); fallback != nil {
				setting.kids = []*node{fallback}
			}
			return setting
		}
	}
	return nil
}

func (f javaFile) function(s *syntax) *node {
	function := namedNode(opFunc, s.child("name").source(), s.span)
	params := s.child("parameters").named()
	if only := s.child("parameters"); only != nil && only.kind == "identifier" {
		params = []*syntax{only}
	}
	for _, written := range params {
		param := newNode(opParam, written.span)
		switch written.kind {
		case "identifier":
			param.kids = []*node{f.expr(written)}
		case "spread_parameter":
			param.name = "*"
			param.kids = []*node{f.expr(written.find("variable_declarator").child("name"))}
		default:
			param.typeName = written.child("type").source()
			param.kids = []*node{f.expr(written.child("name"))}
		}
		if setting := f.injected(written.find("modifiers")); setting != nil {
			param.kids = append(param.kids, setting)
		}
		function.kids = append(function.kids, param)
	}
	body := s.child("body")
	if s.kind == "lambda_expression" && body != nil && body.kind != "block" {
		return lambdaNode(s.span, function.kids, f.expr(body))
	}
	function.kids = append(function.kids, f.block(body))
	return function
}

func (f javaFile) statement(s *syntax) *node {
	switch s.kind {
	case "expression_statement", "static_initializer":
		return f.expr(s.firstNamed())
	case "return_statement":
		return newNode(opReturn, s.span, f.expr(s.firstNamed()))
	case "throw_statement":
		return newNode(opThrow, s.span, f.expr(s.firstNamed()))
	case "break_statement", "continue_statement":
		return namedNode(opJump, s.kind, s.span)
	case "if_statement":
		condition := f.expr(s.child("condition"))
		return newNode(opIf, s.span, condition, f.block(s.child("consequence")), f.block(s.child("alternative")))
	case "enhanced_for_statement":
		loop := newNode(opLoop, s.span, f.expr(s.child("name")), f.expr(s.child("value")), f.block(s.child("body")))
		loop.declares = true
		return loop
	case "for_statement", "while_statement", "do_statement":
		loop := whileNode(s.span, f.expr(s.child("condition")), f.block(s.child("body")), f.expr(s.child("update")))
		return newNode(opBlock, s.span, append(f.block(s.child("init")).kids, loop)...)
	case "try_statement", "try_with_resources_statement":
		var handlers []*node
		for _, clause := range s.named() {
			if clause.kind == "catch_clause" {
				handlers = append(handlers, f.block(clause.child("body")))
			}
		}
		body := newNode(opBlock, s.span, f.expr(s.child("resources")), f.block(s.child("body")))
		return tryNode(s.span, body, handlers, f.block(s.find("finally_clause").firstNamed()))
	}
	return f.expr(s)
}

func (f javaFile) expr(s *syntax) *node {
	if s == nil {
		return lowerOther(s, nil)
	}
	kids := s.named()
	switch s.kind {
	case "identifier", "type_identifier":
		return namedNode(opName, s.text, s.span)
	case "string_literal":
		return f.stringLiteral(s)
	case "decimal_integer_literal", "decimal_floating_point_literal":
		return namedNode(opNumber, strings.TrimRight(s.text, "lLfFdD"), s.span)
	case "true", "false":
		return namedNode(opBool, s.kind, s.span)
	case "null_literal":
		return newNode(opNull, s.span)
	case "field_access":
		return f.member(s.child("object"), f.expr(s.child("field")), s.span)
	case "method_invocation":
		args := lowerEach(s.child("arguments").named(), f.expr)
		name := s.child("name")
		callee := f.member(s.child("object"), f.methodName(name, len(args)), Span{s.span.Start, name.place().End})
		return newNode(opCall, s.span, append([]*node{callee}, args...)...)
	case "object_creation_expression":
		args := lowerEach(s.child("arguments").named(), f.expr)
		made := newNode(opNew, s.span, append([]*node{f.expr(s.child("type"))}, args...)...)
		if body := s.find("class_body"); body != nil {
			return namedNode(opOther, "new", s.span, made, newNode(opClass, body.span, f.block(body)))
		}
		return made
	case "array_initializer":
		return newNode(opList, s.span, lowerEach(kids, f.expr)...)
	case "element_value_pair":
		return fieldNode(s.child("key").source(), s.child("key").place(), f.expr(s.child("value")))
	case "lambda_expression":
		return f.function(s)
	case "method_reference":
		return f.methodReference(s, kids)
	case "block":
		return f.block(s)
	case "switch_block_statement_group", "switch_rule":
		body := newNode(opBlock, s.span)
		for _, statement := range kids {
			body.kids = append(body.kids, f.statements(statement)...)
		}
		return maybeNode(namedNode(opOther, "case", s.span), body)
	}
	return f.operation(s, kids)
}

// methodReference lowers skills::add to it -> skills.add(it). One that starts with a type changes no variable.
func (f javaFile) methodReference(s *syntax, kids []*syntax) *node {
	if len(kids) != 2 || kids[0].kind == "identifier" && isNamedLikeType(kids[0].text) {
		return lowerOther(s, f.expr)
	}
	const argument = "$it"
	param := newNode(opParam, s.span, namedNode(opName, argument, s.span))
	callee := f.member(kids[0], f.methodName(kids[1], 1), s.span)
	return lambdaNode(s.span, []*node{param}, newNode(opCall, s.span, callee, namedNode(opName, argument, s.span)))
}

// isNamedLikeType tells AgentSkill from the variable skills and the constant SKILLS.
func isNamedLikeType(name string) bool { return isCapitalized(name) && name != strings.ToUpper(name) }

// member lowers object.name. With no object, or with `this`, it is a name of the class.
func (f javaFile) member(object *syntax, name *node, span Span) *node {
	switch {
	case object == nil:
		return name
	case object.kind == "this":
		name.isField = true
		return name
	case object.text == "Boolean" && (name.name == "TRUE" || name.name == "FALSE"):
		return namedNode(opBool, strings.ToLower(name.name), span)
	}
	return namedNode(opAttr, bareName(name.name), span, f.expr(object))
}

func (f javaFile) operation(s *syntax, kids []*syntax) *node {
	operator := s.child("operator").source()
	switch {
	case s.kind == "cast_expression" || s.kind == "array_creation_expression" && s.child("value") != nil:
		return f.expr(s.child("value"))
	case s.kind == "generic_type" || s.kind == "parenthesized_expression":
		return f.expr(s.firstNamed())
	case len(kids) == 1 && s.kind == "update_expression":
		return compoundAssign(s.span, "++", f.expr(kids[0]), newNode(opOther, s.span))
	case len(kids) == 3 && s.kind == "ternary_expression":
		return newNode(opCond, s.span, lowerEach(kids, f.expr)...)
	case len(kids) != 2:
	case s.kind == "scoped_type_identifier":
		return namedNode(opAttr, kids[1].text, s.span, f.expr(kids[0]))
	case s.kind == "array_access":
		return newNode(opIndex, s.span, lowerEach(kids, f.expr)...)
	case s.kind == "assignment_expression" && operator == "=":
		return newNode(opAssign, s.span, lowerEach(kids, f.expr)...)
	case s.kind == "assignment_expression":
		return compoundAssign(s.span, operator, f.expr(kids[0]), f.expr(kids[1]))
	case operator == "+":
		return newNode(opAdd, s.span, lowerEach(kids, f.expr)...)
	}
	return lowerOther(s, f.expr)
}

func (f javaFile) stringLiteral(s *syntax) *node {
	const blockQuote = `"""`
	literal := newNode(opString, s.span)
	if !strings.HasPrefix(s.text, blockQuote) || len(s.text) < 2*len(blockQuote) {
		literal.pieces = unescape(f.text, Span{s.span.Start + 1, s.span.End - 1}, javaEscape)
		return literal
	}
	// The closing quotes count as a line when the indentation of a text block is removed.
	_, body, _ := strings.Cut(strings.ReplaceAll(s.text, "\r\n", "\n"), "\n")
	lines := strings.Split(strings.TrimSuffix(dedent(body, 0), blockQuote), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " \t")
	}
	body = strings.Join(lines, "\n")
	literal.pieces = locate(joinPieces(unescape(body, Span{0, len(body)}, javaEscape)), f.text, s.span.Start)
	return literal
}
