package report_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"

	"cardscan/rules"
	"cardscan/scanner"
	"cardscan/scanner/report"
	"cardscan/testdata/cardtest"
)

type sarifRun struct {
	Tool struct {
		Driver struct {
			Rules []struct {
				ID                   string
				FullDescription      struct{ Text string }
				DefaultConfiguration struct{ Level string }
				Properties           struct {
					Security string `json:"security-severity"`
				}
			}
		}
	}
	Results []struct {
		RuleID, Level       string
		RuleIndex           int
		Message             struct{ Text string }
		PartialFingerprints struct{ PrimaryLocationLineHash string }
		RelatedLocations    []struct {
			ID               int
			PhysicalLocation struct{ Region struct{ StartLine int } }
		}
	}
}

func write(t *testing.T, result *scanner.Result, options report.Options) string {
	t.Helper()
	var out strings.Builder
	if err := report.Write(&out, result, options); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func sarif(t *testing.T, result *scanner.Result) sarifRun {
	t.Helper()
	var log struct{ Runs [1]sarifRun }
	if err := json.Unmarshal([]byte(write(t, result, report.Options{Format: "sarif"})), &log); err != nil {
		t.Fatal(err)
	}
	return log.Runs[0]
}

func lint(t *testing.T, path string, card []byte, config string) *scanner.Result {
	t.Helper()
	result, err := scanner.Lint(path, card, []byte(config))
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestSARIFSeverityFollowsTheConfig(t *testing.T) {
	const config = "overrides: [{cards: old/**, rules: {CARD-003: MED}}]"
	card := cardtest.Card("URL=http://ferry.example.com/a2a")
	high := lint(t, "new/agent-card.json", card, config)
	med := lint(t, "old/agent-card.json", card, config)
	both := *high
	both.Findings = append(both.Findings, med.Findings...)
	for want, result := range map[string]*scanner.Result{
		`CARD-003 error (error "8.0") `:                              high,
		`CARD-003 warning (warning "5.0") `:                          med,
		`CARD-003 error (warning "") CARD-003 warning (warning "") `: &both,
	} {
		run := sarif(t, result)
		got := ""
		for _, r := range run.Results {
			rule := run.Tool.Driver.Rules[r.RuleIndex]
			got += fmt.Sprintf("%s %s (%s %q) ", rule.ID, r.Level, rule.DefaultConfiguration.Level, rule.Properties.Security)
		}
		if got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestSARIFTellsFindingsOnOneLineApart(t *testing.T) {
	hashes := func(card []byte) map[string]bool {
		found := map[string]bool{}
		for _, r := range sarif(t, lint(t, "agent-card.json", card, "")).Results {
			found[r.PartialFingerprints.PrimaryLocationLineHash] = true
		}
		return found
	}
	oneLine := func(card []byte) []byte { return bytes.ReplaceAll(card, []byte("\n"), nil) }
	const modes = `/defaultInputModes=["x","x","y"]`
	before := hashes(oneLine(cardtest.Card(modes)))
	after := hashes(oneLine(cardtest.Card(modes, "URL=http://ferry.example.com/a2a", "/description=Moves them along.")))
	if len(before) != 3 || len(after) != 4 || after[""] {
		t.Fatalf("before: %v\nafter: %v", before, after)
	}
	for hash := range before {
		if !after[hash] {
			t.Errorf("%s did not survive another edit of the line", hash)
		}
	}
	if alone := hashes(cardtest.Card(modes)); len(alone) != 1 || !alone[""] {
		t.Errorf("findings on their own lines are not left to the upload action: %v", alone)
	}
}

func TestNotesReachTheReaderInEveryFormat(t *testing.T) {
	result := lint(t, "agent-card.json", cardtest.Card(), "")
	result.Notes = []string{"one card was not checked"}
	for _, format := range []string{"text", "json", "sarif", "github", "gitlab"} {
		var beside strings.Builder
		out := write(t, result, report.Options{Format: format, Notes: &beside})
		if strings.Count(out+beside.String(), result.Notes[0]) != 1 {
			t.Errorf("%s does not give the note once:\n%.500s", format, out)
		}
	}
}

func TestIncompleteArguments(t *testing.T) {
	if report.Write(nil, &scanner.Result{}, report.Options{}) == nil {
		t.Error("no error without a writer")
	}
	if report.Write(io.Discard, nil, report.Options{}) == nil {
		t.Error("no error without a result")
	}
	own := &scanner.Result{Findings: []rules.Finding{{Rule: "own-rule", Severity: rules.Med, Message: "it is odd"}}}
	for _, format := range []string{"text", "json", "sarif", "github", "gitlab"} {
		write(t, &scanner.Result{}, report.Options{Format: format})
		if out := write(t, own, report.Options{Format: format}); !strings.Contains(out, "it is odd") {
			t.Errorf("%s drops a caller's own finding:\n%.500s", format, out)
		}
	}
	run := sarif(t, own)
	if described := run.Tool.Driver.Rules[run.Results[0].RuleIndex].ID; described != "own-rule" {
		t.Errorf("a caller's own finding points at %s", described)
	}
}
