// Package report writes a scan's result in one of the output formats.
package report

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"cardscan/rules"
	"cardscan/rules/checks"
	"cardscan/rules/safetext"
	"cardscan/scanner"
)

// Options says how to write a report.
type Options struct {
	Format  string // "text", "json", "sarif", "github" or "gitlab"; "" is text
	Color   bool   // for text
	Version string // of the tool, for SARIF

	// Notes gets the result's notes when the format has no place for them, as GitLab's has not. It may be nil.
	Notes io.Writer
}

type format struct {
	name  string
	write func(*bufio.Writer, *scanner.Result, Options) error
}

var formats = [...]format{
	{"text", writeText},
	{"json", writeJSON},
	{"sarif", writeSARIF},
	{"github", writeGitHub},
	{"gitlab", writeGitLab},
}

func (o Options) format() (format, error) {
	var names []string
	for _, f := range formats {
		if o.Format == "" || strings.EqualFold(f.name, o.Format) {
			return f, nil
		}
		names = append(names, f.name)
	}
	return format{}, fmt.Errorf("unknown format %s; %s", safetext.Quote(o.Format), safetext.Suggest(o.Format, names))
}

// Check reports an unknown format, so that it can be refused before a scan.
func (o Options) Check() error {
	_, err := o.format()
	return err
}

// Write writes the result piece by piece, so a large report is never held in memory.
// The same result gives the same bytes. JSON needs a result that was scanned with Options.Digests.
func Write(w io.Writer, result *scanner.Result, options Options) error {
	if w == nil || result == nil {
		return errors.New("a report needs a writer and a result")
	}
	f, err := options.format()
	if err != nil {
		return err
	}
	out := bufio.NewWriterSize(w, 64<<10) // it keeps the first error for Flush
	if err := f.write(out, result, options); err != nil {
		return err
	}
	return out.Flush()
}

// levels are the levels of findings, most severe first.
var levels = [...]rules.Severity{rules.High, rules.Med, rules.Low}

// levelNames is how one format spells each level.
type levelNames struct{ high, med, low string }

func (n levelNames) of(level rules.Severity) string {
	switch level {
	case rules.High:
		return n.high
	case rules.Med:
		return n.med
	}
	return n.low
}

// mostSevereFirst orders the findings for a reader that keeps only the first few.
func mostSevereFirst(result *scanner.Result) iter.Seq[*rules.Finding] {
	return func(yield func(*rules.Finding) bool) {
		for _, level := range levels {
			for i, f := range result.Findings {
				if f.Severity == level && !yield(&result.Findings[i]) {
					return
				}
			}
		}
	}
}

// rulesOf lists the rules that a result was judged by.
func rulesOf(result *scanner.Result) []rules.Rule {
	if result.Rules == nil { // a caller put it together
		return checks.Builtin().Rules()
	}
	return result.Rules
}

const fixableNote = ` ("cardscan fix" can fix this)`

// advice is a finding's help line.
func advice(f *rules.Finding) string {
	if f.Fixable {
		return f.Help + fixableNote
	}
	return f.Help
}

// sentence is a finding's message and advice, for a format that has one place for both.
func sentence(f *rules.Finding) string {
	text := strings.TrimSuffix(f.Text(), ".") + "."
	if f.Path != f.CardPath() {
		text += " It is in the card " + safetext.Printable(f.CardID()) + "."
	}
	if f.Help == "" {
		return text
	}
	return text + " To fix: " + strings.TrimSuffix(advice(f), ".") + "."
}

// escapeLinks escapes the brackets that would make [text](target) a link in a web page.
func escapeLinks(text string) string {
	text = strings.ReplaceAll(text, `\`, `\\`)
	return strings.ReplaceAll(strings.ReplaceAll(text, "[", `\[`), "]", `\]`)
}

func writeNotes(out io.Writer, notes []string) {
	for _, note := range notes {
		fmt.Fprintln(out, "note:", note)
	}
}
