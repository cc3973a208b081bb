// Package report writes a scan's result in one of the output formats.
package report

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"cardscan/rules"
	"cardscan/scanner"
)

// Options says how to write a report.
type Options struct {
	Format  string // "text", "json", "sarif", "github" or "gitlab"; "" is text
	Color   bool   // for text
	Version string // of the tool, for SARIF
}

type format struct {
	name  string
	write func(*bufio.Writer, *scanner.Result, Options) error
}

var formats = []format{{"text", writeText}, {"json", writeJSON}, {"sarif", writeSARIF}, {"github", writeGitHub}, {"gitlab", writeGitLab}}

func (o Options) format() (format, error) {
	var names []string
	for _, f := range formats {
		if o.Format == "" || strings.EqualFold(f.name, o.Format) {
			return f, nil
		}
		names = append(names, f.name)
	}
	return format{}, fmt.Errorf("unknown format %s; %s", rules.Quote(o.Format), rules.Suggest(o.Format, names))
}

// Check reports an unknown format, so that it can be refused before a scan.
func (o Options) Check() error {
	_, err := o.format()
	return err
}

// Write writes the result. The same result gives the same bytes. JSON wants a result scanned with Options.Digests.
func Write(w io.Writer, result *scanner.Result, options Options) error {
	f, err := options.format()
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w) // it keeps the first error for Flush
	if err := f.write(out, result, options); err != nil {
		return err
	}
	return out.Flush()
}

// encode writes a value as JSON that is safe to print, its lines after the first starting with margin.
func encode[T any](out *bufio.Writer, value T, margin string) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(margin, "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := out.WriteString(rules.PrintableJSON(strings.TrimSuffix(encoded.String(), "\n")))
	return err
}

// encodeList converts and writes one element at a time, so that a large report is never held twice.
func encodeList[T, U any](out *bufio.Writer, list []T, margin string, convert func(T) U) error {
	opener := "["
	for _, element := range list {
		fmt.Fprint(out, opener, "\n", margin, "  ")
		if err := encode(out, convert(element), margin+"  "); err != nil {
			return err
		}
		opener = ","
	}
	if len(list) == 0 {
		fmt.Fprint(out, "[]")
	} else {
		fmt.Fprint(out, "\n", margin, "]")
	}
	return nil
}

// gravestFirst orders the findings for a reader that keeps only the first so many.
func gravestFirst(findings []rules.Finding) []rules.Finding {
	sorted := slices.Clone(findings)
	slices.SortStableFunc(sorted, func(a, b rules.Finding) int { return int(b.Severity - a.Severity) })
	return sorted
}

// advice is a finding's help line.
func advice(f rules.Finding) string {
	if f.Fixable {
		return f.Help + ` ("cardscan fix" mends this)`
	}
	return f.Help
}

// sentence is a finding's message and advice, for a format that has one place for both.
func sentence(f rules.Finding) string { return f.Text() + ". To mend: " + advice(f) + "." }

// unlinked escapes the brackets that would make [text](target) a link in a web page.
func unlinked(text string) string { return brackets.Replace(text) }

var brackets = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`)
