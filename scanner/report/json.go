package report

import (
	"bufio"
	"fmt"

	"cardscan/rules"
	"cardscan/rules/card"
	"cardscan/scanner"
)

type jsonCard struct {
	Path       string `json:"path"`
	Generation string `json:"generation"`
	Digest     string `json:"digest"`
	Pin        string `json:"pin"`
	Signature  string `json:"signature"`

	ID       string   `json:"id"`
	Language string   `json:"language"`
	Line     int      `json:"line"`
	Name     *string  `json:"name"`   // null unless it is wholly known
	Skills   []string `json:"skills"` // likewise
	Unknown  []string `json:"unknown"`

	Claims []card.TestedClaim `json:"claims,omitempty"` // only after a probe
}

type jsonFinding struct {
	Rule      string `json:"rule"`
	Severity  string `json:"severity"`
	Path      string `json:"path"`
	Pointer   string `json:"pointer"`
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	EndLine   int    `json:"endLine"`
	EndColumn int    `json:"endColumn"`
	Message   string `json:"message"`
	Help      string `json:"help"`
	Fixable   bool   `json:"fixable"`
	Hint      bool   `json:"hint"`

	Card        string        `json:"card"` // the id under which ignores and the baseline know the finding
	Related     []jsonRelated `json:"related,omitempty"`
	Fingerprint string        `json:"fingerprint"`
}

type jsonRelated struct {
	Path      string `json:"path"`
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	EndLine   int    `json:"endLine"`
	EndColumn int    `json:"endColumn"`
	Message   string `json:"message"`
}

func writeJSON(out *bufio.Writer, result *scanner.Result, _ Options) error {
	omitted := 0
	for _, omission := range result.Omitted {
		omitted += omission.Count
	}
	fmt.Fprintf(out, "{\n  \"version\": 1,\n  \"verdict\": %q,\n  \"omitted\": %d", result.Verdict, omitted)
	fmt.Fprint(out, ",\n  \"notes\": ")
	if err := writeList(out, result.Notes, "  ", func(note string) string { return note }); err != nil {
		return err
	}
	fmt.Fprint(out, ",\n  \"cards\": ")
	if err := writeList(out, result.Cards, "  ", toJSONCard); err != nil {
		return err
	}
	fmt.Fprint(out, ",\n  \"findings\": ")
	err := writeList(out, result.Findings, "  ", toJSONFinding)
	fmt.Fprint(out, "\n}\n")
	return err
}

func toJSONCard(card scanner.CardResult) jsonCard {
	converted := jsonCard{
		Path:       card.Path,
		Generation: card.Generation,
		Digest:     card.Digest,
		Pin:        card.Pin,
		Signature:  card.Signature,
		ID:         card.ID,
		Language:   card.Language,
		Line:       card.Line,
		Unknown:    []string{},
		Claims:     card.Claims,
	}
	if outline := card.Outline; outline != nil {
		converted.Name = outline.Name
		converted.Skills = outline.Skills
		converted.Unknown = append(converted.Unknown, outline.Unknown...)
	}
	return converted
}

func toJSONFinding(f rules.Finding) jsonFinding {
	var related []jsonRelated
	for _, place := range f.Related() {
		related = append(related, jsonRelated(place))
	}
	return jsonFinding{
		Rule:        f.Rule,
		Severity:    f.Severity.String(),
		Path:        f.Path,
		Pointer:     f.Pointer,
		Line:        f.Line,
		Column:      f.Column,
		EndLine:     f.EndLine,
		EndColumn:   f.EndColumn,
		Message:     f.Text(),
		Help:        f.Help,
		Fixable:     f.Fixable,
		Hint:        f.Hint,
		Fingerprint: f.Fingerprint,
		Card:        f.CardID(),
		Related:     related,
	}
}
