package extract

import (
	"slices"
	"strings"
)

func typescript() language {
	return language{name: "typescript", suffixes: []string{".ts", ".tsx", ".mts", ".cts"}, lower: lowerScript}
}

func javascript() language {
	return language{name: "javascript", suffixes: []string{".js", ".jsx", ".mjs", ".cjs"}, lower: lowerScript}
}

type scriptFile struct{ text string }

func lowerScript(text, suffix string) (*program, error) {
	// Only one grammar reads JSX, and only the other reads <Type>value.
	g := grammarTSX
	if strings.HasSuffix(suffix, "ts") {
		g = grammarTypeScript
	}
	root, broken, err := parse(g, text)
	if err != nil {
		return nil, err
	}
	return &program{body: scriptFile{text}.block(root), broken: broken}, nil
}

func (f scriptFile) block(s *syntax) *node {
	block := newNode(opBlock, s.place())
	statements := s.named()
	if s != nil && s.kind != "statement_block" && s.kind != "program" {
		statements = []*syntax{s}
	}
	for _, statement := range statements {
		block.kids = append(block.kids, f.statements(statement)...)
	}
	return block
}

// statements lowers a statement, which may declare any number of names.
func (f scriptFile) statements(s *syntax) []*node {
	declare := func(value *node) []*node {
		return []*node{declareNode(s.span, namedNode(opName, s.child("name").source(), s.child("name").place()), value)}
	}
	switch s.kind {
	case "interface_declaration", "type_alias_declaration", "ambient_declaration", "function_signature",
		"empty_statement", "hash_bang_line":
		return nil
	case "import_statement":
		return f.imports(s)
	case "export_statement":
		if declaration := s.child("declaration"); declaration != nil {
			return f.statements(declaration)
		}
		if value := s.child("value"); value != nil {
			return []*node{declareNode(s.span, namedNode(opName, "default", s.span), f.expr(value))}
		}
		return nil
	case "lexical_declaration", "variable_declaration":
		declarations := lowerEach(s.named(), f.declarator)
		for _, declaration := range declarations {
			declaration.leavesBlock = s.kind == "variable_declaration"
		}
		return declarations
	case "function_declaration", "generator_function_declaration":
		return declare(f.function(s, false))
	case "class_declaration", "abstract_class_declaration":
		return declare(f.class(s))
	case "enum_declaration":
		return declare(objectNode(s.span, lowerEach(s.child("body").named(), f.expr)))
	}
	return []*node{f.statement(s)}
}

func (f scriptFile) imports(s *syntax) []*node {
	module := f.expr(s.child("source")).text()
	var imports []*node
	for _, clause := range s.find("import_clause").named() {
		switch clause.kind {
		case "identifier":
			imports = append(imports, importNode(clause.text, module+"."+clause.text, clause.span))
		case "namespace_import":
			imports = append(imports, importNode(clause.firstNamed().source(), module, clause.span))
		default:
			for _, item := range clause.named() {
				name := item.child("name").source()
				local := name
				if alias := item.child("alias"); alias != nil {
					local = alias.text
				}
				imports = append(imports, importNode(local, module+"."+name, item.span))
			}
		}
	}
	return imports
}

func annotation(s *syntax) string { return strings.TrimLeft(s.source(), ": \t") }

func (f scriptFile) declarator(s *syntax) *node {
	value := f.expr(s.child("value"))
	if s.child("value") == nil {
		value.span = s.span
	}
	if value.op == opFunc && value.name == "" {
		value.name = s.child("name").source()
	}
	return declareNode(s.span, f.expr(s.child("name")), castNode(annotation(s.child("type")), value))
}

func (f scriptFile) statement(s *syntax) *node {
	switch s.kind {
	case "expression_statement":
		return f.expr(s.firstNamed())
	case "return_statement":
		return newNode(opReturn, s.span, f.expr(s.firstNamed()))
	case "throw_statement":
		return newNode(opThrow, s.span, f.expr(s.firstNamed()))
	case "break_statement", "continue_statement":
		return namedNode(opJump, s.kind, s.span)
	case "if_statement":
		otherwise := f.block(s.child("alternative").firstNamed())
		return newNode(opIf, s.span, f.expr(s.child("condition")), f.block(s.child("consequence")), otherwise)
	case "for_in_statement":
		collection := f.expr(s.child("right"))
		if s.child("operator").source() == "in" {
			collection = methodCallNode(s.span, collection, "keys")
		}
		loop := newNode(opLoop, s.span, f.expr(s.child("left")), collection, f.block(s.child("body")))
		loop.declares = s.child("kind") != nil
		return loop
	case "for_statement", "while_statement", "do_statement":
		block := f.block(s.child("initializer"))
		loop := whileNode(s.span, f.expr(s.child("condition")), f.block(s.child("body")), f.expr(s.child("increment")))
		return newNode(opBlock, s.span, append(block.kids, loop)...)
	case "try_statement":
		var handlers []*node
		if handler := s.child("handler"); handler != nil {
			caught := declareNode(handler.span, f.expr(handler.child("parameter")), newNode(opOther, handler.span))
			handlers = []*node{newNode(opBlock, handler.span, caught, f.block(handler.child("body")))}
		}
		return tryNode(s.span, f.block(s.child("body")), handlers, f.block(s.child("finalizer").child("body")))
	}
	return f.expr(s)
}

