package analysis

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Explain is the rule's whole text for a terminal.
func (r Rule) Explain() string {
	indent := func(code string) string { return "\n    " + strings.ReplaceAll(code, "\n", "\n    ") }
	names := strings.Join(slices.Compact([]string{r.ID, r.Name}), " ") // a custom rule has one
	return fmt.Sprintf("%s (%s)\n\n", names, r.Severity) + r.sections("%s:", indent)
}

// Markdown is the rule's whole text for a web page, without a heading.
func (r Rule) Markdown() string {
	return r.sections("**%s.**", func(code string) string { return "\n\n```jsonc\n" + code + "\n```" })
}

func (r Rule) sections(title string, block func(code string) string) string {
	paragraphs := slices.DeleteFunc([]string{r.Summary, r.Why}, func(text string) bool { return text == "" })
	add := func(name, body string, layout func(string) string) {
		if body != "" { // a custom rule has few sections
			paragraphs = append(paragraphs, fmt.Sprintf(title, name)+layout(body))
		}
	}
	inline := func(text string) string { return " " + text }
	add("Bad", r.Bad, block)
	add("Good", r.Good, block)
	add("Remedy", r.Remedy, func(text string) string { return inline(sentence(text)) })
	add("Hints (always LOW)", r.Hints, inline)
	add("False alarms", r.FalseAlarms, inline)
	return strings.Join(paragraphs, "\n\n") + "\n"
}

func sentence(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(text[size:], ".") + "."
}
