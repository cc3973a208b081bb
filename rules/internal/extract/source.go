package extract

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

const (
	maxSource      = 4096     // bytes that Source spells out
	maxSourceTotal = 64 << 20 // bytes that all calls of Source print for one file
	maxTraceWork   = 2_000_000
)

// origin is the code that gives a Value.
type origin struct {
	file    *originFile
	exprs   []*node // the expressions and statements that set it; the last one is shown
	causes  []*node // what made it open
	related []*node // what else decides it
}

type originFile struct {
	*index
	digest  func() string // of the whole file
	printed atomic.Int64
}

func newOriginFile(names *index, text string) *originFile {
	digest := func() string { return fmt.Sprintf("file sha256:%x", sha256.Sum256([]byte(text))) }
	return &originFile{index: names, digest: sync.OnceValue(digest)}
}

// Expr returns the expression that gives the value, on one short line; for an open list or object, what opens it.
// It may hold a credential.
func (v *Value) Expr() string {
	nodes := v.origin.exprs
	if v.Open {
		nodes = v.origin.causes
	}
	if len(nodes) == 0 {
		return "…"
	}
	shown := nodes[len(nodes)-1]
	if shown.op == opAssign && !v.Open {
		shown = shown.kids[1]
	}
	return shortForm(shown)
}

// Source returns the code that gives the value, with the definitions in the same file that it uses.
// Formatting, comments and quotes do not change it. It may hold a credential.
//
// Pins record it, so a release must not change it for the same code.
func (v *Value) Source() string {
	file := v.origin.file
	if file == nil {
		return ""
	}
	if file.printed.Load() > maxSourceTotal {
		return file.digest()
	}
	used := file.trace(v.origin.nodes())
	file.printed.Add(int64(used.work))
	if used.work > maxTraceWork {
		return file.digest()
	}
	var out printer
	for i, n := range used.nodes {
		if i > 0 {
			out.write("\n")
		}
		out.print(n)
	}
	source := out.text.String()
	file.printed.Add(int64(len(source)))
	if len(source) <= maxSource {
		return source
	}
	return fmt.Sprintf("%s… sha256:%x", strings.ToValidUTF8(source[:maxSource], ""), sha256.Sum256([]byte(source)))
}

func (o origin) nodes() []*node { return slices.Concat(o.exprs, o.causes, o.related) }

// trace is the code on which some expressions depend, by the text of the file alone.
type trace struct {
	*index
	nodes []*node
	names map[string]bool // of the variables and fields in it
	added map[*node]bool
	used  map[use]bool
	work  int
}

// use is a variable of which one field, or all, is read. With no variable it is a field of any instance.
type use struct {
	variable *variable
	field    string
}

func (x *index) trace(roots []*node) *trace {
	t := &trace{index: x, names: map[string]bool{}, added: map[*node]bool{}, used: map[use]bool{}}
	for _, root := range roots {
		if !t.covers(root) {
			t.add(root, root.op == opAssign || root.parent != nil && root.parent.op == opBlock)
		}
	}
	for i := 0; i < len(t.nodes) && t.work <= maxTraceWork; i++ {
		t.follow(t.nodes[i], t.nodes[i])
	}
	return t
}

func (t *trace) covers(n *node) bool {
	for ; n != nil; n = n.parent {
		if t.added[n] {
			return true
		}
	}
	return false
}

// add adds a node and, if asked, the conditions under which it runs.
func (t *trace) add(n *node, withGuards bool) {
	t.work++
	if t.added[n] || t.work > maxTraceWork {
		return
	}
	t.added[n] = true
	t.nodes = append(t.nodes, n)
	for inner := n; withGuards && inner.parent != nil && inner.parent.op != opFunc; inner = inner.parent {
		t.work += 1 + len(inner.parent.kids)/1024
		switch outer := inner.parent; outer.op {
		case opIf:
			t.nodes = append(t.nodes, namedNode(opOther, fmt.Sprint("if", slices.Index(outer.kids, inner)),
				outer.kids[0].span, outer.kids[0]))
		case opLoop:
			t.nodes = append(t.nodes, namedNode(opOther, "for", outer.kids[1].span, outer.kids[1]))
		}
	}
}