func (f scriptFile) function(s *syntax, isMethod bool) *node {
	function := namedNode(opFunc, s.child("name").source(), s.span)
	function.typeName = annotation(s.child("return_type"))
	if isMethod {
		function.role = roleMethod
		function.kids = []*node{newNode(opParam, s.span, namedNode(opName, "this", s.span))}
	}
	params := s.child("parameters").named()
	if only := s.child("parameter"); only != nil {
		function.kids = append(function.kids, newNode(opParam, only.span, f.expr(only)))
	}
	var properties []*node
	for _, written := range params {
		param := newNode(opParam, written.span, f.expr(written.child("pattern")))
		param.typeName = annotation(written.child("type"))
		if rest := param.kids[0]; rest.op == opSpread {
			param.name = "*"
			param.kids = rest.kids
		}
		if fallback := written.child("value"); fallback != nil {
			param.kids = append(param.kids, f.expr(fallback))
		}
		function.kids = append(function.kids, param)
		if written.find("accessibility_modifier") != nil || written.find("readonly") != nil {
			field := namedNode(opAttr, param.kids[0].name, written.span, namedNode(opName, "this", written.span))
			properties = append(properties, newNode(opAssign, written.span, field, reread(param.kids[0])))
		}
	}
	body := s.child("body")
	block := newNode(opBlock, body.place())
	if body == nil || body.kind == "statement_block" {
		block.kids = slices.Concat(properties, f.block(body).kids)
	} else {
		block.kids = []*node{newNode(opReturn, body.span, f.expr(body))}
	}
	function.kids = append(function.kids, block)
	return function
}

// class lowers a class. The fields of an instance are set in its constructor, where they can use `this`.
func (f scriptFile) class(s *syntax) *node {
	body := newNode(opBlock, s.span)
	this := func(span Span) *node { return namedNode(opName, "this", span) }
	var constructor *node
	var fields []*node
	for _, member := range s.child("body").named() {
		name := member.child("name")
		switch {
		case member.kind == "method_definition":
			method := f.function(member, true)
			if member.find("get") != nil {
				method.role = roleProperty
			}
			if method.name == "constructor" {
				constructor = method
			} else {
				body.kids = append(body.kids,
					declareNode(member.span, namedNode(opName, method.name, name.place()), method))
			}
		case member.kind != "public_field_definition":
			if member.kind == "class_static_block" {
				body.kids = append(body.kids, f.block(member.child("body")))
			}
		case member.child("value") != nil:
			field := f.declarator(member)
			field.kids[0] = namedNode(opName, name.source(), name.place())
			if member.find("static") != nil {
				body.kids = append(body.kids, field)
			} else {
				field.kids[0] = namedNode(opAttr, name.source(), name.place(), this(member.span))
				fields = append(fields, field)
			}
		}
	}
	if constructor == nil && len(fields) > 0 {
		args := namedNode(opParam, "*", s.span, namedNode(opName, "args", s.span))
		inherited := superCall(s.span, newNode(opSpread, s.span, reread(args.kids[0])))
		fields = append([]*node{inherited}, fields...)
		constructor = newNode(opFunc, s.span, newNode(opParam, s.span, this(s.span)), args, newNode(opBlock, s.span))
	}
	if constructor != nil {
		constructor.role = roleConstructor
		constructor.last().kids = append(fields, constructor.last().kids...)
		body.kids = append(body.kids, declareNode(constructor.span, namedNode(opName, "constructor", s.span),
			constructor))
	}
	base := f.expr(s.find("class_heritage").find("extends_clause").child("value"))
	return namedNode(opClass, s.child("name").source(), s.span, base, body)
}

