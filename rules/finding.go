package rules

import (
	"strings"
	"unicode/utf8"

	"cardscan/rules/internal/clip"
	"cardscan/rules/internal/jsontree"
	"cardscan/rules/safetext"
)

// Finding is one fault in one file. Its text is printable and holds no credential; Path and Pointer are not escaped.
type Finding struct {
	Rule     string
	Severity Severity
	Hint     bool // advice, which is LOW whatever the rule's level
	Path     string
	Pointer  string // JSON pointer to the value

	// Lines and columns start at 1, columns count code points, and the end is exclusive.
	Line, Column, EndLine, EndColumn int

	Message     string
	Details     []string // further lines, such as what changed
	Help        string
	Fixable     bool   // `cardscan fix` mends it
	Fingerprint string // the same after reformatting or reordering, another once the value changes
	Excerpt     *Excerpt

	span   jsontree.Span
	extent string // the part of Pointer that holds every value that the finding is about
}

// Within reports whether all that the finding is about lies at or below a JSON pointer.
func (f Finding) Within(pointer string) bool {
	rest, below := strings.CutPrefix(f.extent, pointer)
	return below && (rest == "" || rest[0] == '/')
}

// Text is the message with its details, on one line.
func (f Finding) Text() string {
	if len(f.Details) == 0 {
		return f.Message
	}
	return f.Message + ": " + strings.Join(f.Details, "; ")
}

// Excerpt is a finding's line, cut to fit a terminal, in three printable parts.
type Excerpt struct{ Before, Marked, After string }

// Excerpt shows the place of a finding that Check gave for this card. It is nil when there is nothing to show.
func (c *Card) Excerpt(f Finding) *Excerpt {
	const before, whole = 48, 100 // in characters
	text, span := c.redacted().source(), f.span
	if span == (jsontree.Span{}) {
		return nil
	}
	head := text[max(0, span.Start-before*utf8.UTFMax):span.Start]
	head = clip.Tail(head[strings.LastIndexAny(head, "\r\n")+1:], before)
	rest := text[span.Start:min(len(text), span.Start+(whole+1)*utf8.UTFMax)]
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
