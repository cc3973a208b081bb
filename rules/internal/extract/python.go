package extract

import (
	"slices"
	"strings"
)

func python() language {
	return language{
		name:                "python",
		suffixes:            []string{".py"},
		lower:               lowerPython,
		scopesByFunction:    true,
		callsTypes:          true,
		modelsTakeSnakeCase: true,
		cardHasDefaults:     true,
	}
}

type pythonFile struct{ text string }

func lowerPython(text, _ string) (*program, error) {
	root, broken, err := parse(grammarPython, text)
	if err != nil {
		return nil, err
	}
	return &program{body: pythonFile{text}.block(root, false), broken: broken, bareIsSDK: true}, nil
}

func (p pythonFile) block(s *syntax, inClass bool) *node {
	block := newNode(opBlock, s.place())
	for _, statement := range s.named() {
		switch statement.kind {
		case "import_statement", "import_from_statement":
			block.kids = append(block.kids, pythonImports(statement)...)
		case "function_definition", "class_definition", "decorated_definition":
			block.kids = append(block.kids, p.definition(statement, inClass)...)
		case "global_statement", "nonlocal_statement":
			for _, name := range statement.named() {
				block.kids = append(block.kids, namedNode(opGlobal, name.text, name.span))
			}
		case "pass_statement":
		default:
			if lowered := p.statement(statement); lowered.op != opString { // not a docstring
				block.kids = append(block.kids, lowered)
			}
		}
	}
	return block
}

func pythonImports(s *syntax) []*node {
	prefix := ""
	if module := s.child("module_name"); module != nil {
		prefix = module.text + "."
	}
	var imports []*node
	for _, name := range s.kids {
		switch {
		case name.field != "name":
		case name.kind == "aliased_import":
			imports = append(imports, importNode(name.child("alias").source(), prefix+name.child("name").source(),
				name.span))
		default:
			local, _, _ := strings.Cut(name.text, ".")
			imports = append(imports, importNode(local, prefix+local, name.span))
		}
	}
	return imports
}

func (p pythonFile) statement(s *syntax) *node {
	switch s.kind {
	case "expression_statement":
		if len(s.kids) == 1 {
			return p.expr(s.kids[0])
		}
	case "return_statement":
		return newNode(opReturn, s.span, p.expr(s.firstNamed()))
	case "raise_statement":
		return newNode(opThrow, s.span, lowerOther(s, p.expr))
	case "break_statement", "continue_statement":
		return namedNode(opJump, s.text, s.span)
	case "delete_statement":
		return newNode(opAssign, s.span, p.expr(s.firstNamed()), newNode(opUndefined, s.span))
	case "if_statement":
		return p.ifStatement(s)
	case "for_statement":
		loop := newNode(opLoop, s.span, p.expr(s.child("left")), p.expr(s.child("right")),
			p.block(s.child("body"), false))
		loop.declares = true
		return p.withElse(loop, s)
	case "while_statement":
		return p.withElse(whileNode(s.span, p.expr(s.child("condition")), p.block(s.child("body"), false)), s)
	case "try_statement":
		var handlers, rest []*node
		for _, clause := range s.named() {
			if strings.HasPrefix(clause.kind, "except") {
				handlers = append(handlers, lowerOther(clause, p.expr))
			} else if clause.field != "body" {
				rest = append(rest, p.block(clause.find("block"), false))
			}
		}
		return tryNode(s.span, p.block(s.child("body"), false), handlers, rest...)
	}
	return p.expr(s)
}

func (p pythonFile) withElse(loop *node, s *syntax) *node {
	if otherwise := s.child("alternative"); otherwise != nil {
		return tryNode(s.span, loop, []*node{p.block(otherwise.child("body"), false)})
	}
	return loop
}

func (p pythonFile) ifStatement(s *syntax) *node {
	condition := s.child("condition")
	body := p.block(s.child("consequence"), false)
	if strings.HasPrefix(condition.source(), "__name__") && s.child("alternative") == nil {
		return body
	}
	conditions := newNode(opOther, condition.place(), p.expr(condition))
	lowered := newNode(opIf, s.span, conditions, body)
	otherwise := newNode(opBlock, s.span)
	for _, clause := range s.named() {
		switch clause.kind {
		case "elif_clause":
			conditions.kids = append(conditions.kids, p.expr(clause.child("condition")))
			lowered.kids = append(lowered.kids, p.block(clause.child("consequence"), false))
		case "else_clause":
			otherwise = p.block(clause.child("body"), false)
		}
	}
	lowered.kids = append(lowered.kids, otherwise)
	return lowered
}

