package lsp

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"cardscan/rules"
)

const diagnosticSource = "cardscan"

func (s *server) diagnostics(d *document, v verdict) []protocol.Diagnostic {
	list := []protocol.Diagnostic{} // an empty list clears the editor's, and null is not valid
	if p := v.problem; p != nil {
		list = append(list, protocol.Diagnostic{
			Range:    d.text.wholeLine(p.line),
			Severity: p.severity,
			Source:   protocol.NewOptional(diagnosticSource),
			Message:  protocol.String(p.message),
		})
	}
	for _, f := range v.findings {
		list = append(list, s.diagnostic(d, f))
	}
	return list
}

func (s *server) diagnostic(d *document, f rules.Finding) protocol.Diagnostic {
	diagnostic := protocol.Diagnostic{
		Range:    d.place(f),
		Severity: severityOf(f),
		Code:     protocol.String(f.Rule),
		Source:   protocol.NewOptional(diagnosticSource),
		Message:  protocol.String(f.Text()),
	}
	if !s.editor.relatedInformation {
		return diagnostic
	}
	for _, r := range f.Related() {
		diagnostic.RelatedInformation = append(diagnostic.RelatedInformation, protocol.DiagnosticRelatedInformation{
			Location: d.locate(r),
			Message:  r.Message,
		})
	}
	return diagnostic
}

// locate gives whole lines in another file, since columns cannot be put in the editor's units without its text.
func (d *document) locate(r rules.Related) protocol.Location {
	if d.isAt(r.Path) {
		return protocol.Location{URI: d.uri, Range: d.text.span(r.Line, r.Column, r.EndLine, r.EndColumn)}
	}
	return protocol.Location{
		URI: uri.File(filepath.Join(d.session.Root(), filepath.FromSlash(r.Path))),
		Range: protocol.Range{
			Start: protocol.Position{Line: uint32(r.Line - 1)}, End: protocol.Position{Line: uint32(r.EndLine)},
		},
	}
}

func (d *document) place(f rules.Finding) protocol.Range {
	return d.text.span(f.Line, f.Column, f.EndLine, f.EndColumn)
}

func severityOf(f rules.Finding) protocol.DiagnosticSeverity {
	switch {
	case f.Severity == rules.High:
		return protocol.DiagnosticSeverityError
	case f.Severity == rules.Med:
		return protocol.DiagnosticSeverityWarning
	case f.Hint:
		return protocol.DiagnosticSeverityHint
	}
	return protocol.DiagnosticSeverityInformation
}

// findingsAt lists the findings that touch a range. A document that is not open has none.
func (d *document) findingsAt(part protocol.Range) []rules.Finding {
	if d == nil {
		return nil
	}
	var found []rules.Finding
	for _, f := range d.findings {
		if touch(d.place(f), part) {
			found = append(found, f)
		}
	}
	return found
}

func (s *server) quickFixes(params *protocol.CodeActionParams) []protocol.CodeAction {
	actions := []protocol.CodeAction{}
	only := params.Context.Only
	if !s.editor.quickFixes || len(only) > 0 && !slices.Contains(only, protocol.CodeActionKindQuickFix) {
		return actions
	}
	d := s.documents[params.TextDocument.URI]
	lacksEdits := func(f rules.Finding) bool { return len(f.Edits()) == 0 }
	fixable := slices.DeleteFunc(d.findingsAt(params.Range), lacksEdits)
	if len(fixable) == 0 { // a finding may be marked on one brace, so the rest of its line counts too
		lines := params.Range
		lines.Start.Character = 0
		lines.End.Character = math.MaxUint32
		fixable = slices.DeleteFunc(d.findingsAt(lines), lacksEdits)
	}
	for _, f := range fixable {
		var edits []protocol.TextEdit
		for _, e := range f.Edits() {
			part := d.text.span(e.Line, e.Column, e.EndLine, e.EndColumn)
			edits = append(edits, protocol.TextEdit{Range: part, NewText: e.Text})
		}
		action := protocol.CodeAction{
			Title:       f.Rule + ": " + f.Help,
			Kind:        new(protocol.CodeActionKindQuickFix),
			Diagnostics: []protocol.Diagnostic{s.diagnostic(d, f)},
			Edit:        &protocol.WorkspaceEdit{Changes: map[uri.URI][]protocol.TextEdit{d.uri: edits}},
		}
		if s.editor.preferredFixes {
			action.IsPreferred = new(true)
		}
		actions = append(actions, action)
	}
	return actions
}

func (s *server) hover(params *protocol.HoverParams) *protocol.Hover {
	d := s.documents[params.TextDocument.URI]
	findings := d.findingsAt(protocol.Range{Start: params.Position, End: params.Position})
	if len(findings) == 0 {
		return nil
	}
	bold := ""
	if s.editor.hoverFormat == protocol.MarkupKindMarkdown {
		bold = "**"
	}
	var sections []string
	for _, f := range findings {
		sections = append(sections, d.explain(f, bold))
	}
	return &protocol.Hover{
		Contents: &protocol.MarkupContent{Kind: s.editor.hoverFormat, Value: strings.Join(sections, "\n---\n\n")},
		Range:    new(d.place(findings[0])),
	}
}

// explain writes a finding and its rule, with bold around the headings. Whatever may quote the card is indented,
// which in Markdown is a block of code, where nothing is markup.
func (d *document) explain(f rules.Finding, bold string) string {
	var rule rules.Rule
	if i := slices.IndexFunc(d.rules, func(r rules.Rule) bool { return r.ID == f.Rule }); i >= 0 {
		rule = d.rules[i]
	}
	var page strings.Builder
	fmt.Fprintf(&page, "%s (%s)\n\n", bold+f.Rule+" "+rule.Name+bold, f.Severity)
	fmt.Fprintf(&page, "    %s\n", f.Message)
	for _, detail := range f.Details {
		fmt.Fprintf(&page, "    - %s\n", detail)
	}
	if f.Help != "" {
		fmt.Fprintf(&page, "    To fix: %s\n", f.Help)
	}
	if rule.Why != "" {
		fmt.Fprintf(&page, "\n%s\n", rule.Why)
	}
	if rule.FalseAlarms != "" {
		fmt.Fprintf(&page, "\n%s %s\n", bold+"False alarms."+bold, rule.FalseAlarms)
	}
	return page.String()
}
