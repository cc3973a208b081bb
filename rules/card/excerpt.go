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
	file := c.tree.FileOf(span)
	if span == (jsontree.Span{}) || span.End > file.Base+len(file.Text) {
		return nil
	}
	start := span.Start - file.Base
	from := max(0, start-before*utf8.UTFMax)
	text := c.redacted().between(file, from, min(len(file.Text), start+(whole+1)*utf8.UTFMax))

	head := text[:start-from]
	head = clip.Tail(head[strings.LastIndexAny(head, "\r\n")+1:], before)
	rest := clip.Head(startOfLine(text[start-from:], len(text)), whole-utf8.RuneCountInString(head))
	marked := startOfLine(rest, span.End-span.Start)
	show := func(part string) string { return safetext.Printable(strings.ReplaceAll(part, "\t", "  ")) }
	return &Excerpt{show(head), show(marked), show(rest[len(marked):])}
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
	file := c.tree.FileOf(span)
	line := startOfLine(file.Text[span.Start-file.Base:], min(span.End-span.Start, longest))
	return jsontree.Span{Start: span.Start, End: span.Start + len(line)}
}

// startOfLine returns size bytes of the first line of a text, and the rest of a character that they would cut.
func startOfLine(text string, size int) string {
	size = min(size, len(text))
	if end := strings.IndexAny(text[:size], "\r\n"); end >= 0 {
		return text[:end]
	}
	for size < len(text) && !utf8.RuneStart(text[size]) {
		size++
	}
	return text[:size]
}

// Listing is the card's text for a diff: credentials masked, and every line printable.
func (c *Card) Listing() string {
	var listing strings.Builder
	file := c.tree.FileOf(jsontree.Span{})
	for line := range strings.Lines(c.redacted().between(file, 0, len(file.Text))) {
		body := strings.Trim(line, " \t\r\n")
		margin, end, _ := strings.Cut(line, body)
		listing.WriteString(margin + safetext.Line(body) + end)
	}
	return listing.String()
}
