package card

import (
	"strings"
	"unicode/utf8"

	"cardscan/rules/internal/clip"
	"cardscan/rules/internal/jsontree"
	"cardscan/rules/safetext"
)

// Excerpt is a finding's line, cut to fit a terminal, in three printable parts.
type Excerpt struct{ Before, Marked, After string }

// Excerpt shows a place in the card's source. It is nil when there is nothing to show.
func (c *Card) Excerpt(span jsontree.Span) *Excerpt {
	const before, whole = 48, 100 // in characters
	if span == (jsontree.Span{}) || span.End > len(c.tree.Text) {
		return nil
	}
	from := max(0, span.Start-before*utf8.UTFMax)
	to := min(len(c.tree.Text), span.Start+(whole+1)*utf8.UTFMax)
	text := c.redacted().between(from, to)

	head := text[:span.Start-from]
	head = clip.Tail(head[strings.LastIndexAny(head, "\r\n")+1:], before)
	rest := text[span.Start-from:]
	if end := strings.IndexAny(rest, "\r\n"); end >= 0 {
		rest = rest[:end]
	}
	rest = clip.Head(rest, whole-utf8.RuneCountInString(head))
	marked := min(span.End-span.Start, len(rest))
	for marked < len(rest) && !utf8.RuneStart(rest[marked]) {
		marked++
	}
	show := func(part string) string { return safetext.Printable(strings.ReplaceAll(part, "\t", "  ")) }
	return &Excerpt{show(head), show(rest[:marked]), show(rest[marked:])}
}

// Mark returns the part of the file that stands for a value: all of it, or the start of a long one.
func (c *Card) Mark(n *jsontree.Node) jsontree.Span {
	switch {
	case n == nil:
		return jsontree.Span{}
	case c.InCode() && n.Parent == nil:
		return c.Declaration()
	case c.InCode():
		return c.firstLine(n.Span)
	}
	span := n.Span
	text := c.tree.Text[span.Start:span.End]
	if len(n.Items) > 0 && (len(text) > clip.QuoteWidth || strings.ContainsAny(text, "\r\n")) {
		span.End = span.Start + 1 // the bracket
	}
	return span
}

// firstLine cuts a span of source code to the start of its first line.
func (c *Card) firstLine(span jsontree.Span) jsontree.Span {
	const longest = 1024
	text := c.tree.Text
	span.End = min(span.End, span.Start+longest)
	if end := strings.IndexAny(text[span.Start:span.End], "\r\n"); end >= 0 {
		span.End = span.Start + end
	}
	for span.End < len(text) && !utf8.RuneStart(text[span.End]) {
		span.End++
	}
	return span
}

// Range gives a span's lines and columns. An empty span gets one column, so that it can be shown.
func (c *Card) Range(span jsontree.Span) (line, column, endLine, endColumn int) {
	start := c.tree.Position(span.Start)
	end := c.tree.Position(span.End)
	if start == end {
		end.Column++
	}
	return start.Line, start.Column, end.Line, end.Column
}

// Listing is the card's text for a diff: credentials masked, and every line printable.
func (c *Card) Listing() string {
	var listing strings.Builder
	for line := range strings.Lines(c.redacted().source()) {
		body := strings.Trim(line, " \t\r\n")
		margin, end, _ := strings.Cut(line, body)
		listing.WriteString(margin + safetext.Line(body) + end)
	}
	return listing.String()
}
