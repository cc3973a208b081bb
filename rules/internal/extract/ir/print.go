package ir

import (
	"strconv"
	"strings"
)

const (
	// MaxShort is the most bytes that Short spells out.
	MaxShort       = 60
	maxShortString = 24
)

// Short returns an expression on one short line, in one notation whatever its language and layout.
// It leaves out long strings, since a credential that is cut, or out of its place, could not be masked.
func Short(n *Node) string {
	var out printer
	out.print(n)
	return out.text.String()
}

type printer struct {
	text strings.Builder
	full bool
}

func (p *printer) write(parts ...string) {
	for _, part := range parts {
		if p.full {
			return
		}
		if p.full = p.text.Len()+len(part) > MaxShort; p.full {
			part = "…"
		}
		p.text.WriteString(part)
	}
}

func (p *printer) list(opener string, nodes []*Node, separator, closer string) {
	p.write(opener)
	for i := 0; i < len(nodes) && !p.full; i++ {
		if i > 0 {
			p.write(separator)
		}
		p.print(nodes[i])
	}
	p.write(closer)
}

func (p *printer) quoted(text string) {
	if len(text) > maxShortString || strings.Contains(text, "@") {
		text = "…"
	}
	p.write(strconv.Quote(text))
}

// operand prints a node, in brackets if it has an operator.
func (p *printer) operand(n *Node) {
	switch n.Uncast().Op {
	case Operator, Or, Else, And, Cond, Assign, Concat:
		p.list("(", []*Node{n}, "", ")")
	default:
		p.print(n)
	}
}

func (p *printer) operands(n *Node, separators ...string) {
	for i, kid := range n.Kids {
		p.write(separators[min(i, len(separators)-1)])
		p.operand(kid)
	}
}

func (p *printer) print(n *Node) {
	if p.full {
		return
	}
	switch n.Op {
	case String:
		p.quoted(n.Text())
	case Name, Number, Bool, Primitive:
		p.write(strings.TrimSuffix(n.Name, "()"))
	case Null:
		p.write("null")
	case Undefined, Unset:
		p.write("undefined")
	case This, Super:
		p.write("this")
	case Import:
		p.write("import ", strings.TrimSuffix(n.Name+"."+n.Member, "."))
	case Attr:
		p.operand(n.Kids[0])
		p.write(".", n.Name)
	case Index:
		p.operand(n.Kids[0])
		p.list("[", n.Kids[1:], "", "]")
	case Call, New:
		p.operand(n.Kids[0])
		p.list("(", n.Kids[1:], ", ", ")")
	case List, Results:
		p.list("[", n.Kids, ", ", "]")
	case Object:
		p.list("{", n.Kids, ", ", "}")
	case Field:
		p.field(n)
	case Spread:
		p.operands(n, "...")
	case Cast, Address, Deref, Return, Yield, Param:
		p.print(n.Kids[0])
	case Setting:
		p.write(n.Name)
		p.operands(n, " or ")
	case Concat:
		p.sum(n)
	case Operator:
		switch {
		case n.Name == "+":
			p.sum(n)
		case len(n.Kids) == 1:
			p.operands(n, n.Name)
		default:
			p.operands(n, "", " "+n.Name+" ")
		}
	case Or, Else:
		p.operands(n, "", " or ")
	case And:
		p.operands(n, "", " and ")
	case Cond:
		p.operands(n, "", " ? ", " : ")
	case Assign:
		p.list("", n.Kids, " = ", "")
	case Other:
		if len(n.Kids) == 0 {
			p.write(n.Name)
		} else {
			p.list(n.Name+"(", n.Kids, " ", ")")
		}
	case Func:
		p.write("func")
	default:
		p.write("…")
	}
}

func (p *printer) field(n *Node) {
	if name := n.Kids[0].Text(); name != "" && !strings.ContainsFunc(name, func(r rune) bool { return !IsNameRune(r) }) {
		p.write(name)
	} else {
		p.list("[", n.Kids[:1], "", "]")
	}
	if n.Parent != nil && n.Parent.Op == Call {
		p.write("=")
	} else {
		p.write(": ")
	}
	p.print(n.Kids[1])
}

// sum prints a concatenation, however its literal text is split over lines.
func (p *printer) sum(n *Node) {
	var literal strings.Builder
	separator := ""
	flush := func() {
		if literal.Len() > 0 {
			p.write(separator)
			p.quoted(literal.String())
			literal.Reset()
			separator = " + "
		}
	}
	n.Walk(func(part *Node) bool {
		switch {
		case p.full:
		case part.Op == Concat || part.Op == Operator && part.Name == "+":
			return true
		case part.Op == String:
			literal.WriteString(part.Text())
		default:
			flush()
			p.write(separator)
			p.operand(part)
			separator = " + "
		}
		return false
	})
	flush()
}

// Shape returns all the code of a file, with its names, and without its layout and comments.
func (f *File) Shape() string {
	var text strings.Builder
	f.Body.Walk(func(n *Node) bool {
		text.WriteString(strconv.Itoa(int(n.Op)) + strconv.Quote(n.Name+n.Member+n.Text()) + strconv.Itoa(len(n.Kids)))
		for _, annotation := range n.Annotations {
			text.WriteString(strings.Join(Words(annotation.Span.Text()), " "))
		}
		if n.Doc != nil {
			text.WriteString(strconv.Quote(n.Doc.Text()))
		}
		return true
	})
	for _, line := range f.Broken {
		text.WriteString(line.Text())
	}
	return text.String()
}
