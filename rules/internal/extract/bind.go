package extract

import "strings"

// variable is one declared name.
type variable struct {
	owner       *node // the function or class whose frame holds it; nil for the file
	declared    Span
	hoisted     *node // the declaration, if the name can be used before it
	isReceiver  bool  // self or this
	definitions []definition
}

// definition is a place that gives a variable its value, or changes it.
type definition struct {
	node  *node  // an opAssign, an opParam, an opLoop, or the opCall of a method that changes its receiver
	field string // the only field that it changes, or ""
}

type scope struct {
	parent    *scope
	owner     *node
	isClass   bool
	variables map[string]*variable
}

// index is what the text of a file says about its names, with nothing evaluated.
type index struct {
	language *language
	globals  map[string]*variable
	fields   map[string][]*node // by name: the definitions of attributes and methods, of whatever class
	calls    map[string][]*node // by the last name of what is called
	settings map[string][]*node // by key: the statements that set the environment
	relevant map[*node]bool     // the functions that mention a card, and those that call them
	changers map[*node]bool     // the functions that change a variable from outside them
	bases    []*node            // of all classes
	strings  []*node            // the string literals that are long enough to hold a card

	bodies  []func() // functions are bound last, since they see names that are declared after them
	telling []*node
}

// bind gives each name its variable.
func bind(language *language, body *node) *index {
	x := &index{
		language: language,
		fields:   map[string][]*node{},
		calls:    map[string][]*node{},
		settings: map[string][]*node{},
		relevant: map[*node]bool{},
		changers: map[*node]bool{},
	}
	file := newScope(nil, nil)
	x.bindBody(body, file, true)
	for i := 0; i < len(x.bodies); i++ {
		x.bodies[i]()
	}
	x.globals = file.variables
	x.markRelevant()
	return x
}

func newScope(parent *scope, owner *node) *scope { return &scope{parent: parent, owner: owner} }

func (s *scope) set(name string, v *variable) {
	if s.variables == nil {
		s.variables = map[string]*variable{}
	}
	s.variables[name] = v
}

func (s *scope) declare(name *node) *variable {
	if s.variables[name.name] == nil {
		s.set(name.name, &variable{owner: s.owner, declared: name.span})
	}
	return s.variables[name.name]
}

func (x *index) resolve(name *node, from *scope) *variable {
	for s := from; s != nil; s = s.parent {
		hidden := s.isClass && s != from && !x.language.fieldsAreVariables || name.isField && !s.isClass
		if v := s.variables[name.name]; v != nil && !hidden {
			return v
		}
	}
	return nil
}

func (x *index) blockScope(s *scope) *scope {
	if x.language.scopesByFunction {
		return s
	}
	return newScope(s, s.owner)
}

func (x *index) bindBody(body *node, s *scope, hoistAll bool) {
	for _, statement := range body.kids {
		if x.language.scopesByFunction || !statement.declares || statement.op != opAssign {
			continue
		}
		if statement.kids[0].op == opName && (hoistAll || statement.kids[1].op == opFunc) {
			s.declare(statement.kids[0]).hoisted = statement
		}
	}
	for _, statement := range body.kids {
		statement.parent = body
		x.bind(statement, s)
	}
}

func (x *index) bind(n *node, s *scope) {
	for _, kid := range n.kids {
		kid.parent = n
	}
	if isTelling(n) {
		x.telling = append(x.telling, n)
	}
	switch n.op {
	case opName:
		n.variable = x.resolve(n, s)
		if imported := n.imported(); imported != nil && isTelling(imported) { // under another name
			x.telling = append(x.telling, n)
		}
	case opString:
		if n.span.End-n.span.Start > minCardText {
			x.strings = append(x.strings, n)
		}
	case opGlobal:
		x.bindGlobal(n, s)
	case opBlock:
		x.bindBody(n, x.blockScope(s), false)
	case opAssign:
		x.bind(n.kids[1], s)
		for n.leavesBlock && s.parent != nil && s.parent.owner == s.owner {
			s = s.parent
		}
		x.bindTarget(n.kids[0], n, s)
	case opLoop:
		inner := x.blockScope(s)
		x.bind(n.kids[1], s)
		x.bindTarget(n.kids[0], n, inner)
		x.bind(n.kids[2], inner)
	case opFunc:
		x.bodies = append(x.bodies, func() { x.bindFunction(n, s) })
	case opClass:
		x.bindAll(n.allButLast(), s)
		x.bases = append(x.bases, n.allButLast()...)
		x.bindBody(n.last(), &scope{parent: s, owner: n, isClass: true}, x.language.fieldsAreVariables)
	case opCall, opNew:
		x.bindAll(n.kids, s)
		x.noteCall(n)
	default:
		x.bindAll(n.kids, s)
	}
}

func (x *index) bindAll(nodes []*node, s *scope) {
	for _, n := range nodes {
		x.bind(n, s)
	}
}

func (x *index) bindGlobal(n *node, s *scope) {
	v := x.resolve(n, s.parent)
	if v == nil {
		file := s
		for file.parent != nil {
			file = file.parent
		}
		v = file.declare(n)
	}
	s.set(n.name, v)
}

