package rules

import (
	"fmt"
	"strings"
)

// Explain is the rule's whole text for a terminal.
func (r Rule) Explain() string {
	indent := func(code string) string { return "\n    " + strings.ReplaceAll(code, "\n", "\n    ") }
	return fmt.Sprintf("%s %s (%s)\n\n", r.ID, r.Name, r.Severity) + r.sections("%s:", indent)
}

// Markdown is the rule's whole text for a web page, without a heading.
func (r Rule) Markdown() string {
	return r.sections("**%s.**", func(code string) string { return "\n\n```jsonc\n" + code + "\n```" })
}

func (r Rule) sections(title string, block func(code string) string) string {
	paragraphs := []string{r.Summary, r.Why}
	add := func(name, body string) { paragraphs = append(paragraphs, fmt.Sprintf(title, name)+body) }
	add("Bad", block(r.Bad))
	add("Good", block(r.Good))
	add("Remedy", " "+strings.ToUpper(r.Remedy[:1])+r.Remedy[1:]+".")
	if r.Hints != "" {
		add("Hints (always LOW)", " "+r.Hints)
	}
	add("False alarms", " "+r.FalseAlarms)
	return strings.Join(paragraphs, "\n\n") + "\n"
}
