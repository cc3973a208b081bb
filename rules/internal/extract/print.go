package extract

import (
	"strconv"
	"strings"
)

const (
	maxShortForm   = 60
	maxShortString = 24
)

// printer writes nodes in one notation, whatever their language, formatting, comments and quotes.
type printer struct {
	text  strings.Builder
	short bool // stop at maxShortForm, and leave out long strings
	full  bool
}

func shortForm(n *node) string {
	out := printer{short: true}
	out.print(n)
	return out.text.String()
}

func (p *printer) write(parts ...string) {
	for _, part := range parts {
		if p.short && !p.full && p.text.Len()+len(part) > maxShortForm {
			p.full = true
			p.text.WriteString("…")
		}
		if !p.full {
			p.text.WriteString(part)
		}
	}
}

func (p *printer) list(opener string, nodes []*node, separator, closer string) {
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
	if p.short && (len(text) > maxShortString || strings.Contains(text, "@")) {
		text = "…" // a credential that is cut, or out of its place, could not be masked
	}
	p.write(strconv.Quote(text))
}

// operand prints a node, in brackets if it has an operator.
func (p *printer) operand(n *node) {
	switch n.uncast().op {
	case opAdd, opOr, opCond, opAssign, opConcat:
		p.list("(", []*node{n}, "", ")")
	default:
		p.print(n)
	}
}

func (p *printer) print(n *node) {
	if p.full {
		return
	}
	switch n.op {
	case opString:
		p.quoted(n.text())
	case opNumber, opBool:
		p.write(n.name)
	case opName:
		name, _, _ := strings.Cut(n.name, "(")
		p.write(name)
	case opNull:
		p.write("null")
	case opUndefined, opUnset:
		p.write("undefined")
	case opImport:
		p.write("import ", n.name)
	case opAttr:
		p.operand(n.kids[0])
		p.write(".", n.name)
	case opIndex:
		p.operand(n.kids[0])
		p.list("[", n.kids[1:], "", "]")
	case opCall, opNew:
		p.operand(n.kids[0])
		p.list("(", n.kids[1:], ", ", ")")
	case opList:
		p.list("[", n.kids, ", ", "]")
	case opObject:
		p.list("{", n.kids, ", ", "}")
	case opField:
		p.field(n)
	case opSpread:
		p.write("...")
		p.operand(n.kids[0])
	case opConcat, opAdd:
		p.sum(n)
	case opOr, opCond:
		p.choice(n)
	case opCast, opAddress, opDeref:
		p.print(n.kids[0])
	case opSetting:
		p.write(n.name)
		if len(n.kids) > 0 {
			p.list(" or ", n.kids, "", "")
		}
	default:
		p.statement(n)
	}
}

func (p *printer) field(n *node) {
	key := n.kids[0]
	if name := key.text(); name != "" && !strings.ContainsFunc(name, func(r rune) bool { return !isNameRune(r) }) {
		p.write(name)
	} else {
		p.list("[", n.kids[:1], "", "]")
	}
	if n.parent != nil && n.parent.op == opCall {
		p.write("=")
	} else {
		p.write(": ")
	}
	p.print(n.kids[1])
}

func (p *printer) choice(n *node) {
	separators := []string{"", " or "}
	if n.op == opCond {
		separators = []string{"", " ? ", " : "}
	}
	for i, kid := range n.kids {
		p.write(separators[i])
		p.operand(kid)
	}
}

// sum prints a concatenation, however its literal text is split over lines.
func (p *printer) sum(n *node) {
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
	n.walk(func(part *node) bool {
		switch {
		case p.full:
		case part.op == opAdd || part.op == opConcat:
			return true
		case part.op == opString:
			literal.WriteString(part.text())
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

func (p *printer) statement(n *node) {
	switch n.op {
	case opAssign:
		p.list("", n.kids, " = ", "")
	case opParam:
		p.list(n.name, n.kids, " = ", "")
	case opFunc:
		p.list("func(", n.allButLast(), ", ", ") ")
		p.print(n.last())
	case opClass:
		p.list("class(", n.allButLast(), ", ", ") ")
		p.print(n.last())
	case opBlock:
		p.list("{", n.kids, "; ", "}")
	case opIf:
		p.list("if(", n.kids, ", ", ")")
	case opLoop:
		p.list("for(", n.kids, ", ", ")")
	case opReturn:
		p.list("return ", n.kids, "", "")
	case opThrow:
		p.list("throw ", n.kids, "", "")
	default:
		p.write(n.name)
		if len(n.kids) > 0 {
			p.list("(", n.kids, " ", ")")
		}
	}
}
