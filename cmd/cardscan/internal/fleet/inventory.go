package fleet

import (
	"cmp"
	"encoding/csv"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/width"

	"cardscan/rules/safetext"
	"cardscan/scanner"
)

// WriteInventory writes one row for each agent. Text and CSV have no place for the notes, which they write to aside.
// The text format and those notes pass each path through local; the rest gives it from the root.
func WriteInventory(out, aside io.Writer, s Selection, format Format, local func(path string) string) error {
	var err error
	switch format {
	case JSON:
		return writeJSON(out, inventoryAsJSON(s))
	case Markdown:
		_, err = io.WriteString(out, markdownTable(s))
		return err
	case CSV:
		err = writeCSV(out, s.Agents)
	default:
		_, err = io.WriteString(out, textTable(s.Agents, local))
	}
	var notes strings.Builder
	for _, note := range s.Notes {
		notes.WriteString(safetext.Line("cardscan: "+joinWords(local(note.ID), note.Words, note.Cause)) + "\n")
	}
	if len(s.Agents) == 0 {
		notes.WriteString("cardscan: no agent is listed\n")
	}
	_, asideErr := io.WriteString(aside, notes.String())
	return cmp.Or(err, asideErr)
}

var columns = [...]string{"id", "name", "version", "generation", "hosts", "auth", "skills", "pin", "signature"}

// cell is hostile values, or else our own words, or the words and then the values in brackets.
type cell struct {
	words   string
	values  []string
	unknown bool // there may be more values
}

func rowOf(a *scanner.Agent, id string) [len(columns)]cell {
	name := oneValue(a.Name, a.Unknown.Name)
	if a.Err != nil {
		name = cell{words: "(cannot be read)"}
	}
	auth := a.Auth
	if a.Anonymous {
		auth = append(slices.Clip(auth), "none")
	}
	if a.Unknown.Auth {
		auth = append(slices.Clip(auth), "?")
	}
	return [...]cell{
		{values: []string{id}},
		name,
		oneValue(a.Version, a.Unknown.Version),
		{words: a.Generation},
		{values: a.Hosts, unknown: a.Unknown.Hosts},
		{words: strings.Join(auth, ", ")},
		{values: a.Skills, unknown: a.Unknown.Skills},
		{words: a.Pin},
		{words: a.Signature, values: a.KeyIDs},
	}
}

func oneValue(text string, unknown bool) cell {
	if text == "" {
		return cell{unknown: unknown}
	}
	return cell{values: []string{text}}
}

func (c cell) render(escape func(string) string) string {
	values := make([]string, len(c.values), len(c.values)+1)
	for i, value := range c.values {
		values[i] = escape(value)
	}
	if c.unknown {
		values = append(values, "?")
	}
	list := strings.Join(values, ", ")
	if c.words != "" && list != "" {
		return c.words + " (" + list + ")"
	}
	return c.words + list
}

func textTable(agents []*scanner.Agent, local func(string) string) string {
	if len(agents) == 0 {
		return ""
	}
	rows := make([][len(columns)]string, len(agents)+1)
	for i, column := range columns {
		rows[0][i] = strings.ToUpper(column)
	}
	for n, agent := range agents {
		for i, c := range rowOf(agent, local(agent.ID)) {
			rows[n+1][i] = cmp.Or(c.render(safetext.Line), "-")
		}
	}
	// A longer cell only pushes its own row aside. With text/tabwriter, it would widen every row.
	const widestColumn, gap = 60, 2
	var widths [len(columns)]int
	for _, row := range rows {
		for i, text := range row {
			if w := widthOf(text); w <= widestColumn {
				widths[i] = max(widths[i], w)
			}
		}
	}
	var table strings.Builder
	for _, row := range rows {
		for i, text := range row[:len(row)-1] {
			table.WriteString(text)
			table.WriteString(strings.Repeat(" ", max(0, widths[i]-widthOf(text))+gap))
		}
		table.WriteString(row[len(row)-1] + "\n")
	}
	return table.String()
}

// widthOf counts the columns that a terminal gives to printable text.
func widthOf(text string) int {
	n := 0
	for _, r := range text {
		n++
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			n++
		}
	}
	return n
}

func markdownTable(s Selection) string {
	var text strings.Builder
	writeRow := func(cells [len(columns)]string) { text.WriteString("| " + strings.Join(cells[:], " | ") + " |\n") }
	writeRow(columns)
	text.WriteString(strings.Repeat("|---", len(columns)) + "|\n")
	for _, agent := range s.Agents {
		var cells [len(columns)]string
		for i, c := range rowOf(agent, agent.ID) {
			cells[i] = c.render(codeSpanInTable)
		}
		writeRow(cells)
	}
	if len(s.Notes) > 0 {
		text.WriteString("\n")
	}
	for _, note := range s.Notes {
		text.WriteString("- " + codeSpan(note.ID) + " " + note.Words)
		if note.Cause != "" {
			text.WriteString(" " + codeSpan(note.Cause))
		}
		text.WriteString("\n")
	}
	return text.String()
}

func writeCSV(out io.Writer, agents []*scanner.Agent) error {
	records := [][]string{columns[:]}
	for _, agent := range agents {
		var record []string
		for _, c := range rowOf(agent, agent.ID) {
			record = append(record, withoutFormula(c.render(safetext.Line)))
		}
		records = append(records, record)
	}
	return csv.NewWriter(out).WriteAll(records)
}

// withoutFormula puts an apostrophe before what a spreadsheet would run.
// It does so after each semicolon too, where the spreadsheets of many countries start a new cell.
func withoutFormula(text string) string {
	parts := strings.Split(text, ";")
	for i, part := range parts {
		start := width.Narrow.String(strings.TrimLeft(part, ` "`))
		if strings.IndexAny(start, "=+-@") == 0 {
			parts[i] = "'" + part
		}
	}
	return strings.Join(parts, ";")
}