// definition lowers a function or a class, after the calls of its decorators.
func (p pythonFile) definition(s *syntax, inClass bool) []*node {
	var decorators []*node
	if inner := s.child("definition"); inner != nil {
		for _, decorator := range s.named() {
			if decorator.kind == "decorator" {
				decorators = append(decorators, p.expr(decorator.firstNamed()))
			}
		}
		s = inner
	}
	name := s.child("name")
	var value *node
	if s.kind == "class_definition" {
		bases := lowerEach(s.child("superclasses").named(), p.expr)
		value = namedNode(opClass, name.source(), s.span, append(bases, p.block(s.child("body"), true))...)
	} else {
		value = namedNode(opFunc, name.source(), s.span, append(p.params(s), p.block(s.child("body"), false))...)
		value.typeName = s.child("return_type").source()
		value.role = pythonRole(value, decorators, inClass)
		decorators = slices.DeleteFunc(decorators, func(decorator *node) bool { return applyOption(decorator, value) })
	}
	return append(decorators, declareNode(s.span, namedNode(opName, name.source(), name.place()), value))
}

func pythonRole(function *node, decorators []*node, inClass bool) role {
	has := func(suffix string) bool {
		return slices.ContainsFunc(decorators, func(d *node) bool { return strings.HasSuffix(d.lastName(), suffix) })
	}
	switch {
	case !inClass || has("staticmethod") || len(function.kids) == 1:
		return roleFunction
	case has("property"):
		return roleProperty
	case function.name == "__init__":
		return roleConstructor
	}
	return roleMethod
}

func (p pythonFile) params(function *syntax) []*node {
	var params []*node
	for _, s := range function.child("parameters").named() {
		name := s
		if s.kind != "identifier" && !strings.HasSuffix(s.kind, "splat_pattern") {
			name = s.firstNamed()
		}
		if name == nil {
			continue
		}
		bare := strings.TrimLeft(name.text, "*")
		param := namedNode(opParam, strings.TrimSuffix(name.text, bare), s.span, namedNode(opName, bare, name.span))
		param.typeName = s.child("type").source()
		if fallback := s.child("value"); fallback != nil {
			param.kids = append(param.kids, p.expr(fallback))
		}
		params = append(params, param)
	}
	return params
}

func (p pythonFile) expr(s *syntax) *node {
	if s == nil {
		return lowerOther(s, nil)
	}
	kids := s.named()
	switch s.kind {
	case "identifier":
		return namedNode(opName, s.text, s.span)
	case "string", "concatenated_string":
		return p.stringLiteral(s)
	case "integer", "float":
		return namedNode(opNumber, s.text, s.span)
	case "true", "false":
		return namedNode(opBool, s.kind, s.span)
	case "none":
		return newNode(opNull, s.span)
	case "attribute":
		return namedNode(opAttr, s.child("attribute").source(), s.span, p.expr(s.child("object")))
	case "call":
		return p.call(s)
	case "keyword_argument":
		return fieldNode(s.child("name").source(), s.child("name").place(), p.expr(s.child("value")))
	case "pair":
		return newNode(opField, s.span, p.expr(s.child("key")), p.expr(s.child("value")))
	case "list_splat", "dictionary_splat", "list_splat_pattern":
		return newNode(opSpread, s.span, p.expr(s.firstNamed()))
	case "list", "tuple", "set", "expression_list", "pattern_list", "tuple_pattern", "list_pattern":
		return newNode(opList, s.span, lowerEach(kids, p.expr)...)
	case "dictionary":
		return objectNode(s.span, lowerEach(kids, p.expr))
	case "list_comprehension", "generator_expression", "set_comprehension", "dictionary_comprehension":
		return p.comprehension(s)
	case "lambda":
		return lambdaNode(s.span, p.params(s), p.expr(s.child("body")))
	case "assignment":
		return p.assignment(s)
	case "named_expression":
		return declareNode(s.span, p.expr(s.child("name")), p.expr(s.child("value")))
	case "augmented_assignment":
		target := p.expr(s.child("left"))
		if s.child("operator").source() == "|=" {
			return methodCallNode(s.span, target, "update", p.expr(s.child("right")))
		}
		return compoundAssign(s.span, s.child("operator").source(), target, p.expr(s.child("right")))
	case "as_pattern":
		if alias := s.child("alias"); alias != nil {
			target := namedNode(opName, alias.text, alias.span)
			return declareNode(s.span, target, namedNode(opOther, "as", s.span, p.expr(kids[0])))
		}
	case "block":
		return p.block(s, false)
	case "dotted_name": // in a pattern, where a bare name captures a value
		if len(kids) == 1 {
			return declareNode(s.span, p.expr(kids[0]), namedNode(opOther, "captured", s.span))
		}
	case "case_clause":
		return maybeNode(namedNode(opOther, "case", s.span), lowerOther(s, p.expr))
	}
	return p.operation(s, kids)
}

