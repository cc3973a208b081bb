package analysis

import (
	"cmp"
	"slices"
	"strings"

	"cardscan/rules/card"
	"cardscan/rules/internal/jsontree"
)

// Finding is one fault in one file. Its text is printable and holds no credential; Path and Pointer are not escaped.
type Finding struct {
	Rule     string
	Severity Severity
	Hint     bool   // advice, which is LOW whatever the rule's level
	Fixable  bool   // `cardscan fix` fixes it
	Path     string // the file that has the text; for a card in code, that may not be [Finding.CardPath]
	Pointer  string // JSON pointer to the value, in the card as it is served

	// Lines and columns start at 1, columns count code points, and the end is exclusive.
	Line, Column, EndLine, EndColumn int

	Message     string
	Details     []string // further lines, such as what changed
	Help        string
	Fingerprint string // the same after reformatting or reordering, another once the value changes
	Excerpt     *card.Excerpt

	// None of these keeps the card's text in memory.
	span      jsontree.Span
	bases     []basis // its own, and then those of the findings that it was in earlier releases
	cardPath  string
	anchor    string
	extent    string // the part of Pointer that holds every value that the finding is about
	related   []Related
	edits     []Edit
	editsLeak bool // they repeat a credential
	renames   bool // the one edit is not of the value itself
}

// Edit replaces a range of the file, given as a finding's is. An empty range inserts.
type Edit struct {
	Line, Column, EndLine, EndColumn int

	Text string // as it is to be written, so not escaped for a terminal

	span jsontree.Span
}

// Related is another place that helps to understand a finding.
type Related struct {
	Path                             string
	Line, Column, EndLine, EndColumn int

	Message string
}

// CardID is the id of the finding's card: its path, with #ANCHOR for a card in code.
func (f Finding) CardID() string { return card.ID(f.CardPath(), f.anchor) }

// CardPath is the file of the finding's card. Ignores, settings and baselines go by it, wherever the text is written.
// For a finding that is about no card, it is Path.
func (f Finding) CardPath() string { return cmp.Or(f.cardPath, f.Path) }

// AtCard returns the finding as it is shown where only its card's file can be seen. If its text is written in
// another file, it stands at the card's declaration, and the text is a related place.
func (f Finding) AtCard() Finding {
	if f.Path == f.CardPath() || len(f.related) == 0 {
		return f
	}
	written := Related{f.Path, f.Line, f.Column, f.EndLine, f.EndColumn, "the text is written here"}
	last := len(f.related) - 1 // the declaration
	f.moveTo(f.related[last])
	f.related = append([]Related{written}, f.related[:last]...)
	f.Excerpt = nil
	return f
}

func (f *Finding) moveTo(at Related) {
	f.Path, f.Line, f.Column, f.EndLine, f.EndColumn = at.Path, at.Line, at.Column, at.EndLine, at.EndColumn
}

// Edits lists the changes that together fix the finding. There are none if they would repeat a credential.
func (f Finding) Edits() []Edit {
	if f.editsLeak {
		return nil
	}
	return slices.Clone(f.edits)
}

// Fix returns the edits that fix the finding, with a kind that is the same for findings that are fixed in the same way.
func (f Finding) Fix() (kind string, edits []jsontree.Edit) {
	for _, edit := range f.edits {
		edits = append(edits, jsontree.Edit{Span: edit.span, Text: edit.Text})
	}
	if f.renames {
		return f.Rule + edits[0].Text, edits // the new name of a key
	}
	return f.Rule, edits
}

// Related lists other places that matter, such as the declaration of a card whose text is written elsewhere.
func (f Finding) Related() []Related { return slices.Clone(f.related) }

// Within reports whether all that the finding is about lies at or below a JSON pointer.
func (f Finding) Within(pointer string) bool {
	rest, below := strings.CutPrefix(f.extent, pointer)
	return below && (rest == "" || rest[0] == '/')
}

// ExcerptFrom shows the finding's place in the card that it was found in. It is nil when there is nothing to show.
func (f Finding) ExcerptFrom(c *card.Card) *card.Excerpt { return c.Excerpt(f.span) }

// Text is the message with its details, on one line.
func (f Finding) Text() string {
	if len(f.Details) == 0 {
		return f.Message
	}
	return f.Message + ": " + strings.Join(f.Details, "; ")
}