func (x *index) bindFunction(function *node, outer *scope) {
	s := newScope(outer, function)
	for i, param := range function.allButLast() {
		for _, kid := range param.kids {
			kid.parent = param
		}
		if isTelling(param) {
			x.telling = append(x.telling, param)
		}
		x.bindAll(param.kids[1:], s)
		x.bindTarget(param.kids[0], param, s)
		if v := param.kids[0].variable; v != nil && i == 0 && function.role != roleFunction {
			v.isReceiver = true
		}
	}
	x.bindBody(function.last(), s, false)
}

// bindTarget binds what a statement assigns to, and notes the statement as its definition.
func (x *index) bindTarget(target, statement *node, s *scope) {
	switch target.op {
	case opName:
		target.variable = x.resolve(target, s)
		if statement.declares || statement.op == opParam || target.variable == nil {
			target.variable = s.declare(target)
		}
		target.variable.definitions = append(target.variable.definitions, definition{node: statement})
		if name := bareName(target.name); s.isClass || name != target.name {
			x.fields[name] = append(x.fields[name], statement)
		}
	case opList, opObject, opSpread, opField, opOr:
		for i, kid := range target.kids {
			kid.parent = target
			if target.op == opField && i == 0 || target.op == opOr && i == 1 {
				x.bind(kid, s)
			} else {
				x.bindTarget(kid, statement, s)
			}
		}
	default:
		x.bind(target, s)
		if !x.noteSetting(statement) {
			x.noteChange(target, statement)
		}
	}
}

// noteChange notes a statement that changes place, which is a variable or something inside one.
func (x *index) noteChange(place, statement *node) {
	field := ""
	for place = place.uncast(); place.op == opAttr || place.op == opIndex; place = place.kids[0].uncast() {
		field = place.lastName()
	}
	switch v := place.variable; {
	case v == nil:
	case v.isReceiver:
		x.fields[field] = append(x.fields[field], statement)
	default:
		v.definitions = append(v.definitions, definition{statement, field})
		if function := statement.function(); function != v.owner {
			x.changers[function] = true
		}
	}
}

func (x *index) noteCall(call *node) {
	callee := call.kids[0]
	name := callee.lastName()
	x.calls[name] = append(x.calls[name], call)
	if callee.op != opAttr {
		return
	}
	if !x.noteSetting(call) && changesReceiver(name) {
		x.noteChange(callee.kids[0], call)
	}
	if callback := call.last(); callback.op == opName && (name == "map" || name == "forEach") {
		x.calls[callback.name] = append(x.calls[callback.name], call)
	}
}

// callsOf returns the calls that may reach a function.
func (x *index) callsOf(function *node) []*node {
	name := function.name
	if function.role == roleConstructor {
		for class := function; class != nil; class = class.parent {
			if class.op == opClass {
				name = class.name
				break
			}
		}
	}
	if name == "" {
		return nil
	}
	return x.calls[name]
}

func (x *index) markRelevant() {
	queue := x.telling
	followed := map[string]bool{}
	for len(queue) > 0 {
		function := queue[0]
		queue = queue[1:]
		if function.op != opFunc {
			function = function.function()
		}
		for ; function != nil && !x.relevant[function]; function = function.function() {
			x.relevant[function] = true
			if !followed[function.name] || function.role == roleConstructor {
				followed[function.name] = true
				queue = append(queue, x.callsOf(function)...)
			}
		}
	}
}

// isTelling reports whether a node may make a card or a skill.
func isTelling(n *node) bool {
	switch n.op {
	case opCast, opFunc:
		return containsAny(n.typeName, "AgentCard", "AgentSkill")
	case opParam:
		return strings.Contains(n.typeName, "AgentCard")
	case opSpread:
		return isAgentCardName(n.kids[0])
	case opField:
		return isTellingKey(n.kids[0].text()) && (len(n.parent.kids) > maxOptions || n.parent.op == opNew ||
			n.parent.keyword("name") != nil || n.parent.keyword("description") != nil ||
			n.parent.kids[0].op == opSpread)
	case opString: // card.put("skills", skills)
		return n.parent.op == opCall && n != n.parent.last() && len(n.pieces) == 1 && isTellingKey(n.text())
	case opAssign:
		return n.kids[0].op != opName && isTellingKey(n.kids[0].lastName())
	case opName, opAttr, opImport:
		name := bareName(n.name)
		model := modelOf(name)
		return model == "AgentCard" || model == "AgentSkill" || name == "model_copy" ||
			containsAny(name, "Card", "_card") && isCardHelper(name)
	}
	return false
}

func isTellingKey(key string) bool {
	switch fieldName(key) {
	case "skills", "capabilities", "supportedInterfaces", "protocolVersion", "defaultInputModes", "tags":
		return true
	}
	return false
}

func isAgentCardName(n *node) bool { return strings.HasSuffix(fold(n.lastName()), "agentcard") }

// imported returns the opImport that a name stands for, or nil.
func (n *node) imported() *node {
	if n.variable == nil || len(n.variable.definitions) != 1 {
		return nil
	}
	if statement := n.variable.definitions[0].node; statement.kids[0].op == opName && statement.last().op == opImport {
		return statement.last()
	}
	return nil
}