func (f scriptFile) expr(s *syntax) *node {
	if s == nil {
		return lowerOther(s, nil)
	}
	switch s.kind {
	case "identifier", "this":
		return namedNode(opName, s.text, s.span)
	case "string", "template_string":
		return f.stringLiteral(s)
	case "number":
		return namedNode(opNumber, s.text, s.span)
	case "true", "false":
		return namedNode(opBool, s.kind, s.span)
	case "null":
		return newNode(opNull, s.span)
	case "undefined":
		return newNode(opUndefined, s.span)
	case "member_expression":
		return namedNode(opAttr, s.child("property").source(), s.span, f.expr(s.child("object")))
	case "subscript_expression":
		return newNode(opIndex, s.span, f.expr(s.child("object")), f.expr(s.child("index")))
	case "call_expression", "new_expression":
		return f.call(s)
	case "array", "array_pattern":
		return newNode(opList, s.span, lowerEach(s.named(), f.expr)...)
	case "object", "object_pattern":
		return objectNode(s.span, lowerEach(s.named(), f.expr))
	case "pair", "pair_pattern", "enum_assignment":
		return newNode(opField, s.span, f.key(s.firstNamed()), f.expr(s.child("value")))
	case "shorthand_property_identifier", "shorthand_property_identifier_pattern":
		return fieldNode(s.text, s.span, namedNode(opName, s.text, s.span))
	case "method_definition":
		return newNode(opField, s.span, f.key(s.child("name")), f.method(s))
	case "object_assignment_pattern", "assignment_pattern":
		target := f.expr(s.child("left"))
		if target.op == opField {
			target.kids[1] = newNode(opOr, s.span, target.kids[1], f.expr(s.child("right")))
			return target
		}
		return newNode(opOr, s.span, target, f.expr(s.child("right")))
	case "spread_element", "rest_pattern":
		return newNode(opSpread, s.span, f.expr(s.firstNamed()))
	case "arrow_function", "function_expression", "generator_function":
		return f.function(s, false)
	case "class":
		return f.class(s)
	case "statement_block":
		return f.block(s)
	case "switch_case", "switch_default":
		body := newNode(opBlock, s.span)
		for _, statement := range s.named() {
			body.kids = append(body.kids, f.statements(statement)...)
		}
		return maybeNode(namedNode(opOther, "case", s.span), body)
	}
	return f.operation(s, s.named())
}

// method lowers a method of an object literal. A getter gives a field whose value is not followed.
func (f scriptFile) method(s *syntax) *node {
	if s.find("get") != nil {
		return namedNode(opOther, "get", s.span, f.function(s, false))
	}
	return f.function(s, false)
}

func (f scriptFile) key(s *syntax) *node {
	if s != nil && s.kind == "property_identifier" {
		return stringNode(s.text, s.span)
	}
	return f.expr(s)
}

func (f scriptFile) operation(s *syntax, kids []*syntax) *node {
	operator := s.child("operator").source()
	switch {
	case len(kids) == 1 && operator == "delete":
		return newNode(opAssign, s.span, f.expr(kids[0]), newNode(opUndefined, s.span))
	case len(kids) == 1 && s.kind == "update_expression":
		return compoundAssign(s.span, operator, f.expr(kids[0]), newNode(opOther, s.span))
	case len(kids) == 1 && isTransparent(s.kind):
		return f.expr(kids[0])
	case len(kids) == 3 && s.kind == "ternary_expression":
		return newNode(opCond, s.span, lowerEach(kids, f.expr)...)
	case len(kids) != 2:
	case s.kind == "as_expression" || s.kind == "satisfies_expression":
		return castNode(kids[1].text, f.expr(kids[0]))
	case s.kind == "type_assertion":
		return castNode(kids[0].text, f.expr(kids[1]))
	case s.kind == "assignment_expression":
		return newNode(opAssign, s.span, lowerEach(kids, f.expr)...)
	case s.kind == "augmented_assignment_expression":
		return compoundAssign(s.span, operator, f.expr(kids[0]), f.expr(kids[1]))
	case operator == "+":
		return newNode(opAdd, s.span, lowerEach(kids, f.expr)...)
	case operator == "||" || operator == "??":
		return newNode(opOr, s.span, lowerEach(kids, f.expr)...)
	case operator == "&&":
		return newNode(opCond, s.span, f.expr(kids[0]), f.expr(kids[1]), namedNode(opBool, "false", s.span))
	}
	return lowerOther(s, f.expr)
}

func isTransparent(kind string) bool {
	switch kind {
	case "parenthesized_expression", "await_expression", "non_null_expression", "as_expression",
		"computed_property_name", "template_substitution", "expression_statement":
		return true
	}
	return false
}

func (f scriptFile) call(s *syntax) *node {
	call := newNode(opCall, s.span, f.expr(s.firstNamed()))
	if s.kind == "new_expression" {
		call.op = opNew
	}
	if args := s.child("arguments"); args != nil && args.kind == "template_string" {
		call.kids = append(call.kids, f.expr(args))
	} else {
		call.kids = append(call.kids, lowerEach(args.named(), f.expr)...)
	}
	if s.find("super") != nil {
		return superCall(s.span, call.kids[1:]...)
	}
	if call.kids[0].name == "require" && len(call.kids) == 2 && call.kids[1].op == opString {
		return namedNode(opImport, call.kids[1].text(), s.span)
	}
	return call
}

func (f scriptFile) stringLiteral(s *syntax) *node {
	var parts []*node
	start := s.span.Start + 1
	literal := func(end int) {
		if start < end {
			span := Span{start, end}
			parts = append(parts, &node{op: opString, span: span, pieces: unescape(f.text, span, scriptEscape)})
		}
	}
	for _, kid := range s.kids {
		if kid.kind == "template_substitution" {
			literal(kid.span.Start)
			parts = append(parts, f.expr(kid))
			start = kid.span.End
		}
	}
	literal(s.span.End - 1)
	return templateNode(s.span, parts)
}
