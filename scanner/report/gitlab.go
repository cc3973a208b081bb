package report

import (
	"bufio"
	"fmt"

	"cardscan/rules"
	"cardscan/scanner"
)

// gitlabIssue is an entry of a Code Quality report.
type gitlabIssue struct {
	Description string `json:"description"`
	CheckName   string `json:"check_name"`
	Fingerprint string `json:"fingerprint"`
	Severity    string `json:"severity"`
	Location    struct {
		Path  string `json:"path"`
		Lines struct {
			Begin int `json:"begin"`
		} `json:"lines"`
	} `json:"location"`
}

func writeGitLab(out *bufio.Writer, result *scanner.Result, options Options) error {
	severities := levelNames{high: "critical", med: "major", low: "info"}
	err := writeList(out, result.Findings, "", func(f rules.Finding) gitlabIssue {
		issue := gitlabIssue{
			Description: escapeLinks(sentence(&f)),
			CheckName:   f.Rule,
			Fingerprint: f.Fingerprint,
			Severity:    severities.of(f.Severity),
		}
		issue.Location.Path = f.Path
		issue.Location.Lines.Begin = f.Line
		return issue
	})
	fmt.Fprintln(out)
	if options.Notes != nil {
		writeNotes(options.Notes, result.Notes)
	}
	return err
}
