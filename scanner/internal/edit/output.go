package edit

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"cardscan/rules"
	"cardscan/rules/card"
	"cardscan/rules/safetext"
	"cardscan/scanner/git"
	"cardscan/scanner/internal/config"
	"cardscan/scanner/internal/policy"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/workspace"
)

// reportStart matches the start of a report as JSON, as SARIF, for GitLab, for GitHub and as text.
const reportStart = `^(\{\s*"version": 1,\s*"verdict":|\{\s*"\$schema": "[^"]*sarif|` +
	`\[\s*(\]|\{\s*"description": ".*",\s*"check_name":)|::(error|warning|notice) |` +
	`(PASS|WARN|FAIL): |.*:\d+:\d+: (HIGH|MED|LOW) )`

// CheckOutput refuses a report's name if a scan may read the file that is there. The user has named the inputs.
func CheckOutput(
	ctx context.Context, w *workspace.Workspace, options policy.Options, inputs []string, name string,
) error {
	target, err := filepath.EvalSymlinks(w.Paths.Absolute(name))
	info, statErr := os.Stat(target)
	if err != nil || statErr != nil || !info.Mode().IsRegular() {
		return nil // there is nothing to lose, or the write will say what is wrong
	}
	start, err := readStart(target)
	if err != nil {
		return err
	}
	options.OptionalConfig = true
	p, err := policy.Load(w.Disk(ctx), w.Paths, options)
	if err != nil { // the scan may have had a sound one, from the index or a revision
		p = policy.FromConfig(config.Default())
	}
	isNamed := slices.ContainsFunc(inputs, func(input string) bool {
		other, err := os.Stat(w.Paths.Absolute(input))
		return input != "" && err == nil && os.SameFile(info, other)
	})
	typed, _ := w.Paths.FromRoot(name)
	linked, _ := w.Paths.FromRoot(target)
	what := cmp.Or(roleOf(p, typed, start), roleOf(p, linked, start))
	switch {
	case what != "":
	case isNamed:
		what = "the scan's input"
	case len(start) == 0 || regexp.MustCompile(reportStart).Match(start):
		return nil
	case p.Config.MayBePin(linked):
		what = "the pin"
	case reader.IsJSON(linked) && bytes.ContainsRune(start, '"'): // any JSON file may hold a card
		what = "the JSON file"
	case isTracked(ctx, target): // a card in code may take its text from any file
		what = "the tracked file"
	default:
		return nil
	}
	return fmt.Errorf("--output would overwrite %s %s; choose another name", what, safetext.Printable(name))
}

// roleOf says what a file is to a scan, whatever else it looks like.
func roleOf(p *policy.Policy, path string, start []byte) string {
	switch {
	case p.IsCard(path) || rules.Parse(start).IsCard():
		return "the card"
	case p.IsPolicyFile(path):
		return "the policy's file"
	case card.IsSource(path):
		return "the source file"
	}
	return ""
}

// readStart reads as much as a card may have. An earlier report may be far larger.
func readStart(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, fmt.Errorf("--output names a file that cannot be read: %s", safetext.Printable(err.Error()))
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, rules.MaxCardSize))
}

func isTracked(ctx context.Context, name string) bool {
	dir, base := filepath.Split(name)
	listed, _ := git.In(ctx, dir, "--literal-pathspecs", "ls-files", "--", base).Output() // it fails outside git
	return listed != ""
}
