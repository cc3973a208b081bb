package report

import (
	"bufio"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"cardscan/rules"
	"cardscan/rules/safetext"
	"cardscan/scanner"
)

// The terminal's codes for styles.
const (
	bold   = "1"
	red    = "1;31"
	green  = "1;32"
	yellow = "1;33"
	cyan   = "36"
)

var levelColors = levelNames{high: red, med: yellow, low: cyan}

type textWriter struct {
	*bufio.Writer
	result *scanner.Result
	color  bool
}

func writeText(out *bufio.Writer, result *scanner.Result, options Options) error {
	t := textWriter{Writer: out, result: result, color: options.Color}
	t.claims()
	t.findings()
	if len(result.Findings) > 0 {
		fmt.Fprintln(t)
	}
	t.summary()
	return nil
}

func (t textWriter) paint(color, text string) string {
	if !t.color {
		return text
	}
	return "\x1b[" + color + "m" + text + "\x1b[0m"
}

func (t textWriter) place(path string, line, column int) string {
	return safetext.Line(fmt.Sprintf("%s:%d:%d", t.result.Local(path), line, column))
}

func (t textWriter) finding(f *rules.Finding) {
	color := levelColors.of(f.Severity)
	blocks := f.Severity >= t.result.Block
	message := f.Message
	if f.Fixable && !blocks {
		message += fixableNote
	}
	place := t.place(f.Path, f.Line, f.Column) + ":"
	fmt.Fprintln(t, t.paint(bold, place), t.paint(color, f.Severity.String()), f.Rule, message)

	number := fmt.Sprintf("%5d", f.Line)
	gutter := strings.Repeat(" ", len(number))
	if e := f.Excerpt; e != nil {
		underline := t.paint(color, strings.Repeat("^", max(1, cells(e.Marked))))
		fmt.Fprintln(t, t.paint(cyan, number+" |"), safetext.Printable(e.Before+e.Marked+e.After))
		fmt.Fprintln(t, t.paint(cyan, gutter+" |"), strings.Repeat(" ", cells(e.Before))+underline)
	}
	for _, detail := range f.Details {
		fmt.Fprintln(t, t.paint(cyan, gutter+" -"), detail)
	}
	for _, related := range f.Related() {
		place := fmt.Sprintf("line %d", related.Line)
		if related.Path != f.Path {
			place = t.place(related.Path, related.Line, related.Column)
		}
		fmt.Fprintf(t, "%s %s: %s\n", t.paint(cyan, gutter+" >"), place, related.Message)
	}
	if blocks && f.Help != "" {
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

// summary writes the verdict, the counts and the notes.
func (t textWriter) summary() {
	r := t.result
	line := "no findings in " + plural(len(r.Cards), "card")
	if len(r.Findings) > 0 {
		line = countFindings(r) + " in " + countPlaces(r)
	}
	if r.Baselined > 0 {
		line += fmt.Sprintf("; %d in the baseline", r.Baselined)
	}
	if r.Ignored > 0 {
		line += fmt.Sprintf("; %d ignored", r.Ignored)
	}
	if parts := notChecked(r.Cards); parts != "" {
		line += "; not checked: " + parts
	}
	colors := map[string]string{scanner.Pass: green, scanner.Warn: yellow, scanner.Fail: red}
	fmt.Fprintln(t, t.paint(colors[r.Verdict], r.Verdict+":"), line)
	writeNotes(t, r.Notes)
}

// notChecked gives "the endpoint of 2 cards, the skills of 1 card", or "".
func notChecked(cards []scanner.CardResult) string {
	var counts [3]int
	for _, card := range cards {
		for i, unknown := range [...]bool{card.NotChecked.Endpoint, card.NotChecked.Skills, card.NotChecked.Security} {
			if unknown {
				counts[i]++
			}
		}
	}
	var parts []string
	for i, name := range [...]string{"endpoint", "skills", "security"} {
		if counts[i] > 0 {
			parts = append(parts, "the "+name+" of "+plural(counts[i], "card"))
		}
	}
	return strings.Join(parts, ", ")
}

// countFindings gives "3 findings (2 HIGH, 1 MED)".
func countFindings(r *scanner.Result) string {
	byLevel := map[rules.Severity]int{}
	for _, f := range r.Findings {
		byLevel[f.Severity]++
	}
	for _, omission := range r.Omitted {
		byLevel[omission.Severity] += omission.Count
	}
	total := 0
	var counts []string
	for _, level := range levels {
		if byLevel[level] > 0 {
			total += byLevel[level]
			counts = append(counts, fmt.Sprintf("%d %s", byLevel[level], level))
		}
	}
	return fmt.Sprintf("%s (%s)", plural(total, "finding"), strings.Join(counts, ", "))
}

// countPlaces gives "2 of 9 cards and 1 other file".
func countPlaces(r *scanner.Result) string {
	pathOf := map[string]string{} // of each card or other file that has a finding
	for _, f := range r.Findings {
		pathOf[f.CardID()] = f.CardPath()
	}
	cards := 0
	for _, card := range r.Cards {
		id := cmp.Or(card.ID, card.Path)
		if _, found := pathOf[id]; found {
			cards++
			delete(pathOf, id)
		}
	}
	text := fmt.Sprintf("%d of %s", cards, plural(len(r.Cards), "card"))
	if others := len(slices.Compact(slices.Sorted(maps.Values(pathOf)))); others > 0 {
		text += " and " + plural(others, "other file")
	}
	return text
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
