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

func writeGitLab(out *bufio.Writer, result *scanner.Result, _ Options) error {
	severities := map[rules.Severity]string{rules.High: "critical", rules.Med: "major", rules.Low: "info"}
	err := encodeList(out, result.Findings, "", func(f rules.Finding) gitlabIssue {
		issue := gitlabIssue{Description: unlinked(sentence(f)), CheckName: f.Rule, Fingerprint: f.Fingerprint, Severity: severities[f.Severity]}
		issue.Location.Path, issue.Location.Lines.Begin = f.Path, f.Line
		return issue
	})
	fmt.Fprintln(out)
	return err
}
