package report

import (
	"bufio"
	"cmp"
	"fmt"
	"net/url"
	"strings"

	"cardscan/rules"
	"cardscan/scanner"
	"cardscan/scanner/internal/snapshot"
)

const sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

// GitHub keeps 5,000 results of an upload, and refuses one of more than 10 MB gzipped.
const (
	maxSARIFResults     = 5000
	maxSARIFMessage     = 1500
	maxSARIFDescription = 1024
)

var (
	sarifLevels        = levelNames{high: "error", med: "warning", low: "note"}
	securitySeverities = levelNames{high: "8.0", med: "5.0", low: "2.0"}
	problemSeverities  = levelNames{high: "error", med: "warning", low: "recommendation"}
)

func writeSARIF(out *bufio.Writer, result *scanner.Result, options Options) error {
	findings, cut := selectForSARIF(result)
	descriptors, ruleIndex := describeRules(rulesOf(result), findings)
	run := sarifRun{
		ColumnKind:  "unicodeCodePoints",
		Invocations: []sarifInvocation{{ExecutionSuccessful: true, Notifications: notifications(result.Notes, cut)}},
		Results:     make([]sarifResult, len(findings)),
	}
	run.Tool.Driver = sarifDriver{
		Name:    "cardscan",
		Version: cmp.Or(strings.TrimPrefix(options.Version, "v"), "unknown"),
		Rules:   descriptors,
	}
	for i, f := range findings {
		run.Results[i] = toSARIFResult(f, ruleIndex[f.Rule])
	}
	tellApartOnOneLine(findings, run.Results)
	encode := newEncoder[sarifLog](out, "")
	err := encode(sarifLog{Schema: sarifSchema, Version: "2.1.0", Runs: []sarifRun{run}})
	fmt.Fprintln(out)
	return err
}

// selectForSARIF leaves out the hints, keeps the most severe of the rest, and counts those that did not fit.
func selectForSARIF(result *scanner.Result) (kept []*rules.Finding, cut int) {
	for f := range mostSevereFirst(result) {
		switch {
		case f.Hint:
		case len(kept) < maxSARIFResults:
			kept = append(kept, f)
		default:
			cut++
		}
	}
	return kept, cut
}

func notifications(notes []string, cut int) []sarifNotification {
	var list []sarifNotification
	if cut > 0 {
		text := fmt.Sprintf("%d more findings were cut: GitHub keeps only the %d most severe.", cut, maxSARIFResults)
		list = append(list, sarifNotification{Level: "warning", Message: sarifMessage(text)})
	}
	for _, note := range notes {
		list = append(list, sarifNotification{Level: "note", Message: sarifMessage(note)})
	}
	return list
}

// sarifMessage keeps text from becoming a link or a placeholder.
func sarifMessage(text string) sarifText {
	text = escapeLinks(fmt.Sprintf("%.*s", maxSARIFMessage, text))
	return sarifText{Text: strings.ReplaceAll(strings.ReplaceAll(text, "{", "{{"), "}", "}}")}
}

func toSARIFResult(f *rules.Finding, ruleIndex int) sarifResult {
	result := sarifResult{
		RuleID:       f.Rule,
		RuleIndex:    ruleIndex,
		Level:        sarifLevels.of(f.Severity),
		Message:      sarifMessage(sentence(f)),
		Locations:    [1]sarifLocation{locate(f.Path, sarifRegion{f.Line, f.Column, f.EndLine, f.EndColumn})},
		Fingerprints: map[string]string{"cardscan/v1": f.Fingerprint},
	}
	for i, related := range f.Related() {
		location := locate(related.Path, sarifRegion{related.Line, related.Column, related.EndLine, related.EndColumn})
		location.ID = i + 1
		location.Message = new(sarifMessage(related.Message))
		result.Related = append(result.Related, location)
		// GitHub shows only the related locations that the message links to.
		link := fmt.Sprintf("line %d", related.Line)
		if related.Path != f.Path {
			link += " of another file" // a path could end the link
		}
		result.Message.Text += fmt.Sprintf(" See [%s](%d).", link, location.ID)
	}
	return result
}

