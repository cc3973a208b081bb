// Package fleet writes reviews and inventories of many agents, and filters inventories.
//
// Text from a card, a pin or a file's name is hostile. Each format has one function that all such text passes through.
package fleet

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"cardscan/rules/safetext"
)

// Format is a way to write a review or an inventory.
type Format string

// The formats. A review has no CSV.
const (
	Text     Format = "text"
	Markdown Format = "markdown"
	JSON     Format = "json"
	CSV      Format = "csv"
)

// ParseFormat reads the name of one of the allowed formats, in any letter case.
func ParseFormat(name string, allowed ...Format) (Format, error) {
	format := Format(strings.ToLower(name))
	if slices.Contains(allowed, format) {
		return format, nil
	}
	var names []string
	for _, format := range allowed {
		names = append(names, string(format))
	}
	return "", fmt.Errorf("unknown format %s; %s", safetext.Quote(name), safetext.Suggest(name, names))
}

func writeJSON[T any](out io.Writer, document T) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(document); err != nil {
		return err
	}
	_, err := io.WriteString(out, safetext.JSON(text.String()))
	return err
}

// orEmpty makes a missing list [] in JSON, and not null.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// codeSpan puts hostile text into Markdown. Backslashes would not do: only in a code span does GitHub leave
// addresses, @mentions, #references and :emoji: alone.
func codeSpan(text string) string {
	// GitHub does not match a long fence, so no more than two backticks may follow each other.
	text = strings.ReplaceAll(safetext.Printable(text), "```", "``\\u0060")
	if strings.Trim(text, " ") == "" {
		text = `"` + text + `"`
	}
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if strings.Trim(text, "` ") != text { // a renderer takes one space off each end
		text = " " + text + " "
	}
	return fence + text + fence
}

// codeSpanInTable also escapes the bars, which end a cell even in a code span.
// Renderers disagree about a bar that follows a backslash, so that one is spelt out.
func codeSpanInTable(text string) string {
	return strings.NewReplacer(`\|`, `\\u007c`, `|`, `\|`).Replace(codeSpan(text))
}
