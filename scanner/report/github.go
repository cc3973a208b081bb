package report

import (
	"bufio"
	"fmt"
	"strings"

	"cardscan/rules/safetext"
	"cardscan/scanner"
)

// writeGitHub prints workflow commands. A step shows only ten of each level, so the most severe come first.
func writeGitHub(out *bufio.Writer, result *scanner.Result, _ Options) error {
	const maxMessage = 4000
	commands := levelNames{high: "error", med: "warning", low: "notice"}
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer(":", "%3A", ",", "%2C")
	escape := func(value string) string { return property.Replace(safetext.Printable(data.Replace(value))) }
	for f := range mostSevereFirst(result) {
		place := fmt.Sprintf("file=%s,line=%d,endLine=%d", escape(f.Path), f.Line, f.EndLine)
		if f.Line == f.EndLine { // columns are invalid on a range of lines
			place += fmt.Sprintf(",col=%d,endColumn=%d", f.Column, f.EndColumn)
		}
		message := data.Replace(fmt.Sprintf("%.*s", maxMessage, sentence(f)))
		fmt.Fprintf(out, "::%s %s,title=%s::%s\n", commands.of(f.Severity), place, escape(f.Rule), message)
	}
	textWriter{Writer: out, result: result}.summary()
	return nil
}
