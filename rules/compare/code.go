package compare

import (
	"slices"
	"strings"

	"cardscan/rules/card"
	"cardscan/rules/internal/clip"
	"cardscan/rules/internal/jsontree"
)

// codeChange says how the code that gives a value differs: the lines that are gone, and those that are new.
func (p Pair) codeChange(old, current *jsontree.Node, width int) string {
	const most = 3
	before, after := codeOf(old), codeOf(current)
	gone, added := linesWithout(before, after), linesWithout(after, before)
	quote := func(lines []string) string {
		var quoted []string
		for _, line := range lines[:min(len(lines), most)] {
			path, code, _ := strings.Cut(line, ": ")
			quoted = append(quoted, "`"+clip.Head(p.mask(code), width)+"` in "+path)
		}
		if len(lines) > most {
			quoted = append(quoted, "…")
		}
		return strings.Join(quoted, ", ")
	}
	switch {
	case len(before) == 0 && len(after) == 0:
		return "${" + p.mask(expressionOf(old)) + "} → ${" + p.mask(expressionOf(current)) + "}"
	case len(gone) > 0 && len(added) > 0:
		return quote(gone) + " → " + quote(added)
	case len(gone) > 0:
		return "it no longer depends on " + quote(gone)
	case len(added) > 0:
		return "it now depends on " + quote(added)
	}
	return "the code that leads to " + quote(after) + " changed"
}

func (p Pair) handlingChange(old, current *jsontree.Node, width int) string {
	if before, after := expressionOf(old), expressionOf(current); before != after {
		return p.mask(before) + " → " + p.mask(after) + "; " + p.codeChange(old, current, width)
	}
	return "other code gets it: " + p.codeChange(old, current, width)
}

func expressionOf(n *jsontree.Node) string {
	if n == nil || n.Origin == nil {
		return card.Unserved
	}
	return n.Origin.Expression
}

func codeOf(n *jsontree.Node) []string {
	if n == nil || n.Origin == nil {
		return nil
	}
	return n.Origin.Code
}

// linesWithout returns the lines of code that others does not have, in whichever file.
func linesWithout(lines, others []string) []string {
	code := func(line string) string {
		_, code, _ := strings.Cut(line, ": ")
		return code
	}
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
		return slices.ContainsFunc(others, func(other string) bool { return code(other) == code(line) })
	})
}
