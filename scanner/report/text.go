package report

import (
	"bufio"
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"cardscan/rules"
	"cardscan/scanner"
)

// A rule that does not block and has more than manyFindings shows only fewFindings.
const manyFindings, fewFindings = 10, 3

const (
	bold   = "1"
	red    = "1;31"
	green  = "1;32"
	yellow = "1;33"
	cyan   = "36"
)

type textWriter struct {
	*bufio.Writer
	result *scanner.Result
	color  bool
}

func (t textWriter) paint(color, text string) string {
	if !t.color {
		return text
	}
	return "\x1b[" + color + "m" + text + "\x1b[0m"
}

func writeText(out *bufio.Writer, result *scanner.Result, options Options) error {
	t := textWriter{out, result, options.Color}
	totals, shown := map[string]int{}, map[string]int{}
	for _, f := range result.Findings {
		if f.Severity < result.Block {
			totals[f.Rule]++
		}
	}
	for _, omission := range result.Omitted {
		if omission.Severity < result.Block {
			totals[omission.Rule] += omission.Count
		}
	}
	for _, f := range result.Findings {
		if f.Severity < result.Block {
			if shown[f.Rule]++; totals[f.Rule] > manyFindings && shown[f.Rule] > fewFindings {
				continue
			}
		}
		t.finding(f)
	}
	for _, rule := range rules.All() {
		if totals[rule.ID] > manyFindings {
			fmt.Fprintf(t, "… and %d more %s (%s); --format json lists them\n", totals[rule.ID]-fewFindings, rule.ID, rule.Name)
		}
	}
	if len(result.Findings) > 0 {
		fmt.Fprintln(t)
	}
	t.summary()
	return nil
}

func (t textWriter) finding(f rules.Finding) {
	color := map[rules.Severity]string{rules.High: red, rules.Med: yellow, rules.Low: cyan}[f.Severity]
	place := rules.PrintableLine(fmt.Sprintf("%s:%d:%d:", t.result.Local(f.Path), f.Line, f.Column))
	message, blocks := f.Message, f.Severity >= t.result.Block
	if f.Fixable && !blocks {
		message += ` ("cardscan fix" mends this)`
	}
	fmt.Fprintln(t, t.paint(bold, place), t.paint(color, f.Severity.String()), f.Rule, message)

	number := fmt.Sprintf("%5d", f.Line)
	gutter := strings.Repeat(" ", len(number))
	if e := f.Excerpt; e != nil {
		fmt.Fprintln(t, t.paint(cyan, number+" |"), rules.Printable(e.Before+e.Marked+e.After))
		fmt.Fprintln(t, t.paint(cyan, gutter+" |"), strings.Repeat(" ", cells(e.Before))+t.paint(color, strings.Repeat("^", max(1, cells(e.Marked)))))
	}
	for _, detail := range f.Details {
		fmt.Fprintln(t, t.paint(cyan, gutter+" -"), detail)
	}
	if blocks {
		fmt.Fprintln(t, t.paint(cyan, gutter+" ="), advice(f))
	}
}

// cells is how wide text is on a terminal.
func cells(text string) int {
	total := 0
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			total += 2
		case !unicode.In(r, unicode.Mn, unicode.Me):
			total++
		}
	}
	return total
}

func (t textWriter) summary() {
	r := t.result
	byLevel, paths, total := map[rules.Severity]int{}, map[string]bool{}, len(r.Findings)
	for _, f := range r.Findings {
		byLevel[f.Severity]++
		paths[f.Path] = true
	}
	for _, omission := range r.Omitted {
		byLevel[omission.Severity] += omission.Count
		total += omission.Count
	}
	affected := 0
	for _, card := range r.Cards {
		if paths[card.Path] {
			affected++
		}
	}
	line := "no findings in " + plural(len(r.Cards), "card")
	if total > 0 {
		var levels []string
		for _, level := range [...]rules.Severity{rules.High, rules.Med, rules.Low} {
			if byLevel[level] > 0 {
				levels = append(levels, fmt.Sprintf("%d %s", byLevel[level], level))
			}
		}
		line = fmt.Sprintf("%s (%s) in %d of %s", plural(total, "finding"), strings.Join(levels, ", "), affected, plural(len(r.Cards), "card"))
		if others := len(paths) - affected; others > 0 {
			line += " and " + plural(others, "other file")
		}
	}
	if r.Baselined > 0 {
		line += fmt.Sprintf("; %d in the baseline", r.Baselined)
	}
	if r.Ignored > 0 {
		line += fmt.Sprintf("; %d ignored", r.Ignored)
	}
	fmt.Fprintln(t, t.paint(map[string]string{scanner.Pass: green, scanner.Warn: yellow, scanner.Fail: red}[r.Verdict], r.Verdict+":"), line)
	for _, note := range r.Notes {
		fmt.Fprintln(t, "note:", note)
	}
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
