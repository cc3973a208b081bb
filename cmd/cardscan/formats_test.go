package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"cardscan/rules/checks"
	"cardscan/testdata/cardtest"
)

func unmarshal[T any](t *testing.T, data []byte) (value T) {
	t.Helper()
	if err := json.Unmarshal(data, &value); err != nil {
		t.Fatalf("%v: %.500s", err, data)
	}
	return value
}

type jsonReport struct {
	Version  int
	Verdict  string
	Cards    []struct{ Path, Generation, Digest, Pin, Signature string }
	Findings []struct {
		Rule, Severity, Path, Pointer, Fingerprint string
		Line, Column, EndLine, EndColumn           int
		Hint                                       bool
	}
}

type sarifReport struct {
	Runs []struct {
		ColumnKind string
		Tool       struct {
			Driver struct {
				Rules []struct {
					ID                                      string
					ShortDescription, FullDescription, Help struct{ Text string }
					Properties                              struct {
						Tags     []string
						Security string `json:"security-severity"`
					}
				}
			}
		}
		Invocations []struct {
			ToolExecutionNotifications []struct{ Message struct{ Text string } }
		}
		Results []struct {
			RuleID, Level       string
			RuleIndex           int
			PartialFingerprints map[string]string
			Locations           []struct {
				PhysicalLocation struct {
					ArtifactLocation struct{ URI string }
					Region           struct{ StartLine, StartColumn, EndLine, EndColumn int }
				}
			}
		}
	}
}

func faultyTree(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	card := cardtest.Card("URL=http://ferry.example.com/a2a", `/defaultInputModes=["x","x"]`)
	writeFile(t, filepath.Join(dir, "a b", "agent-card.json"), card)
	writeFile(t, filepath.Join(dir, "torn", "agent-card.json"), nil)
	return dir
}

// The members that scripts rely on, and a fingerprint as baselines have stored it.
func TestJSONReportIsStable(t *testing.T) {
	out, status := run(t, faultyTree(t), binary, "--format", "json")
	report := unmarshal[jsonReport](t, []byte(out))
	got := fmt.Sprint(status, report.Version, " ", report.Verdict,
		report.Cards[1], report.Findings[0], len(report.Cards[0].Digest))
	const want = "1 1 FAIL{torn/agent-card.json none  none none} " +
		"{CARD-003 HIGH a b/agent-card.json /supportedInterfaces/0/url d583e4b85a794a5443b54efe907252d8 34 14 34 44 false} 71"
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestEveryFormatHasTheSameStatusAndTheSameBytesEachRun(t *testing.T) {
	dir := faultyTree(t)
	for i := range 40 {
		writeFile(t, filepath.Join(dir, fmt.Sprint(i), "agent-card.json"), cardtest.Card("@0.3", "@bare", "/skills=[{},{}]"))
	}
	text, _ := run(t, dir, binary)
	for _, format := range []string{"text", "json", "sarif", "github", "gitlab"} {
		direct, status := run(t, dir, binary, "--format", format)
		terminal, fileStatus := run(t, dir, binary, "--format", format, "--output", "report")
		if status != 1 || fileStatus != 1 || terminal != text || string(readFile(t, filepath.Join(dir, "report"))) != direct {
			t.Errorf("%s: exit statuses %d and %d, or the outputs differ", format, status, fileStatus)
		}
	}
}

func TestSARIFMeetsGitHubsRules(t *testing.T) {
	dir := faultyTree(t)
	out, _ := run(t, dir, binary, "--format", "sarif", "--report", "LOW")
	scan := unmarshal[sarifReport](t, []byte(out)).Runs[0]
	var results []string
	for _, rule := range scan.Tool.Driver.Rules {
		full := rule.FullDescription.Text
		if rule.ShortDescription.Text == "" || rule.Help.Text == "" || full == "" || len(full) > 1024 {
			t.Errorf("%s: a description is empty or too long", rule.ID)
		}
		own, _ := checks.Builtin().Lookup(rule.ID)
		if isAlert := slices.Contains(rule.Properties.Tags, "security"); isAlert != own.Security ||
			isAlert != (rule.Properties.Security != "") {
			t.Errorf("%s: %+v", rule.ID, rule.Properties)
		}
	}
	for _, result := range scan.Results {
		place := result.Locations[0].PhysicalLocation
		folder := place.ArtifactLocation.URI[:5]
		results = append(results, fmt.Sprint(result.RuleID[5:], " ", result.Level, " ", folder, place.Region))
		if scan.Tool.Driver.Rules[result.RuleIndex].ID != result.RuleID || result.PartialFingerprints["cardscan/v1"] == "" {
			t.Errorf("%+v", result)
		}
	}
	const want = "unicodeCodePoints " +
		"[003 error a%20b{34 14 34 44} 012 error torn/{1 1 1 2} " +
		"020 warning a%20b{6 5 6 8} 020 warning a%20b{7 5 7 8} 030 note a%20b{1 1 1 2}]"
	if got := fmt.Sprint(scan.ColumnKind, " ", results); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	out = mustRun(t, t.TempDir(), binary, "--format", "sarif", "--allow-empty")
	if !strings.Contains(out, `"results": []`) {
		t.Errorf("with no findings: %.300s", out)
	}
}

func TestSARIFKeepsTheMostSevere(t *testing.T) {
	dir := faultyTree(t)
	card := cardtest.Card(`/defaultInputModes=[` + strings.Repeat(`"x",`, 99) + `"x"]`)
	for i := range 51 {
		writeFile(t, filepath.Join(dir, fmt.Sprint(i), "agent-card.json"), card)
	}
	out, _ := run(t, dir, binary, "--format", "sarif")
	scan := unmarshal[sarifReport](t, []byte(out)).Runs[0]
	said := fmt.Sprint(scan.Invocations)
	if len(scan.Results) != 5000 || scan.Results[1].Level != "error" || !strings.Contains(said, "104 more") {
		t.Errorf("%d results; %s", len(scan.Results), said)
	}
}

func TestGitLabEntriesDoNotCollapse(t *testing.T) {
	out, _ := run(t, faultyTree(t), binary, "--format", "gitlab")
	issues := unmarshal[[]struct {
		Description, Fingerprint, Severity string
		CheckName                          string `json:"check_name"`
		Location                           struct {
			Path  string
			Lines struct{ Begin int }
		}
	}](t, []byte(out))
	const first = "CARD-003critical{a b/agent-card.json {34}}"
	if len(issues) != 4 || issues[1].Fingerprint == issues[2].Fingerprint || issues[0].Description == "" ||
		fmt.Sprint(issues[0].CheckName, issues[0].Severity, issues[0].Location) != first {
		t.Errorf("%+v", issues)
	}
}
