package report

import (
	"bufio"
	"fmt"

	"cardscan/rules"
	"cardscan/scanner"
)

type jsonCard struct {
	Path       string `json:"path"`
	Generation string `json:"generation"`
	Digest     string `json:"digest"`
	Pin        string `json:"pin"`
	Signature  string `json:"signature"`
}

type jsonFinding struct {
	Rule        string `json:"rule"`
	Severity    string `json:"severity"`
	Path        string `json:"path"`
	Pointer     string `json:"pointer"`
	Line        int    `json:"line"`
	Column      int    `json:"column"`
	EndLine     int    `json:"endLine"`
	EndColumn   int    `json:"endColumn"`
	Message     string `json:"message"`
	Help        string `json:"help"`
	Fixable     bool   `json:"fixable"`
	Hint        bool   `json:"hint"`
	Fingerprint string `json:"fingerprint"`
}

func writeJSON(out *bufio.Writer, result *scanner.Result, _ Options) error {
	omitted := 0
	for _, omission := range result.Omitted {
		omitted += omission.Count
	}
	fmt.Fprintf(out, "{\n  \"version\": 1,\n  \"verdict\": %q,\n  \"omitted\": %d,\n  \"cards\": ", result.Verdict, omitted)
	if err := encodeList(out, result.Cards, "  ", func(c scanner.CardResult) jsonCard { return jsonCard(c) }); err != nil {
		return err
	}
	fmt.Fprint(out, ",\n  \"findings\": ")
	err := encodeList(out, result.Findings, "  ", func(f rules.Finding) jsonFinding {
		return jsonFinding{
			f.Rule, f.Severity.String(), f.Path, f.Pointer, f.Line, f.Column, f.EndLine, f.EndColumn,
			f.Text(), f.Help, f.Fixable, f.Hint, f.Fingerprint,
		}
	})
	fmt.Fprint(out, "\n}\n")
	return err
}
