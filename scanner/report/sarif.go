package report

import (
	"bufio"
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"cardscan/rules"
	"cardscan/scanner"
)

// The few SARIF 2.1.0 objects that are needed. A SARIF library would add its schema validator to every start-up.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		Invocations []sarifInvocation `json:"invocations"`
		ColumnKind  string            `json:"columnKind"`
		Results     []sarifResult     `json:"results"`
	}
	sarifDriver struct {
		Name    string      `json:"name"`
		Version string      `json:"version"`
		Rules   []sarifRule `json:"rules"`
	}
	sarifInvocation struct {
		ExecutionSuccessful bool                `json:"executionSuccessful"`
		Notifications       []sarifNotification `json:"toolExecutionNotifications,omitempty"`
	}
	sarifNotification struct {
		Level   string    `json:"level"`
		Message sarifText `json:"message"`
	}
	sarifText struct {
		Text     string `json:"text"`
		Markdown string `json:"markdown,omitempty"`
	}
	sarifRule struct {
		ID               string    `json:"id"`
		Name             string    `json:"name"`
		ShortDescription sarifText `json:"shortDescription"`
		FullDescription  sarifText `json:"fullDescription"`
		Help             sarifText `json:"help"`
		Default          struct {
			Level string `json:"level"`
		} `json:"defaultConfiguration"`
		Properties sarifProperties `json:"properties"`
	}
	sarifProperties struct {
		Tags             []string `json:"tags"`
		Precision        string   `json:"precision"`
		SecuritySeverity string   `json:"security-severity,omitempty"`
		ProblemSeverity  string   `json:"problem.severity,omitempty"`
	}
	sarifResult struct {
		RuleID       string            `json:"ruleId"`
		RuleIndex    int               `json:"ruleIndex"`
		Level        string            `json:"level"`
		Message      sarifText         `json:"message"`
		Locations    [1]sarifLocation  `json:"locations"`
		Fingerprints map[string]string `json:"partialFingerprints"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region sarifRegion `json:"region"`
		} `json:"physicalLocation"`
	}
	sarifRegion struct {
		StartLine   int `json:"startLine"`
		StartColumn int `json:"startColumn"`
		EndLine     int `json:"endLine"`
		EndColumn   int `json:"endColumn"`
	}
)

// GitHub keeps 5,000 results of an upload, and refuses one of more than 10 MB gzipped.
const maxSARIFResults, maxSARIFMessage = 5000, 1500

func sarifLevel(s rules.Severity) string {
	return map[rules.Severity]string{rules.High: "error", rules.Med: "warning", rules.Low: "note"}[s]
}

func writeSARIF(out *bufio.Writer, result *scanner.Result, options Options) error {
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: []sarifResult{}, Invocations: []sarifInvocation{{ExecutionSuccessful: true}}}
	run.Tool.Driver = sarifDriver{Name: "cardscan", Version: cmp.Or(strings.TrimPrefix(options.Version, "v"), "unknown")}
	index := map[string]int{}
	for i, rule := range rules.All() {
		index[rule.ID], run.Tool.Driver.Rules = i, append(run.Tool.Driver.Rules, describeRule(rule))
	}

	findings := slices.DeleteFunc(gravestFirst(result.Findings), func(f rules.Finding) bool { return f.Hint })
	if cut := len(findings) - maxSARIFResults; cut > 0 {
		message := fmt.Sprintf("%d more findings were cut: GitHub keeps only the %d gravest.", cut, maxSARIFResults)
		findings, run.Invocations[0].Notifications = findings[:maxSARIFResults], []sarifNotification{{"warning", sarifText{Text: message}}}
	}
	braces := strings.NewReplacer("{", "{{", "}", "}}")
	for _, f := range findings {
		r := sarifResult{
			RuleID: f.Rule, RuleIndex: index[f.Rule], Level: sarifLevel(f.Severity),
			Message:      sarifText{Text: braces.Replace(unlinked(fmt.Sprintf("%.*s", maxSARIFMessage, sentence(f))))},
			Fingerprints: map[string]string{"cardscan/v1": f.Fingerprint},
		}
		r.Locations[0].Physical.Artifact.URI = uriOf(f.Path)
		r.Locations[0].Physical.Region = sarifRegion{f.Line, f.Column, f.EndLine, f.EndColumn}
		run.Results = append(run.Results, r)
	}
	err := encode(out, sarifLog{"https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json", "2.1.0", []sarifRun{run}}, "")
	fmt.Fprintln(out)
	return err
}

func uriOf(path string) string {
	steps := strings.Split(path, "/")
	for i, step := range steps {
		steps[i] = strings.ReplaceAll(url.PathEscape(step), ":", "%3A") // or the first step would be a scheme
	}
	return strings.Join(steps, "/")
}

func describeRule(rule rules.Rule) sarifRule {
	described := sarifRule{
		ID: rule.ID, Name: rule.Name,
		ShortDescription: sarifText{Text: rule.Summary},
		FullDescription:  sarifText{Text: rule.Summary + " " + rule.Why},
		Help:             sarifText{Text: rule.Explain(), Markdown: rule.Markdown()},
		Properties:       sarifProperties{Tags: []string{"a2a"}, Precision: "very-high"},
	}
	described.Default.Level = sarifLevel(rule.Severity)
	if p := &described.Properties; rule.Security {
		p.Tags, p.Precision = append(p.Tags, "security"), "high"
		p.SecuritySeverity = map[rules.Severity]string{rules.High: "8.0", rules.Med: "5.0", rules.Low: "2.0"}[rule.Severity]
	} else {
		p.ProblemSeverity = map[rules.Severity]string{rules.High: "error", rules.Med: "warning", rules.Low: "recommendation"}[rule.Severity]
	}
	return described
}
