package rules

import (
	"fmt"
	"slices"

	"cardscan/rules/internal/jsontree"
	"cardscan/rules/safetext"
)

// note is a finding as a rule states it.
type note struct {
	at      *jsontree.Node
	all     []*jsontree.Node // when it is about several values, of which at is the first
	span    jsontree.Span    // when it is not the whole of at
	message string
	details []string // printable
	help    string   // when the rule's remedy does not fit
	hint    bool
	edits   []jsontree.Edit
	related []relatedValue
	about   []spot // what it says is wrong, so that the message can name the clients that this affects

	cause    string          // what the fingerprint follows, when that is not the value of at
	anywhere bool            // the cause may stand in several places, so the fingerprint follows none
	formerly []formerFinding // what a baseline may know this finding as

	standIns []standIn // findings of other rules that say the same, and so supersede this one

	proof proof            // for a card in code: what must be known for the finding to hold
	given []*jsontree.Node // for a card in code: the other values that it rests on; nil ones are skipped
}

// relatedValue is another place that helps to understand a finding.
type relatedValue struct {
	at      *jsontree.Node
	message string
}

// report states a finding of the running rule.
func (p *pass) report(n note) {
	if n.hint && !p.wantsHints() {
		return
	}
	if slices.ContainsFunc(n.standIns, p.supersedes) {
		p.setAside(n)
		return
	}
	p.reportAtMost(High, n)
}

func (p *pass) reportAtMost(limit Severity, n note) {
	f, ok := p.finding(limit, n)
	if !ok {
		return
	}
	ignored := p.noteIfIgnored(f, n)
	if !ignored {
		p.noteExplained(f, n)
	}
	if ignored || !p.repeats(f) {
		p.emit(f)
	}
}

// markedText is what a person sees of a finding.
type markedText struct {
	rule, message string
	span          jsontree.Span
}

// repeats reports whether the same was already said of the same source code, as of a constant that is used twice.
func (p *pass) repeats(f Finding) bool {
	if !p.Card.inCode() {
		return false
	}
	if p.marked == nil {
		p.marked = map[markedText]bool{}
	}
	seen := markedText{f.Rule, f.Message, f.span}
	repeated := p.marked[seen]
	p.marked[seen] = true
	return repeated
}

// flag reports a value with a formatted message.
func (p *pass) flag(at *jsontree.Node, format string, args ...any) {
	p.report(note{at: at, message: fmt.Sprintf(format, args...)})
}

// hint is flag for advice.
func (p *pass) hint(at *jsontree.Node, help, format string, args ...any) {
	if p.wantsHints() {
		p.report(hintNote(at, help, format, args...))
	}
}

// hintNote is the note that hint reports. Its fingerprint follows the format, so that must not be reworded.
func hintNote(at *jsontree.Node, help, format string, args ...any) note {
	n := note{at: at, message: format, help: help, hint: true, cause: "hint " + format}
	if len(args) > 0 {
		n.message = fmt.Sprintf(format, args...)
	}
	return n
}

// finding turns a note into a finding. It reports false if the source does not prove it, or if it is below the floor.
func (p *pass) finding(limit Severity, n note) (Finding, bool) {
	if p.Card.inCode() {
		switch p.certaintyOf(n) {
		case jsontree.Unknown:
			return Finding{}, false
		case jsontree.Default:
			n.message += defaultNotice
			limit = min(limit, Med)
		case jsontree.Partial:
			limit = min(limit, Med)
		case jsontree.Known:
		}
		n.edits = nil
	}
	if n.hint {
		limit = Low
	}
	f := Finding{Rule: p.rule.ID, Severity: min(p.level(p.rule), limit), Hint: n.hint, Path: p.Path}
	if f.Severity < p.Floor {
		return Finding{}, false
	}
	if p.FixesOnly && len(n.edits) == 0 {
		return f, true
	}
	f.Pointer = p.Card.mask(n.at.Pointer())
	f.Message = safetext.Printable(p.Card.mask(n.message)) + p.clientsNotice(n.about)
	f.Details = n.details
	f.Help = p.rule.Remedy
	if n.help != "" {
		f.Help = safetext.Printable(n.help)
	}
	f.Fixable = len(n.edits) > 0
	f.span = n.span
	if n.span == (jsontree.Span{}) {
		f.span = p.Card.mark(n.at)
	}
	f.Line, f.Column, f.EndLine, f.EndColumn = p.Card.visibleRange(f.span)
	addPlaces(&f, p.Card, n)
	p.addFingerprint(&f, n)
	return f, true
}

// addPlaces gives a finding all that it says about other places than its own.
func addPlaces(f *Finding, c *Card, n note) {
	f.anchor = c.Anchor()
	f.extent = f.Pointer
	if len(n.all) > 1 {
		f.extent = c.mask(jsontree.Enclosing(n.all).Pointer())
	}
	for _, edit := range n.edits {
		start := c.tree.Position(edit.Span.Start)
		end := c.tree.Position(edit.Span.End)
		f.edits = append(f.edits, Edit{start.Line, start.Column, end.Line, end.Column, edit.Text, edit.Span})
		f.editsLeak = f.editsLeak || c.mask(edit.Text) != edit.Text
	}
	f.renames = len(n.edits) == 1 && n.edits[0].Span != n.at.Span
	for _, value := range n.related {
		f.related = append(f.related, relatedPlace(c, c.mark(value.at), value.message))
	}
	if declaration := c.declaration(); declaration != (jsontree.Span{}) && declaration != f.span {
		f.related = append(f.related, relatedPlace(c, declaration, "the card is declared here"))
	}
}

// hold makes a finding for the tree stage to report, when the card is gone. It is nil if nothing is to be reported.
func (p *pass) hold(n note) *Finding {
	defer func(own fingerprinter) { p.fingerprints = own }(p.fingerprints)
	p.fingerprints = fingerprinter{} // the findings that a rule holds are alternatives, not repeats
	f, ok := p.finding(High, n)
	if !ok {
		return nil
	}
	f.Excerpt = f.ExcerptFrom(p.Card)
	return &f
}