func (p pythonFile) operation(s *syntax, kids []*syntax) *node {
	switch operator := s.child("operator").source(); {
	case len(kids) == 1 && (s.kind == "parenthesized_expression" || s.kind == "await"):
		return p.expr(kids[0])
	case len(kids) == 3 && s.kind == "conditional_expression":
		return newNode(opCond, s.span, p.expr(kids[1]), p.expr(kids[0]), p.expr(kids[2]))
	case len(kids) != 2:
	case s.kind == "subscript":
		return newNode(opIndex, s.span, lowerEach(kids, p.expr)...)
	case operator == "+":
		return newNode(opAdd, s.span, lowerEach(kids, p.expr)...)
	case operator == "or":
		return newNode(opOr, s.span, lowerEach(kids, p.expr)...)
	case operator == "%":
		return methodCallNode(s.span, p.expr(kids[0]), "%", p.expr(kids[1]))
	case operator == "|" && (kids[0].kind == "dictionary" || kids[1].kind == "dictionary"):
		return objectNode(s.span, lowerEach(kids, p.expr))
	}
	return lowerOther(s, p.expr)
}

func (p pythonFile) assignment(s *syntax) *node {
	value := p.expr(s.child("right"))
	if s.child("right") == nil {
		value = newNode(opUnset, s.span)
	}
	return declareNode(s.span, p.expr(s.child("left")), castNode(s.child("type").source(), value))
}

func (p pythonFile) call(s *syntax) *node {
	callee := p.expr(s.child("function"))
	call := newNode(opCall, s.span, callee)
	if args := s.child("arguments"); args != nil && args.kind == "argument_list" {
		call.kids = append(call.kids, lowerEach(args.named(), p.expr)...)
	} else {
		call.kids = append(call.kids, p.expr(args))
	}
	if callee.op != opAttr {
		return call
	}
	// The parser of argparse stands for the namespace that it returns.
	switch callee.name {
	case "add_argument":
		name, setting := optionOf(call)
		return newNode(opAssign, s.span, namedNode(opAttr, name, s.span, callee.kids[0]), setting)
	case "parse_args":
		return callee.kids[0]
	case "parse_known_args":
		return newNode(opList, s.span, callee.kids[0])
	}
	return call
}

// comprehension lowers [f(x) for x in items if test] as items.filter(x => test).map(x => f(x)).
func (p pythonFile) comprehension(s *syntax) *node {
	result := p.expr(s.child("body"))
	clauses := s.named()
	var tests []*node
	for _, clause := range slices.Backward(clauses) {
		switch clause.kind {
		case "if_clause":
			tests = append(tests, p.expr(clause.firstNamed()))
		case "for_in_clause":
			if len(tests) > 0 {
				result = newNode(opOther, s.span, append(tests, result)...)
			}
			param := newNode(opParam, clause.span, p.expr(clause.child("left")))
			result = methodCallNode(s.span, p.expr(clause.child("right")), "map",
				lambdaNode(s.span, []*node{param}, result))
			tests = nil
		}
	}
	if len(clauses) > 2 || s.kind == "dictionary_comprehension" {
		return namedNode(opOther, "some", s.span, result)
	}
	return result
}

func (p pythonFile) stringLiteral(s *syntax) *node {
	literals := []*syntax{s}
	if s.kind == "concatenated_string" {
		literals = s.named()
	}
	var parts []*node
	for _, literal := range literals {
		prefix := strings.ToLower(literal.find("string_start").source())
		decode := pythonEscape
		if strings.Contains(prefix, "r") {
			decode = nil
		}
		for _, part := range literal.named() {
			switch part.kind {
			case "string_content":
				pieces := unescape(p.text, part.span, decode)
				for i := 0; i < len(pieces) && strings.Contains(prefix, "f"); i++ {
					pieces[i].Text = strings.ReplaceAll(strings.ReplaceAll(pieces[i].Text, "{{", "{"), "}}", "}")
				}
				parts = append(parts, &node{op: opString, span: part.span, pieces: pieces})
			case "interpolation":
				if len(part.kids) == 1 {
					parts = append(parts, p.expr(part.kids[0]))
				} else {
					parts = append(parts, lowerOther(part, p.expr))
				}
			}
		}
	}
	return templateNode(s.span, parts)
}
