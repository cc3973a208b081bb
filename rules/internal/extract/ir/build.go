package ir

import (
	"slices"
	"strings"
)

// Make returns a node with no name.
func Make(op Op, span Span, kids ...*Node) *Node { return &Node{Op: op, Span: span, Kids: kids} }

// Named returns a node with a name.
func Named(op Op, name string, span Span, kids ...*Node) *Node {
	return &Node{Op: op, Name: name, Span: span, Kids: kids}
}

// Literal returns a string.
func Literal(text string, span Span) *Node {
	return &Node{Op: String, Span: span, Pieces: []Piece{{Text: text, Span: span}}}
}

// Keyed returns a field whose key is written out.
func Keyed(key string, keySpan Span, value *Node) *Node {
	return Make(Field, keySpan.Part(keySpan.Start, max(keySpan.End, value.Span.End)), Literal(key, keySpan), value)
}

// Declare returns an assignment that makes its variables.
func Declare(span Span, target, value *Node) *Node {
	return &Node{Op: Assign, Declares: true, Span: span, Kids: []*Node{target, value}}
}

// DeclareName declares one variable.
func DeclareName(name string, span Span, value *Node) *Node {
	return Declare(span, Named(Name, name, span), value)
}

// Imported returns a module, or with a member one of its names.
func Imported(module, member string, span Span) *Node {
	return &Node{Op: Import, Name: module, Member: member, Span: span}
}

// Typed returns a value with its declared type, if it has one.
func Typed(typeName string, value *Node) *Node {
	if typeName == "" {
		return value
	}
	return &Node{Op: Cast, TypeName: typeName, Span: value.Span, Kids: []*Node{value}}
}

// Invoke calls a value.
func Invoke(span Span, callee *Node, args ...*Node) *Node {
	return Make(Call, span, append([]*Node{callee}, args...)...)
}

// InvokePrimitive calls one of the evaluator's own functions.
func InvokePrimitive(name string, span Span, args ...*Node) *Node {
	return Invoke(span, Named(Primitive, name, span), args...)
}

// Lambda is a function that returns one expression.
func Lambda(span Span, params []*Node, result *Node) *Node {
	return Make(Func, span, append(params, Make(Block, span, Make(Return, span, result)))...)
}

// Immediately is the value that some statements return or yield.
func Immediately(span Span, statements ...*Node) *Node {
	return Invoke(span, Make(Func, span, Make(Block, span, statements...)))
}

// When is a statement that runs if a condition holds.
func When(condition, statement *Node) *Node {
	return Make(If, statement.Span, condition, statement, Make(Block, statement.Span))
}

// Collect is an object literal. A part that is not a field is spread into it.
func Collect(span Span, parts []*Node) *Node {
	for i, part := range parts {
		if part.Op != Field && part.Op != Spread {
			parts[i] = Make(Spread, part.Span, part)
		}
	}
	return Make(Object, span, parts...)
}

// Template joins the parts of a string literal. One with no expression in it is a plain string.
func Template(span Span, parts []*Node) *Node {
	literal := Make(String, span)
	for _, part := range parts {
		if part.Op != String {
			return Make(Concat, span, parts...)
		}
		literal.Pieces = append(literal.Pieces, part.Pieces...)
	}
	return literal
}

// Binary applies an operator, as the languages of the C family spell it.
func Binary(operator string, span Span, a, b *Node) *Node {
	switch operator {
	case "||":
		return Make(Or, span, a, b)
	case "??":
		return Make(Else, span, a, b)
	case "&&":
		return Make(And, span, a, b)
	}
	return Named(Operator, operator, span, a, b)
}

// Update is `target += value` and its like. The operator comes without its "=".
func Update(operator string, span Span, target, value *Node) *Node {
	return Make(Assign, span, target, Binary(operator, span, Again(target), value))
}

// Again returns a second use of an expression, since a node has one parent. A call is not repeated.
func Again(n *Node) *Node {
	const maxDepth = 8 // each level of a[a[…] += 1] += 1 would double the tree
	return again(n, maxDepth)
}

func again(n *Node, depth int) *Node {
	switch n.Op {
	case Name, This, String, Number, Attr, Index, Deref, Other:
		if depth > 0 {
			copied := *n
			copied.Kids = make([]*Node, len(n.Kids))
			for i, kid := range n.Kids {
				copied.Kids[i] = again(kid, depth-1)
			}
			return &copied
		}
	}
	return Named(Other, n.Span.Text(), n.Span)
}

// Subject is the variable that holds what a switch compares.
func Subject(span Span) *Node { return Named(Name, "$subject", span) }

// MatchesAny is the condition of a case with some labels. With none, it is that of the default.
func MatchesAny(span Span, labels []*Node) *Node {
	condition := Make(Undefined, span)
	for i, label := range labels {
		test := Binary("==", label.Span, Subject(label.Span), label)
		if i > 0 {
			test = Make(Or, span, condition, test)
		}
		condition = test
	}
	return condition
}

// SwitchOn is a switch whose cases compare the Subject.
func SwitchOn(span Span, subject *Node, cases []*Node) *Node {
	return Make(Block, span, Declare(subject.Span, Subject(subject.Span), subject), Make(Switch, span, cases...))
}

// Label names the loop that a statement is, or ends with.
func Label(name string, statement *Node) *Node {
	loop := statement
	for loop.Op == Block && len(loop.Kids) > 0 {
		loop = loop.Last()
	}
	if loop.Op == Loop || loop.Op == While || loop.Op == Switch {
		loop.Name = name
	}
	return statement
}

// Exported returns the name under which a file declares what it exports by another name, or from another file.
func Exported(name string) string { return "export " + name }

// Count returns ++target, or target++ if the span starts with the target. The operator is "+" or "-".
func Count(operator string, span Span, target *Node) *Node {
	update := Update(operator, span, target, Named(Number, "1", span))
	if target.Span.Start > span.Start {
		return update
	}
	return Binary("-", span, update, Named(Number, strings.TrimPrefix(operator, "+")+"1", span))
}

// Handler marks a block with the names of the types that it catches.
func Handler(block *Node, types ...*Node) *Node {
	var names []string
	Make(List, block.Span, types...).Walk(func(n *Node) bool {
		if n.Op == Name || n.Op == Attr {
			names = append(names, n.Name)
		}
		return true
	})
	slices.Sort(names)
	if !slices.ContainsFunc(names, func(name string) bool { return Listed(name, "Exception BaseException Throwable") }) {
		block.Name = strings.Join(names, " ")
	}
	return block
}
