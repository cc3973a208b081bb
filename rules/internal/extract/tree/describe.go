package tree

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cardscan/rules/internal/clip"
	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/term"
	"cardscan/rules/internal/jsontree"
	"cardscan/rules/internal/redact"
	"cardscan/rules/internal/secret"
)

// The code of a value that a pin keeps for reviewers.
const (
	maxCodeLines = 24
	maxCodeWidth = 160
	maxLine      = 4096 // a longer line is no code that a person reads
)

func short(n *ir.Node) string {
	if n == nil {
		return "…"
	}
	if n.Op == ir.Assign {
		n = n.Kids[1]
	}
	return ir.Short(n)
}

// expressionOf returns what gives a value; for a list, what makes it uncertain.
func expressionOf(entry term.Entry, shown *term.Term, n *jsontree.Node) *ir.Node {
	if n.Kind == jsontree.Array && shown.Object != nil {
		for _, item := range slices.Backward(shown.Object.Entries) {
			if item.IsSpread && item.Expr != nil {
				return item.Expr
			}
		}
	}
	return entry.Expr
}

// Describe gives a value that is not known its slice and its expression, with credentials masked.
// An expression is cut short, and half a credential has no format, so it is left out if any text in it holds one.
func (b *Builder) Describe(n *jsontree.Node, slice *term.Slice, expression *ir.Node) {
	n.Origin.Slice = fmt.Sprintf("sha256:%x", slice.Sum)
	n.Origin.Code = codeOf(slice)
	mask := redact.Source
	if slices.ContainsFunc(n.Origin.Texts, hasCredential) || hasCredential(n) {
		mask = func(string) string { return "…" }
	}
	n.Origin.Expression = mask(short(expression))
	for _, text := range append([]*jsontree.Node{n}, n.Origin.Texts...) {
		if text.Kind != jsontree.String || text.Certainty != jsontree.Partial {
			continue
		}
		for i, piece := range text.Origin.Pieces {
			if piece.Certainty == jsontree.Unknown {
				text.Origin.Pieces[i].Text = mask(piece.Text)
			}
		}
		text.Text = text.Origin.Text()
	}
}

func hasCredential(text *jsontree.Node) bool {
	var known strings.Builder
	for _, piece := range text.Pieces() {
		if piece.Certainty == jsontree.Unknown {
			piece.Text = "${…}"
		}
		known.WriteString(piece.Text)
	}
	return len(secret.Find(known.String())) > 0
}

// codeOf returns the lines on which the parts of a slice start, in the order of their files.
func codeOf(slice *term.Slice) []string {
	var lines []ir.Span
	for _, place := range slice.Places(4 * maxCodeLines) {
		if line, isShort := lineAt(place); isShort && len(lines) < maxCodeLines && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	slices.SortFunc(lines, func(a, b ir.Span) int {
		return cmp.Or(strings.Compare(a.File.Path, b.File.Path), a.Start-b.Start)
	})
	var code []string
	for _, line := range lines {
		text := strings.ToValidUTF8(strings.TrimSpace(masked(line)), "?")
		code = append(code, line.File.Path+": "+clip.Head(text, maxCodeWidth))
	}
	return slices.Compact(code)
}

func lineAt(place ir.Span) (line ir.Span, isShort bool) {
	text := place.File.Text
	from, to := max(0, place.Start-maxLine), min(len(text), place.Start+maxLine)
	before, after := strings.LastIndexByte(text[from:place.Start], '\n'), strings.IndexByte(text[place.Start:to], '\n')
	if after < 0 && to == len(text) {
		after = to - place.Start
	}
	return place.Part(from+before+1, place.Start+max(after, 0)), (before >= 0 || from == 0) && after >= 0
}

// masked returns a line with no credential. The name that tells one may stand on a line before it.
func masked(line ir.Span) string {
	const context = 300
	start := max(0, line.Start-context)
	start += strings.IndexByte(line.File.Text[start:line.Start], '\n') + 1
	return redact.Source(redact.Source(line.File.Text[start:line.End])[line.Start-start:])
}

// isSecret reports whether the line on which a text is written marks it as a credential.
func isSecret(span ir.Span, text string) bool {
	if span.File == nil {
		return false
	}
	line, isShort := lineAt(span)
	return isShort && strings.Contains(line.Text(), text) && !strings.Contains(masked(line), text)
}
