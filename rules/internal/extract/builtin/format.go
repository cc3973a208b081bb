package builtin

import (
	"strconv"
	"strings"

	"cardscan/rules/internal/extract/eval"
	"cardscan/rules/internal/extract/term"
)

// slot finds the first placeholder of a format. It returns its place and its key, or a start of -1.
// The key is a name, a position, "" for the next argument, or literalSlot for a doubled character.
type slot func(format string) (start, end int, key string)

const literalSlot = "\x00"

func percentSlot(format string) (start, end int, key string) {
	start = strings.IndexByte(format, '%')
	if start < 0 || start == len(format)-1 {
		return -1, 0, ""
	}
	switch format[start+1] {
	case '%':
		return start, start + 2, literalSlot
	case 's', 'd', 'v':
		return start, start + 2, ""
	case '(':
		if name, _, found := strings.Cut(format[start+2:], ")s"); found {
			return start, start + len(name) + len("%()s"), name
		}
	}
	return start, start + 2, "?"
}

func braceSlot(format string) (start, end int, key string) {
	start = strings.IndexAny(format, "{}")
	if start < 0 || start == len(format)-1 {
		return -1, 0, ""
	}
	if format[start+1] == format[start] {
		return start, start + 2, literalSlot
	}
	key, _, _ = strings.Cut(format[start+1:], "}")
	return start, min(start+len(key)+2, len(format)), key
}

// fill puts the other arguments of a call into the format that is its first.
func fill(c call, name string, next slot) *term.Term {
	return c.m.Apply(c.Arg(0), func(format *term.Term) *term.Term {
		if filled := fillKnown(c, format, next); filled != nil {
			return filled
		}
		return c.pure(name, append([]*term.Term{format}, c.inputs()[1:]...)...)
	})
}

func fillKnown(c call, format *term.Term, next slot) *term.Term {
	whole, isKnown := format.KnownText()
	if !isKnown {
		return nil
	}
	args := c.Args[1:]
	var pieces []term.Entry
	literal := func(from, to int) {
		c.m.Steps += 1 + len(format.Pieces)/8
		pieces = append(pieces, term.Entry{Value: format.Part(from, to)})
	}
	offset, used := 0, 0
	for !c.m.Exhausted() {
		start, end, key := next(whole[offset:])
		if start < 0 {
			break
		}
		literal(offset, offset+start)
		position, err := strconv.Atoi(key)
		switch {
		case key == literalSlot:
			literal(offset+start, offset+start+1)
		case key == "" && used < len(args):
			arg := args[used]
			if whole[offset+end-1] != 'd' && arg.Value.Kind == term.Number && eval.CalledByLibraries(c.m, "String") != nil {
				arg.Value = c.m.Weaken(arg.Value, shown(c, arg.Value))
			}
			pieces = append(pieces, arg)
			used++
		case err == nil && position >= 0 && position < len(args):
			pieces = append(pieces, args[position])
		case c.Keyword(key) != nil:
			pieces = append(pieces, c.Named(-1, key))
		default:
			return nil
		}
		offset += end
	}
	literal(offset, len(whole))
	return c.m.Concat(c.Node.Span, pieces)
}