func locate(path string, region sarifRegion) sarifLocation {
	steps := strings.Split(path, "/")
	for i, step := range steps {
		steps[i] = strings.ReplaceAll(url.PathEscape(step), ":", "%3A") // or the first step would be a scheme
	}
	var location sarifLocation
	location.Physical.Artifact.URI = strings.Join(steps, "/")
	if snapshot.IsURL(path) {
		location.Physical.Artifact.URI = path
	}
	location.Physical.Region = region
	return location
}

// tellApartOnOneLine sets primaryLocationLineHash, by which GitHub matches alerts, on the results that share a line.
// The upload action would give them all one value. It warns about each value that it did not work out itself,
// so a result that is alone on its line is left to it.
func tellApartOnOneLine(findings []*rules.Finding, results []sarifResult) {
	type line struct {
		path   string
		number int
	}
	onLine := map[line]int{}
	for _, f := range findings {
		onLine[line{f.Path, f.Line}]++
	}
	seen := map[string]int{}
	for i, f := range findings {
		if onLine[line{f.Path, f.Line}] > 1 {
			seen[f.Fingerprint]++
			results[i].Fingerprints["primaryLocationLineHash"] = fmt.Sprintf("%s:%d", f.Fingerprint, seen[f.Fingerprint])
		}
	}
}

// levelRange is the lowest and the highest level among a rule's results.
type levelRange struct{ lowest, highest rules.Severity }

// describeRules describes each rule at the level that its results have, and says where in the list each one is.
func describeRules(list []rules.Rule, findings []*rules.Finding) (descriptors []sarifRule, index map[string]int) {
	index = map[string]int{}
	for i, rule := range list {
		index[rule.ID] = i
	}
	found := map[string]levelRange{}
	for _, f := range findings { // most severe first
		found[f.Rule] = levelRange{lowest: f.Severity, highest: max(f.Severity, found[f.Rule].highest)}
		if _, known := index[f.Rule]; !known { // in a result that a caller put together
			index[f.Rule] = len(list)
			list = append(list[:len(list):len(list)], rules.Rule{ID: f.Rule, Summary: f.Message})
		}
	}
	for _, rule := range list {
		levels := cmp.Or(found[rule.ID], levelRange{lowest: rule.Severity, highest: rule.Severity})
		descriptors = append(descriptors, describeRule(rule, levels))
	}
	return descriptors, index
}

func describeRule(rule rules.Rule, levels levelRange) sarifRule {
	fullDescription := strings.TrimSpace(rule.Summary + " " + rule.Why)
	descriptor := sarifRule{
		ID:               rule.ID,
		ShortDescription: sarifText{Text: fmt.Sprintf("%.*s", maxSARIFDescription, rule.Summary)},
		FullDescription:  sarifText{Text: fmt.Sprintf("%.*s", maxSARIFDescription, fullDescription)},
		Help:             sarifText{Text: rule.Explain(), Markdown: rule.Markdown()},
		Properties:       sarifProperties{Tags: []string{"a2a"}, Precision: "very-high"},
	}
	if rule.Name != rule.ID { // SARIF does not allow them to be the same, as a custom rule's are
		descriptor.Name = rule.Name
	}
	descriptor.Default.Level = sarifLevels.of(levels.lowest)
	properties := &descriptor.Properties
	if rule.Security {
		properties.Tags = append(properties.Tags, "security")
		properties.Precision = "high"
	}
	// GitHub puts a rule's security-severity above each result's own level, so it must be true of them all.
	if rule.Security && levels.lowest == levels.highest {
		properties.SecuritySeverity = securitySeverities.of(levels.lowest)
	} else {
		properties.ProblemSeverity = problemSeverities.of(levels.lowest)
	}
	return descriptor
}
