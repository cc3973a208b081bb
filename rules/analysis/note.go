package analysis

import (
	"cmp"
	"fmt"
	"slices"

	"cardscan/rules/card"
	"cardscan/rules/internal/jsontree"
	"cardscan/rules/safetext"
)

// Note is a finding as a rule states it.
type Note struct {
	At      *jsontree.Node
	All     []*jsontree.Node // when it is about several values, of which At is the first
	Span    jsontree.Span    // when it is not the whole of At
	Message string
	Details []string // printable
	Help    string   // when the rule's remedy does not fit
	Hint    bool
	Limit   Severity // the most that it may be, when that is not HIGH
	Edits   []jsontree.Edit
	Related []RelatedValue
	About   []Spot // what it says is wrong, so that the message can name the clients that this affects

	Cause    string          // what the fingerprint follows, when that is not the value of At
	Anywhere bool            // Cause may stand in several places: it is reported once, and its fingerprint has no place
	Formerly []FormerFinding // what a baseline may know this finding as

	StandIns []StandIn // findings of other rules that say the same, and so supersede this one

	Proof Proof            // for a card in code: what must be known for the finding to hold
	Given []*jsontree.Node // for a card in code: the other values that it rests on; nil ones are skipped
}

// RelatedValue is another place that helps to understand a finding.
type RelatedValue struct {
	At      *jsontree.Node
	Message string
}

// Report states a finding of the running rule.
func (p *Pass) Report(n Note) {
	switch {
	case n.Anywhere && !addNew(&p.stated, n.Cause), n.Hint && !p.WantsHints():
	case !slices.ContainsFunc(n.StandIns, p.supersedes):
		p.report(n)
	case p.Ignored != nil:
		p.superseded = append(p.superseded, supersededNote{n, p.Rule})
	}
}

func (p *Pass) report(n Note) {
	f, ok := p.finding(n)
	if !ok {
		return
	}
	if p.Ignored != nil && p.Ignored(f) {
		put(&p.ignored, StandIn{p.Rule, n.At}, true)
		p.emit(f)
		return
	}
	for _, at := range n.About {
		put(&p.explained, at, max(p.explained[at], f.Severity))
	}
	// In code, the same text may be in the card twice, as a constant is.
	if !p.Card.InCode() || addNew(&p.marked, markedText{f.Rule, f.Message, f.span}) {
		p.emit(f)
	}
}

// markedText is what a person sees of a finding.
type markedText struct {
	rule, message string
	span          jsontree.Span
}

// Flag reports a value with a formatted message.
func (p *Pass) Flag(at *jsontree.Node, format string, args ...any) {
	p.Report(Note{At: at, Message: fmt.Sprintf(format, args...)})
}

// Hint is Flag for advice.
func (p *Pass) Hint(at *jsontree.Node, help, format string, args ...any) {
	if p.WantsHints() {
		p.Report(HintNote(at, help, format, args...))
	}
}

// HintNote is the note that Hint reports. Its fingerprint follows the format, so that must not be reworded.
func HintNote(at *jsontree.Node, help, format string, args ...any) Note {
	return Note{At: at, Message: fmt.Sprintf(format, args...), Help: help, Hint: true, Cause: "hint " + format}
}

// finding turns a note into a finding. It reports false if the source does not prove it, or if it is below the floor.
func (p *Pass) finding(n Note) (Finding, bool) {
	limit := cmp.Or(n.Limit, High)
	if p.Card.InCode() {
		switch p.certaintyOf(n) {
		case jsontree.Unknown:
			return Finding{}, false
		case jsontree.Default:
			n.Message += defaultNotice
			limit = min(limit, Med)
		case jsontree.Partial:
			limit = min(limit, Med)
		}
		n.Edits = nil
	}
	if n.Hint {
		limit = Low
	}
	f := Finding{Rule: p.Rule.ID, Severity: min(p.Level(p.Rule), limit), Hint: n.Hint, cardPath: p.Path}
	if f.Severity < p.Floor {
		return Finding{}, false
	}
	if p.FixesOnly && len(n.Edits) == 0 {
		return f, true
	}
	f.Pointer = p.Card.Mask(n.At.Pointer())
	f.Message = safetext.Printable(p.Card.Mask(n.Message)) + p.clientsNotice(n.About)
	f.Details = n.Details
	f.Help = p.Rule.Remedy
	if n.Help != "" {
		f.Help = safetext.Printable(n.Help)
	}
	f.Fixable = len(n.Edits) > 0
	f.span = n.Span
	if n.Span == (jsontree.Span{}) {
		f.span = p.Card.Mark(n.At)
	}
	addPlaces(&f, p.Card, n)
	p.addFingerprint(&f, n)
	return f, true
}

// addPlaces gives a finding its own place, and all that it says about others.
func addPlaces(f *Finding, c *card.Card, n Note) {
	placeOf := func(span jsontree.Span, message string) Related {
		at := c.Tree().Range(span).Visible()
		message = safetext.Printable(c.Mask(message))
		return Related{cmp.Or(at.Path, f.cardPath), at.Line, at.Column, at.EndLine, at.EndColumn, message}
	}
	f.moveTo(placeOf(f.span, ""))
	f.anchor = c.Anchor()
	f.extent = f.Pointer
	if len(n.All) > 1 {
		f.extent = c.Mask(jsontree.Enclosing(n.All).Pointer())
	}
	for _, edit := range n.Edits {
		at := c.Tree().Range(edit.Span)
		f.edits = append(f.edits, Edit{at.Line, at.Column, at.EndLine, at.EndColumn, edit.Text, edit.Span})
		f.editsLeak = f.editsLeak || c.Mask(edit.Text) != edit.Text
	}
	f.renames = len(n.Edits) == 1 && n.Edits[0].Span != n.At.Span
	for _, value := range n.Related {
		f.related = append(f.related, placeOf(c.Mark(value.At), value.Message))
	}
	if declaration := c.Declaration(); declaration != (jsontree.Span{}) && declaration != f.span {
		f.related = append(f.related, placeOf(declaration, "the card is declared here"))
	}
}