// follow adds the definitions of the names in n, which is part of whole.
func (t *trace) follow(n, whole *node) {
	t.work++
	t.useSetting(n)
	switch {
	case n.op == opAssign && n.kids[0].op != opIndex:
		t.follow(n.kids[1], whole)
	case n.op == opName:
		t.useName(n, "", whole)
	case (n.op == opAttr || n.op == opIndex) && n.kids[0].op == opName && n.lastName() != "":
		t.useName(n.kids[0], n.lastName(), whole)
	case n.op == opAttr && classOf(n.kids[0]) != nil:
		t.use(use{field: n.name})
		for _, arg := range n.kids[0].kids[1:] {
			t.follow(arg, whole)
		}
	case n.op == opAssign:
		t.follow(n.kids[0].kids[1], whole)
		t.follow(n.kids[1], whole)
	case n == whole && n.op == opCall && n.parent != nil && n.parent.op == opBlock && n.kids[0].op == opAttr:
		for _, arg := range n.kids[1:] { // the receiver is what it changes
			t.follow(arg, whole)
		}
	default:
		for _, kid := range n.kids {
			t.follow(kid, whole)
		}
	}
}

func (t *trace) useName(name *node, field string, whole *node) {
	v := name.variable
	if v == nil || v.owner != nil && t.isInside(v.owner, whole) && !v.isReceiver {
		return
	}
	t.names[bareName(name.name)] = true
	if v.isReceiver {
		t.use(use{field: field})
	} else {
		t.use(use{v, field})
	}
}

func (t *trace) isInside(inner, whole *node) bool {
	for ; inner != nil; inner = inner.parent {
		if inner == whole {
			return true
		}
	}
	return false
}

func (t *trace) use(u use) {
	if t.used[u] {
		return
	}
	t.used[u] = true
	if u.variable == nil {
		t.names[u.field] = true
		for _, statement := range t.fields[u.field] {
			t.add(statement, true)
		}
		return
	}
	t.work += len(u.variable.definitions)
	if t.work > maxTraceWork {
		return
	}
	for _, defined := range u.variable.definitions {
		statement := defined.node
		switch {
		case u.field != "" && defined.field != "" && fold(defined.field) != fold(u.field):
		case statement.op == opParam:
			t.addParam(statement, u.field)
		case statement.op == opLoop:
			t.add(statement.kids[1], false)
		case statement.op == opAssign && statement.kids[0].op == opName && t.addPart(statement.kids[1], u.field):
			if len(u.variable.definitions) > 1 {
				t.add(statement.kids[0], true)
			}
		default:
			t.add(statement, len(u.variable.definitions) > 1)
		}
	}
}

// classOf returns the class of this file that an expression makes an instance of, or nil.
func classOf(n *node) *node {
	if n.op != opCall && n.op != opNew || n.kids[0].variable == nil {
		return nil
	}
	if defined := n.kids[0].variable.definitions; len(defined) == 1 && defined[0].node.last().op == opClass {
		return defined[0].node.last()
	}
	return nil
}

// addPart adds only what gives one field of a value, and reports whether it could tell that part.
func (t *trace) addPart(value *node, field string) bool {
	value = value.uncast()
	if field == "" {
		return false
	}
	switch value.op {
	case opClass:
		t.use(use{field: field})
		return true
	case opName:
		t.useName(value, field, value)
		return value.variable != nil
	case opCall, opNew, opObject:
	default:
		return false
	}
	if value.op != opObject {
		t.use(use{field: field})
		if classOf(value) != nil {
			for _, arg := range value.kids[1:] {
				t.add(arg, false)
			}
			return true
		}
		if callee := value.kids[0]; callee.variable != nil && callee.imported() == nil {
			return false
		}
	}
	t.work += len(value.kids)
	part := value.keyword(field)
	if part == nil || slices.ContainsFunc(value.kids, func(kid *node) bool { return kid.op == opSpread }) {
		return false
	}
	t.add(part.parent, false)
	return true
}

// addParam adds a parameter's default, and what the calls in this file give it.
func (t *trace) addParam(param *node, field string) {
	t.add(param, false)
	if field != "" {
		t.use(use{field: field})
	}
	function := param.parent
	if call := function.parent; call.op == opCall && call.kids[0].op == opAttr && call.kids[0] != function {
		t.add(call.kids[0].kids[0], false) // items.map(item => ...)
	}
	position := slices.Index(function.kids, param)
	if function.role == roleFunction {
		position++
	}
	calls := t.callsOf(function)
	if function.role == roleConstructor { // those of subclasses
		calls = slices.Concat(calls, t.calls["__init__"], t.calls["constructor"])
	}
	for _, call := range calls {
		t.work += len(call.kids)
		if t.work > maxTraceWork {
			return
		}
		arg := call.keyword(param.kids[0].name)
		if arg == nil && position < len(call.kids) && call.kids[position].op != opField {
			arg = call.kids[position]
		}
		switch {
		case param.name != "" || call.kids[0].lastName() == "map" || call.kids[0].lastName() == "forEach" ||
			slices.ContainsFunc(call.kids, func(kid *node) bool { return kid.op == opSpread }):
			t.add(call, false)
		case arg != nil && position > 0 && !t.addPart(arg, field):
			t.add(arg, false)
		}
	}
}
