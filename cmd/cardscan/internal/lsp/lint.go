package lsp

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"cardscan/rules"
	"cardscan/rules/card"
	"cardscan/rules/safetext"
	"cardscan/scanner"
)

const uncheckedCard = "CARD-034"

// verdict is what the editor shows for one document.
type verdict struct {
	findings []rules.Finding
	rules    []rules.Rule
	problem  *problem // why there are no findings, if something is wrong
}

// problem is a mistake in the config, or the reason why a card cannot be judged.
type problem struct {
	line     int
	severity protocol.DiagnosticSeverity
	message  string
}

func (s *server) lint(ctx context.Context, d *document) verdict {
	result, err := s.judge(ctx, d, []byte(d.text.content))
	switch {
	case err != nil:
		return verdict{problem: d.problemFor(err)}
	case result == nil:
		return verdict{}
	}
	for i, f := range result.Findings {
		if !d.isAt(f.Path) {
			result.Findings[i] = f.AtCard() // the file that has the text may not be open
		}
	}
	elsewhere := func(f rules.Finding) bool { return !d.isAt(f.Path) }
	return verdict{findings: slices.DeleteFunc(result.Findings, elsewhere), rules: result.Rules}
}

// judge returns no result for a buffer that has no file and is no card.
func (s *server) judge(ctx context.Context, d *document, data []byte) (*scanner.Result, error) {
	if d.path == "" {
		if !d.wasCard && !rules.Parse(data).IsCard() {
			return nil, nil
		}
		d.wasCard = true
		return scanner.Lint("agent-card.json", data, nil)
	}
	if d.session == nil {
		session, err := s.roots.sessionFor(ctx, d.path)
		if err != nil {
			return nil, err
		}
		d.session = session
	}
	buffers := map[string][]byte{}
	for _, other := range s.documents {
		if other.path != "" {
			buffers[other.path] = []byte(other.text.content)
		}
	}
	buffers[d.path] = data
	result, err := d.session.LintBuffer(ctx, d.path, buffers)
	if err != nil || card.IsSource(d.path) {
		return result, err
	}
	if slices.ContainsFunc(result.Cards, func(card scanner.CardResult) bool { return d.isAt(card.Path) }) {
		d.wasCard = true
		return result, nil
	}
	// A JSON card under a name that scans pass over gets its findings too, beside the one that says so.
	isStray := slices.ContainsFunc(result.Findings, func(f rules.Finding) bool {
		return f.Rule == uncheckedCard && d.isAt(f.Path)
	})
	d.wasCard = isStray || d.wasCard && rules.Parse(data).Err() != nil
	if !d.wasCard {
		return result, nil
	}
	asCard, err := d.session.Lint(ctx, d.path, data)
	if err != nil {
		return nil, err
	}
	asCard.Findings = append(asCard.Findings, result.Findings...)
	return asCard, nil
}

// isAt reports whether a path from the root is the document's.
func (d *document) isAt(path string) bool {
	return d.session == nil || d.path == filepath.Join(d.session.Root(), filepath.FromSlash(path))
}

// problemFor words an error. A broken policy is shown in its own file and in cards, but not in every open file.
func (d *document) problemFor(err error) *problem {
	var inPolicy *scanner.PolicyError
	switch {
	case errors.As(err, &inPolicy) && d.isAt(inPolicy.Path):
		return &problem{line: inPolicy.Line, severity: protocol.DiagnosticSeverityError, message: inPolicy.Message}
	case inPolicy != nil && !d.holdsCard():
		return nil
	}
	message := "this file is not checked: " + safetext.Printable(err.Error())
	return &problem{line: 1, severity: protocol.DiagnosticSeverityWarning, message: message}
}

// holdsCard goes by the content and the usual names, since there is no config to ask.
func (d *document) holdsCard() bool {
	file := card.Read(d.path, []byte(d.text.content), nil)
	return strings.EqualFold(filepath.Base(d.path), "agent-card.json") ||
		slices.ContainsFunc(file.Cards, (*rules.Card).IsCard)
}
