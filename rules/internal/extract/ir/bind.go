package ir

// Variable is one declared name.
type Variable struct {
	Owner   *Node // the Func or Class whose frame holds it; nil for the file
	Hoisted *Node // the declaration, if the name can be used before it
	Import  *Node // the expression that it stands for, if its only assignment is an import
	IsUsed  bool

	assignments int
}

type scope struct {
	parent    *scope
	owner     *Node
	isClass   bool
	variables map[string]*Variable
}

type binder struct {
	*Language
	bodies []func() // functions are bound last, since they see names that are declared after them
}

// Bind gives each node its parent, and each name its variable.
func Bind(file *File) {
	b := &binder{Language: file.Language}
	top := &scope{}
	b.body(file.Body, top, true)
	for i := 0; i < len(b.bodies); i++ {
		b.bodies[i]()
	}
	file.Globals = top.variables
}

func (s *scope) set(name string, v *Variable) {
	if s.variables == nil {
		s.variables = map[string]*Variable{}
	}
	s.variables[name] = v
}

func (s *scope) declare(name string) *Variable {
	if s.variables[name] == nil {
		s.set(name, &Variable{Owner: s.owner})
	}
	return s.variables[name]
}

func (b *binder) resolve(name string, from *scope) *Variable {
	for s := from; s != nil; s = s.parent {
		isHidden := s.isClass && s != from && !b.FieldsAreVariables
		if v := s.variables[name]; v != nil && !isHidden {
			return v
		}
	}
	return nil
}

func (b *binder) blockScope(s *scope) *scope {
	if b.ScopesByFunction {
		return s
	}
	return &scope{parent: s, owner: s.owner}
}

func (b *binder) body(body *Node, s *scope, hoistAll bool) {
	for _, statement := range body.Kids {
		if b.ScopesByFunction || !statement.Declares || statement.Op != Assign || statement.Kids[0].Op != Name {
			continue
		}
		if hoistAll || statement.Kids[1].Op == Func {
			if v := s.declare(statement.Kids[0].Name); v.Hoisted == nil {
				v.Hoisted = statement
			}
		}
	}
	for _, statement := range body.Kids {
		statement.Parent = body
		b.bind(statement, s)
	}
}

func (b *binder) bind(n *Node, s *scope) {
	for _, kid := range n.Kids {
		kid.Parent = n
	}
	b.all(n.Annotations, s)
	switch n.Op {
	case Name:
		if n.Variable = b.resolve(n.Name, s); n.Variable != nil {
			n.Variable.IsUsed = true
		}
	case Yield:
		if function := n.Enclosing(Func); function != nil {
			function.Yields = true
		}
		b.all(n.Kids, s)
	case Global:
		b.global(n.Name, s)
	case Block:
		b.body(n, b.blockScope(s), false)
	case Assign:
		b.bind(n.Kids[1], s)
		for n.LeavesBlock && s.parent != nil && s.parent.owner == s.owner {
			s = s.parent
		}
		b.target(n.Kids[0], n, s)
	case Loop:
		inner := b.blockScope(s)
		b.bind(n.Kids[1], s)
		b.target(n.Kids[0], n, inner)
		b.bind(n.Kids[2], inner)
	case Func:
		if n.Parent.Op == Call && n == n.Parent.Kids[0] { // it runs at once, so it sees what its place sees
			b.function(n, &scope{parent: s.parent, owner: s.owner, variables: s.variables})
		} else {
			b.bodies = append(b.bodies, func() { b.function(n, s) })
		}
	case Class:
		b.all(n.AllButLast(), s)
		b.body(n.Last(), &scope{parent: s, owner: n, isClass: true}, b.FieldsAreVariables)
	default:
		b.all(n.Kids, s)
	}
}

func (b *binder) all(nodes []*Node, s *scope) {
	for _, n := range nodes {
		b.bind(n, s)
	}
}

func (b *binder) global(name string, s *scope) {
	v := b.resolve(name, s.parent)
	if v == nil {
		file := s
		for file.parent != nil {
			file = file.parent
		}
		v = file.declare(name)
	}
	s.set(name, v)
}

func (b *binder) function(function *Node, outer *scope) {
	s := &scope{parent: outer, owner: function}
	for _, param := range function.AllButLast() {
		for _, kid := range param.Kids {
			kid.Parent = param
		}
		b.all(param.Annotations, outer)
		b.all(param.Kids[1:], s)
		b.target(param.Kids[0], param, s)
	}
	function.Yields = false // a yield in a default is not its own
	b.body(function.Last(), s, false)
}

// target binds what a statement assigns to.
func (b *binder) target(target, statement *Node, s *scope) {
	switch target.Op {
	case Name:
		v := b.resolve(target.Name, s)
		if statement.Declares || statement.Op == Param {
			v = s.declare(target.Name)
		}
		if target.Variable = v; v == nil {
			return
		}
		v.assignments++
		v.Import = nil
		if v.assignments == 1 && target.Parent.Op == Assign && statement.Kids[1].IsImport() {
			v.Import = statement.Kids[1]
		}
	case List, Results, Object, Spread, Field, Else:
		for i, kid := range target.Kids {
			kid.Parent = target
			if target.Op == Field && i == 0 || target.Op == Else && i == 1 {
				b.bind(kid, s)
			} else {
				b.target(kid, statement, s)
			}
		}
	default:
		b.bind(target, s)
	}
}

// IsImport reports whether an expression is an Import, or a member of one.
func (n *Node) IsImport() bool { return n.Op == Import || n.Op == Attr && n.Kids[0].IsImport() }

// Imported returns the Import that a name stands for, or nil.
func (n *Node) Imported() *Node {
	if n.Variable == nil || n.Variable.Import == nil || n.Variable.Import.Op != Import {
		return nil
	}
	return n.Variable.Import
}
